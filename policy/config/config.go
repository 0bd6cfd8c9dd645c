// Package config turns the user's configuration files into the settings for a model.
//
// JSON and YAML are parsed into the same tree, from which each row of the table in keys.go is read on its own. So a
// mistake costs only that setting, and both formats accept the same spellings. Those are frozen: users' files
// rely on each one, and every new one would have to be kept for good too.
package config

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pi-compact-ahead/policy/protocol"
)

// Config is what the files say, merged. The zero Config is all defaults.
type Config struct {
	top layer
	// planning is DoomPi's choice for its planning subagents.
	planning layer
	// doomPiLadder is the path of a DoomPi file that has an autocompact block.
	doomPiLadder string
	clashes      []clash
	answers      map[question]bool
	flag         flag
	// local says that the active model is known to be on a local server.
	local bool
}

// Check reads a file by itself, and returns nil unless all of it is refused. A host calls it where a trap costs nothing.
func Check(file protocol.ConfigFile) *protocol.Refusal {
	_, refusal := parse(file)
	if refusal == nil {
		load([]protocol.ConfigFile{file}, false)
	}
	return refusal
}

// load merges files, given lowest priority first. It also returns a one-line message for each mistake, up to a
// limit for each file. Whatever is not mistaken still applies. Namesake says that another extension has our command's name.
func load(files []protocol.ConfigFile, namesake bool) (Config, []string) {
	var (
		c        Config
		sources  []*source
		planning []field
	)
	for _, file := range files {
		// In some working directories the project's file is the global one.
		if slices.ContainsFunc(sources, func(s *source) bool { return s.Path == file.Path && s.Format == file.Format }) {
			continue
		}
		src := &source{ConfigFile: file}
		sources = append(sources, src)

		tree, refusal := parse(file)
		switch root := (field{Node: tree, source: src}); {
		case refusal != nil:
			src.report(refusal.Line, "%s. The whole file is ignored.", clip(refusal.Cause, maxText/2))
		case file.Format == protocol.Consents:
			c.answers = readAnswers(root)
		case src.shared():
			modes := root.section("modes")
			if block := modes.section("autocompact"); block.path != "" {
				c.doomPiLadder = file.Path
				c.top.read(block, inBlock, "")
			}
			if modes.Kind == yaml.MappingNode {
				planning = append(planning, modes.section("planning"))
			}
		default:
			found, clashes := findClash(root, namesake, files)
			if src.clashes = clashes; clashes {
				c.clashes = append(c.clashes, found)
			}
			if clashes && found.doubtful { // Its values may be right for the other extension, so the one notice is enough.
				root.source = &source{ConfigFile: file}
			}
			if !clashes || !found.ignored {
				c.top.read(root, inFile, "")
			}
		}
	}
	// The planning section is another package's, so its mistakes concern us only when we would use it.
	if !c.top.choosesSummarizer() && c.mayUseLadder() {
		for _, section := range planning {
			c.planning.read(section.section("subagents"), inPlanning, "")
		}
	}

	problems := c.clashNotice(files, namesake)
	for _, src := range sources {
		problems = append(problems, src.messages()...)
	}
	return c, problems
}

func parse(file protocol.ConfigFile) (*yaml.Node, *protocol.Refusal) {
	text := decode(file.Data)
	switch size := max(file.Size, int64(len(file.Data))); {
	case file.Refusal != nil:
		return nil, file.Refusal
	case file.Error != "":
		return nil, refuse(0, "it cannot be read: %s", file.Error)
	case size > MaxFileBytes:
		return nil, refuse(0, "it has %d bytes, over the limit of %d (1 MB)", size, MaxFileBytes)
	case strings.Contains(text, "\x00"):
		return nil, refuse(0, "it holds NUL characters (save it as UTF-8)")
	case file.Format == protocol.DoomPiConfig:
		return parseYAML(text)
	default:
		return parseJSON(text)
	}
}

// notText is what decode puts in place of bytes that are not valid text.
const notText = '\uFFFD'

func decode(data []byte) string {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))
}

func refuse(line int, format string, args ...any) *protocol.Refusal {
	return &protocol.Refusal{Line: line, Cause: fmt.Sprintf(format, args...)}
}
