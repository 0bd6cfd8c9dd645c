// Package wire is the module as bytes in and bytes out, so that native Go and
// the built module answer the very same calls.
//
// To make a call, a host asks the export buffer for room, writes the request
// there, and passes its length to one of the exports below. The reply is JSON,
// {"result": …} or {"error": "…"}, or is empty when there is nothing to say. It
// stays valid until the next call.
package wire

import (
	"encoding/json"
	"errors"
	"fmt"

	"pi-compact-ahead/policy"
	"pi-compact-ahead/policy/base/threshold"
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/memory/recall"
	"pi-compact-ahead/policy/memory/record"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/transcript"
)

// Export names a call.
type Export string

// The calls. Only Step touches the machine.
const (
	Step            Export = "step"             // protocol.Input → actions
	ThresholdTokens Export = "threshold_tokens" // ThresholdRequest → number
	CheckConfig     Export = "check_config"     // protocol.ConfigFile → protocol.Refusal, if it is refused
	Hide            Export = "hide"             // raw: see HideRequest → a hidden.Verdict for each subject
	BeginRecord     Export = "begin_record"     // protocol.RecordOptions
	BeginFiles      Export = "begin_files"      // protocol.FileList
	BeginRecall     Export = "begin_recall"     // recall.Request
	OfferPart       Export = "offer_part"       // raw: see part.go → transcript.Want
	OpenPart        Export = "open_part"        // raw: see part.go
	WritePart       Export = "write_part"       // raw: the part's next bytes
	Finish          Export = "finish"           // → record.Record, string or recall.Answer
)

// ThresholdRequest is the library's thresholdTokens.
type ThresholdRequest struct {
	Pass           int       `json:"pass"`
	ContextWindow  float64   `json:"contextWindow"`
	BaselineTokens float64   `json:"baselineTokens"`
	Ratios         []float64 `json:"ratios"`
}

// Reply is what a call returns.
type Reply[T any] struct {
	Result T      `json:"result,omitempty"`
	Error  string `json:"error,omitempty"`
}

// Module holds a machine, and the record or search that is being streamed to.
type Module struct {
	machine *policy.Machine
	reader  transcript.Reader
	finish  func() any
}

// NewModule returns a module as it is just after instantiation.
func NewModule() *Module { return &Module{machine: policy.New()} }

// Call answers one call. A bad request gets an error reply and changes nothing.
func (m *Module) Call(export Export, request []byte) []byte {
	result, err := m.call(export, request)
	if result == nil && err == nil {
		return nil
	}
	var reply []byte
	if err == nil {
		reply, err = json.Marshal(Reply[any]{Result: result})
	}
	if err != nil {
		reply, _ = json.Marshal(Reply[any]{Error: fmt.Sprintf("%s: %v", export, err)}) // a string always encodes
	}
	return reply
}

func (m *Module) call(export Export, request []byte) (any, error) {
	switch export {
	case Step:
		input, err := DecodeInput(request)
		if err != nil {
			return nil, err
		}
		return tagAll(m.machine.Step(input)), nil
	case ThresholdTokens:
		return answer(request, thresholdTokens)
	case CheckConfig:
		return answer(request, func(file protocol.ConfigFile) (any, error) { return config.Check(file), nil })
	case Hide:
		return hide(request)
	case BeginRecord:
		return answer(request, func(options protocol.RecordOptions) (any, error) {
			builder := record.New(options)
			m.reader, m.finish = builder, func() any { return builder.Finish() }
			return nil, nil
		})
	case BeginFiles:
		return answer(request, func(list protocol.FileList) (any, error) {
			files := record.NewFiles(list)
			m.reader, m.finish = files, func() any { return files.Finish() }
			return nil, nil
		})
	case BeginRecall:
		return answer(request, func(query recall.Request) (any, error) {
			search := recall.New(query)
			m.reader, m.finish = search, func() any { return search.Finish() }
			return nil, nil
		})
	case OfferPart, OpenPart, WritePart, Finish:
		return m.stream(export, request)
	default:
		return nil, errors.New("no such export")
	}
}

func (m *Module) stream(export Export, request []byte) (any, error) {
	switch {
	case m.reader == nil:
		return nil, errors.New("no record or recall has begun")
	case export == OfferPart:
		part, _ := decodePart(request)
		return m.reader.Wants(part), nil
	case export == OpenPart:
		part, text := decodePart(request)
		m.reader.Open(part)
		if len(text) > 0 {
			m.reader.Write(text)
		}
		return nil, nil
	case export == WritePart:
		m.reader.Write(request)
		return nil, nil
	default:
		result := m.finish()
		m.reader, m.finish = nil, nil
		return result, nil
	}
}

func answer[T any](request []byte, handle func(T) (any, error)) (any, error) {
	var decoded T
	if err := decodeStrictly(request, &decoded); err != nil {
		return nil, err
	}
	return handle(decoded)
}

func thresholdTokens(r ThresholdRequest) (any, error) {
	var ratios [3]float64
	if r.Pass < 1 || r.Pass > len(ratios) {
		return nil, fmt.Errorf("the pass is %d, but must be 1, 2 or 3", r.Pass)
	}
	copy(ratios[:], r.Ratios)
	whole := func(n float64) int { return int(tokens.Counted(int(min(max(n, 0), 1e15)))) }
	return threshold.PassTokens(r.Pass, whole(r.ContextWindow), whole(r.BaselineTokens), ratios), nil
}
