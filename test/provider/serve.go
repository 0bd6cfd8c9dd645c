package provider

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"
)

func (s *Server) serve(w http.ResponseWriter, req *http.Request) {
	body, err := io.ReadAll(req.Body)
	if err != nil {
		return // the client left before it had asked
	}
	r := s.admit(string(body))
	if r.Outcome != Open {
		writeError(w, http.StatusBadRequest, r.Problem)
		return
	}

	r.Waited = s.hold(req.Context(), r)
	// The log comes first, so that whoever has the reply also finds it there.
	switch {
	case req.Context().Err() != nil:
		s.end(r, Aborted)
	case r.Reply.Status != 0:
		s.end(r, Failed)
		writeError(w, r.Reply.Status, r.Reply.Text)
	default:
		if !r.Model.NoUsage {
			r.Usage = Usage{Input: r.Tokens, Output: r.Output}
		}
		s.end(r, Answered)
		writeStream(w, r)
	}
}

// admit refuses a request or has its reply scripted, and only then logs it: a
// test that has seen a request arrive can replace the script for the next one.
func (s *Server) admit(body string) Request {
	arrived := time.Now()
	r, err := s.decoder.decode(body)
	r.Arrived, r.Outcome = arrived, Open

	s.scripting.Lock()
	defer s.scripting.Unlock()
	s.state.View(func(st *state) {
		r.Index, r.Number, r.Turn = len(st.log), st.count[r.Kind]+1, st.count[Agent]
		if r.Kind == Agent && r.Prompt == "" {
			r.Prompt = st.refusedPrompt
		}
	})
	switch {
	case err != nil:
		r.Outcome, r.Problem = Invalid, err.Error()
	case r.Tokens > r.Model.Window:
		// Without figures: Pi takes a 429 or 500 anywhere in a message for a reason to retry.
		r.Outcome, r.Problem = Overflow, "Your input exceeds the context window of this model."
	default:
		r.Reply = s.withCalls(s.scripts[r.Kind](r), r.Index)
		r.Output = s.decoder.contentTokens(r.Reply.Text+r.Reply.Reasoning, r.Reply.Calls)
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
			if r.Outcome == Overflow {
				st.refusedPrompt = r.Prompt
			}
		}
		st.count[r.Kind]++
		st.log = append(st.log, r)
	})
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
	s.state.Update(func(st *state) {
		st.open--
		st.log[r.Index] = r
	})
}
