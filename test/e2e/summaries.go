package e2e

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

// StartWith starts the package with a configuration, on a Pi that retains 4K unless the options say otherwise.
func StartWith(t *testing.T, config string, server provider.Config, options pi.Options) *Conversation {
	settings := map[string]any{"compaction": map[string]any{"keepRecentTokens": 4000}}
	maps.Copy(settings, options.Settings)
	options.Settings, options.Provider, options.Extension = settings, provider.Start(t, server), pi.Root(t)
	options.AgentFiles = map[string]string{"auto-compact.json": config}
	return new(Open(t, pi.NewHome(t, options)))
}

// Read has the agent read files of that many tokens each, and returns once no summary is in flight.
func (c *Conversation) Read(name string, files, tokens int) {
	c.T.Helper()
	reply := c.Prompt(provider.Task(name, files, tokens))
	require.Equal(c.T, provider.Answer(name), reply.Text, "%s\n%s", reply.Error, c.Server.Log())
	c.AwaitRest()
}

// SummarizeNow runs /auto-compact now to its end, and returns the requests that it made.
func (c *Conversation) SummarizeNow() provider.Log {
	c.T.Helper()
	before := len(c.Server.Log().Summaries())
	require.Contains(c.T, c.Slash("/auto-compact now").Text, "Summarizing in the background")
	c.AwaitRest()
	return c.Server.Log().Summaries()[before:]
}
