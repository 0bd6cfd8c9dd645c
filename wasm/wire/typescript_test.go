package wire_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/memory/hidden"
	"pi-compact-ahead/policy/memory/recall"
	"pi-compact-ahead/policy/memory/record"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/transcript"
	"pi-compact-ahead/wasm/wire"
)

var update = flag.Bool("update", false, "rewrite jsbridge/module/protocol.ts")

// The loader is type-checked against protocol.ts, so this test is what holds the two sides together.
func TestTypeScriptAgreesWithGo(t *testing.T) {
	const path = "../../jsbridge/module/protocol.ts"
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(typeScript()), 0o644))
	}
	committed, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, typeScript(), string(committed), "run: go test ./wasm/wire -update")
}

// Reflection cannot list a type's constants.
var enums = [][]any{
	{
		protocol.EntryUser, protocol.EntryAssistant, protocol.EntryToolResult, protocol.EntrySystem, protocol.EntryMessage,
		protocol.EntryCompaction, protocol.EntryEdit, protocol.EntryStored, protocol.EntryDoomMarker, protocol.EntryWarming, protocol.EntryHidden, protocol.EntryOther,
	},
	{protocol.ReasonManual, protocol.ReasonThreshold, protocol.ReasonOverflow},
	{wire.Unsent, wire.Unheard, wire.Keys},
	{protocol.Info, protocol.Warning, protocol.Error},
	{protocol.OwnConfig, protocol.DoomPiConfig, protocol.Consents},
	{
		transcript.User, transcript.Skill, transcript.Summary, transcript.Image, transcript.Assistant, transcript.Thinking,
		transcript.ToolCall, transcript.Argument, transcript.ToolResult, transcript.Other,
	},
}

type generator struct {
	out      strings.Builder
	declared map[reflect.Type]bool
}

func typeScript() string {
	g := &generator{declared: map[reflect.Type]bool{}}
	g.out.WriteString("// Generated from policy/protocol, which has the comments, by `go test ./wasm/wire -update`.\n\n")
	fmt.Fprintf(&g.out, "export const VERSION = %d;\n", protocol.Version)
	fmt.Fprintf(&g.out, "export const MAX_CONFIG_BYTES = %d;\n", config.MaxFileBytes)
	fmt.Fprintf(&g.out, "export const PRELOAD_PROMPT = %q;\n", protocol.PreloadPrompt)
	fmt.Fprintf(&g.out, "export const TELL_TYPE = %q;\n", protocol.TellType)
	fmt.Fprintf(&g.out, "export const HIDDEN = %q;\n", hidden.Mark)
	fmt.Fprintf(&g.out, "export const SEPARATOR = %q;\n", hidden.Separator)
	fmt.Fprintf(&g.out, "export const LEAST_FORGOTTEN = %d;\n", protocol.LeastForgotten)
	fmt.Fprintf(&g.out, "export const CALLS_TOOLS = %q;\n", transcript.CallsTools)
	fmt.Fprintf(&g.out, "export const RECENT_ENTRIES = %d;\n", transcript.RecentEntries)
	fmt.Fprintf(&g.out, "export const DROPPED = %q;\n", transcript.Dropped)
	fmt.Fprintf(&g.out, "export const RECALL_TOOL = %q;\n", recall.ToolName)
	fmt.Fprintf(&g.out, "export const RECALL_DESCRIPTION = %q;\n", recall.Description)
	g.events("ASKS_PI", protocol.AsksPi)
	g.events("RESTORES_WINDOW", protocol.RestoresWindow)
	alone := slices.Concat(failingAlone(protocol.Events), failingAlone(protocol.Actions))
	fmt.Fprintf(&g.out, "export const FAILS_ALONE: Record<string, string> = { %s };\n\n", strings.Join(alone, ", "))
	for _, values := range enums {
		literals := make([]string, len(values))
		for i, value := range values {
			literals[i] = fmt.Sprintf("%q", value)
		}
		g.declare(reflect.TypeOf(values[0]), strings.Join(literals, " | "))
	}
	union(g, protocol.Events)
	union(g, protocol.Actions)
	for _, root := range []any{
		protocol.Input{}, wire.ThresholdRequest{}, record.Record{}, recall.Request{}, recall.Answer{},
		transcript.Part{}, transcript.Want{}, hidden.Verdict{},
	} {
		g.name(reflect.TypeOf(root))
	}
	return g.out.String()
}

func (g *generator) events(name string, listed func(protocol.Event) bool) {
	var tags []string
	for _, event := range protocol.Events {
		if listed(event) {
			tags = append(tags, strconv.Quote(wire.Tag(event)))
		}
	}
	fmt.Fprintf(&g.out, "export const %s: Event[\"type\"][] = [%s];\n", name, strings.Join(tags, ", "))
}

func failingAlone[T any](all []T) (members []string) {
	for _, value := range all {
		if what := protocol.FailsAlone(value); what != "" {
			members = append(members, fmt.Sprintf("%s: %q", wire.Tag(value), what))
		}
	}
	return members
}

func union[T any](g *generator, members []T) {
	var text strings.Builder
	for _, member := range members {
		fmt.Fprintf(&text, "\n  | { type: %q; body: %s }", wire.Tag(member), g.name(reflect.TypeOf(member)))
	}
	g.declare(reflect.TypeFor[T](), text.String())
}

func (g *generator) declare(t reflect.Type, definition string) {
	g.declared[t] = true
	if !strings.HasPrefix(definition, "\n") {
		definition = " " + definition
	}
	fmt.Fprintf(&g.out, "export type %s =%s;\n", g.name(t), definition)
}

func (g *generator) name(t reflect.Type) string {
	switch {
	case g.declared[t]:
		// Outside package protocol, a name leans on its package's.
		owner, name, _ := strings.Cut(t.String(), ".")
		if owner == "protocol" || owner == "stored" || owner == "wire" {
			return name
		}
		return strings.ToUpper(owner[:1]) + owner[1:] + name
	case t == reflect.TypeFor[json.RawMessage]():
		return "unknown"
	case t == reflect.TypeFor[[]byte](), t.Kind() == reflect.String:
		return "string"
	case t.Kind() == reflect.Bool:
		return "boolean"
	case t.Kind() == reflect.Pointer:
		return g.name(t.Elem())
	case t.Kind() == reflect.Slice:
		return g.name(t.Elem()) + "[]"
	case t.Kind() != reflect.Struct:
		return "number"
	case t.NumField() == 0:
		return "Record<string, never>"
	}
	var fields []string
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if options != "" {
			name += "?"
		}
		fields = append(fields, name+": "+g.name(field.Type))
	}
	g.declare(t, "{ "+strings.Join(fields, "; ")+" }")
	return g.name(t)
}
