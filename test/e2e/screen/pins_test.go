package screen_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// Pi redraws the screen after both, which could wipe the notice.
func TestTheNoticeOfPinsThatCameAlongStaysOnTheScreen(t *testing.T) {
	t.Parallel()
	const notice = "Pins stay as you left them."
	w := setup{mode: regular, rows: 40}.start(t)
	w.work("first", 1, 100)
	w.work("second", 1, 100)
	w.Submit("/auto-compact pin Use tabs.")
	w.AwaitText("Pinned as 1.")

	w.Submit("/fork")
	w.AwaitText("Fork from")
	w.Press("Enter")
	assert.NotContains(t, w.AwaitText(notice), "Pinned as 1.")

	w.Press("C-u")
	w.Submit("/tree")
	w.AwaitText("Session Tree")
	w.Press("Up", "Up", "Enter")
	w.AwaitText("No summary")
	w.Press("Enter")
	w.Await("the notice, at the new point", w.Screen, func(screen string) bool {
		return strings.Contains(screen, notice) && !strings.Contains(screen, "first-done")
	})
}
