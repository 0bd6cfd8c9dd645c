package plan_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
)

// rows is a table of decisions: what is so, and one part of the plan that follows.
type rows[T any] []struct {
	name  string
	given facts
	want  T
}

// check also holds that deciding changes nothing, and gives the same plan again.
func (table rows[T]) check(t *testing.T, part func(plan.Plan) T) {
	t.Helper()
	for _, row := range table {
		t.Run(row.name, func(t *testing.T) {
			situation := row.given.situation()
			decided := plan.Decide(&situation)
			assert.Equal(t, row.want, part(decided))
			assert.Equal(t, row.given.situation(), situation, "Decide changed its input")
			assert.Equal(t, decided, plan.Decide(&situation))
		})
	}
}

// requireEach holds that the tables have a row for each constant that a file declares of this type.
func requireEach[T ~int](t *testing.T, file, typeName string, tables ...rows[T]) {
	t.Helper()
	source, err := parser.ParseFile(token.NewFileSet(), file, nil, 0)
	require.NoError(t, err)
	var names []string
	ast.Inspect(source, func(node ast.Node) bool {
		if block, ok := node.(*ast.GenDecl); ok && block.Tok == token.CONST && declares(block, typeName) {
			for _, spec := range block.Specs {
				names = append(names, spec.(*ast.ValueSpec).Names[0].Name)
			}
		}
		return true
	})
	require.NotEmpty(t, names)
	reached := map[T]bool{}
	for _, row := range slices.Concat(tables...) {
		reached[row.want] = true
	}
	for value, name := range names {
		assert.True(t, reached[T(value)], "no row leads to %s %s", typeName, name)
	}
}

func declares(block *ast.GenDecl, typeName string) bool {
	name, ok := block.Specs[0].(*ast.ValueSpec).Type.(*ast.Ident)
	return ok && name.Name == typeName
}

func TestTrim(t *testing.T) {
	omitted := adds(protocol.Entry{Kind: protocol.EntryEdit, Ref: "a16"}, protocol.Entry{Kind: protocol.EntryEdit, Ref: "r16"})
	rows[protocol.Trim]{
		{"a checkpoint alone trims nothing", facts{size(105), checkpoint(80)}, protocol.Trim{}},
		{"one that stands in does", facts{size(105), checkpoint(80), standingIn}, protocol.Trim{Summary: summaryText, FirstKept: "a16"}},
		{"from a message that is sent", facts{size(105), omitted, checkpoint(80), standingIn}, protocol.Trim{Summary: summaryText, FirstKept: "a17"}},
		{"but not without drafts", facts{size(105), checkpoint(80), standingIn, oldPi}, protocol.Trim{}},
		{"nor while off", facts{size(105), checkpoint(80), standingIn, switchedOff}, protocol.Trim{}},
		{"a message of doompi-autocompact trims", facts{size(105), doomMessage}, protocol.Trim{Marker: "m", FirstKept: "a16"}},
		{"unless its extension is there to do so", facts{size(105), doomMessage, rival}, protocol.Trim{}},
	}.check(t, func(p plan.Plan) protocol.Trim { return p.Host.Request.Trim })
}

func TestRearm(t *testing.T) {
	rows[bool]{
		{"at the threshold", facts{size(100), satisfied}, true},
		{"above it", facts{size(105), satisfied}, false},
		{"at an unknown size", facts{size(50), sizeUnknown, satisfied}, false},
	}.check(t, func(p plan.Plan) bool { return p.Commit.Rearm })
}

func id(kind string, turn int) string { return kind + strconv.Itoa(turn) }

func TestWhereThinkingIsGuarded(t *testing.T) {
	binds := func(s *plan.Situation) { s.Host.BindsThinking = true }
	rows[bool]{
		{"for a model that binds it to the context", facts{size(50), binds}, true},
		{"and for no other", facts{size(50)}, false},
	}.check(t, func(p plan.Plan) bool { return p.Host.Request.Thinking.On })
}

func TestWhenAScriptWaitsForASummary(t *testing.T) {
	rows[bool]{
		{"for the one that it asks for", facts{size(50), noUI, idle, now}, true},
		{"not for one that an earlier command has left running", facts{size(50), noUI, job(stored.ByNow, 30), turnStarts}, false},
		{"nor for ours, after a redo that is refused", facts{size(85), noUI, job(stored.ByAhead, 80), commanded(plan.Redo, "")}, false},
	}.check(t, func(p plan.Plan) bool { return p.Host.Waits })
}
