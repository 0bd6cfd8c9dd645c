package config

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// Row is a setting as it applies to the active model.
type Row struct {
	Key
	// Value is for reading. Typed is the text to start an edit from, or empty if no file sets it.
	Value, Typed string
	// File is empty for a default. Override is the pattern of the override in File that sets it, if one does.
	File, Override string
}

// Rows lists the settings, with one row for both halves of the threshold.
func (s *Store) Rows() (rows []Row) {
	for _, k := range Keys() {
		if k.Name != percentKey && k.Name != tokensKey {
			rows = append(rows, s.Row(k))
		}
	}
	if overrides := s.config.overrides(); len(overrides) > 0 {
		about := Key{Name: "overrides", Help: "Settings for some models. Edit them by hand."}
		rows = append(rows, Row{Key: about, Value: fmt.Sprintf("a list of %d", len(overrides)), File: s.config.top["overrides"].file})
	}
	return rows
}

// Row says what one of [Keys] is, and why.
func (s *Store) Row(of Key) Row {
	k, d := mustKey(of.Name), s.config.resolve(s.setup.Model.Provider, s.setup.Model.ID)
	row := Row{Key: of, File: d.from[k.Name].file, Override: d.from[k.Name].override}
	text := showThreshold(d.CompactAt.Percent, d.CompactAt.Tokens)
	if k.alone == nil {
		text = show(k.valueIn(&d))
	}
	switch {
	case row.File == "":
		row.Value = cmp.Or(k.unset, text)
	case k.Name == "summarizer" && s.setup.Unapproved != nil:
		row.Value = text + " (not approved)"
	case k.Name == "summarizer" && d.Summarizer.Shared && s.setup.Summarizer == nil:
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

// show spells a value as it is typed. It is empty for one that is unset.
func show(value any) string {
	switch v := value.(type) {
	case *int:
		if v == nil {
			return ""
		}
		return fmt.Sprint(*v)
	case []string:
		return cmp.Or(strings.Join(v, ", "), "[]")
	default:
		return fmt.Sprint(v)
	}
}

func showThreshold(percent float64, tokens int) string {
	switch capped := tokens > 0 && tokens < NoCap; {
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
