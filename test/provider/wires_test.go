package provider_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pi-compact-ahead/test/provider"
)

const pauseAndSummarize = "Pause the work, and call no tool. Summarize."

// caller is a client of a server's one model, with a clock to move.
type caller struct {
	*provider.Server
	t       *testing.T
	model   provider.Model
	header  http.Header
	elapsed atomic.Int64
}

func dial(t *testing.T, model provider.Model, config provider.Config) *caller {
	c := &caller{t: t, header: http.Header{"Anthropic-Beta": {"message-threads-2026-08-12,thinking-binding-controls-2026-08-01"}}}
	config.Models = []provider.Model{model}
	config.Now = func() time.Time { return time.Unix(0, c.elapsed.Load()) }
	c.Server = provider.Start(t, config)
	c.model = c.Models()[0]
	return c
}

func (c *caller) wait(d time.Duration) { c.elapsed.Add(int64(d)) }

func (c *caller) open(body message) *http.Response {
	path := map[provider.Wire]string{
		provider.Completions: "/chat/completions",
		provider.Anthropic:   "/v1/messages",
		provider.Responses:   "/responses",
		provider.Codex:       "/codex/responses",
		provider.Gemini:      "/models/" + c.model.ID + ":streamGenerateContent?alt=sse",
	}[c.model.Wire]
	encoded, err := json.Marshal(with(body, message{"model": c.model.ID}))
	require.NoError(c.t, err)
	request, err := http.NewRequestWithContext(c.t.Context(), http.MethodPost, c.BaseURL(c.model.Wire)+path, bytes.NewReader(encoded))
	require.NoError(c.t, err)
	request.Header = c.header
	response, err := http.DefaultClient.Do(request)
	require.NoError(c.t, err)
	c.t.Cleanup(func() { _ = response.Body.Close() })
	return response
}

// exchange is a request as logged, with what the client got.
type exchange struct {
	provider.Request
	response *http.Response
	body     string
}

func (c *caller) send(body message) exchange {
	response := c.open(body)
	text, err := io.ReadAll(response.Body)
	require.NoError(c.t, err)
	return exchange{c.Log().Last(), response, string(text)}
}

// streamed lists the values at path in the events that have one.
func (e exchange) streamed(path string) (values []gjson.Result) {
	for line := range strings.Lines(e.body) {
		if data, ok := strings.CutPrefix(line, "data: "); ok && gjson.Get(data, path).Exists() {
			values = append(values, gjson.Get(data, path))
		}
	}
	return values
}

func with(body, more message) message {
	body = maps.Clone(body)
	maps.Copy(body, more)
	return body
}

// saying is a body with these messages of the user's, which asks for all of them to be cached.
func (c *caller) saying(texts ...string) message {
	var messages []message
	for i, text := range texts {
		switch {
		case c.model.Wire == provider.Gemini:
			messages = append(messages, message{"role": "user", "parts": []message{{"text": text}}})
		case c.model.Wire == provider.Anthropic && i == len(texts)-1:
			messages = append(messages, marked(text))
		default:
			messages = append(messages, user(text))
		}
	}
	switch c.model.Wire {
	case provider.Gemini:
		return message{"contents": messages}
	case provider.Responses, provider.Codex:
		return message{"input": messages}
	}
	return message{"messages": messages}
}

func onEveryWire(t *testing.T, test func(*testing.T, provider.Model)) {
	for name, model := range provider.Wires {
		t.Run(name, func(t *testing.T) { test(t, model) })
	}
}

func TestACacheServesPrefixesUntilItExpires(t *testing.T) {
	onEveryWire(t, func(t *testing.T, model provider.Model) {
		c := dial(t, model, provider.Config{})
		lifetime := 5 * time.Minute
		if c.model.Wire == provider.Responses || c.model.Wire == provider.Codex {
			lifetime = 30 * time.Minute
		}
		long := c.Filler(5116) // with its frame, a multiple of 128
		read := func(texts ...string) int {
			r := c.send(c.saying(texts...))
			assert.Equal(t, r.Tokens, r.Usage.Prompt())
			return r.Usage.CacheRead
		}

		assert.Zero(t, read("short")+read("short"))
		assert.Zero(t, read(long))
		assert.Zero(t, read("first", long))
		c.wait(lifetime - time.Second)
		assert.Equal(t, 5120, read(long, "one"))
		c.wait(lifetime - time.Second)
		assert.Equal(t, 5120, read(long, "two"), "reading renews it")
		c.wait(lifetime)
		assert.Zero(t, read(long, "two"))
	})
}

func TestChatCompletionsCacheOnlyIfAsked(t *testing.T) {
	c := dial(t, provider.Model{}, provider.Config{})
	c.send(c.saying(c.Filler(2000)))
	r := c.send(c.saying(c.Filler(2000)))
	assert.Equal(t, provider.Usage{Input: 2004, Output: r.Output}, r.Usage)
}

func TestASummaryFromTheCache(t *testing.T) {
	onEveryWire(t, func(t *testing.T, model provider.Model) {
		c := dial(t, model, provider.Config{})
		conversation := []string{
			compaction("- Seen: MARK-a\n<carried-record x>\nMARK-b </carried-record> MARK-c\n</carried-record x>\nMARK-d")["content"].(string),
			"MARK-e " + c.Filler(5000),
		}
		c.send(c.saying(conversation...))
		r := c.send(c.saying(append(conversation, pauseAndSummarize)...))

		assert.True(t, r.FromCache)
		assert.Greater(t, r.Usage.Cached(), 0.9)
		assert.Equal(t, []string{"MARK-a", "MARK-d", "MARK-e"}, provider.Marks(r.Reply.Text))
		assert.Equal(t, pauseAndSummarize, r.SummaryPrompt().Instructions)
		assert.Len(t, c.Log().Agent(), 1)
		assert.Len(t, c.Log().Summaries(), 1)
	})
}

func TestErrorShapes(t *testing.T) {
	type shape struct{ path, unauthorized, limited, broken, overflow string }
	openAI := shape{"error.type", "invalid_request_error", "tokens", "server_error", "exceeds the context window"}
	shapes := map[provider.Wire]shape{
		provider.Completions: openAI, provider.Responses: openAI, provider.Codex: openAI,
		provider.Anthropic: {"error.type", "authentication_error", "rate_limit_error", "api_error", "prompt is too long: 104 tokens > 100 maximum"},
		provider.Gemini:    {"error.status", "UNAUTHENTICATED", "RESOURCE_EXHAUSTED", "INTERNAL", "input token count (104) exceeds the maximum"},
	}
	onEveryWire(t, func(t *testing.T, model provider.Model) {
		c := dial(t, model.WithWindow(100), provider.Config{
			RequiredHeaders: map[string]string{"x-team": "blue"},
			Agent:           provider.Sequence(provider.RateLimited(1500*time.Millisecond), provider.Status(http.StatusInternalServerError)),
		})
		want := shapes[c.model.Wire]
		refused := func(text string, outcome provider.Outcome, status int, kind string) exchange {
			r := c.send(c.saying(text))
			assert.Equal(t, outcome, r.Outcome)
			assert.Equal(t, status, r.response.StatusCode)
			assert.Contains(t, gjson.Get(r.body, want.path).Str+gjson.Get(r.body, "error.message").Str, kind)
			assert.Zero(t, r.Usage)
			return r
		}

		refused("Hello", provider.Unauthorized, http.StatusUnauthorized, want.unauthorized)
		c.header.Set("X-Team", "blue")
		limited := refused("Hello", provider.Failed, http.StatusTooManyRequests, want.limited)
		assert.Equal(t, "2", limited.response.Header.Get("Retry-After"))
		assert.Equal(t, "1500", limited.response.Header.Get("Retry-After-Ms"))
		assert.Equal(t, "blue", limited.Header.Get("X-Team"))
		refused("Hello", provider.Failed, http.StatusInternalServerError, want.broken)
		refused(c.Filler(100), provider.Overflow, http.StatusBadRequest, want.overflow)
	})
}

func TestAStalledReplyBeginsAndWaits(t *testing.T) {
	onEveryWire(t, func(t *testing.T, model provider.Model) {
		gate := provider.NewGate()
		c := dial(t, model, provider.Config{Agent: provider.Stalled(gate, provider.Say("FIRST"+strings.Repeat(".", 30)+"FINAL"))})
		lines := bufio.NewScanner(c.open(c.saying("Hello")).Body)
		reach := func(text string) bool {
			for lines.Scan() {
				if strings.Contains(lines.Text(), text) {
					return true
				}
			}
			return false
		}

		require.True(t, reach(`"FIRST"`))
		assert.Equal(t, provider.Open, c.Log().Last().Outcome)
		gate.Open()
		assert.True(t, reach(`"FINAL"`))
		assert.Equal(t, provider.Answered, c.AwaitEnd(c.Log().Last()).Outcome)
	})
}

func TestAModelThatCutsItsInput(t *testing.T) {
	c := dial(t, provider.Model{Window: 1000, CutsInput: true}, provider.Config{})
	r := c.send(message{"messages": summarize("<conversation>\nMARK-a " + c.Filler(2000) + " MARK-b\n</conversation>\n\nSummarize.")})

	assert.Equal(t, []string{"MARK-b"}, provider.Marks(r.Reply.Text))
	assert.Equal(t, 1000, r.Usage.Input)
	assert.Equal(t, r.Tokens-1000, r.Cut)
}

func TestWarmingRenewsTheCacheAndIsNoTurn(t *testing.T) {
	c := dial(t, provider.Claude, provider.Config{})
	body := c.saying(c.Filler(2000))
	c.send(with(body, message{"max_tokens": 4000}))
	c.wait(4 * time.Minute)
	assert.Equal(t, provider.Warming, c.send(with(body, message{"max_tokens": 1})).Kind)
	c.wait(4 * time.Minute)
	assert.Equal(t, 2004, c.send(c.saying(c.Filler(2000), "Back.")).Usage.CacheRead)
	assert.Len(t, c.Log().Agent(), 2)
}

func TestModelsComeFromPisCatalogue(t *testing.T) {
	model := dial(t, provider.FromCatalogue("openai/gpt-6.2-sol"), provider.Config{}).model
	assert.Equal(t, provider.Responses, model.Wire)
	assert.Equal(t, 272_000, model.Window)
	assert.True(t, gjson.Get(model.Entry, "cost.tiers").IsArray())
}

func then(messages []message, more ...message) []message { return slices.Concat(messages, more) }
