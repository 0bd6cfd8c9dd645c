package config

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// Key describes a setting that commands can change.
type Key struct {
	Name, Help string
	// Allowed completes "must be". Choices lists the values where they are few, and Examples some where they are not.
	Allowed           string
	Choices, Examples []string
}

// Keys lists the settings that commands can change.
func Keys() (settable []Key) {
	for _, k := range keys {
		if k.settable() {
			settable = append(settable, k.describe())
		}
	}
	return settable
}

// FindKey finds a setting by any of its names.
func FindKey(name string) (Key, bool) {
	k, err := settableKey(name)
	return k.describe(), err == nil
}

func (k key) describe() Key {
	return Key{Name: k.name, Help: k.help, Allowed: k.allowed, Choices: k.choices, Examples: k.examples}
}

// Row is a setting as it applies to the active model.
type Row struct {
	Key
	// Value is for reading. Typed is the text to start an edit from, or empty if no file sets it.
	Value, Typed string
	// File is empty for a default. Override is the pattern of the override in File that sets it, if one does.
	File, Override string
}

// rows lists the settings, with one row for both halves of the threshold.
func (s *Store) rows() (rows []Row) {
	for _, k := range keys {
		if k.settable() && k.name != percentKey && k.name != tokensKey {
			rows = append(rows, s.row(k))
		}
	}
	if overrides := s.config.overrides(); len(overrides) > 0 {
		about := Key{Name: "overrides", Help: "Settings for some models. Edit them by hand."}
		rows = append(rows, Row{Key: about, Value: fmt.Sprintf("a list of %d", len(overrides)), File: s.config.top["overrides"].file})
	}
	return rows
}

func (s *Store) row(k key) Row {
	c := s.config
	d, override := c.resolve(s.setup.Model.Provider, s.setup.Model.ID)
	row := Row{Key: k.describe(), File: c.top.sets(k)}
	switch {
	case override.sets(k) != "":
		row.File, row.Override = override.sets(k), override["model"].value.(string)
	case d.Strategy == Ladder && !override.choosesSummarizer() && c.planning.sets(k) != "":
		row.File = c.planning.sets(k)
	case k.name == "strategy":
		row.File = cmp.Or(row.File, c.doomPiLadder)
	}
	if k.name == "thinking" && d.summarizer.level == d.Thinking && d.Thinking != "" && (row.File == "" || override.has("summarizer") && row.Override == "") {
		from := s.row(mustKey("summarizer"))
		row.File, row.Override = from.File, from.Override
	}

	text := showThreshold(d.CompactAt.Percent, d.CompactAt.Tokens)
	if k.alone == nil {
		text = show(k.valueIn(&d))
	}
	switch {
	case row.File == "":
		row.Value = cmp.Or(k.unset, text)
	case k.name == "summarizer" && d.summarizer.Shared && s.setup.Summarizer == nil:
		row.Value = "a model that Pi cannot use"
	case text == "" || strings.ContainsFunc(text, unprintable):
		row.Value, row.Typed = cmp.Or(text, `""`), string(hujson.String(text))
	case k.alone != nil && strings.Contains(text, "at most"): // No lone value says both halves, so the cap stands in.
		row.Value, row.Typed = text, show(d.CompactAt.Tokens)
	default:
		row.Value, row.Typed = text, text
	}
	return row
}

func mustKey(name string) key {
	k, _ := keyIn(inFile, name)
	return k
}

// sets returns the file from which the layer has a key, if it has it.
func (l layer) sets(k key) string { return l[k.name].file }

func (c change) shown() string {
	if c.alone == nil {
		return show(c.values[c.name].value)
	}
	return showThreshold(c.values[percentKey].value.(float64), c.values[tokensKey].value.(int))
}

func showThreshold(percent float64, tokens int) string {
	switch capped := tokens > 0 && tokens < maxTokens; {
	case !capped:
		return show(percent) + "%"
	case percent == maxPercent:
		return show(tokens)
	case percent == 0:
		return "at most " + show(tokens)
	default:
		return fmt.Sprintf("%v%%, at most %d", percent, tokens)
	}
}

// CapsThreshold says that the threshold has a limit in tokens.
func (s *Settings) CapsThreshold() bool {
	return s.CompactAt.Tokens > 0 && s.CompactAt.Tokens < maxTokens
}
