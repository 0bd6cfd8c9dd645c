package sim

import (
	"strconv"

	"pi-compact-ahead/policy/protocol"
)

// keptRequest is one of the agent's requests, with all that it held.
type keptRequest struct {
	protocol.KeptRequest
	// base is Pi's last compaction, and top the summary that the request had.
	base *entry
	top  *layer
	held []piece
}

func (m Model) ref() protocol.ModelRef {
	flag := func(on bool) string { return strconv.FormatBool(on)[:1] }
	id := strconv.Itoa(m.Window) + " " + strconv.Itoa(m.Drift) + flag(m.Silent) + flag(m.Caches) + flag(m.Virtual) + flag(m.Warmed) + string(m.Tariff)
	return protocol.ModelRef{Provider: "sim", ID: id}
}

func (m Model) bill(at int64, size int) *protocol.Billed {
	if m.Caches {
		return &protocol.Billed{At: at, CacheRead: size}
	}
	return &protocol.Billed{At: at, Input: size}
}

// keep notes the request that is about to go out.
func (w *world) keep(size int) *keptRequest {
	kept := &keptRequest{base: w.base, top: w.standing().top}
	kept.Leaf, kept.Model, kept.Tokens = w.branch[len(w.branch)-1].ID, w.model.ref(), size
	kept.Cached = w.model.bill(w.now, size).CacheRead
	kept.held = make([]piece, 0, len(w.promised()))
	for _, e := range w.promised() {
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
	r.resent, r.base, r.fits = kept, kept.top, kept.Tokens+summarizerPrompt <= w.model.Window
	r.input = r.base.size()
	for _, p := range kept.held {
		if p.message.depth <= w.find(action.Last).depth {
			r.given, r.input = append(r.given, p), r.input+p.message.size()
		}
	}
	w.link.request = r
}
