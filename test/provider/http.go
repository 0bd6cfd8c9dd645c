package provider

import (
	"fmt"
	"io"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"
)

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /v1/chat/completions", s.overHTTP(Completions))
	mux.Handle("POST /v1/messages", s.overHTTP(Anthropic))
	mux.Handle("POST /v1/responses", s.overHTTP(Responses))
	mux.Handle("POST /v1/codex/responses", s.overHTTP(Codex))
	mux.Handle("POST /v1/models/{call}", s.overHTTP(Gemini))
	mux.HandleFunc("GET /v1/codex/responses", s.overSocket)
	return mux
}

func (s *Server) overHTTP(wire Wire) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		body, err := io.ReadAll(req.Body)
		if err == nil && req.Header.Get("Content-Encoding") == "zstd" {
			body, err = zstd.DecodeTo(nil, body)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		for name, value := range s.config.Headers {
			w.Header().Set(name, value)
		}
		if s.config.Name != "" {
			w.Header().Set("Server", s.config.Name)
		}
		model := strings.TrimSuffix(req.PathValue("call"), ":streamGenerateContent")
		s.serve(req.Context(), arrival{wire: wire, model: model, header: req.Header, body: string(body)}, httpClient{w})
	}
}

// httpClient takes server-sent events.
type httpClient struct{ w http.ResponseWriter }

func (c httpClient) send(e event) {
	c.w.Header().Set("Content-Type", "text/event-stream")
	if e.name != "" {
		_, _ = fmt.Fprintf(c.w, "event: %s\n", e.name)
	}
	data, ok := e.data.(string)
	if !ok {
		data = encode(e.data)
	}
	_, _ = fmt.Fprintf(c.w, "data: %s\n\n", data)
}

func (c httpClient) flush() { _ = http.NewResponseController(c.w).Flush() }

func (c httpClient) fail(status int, retryAfter time.Duration, body object) {
	c.w.Header().Set("Content-Type", "application/json")
	if retryAfter > 0 {
		c.w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(retryAfter.Seconds()))))
		c.w.Header().Set("Retry-After-Ms", strconv.FormatInt(retryAfter.Milliseconds(), 10))
	}
	c.w.WriteHeader(status)
	_, _ = fmt.Fprintln(c.w, encode(body))
}
