package provider

import (
	"errors"
	"fmt"
	"math"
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
	config Config
	seen   sync.Map // a message's JSON → Message
}

// decode returns as much of the request as it could read, even with an error.
func (d *decoder) decode(body string) (Request, error) {
	r := Request{Kind: Agent, charsPerToken: d.config.CharsPerToken}
	fields := gjson.Parse(body).Map()
	r.Effort = fields["reasoning_effort"].Str
	for _, tool := range fields["tools"].Array() {
		tokens := d.tokens(tool.Raw)
		r.Tools = append(r.Tools, Tool{Name: strings.Clone(tool.Get("function.name").Str), Tokens: tokens, JSON: strings.Clone(tool.Raw)})
		r.Tokens += tokens
	}
	for _, raw := range fields["messages"].Array() {
		m := d.message(raw.Raw)
		r.Messages = append(r.Messages, m)
		r.Tokens += m.Tokens
	}
	if len(r.Messages) == 0 {
		return r, errors.New("the request has no messages")
	}
	if first := r.Messages[0]; first.isSystem() && strings.HasPrefix(first.Text, summarizerOpening) {
		r.Kind = Summary
	} else {
		r.Prompt = newPrompt(r.Messages)
	}
	id := fields["model"].Str
	i := slices.IndexFunc(d.config.Models, func(m Model) bool { return m.ID == id })
	if i < 0 {
		return r, fmt.Errorf("there is no model %q", id)
	}
	r.Model, r.Effort = d.config.Models[i], strings.Clone(r.Effort)
	return r, checkPairs(r.Messages)
}

func (d *decoder) message(raw string) Message {
	if m, ok := d.seen.Load(raw); ok {
		return m.(Message)
	}
	raw = strings.Clone(raw) // or it would keep the whole body alive
	fields := gjson.Parse(raw).Map()
	m := Message{JSON: raw, Role: fields["role"].Str, Reasoning: fields["reasoning_content"].Str, CallID: fields["tool_call_id"].Str}
	if content := fields["content"]; content.IsArray() {
		for _, part := range content.Array() {
			m.Text += part.Get("text").Str
			if part.Get("image_url").Exists() {
				m.Images++
			}
		}
	} else {
		m.Text = content.Str
	}
	for _, call := range fields["tool_calls"].Array() {
		m.Calls = append(m.Calls, Call{ID: call.Get("id").Str, Name: call.Get("function.name").Str, Arguments: call.Get("function.arguments").Str})
	}
	m.Tokens = tokensPerMessage + m.Images*tokensPerImage + d.contentTokens(m.Text+m.Reasoning, m.Calls)
	d.seen.Store(raw, m)
	return m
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
