package gocode

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strings"
)

// WithImports returns the source of a file that holds the given declarations. It
// imports what they use, and the extra packages for their effects.
func WithImports(header, declarations string, extra ...string) string {
	groups := [2]map[string]bool{{}, {}} // the standard library, and gomr
	for _, path := range extra {
		groups[0][`_ "`+path+`"`] = true
	}
	if file, _ := parser.ParseFile(token.NewFileSet(), "", "package p\n"+declarations, 0); file != nil {
		ast.Inspect(file, func(n ast.Node) bool {
			if s, ok := n.(*ast.SelectorExpr); ok {
				//nolint:staticcheck // no local has it: that is all we ask
				if id, ok := s.X.(*ast.Ident); ok && id.Obj == nil && packages[id.Name] != "" {
					groups[strings.Count(packages[id.Name], modulePath)][`"`+packages[id.Name]+`"`] = true
				}
			}
			return true
		})
	}
	list := func(group map[string]bool) string { return strings.Join(slices.Sorted(maps.Keys(group)), "\n") }
	imports := strings.TrimSpace(list(groups[0]) + "\n\n" + list(groups[1]))
	if imports != "" {
		imports = "import (\n" + imports + "\n)\n\n"
	}
	return fmt.Sprintf("%spackage main\n\n%s%s\n", header, imports, declarations)
}

// Tidy removes the marks of statements and spare parentheses, and formats.
func Tidy(source string) []byte {
	text := []byte(anyMark.ReplaceAllString(source, ""))
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if err != nil {
		return text
	}
	ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
		if p, ok := n.(*ast.ParenExpr); ok && isSpare(p, stack) {
			text[p.Lparen-1], text[p.Rparen-1] = ' ', ' '
		}
		return true
	})
	if formatted, err := format.Source(text); err == nil {
		return formatted
	}
	return text
}

// isSpare reports whether the code means the same, and reads as well, without p.
func isSpare(p *ast.ParenExpr, stack []ast.Node) bool {
	precedence := token.HighestPrec
	switch inner := p.X.(type) {
	case *ast.ParenExpr:
		return true
	case *ast.BinaryExpr:
		precedence = inner.Op.Precedence()
	case *ast.UnaryExpr, *ast.StarExpr, *ast.FuncLit:
		precedence = token.UnaryPrec
	}
	if hidesBrace(p, stack) {
		return false
	}
	i := len(stack) - 1
	var child ast.Node = p
	for ; isParen(stack[i]); i-- {
		child = stack[i]
	}
	switch parent := stack[i].(type) {
	case *ast.BinaryExpr:
		return precedence > parent.Op.Precedence() ||
			precedence == parent.Op.Precedence() && parent.X == child && precedence != token.EQL.Precedence()
	case *ast.UnaryExpr, *ast.StarExpr, *ast.SelectorExpr, *ast.TypeAssertExpr:
		return precedence == token.HighestPrec
	case *ast.IndexExpr:
		return parent.X != child || precedence == token.HighestPrec
	case *ast.SliceExpr:
		return parent.X != child || precedence == token.HighestPrec
	case *ast.CallExpr:
		return parent.Fun != child || precedence == token.HighestPrec
	}
	return true
}

func isParen(n ast.Node) bool {
	_, ok := n.(*ast.ParenExpr)
	return ok
}

// hidesBrace reports whether p keeps a composite literal from being taken for the
// block of an if, a for or a switch.
func hidesBrace(p *ast.ParenExpr, stack []ast.Node) (found bool) {
	switch stack[len(stack)-1].(type) {
	case *ast.IfStmt, *ast.ForStmt, *ast.SwitchStmt, *ast.RangeStmt:
		ast.Inspect(p, func(n ast.Node) bool {
			if lit, ok := n.(*ast.CompositeLit); ok {
				_, isSlice := lit.Type.(*ast.ArrayType)
				found = found || !isSlice
			}
			return !found
		})
	}
	return found
}
