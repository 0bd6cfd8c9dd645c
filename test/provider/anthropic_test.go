package provider_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"pi-compact-ahead/test/provider"
)

var (
	breakpoint = message{"type": "ephemeral"}
	effort     = message{"role": "system", "content": []message{}, "output_config": message{"effort": "high"}}
	thinker    = provider.Config{Agent: provider.Thinking("Let me think about it.", provider.Say("Done."))}
)

func marked(text string) message {
	return message{"role": "user", "content": []message{{"type": "text", "text": text, "cache_control": breakpoint}}}
}

// claudeReply is the reply of a thinker, to send back.
func claudeReply(e exchange) message {
	return message{"role": "assistant", "content": []message{
		{"type": "thinking", "thinking": e.Reply.Reasoning, "signature": e.streamed("delta.signature")[0].Str},
		{"type": "text", "text": e.Reply.Text},
	}}
}

func TestWhatClaudeReadsFromItsCache(t *testing.T) {
	const tools, system, all = "tools", "system", "all"
	for name, test := range map[string]struct {
		change func(long string) message
		want   string
	}{
		"nothing changed":     {func(string) message { return nil }, all},
		"another tool_choice": {func(string) message { return message{"tool_choice": message{"type": "none"}} }, system},
		"other thinking":      {func(string) message { return message{"thinking": message{"type": "adaptive"}} }, system},
		"another system":      {func(long string) message { return message{"system": long + "!"} }, tools},
		"other tools":         {func(string) message { return message{"tools": []message{{"name": "other"}}} }, ""},
		"no last breakpoint":  {func(long string) message { return message{"messages": []message{user(long)}} }, system},
		"19 blocks more": {func(long string) message {
			return message{"messages": then(slices.Repeat([]message{user(long)}, 19), marked("end"))}
		}, all},
		"20 blocks more": {func(long string) message {
			return message{"messages": then(slices.Repeat([]message{user(long)}, 20), marked("end"))}
		}, system},
	} {
		t.Run(name, func(t *testing.T) {
			c := dial(t, provider.Claude, provider.Config{})
			long := c.Filler(2000)
			body := with(c.saying(long), message{
				"tools":  []message{{"name": "read", "description": long, "cache_control": breakpoint}},
				"system": []message{{"type": "text", "text": long, "cache_control": breakpoint}},
			})
			first := c.send(body)
			assert.Equal(t, provider.Usage{CacheWrite: first.Tokens, Output: first.Output}, first.Usage)

			sizes := map[string]int{tools: first.Tools[0].Tokens, system: first.Tools[0].Tokens + 2004, all: first.Tokens}
			assert.Equal(t, sizes[test.want], c.send(with(body, test.change(long))).Usage.CacheRead)
		})
	}
}

func TestClaudeWritesOnlyUpToTheLastBreakpoint(t *testing.T) {
	c := dial(t, provider.Claude, provider.Config{})
	hour := message{"role": "user", "content": []message{{"type": "text", "text": c.Filler(2000), "cache_control": with(breakpoint, message{"ttl": "1h"})}}}
	first := c.send(message{"messages": []message{hour, effort}})
	assert.EqualValues(t, 2004, first.streamed("message.usage.cache_creation.ephemeral_1h_input_tokens")[0].Int())
	c.wait(59 * time.Minute)

	r := c.send(message{"messages": []message{hour, user(pauseAndSummarize), effort}})

	assert.True(t, r.FromCache)
	assert.Equal(t, provider.Usage{CacheRead: 2004, Input: r.Tokens - 2004, Output: r.Output}, r.Usage)
}

func TestWhatClaudeRefuses(t *testing.T) {
	call := message{"role": "assistant", "content": []message{{"type": "tool_use", "id": "1", "name": "read", "input": message{}}}}
	result, text := message{"type": "tool_result", "tool_use_id": "1", "content": "text"}, message{"type": "text", "text": "Look."}
	blocks := func(content ...message) message { return message{"role": "user", "content": content} }
	saying := func(messages ...message) message { return message{"messages": messages} }
	for name, test := range map[string]struct {
		body    message
		problem string
	}{
		"a result, then text":   {saying(user("Go."), effort, call, blocks(result, text), effort), ""},
		"text, then a result":   {saying(user("Go."), call, blocks(text, result)), "has no result"},
		"a result alone":        {saying(blocks(result)), "follows no call"},
		"a user after a system": {saying(user("Go."), effort, user(pauseAndSummarize)), "role 'system'"},
		"five breakpoints":      {saying(slices.Repeat([]message{marked("Go.")}, 5)...), "maximum of 4"},
		"a thread, no beta":     {with(saying(user("Go.")), message{"thread": message{"type": "create"}}), "thread: Extra inputs"},
		"a binding, no beta":    {with(saying(user("Go.")), message{"thinking": message{"block_binding": message{}}}), "block_binding: Extra inputs"},
	} {
		t.Run(name, func(t *testing.T) {
			c := dial(t, provider.Claude, provider.Config{})
			c.header.Del("Anthropic-Beta")
			r := c.send(test.body)
			assert.Equal(t, test.problem != "", r.Outcome == provider.Invalid, r.Problem)
			assert.Contains(t, r.Problem, test.problem)
		})
	}
}

func TestClaudeBindsThinkingToWhatCameBefore(t *testing.T) {
	c := dial(t, provider.GatewayClaude, thinker)
	reply := claudeReply(c.send(c.saying("Go.")))
	same, changed := []message{user("Go."), reply, user("More.")}, []message{user("A summary."), reply, user("More.")}
	second := c.send(message{"messages": same})
	assert.Equal(t, provider.Answered, second.Outcome)

	const bound = "bound to a different conversation"
	assert.Contains(t, c.send(message{"messages": changed}).body, bound)
	assert.Contains(t, c.send(message{"messages": same, "system": "New."}).body, bound)
	assert.Contains(t, c.send(message{"messages": same, "tools": []message{{"name": "new"}}}).body, bound)

	drop := message{"type": "adaptive", "block_binding": message{"prefix_mismatch_behavior": "drop_block"}}
	dropped := c.send(message{"messages": changed, "thinking": drop})
	assert.Equal(t, provider.Answered, dropped.Outcome)
	assert.Equal(t, 1, dropped.DroppedThinking)

	bare := []message{user("Go."), {"role": "assistant", "content": "Done."}, user("More."), claudeReply(second), user("Again.")}
	assert.Equal(t, provider.Answered, c.send(message{"messages": bare}).Outcome, "earlier thinking may be left out")

	reply["content"].([]message)[0]["thinking"] = "Edited."
	assert.Equal(t, provider.Invalid, c.send(message{"messages": same, "thinking": drop}).Outcome)
}

func TestOldHaikuLosesItsCacheAtANewPrompt(t *testing.T) {
	for ref, wantRead := range map[string]bool{"anthropic/claude-haiku-4-5": false, "anthropic/claude-haiku-5-5": true} {
		c := dial(t, provider.FromCatalogue(ref), thinker)
		reply := claudeReply(c.send(c.saying("Go.")))
		reply["content"] = then(reply["content"].([]message), message{"type": "tool_use", "id": "1", "name": "read", "input": message{}})
		result := message{"type": "tool_result", "tool_use_id": "1", "content": c.Filler(5000), "cache_control": breakpoint}
		turn := []message{user("Go."), reply, {"role": "user", "content": []message{result}}}
		c.send(message{"messages": turn})
		assert.Equal(t, wantRead, c.send(message{"messages": then(turn, user(pauseAndSummarize))}).Usage.CacheRead > 0, ref)
	}
}

func TestAThreadContinuesOnce(t *testing.T) {
	c := dial(t, provider.Claude, thinker)
	after := func(e exchange) message {
		return with(c.saying("More."), message{"thread": message{"type": "continue", "previous_message_id": e.streamed("message.id")[0].Str}})
	}
	create := func() exchange {
		return c.send(with(c.saying(c.Filler(2000)), message{"system": "Help.", "thread": message{"type": "create"}}))
	}
	code := func(body message) string {
		r := c.send(body)
		assert.Equal(t, provider.Stale, r.Kind)
		return gjson.Get(r.body, "error.details.error_code").Str
	}

	first := create()
	second := c.send(after(first))
	whole := c.send(message{"system": "Help.", "messages": []message{user(c.Filler(2000)), claudeReply(first), user("More.")}})
	assert.Equal(t, provider.Continued, second.Thread)
	assert.Equal(t, first.Tokens, second.Usage.CacheRead)
	assert.Equal(t, 4, whole.Shared(second.Request))

	assert.Equal(t, "thread_already_continued", code(after(first)))
	assert.Equal(t, "thread_not_found", code(after(whole)))
	assert.Equal(t, "thread_fingerprint_mismatch", code(with(after(second), message{"tool_choice": message{"type": "none"}})))
	idle := create()
	c.wait(5 * time.Minute)
	assert.Equal(t, "thread_not_found", code(after(idle)))
}
