package record_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/memory/record"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/coordination"
	"pi-compact-ahead/policy/protocol/transcript"
)

func TestWhichRepliesNeedWhatTheyFollow(t *testing.T) {
	ten := "a b c d e f g h i j"
	for _, c := range []struct {
		reply, said string
		needs       bool
	}{
		{"do it now", "Ready.", true}, {"do it all now", "Ready.", false},
		{strings.Repeat("x", 25), "Ready.", true}, {strings.Repeat("x", 26), "Ready.", false},
		{ten, "Ready?", true}, {ten + " k", "Ready?", false}, {ten, "Ready？", true}, {ten, "Ready?" + strings.Repeat(" More.", 30), false},
		{strings.Repeat("x", 60), "Ready?", true}, {strings.Repeat("x", 61), "Ready?", false}, {"", "Ready?", false},
	} {
		text, _ := carried(t, usual, replying(1, c.reply, c.said), []part{user(2, "Now for something that is quite different")})
		assert.Equal(t, c.needs, strings.Contains(text, "had said"), "%q after %q", c.reply, c.said)
	}
}

func TestAQuestionOfAnyShape(t *testing.T) {
	first, second := call(1, "ask", "red", "title", "Which colour?", "options.0", "OPTION"), call(3, "ask", "big", "question", strings.Repeat("Which size? ", 100))
	for i := range second {
		second[i].Call = first[0].Call // Some providers number each reply's calls from the start.
	}
	text, _ := carried(t, usual, first, second)
	assert.Contains(t, text, "tool\nWhich colour?\n[mark] the user's answer\nred\n[mark] the assistant asked through a tool\nWhich size?")
	assert.Regexp(t, "…\n.* answer\nbig", text)
	assert.NotContains(t, text, "OPTION")
}

func TestAnswersThatAreLeftOutAreCountedAndNamed(t *testing.T) {
	var parts []part
	for i := range 100 {
		parts = append(parts, call(2*i, "question", fmt.Sprint("The colour of number ", i, " is red"), "question", "Which colour?")...)
	}
	text, stats := carried(t, usual, parts)
	assert.Contains(t, text, fmt.Sprintf("] %d of 100 answers left out. They may", 100-stats.AnswersVerbatim))
	assert.Contains(t, text, fmt.Sprintf("by id:\n%s %s ", id(2*(100-stats.AnswersVerbatim)+1), id(2*(99-stats.AnswersVerbatim)+1)))
	assert.InDelta(t, 20, strings.Count(text, "1a2b3c"), 8)
}

func TestOfTheDistantPastTheWorkIsNotRead(t *testing.T) {
	b := record.New(usual)
	for p, wanted := range map[transcript.Part]bool{
		{Kind: transcript.Assistant}: true, {Kind: transcript.Assistant, Key: transcript.CallsTools}: false,
		{Kind: transcript.ToolCall, Name: "question"}: true, {Kind: transcript.ToolCall, Name: "bash"}: false,
		{Kind: transcript.ToolResult, Name: "edit", Key: "a.go"}: true, {Kind: transcript.ToolResult, Name: "read", Key: "a.go"}: false,
		{Kind: transcript.Other}: false, {Kind: transcript.Thinking}: false,
	} {
		p.Distant = true
		assert.Equal(t, wanted, b.Wants(p).Part, "%+v", p)
	}
}

func TestAMessageThatTheBudgetPaysForIsWhole(t *testing.T) {
	paste := strings.Repeat("word ", 7000)
	r := build(protocol.RecordOptions{BudgetTokens: 12_000}, user(1, paste))
	assert.Contains(t, r.Text, paste)

	r = build(protocol.RecordOptions{BudgetTokens: 12_000, Readable: true}, user(1, "a"+strings.Repeat("語", 40_000)))
	assert.Contains(t, r.Text, fmt.Sprintf("\n%d characters cut\n", 40_000-strings.Count(r.Text, "語")))
	assert.NotRegexp(t, "\uFFFD|carried-record", r.Text)
}

func TestEveryBudgetIsKeptAndUsed(t *testing.T) {
	options := withTask(1, 0)
	options.Coordination = coordination.Snapshot{Entries: []coordination.Contribution{{Text: planOf(12)}}}
	parts := slices.Concat(chatter(12), []part{said(0, planOf(12)), user(1, "Do it")}, call(2, "todo", planOf(12)), written(40))
	for options.BudgetTokens = 120; options.BudgetTokens < 1700; options.BudgetTokens += 7 {
		r := build(options, parts...)
		assert.LessOrEqual(t, r.Stats.Tokens, options.BudgetTokens)
		if options.BudgetTokens > 300 {
			assert.Greater(t, r.Stats.Tokens, options.BudgetTokens-120)
		}
	}
}

func TestAttachmentsAreNamedUpToFour(t *testing.T) {
	parts := []part{user(1, "Look")}
	for i, kind := range []string{"a", "b", "c", "d", "e"} {
		parts = append(parts, attached(1, transcript.Image, kind))
		text, _ := carried(t, protocol.RecordOptions{BudgetTokens: 1000}, parts, []part{user(2, "Look")})
		assert.Contains(t, text, []string{"image a", "image a, image b", "image c", "image d", "image d, 1 more"}[i]+"\nLook\n[mark] user 2\nLook")
	}
}

func TestOnlyTheNewestGuidesAndChangesAreRemembered(t *testing.T) {
	var parts []part
	for i := range 50 {
		parts = slices.Concat(parts, call(4*i, "read", "Body", "path", fmt.Sprintf("%d/AGENTS.md", i)), call(4*i+2, "todo", fmt.Sprint("Added ", i, "."), "action", "add"))
	}
	text, _ := carried(t, usual, parts)
	assert.Equal(t, [2]int{24, 40}, [2]int{strings.Count(text, "Body"), strings.Count(text, "Added")})
	assert.Regexp(t, `(?s)49/AGENTS.*26/AGENTS.*Added 10\..*Added 49\.`, text)
}

func TestOnlyTheNewestNoticesOutrankTheUsersMessages(t *testing.T) {
	parts := slices.Concat(chatter(100), []part{user(1, "Watch the jobs for me, please")}, call(2, "bash", ""))
	for i := range 30 {
		parts = append(parts, sent(10+i, fmt.Sprint("Job ", i, " is done")))
	}
	text, _ := carried(t, withTask(1, 2000), parts)
	assert.Contains(t, text, "Job 22 ")
	assert.NotContains(t, text, "Job 2 ")
	assert.Contains(t, text, "by id:\n")
}

func TestForgettingEarlyKeepsQuestionsAndTheEndsOfPastes(t *testing.T) {
	parts := slices.Concat([]part{user(0, "START "+strings.Repeat("log ", 5000)+"END"), user(1, rule)}, replying(2, "yes", "May I touch vendor?"))
	for i := range 60 {
		parts = append(parts, user(10+i, fmt.Sprint("Paste ", i, strings.Repeat(" log", 4000))))
	}
	r := build(protocol.RecordOptions{BudgetTokens: 6000}, parts...)
	assert.Regexp(t, `(?s)START log.*log END.*May I touch vendor\?\n\[\w+\] user 3\nyes.*Paste 59 `, r.Text)
	assert.Greater(t, r.Stats.Clipped, 40)
}
