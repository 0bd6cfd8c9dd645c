package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxBisectedBytes bounds the files that are parsed again and again to find a mistake's line.
const maxBisectedBytes = 32 << 10

// parseYAML reads one YAML document. Its aliases and merge keys are within the limits, but not yet expanded.
func parseYAML(text string) (*yaml.Node, error) {
	text = indentWithSpaces(text)
	if err := guardYAML(text); err != nil {
		return nil, err
	}
	documents, err := yamlDocuments(text)
	if err != nil {
		return nil, explainYAML(text, err)
	}
	root, budget := null(), aliasBudget(MaxFileBytes)
	for _, document := range documents {
		switch content := document.Content[0]; {
		case isNull(content):
		case !isNull(root):
			return nil, &syntaxError{line: document.Line, cause: "a second YAML document begins, but only one is allowed"}
		default:
			root = content
		}
	}
	return root, budget.spend(root, nil, 0)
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
	line, cause := 0, strings.TrimPrefix(failure.Error(), "yaml: ")
	if _, err := fmt.Sscanf(cause, "line %d:", &line); err == nil {
		_, cause, _ = strings.Cut(cause, ": ")
	}
	// This is the parser's only message that quotes the file, where it may be another package's secret.
	anchor, unknownAnchor := strings.CutPrefix(strings.TrimSuffix(cause, "' referenced"), "unknown anchor '")
	lines := slices.Collect(strings.Lines(text))
	if len(text) <= maxBisectedBytes {
		line = 1 + sort.Search(len(lines)-1, func(i int) bool {
			_, err := yamlDocuments(strings.Join(lines[:i+1], ""))
			return err != nil && err.Error() == failure.Error()
		})
	} else if unknownAnchor {
		line = 1 + slices.IndexFunc(lines, func(content string) bool { return strings.Contains(content, "*"+anchor) })
	}
	switch {
	case unknownAnchor, strings.HasSuffix(cause, "alphabetic or numeric character"):
		cause = "a value that begins with * or & names no anchor (put it in quotes)"
	case line > 0 && line <= len(lines) && strings.HasPrefix(strings.TrimLeft(lines[line-1], " "), "\t"):
		cause = "tabs and spaces are mixed in the indentation (YAML indents with spaces)"
	}
	return &syntaxError{line: line, cause: cause}
}

// aliasBudget is how many more bytes aliases may add.
type aliasBudget int

// spend walks n as if its aliases were expanded. The outermost of those that led to n, if any, is alias.
func (b *aliasBudget) spend(n, alias *yaml.Node, depth int) error {
	const valueBytes = 16 // An empty value must cost something too.
	if alias != nil {
		if *b -= aliasBudget(valueBytes + len(n.Value)); *b < 0 {
			return &syntaxError{line: alias.Line, cause: "aliases expand beyond the limit of 1 MB"}
		}
	}
	if n.Kind == yaml.AliasNode {
		return b.spend(n.Alias, cmp.Or(alias, n), depth)
	}
	if n.Kind != yaml.ScalarNode && depth == maxDepth {
		return tooDeep(cmp.Or(alias, n).Line)
	}
	for _, child := range n.Content {
		if err := b.spend(child, alias, depth+1); err != nil {
			return err
		}
	}
	return nil
}
