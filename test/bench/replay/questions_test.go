package replay

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/bench/questions"
	"pi-compact-ahead/test/bench/recording"
)

func TestQuestionsAreAskedOfTheRealPiAndCostNothing(t *testing.T) {
	t.Parallel()
	run := func(prompt, command, printed, answer string) recording.Run {
		call := recording.Call{Name: "bash", Arguments: `{"command":"` + command + `"}`, Result: recording.Content{Text: printed}}
		return recording.Run{Prompt: recording.Content{Text: prompt}, Replies: []recording.Reply{{Calls: []recording.Call{call}}, {Text: answer}}}
	}
	conversation := recording.Conversation{Runs: []recording.Run{
		run("Start.", "date", "Tuesday", "Which port shall I use?"),
		run("Take 8080, since the proxy that we already have is pointed at that one.", "cat log", strings.Repeat("log ", 85_000), "Long."),
		run(strings.Repeat("paste ", 15_000), "pwd", "/srv", "Done."),
		run("Again.", "whoami", "me", "Done."),
	}}
	asking := setup
	asking.Questions = true
	const missed, inContext, recalled = questions.Missed, questions.InContext, questions.Recalled

	for strategy, want := range map[Strategy][]questions.Outcome{
		Plain:    {missed, missed, missed, inContext, inContext},
		"settle": {recalled, recalled, missed, inContext, inContext},
	} {
		t.Run(string(strategy), func(t *testing.T) {
			t.Parallel()
			result, unasked := Play(t, conversation, strategy, asking, quiet), Play(t, conversation, strategy, setup, quiet)

			var outcomes []questions.Outcome
			for _, q := range result.Questions {
				outcomes = append(outcomes, q.Outcome)
			}
			assert.Equal(t, want, outcomes, "date, the port, a log too long for one call, pwd and whoami")
			require.Len(t, result.Sizes, len(unasked.Sizes))
			// Each has a temporary folder of its own in the system prompt.
			assert.InDelta(t, unasked.Cost.Total(), result.Cost.Total(), 0.001)
			assert.InDelta(t, unasked.Shown, result.Shown, 0.001)
		})
	}
}
