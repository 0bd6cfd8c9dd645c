package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pi-compact-ahead/policy/base/display"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/config/edit"
	"pi-compact-ahead/policy/protocol"
)

const strategyKey = "strategy"

// usualKeys are how the keys on the menu's first page begin, unless the strategy ignores them.
var usualKeys = []string{strategyKey, "compactAt", "thresholds", "summarizer", "instructions", "enabled"}

// Each fits beside its name on 80 columns.
var strategySentences = map[config.Strategy]string{
	config.Auto:    "Picks what suits the model. Saves money from 160K up.",
	config.Ahead:   "Compacts at about half the window, with no wait.",
	config.Economy: "Compacts as soon as that saves money, with no wait.",
	config.Settle:  "Pi compacts between prompts, while you wait.",
	config.Ladder:  "Summarizes in three passes, and compacts late.",
}

func (s *Scene) settingsMenu(o *edit.Outcome, note string, warn bool) protocol.Action {
	menu := protocol.ShowSettings{
		Title: "Auto-compact settings", Project: o.Project, Warn: warn,
		Note: display.Plain(cmp.Or(note, "Changes are saved in "+o.SaveTo)), Listing: display.Plain(s.settingsListing(o)),
	}
	for _, row := range o.Rows {
		// The strategy decides which rows follow, so it is first, where the cursor stays when they change.
		if item := s.menuItem(row); row.Name == strategyKey {
			menu.Items = slices.Insert(menu.Items, 0, item)
		} else {
			menu.Items = append(menu.Items, item)
		}
	}
	return menu
}

func (s *Scene) menuItem(row config.Row) protocol.SettingItem {
	usual := slices.ContainsFunc(usualKeys, func(start string) bool { return strings.HasPrefix(row.Name, start) })
	item := protocol.SettingItem{
		Key: row.Name, Value: display.Line(row.Value, maxValueChars), Typed: row.Typed,
		Description: display.Plain(s.aboutSetting(row)), More: !usual || s.Setup.Settings.Unused(row.Name) != "",
	}
	for _, choice := range row.Choices {
		item.Choices = append(item.Choices, protocol.Suggestion{Value: choice, Label: choice, Description: strategySentences[config.Strategy(choice)]})
	}
	switch {
	case item.Choices != nil:
		item.Prompt = row.Name + ": " + row.Help
		item.Choices = append(item.Choices, protocol.Suggestion{Label: "unset", Description: "Go back to the default."})
	case row.Allowed != "":
		item.Prompt = fmt.Sprintf("%s: %s\nType %s. Leave it empty to unset it.", row.Name, row.Help, row.Allowed)
	}
	return item
}

func (s *Scene) aboutSetting(row config.Row) string {
	text := row.Help
	if row.Name == strategyKey {
		text = strategySentences[s.Setup.Settings.Strategy]
	}
	if row.File != "" {
		text += " Set by " + origin(row) + "."
	}
	if why := s.noEffect(row.Name); why != "" {
		text += " It " + why + "."
	}
	return text
}
