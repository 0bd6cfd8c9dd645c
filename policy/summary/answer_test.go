package summary_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/summary"
)

const (
	good = "## Goal\nShip it.\n\n## Progress\nHalf.\n\n## Next Steps\n1. The rest."
	yes  = "<shouldCompact>true</shouldCompact>"
)

func TestReadAccepts(t *testing.T) {
	for name, text := range map[string]string{
		"Pi's format":          good,
		"a preamble":           "Here is the summary.\n\n" + good,
		"CRLF":                 strings.ReplaceAll(good, "\n", "\r\n"),
		"other heading styles": "# GOALS\nx\n**Progress:** y\n  ### Next steps\nz",
	} {
		answer, err := summary.Read("\n"+text+"\n", 1000)
		require.NoError(t, err, name)
		assert.Equal(t, summary.Answer{Text: text}, answer, name)
	}
}

func TestReadRefuses(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want error
	}{
		"white space":           {" \n\t", summary.ErrBlank},
		"only a verdict":        {yes, summary.ErrBlank},
		"a refusal":             {"I cannot help with that.", summary.ErrHeadings},
		"the words in prose":    {"Goal unclear.\nProgress none.\nNext steps none.", summary.ErrHeadings},
		"a missing end":         {"## Goal\nShip it.\n## Progress\nHa", summary.ErrHeadings},
		"more than it was sent": {good + strings.Repeat(" and", 1500), summary.ErrTooLong},
	} {
		_, err := summary.Read(c.text, 1000)
		assert.ErrorIs(t, err, c.want, name)
	}
}

func TestOnlyAnOpeningTrueIsAVerdictToCompact(t *testing.T) {
	for text, ready := range map[string]bool{
		yes + "\n" + good: true,
		"\n <shouldCompact> True </shouldCompact>" + good:      true,
		"<shouldCompact>false</shouldCompact>" + good:          false,
		"<shouldCompact>false</shouldCompact>" + yes + good:    false,
		"<shouldCompact>not quite true</shouldCompact>" + good: false,
		"<shouldCompact>" + good:                               false,
		good + yes:                                             false,
	} {
		answer, err := summary.Read(text, 1000)
		require.NoError(t, err, text)
		assert.Equal(t, summary.Answer{Text: good, Ready: ready}, answer, text)
	}
}

func TestTagsAroundTheSummaryLoseNoneOfIt(t *testing.T) {
	answer, err := summary.Read("<shouldCompact>"+good+"</shouldCompact>", 1000)
	require.NoError(t, err)
	assert.Equal(t, summary.Answer{Text: good}, answer)
}
