package provider_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/provider"
)

type message = map[string]any

func user(text string) message { return message{"role": "user", "content": text} }

func compaction(summary string) message {
	return user("The conversation history before this point was compacted into the following summary:\n" + summary)
}

func summarize(prompt string) []message {
	return []message{{"role": "system", "content": "You are a context summarization assistant."}, user(prompt)}
}

// post leaves the judging to the server's log.
func post(ctx context.Context, server *provider.Server, messages ...message) {
	body, _ := json.Marshal(message{"model": "model", "messages": messages})
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, server.URL()+"/chat/completions", bytes.NewReader(body))
	if response, err := http.DefaultClient.Do(request); err == nil {
		_, _ = io.Copy(io.Discard, response.Body)
		_ = response.Body.Close()
	}
}

func TestRefusals(t *testing.T) {
	call := message{"role": "assistant", "tool_calls": []message{{"id": "1", "function": message{"name": "read"}}}}
	result := message{"role": "tool", "tool_call_id": "1", "content": "text"}
	for name, test := range map[string]struct {
		messages []message
		want     provider.Outcome
	}{
		"a pair":                {[]message{call, result}, provider.Answered},
		"a call alone":          {[]message{call, user("go on")}, provider.Invalid},
		"a result alone":        {[]message{user("go on"), result}, provider.Invalid},
		"a result too late":     {[]message{call, user("go on"), result}, provider.Invalid},
		"a full window":         {[]message{user(strings.Repeat("é", 3*96))}, provider.Answered},
		"one character further": {[]message{user(strings.Repeat("é", 3*96+1))}, provider.Overflow},
	} {
		t.Run(name, func(t *testing.T) {
			server := provider.Start(t, provider.Config{Models: []provider.Model{{Window: 100}}, CharsPerToken: 3})
			post(t.Context(), server, test.messages...)
			assert.Equal(t, test.want, server.Log().Last().Outcome)
		})
	}
}

func TestFaithfulRepeatsOnlyWhatItWasShown(t *testing.T) {
	server := provider.Start(t, provider.Config{})
	post(t.Context(), server, summarize(
		"<conversation>\nMARK-b MARK-b\n</conversation>\n\n<previous-summary>\nMARK-a\n</previous-summary>\n\nFocus on MARK-c")...)

	request := server.AwaitSummary(1)
	assert.Equal(t, provider.SummaryPrompt{Conversation: "MARK-b MARK-b", Previous: "MARK-a", Instructions: "Focus on MARK-c"}, request.SummaryPrompt())
	assert.Equal(t, []string{"MARK-a", "MARK-b"}, provider.Marks(request.Reply.Text))
}

func TestAppendedTextHidesNoLoss(t *testing.T) {
	server := provider.Start(t, provider.Config{})
	post(t.Context(), server, user("MARK-a"), user("MARK-b"), user("MARK-c"))
	post(t.Context(), server, compaction("- Seen: MARK-a\nThe user said MARK-b"), user("MARK-c"))
	post(t.Context(), server, compaction("- Seen: MARK-a\nThe user said something else"), user("MARK-c"))

	log := server.Log()
	assert.Equal(t, []string{"MARK-b"}, log.Lost())
	assert.Equal(t, log[1:2], log.Compactions())
	assert.Equal(t, log[2:3], log.Rewrites())
}

func TestHeldReplies(t *testing.T) {
	gate := provider.NewGate()
	server := provider.Start(t, provider.Config{
		Summarizer: provider.Sequence(provider.Held(gate, provider.Blank), provider.Slow(2, provider.Faithful), provider.Never),
	})

	go post(t.Context(), server, summarize("gated")...)
	gated := server.AwaitSummary(1)
	post(t.Context(), server, user("Hello"))
	require.True(t, server.Log().Last().Overlapped)
	gate.Open()
	assert.Equal(t, provider.Answered, server.AwaitEnd(gated).Outcome)

	go post(t.Context(), server, summarize("slow")...)
	slow := server.AwaitSummary(2)
	post(t.Context(), server, user("one"))
	require.Equal(t, provider.Open, server.Log()[slow.Index].Outcome)
	post(t.Context(), server, user("two"))
	assert.False(t, server.AwaitEnd(slow).Waited)

	ctx, hangUp := context.WithCancel(t.Context())
	go post(ctx, server, summarize("never")...)
	never := server.AwaitSummary(3)
	hangUp()
	assert.Equal(t, provider.Aborted, server.AwaitEnd(never).Outcome)
}
