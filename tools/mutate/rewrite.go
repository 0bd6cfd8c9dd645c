package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

const togglePackage = "pi-compact-ahead/tools/mutate/toggle"

// A mutant is one small change to the source.
type mutant struct {
	id     int
	file   string
	line   int
	change string
}

func (m mutant) String() string { return fmt.Sprintf("%s:%d: %s", m.file, m.line, m.change) }

// swaps has, for each operator, its function in package toggle and what that turns it into.
var swaps = map[token.Token]struct{ function, into string }{
	token.LSS: {"Less", "<="}, token.LEQ: {"AtMost", "<"}, token.GTR: {"Greater", ">="}, token.GEQ: {"AtLeast", ">"},
	token.ADD: {"Add", "-"}, token.SUB: {"Subtract", "+"},
	token.MUL: {"Multiply", "/"}, token.QUO: {"Divide", "*"}, token.REM: {"Remainder", "*"},
}

// A rewriter puts all the mutants of one file into its text, and leaves each line where it was.
type rewriter struct {
	name    string
	source  string
	file    *token.File
	types   *types.Info
	firstID int

	mutants    []mutant
	edits      []edit
	closers    [][]edit // for each node that is being visited
	conditions map[ast.Expr]bool
}

type edit struct {
	from, to token.Pos
	text     string
}

func (r *rewriter) rewrite(file *ast.File) string {
	r.conditions = map[ast.Expr]bool{}
	r.edits = []edit{{file.Name.End(), file.Name.End(), fmt.Sprintf("; import toggle_ %q", togglePackage)}}
	ast.PreorderStack(file, nil, func(node ast.Node, parents []ast.Node) bool {
		r.closeTo(len(parents))
		r.closers = append(r.closers, nil)
		if expression, ok := node.(ast.Expr); ok {
			return r.expression(expression)
		}
		if len(parents) > 0 {
			r.statement(node, parents[len(parents)-1])
		}
		return true
	})
	r.closeTo(0)

	slices.SortStableFunc(r.edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to)) })
	var text strings.Builder
	done := 0
	for _, edit := range r.edits {
		text.WriteString(r.source[done:r.file.Offset(edit.from)] + edit.text)
		done = r.file.Offset(edit.to)
	}
	return text.String() + r.source[done:]
}

func (r *rewriter) statement(node, parent ast.Node) {
	switch node := node.(type) {
	case *ast.IfStmt:
		r.conditions[node.Cond] = true
	case *ast.ForStmt:
		r.conditions[node.Cond] = true
	case *ast.SwitchStmt:
		for _, clause := range node.Body.List {
			for _, condition := range clause.(*ast.CaseClause).List {
				r.conditions[condition] = node.Tag == nil
			}
		}
	case *ast.IncDecStmt:
		r.drop(node, parent)
	case *ast.ExprStmt:
		// Without its panic, a function may lack a return.
		if !strings.HasPrefix(r.text(node.Pos(), node.End()), "panic(") {
			r.drop(node, parent)
		}
	case *ast.AssignStmt:
		if node.Tok != token.DEFINE {
			r.drop(node, parent)
		}
		into, signed := map[token.Token]string{token.ADD_ASSIGN: "-=", token.SUB_ASSIGN: "+="}[node.Tok]
		if signed && r.isNumber(node.Lhs[0]) {
			id := r.add(node.TokPos, r.swapped(node, node.TokPos, node.Tok, into))
			if r.types.Types[node.Rhs[0]].Value == nil {
				r.wrap(node.Rhs[0], fmt.Sprintf("toggle_.Signed(%d, ", id), ")")
			} else { // a constant takes its type from the left side
				r.wrap(node.Rhs[0], fmt.Sprintf("toggle_.Signed(%d, 0*%s+(", id, r.text(node.Pos(), node.Lhs[0].End())), "))")
			}
		}
	}
}

func (r *rewriter) drop(statement, parent ast.Node) {
	switch parent.(type) {
	case *ast.BlockStmt, *ast.CaseClause:
		id := r.add(statement.Pos(), "without "+r.text(statement.Pos(), statement.End()))
		r.wrap(statement, fmt.Sprintf("if !toggle_.On(%d) { ", id), " }")
	}
}

// expression reports whether there may be mutants further in. A constant cannot change at run time.
func (r *rewriter) expression(node ast.Expr) bool {
	if r.types.Types[node].Value != nil {
		return false
	}
	switch node := node.(type) {
	case *ast.ParenExpr:
		r.conditions[node.X] = r.conditions[node]
	case *ast.UnaryExpr:
		r.conditions[node.X] = node.Op == token.NOT
	case *ast.BinaryExpr:
		r.binary(node)
	default:
		if r.conditions[node] {
			r.negate(node)
		}
	}
	return true
}

func (r *rewriter) binary(node *ast.BinaryExpr) {
	replaceOperator := func(text string) {
		r.edits = append(r.edits, edit{node.OpPos, node.OpPos + token.Pos(len(node.Op.String())), text})
	}
	if into, logical := map[token.Token]string{token.LAND: "||", token.LOR: "&&"}[node.Op]; logical {
		r.conditions[node.X], r.conditions[node.Y] = true, true
		// a || b is !(!a && !b), and the other way round.
		not := fmt.Sprintf(") != toggle_.On(%d))", r.add(node.OpPos, r.swapped(node, node.OpPos, node.Op, into)))
		r.wrap(node, "((((", not+not)
		replaceOperator(not + node.Op.String() + "((")
		return
	}
	compares := node.Op.Precedence() == token.EQL.Precedence()
	if compares {
		r.negate(node)
	}
	if swap, ok := swaps[node.Op]; ok && (compares || r.isNumber(node)) {
		id := r.add(node.OpPos, r.swapped(node, node.OpPos, node.Op, swap.into))
		r.wrap(node, fmt.Sprintf("toggle_.%s(%d, ", swap.function, id), ")")
		replaceOperator(",")
	}
}

func (r *rewriter) negate(node ast.Expr) {
	id := r.add(node.Pos(), "not "+r.text(node.Pos(), node.End()))
	r.wrap(node, "((", fmt.Sprintf(") != toggle_.On(%d))", id))
}

func (r *rewriter) isNumber(node ast.Expr) bool {
	basic, ok := r.types.TypeOf(node).Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsNumeric != 0
}

func (r *rewriter) add(at token.Pos, change string) (id int) {
	id = r.firstID + len(r.mutants)
	change = strings.Join(strings.Fields(change), " ")
	r.mutants = append(r.mutants, mutant{id, r.name, r.file.Line(at), fmt.Sprintf("%.160s", change)})
	return id
}

func (r *rewriter) swapped(node ast.Node, at token.Pos, operator token.Token, into string) string {
	after := at + token.Pos(len(operator.String()))
	return fmt.Sprintf("%s[%s to %s]%s", r.text(node.Pos(), at), operator, into, r.text(after, node.End()))
}

func (r *rewriter) text(from, to token.Pos) string {
	return r.source[r.file.Offset(from):r.file.Offset(to)]
}

// wrap holds its second half back until the node's children have been wrapped, so that the halves nest.
func (r *rewriter) wrap(node ast.Node, before, after string) {
	r.edits = append(r.edits, edit{node.Pos(), node.Pos(), before})
	last := &r.closers[len(r.closers)-1]
	*last = slices.Insert(*last, 0, edit{node.End(), node.End(), after})
}

func (r *rewriter) closeTo(depth int) {
	for _, closers := range slices.Backward(r.closers[depth:]) {
		r.edits = append(r.edits, closers...)
	}
	r.closers = r.closers[:depth]
}
