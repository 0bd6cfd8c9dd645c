package features_test

import (
	"path/filepath"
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

func TestACompactionCarriesSkillsAnswersAndState(t *testing.T) {
	t.Parallel()
	todo := filepath.Join(pi.Root(t), "node_modules/@earendil-works/pi-coding-agent/examples/extensions/todo.ts")
	w := setup{pi: pi.Options{
		Args: []string{"-e", todo}, Extensions: map[string]string{"asker.js": asker},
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
	assert.Contains(t, w.AwaitNotice("Kept verbatim").Text, "4 of 4 of your messages, 1 of 1 answer, 1 of 1 skill")

	w.configure(`{"answerTools": [], "stateTools": []}`)
	w.restart()
	assert.Equal(t, record, w.nextRecord())
	w.compact()
	assertLacks(t, w.nextRecord(), "until March", "Update the docs", "task in hand")
}
