package branch

import "pi-compact-ahead/policy/protocol"

// task follows which message started the run that is under way.
type task struct {
	// entry is empty between runs.
	entry string
	// byUser says that entry is a prompt, which outranks what extensions add beside it.
	byUser bool
	// begun says that the model has started on it, so later messages only steer.
	begun bool
}

func (t *task) add(entry protocol.Entry) {
	switch entry.Kind {
	case protocol.EntryUser:
		if !t.begun {
			t.entry, t.byUser = entry.ID, true
		}
	case protocol.EntryMessage:
		if !t.begun && !t.byUser {
			t.entry = entry.ID
		}
	case protocol.EntryAssistant:
		switch entry.Stop {
		case protocol.StopDone, protocol.StopAborted:
			*t = task{}
		case protocol.StopToolUse:
			t.begun = true
		default: // Pi may try again, or a new prompt may follow.
			t.begun, t.byUser = false, t.entry != ""
		}
	default:
	}
}

// inHand is the entry, unless it is only a note that some extension has left between runs.
func (t *task) inHand() string {
	if t.begun || t.byUser {
		return t.entry
	}
	return ""
}
