package provider_test

import (
	"encoding/json"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pi-compact-ahead/test/provider"
)

func TestOpenAICachesByKey(t *testing.T) {
	for name, test := range map[string]struct {
		model          provider.Model
		written, again int
	}{
		"with breakpoints": {provider.GPT, 2004, 2004},
		"automatically":    {provider.FromCatalogue("openai/gpt-5.5"), 0, 1920},
		"on completions":   {provider.Model{Cache: true}, 0, 1920},
	} {
		t.Run(name, func(t *testing.T) {
			c := dial(t, test.model, provider.Config{})
			usage := func(key string) provider.Usage {
				return c.send(with(c.saying(c.Filler(2000)), message{"prompt_cache_key": key})).Usage
			}
			assert.Equal(t, test.written, usage("a").CacheWrite)
			assert.Equal(t, test.again, usage("a").CacheRead)
			assert.Zero(t, usage("b").CacheRead)
		})
	}
}

func TestExplicitModeCachesNothingUnasked(t *testing.T) {
	c := dial(t, provider.GPT, provider.Config{})
	c.send(c.saying(c.Filler(2000)))
	r := c.send(with(c.saying(c.Filler(2000)), message{"prompt_cache_options": message{"mode": "explicit"}}))
	assert.Equal(t, r.Tokens, r.Usage.Input)
}

func TestReasoningItems(t *testing.T) {
	c := dial(t, provider.GPT, provider.Config{Agent: provider.Thinking("Let me look.", provider.CallsTool)})
	first := c.send(c.saying("Go."))
	var output []message
	require.NoError(t, json.Unmarshal([]byte(first.streamed("response.output")[0].Raw), &output))
	reasoning, call := output[0], output[1]
	result := message{"type": "function_call_output", "call_id": call["call_id"], "output": "text"}
	send := func(items ...message) exchange { return c.send(message{"input": items}) }

	same, changed := send(user("Go."), reasoning, call, result), send(user("A summary."), reasoning, call, result)
	assert.Equal(t, []provider.Outcome{provider.Answered, provider.Answered}, []provider.Outcome{same.Outcome, changed.Outcome})
	assert.Equal(t, []int{0, 1}, []int{same.DroppedThinking, changed.DroppedThinking})
	assert.Contains(t, send(user("Go."), call, result).Problem, "required 'reasoning' item")
	assert.Contains(t, send(user("Go."), with(reasoning, message{"encrypted_content": nil}), call, result).Problem, "encrypted content")
	assert.Contains(t, send(user("Go."), reasoning, call, user("More.")).Problem, "has no result")
}

func TestASocketHoldsOnlyItsLatestReply(t *testing.T) {
	c := dial(t, provider.CodexGPT, provider.Config{})
	// connect returns a way to ask on a new socket, which gives the reply's id or the error's code.
	connect := func() func(previous, text string) string {
		conn, _, err := websocket.Dial(t.Context(), c.URL()+"/codex/responses", nil)
		require.NoError(t, err)
		t.Cleanup(func() { _ = conn.CloseNow() })
		return func(previous, text string) string {
			body := with(c.saying(text), message{"type": "response.create", "model": c.model.ID, "previous_response_id": previous})
			require.NoError(t, wsjson.Write(t.Context(), conn, body))
			for {
				_, data, err := conn.Read(t.Context())
				require.NoError(t, err)
				if event := gjson.ParseBytes(data); event.Get("type").Str == "response.completed" || event.Get("type").Str == "error" {
					return event.Get("response.id").Str + event.Get("error.code").Str
				}
			}
		}
	}
	const notFound = "previous_response_not_found"
	ask, elsewhere := connect(), connect()

	first := ask("", "One.")
	assert.Equal(t, notFound, elsewhere(first, "Two."))
	assert.Contains(t, c.send(with(c.saying("Two."), message{"previous_response_id": first})).body, notFound)
	second := ask(first, "Two.")
	continued := c.Log().Last()
	assert.Equal(t, provider.Continued, continued.Thread)
	assert.Equal(t, c.Log()[0].Socket, continued.Socket)
	assert.Equal(t, "One.\nNoted.\nTwo.\n", continued.Text())

	ask("", pauseAndSummarize)
	assert.Equal(t, notFound, ask(second, "Three."))
	assert.Len(t, c.Log().Agent(), 2)
}
