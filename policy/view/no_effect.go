package view

import (
	"fmt"
	"strings"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/display"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/threshold"
	"pi-compact-ahead/policy/tokens"
)

// warnOfIdleSettings says once that the threshold or the summarizer is set in vain.
func (v *Screen) warnOfIdleSettings(s *Scene) {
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
	switch {
	case key == "compactAt.minTokens" && settings.Strategy != config.Economy:
		return "has no effect unless the strategy is economy"
	case strings.HasPrefix(key, "thresholds.") && settings.Strategy != config.Ladder:
		return "has no effect unless the strategy is ladder"
	case strings.HasPrefix(key, "compactAt") && settings.Strategy == config.Ladder:
		return "has no effect under the strategy ladder. Set thresholds.pass1, pass2 and pass3 instead, or choose another strategy"
	case (key == "compactAt" || key == "compactAt.tokens") && settings.CapsThreshold() && s.Run.Window > 0 && limit >= s.Run.Window:
		return fmt.Sprintf("has no effect at %s tokens, since this model's window is %s. Lower it, or set a percentage",
			display.Round(limit), display.Round(s.Run.Window))
	case settings.Strategy == config.Settle && (key == "summarizer" || key == "thinking" || key == "instructions"):
		return "has no effect on the summaries that Pi writes under the strategy settle. To use it, set the strategy to ahead"
	default:
		return ""
	}
}
