package provider

import (
	"encoding/json"
	"fmt"
	"net/http"
)

type object = map[string]any

// Write errors are ignored here: they only mean that the client has left.

func writeError(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(object{"error": object{"message": message}})
}

func writeStream(w http.ResponseWriter, r Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(chunk object) {
		chunk["id"], chunk["object"], chunk["model"] = fmt.Sprint("reply-", r.Index), "chat.completion.chunk", r.Model.ID
		encoded, _ := json.Marshal(chunk) // only strings and numbers
		_, _ = fmt.Fprintf(w, "data: %s\n\n", encoded)
	}
	for _, delta := range r.Reply.deltas() {
		send(object{"choices": []object{{"index": 0, "delta": delta}}})
	}
	send(object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": r.Reply.finishReason()}}})
	if usage := r.Usage; usage != (Usage{}) {
		send(object{"choices": []object{}, "usage": object{
			"prompt_tokens":     usage.Input,
			"completion_tokens": usage.Output,
			"total_tokens":      usage.Input + usage.Output,
		}})
	}
	_, _ = fmt.Fprint(w, "data: [DONE]\n\n")
}

func (r Reply) deltas() []object {
	deltas := []object{{"role": "assistant"}}
	if r.Reasoning != "" {
		deltas = append(deltas, object{"reasoning_content": r.Reasoning})
	}
	if r.Text != "" {
		deltas = append(deltas, object{"content": r.Text})
	}
	for i, call := range r.Calls {
		deltas = append(deltas, object{"tool_calls": []object{{
			"index":    i,
			"id":       call.ID,
			"type":     "function",
			"function": object{"name": call.Name, "arguments": call.Arguments},
		}}})
	}
	return deltas
}

func (r Reply) finishReason() string {
	switch {
	case r.Length:
		return "length"
	case len(r.Calls) > 0:
		return "tool_calls"
	}
	return "stop"
}
