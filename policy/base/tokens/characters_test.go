package tokens

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

func TestCharactersAreRunesWhereverTheyFall(t *testing.T) {
	for before := range 18 {
		for _, odd := range []string{"", "ż", "汉字", "🐢", "\xff"} {
			text := strings.Repeat("a", before) + odd + "nine more"
			assert.Equal(t, utf8.RuneCountInString(text), characters(text), text)
		}
	}
}
