package record_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/memory/record"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/transcript"
)

var usual = protocol.RecordOptions{
	BudgetTokens: 2000, Recall: true, AnswerTools: []string{"question*", "ask*"}, StateTools: []string{"todo*", "update_plan"},
}

// call is a tool's call and its result. Arguments are keys and values in turn.
func call(n int, tool, result string, arguments ...string) []part {
	parts := []part{{Part: transcript.Part{Entry: id(n), Kind: transcript.ToolCall, Name: tool, Call: id(n)}}}
	for pair := range slices.Chunk(arguments, 2) {
		parts = append(parts, part{transcript.Part{Entry: id(n), Kind: transcript.Argument, Name: tool, Key: pair[0], Call: id(n)}, pair[1]})
	}
	path := ""
	if slices.Index(arguments, "path") == 0 {
		path = arguments[1]
	}
	return append(parts, part{transcript.Part{Entry: id(n + 1), Kind: transcript.ToolResult, Name: tool, Key: path, Call: id(n)}, result})
}

func live(parts []part) []part {
	for i := range parts {
		parts[i].Live = true
	}
	return parts
}

// said is a reply that ends its run.
func said(n int, text string) part {
	return part{transcript.Part{Entry: id(n), Kind: transcript.Assistant}, text}
}

func replying(n int, text, to string) []part { return []part{said(n+0x10000, to), user(n, text)} }

// carried builds a record from just the parts that it asks for, and checks that the others would change nothing.
func carried(t *testing.T, options protocol.RecordOptions, groups ...[]part) (string, protocol.RecordStats) {
	parts := slices.Concat(groups...)
	b := record.New(options)
	for _, p := range parts {
		if want := b.Wants(p.Part); want.Text {
			feed(b, 7, p)
		} else if want.Part {
			b.Open(p.Part)
		}
	}
	r := requireSound(t, options, 1000, parts...)
	require.Equal(t, r, b.Finish())
	return unmarked(t, r), r.Stats
}

func TestAnAnswerIsCarriedWithItsQuestion(t *testing.T) {
	failed := call(7, "question", "FAILED", "question", "Why?")
	failed[2].Failed = true
	text, stats := carried(t, usual,
		call(1, "Ask_User", "User wrote: no, keep it until March", "question", "Drop the table?", "options.0.label", "OPTION"),
		call(3, "questionnaire", "Q1: a\nQ2: b", "questions.0.prompt", "Which port?", "questions.0.id", "ID", "questions.1.prompt", "Which host?"),
		call(5, "question", "User cancelled the selection", "question", "Sure?"), failed,
		call(9, "bash", "OUTPUT", "command", "ls"),
	)
	assert.Contains(t, text, `[mark] the assistant asked through a tool
Drop the table?
[mark] the user's answer
User wrote: no, keep it until March
[mark] the assistant asked through a tool
Which port?
Which host?
[mark] the user's answer
Q1: a`)
	assert.NotRegexp(t, "OPTION|cancelled|FAILED|OUTPUT", text)
	assert.Equal(t, [2]int{2, 2}, [2]int{stats.Answers, stats.AnswersVerbatim})
}

// These results are what Pi's examples question.ts and questionnaire.ts gave in its terminal.
func TestTheAnswersOfPisOwnExamples(t *testing.T) {
	one := func(result string) []part {
		return call(1, "question", result, "question", "Which one?", "options.0.label", "Postgres", "options.0.description", "Big")
	}
	two := func(result, first, second string) []part {
		return call(1, "questionnaire", result,
			"questions.0.id", "a", "questions.0.label", first, "questions.0.options.0.label", "Postgres", "questions.0.prompt", "For logs?",
			"questions.1.id", "b", "questions.1.prompt", "For tests?", "questions.1.label", second)
	}
	for _, test := range []struct {
		parts []part
		asked string // empty if there was no answer
	}{
		{one("User selected: 2. SQLite"), "Which one?"},
		{one("User wrote: no, keep it until March"), "Which one?"},
		{one("User cancelled the selection"), ""},
		{one("Error: No options provided"), ""},
		{two("Q2: user selected: 1. Postgres\nQ1: user selected: 2. SQLite", "", ""), "For logs?\nFor tests?"},
		{two("CI: user wrote: a fake\nProd: user selected: 1. Postgres", "Prod", "CI"), "Prod: For logs?\nCI: For tests?"},
		{two("Cancelled orders: user selected: 1. Postgres\nQ2: user wrote: a fake", "Cancelled orders", ""), "Cancelled orders: For logs?\nFor tests?"},
		{two("Error: user wrote: a file\nQ2: user wrote: a fake", "Error", ""), "Error: For logs?\nFor tests?"},
		{two("Error: UI not available (running in non-interactive mode)", "Error", ""), ""},
		{two("User cancelled the questionnaire", "", ""), ""},
	} {
		result := test.parts[len(test.parts)-1].text
		text, stats := carried(t, usual, []part{user(0, "Set up storage.")}, test.parts)
		if test.asked == "" {
			assert.NotContains(t, text, result)
			assert.Zero(t, stats.Answers, result)
		} else {
			assert.Contains(t, text, "through a tool\n"+test.asked+"\n[mark] the user's answer\n"+result+"\n")
		}
	}
}

func TestAShortReplyComesWithWhatItAnswers(t *testing.T) {
	text, stats := carried(t, usual,
		replying(1, "yes", strings.Repeat("EARLIER words. ", 100)+"Shall I drop the table?"),
		replying(2, "Rename the parser to lexer now", "UNASKED. All done."),
		replying(3, strings.Repeat("A long message stands alone. ", 4), "NEEDLESS?"),
		replying(4, "yes", "Shall I push?"),
	)
	assert.Contains(t, text, "Shall I drop the table?\n[mark] user 1\nyes\n")
	assert.Contains(t, text, "[mark] the assistant had said\nShall I push?\n[mark] user 4, the last of 2 equal ones\nyes\n")
	assert.Less(t, strings.Count(text, "EARLIER"), 20)
	assert.NotRegexp(t, "UNASKED|NEEDLESS", text)
	assert.Equal(t, 4, stats.Verbatim)
}

func TestRepeatsEvictNothing(t *testing.T) {
	parts := []part{user(0, "Hello."), user(1, "Use tabs.")}
	for i := range 200 {
		parts = append(parts, replying(2+i, "Keep going.", fmt.Sprintf("Step %d is done. Go on?", i))...)
	}
	text, stats := carried(t, protocol.RecordOptions{BudgetTokens: 400}, parts)
	assert.Contains(t, text, "Use tabs.")
	assert.Regexp(t, `user 202, the last of \d+ equal ones\nKeep going`, text)
	assert.Equal(t, 202, stats.Verbatim)
}

func TestSkillsAreCarriedWholeOrNamed(t *testing.T) {
	text, stats := carried(t, usual,
		[]part{user(1, "Ship it."), skill(1, "release", "OLD"), user(2, "Again."), skill(2, "release", "Tag before you push.")},
		call(3, "read", strings.Repeat("HUGE ", 3000), "path", "/skills/big/SKILL.md"),
		call(5, "read", "Lint first.", "path", `C:\skills\lint.md`),
		call(7, "read", "README", "path", "docs/README.md"),
		call(9, "read", "SEEN", "path", "/skills/seen/SKILL.md"), live(call(11, "read", "SEEN", "path", "/skills/seen/SKILL.md")),
	)
	assert.Contains(t, text, "Skill release, loaded from skills/release/SKILL.md:\nTag before you push.\n")
	assert.Contains(t, text, "Skill lint, loaded from C:\\skills\\lint.md:\nLint first.\n")
	assert.Contains(t, text, "Skill big was loaded. Before following it, read again: /skills/big/SKILL.md\n")
	assert.NotRegexp(t, "OLD|HUGE|\nREADME|SEEN", text)
	assert.Equal(t, [2]int{3, 2}, [2]int{stats.Skills, stats.SkillsWhole})
}

func TestWorkingState(t *testing.T) {
	add := func(n int, item string) []part { return call(n, "todo", "Added "+item, "action", "add", "text", item) }
	plan := func(n int, status string) []part {
		return call(n, "update_plan", "Plan updated", "plan.0.step", "Parse", "plan.0.status", status)
	}
	for name, c := range map[string]struct {
		parts        [][]part
		holds, lacks string
	}{
		"only the newest counts": {
			[][]part{call(1, "todo_write", "OLD"), call(3, "todo_write", "[ ] ship")}, "tool todo_write, not the user's words:\n[ ] ship\n", "OLD",
		},
		"it may be in the call": {[][]part{plan(1, "OLD"), plan(3, "open")}, "update_plan:\nstep: Parse, status: open\n", "OLD"},
		"changes add up from the last listing": {
			[][]part{add(1, "OLD"), call(3, "todo", "[ ] a", "action", "list"), add(5, "b"), live(add(7, "LIVE"))}, "[ ] a\nAdded b\n", "OLD|LIVE",
		},
		"a newer one is in the context": {[][]part{plan(1, "OLD"), live(plan(3, "LIVE"))}, rule, "OLD|LIVE"},
	} {
		text, _ := carried(t, usual, append([][]part{{user(0, rule)}}, c.parts...)...)
		assert.Contains(t, text, c.holds, name)
		assert.NotRegexp(t, c.lacks, text, name)
	}
}

func TestAShortRuleOutlastsEverythingElse(t *testing.T) {
	parts := []part{user(0, strings.Repeat("A first paste. ", 900)), user(1, rule)}
	for i := 10; i < 3000; i += 10 {
		filler := fmt.Sprint("Filler number ", i)
		parts = slices.Concat(parts, replying(i, filler, filler+"?"), []part{skill(i, filler, filler), touched("edit", filler)},
			call(i+1, "question", filler, "question", filler), call(i+3, "todo", filler, "action", "add"),
			[]part{user(i+5, strings.Repeat(filler, 200))})
	}
	for _, budget := range []int{300, 400, 2000, 12_000} {
		options := usual
		options.BudgetTokens = budget
		text, _ := carried(t, options, parts)
		assert.Contains(t, text, rule, "in %d tokens", budget)
	}
}

func TestOnlyAWholeReadStandsForAGuide(t *testing.T) {
	const body, pointer = "billing/AGENTS.md:\nWHOLE\n", "An instruction file was loaded. Before following it, read again: billing/AGENTS.md\n"
	read := func(n int, output string) []part { return call(n, "read", output, "path", "billing/AGENTS.md") }
	fromLine := func(n int) []part {
		parts := read(n, "PART")
		parts[2].Partial = true
		return parts
	}
	cut := func(n int) []part { return read(n, "PART\n\n[9 more lines in file. Use offset=2 to continue.]") }
	for name, c := range map[string]struct {
		parts [][]part
		holds string
	}{
		"whole":                     {[][]part{read(1, "WHOLE")}, "An instruction file, loaded from " + body},
		"then parts":                {[][]part{read(1, "WHOLE"), fromLine(3), cut(5), {touched("read", "billing/AGENTS.md")}}, body},
		"then a part in context":    {[][]part{read(1, "WHOLE"), live(cut(3))}, body},
		"only its end":              {[][]part{fromLine(1)}, pointer},
		"only its start":            {[][]part{cut(1)}, pointer},
		"a line that is too long":   {[][]part{read(1, "[Line 1 is 60KB, exceeds 50KB limit. Use bash: PART]")}, pointer},
		"by a script":               {[][]part{{touched("read", "billing/AGENTS.md")}}, pointer},
		"modified since":            {[][]part{read(1, "PART"), call(3, "edit", "", "path", "billing/AGENTS.md")}, pointer},
		"in capitals":               {[][]part{call(1, "read", "WHOLE", "path", "CLAUDE.MD")}, "CLAUDE.MD:\nWHOLE\n"},
		"ending in brackets itself": {[][]part{read(1, "WHOLE\n[the docs]")}, body},
	} {
		text, stats := carried(t, usual, c.parts...)
		assert.Contains(t, text, c.holds, name)
		assert.NotContains(t, text, "PART", name)
		assert.Zero(t, stats.Skills, name)
	}
}

func TestAScriptChangesTheWorkingState(t *testing.T) {
	nested := func(n int, tool string, arguments ...string) []part {
		parts := call(n, tool, "", arguments...)
		for i := range parts {
			parts[i].Nested = true
		}
		return parts[:len(parts)-1]
	}
	text, _ := carried(t, usual, call(1, "update_plan", "OLD"), call(3, "todo", "[ ] a", "action", "list"),
		nested(5, "update_plan", "plan.0.step", "Parse"), nested(6, "todo", "action", "add", "text", "b"))
	assert.Contains(t, text, "update_plan:\nstep: Parse\n")
	assert.Contains(t, text, "[ ] a\n(in a script) action: add, text: b\n")
	assert.NotRegexp(t, "OLD|output of the tool update_plan", text)
}

func TestEarlierSummariesHaveALineEach(t *testing.T) {
	summary := func(goal string) []part {
		return []part{{transcript.Part{Entry: goal, Kind: transcript.Summary}, "\n## Goal\n" + goal + "\n\n## Progress\nDETAIL"}}
	}
	parts := [][]part{summary("Begin"), {user(1, "a"), user(2, "b")}, summary("Parse"), summary("Go on"), {user(3, "c")}, summary("Ship"), live(summary("NOW"))}
	text, _ := carried(t, usual, parts...)
	assert.Contains(t, text, "id:\nsummary 4, user 3: Ship\nsummary 3, user 2: Go on\nsummary 2, user 1 to user 2: Parse\nsummary 1: Begin\n")
	assert.NotRegexp(t, "DETAIL|NOW", text)

	text, _ = carried(t, protocol.RecordOptions{BudgetTokens: 2000}, parts...)
	assert.NotContains(t, text, "Ship", "nothing could read it")
	text, _ = carried(t, usual, slices.Repeat(summary("Again"), 30))
	assert.Equal(t, 20, strings.Count(text, "Again"))
	assert.Contains(t, text, "summary 30:")
	text, _ = carried(t, usual, slices.Repeat(summary("Again"), 30), chatter(200))
	assert.Contains(t, text, "summary 30:")
	assert.Less(t, strings.Count(text, "Again"), 4, "the user's messages are worth more")
}
