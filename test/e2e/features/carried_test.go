package features_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

// asker is a question tool that needs no terminal, and /plan starts a run as plan-mode does.
const asker = `export default function (pi) {
  pi.registerTool({
    name: "ask_user", label: "Ask", description: "Ask", parameters: { type: "object", properties: { question: { type: "string" } } },
    execute: async () => ({ content: [{ type: "text", text: "no, keep it until March" }], details: {} }),
  });
  pi.registerCommand("plan", { handler: async (content) => pi.sendMessage({ customType: "plan", content, display: true }, { triggerTurn: true }) });
}`

// example is the path of one of Pi's own example extensions.
func example(t *testing.T, name string) string {
	return filepath.Join(pi.Root(t), "node_modules/@earendil-works/pi-coding-agent/examples/extensions", name)
}

func TestACompactionCarriesSkillsAnswersAndState(t *testing.T) {
	t.Parallel()
	w := setup{pi: pi.Options{
		Args: []string{"-e", example(t, "todo.ts")}, Extensions: map[string]string{"asker.js": asker},
		AgentFiles: map[string]string{"skills/release/SKILL.md": "---\nname: release\ndescription: Releases\n---\nTag before you push."},
	}}.start(t)
	w.say("/skill:release Ship it.")
	w.script(
		provider.CallTool("ask_user", object{"question": "Drop the old table?"}),
		provider.CallTool("todo", object{"action": "add", "text": "Migrate the users"}),
		provider.CallTool("todo", object{"action": "add", "text": "Update the docs"}),
	)
	w.Server.SetAgent(provider.Say("I can use a heap or a tree. Which do you want?"))
	w.Prompt("How would you keep these sorted, given all that we know?")
	w.Server.SetAgent(provider.Worker())
	w.say("the second one")

	position := w.Position()
	w.Begin("/plan " + provider.Task("plan", 14, readTokens))
	w.AwaitEvent(position, "agent_settled")
	record := w.nextRecord()
	assertHolds(t, record, "release/SKILL.md:\n", "Tag before you push.", "Drop the old table?", "the user's answer\nno, keep it until March",
		"Migrate the users", "Update the docs", "a heap or a tree. Which do you want?",
		"not the user, the task in hand at this compaction\n"+provider.Task("plan", 14, readTokens))
	assert.Contains(t, w.AwaitFooter(0, "Kept verbatim"), "4 of 4 of your messages, 1 of 1 answer, 1 of 1 skill")

	w.configure(`{"answerTools": [], "stateTools": []}`)
	w.restart()
	assert.Equal(t, record, w.nextRecord())
	w.compact()
	assertLacks(t, w.nextRecord(), "until March", "Update the docs", "task in hand")
}

func TestPlanModeEvictsNothingAndItsPlanIsTheTask(t *testing.T) {
	t.Parallel()
	// The budget holds the user's words, but not plan-mode's reminder beside each of them.
	w := setup{config: `{"carryTokens": 1200}`, pi: pi.Options{
		Args: []string{"-e", example(t, "plan-mode/index.ts"), "-e", example(t, "questionnaire.ts")},
	}}.start(t)
	w.Slash("/plan")
	var said []string
	for i := range 8 {
		said = append(said, fmt.Sprintf("Consider part %d of the storage layer, and say what you think of it.", i))
		w.say(said[i])
	}
	assert.Contains(t, w.request().Text(), "PLAN MODE ACTIVE")
	w.script(provider.CallTool("questionnaire", object{"questions": []object{{"id": "a", "prompt": "Which port?", "options": []object{}}}}))
	assert.Contains(t, w.request().Last().Text, "UI not available")

	w.work(14 * readTokens)
	record := recordOf(w.request())
	assertHolds(t, record, append(said, "user 10, the task in hand at this compaction\n"+provider.Mark("task1"))...)
	assertLacks(t, record, "UI not available")
	assert.Equal(t, 1, strings.Count(record, "PLAN MODE"))
	assert.Contains(t, record, "only for the task in hand at this compaction\n[PLAN MODE ACTIVE]")

	// Pi delivers the list of steps first, and the order to execute them once that is answered.
	task := provider.Task("plan", 14, readTokens)
	w.Server.SetAgent(provider.Sequence(provider.Say("Plan:\n1. "+task), provider.Say("I see."), provider.Worker()))
	position := w.Position()
	run := w.Begin("Write the plan.")
	dialog := w.AwaitMatch(position, "the choice", func(r pi.Record) bool { return r.Get("method").Str == "select" })
	w.Answer(dialog, new("Execute the plan (track progress)"))
	assert.Equal(t, provider.Answer("plan"), run.Settled().Text)

	record = recordOf(w.request())
	assertHolds(t, record, append(said, "not the user, the task in hand at this compaction\nExecute the plan.", task)...)
	assertLacks(t, record, "PLAN MODE", "user 12")
}
