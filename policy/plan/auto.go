package plan

import (
	"cmp"

	"pi-compact-ahead/policy/base/threshold"
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/plan/price"
)

const (
	// autoFloor is about where plain Pi compacts a 200K model. It is chosen for quality: a lower one saves more.
	autoFloor tokens.Count = 160_000
	// replyRoom is what a small window keeps free. Pi holds 4,096 tokens of it back from every reply.
	replyRoom = 6000
)

// automatic is what the strategy auto stands for on the active model. Each kind of model is one case.
func automatic(s *Situation) strategy {
	switch settings, prices := &s.Setup.Settings, price.List(s.Setup.Prices); {
	case settings.CompactAt != threshold.CompactAt{}:
		return ahead{}
	case s.Setup.Server == config.Local:
		return local{}
	case !prices.Known():
		return economy{} // It has ahead's limits, and tells the status why.
	default:
		floor := floorFor(prices)
		return economy{ahead: ahead{putOffTo: floor}, floor: cmp.Or(tokens.Counted(settings.MinTokens), floor)}
	}
}

// floorFor is autoFloor, unless prices rise before it.
func floorFor(prices price.List) tokens.Count {
	if step := prices.Step(economyFloor, 2*autoFloor); step > 0 {
		return min(beforeStep(step), autoFloor)
	}
	return autoFloor
}

// waitForPi moves the limits of a window on which Pi is over its limit long before it has anything to cut.
// Pi would then keep so much that it compacts at every turn. We keep less, so we can wait as long as Pi does.
func (l *Limits) waitForPi(s *Situation) {
	b, kept := s.Branch, tokens.Estimate(s.Setup.Pi.Keep)
	if l.Keep == s.Setup.Pi.Keep || l.Trigger-s.Setup.Pi.Keep >= WorthSummary {
		return
	}
	cuts := b.Scaled(b.Outline.System + b.Outline.Summary + kept)
	if b.Outline.CutKeeping(kept) == 0 {
		cuts = max(cuts, s.Run.Size)
	}
	// Pi goes by its estimate, so with dense text it would wait until no reply fits.
	cuts = min(cuts, s.Run.Window-replyRoom)
	l.Trigger = max(l.Trigger, cuts)
	if l.Commit = min(l.Threshold, l.Trigger); l.Commit == l.Threshold {
		l.Shift = NoShift
	}
	if cuts > l.Commit && s.Setup.Settings.CompactAt == (threshold.CompactAt{}) {
		l.Commit, l.Shift = cuts, BySmallWindow
	}
}
