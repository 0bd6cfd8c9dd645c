package view

import "pi-compact-ahead/policy/protocol"

// What stays through a compaction is bounded. Outside fullscreen, Pi goes over every row at each keystroke.
const keptRows, keptFullscreenRows = 500, 5000

func (s *Scene) keptTranscript() protocol.KeepTranscript {
	if s.Setup.Host.Mode != protocol.TUI || !s.Setup.Settings.KeepTranscript {
		return protocol.KeepTranscript{}
	}
	return protocol.KeepTranscript{Rows: keptRows, FullscreenRows: keptFullscreenRows, Note: "Earlier messages are in /tree and /export."}
}
