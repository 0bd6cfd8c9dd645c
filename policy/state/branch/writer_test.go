package branch_test

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	thisPackage = "pi-compact-ahead/policy/state/branch"
	// replay makes up branches of its own, for compactions that never happened.
	replay = "pi-compact-ahead/policy/plan/whatif"
)

// The compiler keeps a Writer's methods from those who have only the State, but Go has no read-only fields.
func TestNoOtherPackageAssignsToTheState(t *testing.T) {
	const format = `{{.ImportPath}}|{{.Export}}|{{.Dir}}|{{join .GoFiles " "}}|{{join .Deps " "}}`
	listing, err := exec.Command("go", "list", "-export", "-deps", "-f", format, "pi-compact-ahead/policy").Output()
	require.NoError(t, err)
	exports, positions, checked := map[string]string{}, token.NewFileSet(), 0
	config := types.Config{Importer: importer.ForCompiler(positions, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })}

	for line := range strings.Lines(string(listing)) { // Each package comes after those that it imports.
		fields := strings.Split(line, "|")
		if exports[fields[0]] = fields[1]; !strings.Contains(fields[4], thisPackage) || fields[0] == replay {
			continue
		}
		var files []*ast.File
		for name := range strings.FieldsSeq(fields[3]) {
			file, err := parser.ParseFile(positions, filepath.Join(fields[2], name), nil, 0)
			require.NoError(t, err)
			files = append(files, file)
		}
		info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
		_, err := config.Check(fields[0], positions, files, info)
		require.NoError(t, err)
		for _, target := range assignedIn(files) {
			checked++
			assert.False(t, reachesState(target, info), "%s assigns to %s", positions.Position(target.Pos()), types.ExprString(target))
		}
	}
	assert.Positive(t, checked)
}

func assignedIn(files []*ast.File) (targets []ast.Expr) {
	for _, file := range files {
		for node := range ast.Preorder(file) {
			switch statement := node.(type) {
			case *ast.AssignStmt:
				targets = append(targets, statement.Lhs...)
			case *ast.IncDecStmt:
				targets = append(targets, statement.X)
			}
		}
	}
	return targets
}

// reachesState says that a target lies behind a Writer, or a pointer to one of this package's types.
func reachesState(target ast.Expr, info *types.Info) bool {
	var outer ast.Expr
	switch target := target.(type) {
	case *ast.SelectorExpr:
		outer = target.X
	case *ast.IndexExpr:
		outer = target.X
	case *ast.StarExpr:
		outer = target.X
	default:
		return false
	}
	name := info.TypeOf(outer).String()
	return strings.HasPrefix(name, "*"+thisPackage+".") || name == thisPackage+".Writer" || reachesState(outer, info)
}
