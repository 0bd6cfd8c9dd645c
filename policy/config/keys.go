package config

import (
	"slices"
	"strings"
)

// place is a set of the objects in which a key may appear.
type place int

const (
	inFile          place = 1 << iota // the top level of our own file
	inOverride                        // an entry of its overrides
	inBlock                           // DoomPi's modes.autocompact
	inBlockOverride                   // an entry of its overrides
	inPlanning                        // DoomPi's modes.planning.subagents

	perModel = inFile | inOverride
)

// keys is every key that a file may hold. A row without a kind is an object of the rows named after it. The defaults
// are in [defaults].
var keys = []key{
	row("enabled", inFile|inBlock, boolean, func(d *draft) *bool { return &d.Enabled }),
	row("exclude", inFile, patterns(`["openai/*"]`), func(d *draft) *[]string { return &d.exclude }),
	row("strategy", perModel, oneOf(Ahead, Settle, Ladder, Economy), func(d *draft) *Strategy { return &d.Strategy }),

	{name: "compactAt", in: perModel, alone: percentOrTokens, allowed: `a percentage with its sign, such as "40%", or at least 1000 tokens, such as "150k"`},
	row("compactAt.percent", perModel, percent, func(d *draft) *float64 { return &d.CompactAt.Percent }),
	row("compactAt.tokens", perModel, tokenCount, func(d *draft) *int { return &d.CompactAt.Tokens }),
	row("compactAt.minTokens", perModel, tokenCount, func(d *draft) *int { return &d.MinTokens }),

	{name: "thresholds", in: inFile | inBlock},
	row("thresholds.pass1", inFile|inBlock, share, func(d *draft) *float64 { return &d.Ratios[0] }),
	row("thresholds.pass2", inFile|inBlock, share, func(d *draft) *float64 { return &d.Ratios[1] }),
	row("thresholds.pass3", inFile|inBlock, share, func(d *draft) *float64 { return &d.Ratios[2] }),

	row("summarizer", perModel, modelReference, func(d *draft) *reference { return &d.summarizer }),
	{name: "model", in: inFile | inBlock | inPlanning, sameAs: "summarizer"},
	row("thinking", perModel|inBlock|inPlanning, oneOf(thinkingLevels...), func(d *draft) *string { return &d.Thinking }),
	row("background", perModel, oneOf(Overlap, Idle), func(d *draft) *Background { return &d.Background }),
	row("timeoutSeconds", inFile, seconds, func(d *draft) *int { return &d.TimeoutSeconds }),
	row("reuseCache", perModel, boolean, func(d *draft) *bool { return &d.ReuseCache }),
	row("instructions", perModel, prose, func(d *draft) *string { return &d.Instructions }),

	row("carryTokens", perModel, tokenBudget, func(d *draft) **int { return &d.CarryTokens }),
	row("answerTools", inFile, patterns(`["ask*"]`), func(d *draft) *[]string { return &d.AnswerTools }),
	row("stateTools", inFile, patterns(`["todo*"]`), func(d *draft) *[]string { return &d.StateTools }),
	row("recall", inFile, boolean, func(d *draft) *bool { return &d.Recall }),
	row("footer", inFile, boolean, func(d *draft) *bool { return &d.Footer }),

	{name: "overrides", in: inFile, entries: inOverride},
	{name: "overrides", in: inBlock, entries: inBlockOverride},
	row("model", inOverride|inBlockOverride, pattern, nil),
	{name: "tokens", in: inOverride | inBlockOverride},
	row("tokens.pass1", inOverride|inBlockOverride, tokenCount, func(d *draft) *int { return &d.PassTokens[0] }),
	row("tokens.pass2", inOverride|inBlockOverride, tokenCount, func(d *draft) *int { return &d.PassTokens[1] }),
	row("tokens.pass3", inOverride|inBlockOverride, tokenCount, func(d *draft) *int { return &d.PassTokens[2] }),
}

// key is a row of [keys].
type key struct {
	name string
	in   place
	// allowed completes "must be", and choices lists the values where they are few.
	allowed string
	choices []string
	read    func(field) (any, error)
	apply   func(*draft, any)

	// sameAs is the key that this is another name for.
	sameAs string
	// alone names the key of this object that a lone value stands for.
	alone func(field) (string, error)
	// entries makes the key a list of objects, and is their place.
	entries place
}

// row makes a key whose value goes to the field that target picks, if it has a target.
func row[T any](name string, in place, of kind[T], target func(*draft) *T) key {
	k := key{name: name, in: in, allowed: of.allowed, choices: of.choices, read: func(f field) (any, error) { return of.read(f) }}
	if target != nil {
		k.apply = func(d *draft, value any) { *target(d) = value.(T) }
	}
	return k
}

// keyIn finds the key that a name means in a place.
func keyIn(at place, name string) (key, bool) {
	i := slices.IndexFunc(keys, func(k key) bool { return k.name == name && k.in&at != 0 })
	if i < 0 {
		return key{}, false
	}
	if keys[i].sameAs != "" {
		return keyIn(inFile, keys[i].sameAs)
	}
	return keys[i], true
}

// namesIn lists, in order, the names that an object may hold. Its keys begin with prefix.
func namesIn(at place, prefix string) (names []string) {
	for _, k := range keys {
		if name, ok := strings.CutPrefix(k.name, prefix); ok && k.in&at != 0 && !strings.Contains(name, ".") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
