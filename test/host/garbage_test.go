package host_test

import (
	"encoding/json"
	"fmt"
	"math"

	"pgregory.net/rapid"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/test/host"
	"pi-compact-ahead/wasm/wire"
)

const goodSummary = "## Goal\nx\n## Progress\n## Next Steps\ny"

// garbage is well-formed events that make no sense together. Their ids come
// from a small set, so that they often refer to each other.
var garbage = rapid.Custom(func(t *rapid.T) []call {
	// Without a configuration, the machine would ignore most of the rest.
	first := protocol.Input{Window: 200_000, Event: configured(t)}
	inputs := append([]protocol.Input{first}, rapid.SliceOfN(rapid.Custom(input), 30, 80).Draw(t, "inputs")...)
	calls := make([]call, len(inputs))
	for i, in := range inputs {
		request, err := host.EncodeInput(in)
		if err != nil {
			t.Fatal(err)
		}
		calls[i] = call{wire.Step, request}
	}
	return calls
})

func oneOf[T any](t *rapid.T, values ...T) T { return rapid.SampledFrom(values).Draw(t, "") }

func usually(t *rapid.T) bool   { return oneOf(t, true, true, true, true, true, false) }
func entryID(t *rapid.T) string { return fmt.Sprint(rapid.IntRange(0, 12).Draw(t, "entry")) }
func actionID(t *rapid.T) int   { return rapid.IntRange(0, 6).Draw(t, "action") }
func stop(t *rapid.T) string    { return oneOf(t, "stop", "toolUse", "stop", "error", "aborted", "") }

func size(t *rapid.T) int {
	return oneOf(t, 9000, 30_000, 85_000, 120_000, 190_000, 100, 0, -1, math.MaxInt64, math.MinInt64)
}

func input(t *rapid.T) protocol.Input {
	in := protocol.Input{
		Now: int64(size(t)), Window: oneOf(t, 200_000, 200_000, 64_000, size(t)), Whole: rapid.IntRange(0, 15).Draw(t, "whole") == 15,
		Entries: rapid.SliceOfN(rapid.Custom(entry), 0, 3).Draw(t, "entries"), Event: event(t),
	}
	if usually(t) {
		in.Tokens = new(size(t))
	}
	return in
}

func entry(t *rapid.T) protocol.Entry {
	kind := oneOf(t, protocol.EntryUser, protocol.EntryAssistant, protocol.EntryToolResult, protocol.EntryStored)
	if !usually(t) {
		kind = oneOf(t, protocol.EntryEdit, protocol.EntryCompaction, protocol.EntrySystem, protocol.EntryMessage,
			protocol.EntryOther, "unheard of", protocol.EntryDoomMarker)
	}
	return protocol.Entry{
		ID: entryID(t), Kind: kind, Tokens: size(t), Stop: stop(t), Calls: oneOf(t, 0, 1, 2, -1), Reported: size(t), Ref: entryID(t),
		System: size(t), Before: size(t), At: int64(size(t)), Summary: goodSummary, Data: data(t),
	}
}

func data(t *rapid.T) json.RawMessage {
	by := oneOf(t, stored.ByAhead, stored.ByLadder, stored.ByNow, stored.ByPieces, "nobody")
	return oneOf(t,
		stored.Entry{Checkpoint: &stored.Checkpoint{
			Coverage: stored.Coverage{Base: oneOf(t, "", entryID(t)), Through: entryID(t)},
			Summary:  goodSummary, By: by, Pass: oneOf(t, 0, 1, 2, 3, 4), CommitWhenReady: !usually(t),
		}},
		stored.Entry{Note: &stored.Note{Compaction: entryID(t), By: by, BudgetTokens: size(t), WaitedMs: new(int64(size(t)))}},
		stored.Entry{Enabled: new(usually(t))},
		stored.Entry{Committed: &stored.Committed{By: by}},
		stored.Entry{},
	).Encode()
}

func configured(t *rapid.T) protocol.Configured {
	text := fmt.Sprintf(`{"strategy": %q, "background": %q, "model": "acme/mini"}`,
		oneOf(t, "ahead", "ladder", "settle"), oneOf(t, "overlap", "idle"))
	return protocol.Configured{
		Host:  protocol.Host{Drafts: usually(t), Bills: usually(t), UI: usually(t)},
		Pi:    protocol.PiSettings{Enabled: usually(t), ReserveTokens: oneOf(t, 16_384, size(t)), KeepRecentTokens: oneOf(t, 20_000, size(t))},
		Files: []protocol.ConfigFile{{Path: "auto-compact.json", Format: protocol.OwnConfig, Size: int64(len(text)), Data: []byte(text)}},
	}
}

func event(t *rapid.T) protocol.Event {
	summarized := protocol.Summarized{ID: actionID(t), Text: goodSummary, Stop: stop(t), Overflow: !usually(t)}
	return oneOf[protocol.Event](t,
		protocol.TurnStarted{}, summarized, protocol.TurnEnded{Stop: stop(t), Edited: []string{entryID(t)}},
		protocol.Commanded{Args: oneOf(t, "status", "now", "now focus", "preview", "history", "pin x", "unpin 1", "off", "on")},
		protocol.PiCompacting{Reason: oneOf(t, protocol.ReasonOverflow, protocol.ReasonThreshold, protocol.ReasonManual), FirstKept: entryID(t)},
		protocol.Settled{Idle: usually(t)}, protocol.BranchChanged{}, protocol.Prompted{Tokens: size(t)},
		protocol.Surveyed{ID: actionID(t)}, protocol.WaitAborted{}, protocol.PiCompactionFailed{}, protocol.RecordBuilt{ID: actionID(t)},
		protocol.CompactReturned{ID: actionID(t), Error: oneOf(t, "", "Nothing to compact", "500")},
		protocol.ModelFound{Model: protocol.ModelRef{Provider: "acme", ID: "mini"}, Known: true, Authorized: true, Window: size(t)},
		configured(t), summarized,
	)
}
