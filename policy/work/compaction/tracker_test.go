package compaction_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/outbox"
	"pi-compact-ahead/policy/work/compaction"
)

// pi is a tracker on a branch that has a checkpoint.
type pi struct {
	*compaction.Tracker
	branch branch.Writer
	out    *outbox.Box
}

type steps []func(pi)

func (given steps) play() pi {
	b := branch.New()
	b.Add(protocol.Entry{ID: "u1", Kind: protocol.EntryUser, Tokens: 50_000})
	b.Add(protocol.Entry{ID: "u2", Kind: protocol.EntryUser, Tokens: 50_000})
	b.Checkpoint = &stored.Checkpoint{Coverage: b.Outline.Cover(1), Summary: "## Goal", By: stored.ByAhead}
	out := new(outbox.Box)
	p := pi{compaction.NewTracker(b.State, out), b, out}
	for _, step := range given {
		step(p)
	}
	return p
}

func lowering(p pi) { p.LowerWindow(100_000, stored.ByAhead, true) }
func ask(p pi)      { p.Ask(1) }
func restored(p pi) { p.WindowRestored() }
func asLowered(p pi) {
	p.Hold(protocol.PiCompacting{Reason: protocol.ReasonThreshold, Lowered: true}, 1)
}
func atThreshold(p pi)    { p.Hold(protocol.PiCompacting{Reason: protocol.ReasonThreshold}, 1) }
func manually(p pi)       { p.Hold(protocol.PiCompacting{Reason: protocol.ReasonManual, Lowered: true}, 1) }
func handOver(p pi)       { p.HandOver(1) }
func stepAside(p pi)      { p.StepAside() }
func callOff(p pi)        { p.CallOff() }
func standIn(p pi)        { p.StandIn() }
func cancelled(p pi)      { p.Failed(protocol.PiCompactionFailed{Aborted: true}, 100_000) }
func escaped(p pi)        { p.Failed(protocol.PiCompactionFailed{Aborted: true, Escaped: true}, 100_000) }
func fails(p pi)          { p.Failed(protocol.PiCompactionFailed{}, 100_000) }
func nextTurn(p pi)       { p.PiMovedOn(false) }
func runAborted(p pi)     { p.PiMovedOn(true) }
func movesNearby(p pi)    { p.Moved("") }
func movesFarAway(p pi)   { p.Moved("another compaction") }
func knownToReplace(p pi) { p.branch.Neighbour = stored.ReplacesSummary }

func compacts(entry protocol.Entry) func(pi) {
	entry.ID, entry.Kind, entry.Ref = "c1", protocol.EntryCompaction, "u2"
	return func(p pi) {
		p.branch.Add(entry)
		p.Compacted(entry)
	}
}

var (
	piWrites        = compacts(protocol.Entry{})
	neighbourWrites = compacts(protocol.Entry{FromExtension: true})
	oursIsStored    = compacts(protocol.Entry{FromExtension: true, Data: stored.Entry{Committed: &stored.Committed{By: stored.ByAhead}}.Encode()})
)

func TestWhatIsLearnedForTheCycle(t *testing.T) {
	type cycle = compaction.Cycle
	vetoed := cycle{Vetoed: true, VetoedAt: 100_000}
	for name, row := range map[string]struct {
		given steps
		want  cycle
	}{
		"our summary is cancelled":                {steps{atThreshold, handOver, cancelled}, vetoed},
		"our lowering is, before our hook":        {steps{lowering, cancelled}, vetoed},
		"our lowering is, after it":               {steps{lowering, asLowered, stepAside, cancelled}, vetoed},
		"our call is, before our hook":            {steps{ask, cancelled}, vetoed},
		"our call is, after it":                   {steps{ask, manually, stepAside, cancelled}, vetoed},
		"Pi's own compaction is no veto of ours":  {steps{atThreshold, stepAside, cancelled}, cycle{}},
		"nor is one that we never hear of":        {steps{cancelled}, cycle{}},
		"nor /compact after a lowering":           {steps{lowering, manually, stepAside, cancelled}, cycle{}},
		"nor one after a lowering was taken back": {steps{lowering, restored, cancelled}, cycle{}},
		"nor Escape":                                 {steps{lowering, asLowered, handOver, escaped}, cycle{}},
		"nor our own cancelling":                     {steps{lowering, asLowered, callOff, cancelled}, cycle{}},
		"a turn follows a lowering":                  {steps{lowering, nextTurn}, cycle{LoweringMissed: true}},
		"an abort follows it":                        {steps{lowering, runAborted, nextTurn}, cycle{}},
		"a move does":                                {steps{lowering, movesNearby, nextTurn}, cycle{}},
		"another extension's draft does":             {steps{lowering, neighbourWrites, nextTurn}, cycle{}},
		"Pi's summary fails":                         {steps{atThreshold, stepAside, fails}, cycle{PiFailed: true}},
		"after a lowering, which is not tried again": {steps{lowering, asLowered, stepAside, fails}, cycle{PiFailed: true, LoweringMissed: true}},
		"after a lowering that it had missed":        {steps{lowering, nextTurn, atThreshold, stepAside, fails}, cycle{PiFailed: true, LoweringMissed: true}},
		"although it had ours":                       {steps{atThreshold, handOver, fails}, cycle{PiFailed: true, StandingIn: true}},
		"our summary stands in":                      {steps{atThreshold, callOff, standIn, cancelled}, cycle{StandingIn: true}},
		"a move keeps only Pi's failure":             {steps{atThreshold, handOver, fails, movesNearby}, cycle{PiFailed: true}},
		"and not that, past another compaction":      {steps{atThreshold, handOver, fails, movesFarAway}, cycle{}},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, row.want, row.given.play().Status().Cycle) })
	}
}

func TestWhatIsLearnedOfOtherExtensions(t *testing.T) {
	for name, row := range map[string]struct {
		given steps
		want  stored.Neighbour
	}{
		"ours is stored":                          {steps{atThreshold, handOver, oursIsStored}, ""},
		"another's is":                            {steps{atThreshold, handOver, neighbourWrites}, stored.ReplacesSummary},
		"Pi's own is":                             {steps{atThreshold, handOver, piWrites}, stored.DropsSummary},
		"the extension has gone":                  {steps{knownToReplace, atThreshold, stepAside, piWrites}, stored.LeavesSummary},
		"or lets ours through":                    {steps{knownToReplace, atThreshold, handOver, oursIsStored}, stored.LeavesSummary},
		"/compact shows nothing of that":          {steps{knownToReplace, manually, stepAside, piWrites}, stored.ReplacesSummary},
		"nor does a draft":                        {steps{knownToReplace, oursIsStored}, stored.ReplacesSummary},
		"nor a compaction that we had called off": {steps{knownToReplace, atThreshold, callOff, piWrites}, stored.ReplacesSummary},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, row.want, row.given.play().Status().Neighbour) })
	}
}

func TestPiIsNeverLeftWaiting(t *testing.T) {
	returns := func(p pi) { p.Returned(protocol.CompactReturned{ID: 1}) }
	for name, end := range map[string]func(pi){"a turn": nextTurn, "a failure": fails, "a compaction": piWrites, "our call's return": returns} {
		t.Run(name, func(t *testing.T) {
			assert.Contains(t, steps{ask, manually, end}.play().out.Drain(), protocol.Release{})
		})
	}
}

func TestOurCall(t *testing.T) {
	failure := protocol.CompactReturned{ID: 1, Error: "500"}

	p := steps{ask, nextTurn}.play()
	assert.Equal(t, compaction.Asked, p.Status().Phase, "it outlasts another run's turn")
	assert.False(t, p.Returned(protocol.CompactReturned{ID: 2, Error: "500"}))
	assert.True(t, p.Status().Busy, "another call's return does not end it")

	p = steps{lowering, cancelled, ask}.play()
	assert.True(t, p.Returned(failure), "an earlier veto does not excuse its failure")

	p = steps{ask, piWrites}.play()
	assert.True(t, p.Returned(failure))
	assert.Equal(t, compaction.Armed, p.Status().Trigger, "it may be made again after a failure")
}
