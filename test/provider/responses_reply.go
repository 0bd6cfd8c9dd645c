package provider

import (
	"fmt"
	"maps"
)

// outputItem is an item of a reply, and the steps in which it is streamed.
type outputItem struct {
	whole  object
	empty  object // the fields that differ before the first step
	delta  string // the type of a step
	pieces []string
}

func outputItems(r Request) (items []outputItem) {
	paired := ""
	if reasoning := r.Reply.Reasoning; reasoning != "" {
		paired = afterReasoning
		items = append(items, outputItem{
			whole: object{
				"type": "reasoning", "id": fmt.Sprint("rs_", r.Index), "encrypted_content": r.signature(),
				"summary": []object{{"type": "summary_text", "text": reasoning}},
			},
			empty: object{"summary": []object{}}, delta: "response.reasoning_summary_text.delta", pieces: []string{reasoning},
		})
	}
	if r.Reply.Text != "" {
		items = append(items, outputItem{
			whole: object{
				"type": "message", "id": fmt.Sprint("msg_", r.Index), "role": "assistant", "status": "completed",
				"content": []object{{"type": "output_text", "text": r.Reply.Text, "annotations": []object{}}},
			},
			empty: object{"content": []object{}, "status": "in_progress"}, delta: "response.output_text.delta", pieces: r.Reply.pieces(),
		})
	}
	for i, call := range r.Reply.Calls {
		items = append(items, outputItem{
			whole: object{
				"type": "function_call", "id": fmt.Sprintf("fc_%d_%d%s", r.Index, i, paired), "status": "completed",
				"call_id": call.ID, "name": call.Name, "arguments": call.Arguments,
			},
			empty: object{"arguments": "", "status": "in_progress"}, delta: "response.function_call_arguments.delta", pieces: []string{call.Arguments},
		})
	}
	return items
}

func responseID(r Request) string { return fmt.Sprint("resp_", r.Index) }

func (o responses) reply(d *decoder, r Request) (string, []Message) {
	var items []string
	for _, item := range outputItems(r) {
		items = append(items, encode(item.whole))
	}
	if items == nil {
		return responseID(r), nil
	}
	return responseID(r), o.messages(d, items...)
}

func (responses) events(r Request) (events []event) {
	add := func(name string, data object) {
		data["type"], data["sequence_number"] = name, len(events)
		events = append(events, event{name: name, data: data, content: data["delta"] != nil})
	}
	add("response.created", object{"response": object{"id": responseID(r), "model": r.Model.ID, "status": "in_progress"}})
	output := []object{}
	for i, item := range outputItems(r) {
		start := maps.Clone(item.whole)
		maps.Copy(start, item.empty)
		add("response.output_item.added", object{"output_index": i, "item": start})
		for _, piece := range item.pieces {
			add(item.delta, object{"output_index": i, "item_id": item.whole["id"], "delta": piece})
		}
		add("response.output_item.done", object{"output_index": i, "item": item.whole})
		output = append(output, item.whole)
	}

	status := r.Reply.stop("completed", "completed", "incomplete")
	response := object{"id": responseID(r), "model": r.Model.ID, "status": status, "output": output}
	if r.Reply.Length {
		response["incomplete_details"] = object{"reason": "max_output_tokens"}
	}
	if u := r.Usage; u != (Usage{}) {
		response["usage"] = object{
			"input_tokens":         u.Prompt(),
			"input_tokens_details": object{"cached_tokens": u.CacheRead, "cache_write_tokens": u.CacheWrite},
			"output_tokens":        u.Output,
			"total_tokens":         u.Prompt() + u.Output,
		}
	}
	add("response."+status, object{"response": response})
	return events
}
