package sim

import (
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/test/fakepi"
)

// keptRequest is one of the agent's requests, with all that it held.
type keptRequest struct {
	*fakepi.Request
	// top is the summary that it had.
	top  *layer
	held []piece
}

// keep notes the request that is about to go out.
func (w *world) keep(request *fakepi.Request) *keptRequest {
	kept := &keptRequest{Request: request, top: w.standing().top}
	kept.held = make([]piece, 0, len(w.promised()))
	for _, e := range w.promised() {
		if e.Size() > 0 {
			kept.held = append(kept.held, piece{message: e, edit: e.Edit, to: 1, of: 1})
		}
	}
	return kept
}

func (k *keptRequest) pieces() []piece {
	if k == nil {
		return nil
	}
	return k.held
}

// summarizeFromCache gives the summarizer what the kept request held, whatever the branch says now.
func (w *world) summarizeFromCache(r *request, action protocol.Summarize) {
	kept := w.link.kept
	w.check.require(w.Link.Kept != nil && kept.Leaf == action.FromCache, contract, "Summarize names a request that is not kept")
	w.check.require(w.model.Caches && kept.Model == w.Setup.Model, contract, "the request is not in this model's cache")
	r.resent, r.base, r.fits = kept, kept.top, kept.Tokens+summarizerPrompt <= w.model.Window
	r.input = r.base.size()
	for _, p := range kept.held {
		if p.message.Depth <= w.Find(action.Last).Depth {
			r.given, r.input = append(r.given, p), r.input+p.message.Size()
		}
	}
	w.link.request = r
}
