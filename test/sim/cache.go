package sim

import (
	"fmt"

	"pi-compact-ahead/policy/protocol"
)

// keptRequest is one of the agent's requests, with all that it held.
type keptRequest struct {
	protocol.KeptRequest
	base *entry
	held []piece
}

func (m Model) ref() protocol.ModelRef {
	return protocol.ModelRef{Provider: "sim", ID: fmt.Sprint(m.Window, m.Drift, m.Silent, m.Caches, m.Virtual, m.Tariff, m.Warmed)}
}

func (m Model) bill(at int64, size int) *protocol.Billed {
	if m.Caches {
		return &protocol.Billed{At: at, CacheRead: size}
	}
	return &protocol.Billed{At: at, Input: size}
}

// keep notes the request that is about to go out.
func (w *world) keep(size int) *keptRequest {
	kept := &keptRequest{base: w.base}
	kept.Leaf, kept.Model, kept.Tokens = w.branch[len(w.branch)-1].ID, w.model.ref(), size
	kept.Cached = w.model.bill(w.now, size).CacheRead
	for _, e := range w.branch[w.start():] {
		if e.size() > 0 {
			kept.held = append(kept.held, piece{message: e, edit: e.edit, to: 1, of: 1})
		}
	}
	return kept
}

func (k *keptRequest) about() *protocol.KeptRequest {
	if k == nil {
		return nil
	}
	return &k.KeptRequest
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
	w.check.require(kept != nil && kept.Leaf == action.FromCache, contract, "Summarize names a request that is not kept")
	w.check.require(w.model.Caches && kept.Model == w.model.ref(), contract, "the request is not in this model's cache")
	r.resent, r.base, r.fits = kept, kept.base, kept.Tokens+summarizerPrompt <= w.model.Window
	if r.base != nil {
		r.input = r.base.Tokens
	}
	for _, p := range kept.held {
		if p.message.depth <= w.find(action.Last).depth {
			r.given, r.input = append(r.given, p), r.input+p.message.size()
		}
	}
	w.link.request = r
}
