package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// kind is a kind of value, and how to read one.
type kind[T any] struct {
	// allowed completes "must be", and choices lists the values where they are few.
	allowed string
	choices []string
	// read fails with errNotAllowed, or with an error that completes "must be" better than allowed does.
	read func(field) (T, error)
}

var errNotAllowed = errors.New("not allowed")

func allowedIf(ok bool) error {
	if ok {
		return nil
	}
	return errNotAllowed
}

var thinkingLevels = []string{"off", "minimal", "low", "medium", "high", "xhigh", "max"}

var boolean = kind[bool]{allowed: "true or false", choices: []string{"true", "false"}, read: func(f field) (bool, error) {
	on := slices.Contains([]string{"true", "yes", "on"}, f.word())
	return on, allowedIf(on || slices.Contains([]string{"false", "no", "off"}, f.word()))
}}

var prose = kind[string]{allowed: "text", read: func(f field) (string, error) {
	text := strings.TrimSpace(f.Value)
	if isText(f.Node) && f.LineComment != "" {
		f.report("is not in quotes, so it ends where a # or // begins a comment, and is read as " + f.describe() + ". Put the text in quotes.")
	}
	return text, cmp.Or(allowedIf(isText(f.Node)), noLonger(text, maxInstructionsLength))
}}

func oneOf[T ~string](values ...T) kind[T] {
	var choices []string
	for _, value := range values {
		choices = append(choices, string(value))
	}
	return kind[T]{allowed: join(choices, "or"), choices: choices, read: func(f field) (T, error) {
		return T(f.word()), allowedIf(slices.Contains(choices, f.word()))
	}}
}

var modelReference = kind[*Summarizer]{allowed: `"provider/id" or "provider/id:level"`, read: func(f field) (*Summarizer, error) {
	ref := &Summarizer{File: f.source.Path, Project: f.source.Project, Shared: f.source.shared()}
	name := strings.TrimSpace(f.Value)
	// Other colons belong to the id, as in ollama/qwen3:8b.
	if i := strings.LastIndexByte(name, ':'); i >= 0 && slices.Contains(thinkingLevels, strings.ToLower(name[i+1:])) {
		name, ref.Level = name[:i], strings.ToLower(name[i+1:])
	}
	provider, id, _ := strings.Cut(name, "/")
	if ref.Provider, ref.ID = strings.TrimSpace(provider), strings.TrimSpace(id); ref.Provider == "" || ref.ID == "" {
		return ref, errNotAllowed
	}
	return ref, checkName(f, name)
}}

// checkName checks a model's name or a pattern. One that looks like several is still used, as a local model's name
// may hold anything.
func checkName(f field, name string) error {
	if err := cmp.Or(noLonger(name, maxNameLength), allowedIf(!strings.ContainsFunc(name, unprintable))); err != nil {
		return err
	}
	if f.Style&^yaml.TaggedStyle == 0 && strings.ContainsFunc(name, unicode.IsSpace) {
		f.report("holds a space, and is read as one name. If a comma is missing, add it. If not, put the name in quotes.")
	} else if strings.ContainsAny(name, "，、;；") || strings.Contains(strings.ReplaceAll(name, `\,`, ""), ",") && !strings.ContainsAny(name, "{[") {
		f.report("holds a comma or a semicolon, and is read as one name. Give each name its own entry and its own quotes.")
	}
	return nil
}

func noLonger(text string, limit int) error {
	if utf8.RuneCountInString(text) > limit {
		return fmt.Errorf("within the limit of %d characters", limit)
	}
	return nil
}
