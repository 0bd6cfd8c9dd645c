package cache_test

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

// rareWire is an API that the scripted provider does not speak. Its stand-in answers with one text, as if from a cache of 30K.
type rareWire struct {
	api, messages string
	answer        func(w io.Writer, text string)
}

func sse(events ...string) func(io.Writer, string) {
	return func(w io.Writer, text string) {
		for _, event := range events {
			_, _ = fmt.Fprintf(w, "data: %s\n\n", strings.ReplaceAll(event, "TEXT", strconv.Quote(text)))
		}
	}
}

// bedrock frames its events as AWS does: two lengths and their checksum, headers, the payload, and a checksum of it all.
func bedrock(w io.Writer, text string) {
	for _, event := range [][2]string{
		{"messageStart", `{"role": "assistant"}`},
		{"contentBlockDelta", fmt.Sprintf(`{"contentBlockIndex": 0, "delta": {"text": %q}}`, text)},
		{"contentBlockStop", `{"contentBlockIndex": 0}`},
		{"messageStop", `{"stopReason": "end_turn"}`},
		{"metadata", `{"usage": {"inputTokens": 10, "outputTokens": 10, "cacheReadInputTokens": 30000, "totalTokens": 30020}}`},
	} {
		var headers, frame []byte
		for name, value := range map[string]string{":message-type": "event", ":event-type": event[0]} {
			headers = fmt.Appendf(headers, "%c%s\x07\x00%c%s", len(name), name, len(value), value)
		}
		add := func(n uint32) { frame = binary.BigEndian.AppendUint32(frame, n) }
		add(uint32(16 + len(headers) + len(event[1])))
		add(uint32(len(headers)))
		add(crc32.ChecksumIEEE(frame))
		frame = append(append(frame, headers...), event[1]...)
		add(crc32.ChecksumIEEE(frame))
		_, _ = w.Write(frame)
	}
}

func TestASummaryRepeatsTheLastRequestOnTheRarerWiresToo(t *testing.T) {
	const models = `{"providers": {"acme": {"baseUrl": %q, "api": %q, "authHeader": true, "apiKey": "unused", "models": [{"id": "claude-opus-5-5",
		"reasoning": true, "cost": {"input": 4, "output": 20, "cacheRead": 0.2, "cacheWrite": 5}}]}}}`
	e2e.In(t, map[string]rareWire{
		"Bedrock": {"bedrock-converse-stream", "messages", bedrock},
		"Pi's own": {"pi-messages", "context.messages", sse(
			`{"type": "start"}`, `{"type": "text_start", "contentIndex": 0}`, `{"type": "text_end", "contentIndex": 0, "content": TEXT}`,
			`{"type": "done", "reason": "stop", "usage": {"input": 10, "output": 10, "cacheRead": 30000, "cacheWrite": 0, "totalTokens": 30020, "cost": {}}}`)},
		"Google's interactions": {"google-interactions", "input", sse(
			`{"event_type": "step.start", "index": 0, "step": {"type": "model_output"}}`,
			`{"event_type": "step.delta", "index": 0, "delta": {"type": "text", "text": TEXT}}`, `{"event_type": "step.stop", "index": 0}`,
			`{"event_type": "interaction.completed", "interaction": {"status": "completed", "usage": {"total_input_tokens": 30010, "total_cached_tokens": 30000}}}`)},
	}, func(t *testing.T, wire rareWire) {
		bodies := make(chan string, 10)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			bodies <- string(body)
			wire.answer(w, provider.KeepNothing(provider.Request{}).Text)
		}))
		t.Cleanup(server.Close)
		home := pi.NewHome(t, pi.Options{
			Provider: provider.Start(t, provider.Config{}), Extension: pi.Root(t),
			Env: []string{"AWS_BEDROCK_FORCE_HTTP1=1", "AWS_EC2_METADATA_DISABLED=true"},
			Settings: map[string]any{
				"defaultProvider": "acme", "defaultModel": "claude-opus-5-5", "compaction": map[string]any{"keepRecentTokens": 4000},
			},
		})
		home.WriteAgentFile("models.json", fmt.Sprintf(models, server.URL, wire.api))
		c := e2e.Open(t, home)
		for _, tokens := range []int{25_000, 5000} {
			reply := c.Prompt(c.Server.Filler(tokens))
			require.Equal(t, "stop", reply.StopReason, reply.Error)
		}

		c.SummarizeNow()

		require.Len(t, bodies, 3)
		_, last, summary := <-bodies, <-bodies, <-bodies
		ours := gjson.Get(summary, wire.messages+".@reverse.0").Raw
		assert.Contains(t, ours, "Pause the work")
		assert.NotContains(t, ours, "cachePoint")
		assert.JSONEq(t, last, strings.Replace(summary, ","+ours, "", 1))
		assert.Contains(t, c.Slash("/auto-compact").Text, "Summary   ready")
	})
}

func TestOnMistralAReplyComesBetweenAToolsResultAndOurMessage(t *testing.T) {
	t.Parallel()
	const models = `{"providers": {"acme": {"baseUrl": %q, "api": "mistral-conversations", "apiKey": "unused", "models": [{"id": "model"}]}}}`
	server := provider.Start(t, provider.Config{Models: []provider.Model{{Cache: true}}})
	c := e2e.Open(t, pi.NewHome(t, pi.Options{
		Provider: server, Extension: pi.Root(t), Settings: map[string]any{"defaultProvider": "acme"},
		AgentFiles: map[string]string{"models.json": fmt.Sprintf(models, strings.TrimSuffix(server.URL(), "/v1"))},
	}))
	c.Read("a", 7, 5000)

	summary := c.SummarizeNow().Last()

	require.True(t, summary.FromCache, server.Log())
	assert.Greater(t, summary.Usage.Cached(), 0.9)
	end := summary.Messages[len(summary.Messages)-3:]
	assert.Equal(t, []string{"tool", "assistant", "user"}, []string{end[0].Role, end[1].Role, end[2].Role})
}
