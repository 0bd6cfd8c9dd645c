package sim

import "pi-compact-ahead/policy/protocol"

// window is the selected model's, as Pi sees it. An idle Pi sees the whole of it.
func (w *world) window() int {
	if w.link == nil || w.link.lowered == 0 || w.idle() {
		return w.model.Window
	}
	return w.link.lowered
}

// idle is ctx.isIdle().
func (w *world) idle() bool {
	return (!w.running || w.unannounced) && w.compaction == nil && !w.navigating
}

// restoreWindow is WindowMove.restore.
func (w *world) restoreWindow() (wasLowered bool) {
	if w.link == nil {
		return false
	}
	wasLowered, w.link.lowered = w.link.lowered > 0, 0
	return wasLowered
}

// finishSelecting adds the model_change entry that selecting the lowered copy leaves.
func (w *world) finishSelecting() {
	if w.selecting {
		w.selecting = false
		w.add(protocol.EntryOther, 0)
	}
}

// checkThreshold is Pi's shouldCompact, and the compaction that follows.
func (w *world) checkThreshold(tokens int) {
	if !w.config.PiOff && tokens > w.window()-w.config.reserve() {
		w.compact(&compaction{reason: protocol.ReasonThreshold, hinted: tokens <= w.trigger()})
	}
}
