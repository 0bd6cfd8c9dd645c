package provider

import (
	"net/http"

	"github.com/tidwall/gjson"
)

// Wire is a provider's protocol, by Pi's name for it.
type Wire string

// The wires that a server speaks.
const (
	Completions Wire = "openai-completions"
	Anthropic   Wire = "anthropic-messages"
	Responses   Wire = "openai-responses"
	Codex       Wire = "openai-codex-responses"
	Gemini      Wire = "google-generative-ai"
)

type (
	object = map[string]any
	fields = map[string]gjson.Result
)

// dialect translates between one wire and [Request].
type dialect interface {
	// read fills in r from its body, as far as it can even with an error.
	read(d *decoder, body fields, r *Request) error
	// events is the reply to r.
	events(r Request) []event
	// overflow is the refusal of a request that is over its window.
	overflow(r Request) refusal
	errorBody(refusal) object
}

var dialects = map[Wire]dialect{
	Completions: completions{},
	Anthropic:   anthropic{},
	Responses:   responses{},
	Codex:       responses{},
	Gemini:      gemini{},
}

// event is one event of a streamed reply.
type event struct {
	name string // for wires that name their events
	data any    // a string is sent as it is
	// content says that the event carries some of the reply. A slow reply pauses after these.
	content bool
}

// refusal is an HTTP error.
type refusal struct {
	status        int
	code, message string
}

func (r refusal) Error() string { return r.message }

func badRequest(message string) refusal {
	return refusal{status: http.StatusBadRequest, message: message}
}
