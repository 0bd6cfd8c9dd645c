package screen_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

func TestTheDefaultExplainsItsFirstEarlyCompaction(t *testing.T) {
	t.Parallel()
	server := provider.Start(t, provider.Config{Models: []provider.Model{provider.Claude.WithWindow(1_000_000)}, Summarizer: provider.KeepNothing})
	term := pi.NewHome(t, pi.Options{Provider: server, Extension: pi.Root(t)}).Terminal(80, 40)
	term.AwaitText("compact from 160K")

	term.Submit(provider.Task("a", 33, 5000))
	term.AwaitText(provider.Answer("a"))
	server.AwaitEnd(server.AwaitSummary(1))
	term.Submit(provider.Task("b", 1, 100))
	term.AwaitText(provider.Answer("b"))

	assert.Regexp(t, `Kept verbatim: .*\n Compacted early, at 1\d\dK, .* prices\. *\n To wait until 400K from now on: /auto-compact set strategy ahead`, term.Screen())
}
