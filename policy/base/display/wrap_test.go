package display_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/base/display"
)

func TestWrapFillsEachLineAndSplitsNoWord(t *testing.T) {
	assert.Equal(t, []string{"1 → 2", "ab", "cde", "/a/long/path", "f", "g"}, display.Wrap("1 → 2 ab cde /a/long/path f\ng", 5))
}
