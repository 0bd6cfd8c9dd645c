package provider

import (
	"context"
	"net/http"
)

// LlamaCpp is a server that acts as llama-server was seen to, under a provider's name that says nothing of it.
func LlamaCpp(window int) Config {
	return Config{Name: "llama.cpp", Models: []Model{{Provider: "local", Window: window, Local: true}}}
}

// Backend is a real server, which reads each request that has been scripted, and says what that took.
type Backend func(ctx context.Context, r Request, body string) (Usage, error)

// overfilled is the answer to a request that finds the slots' memory taken by another.
var overfilled = Reply{Status: http.StatusInternalServerError, Text: "Context size has been exceeded."}

// overfills says that a request does not fit beside those that are open.
func (s *Server) overfills(r Request) bool {
	if !r.Model.Local || s.config.Backend != nil {
		return false
	}
	tokens := r.Tokens
	for _, open := range s.Log().With(Open) {
		tokens += open.Tokens
	}
	return tokens > r.Model.Window && tokens > r.Tokens
}

// slot is the cache of a local server: the last request, for as long as no other comes.
type slot struct{ last Request }

func (s *slot) use(r Request) (read int) {
	if shared := r.Shared(s.last); shared > 0 {
		read = r.prefixes()[shared].tokens
	}
	s.last = r
	return read
}

// passOn gives a request the usage, or the failure, that the backend gives it.
func (s *Server) passOn(ctx context.Context, r *Request, body string) {
	usage, err := s.config.Backend(ctx, *r, body)
	if r.Usage, r.Billed = usage, usage; err != nil {
		r.Reply = Reply{Status: http.StatusInternalServerError, Text: err.Error()}
	}
}
