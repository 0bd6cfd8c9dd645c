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

// compactingRun has the agent give these replies, and then read until the run has been compacted.
func (w *world) compactingRun(first ...provider.Script) {
	scripts := first
	for i := range 14 {
		file := provider.File{Name: fmt.Sprintf("long-run-%d.txt", i), Text: w.Server.Filler(readTokens)}
		scripts = append(scripts, provider.Always(provider.Reply{Reads: []provider.File{file}}))
	}
	w.Server.SetAgent(provider.Sequence(scripts[0], append(scripts[1:], provider.Say("Done."))...))
}

func TestAnApprovedPlanOutlastsACompaction(t *testing.T) {
	var plan strings.Builder
	for i := range 12 {
		fmt.Fprintf(&plan, "%d. Move part %c of the exporter to its new place, and see that its tests still pass.\n", i+1, 'A'+i)
	}
	e2e.In(t, map[string]string{"whole": `{}`, "by an id": `{"carryTokens": 400}`}, func(t *testing.T, config string) {
		w := setup{config: config}.start(t)
		w.Server.SetAgent(provider.Say(plan.String()))
		w.Prompt("How would you move the exporter?")
		w.compactingRun()
		w.Prompt("Yes, do exactly that")

		record := recordOf(w.request())
		assert.Contains(t, record, "the task in hand at this compaction\nYes, do exactly that")
		if config != `{}` {
			record = w.recall(object{"id": find(t, `characters cut, id (\w+)`, record)})
		}
		assert.Contains(t, record, plan.String())
	})
}

func TestSteersAndFollowUpsArePartOfTheTask(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		const changes = "which adds to or changes the task in hand at this compaction\n"
		w := setup{version: version}.start(t)
		w.say("What time is it in Oslo?")
		gate := provider.NewGate()
		w.compactingRun(provider.Held(gate, provider.Always(provider.CallTool("bash", object{"command": "true"}))), provider.Say("It is documented."))
		run := w.Send(pi.Command{"type": "prompt", "message": "Delete the exporter", "images": []object{
			{"type": "image", "mimeType": "image/png", "data": onePixel},
		}})[0]
		w.Server.AwaitAgent(2)
		w.Do(pi.Command{"type": "steer", "message": "Stop, document it instead"})
		w.Do(pi.Command{"type": "follow_up", "message": "Then read the logs"})
		gate.Open()
		require.Equal(t, "Done.", run.Settled().Text)

		record := recordOf(w.request())
		assertHolds(t, record, "user 1\nWhat time", ", the task in hand at this compaction\nDelete the exporter",
			changes+"Stop, document it instead", changes+"Then read the logs")
		w.recall(object{"id": find(t, `image/png in id (\w+)`, record)})
		assert.Equal(t, 1, w.request().Last().Images)
		w.restart()
		assert.Equal(t, record, w.nextRecord())
	})
}
