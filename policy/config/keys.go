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

const percentKey, tokensKey = "compactAt.percent", "compactAt.tokens"

// keys is every key that a file may hold. A row without a kind is an object of the rows named after it. The defaults
// are in [defaults].
var keys = []key{
	row("enabled", inFile|inBlock, boolean, func(d *draft) *bool { return &d.Enabled }).
		about("Whether this extension compacts. Pi's own compaction goes on either way.", ""),
	row("exclude", inFile, patterns(`["openai/*"]`), func(d *draft) *[]string { return &d.exclude }).
		about("Models whose compacting is left to Pi.", "none"),
	row("strategy", perModel, oneOf(Auto, Ahead, Settle, Ladder, Economy), func(d *draft) *Strategy { return &d.Strategy }).
		about("When to summarize and when to compact.", ""),

	key{in: perModel, alone: percentOrTokens, Key: Key{
		Name: "compactAt", Examples: []string{"40%", "70%", "150k"},
		Allowed: `a percentage with its sign, such as "40%", or at least 1000 tokens, such as "150k"`,
	}}.about("How full the context gets before it is compacted.", "by the window's size"),
	row(percentKey, perModel, percent, func(d *draft) *float64 { return &d.CompactAt.Percent }).
		about("Compact when the context is this share of the window.", "by the window's size"),
	row(tokensKey, perModel, tokenCount, func(d *draft) *int { return &d.CompactAt.Tokens }).
		about("Compact at this many tokens at the latest.", "none"),
	row("compactAt.minTokens", perModel, tokenCount, func(d *draft) *int { return &d.MinTokens }).
		about("Under this size, prices bring no compaction forward.", "160000, or 80000 under economy"),

	{Key: Key{Name: "thresholds"}, in: inFile | inBlock},
	row("thresholds.pass1", inFile|inBlock, share, func(d *draft) *float64 { return &d.Ratios[0] }).
		about("How full the context is at the ladder's first summary.", "0.5"),
	row("thresholds.pass2", inFile|inBlock, share, func(d *draft) *float64 { return &d.Ratios[1] }).
		about("How full the context is at the ladder's second summary.", "0.75"),
	row("thresholds.pass3", inFile|inBlock, share, func(d *draft) *float64 { return &d.Ratios[2] }).
		about("How full the context is at the ladder's third summary.", "0.95"),

	row("summarizer", perModel, modelReference, func(d *draft) **Summarizer { return &d.Summarizer }).
		about("The model that writes the summaries.", "the active model"),
	{Key: Key{Name: "model"}, in: inFile | inBlock | inPlanning, sameAs: "summarizer"},
	row("thinking", perModel|inBlock|inPlanning, oneOf(thinkingLevels...), func(d *draft) *string { return &d.Thinking }).
		about("The thinking level for summaries.", "the active level"),
	row("background", perModel, oneOf(Overlap, Idle), func(d *draft) *Background { return &d.Background }).
		about("Summarize while the agent works (overlap), or only when it is idle.", ""),
	row("timeoutSeconds", inFile, seconds, func(d *draft) *int { return &d.TimeoutSeconds }).
		about("How long a summary may take.", "an hour, unless the provider falls silent"),
	row("reuseCache", perModel, boolean, func(d *draft) *bool { return &d.ReuseCache }).
		about("Summarize from the provider's cache where that costs no more.", ""),
	row("instructions", perModel, prose, func(d *draft) *string { return &d.Instructions }).
		about("Standing instructions for every summary.", "none"),

	row("carryTokens", perModel, tokenBudget, func(d *draft) **int { return &d.CarryTokens }).
		about("Tokens of your own words that are kept verbatim after a compaction.", "8% of the threshold, at most 12000"),
	row("answerTools", inFile, patterns(`["ask_user*"]`), func(d *draft) *[]string { return &d.AnswerTools }).
		about("Tools whose results are kept as your own answers.", ""),
	row("stateTools", inFile, patterns(`["todo*"]`), func(d *draft) *[]string { return &d.StateTools }).
		about("Tools whose newest result is kept, such as a to-do list.", ""),
	row("recall", inFile, boolean, func(d *draft) *bool { return &d.Recall }).
		about("Whether the model can search what was compacted.", ""),
	row("footer", inFile, boolean, func(d *draft) *bool { return &d.Footer }).
		about("Whether Pi's footer shows when the next compaction is due.", ""),
	row("keepTranscript", inFile, boolean, func(d *draft) *bool { return &d.KeepTranscript }).
		about("Whether earlier messages stay on the screen after a compaction.", ""),

	{Key: Key{Name: "overrides"}, in: inFile, entries: inOverride},
	{Key: Key{Name: "overrides"}, in: inBlock, entries: inBlockOverride},
	row("model", inOverride|inBlockOverride, pattern, nil),
	{Key: Key{Name: "tokens"}, in: inOverride | inBlockOverride},
	row("tokens.pass1", inOverride|inBlockOverride, tokenCount, func(d *draft) *int { return &d.PassTokens[0] }),
	row("tokens.pass2", inOverride|inBlockOverride, tokenCount, func(d *draft) *int { return &d.PassTokens[1] }),
	row("tokens.pass3", inOverride|inBlockOverride, tokenCount, func(d *draft) *int { return &d.PassTokens[2] }),
}

// Key describes a setting. Commands can change those that have Help.
type Key struct {
	Name, Help string
	// Allowed completes "must be". Choices lists the values where they are few, and Examples some where they are not.
	Allowed           string
	Choices, Examples []string
}

// key is a row of [keys].
type key struct {
	Key
	in    place
	read  func(field) (any, error)
	apply func(*draft, any)
	get   func(*draft) any

	// unset describes a default that is no plain value.
	unset string
	// sameAs is the key that this is another name for.
	sameAs string
	// alone names the key of this object that a lone value stands for.
	alone func(field) (string, error)
	// entries makes the key a list of objects, and is their place.
	entries place
}

// row makes a key whose value goes to the field that target picks, if it has a target.
func row[T any](name string, in place, of kind[T], target func(*draft) *T) key {
	k := key{Key: Key{Name: name, Allowed: of.allowed, Choices: of.choices}, in: in, read: func(f field) (any, error) { return of.read(f) }}
	if target != nil {
		k.apply = func(d *draft, value any) { *target(d) = value.(T) }
		k.get = func(d *draft) any { return *target(d) }
	}
	return k
}

func (k key) about(help, unset string) key {
	k.Help, k.unset = help, unset
	return k
}

func (k key) valueIn(d *draft) any {
	if k.get == nil {
		return nil
	}
	return k.get(d)
}

// keyIn finds the key that a name means in a place.
func keyIn(at place, name string) (key, bool) {
	i := slices.IndexFunc(keys, func(k key) bool { return k.Name == name && k.in&at != 0 })
	if i < 0 {
		return key{}, false
	}
	if keys[i].sameAs != "" {
		return keyIn(inFile, keys[i].sameAs)
	}
	return keys[i], true
}

func mustKey(name string) key {
	k, _ := keyIn(inFile, name)
	return k
}

// namesIn lists, in order, the names that an object may hold. Its keys begin with prefix.
func namesIn(at place, prefix string) (names []string) {
	for _, k := range keys {
		if name, ok := strings.CutPrefix(k.Name, prefix); ok && k.in&at != 0 && !strings.Contains(name, ".") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
