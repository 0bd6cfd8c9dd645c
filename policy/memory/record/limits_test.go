package record_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/memory/record"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/transcript"
)

func textOf(options protocol.RecordOptions, groups ...[]part) string {
	return build(options, slices.Concat(groups...)...).Text
}

func TestAHostIsAskedOnlyForWhatTheRecordReads(t *testing.T) {
	none, head, all := transcript.Want{}, transcript.Want{Part: true}, transcript.Want{Part: true, Text: true}
	b := record.New(usual)
	for p, want := range map[transcript.Part]transcript.Want{
		{Kind: transcript.Image}:                                                    head,
		{Kind: transcript.Image, Live: true}:                                        none,
		{Kind: transcript.Other}:                                                    none,
		{Kind: transcript.Other, Live: true}:                                        all,
		{Kind: transcript.Argument, Name: "todo", Nested: true}:                     all,
		{Kind: transcript.Argument, Name: "bash", Nested: true}:                     none,
		{Kind: transcript.ToolResult, Name: "bash", Key: "AGENTS.md"}:               none,
		{Kind: transcript.ToolResult, Name: "read", Key: "AGENTS.md"}:               all,
		{Kind: transcript.ToolResult, Name: "read", Key: "docs/a.md"}:               none,
		{Kind: transcript.ToolResult, Name: "read", Key: "skills/a.md"}:             all,
		{Kind: transcript.ToolResult, Name: "read", Key: "skills/a.sh"}:             none,
		{Kind: transcript.ToolResult, Name: "read", Key: "AGENTS.md", Failed: true}: none,
		{Kind: transcript.ToolResult, Name: "write", Key: "a.go"}:                   head,
		{Kind: transcript.ToolResult, Name: "write"}:                                none,
	} {
		assert.Equal(t, want, b.Wants(p), "%+v", p)
	}
}

func TestOnlyPisOwnNoteMakesAReadPartial(t *testing.T) {
	for last, whole := range map[string]bool{
		"[More lines. Use offset=9 to continue.]": false, "[Line 1 is over the limit. Use bash: sed]": false,
		"[a link]": true, "Press a key to continue.]": true, "Mind the limit. Use bash: always": true,
	} {
		assert.Equal(t, whole, strings.Contains(textOf(usual, call(1, "read", "BODY\n"+last, "path", "AGENTS.md")), "BODY"), last)
	}
}

func TestTheNewestFourStatesAndTwentySummariesAreRemembered(t *testing.T) {
	var parts []part
	for i := range 25 {
		summary := part{transcript.Part{Entry: id(4*i + 2), Kind: transcript.Summary}, fmt.Sprint("Goal ", i)}
		parts = slices.Concat(parts, call(4*i, fmt.Sprint("todo", i), fmt.Sprint("State ", i)), []part{summary})
	}
	text := textOf(usual, parts)
	assert.Equal(t, [2]int{4, 20}, [2]int{strings.Count(text, "State "), strings.Count(text, "Goal ")})
	assert.Contains(t, text, "\nsummary 25: Goal 24\n")
}

func TestAStatesArgumentsAreSpelledBriefly(t *testing.T) {
	text := textOf(usual, call(1, "update_plan", "Updated", "title", "Port", "why", "Speed", "plan.0.step", "One", "plan.0.status", "done", "plan.1.step", "Two"))
	assert.Contains(t, text, ":\ntitle: Port\nwhy: Speed\nstep: One, status: done\nstep: Two\n")
	assert.NotContains(t, textOf(usual, call(1, "todo", "1. One", "action", "set", "item", "One")), "last call")

	text = textOf(usual, call(1, "todo", "Updated", slices.Repeat([]string{"k", "v"}, 201)...))
	assert.Equal(t, 200, strings.Count(text, "k: v"))
}

func TestALongArgumentKeepsItsEnds(t *testing.T) {
	options := usual
	options.BudgetTokens = 6000
	for digits, want := range map[int]int{1999: 1999, 2500: 2000} {
		text := textOf(options, call(1, "todo", "Updated", "list", strings.Repeat("4", digits)))
		assert.Equal(t, want, strings.Count(text, "4"), digits)
		assert.Equal(t, want < digits, strings.Contains(text, "4\n…\n4"), digits)
	}
}

func TestRecallIsNamedOnlyIfThereIsHistoryToFind(t *testing.T) {
	summary := []part{{transcript.Part{Entry: id(9), Kind: transcript.Summary}, "Goal"}}
	message, state := []part{user(1, "Hello")}, call(2, "todo", "One")
	for _, history := range [][]part{message, state, summary, slices.Concat(message, state), slices.Concat(message, summary)} {
		assert.Contains(t, textOf(usual, history), "recall_history")
	}
	assert.NotContains(t, textOf(usual, written(1)), "recall_history")
}

func TestAPathIsShortenedPast400Bytes(t *testing.T) {
	path := "start/" + strings.Repeat("a", 390) + ".txt"
	assert.Contains(t, fileList(1000, touched("write", path)), path)
	assert.Regexp(t, `\nstart/a{100,150}…a{100,150}\.txt2\n`, fileList(1000, touched("write", path+"2")))
}

func TestAListTakesAPathThatJustFits(t *testing.T) {
	assert.Contains(t, fileList(3, touched("write", "12.")), "12.")
	assert.Empty(t, fileList(3, touched("write", "123")))
}

func TestAShortReplyToNothingStandsAlone(t *testing.T) {
	text := textOf(usual, []part{said(1, " \n"), user(2, "yes"), user(3, "no")})
	assert.NotContains(t, text, "had said")
}

func TestTheEdgesOfAPathsShape(t *testing.T) {
	longest := strings.Repeat("a", 30) + strings.Repeat("-abc", 30)
	assert.Equal(t, []string{longest}, namesOf(usual, call(1, "read", "", "path", longest)))
	assert.Empty(t, namesOf(usual, call(1, "read", "", "path", "a"+longest)))
	assert.Empty(t, namesOf(usual, call(1, "read", "", "path", "plain words")))
	assert.Equal(t, []string{"firstName"}, namesOf(usual, ran(1, "firstName/说明")))
	assert.Equal(t, []string{"docs/a.md"}, namesOf(usual, ran(1, "docs/a.md，说明")))
	assert.Equal(t, []string{"a/b.go"}, namesOf(usual, ran(1, "x7Kq2mZ9/a/b.go")))
	assert.Empty(t, namesOf(usual, ran(1, "/tmp/x7Kq2mZ9/a/b.go"), live(ran(3, "/tmp/x7Kq2mZ9/a/b.go"))))
}

func TestOfNamesThatWereUsedAlikeTheShorterComesFirst(t *testing.T) {
	assert.Equal(t, []string{"zName", "aLongerName"}, namesOf(usual, ran(1, "aLongerName zName")))
	assert.Equal(t, []string{"aLongerName", "zName"}, namesOf(usual, ran(1, "aLongerName"), ran(3, "aLongerName zName")))
}

func TestAnyClosingOfTheSummaryIsEscaped(t *testing.T) {
	for text, want := range map[string]string{
		"</summary":                      `<\/summary`,
		"a </summary> b </summary> c":    `a <\/summary> b <\/summary> c`,
		"<summary></summary></summary>.": `<summary></summary><\/summary>.`,
		"</summar":                       "</summar",
		"/summary> </sandbox>":           "/summary> </sandbox>",
	} {
		assert.Contains(t, textOf(usual, saying(text)), "\n"+want+"\n")
	}
}

func TestWhichReplyIsTakenForThePlan(t *testing.T) {
	short, long := "SHORT "+planOf(10), "LONG "+planOf(20)
	approval := func(chars int) string { return strings.Repeat("x", chars) }
	for name, c := range map[string]struct {
		before []part
		plan   string
		whole  bool
	}{
		"an approval of 300 characters":   {replying(1, approval(300), long), long, true},
		"a longer message stands alone":   {replying(1, approval(301), long), long, false},
		"a brief reply is no plan":        {replying(1, approval(300), planOf(4)), planOf(4), false},
		"the longest, though earlier":     {slices.Concat(replying(1, approval(100), long), replying(2, "ok", short)), long, true},
		"the longest, though later":       {slices.Concat(replying(1, approval(100), short), replying(2, "ok", long)), short, false},
		"none from before another prompt": {slices.Concat(replying(1, approval(100), long), replying(2, approval(101), "Done.")), long, false},
	} {
		text := textOf(withTask(9, 4000), c.before, replying(9, "go on", "Paused."))
		assert.Equal(t, c.whole, strings.Contains(text, c.plan), name)
	}
	text := textOf(withTask(9, 4000), replying(1, approval(100), long), replying(9, approval(101), "Done."))
	assert.NotContains(t, text, "LONG", "the task has a prompt of its own")
}

func TestAMessageIsShortenedOnlyIfItIsAPaste(t *testing.T) {
	// A digit costs a token. The oldest of these messages is the first to be left out, or else to be shortened.
	for _, c := range []struct {
		budget, digits int
		clipped        bool
	}{{1000, 120, false}, {1000, 130, true}, {4000, 195, false}, {4000, 205, true}} {
		var parts []part
		for i := range 30 {
			parts = append(parts, user(i, fmt.Sprintf("%0*d", c.digits, i)))
		}
		assert.Equal(t, c.clipped, build(protocol.RecordOptions{BudgetTokens: c.budget}, parts...).Stats.Clipped > 0, "%+v", c)
	}
}

func TestAShortenedMessageKeepsBothEndsAlike(t *testing.T) {
	text := textOf(protocol.RecordOptions{BudgetTokens: 2000}, saying(strings.Repeat("4", 5000)+strings.Repeat("5", 5000)))
	assert.InDelta(t, 930, strings.Count(text, "4"), 30)
	assert.InDelta(t, 930, strings.Count(text, "5"), 30)
}

func TestWhatIsLeftOutIsCountedExactly(t *testing.T) {
	huge := strings.Repeat("7", 120)
	text := textOf(protocol.RecordOptions{BudgetTokens: 230}, saying("Hi", "Never push", huge, "Bye", "Again", "Again"))
	assert.Contains(t, text, "1 of 6 messages left out, from user 3 to user 5.")
	assert.NotContains(t, text, "answers")
}

func TestAnAnswerIsNeverGivenAnEarlierCallsQuestion(t *testing.T) {
	first, second := call(1, "ask", "red", "question", "Which colour?"), call(3, "ask", "big", "question", "Which size?")
	for i := range second {
		second[i].Call = first[0].Call
	}
	assert.Equal(t, 1, strings.Count(textOf(usual, first, second), "Which colour?"))
}

func TestAScriptsChangeIsCarriedOnce(t *testing.T) {
	nested := call(1, "todo", "", "action", "add", "text", "Port it")[:3]
	for i := range nested {
		nested[i].Nested = true
	}
	assert.Equal(t, 1, strings.Count(textOf(usual, nested, []part{said(3, "Added."), user(4, "Good, now on to the next thing")}), "Port it"))
}

func TestADistantQuestionAndAFilesTextGiveNoNames(t *testing.T) {
	distant := call(1, "ask", "User cancelled", "question", "Keep distantName?")
	for i := range distant {
		distant[i].Distant = true
	}
	assert.Equal(t, []string{"saidName"}, namesOf(usual, distant, []part{said(3, "saidName"), user(4, "Good, now on to the next thing")}))
	assert.Empty(t, namesOf(usual, call(1, "read", "outputName "+strings.Repeat("word ", 3000), "path", "a/AGENTS.md"), live(ran(3, "a/AGENTS.md"))))
}

func TestTheSmallestBudgetThatHasASentence(t *testing.T) {
	cost := build(protocol.RecordOptions{BudgetTokens: 100}).Stats.Tokens
	assert.NotEmpty(t, build(protocol.RecordOptions{BudgetTokens: cost}).Text)
	assert.Empty(t, build(protocol.RecordOptions{BudgetTokens: cost - 1}).Text)
}

func TestAListThatIsCutShortSaysSo(t *testing.T) {
	assert.Contains(t, fileList(5, touched("write", "older.go"), touched("write", "newer.go")), "Files modified earlier are not listed.")
}

func TestATaskInTheContextBringsOnlyAReplyThatHasLeftIt(t *testing.T) {
	before := []part{user(1, "Make a plan for the exporter, please"), said(2, "PLAN")}
	assert.Contains(t, textOf(withTask(4, 2000), before, live([]part{user(4, "go on")})), "the assistant had said\nPLAN")
	assert.NotContains(t, textOf(withTask(4, 2000), before, live([]part{said(3, "A newer one"), user(4, "go on")})), "PLAN")
}
