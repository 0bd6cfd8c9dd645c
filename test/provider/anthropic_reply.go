package provider

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/tidwall/gjson"
)

// claudeBlock is a block of a reply: as it ends up, as it starts, and the steps between.
type claudeBlock struct {
	whole, start object
	deltas       []object
}

func claudeBlocks(r Request) (blocks []claudeBlock) {
	if thinking := r.Reply.Reasoning; thinking != "" {
		signature := r.signature()
		blocks = append(blocks, claudeBlock{
			whole:  object{"type": "thinking", "thinking": thinking, "signature": signature},
			start:  object{"type": "thinking", "thinking": "", "signature": ""},
			deltas: []object{{"type": "thinking_delta", "thinking": thinking}, {"type": "signature_delta", "signature": signature}},
		})
	}
	if r.Reply.Text != "" {
		text := claudeBlock{whole: object{"type": "text", "text": r.Reply.Text}, start: object{"type": "text", "text": ""}}
		for _, piece := range r.Reply.pieces() {
			text.deltas = append(text.deltas, object{"type": "text_delta", "text": piece})
		}
		blocks = append(blocks, text)
	}
	for _, call := range r.Reply.Calls {
		blocks = append(blocks, claudeBlock{
			whole:  object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": gjson.Parse(call.Arguments).Value()},
			start:  object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": object{}},
			deltas: []object{{"type": "input_json_delta", "partial_json": call.Arguments}},
		})
	}
	return blocks
}

func claudeReplyID(r Request) string { return fmt.Sprint("msg_", r.Index) }

func (a anthropic) reply(d *decoder, r Request) (string, []Message) {
	content := []object{}
	for _, block := range claudeBlocks(r) {
		content = append(content, block.whole)
	}
	return claudeReplyID(r), a.messages(d, encode(object{"role": "assistant", "content": content}))
}

func (anthropic) events(r Request) (events []event) {
	add := func(name string, data object) {
		data["type"] = name
		events = append(events, event{name: name, data: data, content: name == "content_block_delta"})
	}
	written := object{"ephemeral_5m_input_tokens": r.Usage.CacheWrite, "ephemeral_1h_input_tokens": 0}
	if slices.ContainsFunc(r.Messages, func(m Message) bool { return m.breakpoint == time.Hour }) {
		written = object{"ephemeral_5m_input_tokens": 0, "ephemeral_1h_input_tokens": r.Usage.CacheWrite}
	}
	add("message_start", object{"message": object{
		"id": claudeReplyID(r), "type": "message", "role": "assistant", "model": r.Model.ID, "content": []object{},
		"usage": object{
			"input_tokens":                r.Usage.Input,
			"cache_read_input_tokens":     r.Usage.CacheRead,
			"cache_creation_input_tokens": r.Usage.CacheWrite,
			"cache_creation":              written,
			"output_tokens":               0,
		},
	}})
	for i, block := range claudeBlocks(r) {
		add("content_block_start", object{"index": i, "content_block": block.start})
		for _, delta := range block.deltas {
			add("content_block_delta", object{"index": i, "delta": delta})
		}
		add("content_block_stop", object{"index": i})
	}
	stop := r.Reply.stop("end_turn", "tool_use", "max_tokens")
	add("message_delta", object{"delta": object{"stop_reason": stop}, "usage": object{"output_tokens": r.Usage.Output}})
	add("message_stop", object{})
	return events
}

func (anthropic) overflow(r Request) refusal {
	return badRequest(fmt.Sprintf("prompt is too long: %d tokens > %d maximum", r.Tokens, r.Model.Window))
}

var claudeErrorTypes = map[int]string{
	http.StatusBadRequest:            "invalid_request_error",
	http.StatusUnauthorized:          "authentication_error",
	http.StatusForbidden:             "permission_error",
	http.StatusNotFound:              "not_found_error",
	http.StatusRequestEntityTooLarge: "request_too_large",
	http.StatusTooManyRequests:       "rate_limit_error",
	529:                              "overloaded_error",
}

func (anthropic) errorBody(r refusal) object {
	problem := object{"type": cmp.Or(claudeErrorTypes[r.status], "api_error"), "message": r.message}
	if r.code != "" {
		problem["details"] = object{"error_code": r.code}
	}
	return object{"type": "error", "error": problem}
}
