package record

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/transcript"
)

const (
	// MaxFilesTokens is the most that a list of modified files costs.
	MaxFilesTokens = 4000
	maxPathBytes   = 400
	// maxPaths is how many paths are always remembered. No list can pay for more.
	maxPaths = 4096

	// The list has the form that it has in Pi's own summaries.
	listStart, listEnd = "<modified-files>\n", "\n</modified-files>"
	olderFiles         = "\nFiles modified earlier are not listed."
)

// Files is a [transcript.Reader] that lists the files which Pi's tools have modified, for the end of a summary.
type Files struct {
	limit   excerpt.Cost
	lastUse map[string]int
	uses    int
}

// NewFiles starts a list.
func NewFiles(options protocol.FileList) *Files {
	return &Files{limit: excerpt.Cost(min(options.Tokens, MaxFilesTokens)) * excerpt.Token, lastUse: map[string]int{}}
}

// Wants implements [transcript.Reader].
func (f *Files) Wants(part transcript.Part) transcript.Want {
	return transcript.Want{Part: modifiesFile(part)}
}

func modifiesFile(part transcript.Part) bool {
	return worked(part) && !part.Live && part.Key != "" && (part.Name == "write" || part.Name == "edit")
}

// worked knows the parts that tell of a call that succeeded. A call that a script made has no result.
func worked(part transcript.Part) bool {
	return !part.Failed && (part.Kind == transcript.ToolResult || part.Kind == transcript.ToolCall && part.Nested)
}

// Open implements [transcript.Reader].
func (f *Files) Open(part transcript.Part) {
	if !modifiesFile(part) {
		return
	}
	f.uses++
	f.lastUse[pathLine(part.Key)] = f.uses
	if len(f.lastUse) > 2*maxPaths {
		for _, old := range f.newestFirst()[maxPaths:] {
			delete(f.lastUse, old)
		}
	}
}

// Write implements [transcript.Reader].
func (*Files) Write([]byte) {}

// Finish returns what is to follow the summary.
func (f *Files) Finish() string {
	paths := within(f.newestFirst(), f.limit)
	if len(paths) == 0 {
		return ""
	}
	slices.Sort(paths)
	text := "\n\n" + listStart + escapeStrayClosers(strings.Join(paths, "\n")) + listEnd
	if len(paths) < len(f.lastUse) {
		text += olderFiles
	}
	return text
}

// WithoutFiles is a summary without the lists of files that its writer has copied from the one before.
func WithoutFiles(summary string) string {
	for _, tag := range []string{"read-files", "modified-files"} {
		before, rest, _ := strings.Cut(summary, "\n<"+tag+">\n")
		if _, after, closed := strings.Cut(rest, "</"+tag+">"); closed {
			summary = before + strings.TrimPrefix(after, olderFiles)
		}
	}
	return strings.TrimSpace(summary)
}

// missingFrom lists the files that a summary lacks. Pi lists only those modified since the last summary that was not its own.
func (f *Files) missingFrom(summary string) []*passage {
	if strings.Contains(summary, listEnd+olderFiles) {
		return nil
	}
	_, listed, _ := strings.Cut(summary, listStart)
	known := map[string]bool{}
	for line := range strings.Lines(listed) {
		known[strings.TrimSuffix(line, "\n")] = true
	}
	missing := slices.DeleteFunc(f.newestFirst(), func(path string) bool { return known[path] })
	return list(func(shown int) string {
		return "Modified files that the summary does not list, newest " + strconv.Itoa(shown) + " of " + strconv.Itoa(len(missing)) + ":"
	}, within(missing, f.limit), "\n")
}

func (f *Files) newestFirst() []string {
	return slices.SortedFunc(maps.Keys(f.lastUse), func(a, b string) int { return f.lastUse[b] - f.lastUse[a] })
}

// pathLine puts a path on one line.
func pathLine(path string) string {
	if path = excerpt.Valid(path); len(path) > maxPathBytes {
		const endCost = maxPathBytes / excerpt.MaxBytesPerToken / 3 * excerpt.Token
		path = excerpt.Head(path, endCost) + "…" + excerpt.Tail(path, endCost)
	}
	if strings.ContainsFunc(path, unicode.IsControl) {
		return strconv.Quote(path)
	}
	return path
}
