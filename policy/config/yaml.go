package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"pi-compact-ahead/policy/protocol"
)

// parseYAML reads one YAML document. Its aliases and merge keys are within the limits, but not yet expanded.
func parseYAML(text string) (*yaml.Node, *protocol.Refusal) {
	if err := checkSize(text); err != nil {
		return nil, err
	}
	text = indentWithSpaces(text)
	root, budget := null(), aliasBudget(MaxFileBytes)
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root, budget.spend(root, nil, 0)
		case err != nil:
			return nil, explainYAML(text, err)
		case isNull(document.Content[0]):
		case !isNull(root):
			return nil, refuse(document.Line, "a second YAML document begins, but only one is allowed")
		default:
			root = document.Content[0]
		}
	}
}

// checkSize comes before the library, which would take seconds over a megabyte of small values. It counts each mark that
// may announce one, even in a comment. Nesting that is too deep for the host's stack is left to [Check].
func checkSize(text string) *protocol.Refusal {
	values, directiveBytes := 0, 0
	for i := range len(text) {
		endsWord := i+1 == len(text) || text[i+1] <= ' ' || text[i+1] > '~'
		if c := text[i]; c == ',' || c == '[' || c == '{' || endsWord && (c == '-' || c == '?' || c == ':') {
			values++
		}
	}
	for _, rest := range strings.Split(text, "%TAG")[1:] {
		directive, _, _ := strings.Cut(rest, "\n")
		directiveBytes += len("%TAG") + len(directive)
	}
	switch {
	case values > maxValues:
		return refuse(0, tooMany, maxValues)
	case directiveBytes > maxTagDirectiveBytes:
		return refuse(0, "its %%TAG directives are over the limit of %d bytes", maxTagDirectiveBytes)
	}
	return nil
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

// explainYAML takes the line out of the library's message and, for the usual slips, adds the cure.
func explainYAML(text string, failure error) *protocol.Refusal {
	line, cause := 0, strings.TrimPrefix(failure.Error(), "yaml: ")
	if _, err := fmt.Sscanf(cause, "line %d:", &line); err == nil {
		_, cause, _ = strings.Cut(cause, ": ")
		cause += ", here or further down" // The library may name the line on which the block begins.
	}
	// This is the library's only message that quotes the file, where it may be another package's secret.
	if anchor, ok := strings.CutPrefix(strings.TrimSuffix(cause, "' referenced"), "unknown anchor '"); ok {
		before, _, _ := strings.Cut(text, "*"+anchor)
		line = 1 + strings.Count(before, "\n")
	}
	switch {
	case strings.HasPrefix(cause, "unknown anchor"), strings.Contains(cause, "alphabetic or numeric character"):
		cause = "a value that begins with * or & names no anchor (put it in quotes)"
	case strings.HasPrefix(cause, "found character that cannot start"):
		cause = "a tab is mixed with spaces in the indentation, or a value that begins with @, % or ` is not in quotes"
	}
	return &protocol.Refusal{Line: line, Cause: cause}
}

// aliasBudget is how many more bytes aliases may add.
type aliasBudget int

// spend walks n as if its aliases were expanded. The outermost of those that led to n, if any, is alias.
func (b *aliasBudget) spend(n, alias *yaml.Node, depth int) *protocol.Refusal {
	const valueBytes = 16 // An empty value must cost something too.
	if alias != nil {
		if *b -= aliasBudget(valueBytes + len(n.Value)); *b < 0 {
			return refuse(alias.Line, "aliases expand beyond the limit of 1 MB")
		}
	}
	if n.Kind == yaml.AliasNode {
		return b.spend(n.Alias, cmp.Or(alias, n), depth)
	}
	if n.Kind != yaml.ScalarNode && depth == maxDepth {
		return refuse(cmp.Or(alias, n).Line, tooDeep, maxDepth)
	}
	for _, child := range n.Content {
		if err := b.spend(child, alias, depth+1); err != nil {
			return err
		}
	}
	return nil
}
