package record

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"pi-compact-ahead/policy/base/excerpt"
)

const (
	maxPathBytes = 400
	// maxPaths is how many paths of each kind are always remembered.
	maxPaths = 4096
)

// files collects the paths that Pi's file tools touched.
type files struct{ modified, read pathSet }

func isFileTool(tool string) bool { return tool == "read" || tool == "write" || tool == "edit" }

func (f *files) add(tool, path string) {
	if path == "" {
		return
	}
	switch tool {
	case "write", "edit":
		f.modified.touch(path)
		delete(f.read.lastUse, path)
	case "read":
		if _, modified := f.modified.lastUse[path]; !modified {
			f.read.touch(path)
		}
	}
}

func (f *files) lists(budget excerpt.Cost) (modified, read fileList) {
	return f.modified.list(budget), f.read.list(budget)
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

// pathSet remembers the most recently used paths.
type pathSet struct {
	lastUse    map[string]int
	uses       int
	overflowed bool
}

func (s *pathSet) touch(path string) {
	if s.lastUse == nil {
		s.lastUse = map[string]int{}
	}
	s.uses++
	s.lastUse[path] = s.uses
	if len(s.lastUse) > 2*maxPaths {
		for _, old := range s.newestFirst()[maxPaths:] {
			delete(s.lastUse, old)
		}
		s.overflowed = true
	}
}

func (s *pathSet) newestFirst() []string {
	return slices.SortedFunc(maps.Keys(s.lastUse), func(a, b string) int { return s.lastUse[b] - s.lastUse[a] })
}

func (s *pathSet) list(budget excerpt.Cost) fileList {
	list := fileList{paths: s.newestFirst(), total: len(s.lastUse), overflowed: s.overflowed}
	list.paths = list.paths[:list.within(budget)]
	return list
}

// fileList is the newest paths of one kind.
type fileList struct {
	paths []string
	// total counts all paths, and is too low if the set overflowed.
	total      int
	overflowed bool
}

// within is how many of the paths limit pays for.
func (l fileList) within(limit excerpt.Cost) int {
	for i, path := range l.paths {
		if limit -= excerpt.Measure(path) + excerpt.Measure("\n"); limit < 0 {
			return i
		}
	}
	return len(l.paths)
}
