package view

import (
	"fmt"
	"strings"

	"pi-compact-ahead/policy/base/display"
	"pi-compact-ahead/policy/work/capacity"
)

// Capacity tells what was done about the provider's limits. A batch of images that follows no error is news only the first time.
func (v *Screen) Capacity(s *Scene, news capacity.News) {
	if news.Narrowed {
		learned := s.Branch.Learned(s.Setup.Model)
		v.warnOnce(s.Setup.Model, fmt.Sprintf("%s takes only %s tokens, not %s, so this conversation now compacts sooner. "+
			`To fix it for good, give the model "contextWindow": %d in Pi's models.json (under "modelOverrides" if it is built in).`,
			s.Setup.Model, display.Round(learned.Window), display.Round(learned.Declared), learned.Window))
	}
	if news.Dropped == 0 || !s.Setup.Host.UI || (v.said[imagesDropped] && !news.Retried) {
		return
	}
	v.said[imagesDropped] = true
	text := "Requests now leave out " + display.Count(news.Dropped, "older image") + ", to stay within the provider's limits. "
	if news.Retried {
		text = "The provider refused the request as too large, so it is sent again without " + display.Count(news.Dropped, "image") + ". "
	}
	if text += "The conversation keeps every image"; s.Recall {
		text += ", and the model can look at any again"
	}
	v.out.Add(info(text + "."))
}

// learnedLimits says what refusals have shown of the active model, if anything.
func (s *Scene) learnedLimits() string {
	var limits []string
	learned := s.Branch.Learned(s.Setup.Model)
	if learned.Window > 0 && learned.Window == int(s.Run.Window) {
		limits = append(limits, display.Round(learned.Window)+" tokens")
	}
	if learned.Bytes > 0 {
		limits = append(limits, fmt.Sprintf("about %.1f MB", float64(learned.Bytes)/1e6))
	}
	if learned.Images > 0 {
		limits = append(limits, display.Count(learned.Images, "image"))
	}
	return strings.Join(limits, ", ")
}
