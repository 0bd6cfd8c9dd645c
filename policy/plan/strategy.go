package plan

import (
	"cmp"

	"pi-compact-ahead/policy/base/threshold"
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/memory/record"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/work/summary"
)

// A strategy says when to summarize and when to commit. All else is the same
// for each: switches, tries, /auto-compact now, and how a commit reaches Pi.
//
// To add one, write a file like ahead.go and list it in strategyFor. Its name
// goes into config.Strategies, the key "strategy", the schema and stored.Origin.
// Package view shows it from its Limits.
type strategy interface {
	// limits places the strategy's sizes for the active model.
	limits(s *Situation) Limits
	// nextSummary says what to summarize at the present size, or why nothing.
	nextSummary(s *Situation, r *rules, next prospect) (proposal, SummaryWait)
}

func strategyFor(s *Situation) strategy {
	switch s.Setup.Settings.Strategy {
	case config.Auto:
		return automatic(s)
	case config.Settle:
		return settle{}
	case config.Ladder:
		return ladder{}
	case config.Economy:
		return economy{floor: cmp.Or(tokens.Counted(s.Setup.Settings.MinTokens), economyFloor)}
	default:
		return ahead{}
	}
}

// Wish is what a strategy wants, whatever the switches, tries and routes say.
type Wish struct {
	Limits Limits
	// Summary leaves Keep verbatim, and must newly cover Least.
	Summary     summary.Request
	Keep, Least tokens.Count
	// These say what is due: that summary, the checkpoint's commit, or a compaction by Pi.
	Summarize, Commit, AskPi bool
}

// WishOf runs the stages of [Decide] that need only sizes and prices, for package whatif.
func WishOf(s *Situation) Wish {
	r := rulesFor(s)
	if r.off = On; r.OutOfReach {
		r.off = WindowTooSmall
	}
	next := foresee(s, r, pause{}, s.Branch.Checkpoint, false)
	wanted, wait := wantedSummary(s, r, next, nil)
	return Wish{r.Limits, wanted.Request, wanted.keep, wanted.least, wait == SummaryDue, next.wait == CommitDue, next.byPi}
}

// proposal is a summary that a strategy wants.
type proposal struct {
	summary.Request
	// keep is how much the cut leaves verbatim, and least how much it must newly cover.
	keep, least tokens.Count
}

// Limits are the sizes that matter for the active model.
type Limits struct {
	// Origin marks the strategy's compactions.
	Origin stored.Origin
	// Threshold is the strategy's own limit, and Tier what decided it.
	Threshold tokens.Count
	Tier      string
	// OutOfReach says that the context can never pass Threshold.
	OutOfReach bool
	// Trigger is where Pi compacts by itself.
	Trigger tokens.Count
	// Commit is where we compact, and Shift why that is not Threshold.
	Commit tokens.Count
	Shift  Shift
	// Shown is the one threshold that the user is told of.
	Shown tokens.Count
	// Keep is the retained window: Pi's, or less on a small window.
	Keep tokens.Count
	// RecordBudget is the most that a new record may hold.
	RecordBudget tokens.Count

	// PiSummarizes says that nothing is prepared: Pi is asked to compact once a run ends above Threshold.
	PiSummarizes bool
	// Start is where a single summary is prepared.
	Start tokens.Count
	// Passes is where each of several summaries is prepared, if there are several. NextPass counts from 1.
	// Only the last is committed, or one that the model has called ready.
	Passes   []tokens.Count
	NextPass int
	// BetweenRuns is set for a local server. A run that ends above it is followed by a compaction.
	// It moves with the size of the last runs, and Soonest is the least that it can be.
	BetweenRuns, Soonest tokens.Count
	// Economy is set where prices decide.
	Economy *Economy
}

// Shift is why a compaction comes elsewhere than at the threshold.
type Shift int

// The shifts.
const (
	NoShift       Shift = iota
	ByPiTrigger         // Pi would compact sooner
	ByLargeKeep         // Pi keeps so much that too little would be freed
	ByLargePrompt       // the system prompt takes so much of the room
	BySmallWindow       // Pi has nothing to cut any sooner
)

// Cramped says that Pi's settings leave it next to nothing to compact on this window.
func (l *Limits) Cramped() bool { return l.Trigger-l.Keep < WorthSummary }

// nearTrigger is the size from which one run may well reach Pi's trigger.
func (l *Limits) nearTrigger() tokens.Count { return l.Trigger - min(l.Keep, l.Trigger/8) }

// latest is Commit, before prices bring it forward.
func (l *Limits) latest() tokens.Count {
	if l.Economy == nil {
		return l.Commit
	}
	return l.Economy.Latest
}

// limitsAt fills in what follows from a threshold.
func limitsAt(s *Situation, at tokens.Count) Limits {
	l := Limits{Threshold: at, Trigger: max(0, s.Run.Window-s.Setup.Pi.Reserve), Keep: s.Setup.Keep(s.Run.Window)}
	l.Commit, l.Shown = min(at, l.Trigger), at
	if l.Commit < at {
		l.Shift = ByPiTrigger
	}
	l.RecordBudget = tokens.Count(record.Budget(int(at)))
	if configured := s.Setup.Settings.CarryTokens; configured != nil {
		l.RecordBudget = tokens.Counted(*configured)
	}
	return l
}

// tierLimits are the limits at the threshold that fits the window, or that the user has set.
func tierLimits(s *Situation) Limits {
	tier := threshold.For(int(s.Run.Window), s.Setup.Settings.CompactAt)
	l := limitsAt(s, tokens.Count(tier.Tokens))
	l.Tier, l.OutOfReach = tier.Label, l.Threshold >= s.Run.Window
	return l
}
