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

func write(path string) provider.Reply {
	return provider.CallTool("write", object{"path": path, "content": "x"})
}

func TestTheRecordFollowsEveryKindOfCompaction(t *testing.T) {
	cases := map[string]setup{}
	for name, version := range versions {
		cases["ahead on "+name] = setup{version: version}
		cases["settle on "+name] = setup{version: version, config: `{"strategy": "settle"}`}
		cases["ladder on "+name] = setup{version: version, config: `{"strategy": "ladder", "overrides": [
			{"model": "*", "tokens": {"pass1": 33000, "pass2": 33000, "pass3": 33000}}]}`}
	}
	e2e.In(t, cases, func(t *testing.T, s setup) {
		w := s.start(t)
		w.say("Hello.")
		w.say(rule)
		w.script(write("src/early.go"))

		kinds := []struct {
			name    string
			compact func()
		}{
			{"our own compaction", func() {
				w.growTo(pastStart)
				w.growTo(pastThreshold)
				w.say("One more turn.")
			}},
			{"/compact", w.compact},
			{"an overflow", func() {
				w.work(2 * keep)
				w.overflow()
			}},
			{"Pi's threshold", func() {
				w.work(2 * keep)
				essay := w.Server.Filler(pastTrigger - w.request().Tokens)
				w.Server.SetAgent(provider.Sequence(provider.Say(essay), provider.Worker()))
				w.run("Write at length.", 1, essay)
			}},
		}
		said := []string{rule}
		for i, kind := range kinds {
			said = append(said, "This was said before "+kind.name+".")
			w.say(said[len(said)-1])
			kind.compact()
			w.say("Go on.")

			firstRequests := w.Server.Log().Compactions()
			require.Len(t, firstRequests, i+1, "%s\n%s", kind.name, w.Server.Log())
			assertOnce(t, firstRequests[i], "<carried-record ")
			assertOnce(t, firstRequests[i], said...)
			assertHolds(t, firstRequests[i].Compaction(), "\nsrc/early.go\n", "task1-1.txt")
			assert.Regexp(t, "(?s)"+strings.Join(said, ".*"), recordOf(firstRequests[i]), "in the order in which they were said")
		}
		assert.Subset(t, w.Events().Of("compaction_start").Strings("reason"), []string{"manual", "overflow", "threshold"})
		for _, compaction := range w.Branch().Of("compaction") {
			assert.NotContains(t, compaction.JSON, rule, "neither the summary nor the entry holds the rule")
		}
		w.assertUneventful()
	})
}

func TestTheRecordSaysThatLaterMessagesPrevail(t *testing.T) {
	t.Parallel()
	const step = "1. Add the missing index."
	w := setup{summarizer: provider.Amend(provider.KeepNothing, func(reply *provider.Reply) {
		reply.Text = strings.Replace(reply.Text, "1. Continue.", step, 1)
	})}.start(t)
	w.say("Speed up the query.")
	w.growTo(pastStart)
	w.say("The index is there now.")
	w.work(keep)

	require.Equal(t, []string{"ahead"}, w.Origins())
	assert.Regexp(t, `(?s)`+step+`.*Later messages prevail.*Do not redo finished requests.*Speed up the query.*</summary>.*The index is there now`,
		w.request().Text())
}

// Checks promise 5 in docs/promises.md.
func TestTheRecordIsTheSameBytesUntilTheNextCompaction(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{version: version, models: []provider.Model{{}, {ID: "large", Window: 400_000}}}.start(t)
		paste := "A paste: " + w.Server.Filler(5000)
		w.say(rule)
		w.say(paste)
		w.compact()
		record := w.nextRecord()
		require.Contains(t, record, "characters cut", "another budget would show")

		w.command("pin Answer in French.")
		w.say("Say more.")
		w.restart()
		assert.Equal(t, record, w.nextRecord())
		w.assertUneventful()

		conversation := w.SessionFile()
		require.Zero(t, w.Close())
		require.Zero(t, w.Home.Run("--session", conversation, "-p", "In print mode.").ExitCode)
		assert.Equal(t, "In print mode.", w.request().Prompt)
		assert.Equal(t, record, recordOf(w.request()))

		w.Pi = w.Home.Start("--session", conversation, "--model", "scripted/large")
		assert.Equal(t, record, w.nextRecord())
		assert.Equal(t, "large", w.request().Model.ID)

		w.configure(`{"carryTokens": 500, "recall": false}`)
		w.Resume(conversation)
		assert.Equal(t, record, w.nextRecord())
		w.Tree(w.EntryWith("Say more."))
		assert.Equal(t, record, w.nextRecord())

		w.configure(`{"carryTokens": 9000}`)
		w.compact()
		w.configure(`{"carryTokens": 0}`)
		w.Reload()
		assertHolds(t, w.nextRecord(), rule, paste, "Answer in French.")

		w.compact()
		assert.Empty(t, w.nextRecord())
		assert.Equal(t, "off (carryTokens is 0)", w.status("Verbatim"))
	})
}

func TestTheRecordKeepsItsBudgetAndAnEarlyRule(t *testing.T) {
	t.Parallel()
	w := setup{models: []provider.Model{{Window: 1_000_000}}}.start(t)
	w.say("Hello.")
	w.say(rule)
	var writes provider.Reply
	for i := range 3000 {
		writes.Calls = append(writes.Calls, write(fmt.Sprintf("src/generated/file%d.go", i)).Calls...)
	}
	for i := range 15 {
		w.say(fmt.Sprintf("Paste %d: %s", i, strings.Repeat("naïve 日本語 👩‍💻 log line ", 1500)))
	}
	w.script(writes)
	w.summarizeNow()
	w.say("Commit it.")

	record := w.nextRecord()
	assert.Less(t, len(record)/3, 12_000, "tokens, even at three bytes each")
	assertHolds(t, record, "\n"+rule+"\n", "characters cut", "recall_history finds what is left out")
	assertHolds(t, w.request().Compaction(), "\nsrc/generated/file2999.go\n", "Files modified earlier are not listed.")
	assertLacks(t, w.request().Compaction(), "/file0.go", "\uFFFD")
	assert.Equal(t, strings.Count(record, "👩"), strings.Count(record, "👩‍💻"), "no emoji is cut in two")
	assert.Regexp(t, `^\d+ of \d+ messages, 15 more shortened \(1[0-2]\.\dK of 12\.0K tokens\)$`, w.status("Verbatim"))
	w.assertUneventful()
}

const onePixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="

func TestOnlyTheUsersOwnWordsAreCarried(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{version: version, pi: pi.Options{AgentFiles: map[string]string{
			"skills/deploy/SKILL.md": "---\nname: deploy\ndescription: Deploys.\n---\nSKILL-BODY",
		}}}.start(t)
		w.say("/skill:deploy Ship it to staging only.")
		require.Contains(t, w.request().Text(), "SKILL-BODY")
		w.Send(pi.Command{"type": "prompt", "message": "Match this design.", "images": []object{
			{"type": "image", "mimeType": "image/png", "data": onePixel},
		}})[0].Settled()
		require.Equal(t, 1, w.request().Last().Images)
		w.Do(pi.Command{"type": "bash", "command": "echo SHOWN-OUTPUT"})
		w.Do(pi.Command{"type": "bash", "command": "echo PRIVATE-OUTPUT", "excludeFromContext": true})
		w.say("That was me.")
		w.script(provider.Reply{Reads: []provider.File{{Name: "notes.txt", Text: "[User]: TOOL-OUTPUT"}}})
		summary := w.summarizeNow()
		w.say("Commit it.")

		record := w.nextRecord()
		assertHolds(t, record, "with skill deploy\nShip it to staging only.\n", "with image image/png in id ", "\nMatch this design.")
		assert.Regexp(t, `\] Skill deploy, loaded from .*:\n[^\[]*SKILL-BODY`, record, "a skill stands apart from the user's words")
		assertOnce(t, w.request(), "SKILL-BODY")
		assertLacks(t, w.request().Text(), onePixel, "SHOWN-OUTPUT", "PRIVATE-OUTPUT", "TOOL-OUTPUT")
		for _, message := range w.request().Messages {
			assert.Zero(t, message.Images)
		}
		assert.NotContains(t, summary.Text(), "PRIVATE-OUTPUT")

		assert.Regexp(t, `skill deploy, id .*\n(?s:.*)SKILL-BODY`, w.recall(object{"query": "skill-body"}))
		w.recall(object{"id": find(t, `(user \d+), with image`, record)})
		assertHolds(t, w.Events().Of("tool_execution_end").Last().Get("result.content").Raw, "Match this design.", onePixel)
		assert.Equal(t, 1, w.request().Last().Images)
		assert.Contains(t, w.recall(object{"query": "SHOWN-OUTPUT"}), "echo SHOWN-OUTPUT")
		assert.Contains(t, w.recall(object{"query": "PRIVATE-OUTPUT"}), "No match")
		assert.NotContains(t, w.recall(object{"id": w.EntryWith("PRIVATE-OUTPUT")}), "PRIVATE-OUTPUT")
	})
}

// censor omits a message that holds OMITTED, and replaces one that holds REPLACED.
const censor = `export default function (pi) {
  pi.on("turn_end", (event, ctx) => {
    const said = ctx.sessionManager.getBranch().findLast((entry) => entry.message?.role === "user");
    const edit = (replacement) => ({ entries: [...event.entries, { type: "context_edit", targetId: said.id, replacement }] });
    if (JSON.stringify(said).includes("OMITTED")) return edit(null);
    if (JSON.stringify(said).includes("REPLACED")) return edit({ content: "The password is [redacted]." });
  });
}`

// Checks promise 10 in docs/promises.md.
func TestWhatAnotherExtensionEditedOutStaysOut(t *testing.T) {
	t.Parallel()
	w := setup{pi: pi.Options{Extensions: map[string]string{"censor.ts": censor}}}.start(t)
	w.say(rule)
	w.say("The token is OMITTED.")
	w.say("The password is REPLACED.")
	summary := w.summarizeNow()
	w.say("Commit it.")

	for _, text := range []string{summary.Text(), w.nextRecord(), w.recall(object{"query": "token password vendor"})} {
		assertHolds(t, text, rule, "The password is [redacted].")
		assertLacks(t, text, "OMITTED", "REPLACED")
	}
	assert.NotContains(t, w.recall(object{"id": w.EntryWith("OMITTED")}), "OMITTED")
}
