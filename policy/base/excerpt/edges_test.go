package excerpt_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/base/excerpt"
)

func TestEachTextHasAMarkOfItsOwn(t *testing.T) {
	marks := map[string]bool{}
	for _, text := range []string{"one", "two", "six"} {
		marked := excerpt.Marked(func(mark string) string { return mark + text })
		marks[marked[:len(excerpt.DraftMark)]] = true
	}
	assert.Len(t, marks, 3)
}

func TestTheFirstEmojiTagStaysWithItsFlag(t *testing.T) {
	assert.Equal(t, 1, excerpt.CutBefore("a🏴\U000E0020", len("a🏴")))
}
