package provider

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// gemini is Google's generateContent, with its implicit cache.
type gemini struct{}

func (gemini) read(d *decoder, body fields, r *Request) error {
	generation := body["generationConfig"]
	r.Effort, r.MaxOutput = strings.ToLower(generation.Get("thinkingConfig.thinkingLevel").Str), int(generation.Get("maxOutputTokens").Int())
	// Google states no lifetime, so this is the shortest of the others'.
	r.caching = caching{key: r.Fields["toolConfig"], minimum: 4096, automatic: 5 * time.Minute}
	for _, tool := range body["tools"].Get("#.functionDeclarations|@flatten").Array() {
		r.Tools = append(r.Tools, d.tool(tool.Get("name").Str, tool.Raw))
	}
	if system := body["systemInstruction"]; system.Exists() {
		r.Messages = append(r.Messages, d.messages(Gemini, `{"role":"system","parts":`+system.Get("parts").Raw+`}`, geminiMessages)...)
	}
	for _, content := range body["contents"].Array() {
		r.Messages = append(r.Messages, d.messages(Gemini, content.Raw, geminiMessages)...)
	}
	return nil
}

// geminiMessages makes each function's response a message of its own.
func geminiMessages(content gjson.Result) (messages []Message) {
	m := Message{Role: strings.Replace(content.Get("role").Str, "model", "assistant", 1)}
	var parts []string
	for _, part := range content.Get("parts").Array() {
		call, response := part.Get("functionCall"), part.Get("functionResponse")
		switch {
		case response.Exists():
			messages = append(messages, Message{
				Role: "tool", CallID: geminiCallID(response), JSON: canonical(part),
				Text:   response.Get("response.output").Str + response.Get("response.error").Str,
				Images: int(response.Get("parts.#").Int()),
			})
			continue
		case call.Exists():
			m.Calls = append(m.Calls, Call{ID: geminiCallID(call), Name: call.Get("name").Str, Arguments: canonical(call.Get("args"))})
		case part.Get("inlineData").Exists():
			m.Images++
		case part.Get("thought").Bool():
			m.Reasoning += part.Get("text").Str
		default:
			m.Text += part.Get("text").Str
		}
		parts = append(parts, canonical(part))
	}
	if parts == nil {
		return messages
	}
	m.JSON = fmt.Sprintf(`{"parts":[%s],"role":%q}`, strings.Join(parts, ","), m.Role)
	return append(messages, m)
}

// geminiCallID falls back on the name, by which older models pair a call with its response.
func geminiCallID(function gjson.Result) string {
	return cmp.Or(function.Get("id").Str, function.Get("name").Str)
}

func (gemini) events(r Request) (events []event) {
	chunk := func(candidate, part object) object {
		candidate["content"] = object{"role": "model", "parts": []object{part}}
		return object{"responseId": fmt.Sprint("reply-", r.Index), "modelVersion": r.Model.ID, "candidates": []object{candidate}}
	}
	add := func(part object) { events = append(events, event{data: chunk(object{}, part), content: true}) }

	if r.Reply.Reasoning != "" {
		add(object{"text": r.Reply.Reasoning, "thought": true})
	}
	for _, piece := range r.Reply.pieces() {
		add(object{"text": piece})
	}
	for i, call := range r.Reply.Calls {
		part := object{"functionCall": object{"id": call.ID, "name": call.Name, "args": gjson.Parse(call.Arguments).Value()}}
		if i == 0 {
			part["thoughtSignature"] = r.signature()
		}
		add(part)
	}
	last := chunk(object{"finishReason": r.Reply.stop("STOP", "STOP", "MAX_TOKENS")}, object{"text": ""})
	if u := r.Usage; u != (Usage{}) {
		last["usageMetadata"] = object{
			"promptTokenCount":        u.Prompt(),
			"cachedContentTokenCount": u.CacheRead,
			"candidatesTokenCount":    u.Output,
			"totalTokenCount":         u.Prompt() + u.Output,
		}
	}
	return append(events, event{data: last})
}

func (gemini) overflow(r Request) refusal {
	return badRequest(fmt.Sprintf("The input token count (%d) exceeds the maximum number of tokens allowed (%d).", r.Tokens, r.Model.Window))
}

var googleStatuses = map[int]string{
	http.StatusBadRequest:         "INVALID_ARGUMENT",
	http.StatusUnauthorized:       "UNAUTHENTICATED",
	http.StatusForbidden:          "PERMISSION_DENIED",
	http.StatusNotFound:           "NOT_FOUND",
	http.StatusTooManyRequests:    "RESOURCE_EXHAUSTED",
	http.StatusServiceUnavailable: "UNAVAILABLE",
}

func (gemini) errorBody(r refusal) object {
	return object{"error": object{"code": r.status, "message": r.message, "status": cmp.Or(googleStatuses[r.status], "INTERNAL")}}
}
