package features_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

const token = "ghp_16C7e42F292c6912"

func TestForgetTakesATextOutOfAllThatWeSend(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{version: version, summarizer: saying("The token is " + token + ".")}.start(t)
		w.say("😀 Push with " + token + " today.")
		w.command("pin Use " + token + " only here.")
		w.compact()
		w.say("Go on.")
		w.summarizeNow()
		copies, sent := strings.Count(w.file(), token), len(w.Server.Log())

		answer := w.command(`forget "` + token + `"`)
		assertHolds(t, answer, "Forgotten.", "file", "/compact")
		assertLacks(t, answer, token, "recent message")
		assertLacks(t, w.command("show")+w.command("preview"), token)
		w.say("The prepared summary goes in.")
		w.say("Go on.")
		require.Equal(t, []string{"pi", "now"}, w.Origins())
		assertHolds(t, w.request().Compaction(), "The token is [hidden].", "Push with [hidden] today.", "Use [hidden] only here.")
		w.restart()
		w.script(provider.CallTool("recall_history", object{"query": "Push"}))
		assertHolds(t, w.request().Last().Text, "Push with [hidden] today.")
		w.summarizeNow()
		w.say("A later summary goes in.")
		assertNeverSent(t, w.Server.Log()[sent:], token)
		assert.Equal(t, copies, strings.Count(w.file(), token), "the file gains no copy")
	})
}

func TestForgetReachesARunningSummaryAndKeepsTheNextFromTheCache(t *testing.T) {
	t.Parallel()
	gate := provider.NewGate()
	w := setup{models: []provider.Model{provider.Claude}, summarizer: provider.Held(gate, saying("It is "+token+"."))}.start(t)
	w.say("Push with " + token + ". " + w.Server.Filler(6000))
	w.work(2 * keep)
	w.command("now")
	require.True(t, w.Server.AwaitSummary(1).FromCache)
	assertHolds(t, w.command("forget "+token), "in 1 recent message")
	gate.Open()
	w.awaitSummary()
	assert.Equal(t, 1, strings.Count(w.file(), token))

	w.command("now the tests")
	assertLacks(t, w.Server.AwaitSummary(2).Text(), token)
	assertHolds(t, w.command("status"), "not used for the last summary: the cached request holds a text")
}

func TestForgetHoldsAfterTreeAndFork(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{version: version}.start(t)
		w.say("Hello there.")
		w.say("My address is 12 Elm Road.")
		w.compact()
		w.say("Before forgetting.")
		assertHolds(t, w.command("forget user 2"), "Forgotten.")
		before := w.EntryWith("Before forgetting.")
		for _, move := range []func(string){w.Tree, w.Fork} {
			move(before)
			assertHolds(t, w.nextRecord(), "Hello there.", "user 2\n[hidden]\n")
		}
		w.restart()
		assertLacks(t, w.nextRecord(), "Elm")
	})
}

func TestAForkTellsTheModelOfAPinWithoutItsForgottenText(t *testing.T) {
	t.Parallel()
	w := setup{}.start(t)
	w.say("Hello there.")
	w.say("Try this.")
	w.command("pin Push with " + token + " only.")
	w.command("forget " + token)
	w.Fork(w.EntryWith("Try this."))
	w.say("Go on.")
	assertHolds(t, w.request().Text(), "Push with [hidden] only.")
	w.restart()
	w.compact()
	assertHolds(t, w.nextRecord(), "Push with [hidden] only.")
	assertNeverSent(t, w.Server.Log(), token)
}

func TestForgetRefusesWhatIsTooShortOrAbsent(t *testing.T) {
	t.Parallel()
	w := setup{}.start(t)
	w.say("hunter2")
	w.say("The door code is 4711 0815.")
	w.command("forget 4711 0815")
	file := w.file()
	for line, cause := range map[string]string{
		"forget":               "Say what to forget",
		"forget hunter2":       "at least 8 characters, and has 7",
		"forget 密码密码密码":        "and has 6",
		"forget the door code": "not in this conversation",
		"forget user 1":        "under 8 characters",
		"forget user 3":        `no message "user 3"`,
		"forget user 0":        "Nothing was forgotten",
		"forget 4711 0815":     "Forgotten.",
	} {
		assertHolds(t, w.command(line), cause)
	}
	assert.Equal(t, file, w.file())
}
