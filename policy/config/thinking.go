package config

import (
	"slices"
	"strings"
)

// forgetsThinking says that a model leaves out all thinking from before the user's last message.
// Claude does so up to Opus 4.1, Sonnet 4.5 and Haiku 4.5, under any gateway's spelling. So do the templates of QwQ, and of Qwen3 up to 3.5.
func forgetsThinking(model string) bool {
	_, version, isQwen := strings.Cut(strings.ToLower(model), "qwen3")
	if isQwen {
		return !strings.HasPrefix(version, ".") || version < ".6"
	}
	id := strings.ReplaceAll(strings.ToLower(model), ".", "-") + "-"
	return strings.HasSuffix(id, "opus-4-") || strings.HasSuffix(id, "sonnet-4-") || slices.ContainsFunc([]string{
		"qwq", "claude-3-", "haiku-4-", "sonnet-4-0-", "sonnet-4-5", "sonnet-4-2025", "opus-4-0-", "opus-4-1", "opus-4-2025",
	}, func(family string) bool { return strings.Contains(id, family) })
}
