package wire

import (
	"bytes"
	"errors"
	"fmt"

	"pi-compact-ahead/policy/memory/hidden"
)

// HideRule names a function of package hidden.
type HideRule string

// The rules.
const (
	// Unsent takes stored messages, and as evidence all that hooks added or changed.
	Unsent HideRule = "unsent"
	// Unheard takes one text as evidence.
	Unheard HideRule = "unheard"
	// Keys takes two: the private text, and the public.
	Keys HideRule = "keys"
)

// HideRequest is the first line of a call of Hide. The bytes of its texts follow, since JSON is slow in wasm.
type HideRequest struct {
	Rule HideRule `json:"rule"`
	// Subjects is how many of the texts get a verdict. The others are the evidence.
	Subjects int        `json:"subjects"`
	Texts    []HideText `json:"texts"`
}

// HideText heads a [hidden.Message].
type HideText struct {
	Key   string `json:"key,omitempty"`
	Bytes int    `json:"bytes"`
}

func hide(request []byte) (any, error) {
	line, body, _ := bytes.Cut(request, []byte{'\n'})
	var r HideRequest
	if err := decodeStrictly(line, &r); err != nil {
		return nil, err
	}
	if r.Subjects < 0 || r.Subjects > len(r.Texts) {
		return nil, errors.New("there are fewer texts than subjects")
	}
	texts := make([]hidden.Message, len(r.Texts))
	for i, head := range r.Texts {
		if head.Bytes < 0 || head.Bytes > len(body) {
			return nil, fmt.Errorf("text %d is cut off", i+1)
		}
		texts[i], body = hidden.Message{Key: head.Key, Text: string(body[:head.Bytes])}, body[head.Bytes:]
	}
	verdicts, evidence := make([]hidden.Verdict, r.Subjects), texts[r.Subjects:]
	for i, subject := range texts[:r.Subjects] {
		switch {
		case r.Rule == Unsent:
			verdicts[i] = hidden.Unsent(subject, evidence)
		case r.Rule == Unheard && len(evidence) == 1:
			verdicts[i] = hidden.Unheard(subject.Text, evidence[0].Text)
		case r.Rule == Keys && len(evidence) == 2:
			verdicts[i] = hidden.Keys(subject.Text, evidence[0].Text, evidence[1].Text)
		default:
			return nil, fmt.Errorf("no rule %q takes %d texts as evidence", r.Rule, len(evidence))
		}
	}
	return verdicts, nil
}
