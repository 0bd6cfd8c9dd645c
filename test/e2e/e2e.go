// Package e2e holds what the end-to-end tests in its subfolders share.
package e2e

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

// In runs a test in parallel for each case.
func In[Case any](t *testing.T, cases map[string]Case, test func(*testing.T, Case)) {
	t.Parallel()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, c)
		})
	}
}

// Conversation is a running Pi, and the provider behind it.
type Conversation struct {
	*pi.Pi
	T      *testing.T
	Server *provider.Server
}

// Open starts Pi in a home.
func Open(t *testing.T, home *pi.Home, args ...string) Conversation {
	return Conversation{Pi: home.Start(args...), T: t, Server: home.Options.Provider}
}

// Origins lists who summarized for each compaction on the branch: one of our origins, or "pi".
func (c *Conversation) Origins() []string {
	origins := c.Branch().Of("compaction").Strings("details.autoCompact.committed.by")
	for i, by := range origins {
		origins[i] = cmp.Or(by, "pi")
	}
	return origins
}

// EntryWith finds the first message on the branch that holds text.
func (c *Conversation) EntryWith(text string) string {
	c.T.Helper()
	for _, entry := range c.Branch().Of("message") {
		if strings.Contains(entry.JSON, text) {
			return entry.Get("id").Str
		}
	}
	require.FailNow(c.T, "no entry holds "+text)
	return ""
}

// Warnings lists the notices that were warnings or errors.
func (c *Conversation) Warnings() []string { return c.WarningsSince(0) }

// WarningsSince is Warnings from a position on.
func (c *Conversation) WarningsSince(position int) (texts []string) {
	for _, notice := range c.EventsSince(position).Notices() {
		if notice.Level != "info" {
			texts = append(texts, notice.Text)
		}
	}
	return texts
}
