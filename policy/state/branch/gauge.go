package branch

import (
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
)

// Below minSample tokens, a provider's fixed overhead says more than its tokenizer does.
const (
	minSample          = 4000
	minScale, maxScale = 0.75, 4.0
)

// ScaleMargin allows for text that is denser than the conversation's average.
const ScaleMargin = 1.15

// Gauge relates Pi's estimates, at four characters a token, to what the provider reports.
type Gauge struct {
	// Scale is the provider's count of the whole context for each token that Pi
	// estimates. It takes in what Pi does not estimate, so it errs high.
	Scale float64

	// density is the same ratio for the messages alone, from the growth between first and last.
	density float64
	// first and last are readings since the last edit or compaction, or zero.
	first, last reading
	// noRecord is the last Scale of a request without a record, and withRecord that of any, had Pi estimated its record too.
	noRecord, withRecord float64
}

type reading struct {
	reported tokens.Count
	estimate tokens.Estimate
}

// Scaled turns one of Pi's estimates into the provider's count.
func (g *Gauge) Scaled(estimate tokens.Estimate) tokens.Count {
	return tokens.Count(float64(estimate) * g.Scale)
}

// calibrate learns from the last reading.
func (g *Gauge) calibrate() {
	if g.first.reported == 0 {
		g.first = g.last
	}
	if g.last.estimate >= minSample {
		g.Scale = min(max(float64(g.last.reported)/float64(g.last.estimate), minScale), maxScale)
	}
	if growth := g.last.estimate - g.first.estimate; growth >= minSample {
		g.density = min(max(float64(g.last.reported-g.first.reported)/float64(growth), 1), maxScale)
	}
}

// calibrateWhole learns from the last reading, whose request had a record of at most this size.
func (g *Gauge) calibrateWhole(record tokens.Count) {
	if g.last.estimate < minSample {
		return
	}
	if g.withRecord = float64(g.last.reported) / float64(g.last.estimate.AsCount()+record); record == 0 {
		g.noRecord = g.withRecord
	}
}

// ScaledWhole is Scaled for an estimate that includes the record. That is much of a small context, so Scale says little about a far larger one.
// It is never under the estimate, which Pi goes by after a compaction.
func (g *Gauge) ScaledWhole(estimate tokens.Estimate) tokens.Count {
	return tokens.Count(float64(estimate) * max(min(g.Scale, max(g.noRecord, g.withRecord)), 1))
}

func (g *Gauge) forgetReadings() { g.first, g.last = reading{}, reading{} }

// LastReported is the size that the provider gave last, or 0 if an edit or a compaction has followed.
func (g *Gauge) LastReported() tokens.Count { return g.last.reported }

// Reported is the context's size as Pi reckons it: the last size that the
// provider gave, plus an estimate of what came since. It fails without one.
func (s *State) Reported() (tokens.Count, bool) {
	return s.last.reported + (s.Outline.Total() - s.last.estimate).AsCount(), s.last.reported > 0
}

// CutKeeping returns a cut that keeps about keep of the provider's tokens. By
// Pi's estimate alone, dense text such as Chinese would keep several times that.
func (s *State) CutKeeping(keep tokens.Count) int {
	return s.Outline.CutKeeping(tokens.Estimate(float64(keep) / s.density))
}

// Weight is the size of the entries between two cuts, in the same measure.
func (s *State) Weight(from, to int) tokens.Count {
	return s.dense(s.Outline.Tokens(from, to))
}

// LargestRun is the most that one of the last few prompts has added to the context, with all that followed it.
func (s *State) LargestRun(prompts int) tokens.Count {
	var largest, added tokens.Estimate
	for i := len(s.Outline.all) - 1; i >= 0 && prompts > 0; i-- {
		n := s.Outline.all[i]
		added += n.tokens
		if largest = max(largest, added); n.kind == protocol.EntryUser {
			added, prompts = 0, prompts-1
		}
	}
	return s.dense(largest)
}
