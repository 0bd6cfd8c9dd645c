package view

import "pi-compact-ahead/policy/protocol"

// What stays through a compaction is bounded. Outside fullscreen, each redraw writes all of it to the terminal.
const keptRows, keptFullscreenRows = 2000, 5000

func (s *Scene) keptTranscript() protocol.KeepTranscript {
	if s.Setup.Host.Mode != protocol.TUI || !s.Setup.Settings.KeepTranscript {
		return protocol.KeepTranscript{}
	}
	return protocol.KeepTranscript{Rows: keptRows, FullscreenRows: keptFullscreenRows, Note: "Earlier messages are in /tree and /export."}
}
