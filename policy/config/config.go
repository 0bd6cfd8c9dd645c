// Package config turns the user's configuration files into the settings for a model.
//
// JSON and YAML are parsed into the same tree, from which each setting is read on its own. So a mistake costs
// only that setting, and both formats accept the same spellings.
package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/threshold"
)

// Config is what the files say, merged. The zero Config is all defaults.
type Config struct {
	tuning
	summarizing choice
	// planning is DoomPi's choice for its planning subagents. It is set only where summarizing is not.
	planning choice
	// doomPiLadder says that a DoomPi file has an autocompact block.
	doomPiLadder bool

	disabled       bool
	disabledIn     string
	exclude        []glob
	overrides      []override
	ratios         [3]float64
	timeoutSeconds int
	carryTokens    *int
	noRecall       bool
	noFooter       bool
}

// tuning is what both a file and an override can set. Zero fields are unset.
type tuning struct {
	strategy   Strategy
	compactAt  threshold.CompactAt
	background Background
}

// override tunes the models that match a glob.
type override struct {
	tuning
	models glob
	tokens [3]int
}

// choice says who summarizes. Zero fields are unset.
type choice struct {
	model Summarizer
	// suffix is the thinking level written after the model. It gives way to thinking.
	suffix   string
	thinking string
}

// Load merges files, given lowest priority first. It also returns a one-line message for each mistake, up to a
// limit for each file. Whatever is not mistaken still applies.
func Load(files []protocol.ConfigFile) (Config, []string) {
	var (
		c        Config
		sources  []*source
		planning []field
	)
	for _, file := range files {
		// In some working directories the project's file is the global one.
		if slices.ContainsFunc(sources, func(s *source) bool { return s.path == file.Path && s.format == file.Format }) {
			continue
		}
		src := &source{path: file.Path, format: file.Format, project: file.Project}
		sources = append(sources, src)

		root, err := parse(file)
		switch {
		case err != nil:
			src.refuse(err)
		case file.Format == protocol.DoomPiConfig:
			planning = append(planning, c.readDoomPi(field{node: root, source: src})...)
		default:
			c.readOwn(field{node: root, source: src})
		}
	}
	// The planning section is another package's, so its mistakes concern us only when we would use it.
	if c.summarizing == (choice{}) && c.mayUseLadder() {
		for _, subagents := range planning {
			c.readPlanning(subagents)
		}
	}

	var problems []string
	for _, src := range sources {
		problems = append(problems, src.messages()...)
	}
	return c, problems
}

func parse(file protocol.ConfigFile) (*node, error) {
	if file.Error != "" {
		return nil, errors.New("it cannot be read: " + file.Error)
	}
	if size := max(file.Size, int64(len(file.Data))); size > MaxFileBytes {
		return nil, fmt.Errorf("it has %d bytes, over the limit of %d (1 MB)", size, MaxFileBytes)
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), file.Data)
	if err != nil {
		return nil, err
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))
	switch {
	case strings.Contains(text, "\x00"):
		return nil, errors.New("it holds NUL characters (save it as UTF-8)")
	case file.Format == protocol.DoomPiConfig:
		return parseYAML(text)
	default:
		return parseJSON(text)
	}
}
