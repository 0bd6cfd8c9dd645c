package recall_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/memory/recall"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/transcript"
)

func TestAHostIsAskedOnlyForWhatARequestReads(t *testing.T) {
	none, head, all := transcript.Want{}, transcript.Want{Part: true}, transcript.Want{Part: true, Text: true}
	words, entry := recall.Request{Query: "zebra"}, recall.Request{ID: "e"}
	for _, c := range []struct {
		request recall.Request
		part    transcript.Part
		want    transcript.Want
	}{
		{recall.Request{}, transcript.Part{Kind: transcript.User}, none},
		{words, transcript.Part{Kind: transcript.Thinking}, none},
		{words, transcript.Part{Kind: transcript.Thinking, Live: true}, all},
		{words, transcript.Part{Kind: transcript.Other, Key: protocol.TellType}, none},
		{words, transcript.Part{Kind: transcript.Other, Key: protocol.TellType, Live: true}, all},
		{words, transcript.Part{Kind: transcript.ToolCall, Name: "bash", Nested: true}, none},
		{words, transcript.Part{Kind: transcript.Image, Key: transcript.Dropped}, all},
		{words, transcript.Part{Kind: transcript.Image, Key: transcript.Dropped, Live: true}, head},
		{entry, transcript.Part{Kind: transcript.Image, Key: transcript.Dropped, Live: true}, all},
		{entry, transcript.Part{Kind: transcript.Image, Live: true}, head},
		{entry, transcript.Part{Kind: transcript.ToolResult, Key: transcript.Dropped, Live: true}, head},
		{entry, transcript.Part{Kind: transcript.ToolResult, Entry: "other"}, transcript.Want{Varies: true}},
		{entry, transcript.Part{Kind: transcript.ToolResult, Entry: "e"}, transcript.Want{Part: true, Text: true, Varies: true}},
		{entry, transcript.Part{Kind: transcript.User, Entry: "other"}, all},
	} {
		assert.Equal(t, c.want, recall.New(c.request).Wants(c.part), "%+v", c)
	}
}

func TestTheEndsOfEachBlockAreInItsScript(t *testing.T) {
	for _, letter := range "\u0e00\u0eff\u1000\u109f\u1780\u17ff\u3040\u30ff\u3400\u9fff\U00020000\U0003ffff" {
		assert.Len(t, ranking(ask(recall.Request{Query: string(letter) + "数据"}, outputs(string(letter)+"数")...)), 1, "%U", letter)
		assert.Len(t, ranking(ask(recall.Request{Query: "数" + string(letter) + "据"}, outputs("数"+string(letter))...)), 1, "%U", letter)
	}
}

func TestTheFirstCharactersPastASCIIAndPastTheBasicPlane(t *testing.T) {
	for _, letter := range []string{"\u0080", "\U00010000"} {
		assert.Equal(t, []string{"0"}, ranking(ask(recall.Request{Query: "a" + letter + "b"}, outputs("a"+letter+"b", "a-b")...)))
	}
}

func TestAWordThatIsTheWholeQueryOrComesTwiceCountsOnce(t *testing.T) {
	assert.Contains(t, ask(recall.Request{Query: "zebra ZEBRA , heron"}, outputs("none")...).Text, "Found nowhere: zebra, heron\n")
	answer := ask(recall.Request{Query: "Zebra"}, outputs("zebra")...)
	assert.NotContains(t, answer.Text, "Found nowhere")
}

func TestTheEndOfALongOutputIsWholeCharacters(t *testing.T) {
	for padding := range 3 {
		printed := strings.Repeat("語", 9000) + strings.Repeat("a", 1020+padding)
		answer := search("make", ran(1, "bash", printed, "command", "make all"))
		assert.Regexp(t, "cut at offset \\d+\n語?a+\n", answer.Text)
	}
}

func TestAnEditsEarlierReadComesFirst(t *testing.T) {
	read := func(n int, text string) []part { return ran(n, "read", text, "path", "a.go") }
	failed := func(parts []part) []part {
		parts[len(parts)-1].Failed = true
		return parts
	}
	for want, parts := range map[string][][]part{
		"a1 a3 a2":    {read(1, "old"), edited(2, "a.go", "old", "new"), read(3, "new")},
		"a3 a2 a1":    {read(1, "old"), failed(edited(2, "a.go", "odd", "new")), read(3, "new")},
		"a1 a4 a3 a2": {read(1, "old"), failed(read(2, "busy")), edited(3, "a.go", "old", "new"), read(4, "new")},
		"a3 a4 a2":    {read(1, "old"), edited(2, "a.go", "old", "new"), read(3, "old"), read(4, "new")},
		"a2 a3 a1":    {read(1, "older"), read(2, "old"), edited(3, "a.go", "old", "new")},
	} {
		assert.Equal(t, want, strings.Join(ranking(search("a.go", parts...)), " "))
	}
}

func TestWordsElsewhereInAnEntryCountToo(t *testing.T) {
	answer := ask(recall.Request{Query: "alpha omega"}, outputs("alpha "+filler(1000)+"omega", "alpha", "omega")...)
	assert.Equal(t, "0", ranking(answer)[0])
}

func TestAmongEqualsASummaryComesLast(t *testing.T) {
	assert.Equal(t, []string{"0", "s"}, ranking(search("zebra", outputs("zebra"), []part{newPart("s", transcript.Summary, "", "zebra")})))
}

func TestAnExcerptStartsFromTheFirstWordOfItsPassage(t *testing.T) {
	text := strings.Repeat("<", 500) + "heron" + strings.Repeat("-", 200) + "zebra" + strings.Repeat(">", 240)
	answer := ask(recall.Request{Query: "zebra heron"}, outputs(text)...)
	assert.Contains(t, answer.Text, "offset 380\n…"+text[380:]+"\n")
}

func TestAMatchIsFoundWhereverTheHostPartsTheText(t *testing.T) {
	for start := 15_700; start < 16_500; start += 37 {
		passage := strings.Repeat("<", 120) + "heron" + strings.Repeat("-", 280) + "zebra" + strings.Repeat(">", 240)
		text := strings.Repeat("<", start) + passage + strings.Repeat(">", 1000)
		answer := askInPieces(recall.Request{Query: "zebra heron", ID: "0"}, 4096, outputs(text)...)
		assert.Equal(t, "1 match in entry 0", answer.Headline)
		assert.Contains(t, answer.Text, fmt.Sprintf("offset %d\n…%s…\n", start, passage))
	}
}

func TestAMatchDoesNotRunFromOnePartIntoTheNext(t *testing.T) {
	assert.Empty(t, ranking(ask(recall.Request{Query: "zebra"}, outputs("zeb", "ra")...)))
}

func TestTheBestMatchOfAPassageCounts(t *testing.T) {
	assert.Equal(t, []string{"0", "1"}, ranking(ask(recall.Request{Query: "Port"}, outputs("Port, port", "port")...)))
	assert.Equal(t, []string{"0", "1"}, ranking(ask(recall.Request{Query: "port"}, outputs("ports port", "ports")...)))
}

func TestTheBestPlacesOfALongEntryGoByAllThatCameBefore(t *testing.T) {
	// Zebra is the rarer word at first, and heron in the end.
	gap := " " + strings.Repeat(".", 400) + " "
	answer := ask(recall.Request{Query: "heron zebra"},
		output("first", strings.Repeat("heron"+gap, 70)), output("second", strings.Repeat("zebra"+gap, 300)+"heron"))
	_, second, _ := strings.Cut(answer.Text, "id second")
	assert.Contains(t, strings.Split(second, "\n")[1], "heron")
}

func TestArgumentsOfACallShareWhatIsKept(t *testing.T) {
	long := filler(15_000)
	answer := search("a.go", ran(1, "tool", "ok", "one", long, "two", long, "three", long, "path", "a.go", "note", filler(4000)+"END"))
	assert.Contains(t, answer.Text, "path: a.go\n")
	assert.Contains(t, answer.Text, "END\n")
	assert.LessOrEqual(t, tokensOf(answer), maxAnswerTokens)
}

func TestAPageHoldsAsManyRunsAsFit(t *testing.T) {
	var parts []part
	for i := range 100 {
		parts = append(parts, ran(i, "bash", fmt.Sprint(i, filler(300)), "command", "make")...)
	}
	answers := follow(recall.Request{Query: "make"}, parts...)
	for _, answer := range answers[:len(answers)-1] {
		assert.InDelta(t, 5000, tokensOf(answer), 150)
	}
}

func TestTheOutputThatLacksLeastIsCompletedFirst(t *testing.T) {
	// The newest has the largest share to begin with, and so lacks the least.
	answer := search("make", ran(1, "bash", strings.Repeat("1", 2900), "command", "make"), ran(2, "bash", strings.Repeat("2", 3000), "command", "make"))
	assert.Contains(t, answer.Text, strings.Repeat("2", 3000))
}

func TestAnEntryIsReadFromAnyOfItsParts(t *testing.T) {
	parts := []part{output("e", "one"), output("e", "two"), output("e", "six")}
	for offset, want := range map[int]string{0: "one two six", 2: "e two six", 3: "two six", 4: "two six", 5: "wo six", 10: "x"} {
		lines := strings.Split(askInPieces(recall.Request{ID: "e", Offset: offset}, 1, parts...).Text, "\n")
		quoted := slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "[") })
		assert.Equal(t, want, strings.Join(quoted, " "), offset)
	}
}

func TestTheFirstNeighbourPastTheLastIsNotShown(t *testing.T) {
	answer := ask(recall.Request{ID: "1", Around: 1}, outputs("zero", "one", "two", "three")...)
	assert.Contains(t, answer.Text, "\ntwo\n")
	assert.NotContains(t, answer.Text, "three")
}

func TestTheRoomThatIsLeftGoesToTheBestOutputThatIsCut(t *testing.T) {
	run := func(n, size int) []part {
		return ran(n, "bash", strings.Repeat(fmt.Sprint(n), size), "command", "make")
	}
	answer := search("make", run(1, 1200), run(2, 3000), run(3, 900), run(4, 9000))
	assert.Contains(t, answer.Text, strings.Repeat("1", 1200))
	assert.Contains(t, answer.Text, strings.Repeat("3", 900))

	// The first piece of all is an argument.
	answer = search("a.go", ran(1, "write", "ok", "content", filler(30_000), "path", "a.go"))
	assert.InDelta(t, 5050, tokensOf(answer), 75)
}

func TestAPathOfTheLongestPrefixIsStillNamed(t *testing.T) {
	path := strings.Repeat("x", 267) + "/a.go"
	assert.Contains(t, search("a.go", ran(1, "read", "one", "path", path), ran(2, "read", "two", "path", path)).Text, "same path")
}

func TestWhatIsStillInTheContextGivesNoOutput(t *testing.T) {
	call := ran(1, "bash", "LIVE", "command", "make")
	assert.NotContains(t, search("make", call[:2], []part{live(call[2])}).Text, "LIVE")
}

func TestAnOutputOfPlainLettersThatJustFitsIsWhole(t *testing.T) {
	assert.Contains(t, search("make", ran(1, "bash", strings.Repeat("a", 4590), "command", "make all")).Text, strings.Repeat("a", 4590))
}

func TestAnOutputThatMatchesBestIsNotShownTwice(t *testing.T) {
	answer := search("zebra heron", ran(1, "bash", "zebra heron "+filler(1000)+"END", "command", "echo zebra"))
	assert.NotContains(t, answer.Text, "its output")
}

func TestRecallsOwnCallDoesNotDemoteTheMessageBeforeIt(t *testing.T) {
	parts := []part{output("older", "zebras"), newPart("a", transcript.Assistant, "", "zebra"), newPart("a", transcript.ToolCall, recall.ToolName, "")}
	assert.Equal(t, []string{"a", "older"}, ranking(search("zebra", parts)))
}
