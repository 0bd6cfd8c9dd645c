package provider

import (
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"

	"pi-compact-ahead/test/scope"
)

// Server is a running provider.
type Server struct {
	t       scope.T
	config  Config
	http    *httptest.Server
	files   string
	decoder decoder
	sockets atomic.Int32
	state   scope.Watched[state]

	scripting sync.Mutex // held while a script runs or is replaced
	scripts   map[Kind]Script
	cache     cache // guarded by scripting
	slot      slot  // likewise
}

type state struct {
	log      Log
	count    map[Kind]int
	open     int
	activity Activity
	// refusedPrompt is that of the agent's last request, if it overflowed.
	refusedPrompt string
}

// Start serves config until t ends.
func Start(t scope.T, config Config) *Server {
	t.Helper()
	config, err := config.withDefaults()
	scope.Must(t, err)
	s := &Server{
		t:       t,
		config:  config,
		files:   scope.TempDir(t),
		decoder: decoder{config: config},
		scripts: map[Kind]Script{Agent: config.Agent, Summary: config.Summarizer, Preload: config.Preloader, Warming: Always(Reply{Length: true})},
		cache:   cache{},
	}
	s.state.Update(func(st *state) { st.count = map[Kind]int{} })
	s.http = httptest.NewServer(s.routes())
	t.Cleanup(func() {
		s.http.CloseClientConnections()
		s.http.Close()
	})
	return s
}

// URL is the base URL for an OpenAI client.
func (s *Server) URL() string { return s.http.URL + "/v1" }

// BaseURL is the base URL for a client of that wire.
func (s *Server) BaseURL(wire Wire) string {
	if wire == Anthropic {
		return s.http.URL
	}
	return s.URL()
}

// Models lists the models, with their defaults filled in.
func (s *Server) Models() []Model { return slices.Clone(s.config.Models) }

// SetAgent replaces the script for the agent's requests.
func (s *Server) SetAgent(script Script) { s.setScript(Agent, script) }

// SetSummarizer replaces the script for summaries.
func (s *Server) SetSummarizer(script Script) { s.setScript(Summary, script) }

func (s *Server) setScript(kind Kind, script Script) {
	s.scripting.Lock()
	defer s.scripting.Unlock()
	s.scripts[kind] = script
}

// Log is a copy of every request so far.
func (s *Server) Log() (log Log) {
	s.state.View(func(st *state) { log = slices.Clone(st.log) })
	return log
}

// Await waits until the log is ready, and returns it. The failure message
// names what was awaited. ready must not call the server.
func (s *Server) Await(what string, ready func(Log) bool) Log {
	s.t.Helper()
	if err := s.state.Await(s.t.Context(), func(st *state) bool { return ready(st.log) }); err != nil {
		log := s.Log()
		s.t.Fatalf("waiting for %s: %v; the last requests were:\n%v", what, err, log[max(0, len(log)-20):])
	}
	return s.Log()
}

// AwaitSummary waits for the nth request for a summary to arrive, counting from 1.
func (s *Server) AwaitSummary(n int) Request {
	s.t.Helper()
	return s.Await("a request for a summary", func(l Log) bool { return len(l.Summaries()) >= n }).Summaries()[n-1]
}

// AwaitAgent waits for the agent's nth request to arrive, counting from 1.
func (s *Server) AwaitAgent(n int) Request {
	s.t.Helper()
	return s.Await("a request of the agent's", func(l Log) bool { return len(l.Agent()) >= n }).Agent()[n-1]
}

// AwaitEnd waits until r is answered, refused or aborted, and returns it with its outcome.
func (s *Server) AwaitEnd(r Request) Request {
	s.t.Helper()
	return s.Await("the end of "+r.String(), func(l Log) bool { return l[r.Index].Outcome != Open })[r.Index]
}
