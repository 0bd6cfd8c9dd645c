package branch

import (
	"slices"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol/stored"
)

// The ledger stays this small however long a conversation runs.
const (
	maxRows    = 40
	maxSamples = 512
)

// Ledger is a branch's history: its sizes, its compactions and its discarded summaries.
type Ledger struct {
	Sizes Series
	// Rows are the newest ones, oldest first.
	Rows []*Row
	// Dropped and DroppedCost account for the rows before those.
	Dropped     int
	DroppedCost float64
	// Cost is that of all rows, as Pi recorded it.
	Cost float64

	last *Row
}

// Row is a compaction or, with Number 0, a discarded summary.
type Row struct {
	Number int
	At     int64
	Cost   float64
	// Reason is why a summary was discarded, and Cause why it failed.
	Reason stored.Reason
	Cause  string
	// Estimated says that Cost is not all as the provider reported it.
	Estimated bool

	By       stored.Origin
	WaitedMs *int64
	// After is an estimate until Measured.
	Before, After tokens.Count
	Measured      bool
	// Reply and Sample count the replies, and the measured ones, that came before.
	Reply, Sample int
	// Request is the place in the bill of the request that follows.
	Request int
}

// Last is the newest compaction, or nil.
func (l *Ledger) Last() *Row { return l.last }

// Witness adds what the branch cannot tell about the newest compaction: why Pi made it, and how long the user waited.
func (s Writer) Witness(by stored.Origin, waitedMs *int64) {
	last := s.Ledger.last
	if last.By == stored.ByOther {
		last.By = by
	}
	last.WaitedMs = waitedMs
}

func (l *Ledger) compact(row Row) {
	row.Number, row.Sample = 1, l.Sizes.Count
	if l.last != nil {
		row.Number += l.last.Number
	}
	l.last = &row
	l.append(l.last)
}

func (l *Ledger) discard(at int64, discarded stored.Discarded) {
	l.append(&Row{At: at, Reason: discarded.Reason, Cause: discarded.Cause, Cost: discarded.Cost, Estimated: discarded.Estimated})
}

func (l *Ledger) append(row *Row) {
	if len(l.Rows) == maxRows {
		l.Dropped++
		l.DroppedCost += l.Rows[0].Cost
		l.Rows = slices.Delete(l.Rows, 0, 1)
	}
	l.Rows, l.Cost = append(l.Rows, row), l.Cost+row.Cost
}

// Series is the context's size at each reply, thinned to peaks as it grows.
type Series struct {
	Peaks []tokens.Count
	// Count is the number of sizes seen.
	Count int

	halvings int
}

// Peak is the index of the peak that the nth size fell in.
func (s *Series) Peak(n int) int { return n >> s.halvings }

func (s *Series) add(size tokens.Count) {
	if s.Peak(s.Count) == maxSamples {
		for i := range maxSamples / 2 {
			s.Peaks[i] = max(s.Peaks[2*i], s.Peaks[2*i+1])
		}
		s.Peaks = s.Peaks[:maxSamples/2]
		s.halvings++
	}
	if i := s.Peak(s.Count); i < len(s.Peaks) {
		s.Peaks[i] = max(s.Peaks[i], size)
	} else {
		s.Peaks = append(s.Peaks, size)
	}
	s.Count++
}
