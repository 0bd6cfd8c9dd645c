package record_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/protocol"
)

// buried is the record of messages that many later ones crowd out, unless they are rules or bear on one.
func buried(budget int, messages ...part) string {
	parts := append([]part{user(0, "Hello.")}, messages...)
	for i := range budget / 10 {
		parts = append(parts, user(1000+i, fmt.Sprintf("Please look at item %d in the list", i)))
	}
	return build(protocol.RecordOptions{BudgetTokens: budget}, parts...).Text
}

func TestWhichMessagesReadLikeARule(t *testing.T) {
	for want, texts := range map[bool][]string{
		true: {
			"Use pnpm", "Fine, use pnpm", "Fine. Use pnpm", "Fine! Use pnpm", "Fine\nuse pnpm", "好。use pnpm", "Fine (use pnpm)", "I do not push",
			"push never", "鿿never", "가never", "힣never", "neverあ", "`never{", "/never:", "«never»",
		},
		false: {
			"They use pnpm", "See app.use there", "Fine - use pnpm", "I did not push", "anever", "neverz", "never0", "never9", "énever", "ꀀnever", "ﬁnever",
		},
	} {
		for _, text := range texts {
			assert.Equal(t, want, strings.Contains(buried(400, user(1, text)), "\n"+text+"\n"), text)
		}
	}
}

func TestWhichLaterMessagesBearOnARule(t *testing.T) {
	for _, c := range []struct {
		rule, later string
		bears       bool
	}{
		{"Never feed cats", "my cat", true},
		{"Never push", "I pushed", true},
		{"Never rename", "renaming it", true},
		{"Never code", "coding", true},
		{"Never bed", "my bed", true},
		{"Never transport", "a transfer", true},
		{"Never transport", "a trance", false},
		{"Never db", "my db", false},
		{"Never 12345", "at 12345", false},
		{"Никогда миграции", "мигрень", true},
		{"Никогда миграции", "мигание", false},
		{"Никогда да", "о да", false},
		{"别迁移", "迁移", true},
		{"别迁移", "迁走", false},
		{"絶対これを", "これを", false},
		{"絶対見る", "見る", false},
		{"絶対の本", "の本", false},
		{"Feed zebras. Never push", "a zebra", false},
		{"Never push. Feed zebras", "a zebra", false},
		{"Never push, feed zebras", "a zebra", true},
		{"Never push. Fine. Always feed zebras", "a zebra", true},
		{"Never push. Feed zebras. Always rest", "a zebra", false},
		{"Prefer tabs", "a preface", false},
		{"Never feed zebras", "zebra zebra zebra zebra zebra", true},
	} {
		text := buried(400, saying(c.rule, c.later)...)
		assert.Contains(t, text, c.rule)
		assert.Equal(t, c.bears, strings.Contains(text, "\n"+c.later+"\n"), "%q after %q", c.later, c.rule)
	}
	assert.NotContains(t, buried(400, saying("a zebra", "Never feed zebras")...), "a zebra", "it came before the rule")
}

func TestAWordThatManyMessagesHaveLinksNone(t *testing.T) {
	// A budget of 2000 has 200 other messages, and so a word stays rare for longer.
	for budget, most := range map[int]int{600: 3, 2000: 7} {
		texts := []string{"Never feed zebras"}
		for i := range most + 1 {
			texts = append(texts, fmt.Sprint("zebra ", i))
		}
		assert.Contains(t, buried(budget, saying(texts[:most+1]...)...), "zebra 0")
		assert.NotContains(t, buried(budget, saying(texts...)...), "zebra 0")
	}
}

func TestOnlyTheEndsOfAPasteCanMakeItARule(t *testing.T) {
	log := strings.Repeat("log ", 200)
	assert.Contains(t, buried(1000, user(1, "PASTE "+log+"never push")), "PASTE")
	assert.NotContains(t, buried(1000, user(1, "PASTE "+log+"never push "+log)), "PASTE")
	assert.NotContains(t, buried(1000, user(1, "PASTE "+log[:120]+"never push "+log)), "PASTE")
}

func TestAReplyBearsOnARuleOnlyThroughAQuestion(t *testing.T) {
	for asked, bears := range map[string]bool{"May I feed the zebra?": true, "I fed the zebra.": false, "May I rest?": false} {
		text := buried(600, slices.Concat(saying("Never feed zebras"), replying(2, "yes", asked))...)
		assert.Equal(t, bears, strings.Contains(text, "\nyes\n"), asked)
	}
	text := buried(600, slices.Concat(saying("Never feed zebras"), replying(2, strings.Repeat("on to other work ", 5), "May I feed the zebra?"))...)
	assert.NotContains(t, text, "other work", "it is no reply")
}

func TestOfRulesThatAreEquallySureTheNewestStay(t *testing.T) {
	var rules []string
	for i := range 60 {
		rules = append(rules, fmt.Sprintf("Never push %d.", i))
	}
	text := buried(500, saying(slices.Concat([]string{"Always rest, and never shout."}, rules)...)...)
	assert.Contains(t, text, "Never push 59.")
	assert.NotContains(t, text, "Never push 0.")
	assert.Contains(t, text, "Always rest", "its rarest sign counts")
}
