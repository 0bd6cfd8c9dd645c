package config

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// layer holds the values that are set at the top level, or in one override, under the names of their keys.
type layer map[string]setting

// setting is a valid value, and the path of the file that it comes from.
type setting struct {
	value any
	file  string
}

func (l layer) has(name string) bool { return l[name].value != nil }

func (l layer) choosesSummarizer() bool { return l.has("summarizer") || l.has("thinking") }

func (l layer) applyTo(d *draft) {
	override, _ := l["model"].value.(string)
	for name, set := range l {
		d.from[name] = origin{set.file, override}
	}
	for _, k := range keys {
		if k.apply != nil && l.has(k.Name) {
			k.apply(d, l[k.Name].value)
		}
	}
}

// read lays an object, whose keys begin with prefix, over what earlier files said. A null value is as good as none.
func (l *layer) read(object field, at place, prefix string) {
	names := namesIn(at, prefix)
	var ours, dotted []member
	for _, m := range object.members("an object; its keys are " + join(names, "and")) {
		switch k, known := keyIn(at, prefix+m.name); {
		case known && strings.Contains(m.name, "."):
			dotted = append(dotted, m)
		case known:
			m.name = k.Name
			ours = append(ours, m)
		case at != inPlanning && (at != inFile || prefix+m.name != "$schema" && (prefix != "" || !object.source.clashes)):
			object.reportUnknown(m, names)
		}
	}
	// A key such as compactAt.tokens refines what compactAt says, wherever it stands.
	ours, dotted = latest(ours), latest(dotted)
	for _, m := range slices.Concat(ours, dotted) {
		if k, _ := keyIn(at, prefix+resolve(m.key).Value); !isNull(m.value.Node) {
			l.readKey(k, m.value, at)
		}
	}
	for _, m := range dotted {
		parent, name, _ := strings.Cut(m.name, ".")
		for _, outer := range ours {
			if outer.name == parent && outer.value.Kind == yaml.MappingNode && slices.ContainsFunc(outer.value.members(""), func(inner member) bool {
				return inner.name == name && !sameScalar(inner.value.Node, m.value.Node)
			}) {
				m.value.report("is set twice, also inside " + parent + ". This one is used.")
			}
		}
	}
}

func (l *layer) readKey(k key, f field, at place) {
	switch {
	case k.read != nil:
		if value, err := k.read(f); f.accepts(err, k.Allowed) {
			l.set(k.Name, value, f)
		}
	case k.entries != 0:
		if entries, err := f.list(f.Kind == yaml.MappingNode); f.accepts(err, "a list of objects, each with a model pattern") {
			l.set(k.Name, readOverrides(entries, k.entries), f)
		}
	case k.alone != nil && f.Kind == yaml.ScalarNode:
		if name, err := k.alone(f); f.accepts(err, k.Allowed) {
			l.readThreshold(mustKey(name), f)
		}
	default:
		l.read(f, at, k.Name+".")
	}
}

// readThreshold reads a lone compactAt. It is the whole threshold, so the other half is lifted out of its way.
func (l *layer) readThreshold(half key, f field) {
	if value, err := half.read(f); f.accepts(err, half.Allowed) {
		l.set(percentKey, float64(maxPercent), f)
		l.set(tokensKey, NoCap, f)
		l.set(half.Name, value, f)
	}
}

func (l *layer) set(name string, value any, from field) {
	if *l == nil {
		*l = layer{}
	}
	(*l)[name] = setting{value: value, file: from.source.Path}
	// The threshold comes from the last file that has a say in it.
	if name == percentKey || name == tokensKey {
		(*l)["compactAt"] = setting{file: from.source.Path}
	}
}

func readOverrides(entries []field, at place) (overrides []layer) {
	namesModel := func(m member) bool { return m.name == "model" && !isNull(m.value.Node) }
	for _, entry := range entries {
		var override layer
		override.read(entry, at, "")
		if override.has("model") {
			overrides = append(overrides, override)
		} else if entry.Kind == yaml.MappingNode && !slices.ContainsFunc(entry.members(""), namesModel) {
			entry.report(`needs a model pattern, such as "claude-*". The entry is ignored.`)
		}
	}
	return overrides
}

// latest drops each member whose name comes again, and reports it if the values differ.
func latest(members []member) []member {
	last := map[string]member{}
	for _, m := range members {
		if earlier, ok := last[m.name]; ok && !sameScalar(earlier.value.Node, m.value.Node) {
			as := ""
			if earlier.value.path != m.value.path {
				as = " as " + earlier.value.path
			}
			m.value.source.report(m.key.Line, "%s is set twice, also%s on line %d. The later one is used.", m.value.path, as, earlier.key.Line)
		}
		last[m.name] = m
	}
	return slices.DeleteFunc(members, func(m member) bool { return last[m.name] != m })
}
