package provider

import (
	"cmp"
	"fmt"
	"net/http"
	"time"

	"github.com/tidwall/gjson"
)

// completions is OpenAI's chat completions, which most other servers copy.
type completions struct{ openAI }

func (completions) read(d *decoder, body fields, r *Request) error {
	r.Effort, r.MaxOutput = body["reasoning_effort"].Str, int(cmp.Or(body["max_completion_tokens"].Int(), body["max_tokens"].Int()))
	r.caching = automaticCaching(r.Fields)
	for _, tool := range body["tools"].Array() {
		r.Tools = append(r.Tools, d.tool(tool.Get("function.name").Str, tool.Raw))
	}
	for _, message := range body["messages"].Array() {
		r.Messages = append(r.Messages, d.messages(Completions, message.Raw, completionsMessage)...)
	}
	return nil
}

func completionsMessage(message gjson.Result) []Message {
	fields := message.Map()
	m := Message{JSON: message.Raw, Role: fields["role"].Str, Reasoning: fields["reasoning_content"].Str, CallID: fields["tool_call_id"].Str}
	m.addContent(fields["content"])
	for _, call := range fields["tool_calls"].Array() {
		m.Calls = append(m.Calls, Call{ID: call.Get("id").Str, Name: call.Get("function.name").Str, Arguments: call.Get("function.arguments").Str})
	}
	return []Message{m}
}

func (completions) events(r Request) (events []event) {
	add := func(content bool, chunk object) {
		chunk["id"], chunk["object"], chunk["model"] = fmt.Sprint("reply-", r.Index), "chat.completion.chunk", r.Model.ID
		events = append(events, event{data: chunk, content: content})
	}
	delta := func(delta object) object { return object{"choices": []object{{"index": 0, "delta": delta}}} }

	add(false, delta(object{"role": "assistant"}))
	if r.Reply.Reasoning != "" {
		add(true, delta(object{"reasoning_content": r.Reply.Reasoning}))
	}
	for _, piece := range r.Reply.pieces() {
		add(true, delta(object{"content": piece}))
	}
	for i, call := range r.Reply.Calls {
		function := object{"name": call.Name, "arguments": call.Arguments}
		add(true, delta(object{"tool_calls": []object{{"index": i, "id": call.ID, "type": "function", "function": function}}}))
	}
	add(false, object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": r.Reply.stop("stop", "tool_calls", "length")}}})
	if u := r.Usage; u != (Usage{}) {
		add(false, object{"choices": []object{}, "usage": object{
			"prompt_tokens":         u.Prompt(),
			"prompt_tokens_details": object{"cached_tokens": u.CacheRead},
			"completion_tokens":     u.Output,
			"total_tokens":          u.Prompt() + u.Output,
		}})
	}
	return append(events, event{data: "[DONE]"})
}

// openAI is what its wires have in common.
type openAI struct{}

// overflow gives no figures: Pi takes a 429 or 500 anywhere in a message for a reason to retry.
func (openAI) overflow(Request) refusal {
	return refusal{http.StatusBadRequest, "context_length_exceeded", "Your input exceeds the context window of this model."}
}

func (openAI) errorBody(r refusal) object {
	problem := object{"message": r.message, "type": "invalid_request_error"}
	switch {
	case r.code != "":
		problem["code"] = r.code
	case r.status == http.StatusTooManyRequests:
		problem["type"], problem["code"] = "tokens", "rate_limit_exceeded"
	case r.status >= http.StatusInternalServerError:
		problem["type"] = "server_error"
	}
	return object{"error": problem}
}

// automaticCaching takes a request with another prompt_cache_key to reach another machine, as it may.
func automaticCaching(settings map[string]string) caching {
	rules := caching{key: settings["prompt_cache_key"], minimum: 1024, step: 128, automatic: 5 * time.Minute}
	if settings["prompt_cache_retention"] == `"24h"` {
		rules.automatic = 24 * time.Hour
	}
	return rules
}
