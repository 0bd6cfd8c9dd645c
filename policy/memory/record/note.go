package record

import (
	"pi-compact-ahead/policy/protocol/coordination"
	"pi-compact-ahead/policy/protocol/stored"
)

// A note has types of its own, so that a change to the wire cannot change what is stored.

func storedCoordination(s coordination.Snapshot) stored.Coordination {
	note := stored.Coordination{Unavailable: s.Unavailable, PlanPath: s.PlanPath}
	for _, entry := range s.Entries {
		note.Entries = append(note.Entries, stored.Contribution(entry))
	}
	for _, failure := range s.Errors {
		note.Errors = append(note.Errors, stored.Contribution(failure))
	}
	return note
}

func snapshotOf(note stored.Coordination) coordination.Snapshot {
	s := coordination.Snapshot{Unavailable: note.Unavailable, PlanPath: note.PlanPath}
	for _, entry := range note.Entries {
		s.Entries = append(s.Entries, coordination.Contribution(entry))
	}
	for _, failure := range note.Errors {
		s.Errors = append(s.Errors, coordination.Contribution(failure))
	}
	return s
}
