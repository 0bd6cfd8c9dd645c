package summary_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/work/summary"
)

const (
	good = "## Goal\nShip it.\n\n## Progress\nHalf.\n\n## Next Steps\n1. The rest."
	yes  = "<shouldCompact>true</shouldCompact>"
	no   = "<shouldCompact>false</shouldCompact>"
)

func TestCheckAccepts(t *testing.T) {
	for name, text := range map[string]string{
		"Pi's format":          good,
		"a preamble":           "Here is the summary.\n\n" + good,
		"CRLF":                 strings.ReplaceAll(good, "\n", "\r\n"),
		"other heading styles": "# GOALS\nx\n**Progress:** y\n  ### Next steps\nz",
		"text after a colon":   "## Goal: ship it\n## Progress: half\n## Next Steps: the rest",
		"Chinese":              "## 目标\n发布新版本。\n\n## 进展\n- [x] 完成一半\n\n## 下一步\n1. 完成其余部分",
		"Arabic":               "## الهدف\nإصدار النسخة\n## التقدم\nالنصف\n## الخطوات التالية\nالباقي",
		"only figures":         "## Goal\n$12\n## Progress\n- $40\n## Next Steps",
		"all in a fence":       "```markdown\n" + good + "\n```",
		"one empty section":    "## Goal\n[Done] ship it [soon]\n## Progress\n- (none)\n## Next Steps\n1. The rest.",
	} {
		assert.NoError(t, summary.Check(text, 1000), name)
	}
}

func TestCheckRefuses(t *testing.T) {
	_, template, _ := strings.Cut(summary.CachePrompt, "Use these headings:")
	for name, c := range map[string]struct {
		text string
		want error
	}{
		"white space":              {" \n\t", summary.ErrBlank},
		"a refusal":                {"I cannot help with that.", summary.ErrHeadings},
		"a refusal in Chinese":     {"# 抱歉\n我无法协助完成这个请求。", summary.ErrHeadings},
		"the words in prose":       {"Goal unclear.\nProgress none.\nNext steps none.", summary.ErrHeadings},
		"a missing end":            {"## Goal\nShip it.\n## Progress\nHa", summary.ErrHeadings},
		"a script with comments":   {"```sh\n# build\nmake\n# test\nmake test\n# ship\nmake dist\n```", summary.ErrHeadings},
		"headings alone":           {"## Goal\n\n## Progress\n### Done\n\n## Next Steps", summary.ErrHollow},
		"bare bullets":             {"## Goal\n-\n## Progress\n- [ ] ...\n- (none)\n## Next Steps\n1.\n---", summary.ErrHollow},
		"the template itself":      {template, summary.ErrHollow},
		"a refusal under headings": {"## Goal\nI cannot help with that.\n## Progress\n## Next Steps", summary.ErrHollow},
		"more than it was sent":    {good + strings.Repeat(" and", 1500), summary.ErrTooLong},
	} {
		assert.ErrorIs(t, summary.Check(c.text, 1000), c.want, name)
	}
}

func TestOnlyAnOpeningTrueIsAVerdictToCompact(t *testing.T) {
	for answer, want := range map[string]bool{
		yes + "\n" + good: true,
		"\n <shouldCompact> True </shouldCompact>" + good: true,
		no + good: false,
		"<shouldCompact>not quite true</shouldCompact>" + good: false,
		"<shouldCompact>" + good:                               false,
		"<shouldCompact>" + good + "</shouldCompact>":          false,
		good + "\n" + yes:                                      false,
	} {
		text, ready := summary.CutVerdict(answer)
		assert.Equal(t, good, text, answer)
		assert.Equal(t, want, ready, answer)
	}
}

func TestAQuotedVerdictStays(t *testing.T) {
	quoting := good + " Parse `" + yes + "` as before."
	for _, verdict := range []string{"", no} {
		text, ready := summary.CutVerdict(verdict + quoting)
		assert.Equal(t, quoting, text)
		assert.False(t, ready)
	}
}

func TestManyTagsAreNotCopiedOneByOne(t *testing.T) {
	answer := good + strings.Repeat(yes+"\n", 36_000)
	assert.LessOrEqual(t, testing.AllocsPerRun(1, func() { summary.CutVerdict(answer) }), 2.0)
}

func TestThinkingIsNoPartOfASummary(t *testing.T) {
	const text = "## Goal\nStrip <think> and </think>\n\n## Progress\nHalf.\n\n## Next Steps\nThe rest."
	for _, thinking := range []string{"", "\n<think>\n## Goal\nA draft\n</think>\n\n", "<thinking>a</thinking><think></think>", "Let me see.\n</think>\n\n"} {
		assert.Equal(t, text, summary.WithoutThinking(thinking+text), thinking)
	}
	assert.Empty(t, summary.WithoutThinking("<think>\n## Goal\nIt never ends."))
	const quoted = "## Goal\nStrip </think>\n\n## Progress\nHalf.\n\n## Next Steps\nThe rest."
	assert.Equal(t, quoted, summary.WithoutThinking(quoted))
}
