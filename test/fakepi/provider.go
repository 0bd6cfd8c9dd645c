package fakepi

import (
	"strconv"
	"strings"

	"pi-compact-ahead/policy/protocol"
)

// Provider is how the selected model's server behaves.
type Provider struct {
	// Percent is how many tokens it counts for a hundred that Pi estimates.
	Percent      int
	ReportsUsage bool
	// Caches says that it reads all of a request but its last hundred tokens from its cache.
	Caches bool
	// Server is what it calls itself in an answer. The first answer of one without a name goes unreported here.
	Server string
}

// Bill is how it counts a request that was sent at a time.
func (p Provider) Bill(at int64, input, output int) *protocol.Billed {
	if written := min(input, 100); p.Caches {
		return &protocol.Billed{At: at, CacheRead: input - written, CacheWrite: written, Output: output}
	}
	return &protocol.Billed{At: at, Input: input, Output: output}
}

// Summary is a text of a size, with Pi's headings and a name that tells it apart.
func Summary(name string, tokens int) string {
	text := "## Goal\n" + name + "\n## Progress\nok\n## Next Steps\nGo"
	return text + strings.Repeat(".", max(tokens*4-len(text), 1))
}

// NameOf is a summary's name, or all of a text that [Summary] did not write.
func NameOf(summary string) string {
	rest, named := strings.CutPrefix(summary, "## Goal\n")
	if !named {
		return strconv.Quote(summary)
	}
	name, _, _ := strings.Cut(rest, "\n")
	return name
}

// Tokens is Pi's estimate of a text.
func Tokens(text string) int { return (len(text) + 3) / 4 }
