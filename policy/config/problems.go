package config

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"pi-compact-ahead/policy/protocol"
)

const (
	maxProblemsPerFile = 10
	// The most characters shown of a key or value, of a path, and of what is said about it.
	maxQuoted, maxPath, maxText = 60, 300, 400
)

// source is a file being read, and the mistakes found in it.
type source struct {
	protocol.ConfigFile
	problems []string
	untold   int
	// typed says that this is a command's value, and clashes that the file's unknown keys are told of elsewhere.
	typed, clashes bool
}

// shared says that other packages keep their settings in the file. Those may be secrets, and an alias or a stray
// quote can bring them under our keys, so no message repeats a value from such a file.
func (s *source) shared() bool { return s.Format == protocol.DoomPiConfig }

// report notes a mistake on a line, or in the file as a whole if line is 0.
func (s *source) report(line int, format string, args ...any) {
	if s.full() {
		s.untold++
		return
	}
	s.problems = append(s.problems, s.message(line, fmt.Sprintf(format, args...)))
}

// full says that further mistakes are only counted.
func (s *source) full() bool { return len(s.problems) == maxProblemsPerFile }

func (s *source) messages() []string {
	if s.untold == 0 {
		return s.problems
	}
	total := len(s.problems) + s.untold
	return append(s.problems, s.message(0, fmt.Sprintf("only the first %d of %d mistakes are shown.", len(s.problems), total)))
}

func (s *source) message(line int, text string) string {
	place := clip(s.Path, maxPath)
	if line > 0 {
		place += fmt.Sprintf(", line %d", line)
	}
	if s.typed {
		return printable(clip(strings.TrimSuffix(text, " It is ignored."), maxText))
	}
	return printable(place + ": " + clip(text, maxText) + s.hint(line))
}

// hint names what is hard to see on a line that has a mistake.
func (s *source) hint(line int) string {
	lines := strings.SplitN(decode(s.Data), "\n", line+1)
	if strings.HasPrefix(lines[0], "```") {
		return " Take out the ``` lines around the settings."
	}
	if line < 1 || line > len(lines) {
		return ""
	}
	if strings.ContainsRune(lines[line-1], notText) {
		return " This line has bytes that are not valid text: save the file as UTF-8."
	}
	near := lines[line-1]
	if s.shared() && line > 1 { // YAML notices that a line lacks its colon only on the next.
		near += lines[line-2]
	}
	for _, r := range near {
		if strings.ContainsRune("：，｛｝［］＂", r) {
			return fmt.Sprintf(" The full-width %c is read as text: for punctuation, type %c instead.", r, r-'：'+':')
		}
	}
	if strings.Contains(near, ":\u00a0") && s.shared() {
		return " A no-break space follows a colon: type a plain space instead."
	}
	return ""
}

// printable is needed because a project's file is anyone's, and the message goes to a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unprintable(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func unprintable(r rune) bool { return !unicode.IsGraphic(r) }

// clip shortens text to at most limit characters and an ellipsis.
func clip(text string, limit int) string {
	for i := range text {
		if limit == 0 {
			return text[:i] + "…"
		}
		limit--
	}
	return text
}

// join lists two or more words as a sentence does: "a, b or c".
func join(words []string, conjunction string) string {
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

// suggest offers the name that key is probably a slip for, if any.
func suggest(key string, names []string) string {
	if name := closest(key, names); name != "" {
		return fmt.Sprintf(" Did you mean %q?", name)
	}
	return ""
}

func closest(key string, names []string) string {
	key = strings.ToLower(clip(key, maxQuoted))
	best, fewest := "", len(key)/3+1
	for _, name := range names {
		if edits := levenshtein.ComputeDistance(key, strings.ToLower(name)); edits < fewest {
			best, fewest = name, edits
		}
	}
	return best
}
