package config

import (
	"fmt"
	"slices"
	"strings"
)

// flagOrigin stands where a file's path would.
const flagOrigin = "the option --compact-ahead"

// flag is the user's choice for one run of Pi: a strategy, off, or nothing. It beats every file.
type flag string

const flagOff = "off"

func readFlag(value string) (chosen flag, problems []string) {
	choices := append(slices.Clone(mustKey("strategy").Choices), flagOff)
	if word := strings.ToLower(strings.TrimSpace(value)); word == "" || slices.Contains(choices, word) {
		return flag(word), nil
	}
	return "", []string{fmt.Sprintf("%s is ignored, since %q is not one of %s.", flagOrigin, clip(value, maxQuoted), join(choices, "or"))}
}

func (f flag) applyTo(d *draft) {
	if f == "" {
		return
	}
	if d.Enabled, d.from["enabled"] = f != flagOff, (origin{file: flagOrigin}); d.Enabled {
		d.Strategy, d.from["strategy"] = Strategy(f), origin{file: flagOrigin}
	}
}
