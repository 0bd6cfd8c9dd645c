package command

import (
	"strings"
	"unicode"

	"pi-compact-ahead/policy/base/display"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/config/edit"
	"pi-compact-ahead/policy/protocol"
)

// Settings lists, sets or unsets settings.
type Settings edit.Request

func (Settings) isCommand() {}

const (
	projectFlag = "--project"
	// maxModelSuggestions keeps each keystroke's answer small where a gateway offers hundreds.
	maxModelSuggestions = 50
)

func parseSet(argument string) (Command, error) {
	argument, project := cutProjectFlag(argument)
	key, value := cutKey(argument)
	if key == "" {
		return nil, refusal("Say what to set: /auto-compact set KEY VALUE [--project]. For the keys: /auto-compact settings")
	}
	value, afterKey := cutProjectFlag(value)
	return Settings{Verb: edit.Set, Key: key, Value: value, Project: project || afterKey}, nil
}

func parseUnset(argument string) (Command, error) {
	argument, project := cutProjectFlag(argument)
	key, rest := cutKey(argument)
	if key == "" || rest != "" {
		return nil, refusal("Name one setting: /auto-compact unset KEY [--project]")
	}
	return Settings{Verb: edit.Unset, Key: key, Project: project}, nil
}

func parseSettings(argument string) (Command, error) {
	rest, project := cutProjectFlag(argument)
	if rest != "" {
		return nil, refusal("/auto-compact settings takes only --project. To change one setting: /auto-compact set KEY VALUE")
	}
	return Settings{Verb: edit.List, Project: project}, nil
}

// cutProjectFlag takes the flag from either end. In the middle, it is part of a text.
func cutProjectFlag(text string) (rest string, found bool) {
	switch words := strings.Fields(text); {
	case len(words) > 0 && words[0] == projectFlag:
		return strings.TrimSpace(strings.TrimPrefix(text, projectFlag)), true
	case len(words) > 0 && words[len(words)-1] == projectFlag:
		return strings.TrimSpace(strings.TrimSuffix(text, projectFlag)), true
	default:
		return text, false
	}
}

// cutKey also reads KEY=VALUE and KEY: VALUE.
func cutKey(text string) (key, value string) {
	end := strings.IndexFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '=' || r == ':' })
	if end < 0 {
		return text, ""
	}
	key, value = text[:end], strings.TrimSpace(text[end:])
	if strings.HasPrefix(value, "=") || text[end] == ':' {
		value = strings.TrimSpace(value[1:])
	}
	return key, value
}

// completeSetting suggests a key, a value or the flag after set, unset or settings. For other text it returns nil.
func completeSetting(prefix string, models []string) []protocol.Suggestion {
	name, rest := split(prefix)
	if rest == "" || name != "set" && name != "unset" && name != "settings" {
		return nil
	}
	start := len(strings.TrimRightFunc(prefix, func(r rune) bool { return !unicode.IsSpace(r) }))
	before, word := prefix[:start], strings.ToLower(prefix[start:])
	arguments, _ := cutProjectFlag(strings.TrimSpace(strings.TrimSuffix(rest, prefix[start:])))

	items, complete := []protocol.Suggestion{}, false
	offer := func(text, after, description string) {
		// A word that is complete needs no menu, which would swallow the Enter meant to send it.
		complete = complete || after == "" && strings.EqualFold(text, word)
		items = append(items, protocol.Suggestion{Value: before + text + after, Label: display.Plain(text), Description: description})
	}
	switch key, unknown := config.FindKey(arguments); {
	case strings.HasPrefix(word, "-") && strings.HasPrefix(projectFlag, word):
		offer(projectFlag, "", "In this project only")
	case arguments == "" && name != "settings":
		for _, key := range config.Keys() {
			switch {
			case !strings.HasPrefix(strings.ToLower(key.Name), word):
			case name == "set":
				offer(key.Name, " ", key.Help)
			default:
				offer(key.Name, "", key.Help)
			}
		}
	case unknown == nil && name == "set" && key.Name == "summarizer":
		for _, model := range models {
			if strings.EqualFold(model, word) || strings.Contains(strings.ToLower(model), word) && len(items) < maxModelSuggestions {
				offer(model, "", "")
			}
		}
	case unknown == nil && name == "set":
		for _, value := range key.Choices {
			if strings.HasPrefix(value, word) {
				offer(value, "", "")
			}
		}
		// Enter would turn a typed 15 into 150k, so examples go away at the first character.
		for _, value := range key.Examples {
			if word == "" {
				offer(value, "", "for example")
			}
		}
	}
	if complete {
		return items[:0]
	}
	return items
}
