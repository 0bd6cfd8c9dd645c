package price

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/branch"
)

func TestACompactionPaysForWhatTheNextRequestMissesOfTheCache(t *testing.T) {
	b := branch.New()
	c := Context{Branch: b.State, Setup: &config.Setup{Prices: protocol.Prices{Base: protocol.Rates{Input: 8, CacheRead: 1, CacheWrite: 11}}}}
	reply := func(id string, billed protocol.Billed) {
		b.Add(protocol.Entry{ID: id, Kind: protocol.EntryAssistant, Stop: protocol.StopDone, Tokens: 20_000, Billed: &billed})
	}
	compact := func(id string) *branch.Row {
		b.Add(protocol.Entry{ID: id, Kind: protocol.EntryCompaction, Ref: "a2", Cost: 0.5})
		return b.Ledger.Last()
	}

	reply("a1", protocol.Billed{Input: 100_000})
	assert.Zero(t, c.Rewrite(100_000), "this provider has cached nothing")
	reply("a2", protocol.Billed{CacheWrite: 100_000})
	first := compact("c1")
	assert.InDelta(t, 0.5+0.2, c.Paid(first), 1e-9, "its 20K are expected to miss")

	second := compact("c2")
	reply("a3", protocol.Billed{CacheRead: 5000, CacheWrite: 45_000})
	assert.InDelta(t, 0.5, c.Paid(first), 1e-9, "no request has held it")
	assert.InDelta(t, 0.5+0.25, c.Paid(second), 1e-9, "the 20K of the last reply were new anyway")
}
