package provider

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// client is the far end of a transport. Its methods ignore errors, which only mean that it has left.
type client interface {
	send(event)
	flush()
	fail(status int, retryAfter time.Duration, body object)
}

// serve answers one request. ctx ends when the client leaves.
func (s *Server) serve(ctx context.Context, a arrival, to client) {
	dialect := dialects[a.wire]
	r, refused := s.admit(a)
	if r.Outcome != Open {
		to.fail(refused.status, 0, dialect.errorBody(refused))
		return
	}

	if s.config.Backend != nil {
		s.passOn(ctx, &r, a.body)
	}
	r.Waited = s.hold(ctx, r)
	if r.Reply.Status != 0 && ctx.Err() == nil {
		s.end(r, Failed)
		to.fail(r.Reply.Status, r.Reply.RetryAfter, dialect.errorBody(refusal{status: r.Reply.Status, message: r.Reply.Text}))
		return
	}
	rest := trickle(ctx, r.Reply, dialect.events(r), to)
	if ctx.Err() != nil {
		s.end(r, Aborted)
		return
	}
	if r.Reply.Breaks {
		s.end(r, Failed)
		rest = rest[:slices.IndexFunc(rest, func(e event) bool { return e.content })+1]
	} else {
		// The log and the thread come first, so that whoever has the reply also finds it there.
		s.decoder.keepThread(r)
		s.end(r, Answered)
	}
	for _, e := range rest {
		to.send(e)
	}
}

// trickle sends the content of a slow reply, and returns the events that are left.
func trickle(ctx context.Context, reply Reply, events []event, to client) []event {
	for reply.streamsSlowly() && ctx.Err() == nil {
		next := slices.IndexFunc(events, func(e event) bool { return e.content }) + 1
		if next == 0 {
			break
		}
		for _, e := range events[:next] {
			to.send(e)
		}
		to.flush()
		events = events[next:]
		pause(ctx, reply.Stall, reply.Pace)
	}
	return events
}

// admit refuses a request or has its reply scripted, and only then logs it: a
// test that has seen a request arrive can replace the script for the next one.
func (s *Server) admit(a arrival) (Request, refusal) {
	arrived := time.Now()
	r, err := s.decoder.decode(a)
	r.Arrived = arrived

	s.scripting.Lock()
	defer s.scripting.Unlock()
	s.state.View(func(st *state) {
		if r.warms(st.log) {
			r.Kind, r.Prompt = Warming, ""
		}
		r.Index, r.Number, r.Turn = len(st.log), st.count[r.Kind]+1, st.count[Agent]
		if r.Kind == Agent && r.Prompt == "" {
			r.Prompt = st.refusedPrompt
		}
	})
	outcome, refused := s.judge(r, err)
	r.Outcome, r.Problem = outcome, refused.message
	if r.Outcome == Open && s.overfills(r) {
		r.Reply = overfilled
	} else if r.Outcome == Open {
		s.script(&r)
	}
	s.state.Update(func(st *state) {
		r.Overlapped = st.open > 0
		if r.Outcome == Open {
			st.open++
		} else {
			r.Ended = time.Now()
		}
		if r.Kind == Agent {
			st.refusedPrompt = ""
			if r.Outcome == Overflow || r.Outcome == TooLarge {
				st.refusedPrompt = r.Prompt
			}
		}
		st.count[r.Kind]++
		logged := r
		logged.Usage = Usage{} // none has been reported yet
		st.log = append(st.log, logged)
	})
	return r, refused
}

// warms reports whether r repeats an earlier request with the least room for a reply that any wire allows.
func (r Request) warms(log Log) bool {
	if r.Kind != Agent || r.MaxOutput == 0 || r.MaxOutput > 16 {
		return false
	}
	last := log.Agent().Last()
	return last.MaxOutput != r.MaxOutput && len(r.Messages) == len(last.Messages) && r.Extends(last)
}

// judge decides whether r is refused, given what was wrong with its body.
func (s *Server) judge(r Request, malformed error) (Outcome, refusal) {
	for name, value := range s.config.RequiredHeaders {
		if r.Header.Get(name) != value {
			return Unauthorized, refusal{status: http.StatusUnauthorized, message: "The header " + name + " is missing or wrong."}
		}
	}
	if token := s.config.Token; token != nil && r.Header.Get("Authorization") != "Bearer "+token() {
		return Unauthorized, refusal{status: http.StatusUnauthorized, message: "The token has expired."}
	}
	if refused, ok := errors.AsType[refusal](malformed); ok {
		return Invalid, refused
	}
	switch {
	case malformed != nil:
		return Invalid, badRequest(malformed.Error())
	case r.Model.MaxBytes > 0 && r.Bytes > r.Model.MaxBytes:
		return TooLarge, tooManyBytes(r)
	case r.Model.MaxImages > 0 && r.Images() > r.Model.MaxImages:
		return TooLarge, tooManyImages(r)
	case r.Tokens > r.Model.Window && !r.Model.CutsInput && s.config.Backend == nil:
		return Overflow, dialects[r.Wire].overflow(r)
	}
	return Open, refusal{}
}

func tooManyBytes(r Request) refusal {
	if r.Wire == Gemini {
		return badRequest(fmt.Sprintf("Request payload size exceeds the limit: %d bytes.", r.Model.MaxBytes))
	}
	return refusal{status: http.StatusRequestEntityTooLarge, message: "Request exceeds the maximum size"}
}

func tooManyImages(r Request) refusal {
	if r.Wire == Anthropic {
		return badRequest(fmt.Sprintf("too much media: 0 document pages + %d images > %d", r.Images(), r.Model.MaxImages))
	}
	return badRequest(fmt.Sprintf("Exceeded maximum number of images (%d) allowed in the request.", r.Model.MaxImages))
}

// script gives r its reply, and the usage to report with it.
func (s *Server) script(r *Request) {
	r.Cut = max(0, r.Tokens-r.Model.Window)
	r.Reply = s.withCalls(s.scripts[r.Kind](r.asShown()), r.Index)
	r.Output = s.decoder.contentTokens(r.Reply.Text+r.Reply.Reasoning, r.Reply.Calls)
	if (r.Reply.Status != 0 && !r.Reply.Charged) || r.Model.NoUsage {
		return
	}
	var read, written int
	if r.Model.Local {
		read = s.slot.use(*r)
	} else if r.Model.Cache && r.Cut == 0 {
		read, written = s.cache.use(*r, s.config.Now())
	}
	r.Usage = Usage{Input: r.Tokens - r.Cut - read - written, Output: r.Output, CacheRead: read, CacheWrite: written}
	r.Billed = r.Usage
}

// asShown is r without the oldest text, if its model cut that.
func (r Request) asShown() Request {
	excess := r.chars(r.Cut)
	if excess > 0 {
		r.Messages = slices.Clone(r.Messages)
	}
	for i := 0; excess > 0 && i < len(r.Messages); i++ {
		if m := &r.Messages[i]; !m.isSystem() {
			text := []rune(m.Text)
			m.Text, excess = string(text[min(excess, len(text)):]), excess-len(text)
		}
	}
	return r
}

// withCalls turns a reply's reads into calls, and gives every call an id.
func (s *Server) withCalls(reply Reply, request int) Reply {
	reply.Calls = slices.Clone(reply.Calls)
	for _, file := range reply.Reads {
		path := filepath.Join(s.files, file.Name)
		if err := os.WriteFile(path, []byte(file.Text), 0o600); err != nil {
			return Reply{Status: http.StatusBadRequest, Text: err.Error()}
		}
		reply.Calls = append(reply.Calls, CallTool("read", map[string]string{"path": path}).Calls...)
	}
	for i := range reply.Calls {
		if reply.Calls[i].ID == "" {
			reply.Calls[i].ID = fmt.Sprintf("call_%d_%d", request, i)
		}
	}
	return reply
}

func (s *Server) end(r Request, outcome Outcome) {
	r.Outcome, r.Ended = outcome, time.Now()
	if outcome != Answered {
		r.Usage = Usage{}
	}
	s.state.Update(func(st *state) {
		st.open--
		st.log[r.Index] = r
	})
}
