package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// parseJSON reads JSON as people type it.
func parseJSON(typed string) (*node, error) {
	text, err := strictJSON(typed)
	if err != nil {
		return nil, err
	}
	if text = bytes.TrimRight(text, " \t\n"); len(text) == 0 {
		return &node{}, nil
	}
	// Unmarshal says exactly where a mistake is, which Decoder.Token does not.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		return nil, explainJSON(text, syntax)
	}
	r := jsonReader{text: text, decoder: json.NewDecoder(bytes.NewReader(text)), line: 1}
	r.decoder.UseNumber()
	return r.value()
}

// explainJSON adds the line, and says what is missing where the library only names the character that it found.
func explainJSON(text []byte, syntax *json.SyntaxError) error {
	cause := syntax.Error()
	for _, slip := range [][2]string{
		{"end of JSON input", "a closing } or ] is missing"},
		{"after top-level value", "all settings must be inside one pair of braces"},
		{"after object key", "a key must be followed by a colon"},
		{"after object key:value pair", "a comma or a closing } is missing"},
		{"after array element", "a comma or a closing ] is missing"},
	} {
		if strings.HasSuffix(syntax.Error(), slip[0]) {
			cause = slip[1]
		}
	}
	return &syntaxError{line: 1 + bytes.Count(text[:max(syntax.Offset-1, 0)], []byte("\n")), cause: cause}
}

// jsonReader builds the tree from tokens, which unlike Unmarshal keep lines and duplicate keys.
type jsonReader struct {
	text    []byte
	decoder *json.Decoder
	// line is the last token's, and counted is where that token ends. More also moves the decoder on.
	line    int
	counted int64
}

func (r *jsonReader) token() (json.Token, error) {
	token, err := r.decoder.Token()
	r.line += bytes.Count(r.text[r.counted:r.decoder.InputOffset()], []byte("\n"))
	r.counted = r.decoder.InputOffset()
	return token, err
}

func (r *jsonReader) value() (*node, error) {
	token, err := r.token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case nil:
		return &node{line: r.line}, nil
	case string:
		return &node{kind: stringNode, line: r.line, text: token}, nil
	case json.Delim:
		return r.container(token)
	default:
		return &node{kind: literalNode, line: r.line, text: fmt.Sprint(token)}, nil
	}
}

func (r *jsonReader) container(open json.Delim) (*node, error) {
	n := &node{kind: listNode, line: r.line}
	for r.decoder.More() {
		item, err := r.value()
		if err != nil {
			return nil, err
		}
		n.items = append(n.items, item)
	}
	if open == '{' {
		for i := 0; i < len(n.items); i += 2 {
			key := n.items[i]
			n.members = append(n.members, member{key: key.text, line: key.line, value: n.items[i+1]})
		}
		n.kind, n.items = objectNode, nil
	}
	_, err := r.token()
	return n, err
}
