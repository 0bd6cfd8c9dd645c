package scenario

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/protocol"
)

// arguments is what follows a command's name. A missing or malformed one fails the test.
type arguments struct {
	tb   testing.TB
	text string
}

func (a arguments) words() []string      { return strings.Fields(a.text) }
func (a arguments) has(flag string) bool { return slices.Contains(a.words(), flag) }

func (a arguments) word(i int) string {
	require.Greater(a.tb, len(a.words()), i, "too few arguments: %q", a.text)
	return a.words()[i]
}

func (a arguments) number(i int) int { return a.parse(a.word(i)) }

func (a arguments) model(i int) protocol.ModelRef {
	provider, id, _ := strings.Cut(a.word(i), "/")
	return protocol.ModelRef{Provider: provider, ID: id}
}

// value is that of the flag name=value, or "".
func (a arguments) value(name string) string {
	for _, word := range a.words() {
		if value, found := strings.CutPrefix(word, name+"="); found {
			return value
		}
	}
	return ""
}

func (a arguments) numberOr(name string, fallback int) int {
	if value := a.value(name); value != "" {
		return a.parse(value)
	}
	return fallback
}

// unquoted is the whole text. Go's quotes let it hold escapes, or end in a space.
func (a arguments) unquoted() string {
	if !strings.HasPrefix(a.text, `"`) {
		return a.text
	}
	text, err := strconv.Unquote(a.text)
	require.NoError(a.tb, err)
	return text
}

func (a arguments) parse(number string) int {
	n, err := strconv.Atoi(number)
	require.NoError(a.tb, err)
	return n
}
