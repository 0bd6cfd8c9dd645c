package recall_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/memory/recall"
	"pi-compact-ahead/policy/protocol/transcript"
)

func tokensOf(answer recall.Answer) int { return excerpt.Measure(answer.Text).Tokens() }

func TestAWordEndsWhereLettersAndDigitsDo(t *testing.T) {
	// The older entry comes first only if it has the whole word.
	first := func(text string) string {
		return ranking(ask(recall.Request{Query: "port"}, outputs(text, "xportx")...))[0]
	}
	for _, letter := range "azAZ09_éЯ" {
		assert.Equal(t, "1", first(string(letter)+"port"), "after %c", letter)
		assert.Equal(t, "1", first("port"+string(letter)), "before %c", letter)
	}
	for _, gap := range "@[`{/:-—語" {
		assert.Equal(t, "0", first(string(gap)+"port"+string(gap)), "beside %c", gap)
	}
}

func TestScriptsWithoutSpacesAreSearchedByPairs(t *testing.T) {
	// Each has the first or the last character of its block.
	for script, letters := range map[string]string{
		"Thai": "\u0e00านข", "Lao": "ຖານ\u0eff", "Myanmar": "ကခဂ႟", "Khmer": "កខគ\u17ff",
		"kana": "\u3040カタヿ", "Han": "㐀据库鿿", "rare Han": "𠀀𠮷𩸽\U0003ffff",
	} {
		each := strings.Split(letters, "")
		answer := ask(recall.Request{Query: letters}, outputs(each[0]+each[1], each[2]+each[3], each[0]+each[2], each[0], each[3])...)
		assert.ElementsMatch(t, []string{"0", "1"}, ranking(answer), script)
	}
	for _, word := range []string{"база", "데이터베", "ბაზა", "ẩẫậắ", "𐐀𐐁𐐂𐐃"} {
		assert.Empty(t, ranking(ask(recall.Request{Query: word}, outputs(string([]rune(word)[:2]))...)), word)
	}
	assert.Equal(t, []string{"0"}, ranking(ask(recall.Request{Query: "redis端口"}, outputs("Redis", "s端")...)))
}

func TestOnlyQuotationMarksAroundTheWholeQueryAreDropped(t *testing.T) {
	for query, command := range map[string]string{
		"`w`": "w", `' make all '`: "make all", `"a" "b"`: `"a" "b"`, `echo "a"`: `echo "a"`, `"a" b`: `"a" b`, `" "`: `" "`, `""`: `""`,
	} {
		answer := search(query, ran(1, "bash", "one", "command", command), ran(2, "bash", "two", "command", command))
		assert.Contains(t, answer.Text, "same command", query)
	}
}

func TestAQueryOfManyWordsUsesTheFirst(t *testing.T) {
	var words []string
	for i := range 100 {
		words = append(words, fmt.Sprintf("w%02d", i))
	}
	answer := ask(recall.Request{Query: strings.Join(words, " ")}, outputs("w62", "w63")...)
	assert.Equal(t, []string{"0"}, ranking(answer))
	assert.NotContains(t, ask(recall.Request{Query: strings.Repeat("a", 500)}, outputs("b")...).Text, "Only the first")
	assert.Equal(t, []string{"0"}, ranking(ask(recall.Request{Query: strings.Repeat("a", 500) + "b"}, outputs(strings.Repeat("a", 500))...)))
}

func TestAnExcerptShowsMoreAfterAMatchThanBeforeIt(t *testing.T) {
	for _, start := range []int{1000, 16_300, 40_000} {
		text := strings.Repeat("<", start) + "zebra" + strings.Repeat(">", 30_000)
		want := fmt.Sprintf("id 0, offset %d\n…%szebra%s…\n", start-120, strings.Repeat("<", 120), strings.Repeat(">", 240))
		assert.Contains(t, askInPieces(recall.Request{Query: "zebra"}, 100, outputs(text)...).Text, want)
	}
	family := "👩\u200d👩\u200d👧"
	for shift := range len(family) {
		text := strings.Repeat(family, 30) + strings.Repeat(" ", shift) + "zebra" + strings.Repeat(" ", shift) + strings.Repeat(family, 30)
		assert.Regexp(t, "\n…("+family+")+ *zebra *("+family+")+…\n", ask(recall.Request{Query: "zebra"}, outputs(text)...).Text)
	}
}

func TestMatchesWithin300BytesAreOnePlace(t *testing.T) {
	for gap, want := range map[int]string{295: "1 match in entry 0", 296: "2 matches in entry 0"} {
		for _, start := range []int{0, 15_900} {
			text := strings.Repeat(".", start) + "zebra" + strings.Repeat(".", gap) + "zebra" + strings.Repeat(".", 1000)
			assert.Equal(t, want, askInPieces(recall.Request{Query: "zebra", ID: "0"}, 100, outputs(text)...).Headline)
		}
	}
}

func TestFewResultsShowTheirThreeBestPlaces(t *testing.T) {
	text := strings.Join([]string{"1 zebras", "2 zebra", "3 zebras", "4 zebra", "5 zebras"}, " "+filler(1000))
	places := func(others int) ([]string, string) {
		answer := ask(recall.Request{Query: "zebra"}, outputs(append(slices.Repeat([]string{"zebras"}, others), text)...)...)
		return regexp.MustCompile(`\d zebras?`).FindAllString(answer.Text, -1), answer.Text
	}
	shown, answer := places(2)
	assert.Equal(t, []string{"2 zebra", "4 zebra", "1 zebras"}, shown)
	assert.Contains(t, answer, "2 more places in that entry")
	assert.Equal(t, 3, strings.Count(answer, "1. output of bash, id 2, offset "), "each has its own offset")
	shown, answer = places(3)
	assert.Equal(t, []string{"2 zebra"}, shown)
	assert.Contains(t, answer, "4 more places in that entry")
}

func TestAnOutputThatIsShownWholeHasNoMorePlaces(t *testing.T) {
	printed := "zebras" + filler(400) + "zebras"
	whole := search("zebra", ran(1, "bash", printed, "command", "grep zebra")).Text
	assert.Equal(t, 2, strings.Count(whole, "zebras"))
	assert.NotContains(t, whole, "more place")

	cut := search("zebra", ran(1, "bash", strings.Repeat(printed+filler(4000), 3), "command", "grep zebra")).Text
	assert.Contains(t, cut, "4 more places in that call and its output")
}

func TestAMatchDeepInACallSaysWhichCall(t *testing.T) {
	text := unmarked(search("zebra", ran(1, "write", "Written.", "path", "zoo.txt", "content", filler(2000)+"zebra")))
	assert.Contains(t, text, "zebra\n[mark] its call, id a1\npath: zoo.txt\ncontent: lorem")
	assert.Contains(t, text, "[mark] its output, id r1\nWritten.")
}

func TestTheBestResultsGetTheMostOutput(t *testing.T) {
	// An output's lines cost a token for each digit.
	sizes := func(query string, offset int) (shown []int) {
		var parts []part
		for i := range 30 {
			parts = append(parts, ran(i, "bash", strings.Repeat("7", 9000+i), "command", "make all")...)
		}
		answer := ask(recall.Request{Query: query, Offset: offset}, parts...)
		for _, result := range resultLine.Split(answer.Text, 6)[1:5] {
			size := 0
			for _, run := range regexp.MustCompile(`7{10,}`).FindAllString(result, -1) {
				size += len(run)
			}
			shown = append(shown, size)
		}
		return shown
	}
	for _, offset := range []int{0, 2} {
		assert.Equal(t, []int{1500, 400, 400, 80}, sizes("make", offset))
		assert.InDeltaSlice(t, []int{400, 400, 80}, sizes("make all", offset)[1:], 5)
	}
}

func TestAFileThatIsTooLongFillsTheAnswer(t *testing.T) {
	answer := search("a.go", ran(1, "read", filler(100_000), "path", "a.go"))
	assert.InDelta(t, 5050, tokensOf(answer), 50)
}

func TestShortOutputsAreCompletedFirst(t *testing.T) {
	var parts []part
	for i, size := range []int{900, 700, 3000, 9000} {
		parts = append(parts, ran(i, "bash", strings.Repeat(fmt.Sprint(i), size), "command", "make")...)
	}
	answer := search("make", parts)
	assert.Contains(t, answer.Text, strings.Repeat("0", 900))
	assert.Contains(t, answer.Text, strings.Repeat("1", 700))
	assert.Equal(t, 2, strings.Count(answer.Text, "cut at offset"))
	assert.InDelta(t, 5050, tokensOf(answer), 75)
}

func TestAnEditShowsWhatItReplacedAndTheRestIfThereIsRoom(t *testing.T) {
	assert.Contains(t, unmarked(search("a.go", edited(1, "a.go", "old", "new"))),
		"path: a.go\nedits.0.oldText: old\nedits.0.newText: new\n[mark] its output, id r1\nReplaced.\n")

	long := filler(30_000)
	assert.Contains(t, unmarked(search("a.go", edited(1, "a.go", "old", long))), "oldText: old\nedits.0.newText: …\n[mark] its output")

	crowded := unmarked(search("a.go", edited(1, "a.go", long, "new")))
	assert.Contains(t, crowded, "cut at offset")
	assert.Contains(t, crowded, "newText: …\n[mark] To read on")

	failed := ran(1, "edit", "No such text.\n"+long, "path", "a.go", "oldText", long, "newText", "new")
	failed[len(failed)-1].Failed = true
	assert.Contains(t, unmarked(search("a.go", failed)), "oldText: …\nnewText: …\n[mark] its error output, id r1\nNo such text.")
}

func TestWhichArgumentsAQueryNames(t *testing.T) {
	named := func(query, key, value string, json bool) bool {
		parts := slices.Concat(ran(1, "tool", "one", key, value), ran(2, "tool", "two", key, value))
		for i := range parts {
			parts[i].JSON = json
		}
		return strings.Contains(search(query, parts).Text, ", same "+key)
	}
	assert.True(t, named("MAKE", "command", "make", false))
	assert.True(t, named("a.go", "file_name", `src\a.go`, false))
	assert.True(t, named("a.go", "path", strings.Repeat("folder/", 38)+"a.go", false))
	assert.False(t, named("a.go", "path", strings.Repeat("folder/", 39)+"a.go", false))
	assert.False(t, named("a.go", "command", "cat src/a.go", false))
	assert.False(t, named("other/a.go", "path", "a.go", false))
	assert.False(t, named("/src/", "path", "", false))
	assert.False(t, named("100", "limit", "100", true))
	assert.False(t, named("make", "newText", "make", false))
	assert.False(t, named("make", "old_string", "make", false))
}

func TestOnlyEqualRunsAreShownOnce(t *testing.T) {
	run := func(n int) []part { return ran(n, "bash", "ok", "command", "make", "cwd", "src") }
	assert.Contains(t, search("make", run(1), run(2), run(3)).Text, "as 2 times before")

	failed := run(2)
	failed[3].Failed = true
	for name, other := range map[string][]part{
		"another tool":     ran(2, "shell", "ok", "command", "make", "cwd", "src"),
		"another argument": ran(2, "bash", "ok", "command", "make", "cwd", "lib"),
		"another key":      ran(2, "bash", "ok", "command", "make", "env", "src"),
		"an error":         failed,
		"no result":        run(2)[:3],
		"an image":         append(run(2), newPart("r2", transcript.Image, "image/png", "")),
	} {
		assert.Equal(t, []string{"a2", "a1"}, ranking(search("make", run(1), other)), name)
	}

	long := filler(20_000)
	assert.Len(t, ranking(search("make", ran(1, "bash", long+"ok", "command", "make"), ran(2, "bash", long+"no", "command", "make"))), 2)
	shot := func(n int) []part {
		return append(run(n), newPart(fmt.Sprint("r", n), transcript.Image, "image/png", ""))
	}
	assert.Len(t, ranking(search("make", shot(1), shot(2))), 2, "the pictures may differ")
}

func TestACallShowsItsFirst32Arguments(t *testing.T) {
	call := func(n, count int) []part {
		arguments := []string{"command", "make"}
		for i := 2; i <= count; i++ {
			arguments = append(arguments, "k", fmt.Sprint("v", i))
		}
		return ran(n, "tool", "ok", arguments...)
	}
	assert.NotContains(t, search("make", call(1, 32)).Text, "first 32")
	answer := search("make", call(1, 34), call(2, 33))
	assert.Equal(t, 2, strings.Count(answer.Text, ", first 32 arguments"))
	assert.Equal(t, 2, strings.Count(unmarked(answer), "k: v32\n[mark] its output"))
}

func TestAReplyWithHundredsOfCallsLosesNone(t *testing.T) {
	var calls []part
	for i := range 130 {
		call := ran(i, "bash", "", "command", fmt.Sprintf("echo zebra%03d", i))[:2]
		call[0].Entry, call[1].Entry = "a", "a"
		calls = append(calls, call...)
	}
	assert.Equal(t, "130 matches in 1 entry", search("zebra", calls).Headline)
	assert.Contains(t, search("zebra000", calls).Text, "echo zebra000")
}

func TestAmongEqualsTheUserComesFirstAndThenACall(t *testing.T) {
	answer := search("zebra", []part{newPart("u", transcript.User, "", "a zebra")}, ran(1, "bash", "ok", "command", "a zebra"), outputs("a zebra"))
	assert.Equal(t, []string{"u", "a1", "0"}, ranking(answer))
}

func TestAHundredResultsNeedNoNarrowing(t *testing.T) {
	last := ask(recall.Request{Query: "zebra", Offset: 99}, outputs(slices.Repeat([]string{"zebra"}, 100)...)...)
	assert.True(t, strings.HasSuffix(last.Text, "without a query."), last.Text)
	assert.Len(t, ranking(ask(recall.Request{Query: "zebra", Offset: 8}, outputs(slices.Repeat([]string{"zebra"}, 100)...)...)), 8)
	assert.Contains(t, ask(recall.Request{Query: "zebra", Offset: 5}, outputs("zebra", "zebra")...).Text, "to skip: 0 to 1.")
}

func TestAHeadlineSaysWhomItSearched(t *testing.T) {
	assert.Equal(t, "no match in 1 entry, from user only", ask(recall.Request{Query: "zebra", From: "user"}, outputs("zebra")...).Headline)
	assert.Contains(t, search("a.png", append(ran(1, "read", "", "path", "a.png"), newPart("r1", transcript.Image, "image/png", ""))).Text,
		"Attached: 1 image of result 1.")
}

func TestNeighboursShareAPage(t *testing.T) {
	parts := outputs(slices.Repeat([]string{filler(20_000)}, 13)...)
	answer := ask(recall.Request{ID: "6", Around: 99}, parts...)
	assert.Equal(t, "entry 6 and 10 neighbours", answer.Headline)
	assert.InDelta(t, 4000, tokensOf(answer), 120)
	assert.NotContains(t, answer.Text, "still in your context")
	assert.Contains(t, ask(recall.Request{ID: "11", Around: 1}, parts...).Text, "still in your context")

	many := unmarked(ask(recall.Request{ID: "e", Around: 1}, output("e", "1"), output("e", "2"), output("e", "3"), output("e", "4"), output("e", "5")))
	assert.Contains(t, many, "\n3\n[mark] 2 more in that entry\n")
}

func TestAPageIsFullAndWhole(t *testing.T) {
	for name, parts := range map[string][]part{
		"one text":     {output("e", strings.Repeat("7", 9000))},
		"many parts":   slices.Repeat([]part{output("e", strings.Repeat("7", 300))}, 30),
		"broken bytes": {output("e", strings.Repeat("a\x80", 9000))},
	} {
		assert.InDelta(t, 4100, tokensOf(ask(recall.Request{ID: "e"}, parts...)), 75, name)
	}
	pages := follow(recall.Request{ID: "e"}, slices.Repeat([]part{output("e", "a")}, 33)...)
	require.Len(t, pages, 2)
	assert.Equal(t, "entry e, bytes 64 to 65 of 65", pages[1].Headline)
	assert.Equal(t, "entry e, bytes 4 to 5 of 5", ask(recall.Request{ID: "e", Offset: 1}, output("e", "🙂a")).Headline)
	assert.Equal(t, "entry e, bytes 3 to 5 of 5", ask(recall.Request{ID: "e"}, output("e", "\x80\x80\x80\x80a")).Headline)
	assert.Contains(t, ask(recall.Request{ID: "a1"}, ran(1, "edit", "", "path", "a.go", "text", "b")...).Text, "\npath: a.go\ntext: b\n")
}

func TestACutFallsBetweenCharactersAndKeepsAQuarterForTheEnd(t *testing.T) {
	for size := 4600; size < 4900; size += 99 { // just over what is kept of a start
		text := strings.Repeat("語", size/3) + "!"
		shown := unmarked(askInPieces(recall.Request{Query: "make"}, 7, ran(1, "bash", text, "command", "make all")...))
		assert.Contains(t, shown, "\n"+strings.Repeat("語", 750)+"\n[mark] ")
		assert.Contains(t, shown, "\n"+strings.Repeat("語", 249)+"!\n[mark] ")
	}
	for _, filling := range []string{"語", "ab語"} {
		assert.True(t, utf8.ValidString(search("a.go", ran(1, "read", strings.Repeat(filling, 9000), "path", "a.go")).Text), filling)
	}
}

func TestATextIsNotCutToSaveLessThanTheNoteCosts(t *testing.T) {
	for size, cuts := range map[int]int{1530: 0, 1531: 1} {
		assert.Equal(t, cuts, strings.Count(search("make", ran(1, "bash", strings.Repeat("7", size), "command", "make all")).Text, "cut at"), size)
	}
}

func TestTheUsersCommandIsShownOnce(t *testing.T) {
	text := "Ran `df`\n" + filler(1000) + "df again"
	shown := ask(recall.Request{Query: "df"}, newPart("e", transcript.Other, "bashExecution", text)).Text
	assert.Equal(t, 1, strings.Count(shown, "df again"))
	assert.NotContains(t, ask(recall.Request{Query: "ran"}, newPart("e", transcript.Other, "custom", text)).Text, "df again")
}

func TestAnExtensionsMessageMayComeBetweenACallAndItsOutput(t *testing.T) {
	call := ran(1, "bash", "done", "command", "make")
	assert.Contains(t, search("make", call[:2], []part{newPart("m", transcript.Other, "custom", "note")}, call[2:]).Text, "id r1\ndone")
}

func TestAnOffsetIntoACallCountsItsLabels(t *testing.T) {
	parts := ran(1, "write", "", "path", "a.go", "content", strings.Repeat("7", 9000))
	assert.Regexp(t, `^entry a1, bytes 0 to \d+ of 9020$`, ask(recall.Request{ID: "a1"}, parts...).Headline)
	var cut, offset int
	_, note, _ := strings.Cut(unmarked(search("a.go", parts)), "7\n[mark] ")
	_, err := fmt.Sscanf(note, "%d bytes cut at offset %d", &cut, &offset)
	require.NoError(t, err)
	assert.Contains(t, search("a.go", parts).Text, "content: "+strings.Repeat("7", offset-20)+"\n")
}

func TestAPageOfLongExcerptsEndsEarly(t *testing.T) {
	var parts []part
	for i := range 20 {
		parts = append(parts, ran(i, "bash", strings.Repeat("7", 9000), "command", strings.Repeat("7", 400)+" make "+strings.Repeat("7", 400))...)
	}
	for _, offset := range []int{0, 5} {
		answer := ask(recall.Request{Query: "make", Offset: offset}, parts...)
		assert.Len(t, ranking(answer), 3)
		assert.Less(t, tokensOf(answer), 5100)
	}
}

func TestRarityGoesByTheLengthOfTheConversation(t *testing.T) {
	// One word in one place, against two words in four places each. With little text, the one is rare enough to win.
	texts := []string{"zebra", "heron osprey", "osprey heron", "heron osprey", "osprey heron"}
	first := func(more ...string) string {
		return ranking(ask(recall.Request{Query: "heron zebra osprey"}, outputs(append(texts, more...)...)...))[0]
	}
	assert.Equal(t, "0", first())
	assert.Equal(t, "4", first(filler(30_000)))
}

func TestWholeWordsAndPhrasesOutweighTheCaseOfLetters(t *testing.T) {
	assert.Equal(t, []string{"0", "1"}, ranking(ask(recall.Request{Query: "Port"}, outputs("a port", "Ports")...)))
	assert.Equal(t, []string{"0", "1"}, ranking(ask(recall.Request{Query: "old port"}, outputs("bold ports", "port, old")...)), "the phrase, even inside words")
	assert.Equal(t, []string{"0", "1"}, ranking(ask(recall.Request{Query: "old port"}, outputs("the port", "the imports")...)))
}
