package scenario

import (
	"slices"
	"strings"

	"pi-compact-ahead/policy/protocol"
)

const globalFile, projectFile = "compact-ahead.json", ".pi/compact-ahead.json"

// saveConfig writes a file, at its place in the order in which the loader reads them.
func (p *Pi) saveConfig(action protocol.SaveConfig) {
	file := protocol.ConfigFile{Path: action.Path, Format: protocol.OwnConfig, Project: strings.HasPrefix(action.Path, ".pi/")}
	writes(file)(p, arguments{text: string(action.Data)})
	order := []string{"auto-compact.json", globalFile, ".pi/auto-compact.json", projectFile}
	slices.SortStableFunc(p.setup.Files, func(a, b protocol.ConfigFile) int {
		return slices.Index(order, a.Path) - slices.Index(order, b.Path)
	})
}

func (p *Pi) configRead() protocol.Event {
	return protocol.ConfigRead{Setup: p.setup, GlobalFile: globalFile, ProjectFile: projectFile, Trusted: true}
}
