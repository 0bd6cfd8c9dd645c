package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pi-compact-ahead/policy/base/display"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/config/edit"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol"
)

// maxValueChars keeps a listed value, after its key, within 80 columns.
const maxValueChars = 52

// Settings answers set, unset and settings. There is no answer while the outcome is nil.
func (v *Screen) Settings(o *edit.Outcome) Reply {
	if o == nil {
		return nil
	}
	return func(s *Scene) protocol.Action {
		var text string
		heeded := true
		switch {
		case o.Err != nil:
			text, heeded = "Nothing was changed: "+o.Err.Error()+".", false
		case o.Verb == edit.Set:
			text, heeded = v.saved(s, o)
		case o.Verb == edit.Unset:
			text = removed(o)
		}
		switch {
		case o.InMenu, o.Verb == edit.List && heeded:
			return s.settingsMenu(o, text, !heeded)
		case heeded:
			return info(text)
		default:
			return warning(text)
		}
	}
}

// saved says where a value went, and whether it is in force.
func (v *Screen) saved(s *Scene, o *edit.Outcome) (text string, heeded bool) {
	value := display.Line(o.Value, maxValueChars)
	if o.Key == "instructions" && value != `""` {
		value = `"` + value + `"`
	}
	text = fmt.Sprintf("Saved %s = %s in %s.", o.Key, value, o.File)
	if o.Now.Override != "" || o.Now.File != o.File {
		return fmt.Sprintf("%s It is overruled here: %s.", text, inForce(o.Now)), false
	}
	if why := s.noEffect(o.Key); why != "" {
		v.said[why] = true
		return text + " It " + why + ".", false
	}
	if o.Key == "compactAt" || o.Key == "compactAt.percent" || o.Key == "compactAt.tokens" {
		switch {
		case s.Plan.Off != plan.On || s.Run.Window == 0:
		case s.money() != nil:
			text += " This model now compacts when it pays, and at " + display.Tokens(s.money().Latest) + " tokens at the latest. To delay that, set compactAt.minTokens."
		default:
			text += " This model now compacts above " + display.Tokens(s.Plan.Limits.Commit) + " tokens."
		}
	}
	if off := s.off(); off != "" && s.Run.Window > 0 && s.Plan.Off != plan.WindowTooSmall && s.Setup.Settings.DisabledIn != o.File {
		text += " Auto-compact is " + off + "."
	}
	return text, true
}

func removed(o *edit.Outcome) string {
	if o.File == "" {
		return fmt.Sprintf("There was nothing to remove from %s: %s.", o.SaveTo, inForce(o.Now))
	}
	return fmt.Sprintf("Removed %s from %s. Now %s.", o.Key, o.File, inForce(o.Now))
}

func inForce(row config.Row) string {
	value := display.Line(row.Value, maxValueChars)
	if row.File == "" {
		return fmt.Sprintf("%s has its default (%s)", row.Name, value)
	}
	return fmt.Sprintf("%s is %s, from %s", row.Name, value, origin(row))
}

func origin(row config.Row) string {
	if row.Override != "" {
		return fmt.Sprintf("the override for %q in %s", row.Override, row.File)
	}
	return row.File
}

// settingsListing groups the settings by where they come from, so that each long path is there once.
func (s *Scene) settingsListing(o *edit.Outcome) string {
	var origins []string
	for _, row := range o.Rows {
		if from := origin(row); from != "" && !slices.Contains(origins, from) {
			origins = append(origins, from)
		}
	}
	var lines []string
	for _, from := range append(origins, "") {
		lines = append(lines, "From "+cmp.Or(from, "the defaults"))
		for _, row := range o.Rows {
			if origin(row) != from {
				continue
			}
			line := fmt.Sprintf("  %-20s %s", row.Name, display.Line(row.Value, maxValueChars))
			if from != "" && s.noEffect(row.Name) != "" {
				line += " (no effect)"
			}
			lines = append(lines, line)
		}
	}
	for _, path := range o.Ignored {
		lines = append(lines, "Ignored as another extension's: "+path)
	}
	how := "/compact-ahead set KEY VALUE"
	if o.Project {
		how += " --project"
	}
	return strings.Join(append(lines, how+" saves in "+o.SaveTo), "\n")
}
