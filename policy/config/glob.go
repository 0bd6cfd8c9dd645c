package config

import (
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// maxAlternatives bounds the work of one match: each combination of {a,b} groups is tried in turn.
const maxAlternatives = 100

// glob is a valid pattern of models, as the user wrote it.
type glob string

func pattern(n *node) (glob, string) {
	text := strings.TrimSpace(n.text)
	if must := withinNameLimit(text); must != "" {
		return "", must
	}
	if n.kind != stringNode || text == "" || strings.ContainsFunc(text, unprintable) || !doublestar.ValidatePattern(text) {
		return "", `a pattern such as "openai/*" or "claude-{opus,sonnet}-4-[6-9]", with its brackets closed`
	}
	if tooManyAlternatives(text) {
		return "", fmt.Sprintf("within the limit of %d combinations of {a,b} alternatives", maxAlternatives)
	}
	return glob(text), ""
}

// tooManyAlternatives counts exactly for groups side by side, and too high for nested ones.
func tooManyAlternatives(text string) bool {
	combinations := 1
	for _, group := range strings.Split(text, "{")[1:] {
		if combinations *= strings.Count(group, ",") + 1; combinations > maxAlternatives {
			return true
		}
	}
	return false
}

// matches ignores case. A pattern with a slash is matched against provider/id, and any other against the id.
func (g glob) matches(provider, id string) bool {
	name := id
	if strings.Contains(string(g), "/") {
		name = provider + "/" + id
	}
	return doublestar.MatchUnvalidated(strings.ToLower(string(g)), strings.ToLower(name))
}
