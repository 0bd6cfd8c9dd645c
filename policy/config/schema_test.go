package config_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
)

func compileSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile("../../auto-compact.schema.json")
	require.NoError(t, err)
	return schema
}

func validate(t *testing.T, schema *jsonschema.Schema, text string) error {
	t.Helper()
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	require.NoError(t, err)
	return schema.Validate(value)
}

// walk visits each place in a file that the schema describes, with a file that has %s at that place.
func walk(schema *jsonschema.Schema, template string, visit func(*jsonschema.Schema, string)) {
	if schema.Ref != nil {
		schema = schema.Ref
	}
	visit(schema, template)
	for key, property := range schema.Properties {
		required := ""
		if slices.Contains(schema.Required, "model") && key != "model" {
			required = `"model": "*", `
		}
		walk(property, fmt.Sprintf(template, fmt.Sprintf("{%s%q: %%s}", required, key)), visit)
	}
	if items, ok := schema.Items.(*jsonschema.Schema); ok {
		walk(items, fmt.Sprintf(template, "[%s]"), visit)
	}
}

func problemsOf(text string) []string {
	_, problems := config.Load([]protocol.ConfigFile{own(text)})
	return problems
}

func TestTheSchemaAcceptsEveryKey(t *testing.T) {
	text := strings.Replace(sampleJSON, "{", `{"$schema": "./auto-compact.schema.json",`, 1)
	require.NoError(t, validate(t, compileSchema(t), text))
	assert.Empty(t, problemsOf(text))
}

func TestTheSchemaAndTheParserListTheSameKeysAndChoices(t *testing.T) {
	root := compileSchema(t)
	// listed returns what the parser says is allowed, when it refuses text.
	listed := func(text, lead string) []string {
		require.Error(t, validate(t, root, text), text)
		match := regexp.MustCompile(lead + ` ([\w, ]+)\.`).FindStringSubmatch(strings.Join(problemsOf(text), "\n"))
		require.NotNil(t, match, text)
		return regexp.MustCompile(`, | and | or `).Split(match[1], -1)
	}
	walk(root, "%s", func(schema *jsonschema.Schema, template string) {
		if schema.Enum != nil {
			assert.ElementsMatch(t, schema.Enum.Values, listed(fmt.Sprintf(template, `"?"`), "must be"), template)
		}
		if schema.Properties != nil {
			keys := slices.DeleteFunc(slices.Collect(maps.Keys(schema.Properties)), func(key string) bool { return key == "$schema" })
			assert.ElementsMatch(t, keys, listed(fmt.Sprintf(template, `{"model": "a/b", "?": 1}`), "The keys are"), template)
		}
	})
}

func TestTheSchemaAndTheParserAgreeOnValues(t *testing.T) {
	// The parser also takes spellings that the schema does not suggest, so they need only agree on literals.
	literals := strings.Fields("true false -1 0 0.04 0.05 0.4 0.99 1 1.5 40 99 99.5 100 999 1000 86400 86401 1000000000 1000000001 []")
	others := strings.Fields(`"" "4%" "5%" "99%" "100%" "0k" "150k" "1.25M" "999.99m" "a" "a/" "/b" "a/b" "a/b:low" "a/:low" {}`)
	others = append(others, `"`+strings.Repeat("a", 2000)+`"`, `"`+strings.Repeat("a", 2001)+`"`,
		`"a/`+strings.Repeat("b", 198)+`"`, `"a/`+strings.Repeat("b", 199)+`"`,
		"["+strings.Repeat(`"a",`, 200)+`"a"]`, "["+strings.Repeat(`{"model":"a"},`, 200)+`{"model":"a"}]`)

	root := compileSchema(t)
	walk(root, "%s", func(_ *jsonschema.Schema, template string) {
		if strings.Contains(template, "$schema") {
			return
		}
		for _, value := range slices.Concat(literals, others) {
			text := fmt.Sprintf(template, value)
			if validate(t, root, text) == nil {
				assert.Empty(t, problemsOf(text), "only the schema accepts %s", text)
			} else if slices.Contains(literals, value) {
				assert.NotEmpty(t, problemsOf(text), "only the parser accepts %s", text)
			}
		}
	})
}
