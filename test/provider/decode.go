package provider

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

const (
	tokensPerMessage = 4
	tokensPerImage   = 1200
)

// decoder reads request bodies. Each repeats most of the one before, so
// messages are decoded once and shared, which keeps a long log small.
type decoder struct {
	config  Config
	seen    sync.Map // sighting → []Message
	threads threads
}

type sighting struct {
	wire Wire
	json string
}

// arrival is a request as its transport delivered it.
type arrival struct {
	wire   Wire
	model  string // if it is not in the body
	header http.Header
	socket int
	body   string
}

// decode returns as much of the request as it could read, even with an error.
func (d *decoder) decode(a arrival) (Request, error) {
	r := Request{Kind: Agent, Wire: a.wire, Header: a.header, Socket: a.socket, Bytes: len(a.body), charsPerToken: d.config.CharsPerToken}
	body := gjson.Parse(a.body).Map()
	r.Fields = settings(body)
	id := cmp.Or(a.model, body["model"].Str)
	i := slices.IndexFunc(d.config.Models, func(m Model) bool { return m.ID == id && m.Wire == a.wire })
	if i >= 0 {
		r.Model = d.config.Models[i]
	}
	err := dialects[a.wire].read(d, body, &r)
	for _, tool := range r.Tools {
		r.Tokens += tool.Tokens
	}
	for _, m := range r.Messages {
		r.Tokens += m.Tokens
		r.Effort = cmp.Or(m.effort, r.Effort)
	}
	r.Effort = strings.Clone(r.Effort)
	r.classify()
	switch {
	case i < 0:
		return r, fmt.Errorf("there is no model %q", id)
	case err != nil:
		return r, err
	case len(r.Messages) == 0:
		return r, errors.New("the request has no messages")
	}
	return r, checkPairs(r.Messages)
}

func (r *Request) classify() {
	switch {
	case r.Kind != Agent:
	case len(r.Messages) > 0 && r.Messages[0].isSystem() && strings.HasPrefix(r.Messages[0].Text, summarizerOpening):
		r.Kind = Summary
	case r.Last().Role == "user" && strings.HasPrefix(r.Last().Text, fromCacheOpening):
		r.Kind, r.FromCache = Summary, true
	case r.Last().Role == "user" && r.Last().Text == preloadPrompt:
		r.Kind = Preload
	default:
		r.Prompt = newPrompt(r.Messages)
	}
}

// settings copies the fields of a body that are not its prompt.
func settings(body fields) map[string]string {
	copied := map[string]string{}
	for name, value := range body {
		switch name {
		case "messages", "input", "contents", "tools", "system", "instructions", "systemInstruction":
		default:
			copied[strings.Clone(name)] = strings.Clone(value.Raw)
		}
	}
	return copied
}

// messages has parse turn a piece of a request into messages, unless it was seen before.
func (d *decoder) messages(wire Wire, raw string, parse func(gjson.Result) []Message) []Message {
	if messages, ok := d.seen.Load(sighting{wire, raw}); ok {
		return messages.([]Message)
	}
	raw = strings.Clone(raw) // or it would keep the whole body alive
	messages := parse(gjson.Parse(raw))
	for i := range messages {
		m := &messages[i]
		m.Tokens = tokensPerMessage + m.Images*tokensPerImage + d.contentTokens(m.Text+m.Reasoning, m.Calls)
		for _, tool := range m.Tools {
			m.Tokens += tool.Tokens
		}
		m.digest = digestOf(m.JSON)
		m.thought.bare = cmp.Or(m.thought.bare, m.digest)
	}
	d.seen.Store(sighting{wire, raw}, messages)
	return messages
}

func (d *decoder) tool(name, json string) Tool {
	return Tool{Name: strings.Clone(name), Tokens: d.tokens(json), JSON: strings.Clone(json)}
}

// canonical spells a JSON object in one way, without the fields that are named.
func canonical(value gjson.Result, without ...string) string {
	decoded, _ := value.Value().(object)
	for _, name := range without {
		delete(decoded, name)
	}
	return encode(decoded)
}

func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it holds only what JSON can
	return strings.TrimSuffix(text.String(), "\n")
}

// addContent takes the text and images of a string, or of a list of parts.
func (m *Message) addContent(content gjson.Result) {
	if !content.IsArray() {
		m.Text += content.Str
		return
	}
	for _, part := range content.Array() {
		m.Text += part.Get("text").Str
		if strings.Contains(part.Get("type").Str, "image") {
			m.Images++
		}
	}
}

func (d *decoder) contentTokens(text string, calls []Call) int {
	tokens := d.tokens(text)
	for _, call := range calls {
		tokens += d.tokens(call.Name + call.Arguments)
	}
	return tokens
}

func (d *decoder) tokens(text string) int {
	return int(math.Ceil(float64(utf8.RuneCountInString(text)) / d.config.CharsPerToken))
}

func newPrompt(messages []Message) string {
	var prompts []string
	for _, m := range messages {
		switch {
		case m.Role == "assistant":
			prompts = nil
		case m.Role == "user" && !m.IsCompaction():
			prompts = append(prompts, m.Text)
		}
	}
	return strings.Join(prompts, "\n")
}

// checkPairs requires the results of a message's tool calls to follow it directly.
func checkPairs(messages []Message) error {
	var unanswered []Call
	for _, m := range messages {
		if m.Role == "tool" {
			i := slices.IndexFunc(unanswered, func(call Call) bool { return call.ID == m.CallID })
			if i < 0 {
				return fmt.Errorf("tool result %q follows no call", m.CallID)
			}
			unanswered = slices.Delete(unanswered, i, i+1)
			continue
		}
		if len(unanswered) > 0 {
			break
		}
		unanswered = slices.Clone(m.Calls)
	}
	if len(unanswered) > 0 {
		return fmt.Errorf("tool call %q has no result", unanswered[0].ID)
	}
	return nil
}
