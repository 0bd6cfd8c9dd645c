package edit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"pi-compact-ahead/policy/config"
)

// threshold is the one key that may be a lone value or an object.
const threshold = "compactAt"

// write puts a value into a file. If another file caps the threshold, capped says so.
func write(root object, key config.Key, value config.Value, capped bool) {
	root.remove(dotted(key)...)
	parent, name, nested := strings.Cut(key.Name, ".")
	_, isObject := root.get(parent).(*hujson.Object)
	switch {
	case nested:
		was, wasLone := loneThreshold(root)
		inner := root.section(parent)
		if wasLone && parent == threshold {
			spellOut(inner, was, capped)
		}
		inner.put(encode(value.JSON), name)
	case key.Name == threshold && isObject: // It may hold minTokens.
		spellOut(root.section(parent), value, capped)
	default:
		root.put(encode(value.JSON), key.Spellings()...)
	}
}

// erase takes a key out of a file, and says whether it was there.
func erase(root object, key config.Key) bool {
	wasDotted := root.remove(dotted(key)...)
	return eraseNested(root, key) || wasDotted
}

// dotted lists the names with a dot under which a file's top level may hold a key.
func dotted(key config.Key) []string {
	switch {
	case key.Name == threshold:
		return []string{"compactAt.percent", "compactAt.tokens"}
	case strings.Contains(key.Name, "."):
		return []string{key.Name}
	default:
		return nil
	}
}

func eraseNested(root object, key config.Key) bool {
	parent, name, nested := strings.Cut(key.Name, ".")
	members, isObject := root.get(parent).(*hujson.Object)
	switch {
	case !nested && (key.Name != threshold || !isObject):
		return root.remove(key.Spellings()...)
	case !isObject:
		was, wasLone := loneThreshold(root)
		half := "compactAt.tokens"
		if was.Tokens == config.NoCap {
			half = "compactAt.percent"
		}
		return wasLone && half == key.Name && root.remove(parent)
	}
	names := []string{name}
	if !nested {
		names = []string{"percent", "tokens"}
	}
	removed := object{members}.remove(names...)
	if len(members.Members) == 0 {
		root.remove(parent)
	}
	return removed
}

func loneThreshold(root object) (config.Value, bool) {
	lone, _ := root.get(threshold).(hujson.Literal)
	value, err := config.Key{Name: threshold}.Read(lone.String())
	return value, err == nil
}

// spellOut writes a lone compactAt as the members of an object.
func spellOut(compactAt object, lone config.Value, capped bool) {
	compactAt.put(encode(lone.Percent), "percent")
	if lone.Tokens != config.NoCap || capped {
		compactAt.put(encode(lone.Tokens), "tokens")
	} else {
		compactAt.remove("tokens")
	}
}

func encode(value any) hujson.ValueTrimmed {
	switch v := value.(type) {
	case bool, int, float64:
		return hujson.Literal(fmt.Sprint(v))
	case []string:
		list := &hujson.Array{}
		for i, entry := range v {
			list.Elements = append(list.Elements, hujson.Value{BeforeExtra: slices.Repeat(hujson.Extra(" "), min(i, 1)), Value: hujson.String(entry)})
		}
		return list
	default:
		return hujson.String(fmt.Sprint(v))
	}
}
