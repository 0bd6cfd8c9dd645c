package config_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/test/host"
)

type excess struct {
	name  string
	file  protocol.ConfigFile
	limit string
}

func excesses() []excess {
	repeat := strings.Repeat
	bomb := "a0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	return []excess{
		{"a large file", protocol.ConfigFile{Path: "auto-compact.json", Size: 1<<20 + 1}, "limit of 1048576 (1 MB)"},
		{"a long JSON list", own("[" + repeat("1,", 500_000) + "]"), "limit of 50000"},
		{"a long YAML list", doom("[" + repeat("1,", 500_000) + "]"), "limit of 50000"},
		{"a long YAML block", doom(repeat("-\n", 500_000)), "limit of 50000"},
		{"many YAML documents", doom(repeat("---\n", 250_000)), "limit of 50000"},
		{"deep JSON", own(repeat(`{"a":[`, 100_000)), "limit of 64 levels"},
		{"deep YAML", doom(repeat("[", 65) + repeat("]", 65)), "limit of 64 levels"},
		{"very deep YAML", doom(repeat("- ", 1000) + repeat("[", 1000) + repeat("]", 1000)), "limit of 64 levels"},
		{"YAML too deep for the library", doom(repeat("[", 20_000)), "max depth of 10000"},
		{"values after a rare line break", doom(repeat("-\u2028", 250_000)), "limit of 50000"},
		{"many tag directives", doom(repeat("%TAG ! a\n", 50_000)), "limit of 200 bytes"},
		{"a tag bomb", doom("%TAG ! " + repeat("a", 500_000) + "\n---\n" + repeat("- !b c\n", 40_000)), "limit of 200 bytes"},
		{"an alias bomb", doom(bomb), "limit of 1 MB"},
		{"an alias of itself", doom("a: &a [*a]"), "limit of 64 levels"},
		{"a merge of itself", doom("a: &a {<<: *a}"), "limit of 64 levels"},
		{"many merges", doom("a: &a {" + repeat("a: 1,", 2000) + "}\nmodes: {<<: [" + repeat("*a,", 2000) + "]}"), "limit of 1 MB"},
		{"long instructions", own(`{"instructions": "` + repeat("é", 2001) + `"}`), "limit of 2000 characters"},
		{"many alternatives", own(`{"exclude": ["` + repeat("{a,b}", 30) + `"]}`), "limit of 100 combinations"},
		{"nested alternatives", own(`{"exclude": ["` + repeat("{,{,}}", 30) + `"]}`), "limit of 100 combinations"},
		{"a long pattern", own(`{"exclude": ["` + repeat("*a", 5000) + `"]}`), "limit of 200 characters"},
		{"a long model", own(`{"model": "a/` + repeat("a", 5000) + `"}`), "limit of 200 characters"},
		{"many patterns", own(`{"exclude": [` + repeat(`"*",`, 201) + `]}`), "limit of 200"},
	}
}

func TestARefusalNamesTheLimit(t *testing.T) {
	for _, test := range excesses() {
		t.Run(test.name, func(t *testing.T) {
			got, problem := oneProblem(t, test.file)
			assert.Contains(t, problem, test.limit)
			assert.Equal(t, opus(config.Config{}), got)
		})
	}
}

// Node's stack is far smaller than native Go's, and the module's memory never shrinks.
func TestTheBuiltModuleSurvivesEveryRefusal(t *testing.T) {
	if testing.Short() {
		t.Skip("needs scripts/build")
	}
	node := host.NewNode(t)
	for _, test := range excesses() {
		t.Run(test.name, func(t *testing.T) {
			actions, err := host.Step(node.Start(t), protocol.Input{Event: protocol.Configured{Files: []protocol.ConfigFile{test.file}}})
			require.NoError(t, err)
			assert.Contains(t, fmt.Sprint(actions), test.limit)
			assert.Less(t, node.MemoryBytes, 40<<20)
		})
	}
}

func TestLargeSectionsOfOtherPackagesAreWithinTheLimits(t *testing.T) {
	var others strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&others, "# %s\nagent%d:\n  tools: [\"read\", 'edit']\n  env: { KEY: \"it\" }\n  prompt: Be brief, [always] and don't guess!\n", strings.Repeat("-", 78), i)
	}
	assert.Equal(t, clean(t, doom(sampleYAML)), clean(t, doom(others.String()+sampleYAML)))
}

func BenchmarkLoad(b *testing.B) {
	for _, test := range append(excesses(), excess{name: "usual JSON", file: own(sampleJSON)}, excess{name: "usual YAML", file: doom(sampleYAML)}) {
		b.Run(test.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				config.Load([]protocol.ConfigFile{test.file})
			}
		})
	}
}
