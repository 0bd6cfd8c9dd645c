package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxListEntries bounds the patterns that a model is matched against.
const maxListEntries = 200

// field is a value together with where it stands, so that it can report its own mistakes.
type field struct {
	*node
	source *source
	path   string // such as overrides[0].tokens; empty for the whole file
}

// object reads an object that is wholly ours: any other key is a mistake.
func (f field) object(known keys) {
	names := slices.Sorted(maps.Keys(known))
	allowed := join(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "$schema" }), "and")
	if f.kind != objectNode && f.kind != nullNode {
		f.reject("an object; its keys are " + allowed)
		return
	}
	for _, m := range f.members {
		if known[m.key] != nil {
			continue
		}
		hint := ""
		if !f.source.full() {
			hint = suggest(m.key, names)
		}
		f.source.report(m.line, "unknown key %q is ignored.%s The keys are %s.", clip(f.child(m).path, maxQuoted), hint, allowed)
	}
	f.section(known)
}

// section reads our keys from an object that other packages share. A null value is as good as none.
func (f field) section(known keys) {
	if f.kind != objectNode && f.kind != nullNode {
		f.reject("an object")
		return
	}
	last := map[string]member{}
	for _, m := range f.members {
		if known[m.key] == nil {
			continue
		}
		if earlier, ok := last[m.key]; ok && !earlier.value.sameScalar(m.value) {
			f.source.report(m.line, "%s is set twice, also on line %d. The later one is used.", f.child(m).path, earlier.line)
		}
		last[m.key] = m
	}
	for _, m := range f.members {
		if last[m.key] == m && m.value.kind != nullNode {
			known[m.key](f.child(m))
		}
	}
}

func (f field) has(key string) bool {
	return slices.ContainsFunc(f.members, func(m member) bool { return m.key == key })
}

func (f field) sets(key string) bool {
	return slices.ContainsFunc(f.members, func(m member) bool { return m.key == key && m.value.kind != nullNode })
}

func (f field) child(m member) field {
	path := m.key
	if f.path != "" {
		path = f.path + "." + m.key
	}
	return field{node: m.value, source: f.source, path: path}
}

// list returns the entries of a list. A lone value of the entries' kind is a list of one.
func (f field) list(must string, entryKind kind) ([]field, bool) {
	switch {
	case f.kind == entryKind:
		return []field{f}, true
	case f.kind != listNode:
		f.reject(must)
		return nil, false
	case len(f.items) > maxListEntries:
		f.report("%s has %d entries, over the limit of %d. It is ignored.", f.path, len(f.items), maxListEntries)
		return nil, false
	}
	entries := make([]field, len(f.items))
	for i, item := range f.items {
		entries[i] = field{node: item, source: f.source, path: fmt.Sprintf("%s[%d]", f.path, i)}
	}
	return entries, true
}

func (f field) reject(must string) {
	f.report("%s is %s, but must be %s. It is ignored.", cmp.Or(f.path, "the file"), f.describe(), must)
}

func (f field) report(format string, args ...any) { f.source.report(f.line, format, args...) }

// suggest offers the name that key is probably a slip for, if any.
func suggest(key string, names []string) string {
	key = strings.ToLower(clip(key, maxQuoted))
	hint, fewest := "", len(key)/3+1
	for _, name := range names {
		if edits := levenshtein.ComputeDistance(key, strings.ToLower(name)); edits < fewest {
			hint, fewest = fmt.Sprintf(" Did you mean %q?", name), edits
		}
	}
	return hint
}
