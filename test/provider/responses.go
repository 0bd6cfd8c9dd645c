package provider

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// responses is OpenAI's Responses API, which Codex speaks too.
type responses struct{ openAI }

// What sets GPT models apart.
var (
	gptHasBreakpoints = regexp.MustCompile(`gpt-(5\.[6-9]|[6-9])`)
	gptBindsReasoning = regexp.MustCompile(`gpt-(6\.[2-9]|[7-9])`)
)

// afterReasoning ends the id of an item that must be sent back with its reasoning.
const afterReasoning = "_reasoned"

func (o responses) read(d *decoder, body fields, r *Request) error {
	r.Effort, r.MaxOutput = body["reasoning"].Get("effort").Str, int(body["max_output_tokens"].Int())
	r.caching = o.caching(body, *r)
	r.Tools = responsesTools(d, body["tools"])
	if r.Socket != 0 {
		r.Thread = Opened
	}
	if id := body["previous_response_id"].Str; id != "" {
		// Pi has nothing stored, so only the socket that gave a reply holds it.
		held, ok := d.takeThread(id, r.Socket)
		r.Thread = Continued
		if !ok || held.continued {
			r.Kind = Stale
			return refusal{http.StatusBadRequest, "previous_response_not_found", fmt.Sprintf("Previous response with id '%s' not found.", id)}
		}
		r.Tools, r.Messages = held.request.Tools, held.request.Messages
	} else if instructions := body["instructions"]; instructions.Str != "" {
		r.Messages = slices.Clone(o.messages(d, `{"role":"system","content":`+instructions.Raw+`}`))
	}

	items := body["input"].Array()
	if len(r.Messages) == 0 && len(items) > 0 && items[0].Get("type").Str == "additional_tools" {
		r.Tools, items = append(r.Tools, responsesTools(d, items[0].Get("tools"))...), items[1:]
	}
	for len(items) > 0 {
		raws := []string{items[0].Raw}
		for len(raws) < len(items) && isOutput(items[0]) && isOutput(items[len(raws)]) {
			raws = append(raws, items[len(raws)].Raw)
		}
		r.Messages, items = append(r.Messages, o.messages(d, raws...)...), items[len(raws):]
	}
	return o.checkReasoning(d, r)
}

func (responses) caching(body fields, r Request) caching {
	rules := automaticCaching(r.Fields)
	rules.key += body["reasoning"].Get("effort").Str
	if gptHasBreakpoints.MatchString(r.Model.ID) {
		rules.automatic = 0
		if body["prompt_cache_options"].Get("mode").Str != "explicit" {
			rules.implicit = 30 * time.Minute
		}
	}
	return rules
}

func responsesTools(d *decoder, list gjson.Result) (tools []Tool) {
	for _, tool := range list.Array() {
		tools = append(tools, d.tool(tool.Get("name").Str, tool.Raw))
	}
	return tools
}

// isOutput reports whether the model wrote item.
func isOutput(item gjson.Result) bool {
	kind := item.Get("type").Str
	return kind == "reasoning" || kind == "function_call" || kind == "custom_tool_call" || item.Get("role").Str == "assistant"
}

// messages makes one message of an item, or of all the items of a reply.
func (responses) messages(d *decoder, items ...string) []Message {
	return d.messages(Responses, "["+strings.Join(items, ",")+"]", func(items gjson.Result) []Message {
		var m Message
		var all, bare []string
		for _, item := range items.Array() {
			fields := item.Map()
			all = append(all, canonical(item, "status"))
			m.Role = cmp.Or(fields["role"].Str, "system")
			if isOutput(item) {
				m.Role = "assistant"
			}
			switch fields["type"].Str {
			case "reasoning":
				m.Reasoning, m.thought.signature = item.Get("summary.0.text").Str, cmp.Or(fields["encrypted_content"].Str, "missing")
				continue
			case "function_call", "custom_tool_call":
				arguments := cmp.Or(fields["arguments"].Str, fields["input"].Str)
				m.Calls = append(m.Calls, Call{ID: fields["call_id"].Str, Name: fields["name"].Str, Arguments: arguments})
			case "function_call_output", "custom_tool_call_output":
				m.Role, m.CallID = "tool", fields["call_id"].Str
				m.addContent(fields["output"])
			default:
				m.Tools, m.effort = responsesTools(d, fields["tools"]), fields["reasoning"].Get("effort").Str
				m.addContent(fields["content"])
			}
			bare = append(bare, all[len(all)-1])
		}
		m.JSON, m.thought.bare = "["+strings.Join(all, ",")+"]", digestOf("["+strings.Join(bare, ",")+"]")
		return []Message{m}
	})
}

func (responses) checkReasoning(d *decoder, r *Request) error {
	for _, m := range r.Messages {
		switch {
		case m.Role != "assistant":
		case !m.intact():
			return refusal{http.StatusBadRequest, "invalid_encrypted_content", "The encrypted content of a reasoning item could not be verified."}
		case m.thought.signature == "" && strings.Contains(m.JSON, afterReasoning+`"`):
			return badRequest("An item of type 'function_call' was provided without its required 'reasoning' item.")
		}
	}
	if gptBindsReasoning.MatchString(r.Model.ID) {
		for _, i := range r.unbound() {
			d.dropThinking(r, i)
		}
	}
	return nil
}
