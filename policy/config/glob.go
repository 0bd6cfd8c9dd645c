package config

import (
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

var pattern = kind[string]{
	allowed: `a pattern such as "openai/*" or "claude-{opus,sonnet}-4-[6-9]", with its brackets closed`,
	read: func(f field) (string, error) {
		text := strings.TrimSpace(f.Value)
		if !isText(f.Node) || text == "" || !doublestar.ValidatePattern(text) {
			return "", errNotAllowed
		}
		// The count is exact for groups side by side, and too high for nested ones.
		combinations := 1
		for _, group := range strings.Split(text, "{")[1:] {
			if combinations *= strings.Count(group, ",") + 1; combinations > maxAlternatives {
				return "", fmt.Errorf("within the limit of %d combinations of {a,b} alternatives", maxAlternatives)
			}
		}
		return text, checkName(f, text)
	},
}

// patterns is a list in which a mistake costs only its entry.
func patterns(example string) kind[[]string] {
	return kind[[]string]{allowed: "a list of patterns, such as " + example, read: func(f field) (valid []string, err error) {
		entries, err := f.list(isText(f.Node))
		for _, entry := range entries {
			if text, err := pattern.read(entry); entry.accepts(err, pattern.allowed) {
				valid = append(valid, text)
			}
		}
		return valid, err
	}}
}

// matches ignores case. A pattern with a slash is matched against provider/id, and any other against the id.
func matches(pattern, provider, id string) bool {
	if strings.Contains(pattern, "/") {
		id = provider + "/" + id
	}
	return doublestar.MatchUnvalidated(strings.ToLower(pattern), strings.ToLower(id))
}
