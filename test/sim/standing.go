package sim

import "pi-compact-ahead/test/fakepi"

// layer is a summary that has taken the place of all before first, on top of the one that an undo brings back.
// The nil layer is the whole conversation.
type layer struct {
	text  string
	first *entry
	under *layer
}

func (l *layer) start() int {
	if l == nil {
		return 0
	}
	return l.first.Depth
}

func (l *layer) size() int {
	if l == nil {
		return 0
	}
	return fakepi.Tokens(l.text)
}

// named finds a summary among this layer and those under it.
func (l *layer) named(text string) *layer {
	for l != nil && l.text != text {
		l = l.under
	}
	return l
}

// standing is what the user has been promised as of an entry. The checkers work it
// out from what the user did, and it follows /tree and restarts because entries hold it.
type standing struct {
	// top is what the model must see, and inPi what it would without us.
	top, inPi *layer
	// undone is what redo would put back, the last first, and undoneInPi the same without the pending change.
	undone, undoneInPi []*layer
	// since is the entry that put top in force.
	since *entry
	// pending is the newest change until Pi has stored it, and prepared the user's edit of a summary that is not in force yet.
	pending, prepared *change
	// undo is the last change to the context, if that was an undo.
	undo *change
	// dropped is the last change that was given up, at the entry droppedAt.
	dropped   *change
	droppedAt *entry
}

// change is an undo, a redo or an edit that was accepted.
type change struct {
	command string
	// without is what the model would see without an undo, and without those just before it.
	without *layer
	// summary is a prepared one, as edited.
	summary *summary
	// witness is the machine that accepted the change or, once it is dropped, that saw that.
	witness *link
	// toldBy is the last machine to have told of its end.
	toldBy *link
	// sent says that a request has carried it, and told that the user knows of its end.
	sent, told bool
}

var untouched = &standing{}

func (w *world) standing() *standing {
	if leaf := w.Leaf(); leaf != nil {
		return w.of(leaf).standing
	}
	return untouched
}

// amend gives the newest entry a standing of its own.
func (w *world) amend() *standing {
	leaf := w.of(w.Leaf())
	leaf.standing = new(*leaf.standing)
	return leaf.standing
}

// promised is the messages that the model must see.
func (w *world) promised() []*entry { return w.Branch[w.standing().top.start():] }
