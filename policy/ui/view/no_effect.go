package view

import (
	"fmt"

	"pi-compact-ahead/policy/base/display"
	"pi-compact-ahead/policy/base/threshold"
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/plan"
)

// warnOfUnusedSettings says once that the threshold or the summarizer is set in vain.
func (v *Screen) warnOfUnusedSettings(s *Scene) {
	if s.Plan.Off != plan.On {
		return
	}
	warn := func(key string) {
		if why := s.noEffect(key); why != "" {
			v.warnOnce(why, key+" "+why+".")
		}
	}
	if s.Setup.Settings.CompactAt != (threshold.CompactAt{}) {
		warn("compactAt")
	}
	if s.Setup.Settings.Summarizer != nil {
		warn("summarizer")
	}
}

// noEffect says why a setting does nothing for the active model, with the setting as its subject. It is empty if it does.
func (s *Scene) noEffect(key string) string {
	settings := &s.Setup.Settings
	limit := tokens.Counted(settings.CompactAt.Tokens)
	if why := settings.Unused(key); why != "" {
		return why
	}
	if money := s.Plan.Limits.Economy; key == "strategy" && settings.Strategy == config.Economy && s.Run.Window > 0 && !money.Priced {
		return "changes nothing on " + s.Setup.Model.String() + ", since Pi has no prices for it"
	}
	if (key == "compactAt" || key == "compactAt.tokens") && limit < config.NoCap && s.Run.Window > 0 && limit >= s.Run.Window {
		return fmt.Sprintf("has no effect at %s tokens, since this model's window is %s. Lower it, or set a percentage",
			display.Round(limit), display.Round(s.Run.Window))
	}
	return ""
}
