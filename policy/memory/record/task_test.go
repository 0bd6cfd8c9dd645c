package record_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/transcript"
)

const (
	starts  = ", the task in hand at this compaction\n"
	changes = ", which adds to or changes the task in hand at this compaction\n"
	sentFor = "a message from an extension, not the user, only for the task in hand at this compaction\n"
)

func sent(n int, text string) part {
	return part{transcript.Part{Entry: id(n), Kind: transcript.Other, Name: "custom"}, text}
}

func queued(n int, text string) part {
	p := user(n, text)
	p.Queued = true
	return p
}

func withTask(n, budget int) protocol.RecordOptions {
	options := usual
	options.Task, options.BudgetTokens = id(n), budget
	return options
}

func planOf(steps int) string {
	var plan strings.Builder
	for i := range steps {
		fmt.Fprintf(&plan, "Step %d: move one more part of the exporter to its new place.\n", i+1)
	}
	return plan.String() + "That is my proposal."
}

// chatter is that many short prompts, each with its reply.
func chatter(count int) (parts []part) {
	for i := range count {
		parts = append(parts, user(1000+2*i, fmt.Sprintf("Please look at item %d in the list, and say what it is.", i)), said(1001+2*i, "It is an item."))
	}
	return parts
}

func TestTheTaskIsAllOfItsRun(t *testing.T) {
	command, pin := sent(4, "$ make"), sent(7, "PIN")
	command.Name, pin.Key = transcript.UserCommand, protocol.TellType
	before := []part{user(1, "What time is it in Oslo?"), sent(2, "EARLIER"), said(3, "Noon.")}
	run := slices.Concat(
		[]part{command, user(5, "Delete the exporter"), attached(5, transcript.Image, "image/png"), sent(6, "Read-only mode."), pin},
		call(8, "bash", "OUTPUT"), []part{queued(10, "Stop, document it instead"), sent(11, "The build is green."), said(12, "Documented.")},
		[]part{queued(13, "Then update the changelog")})
	// The branch takes a follow-up for the start of a run.
	for _, task := range []int{5, 13} {
		text, stats := carried(t, withTask(task, 2000), before, run)
		assert.Regexp(t, "(?s)"+strings.Join([]string{
			"user 1\nWhat time", `a command that the user ran, and its output, only for the task in hand at this compaction\n\$ make`, "had said\nNoon.",
			"user 2, with image image/png in id " + id(5) + starts + "Delete the exporter", sentFor + "Read-only mode.",
			"user 3" + changes + "Stop, document", sentFor + "The build is green.", "user 4" + changes + "Then update",
		}, ".*"), text)
		assert.NotRegexp(t, "EARLIER|PIN|OUTPUT|Documented", text)
		assert.Equal(t, 4, stats.Verbatim)
	}

	text, _ := carried(t, withTask(15, 2000), before, run, []part{sent(14, "UNANSWERED"), user(15, "Now for something that is quite different")})
	assert.Equal(t, 1, strings.Count(text, "task in hand"))
	assert.NotRegexp(t, "Read-only|make|UNANSWERED", text)
}

func TestASteerThatIsStillInTheContextIsPartOfTheTask(t *testing.T) {
	prompt := []part{user(1, "Delete the exporter")}
	text, _ := carried(t, withTask(1, 2000), prompt, live([]part{queued(2, "Stop")}))
	assert.Contains(t, text, starts+"Delete the exporter\n[mark] The user's next messages, after this record, add to or change the task in hand.\n")
	text, _ = carried(t, withTask(2, 2000), prompt, live([]part{user(2, "Now the importer"), sent(3, "A notice")}))
	assert.NotContains(t, text, "task in hand")
}

func TestAnExtensionCanStartTheTask(t *testing.T) {
	text, _ := carried(t, withTask(4, 2000), []part{user(1, "Write a plan for the exporter"), said(2, planOf(12)), sent(3, "Steps"), sent(4, "Execute.")})
	assert.Contains(t, text, "user 1\nWrite a plan")
	assert.Contains(t, text, sentFor+"Steps\n[mark] the assistant had said\n"+planOf(12)+"\n[mark] a message from an extension, not the user"+starts+"Execute.")
}

func TestAnApprovedPlanIsWholeOrHasAnID(t *testing.T) {
	approved := func(words string) []part { return []part{said(1, planOf(12)), user(2, words)} }
	asked := said(3, planOf(12))
	asked.Key = transcript.CallsTools
	stopped := slices.Concat(approved("Yes, do exactly that"), []part{said(3, "Five are done. Go on?"), user(4, "yes"), said(5, "Seven are done.")})
	for name, c := range map[string]struct {
		task  int
		parts []part
		// sure says that the plan outranks older messages.
		sure bool
	}{
		"in a few words":           {2, approved("Yes, do exactly that"), true},
		"in Chinese":               {2, approved("好的，就按这个方案做，不过第三步先跳过"), true},
		"with many amendments":     {2, approved(strings.Repeat("Fine, but mind the tests. ", 15)), false},
		"by a prompt that is kept": {2, append([]part{said(1, planOf(12))}, live([]part{user(2, "Go ahead")})...), true},
		"through a tool":           {2, slices.Concat([]part{user(2, "Plan the move"), asked}, call(3, "question", "Approved", "question", "OK?")), true},
		"and resumed":              {6, append(slices.Clone(stopped), user(6, "continue")), false},
		"and compacted in a pause": {0, stopped, false},
	} {
		text, _ := carried(t, withTask(c.task, 2000), c.parts)
		assert.Contains(t, text, planOf(12), name)

		text, _ = carried(t, withTask(c.task, 2000), chatter(200), c.parts)
		assert.Equal(t, c.sure, strings.Contains(text, planOf(12)), name)
		if !c.sure {
			assert.Contains(t, text, "characters cut, id "+id(1), name)
		}
	}

	text, _ := carried(t, withTask(2, 400), []part{said(1, planOf(100)), user(2, "Yes, do exactly that")})
	assert.Regexp(t, "(?s)Step 1:.*characters cut, id "+id(1)+".*my proposal", text)
	text, _ = carried(t, withTask(6, 2000), stopped, []part{user(6, "Leave that, and tell me what time it is in Oslo")})
	assert.NotContains(t, text, "Step 1:")
	text, _ = carried(t, withTask(3, 2000), []part{user(0, rule), said(1, planOf(12))}, live([]part{said(2, "Forget that."), user(3, "Go ahead")}))
	assert.NotContains(t, text, "Step 1:")
}

func TestTheNewestSteerOutlastsTheRestOfTheTask(t *testing.T) {
	parts := []part{user(1, "Delete the exporter. "+strings.Repeat("Details. ", 100))}
	for i := range 30 {
		parts = append(parts, queued(2+i, fmt.Sprintf("Also mind point %d of the list", i)))
	}
	text, _ := carried(t, withTask(1, 600), parts, []part{queued(40, "Cancel all that")})
	assert.Contains(t, text, changes+"Cancel all that")
	assert.Regexp(t, "Also left out, by id:\n1a2b3c", text)
}

func TestNoticesDuringTheRunPushNoMessageOut(t *testing.T) {
	parts := slices.Concat(chatter(20), []part{user(1, "Watch the build for me, please")}, call(2, "bash", ""))
	parts = append(parts, sent(4, strings.Repeat("A line of the log.\n", 150)))
	text, stats := carried(t, withTask(1, 1200), parts)
	assert.Equal(t, 21, stats.Verbatim)
	assert.Contains(t, text, "characters cut, id "+id(4))
}

func TestATaskOutlastsAnyHistory(t *testing.T) {
	long := slices.Concat(chatter(4000), []part{said(1, planOf(12)), user(2, "Do it")})
	for i := range 4000 {
		long = append(long, sent(20_000+i, fmt.Sprint("Job ", i, " has finished.")))
	}
	text, stats := carried(t, withTask(2, 3000), long)
	assert.Contains(t, text, planOf(12)+"\n[mark] user 4001"+starts+"Do it")
	assert.Contains(t, text, "item 3999 ")
	assert.Equal(t, 4001, stats.Messages)
}
