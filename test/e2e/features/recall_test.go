package features_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

const recallTool = "recall_history"

// recall has the agent call the tool, and returns what the model is sent.
func (w *world) recall(arguments object) string {
	w.T.Helper()
	w.script(provider.CallTool(recallTool, arguments))
	assert.False(w.T, w.Events().Of("tool_execution_end").Last().Get("isError").Bool(), w.request().Last().Text)
	return w.request().Last().Text
}

// offersRecall sends a prompt, and says whether the tool went with it.
func (w *world) offersRecall() bool {
	w.T.Helper()
	w.say("Go on.")
	_, offered := w.request().Tool(recallTool)
	return offered
}

func TestRecallFindsWhatNoSummarizerSaw(t *testing.T) {
	roomy := []provider.Model{{Window: 200_000}}
	e2e.In(t, map[string]setup{
		"1.11":         {models: roomy},
		"0.85":         {models: roomy, version: pi.Oldest},
		"--no-session": {models: roomy, pi: pi.Options{Args: []string{"--no-session"}}},
	}, func(t *testing.T, s setup) {
		w := s.start(t)
		const value = "DB_POOL_LIMIT=7319"
		var log strings.Builder
		for line := range 600 {
			fmt.Fprintf(&log, "line %d of the service's log is routine\n", line)
			if line == 400 {
				log.WriteString(value + "\nОшибка: соединение закрыто\n数据库连接超时\n")
			}
		}
		w.script(provider.Reply{Reads: []provider.File{{Name: "service.log", Text: log.String()}}})
		w.compact()
		w.summarizeNow()
		w.say("Commit it.")
		w.compact()
		w.say("Go on.")
		require.Equal(t, []string{"pi", "now", "pi"}, w.Origins())
		for _, request := range append(w.Server.Log().Summaries(), w.request()) {
			require.NotContains(t, request.Text(), value)
		}

		answer := w.recall(object{"query": "db_pool_limit"})
		assert.Contains(t, answer, value)
		assert.Regexp(t, `^1 match in \d+ entries$`, w.Events().Of("tool_execution_end").Last().Get("result.details.headline").Str, "all that the TUI shows of it")
		id := find(t, `id (\w+), offset`, answer)
		assert.Equal(t, w.EntryWith(value), id)
		assert.Contains(t, w.recall(object{"query": "ОШИБКА"}), "Ошибка: соединение закрыто")
		assert.Contains(t, w.recall(object{"query": "连接超时"}), "数据库连接超时")
		assert.Contains(t, w.recall(object{"query": "fox pool_limit"}), "1. output of read, id "+id, "the rare word ranks first")
		assert.Contains(t, w.recall(object{"query": "kubernetes"}), "No match")
		assert.Contains(t, w.recall(object{"id": "nosuchid"}), "nosuchid")

		var pages []string
		for offset := 0.0; ; {
			page := w.recall(object{"id": id, "offset": offset})
			assert.Less(t, w.request().Last().Tokens, 5500)
			pages = append(pages, find(t, `(?s)output of read\n(.*)\n\[\w+\] (?:To read on|End of)`, page))
			if strings.Contains(page, "End of the entry.") {
				break
			}
			offset = findNumber(t, `repeat this call with offset (\d+)`, page)
		}
		assert.Greater(t, len(pages), 1)
		assert.Equal(t, log.String(), strings.Join(pages, ""))

		first := w.recall(object{"query": "task1 task2 task3"})
		next := findNumber(t, `For more results, repeat this call with offset (\d+)`, first)
		assert.Contains(t, w.recall(object{"query": "task1 task2 task3", "offset": next}), fmt.Sprintf("] %v. ", next+1))

		tool, _ := w.request().Tool(recallTool)
		assert.Less(t, tool.Tokens, 150, "every request pays for %s", tool.JSON)
		w.assertUneventful()
	})
}

func TestRecallAnswersInOneCall(t *testing.T) {
	t.Parallel()
	w := setup{}.start(t)
	w.Home.WriteProjectFile("app.conf", "host = alpha\nport = \"5432\"\n\tretries = 3\n")
	const command, replaced = "echo $((6 * 1234))", "port = \"5432\"\n\tretries = 3"
	w.script(
		provider.CallTool("read", object{"path": "app.conf"}),
		provider.CallTool("edit", object{"path": "app.conf", "edits": []object{{"oldText": replaced, "newText": "port = 1"}}}),
		provider.CallTool("bash", object{"command": command}),
	)
	w.command("pin Mind the walrus.")
	w.compact()
	w.say("The codename is heron.")

	assert.Regexp(t, `(?s)1\. assistant's call of read.*host = alpha.*2\. assistant's call of edit.*oldText: `+replaced, w.recall(object{"query": "app.conf"}))
	assert.Regexp(t, `, 20\d\d-\d\d-\d\d \d\d:\d\d, after user 1\ncommand: .*\n.*its output, id \w+\n7404`, w.recall(object{"query": command}))
	assert.Contains(t, w.recall(object{"query": "7404"}), "command: "+command)
	assert.NotContains(t, w.recall(object{"query": "5432", "from": "edit"}), "host = alpha")
	assertHolds(t, w.recall(object{"id": "user 1", "around": 2}), "Go ahead.", "path: app.conf", "host = alpha")
	assertHolds(t, w.recall(object{"query": "heron walrus assistant zebra"}), "still in your context: heron, walrus, assistant\n", "Found nowhere: zebra")
	w.assertUneventful()
}

func TestRecallReadsOnlyTheCurrentBranch(t *testing.T) {
	t.Parallel()
	w := setup{}.start(t)
	w.say("The codename is heron.")
	assert.NotContains(t, w.recall(object{"query": "codename"}), "heron", "it is still in the context")
	w.say("The codename is now osprey.")
	w.compact()
	assertHolds(t, w.recall(object{"query": "codename"}), "heron", "osprey")

	w.Tree(w.EntryWith("osprey"))
	w.compact()
	answer := w.recall(object{"query": "codename"})
	assert.Contains(t, answer, "heron")
	assert.NotContains(t, answer+w.request().Compaction(), "osprey")
}

func TestRecallFollowsItsKey(t *testing.T) {
	const off, on = `{"recall": false}`, `{"recall": true}`
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{version: version, config: off}.start(t)
		assert.False(t, w.offersRecall(), "off from the start")
		w.configure(on)
		assert.True(t, w.offersRecall(), "on from the next run")
		w.say("While it was on.")
		w.configure(off)
		assert.False(t, w.offersRecall(), "off from the next run")
		w.Tree(w.EntryWith("While it was on."))
		assert.False(t, w.offersRecall(), "still off after a move to where it was on")
		w.say("While it was off.")
		w.Reload()
		assert.False(t, w.offersRecall(), "still off after a reload")

		w.configure(on)
		w.restart()
		assert.True(t, w.offersRecall(), "on after a resume")
		w.Tree(w.EntryWith("While it was off."))
		assert.True(t, w.offersRecall(), "still on after a move to where it was off")

		w.configure(off)
		assert.False(t, w.offersRecall())
		w.configure(on)
		w.Reload()
		assert.True(t, w.offersRecall(), "on after a reload")
		w.command("off")
		assert.True(t, w.offersRecall(), "whatever the switch says")
	})
}

const readOnlyMode = `export default function (pi) {
  pi.registerCommand("read-only", { handler: async () => pi.setActiveTools(["read"]) });
}`

func TestRecallIsNotForcedOnAChoiceOfTools(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{version: version, pi: pi.Options{Extensions: map[string]string{"mode.ts": readOnlyMode}}}.start(t)
		w.say(w.Server.Filler(5000))
		w.compact()
		assert.Contains(t, w.nextRecord(), recallTool)

		w.Slash("/read-only")
		assert.False(t, w.offersRecall(), "another extension chose the tools")

		w.configure(`{"recall": false}`)
		w.restart("--tools", "read")
		assert.False(t, w.offersRecall())
		w.configure(`{"recall": true}`)
		w.compact()
		record := w.nextRecord()
		assert.Len(t, w.request().Tools, 1)
		assert.Contains(t, record, "characters cut")
		assert.NotContains(t, record, recallTool, "the record points at no tool that the model lacks")
	})
}

func TestAConversationBegunWithoutUsGainsRecallAndTheRecord(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{version: version, plain: true}.start(t)
		w.say(rule)
		task := w.work(readTokens)
		w.compact()
		require.False(t, w.offersRecall())
		require.NotContains(t, w.request().Text(), rule, "plain Pi has lost the rule")

		w.Home.Options.Extension = pi.Root(t)
		w.restart()
		assert.True(t, w.offersRecall())
		assertOnce(t, w.request(), rule)
		assert.Contains(t, w.recall(object{"query": provider.Mark(task + "-1")}), "the quick brown fox")
	})
}
