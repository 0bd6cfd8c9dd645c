package config

import (
	"errors"
	"io"
	"slices"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxBisectedBytes bounds the files that are parsed again and again to find a mistake's line.
const maxBisectedBytes = 32 << 10

// parseYAML reads one YAML document, with its aliases and merge keys expanded.
func parseYAML(text string) (*node, error) {
	text = indentWithSpaces(text)
	if err := guardYAML(text); err != nil {
		return nil, err
	}
	documents, err := yamlDocuments(text)
	if err != nil {
		return nil, explainYAML(text, err)
	}
	root, expander := &node{}, yamlExpander{budget: MaxFileBytes}
	for _, document := range documents {
		switch content, err := expander.value(document.Content[0], 0); {
		case err != nil:
			return nil, err
		case root.kind == nullNode:
			root = content
		case content.kind != nullNode:
			return nil, &syntaxError{line: document.Line, cause: "a second YAML document begins, but only one is allowed"}
		}
	}
	return root, nil
}

func yamlDocuments(text string) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		document := new(yaml.Node)
		if err := decoder.Decode(document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
}

// indentWithSpaces replaces indentation that only looks like spaces. YAML would take no-break spaces for part of a
// key, and forbids tabs. Tabs stay if some line begins with a space, because their width would then be a guess.
func indentWithSpaces(text string) string {
	lookalikes := []string{"\u00a0", " "}
	if !strings.Contains("\n"+text, "\n ") {
		lookalikes = append(lookalikes, "\t", "  ")
	}
	replacer := strings.NewReplacer(lookalikes...)
	var b strings.Builder
	for line := range strings.Lines(text) {
		content := strings.TrimLeft(line, " \t\u00a0")
		if indentation := line[:len(line)-len(content)]; indentation != "" && strings.TrimSpace(content) != "" {
			b.WriteString(replacer.Replace(indentation))
		}
		b.WriteString(content)
	}
	return b.String()
}

// explainYAML finds the line of a mistake and, for the usual slips, adds the cure. The library names no line, or
// that of the enclosing block, so the line is the first at which the text so far fails in the same way.
func explainYAML(text string, failure error) error {
	cause := strings.TrimPrefix(failure.Error(), "yaml: ")
	if len(text) > maxBisectedBytes {
		return errors.New(cause)
	}
	lines := slices.Collect(strings.Lines(text))
	at := sort.Search(len(lines)-1, func(i int) bool {
		_, err := yamlDocuments(strings.Join(lines[:i+1], ""))
		return err != nil && err.Error() == failure.Error()
	})
	if strings.HasPrefix(cause, "line ") {
		_, cause, _ = strings.Cut(cause, ": ")
	}
	switch {
	case strings.HasPrefix(strings.TrimLeft(lines[at], " "), "\t"):
		cause = "tabs and spaces are mixed in the indentation (YAML indents with spaces)"
	case strings.HasPrefix(cause, "unknown anchor"), strings.HasSuffix(cause, "alphabetic or numeric character"):
		cause += " (put a pattern that begins with * in quotes)"
	}
	return &syntaxError{line: at + 1, cause: cause}
}
