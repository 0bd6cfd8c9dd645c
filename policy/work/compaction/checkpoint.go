package compaction

import (
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
)

// fromCheckpoint is the branch's checkpoint as Pi will store it.
func fromCheckpoint(b *branch.State) protocol.Compaction {
	checkpoint := b.Checkpoint
	compaction := protocol.Compaction{
		Summary:   checkpoint.Summary,
		FirstKept: b.Outline.FirstKept(b.Cut()),
		Details:   stored.Entry{Committed: &stored.Committed{By: checkpoint.By, Cost: checkpoint.Cost}}.Encode(),
	}
	if u := checkpoint.Unbilled; u != nil {
		compaction.Usage = &protocol.Usage{
			Input: u.Input, Output: u.Output, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite,
			TotalTokens: u.TotalTokens, Cost: protocol.Cost(u.Cost),
		}
	}
	return compaction
}
