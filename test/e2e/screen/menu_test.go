package screen_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
)

func TestTheMenuFollowsTheStrategyOnASmallScreen(t *testing.T) {
	e2e.In(t, map[string]pi.Version{"newest": pi.Latest, "oldest": pi.Oldest}, func(t *testing.T, version pi.Version) {
		w := setup{version: version, mode: regular, config: `{"strategy": "settle"}`}.start(t)
		await := func(pattern string) string {
			return w.Await(pattern, w.Screen, regexp.MustCompile(pattern).MatchString)
		}
		w.Submit("/auto-compact settings")
		assert.NotRegexp(t, "summarizer|carryTokens", await(`(?s)Auto-compact settings.*strategy +settle.*more`))

		w.Press("Enter")
		await(`economy +Compacts as soon as that saves money, with no wait\.`)
		w.Press("Up", "Enter")
		await(`(?s)Auto-compact settings.*strategy +ahead.*summarizer.*more`)

		w.Press("Up", "Enter", "Up")
		await(`keepTranscript +true`)
		w.Press("Enter", "Up", "Enter")
		await(`(?s)keepTranscript +false.*Saved keepTranscript = false`)
		w.Press("Escape")
		await(`strategy +ahead`)
	})
}
