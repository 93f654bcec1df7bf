package emit

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

var nameSuffix = regexp.MustCompile(gocode.NameMark + `[0-9]+`)

// stripNames gives each local in code the name that it asked for.
func stripNames(code string) string { return nameSuffix.ReplaceAllString(code, "") }

// localName returns the provisional name of a local. V is nil for a temporary.
func (t *Translator) localName(name string, v *types.Variable) string {
	t.names = append(t.names, v)
	return fmt.Sprint(gocode.Identifier(name), gocode.NameMark, len(t.names)-1)
}

func (b *body) temporary(name string) string { return b.localName(name, nil) }

// A local is the provisional name of a variable in one declaration.
type local struct {
	base       string
	id         int
	first, end token.Pos
}

// settleNames gives the locals of one declaration their final names, and notes
// which of them are read.
func (t *Translator) settleNames(code string) string {
	const prefix = "package p\n"
	file, err := parser.ParseFile(token.NewFileSet(), "", prefix+code, parser.SkipObjectResolution)
	if err != nil {
		return stripNames(code) // the type check will say where
	}
	outside, locals := map[string]bool{}, map[string]*local{}
	var order []string
	notRead, notName := map[ast.Node]bool{}, map[ast.Node]bool{}
	ast.Inspect(file, func(n ast.Node) bool {
		classify(n, notRead, notName)
		id, ok := n.(*ast.Ident)
		if !ok || notName[id] {
			return true
		}
		base, number, marked := strings.Cut(id.Name, gocode.NameMark)
		if !marked {
			outside[id.Name] = true
			return true
		}
		if locals[id.Name] == nil {
			locals[id.Name], order = &local{base: base, first: id.Pos()}, append(order, id.Name)
			locals[id.Name].id, _ = strconv.Atoi(number)
		}
		l := locals[id.Name]
		l.end = id.End()
		if !notRead[id] && t.names[l.id] != nil {
			t.read[t.names[l.id]] = true
		}
		return true
	})
	return rename(code, chooseNames(t.names, order, locals, outside))
}

// rename replaces provisional names with final ones. Any other gets the name that it asked for.
func rename(code string, final map[string]string) string {
	var renamed strings.Builder
	for {
		before, after, found := strings.Cut(code, gocode.NameMark)
		if !found {
			return renamed.String() + code
		}
		rest := strings.TrimLeft(after, "0123456789")
		start := len(strings.TrimRightFunc(before, gocode.IsNamePart))
		name := code[start : len(code)-len(rest)]
		renamed.WriteString(code[:start])
		// A statement's mark has no name before it, and stays.
		renamed.WriteString(cmp.Or(final[name], before[start:], name))
		code = rest
	}
}

// classify notes the identifiers directly in n that are not reads, or not variables at all.
func classify(n ast.Node, notRead, notName map[ast.Node]bool) {
	switch n := n.(type) {
	case *ast.SelectorExpr:
		notName[n.Sel] = true
	case *ast.KeyValueExpr:
		notName[n.Key] = true
	case *ast.FuncDecl:
		notName[n.Name] = true
	case *ast.RangeStmt:
		notRead[n.Key], notRead[n.Value] = true, true
	case *ast.AssignStmt:
		for _, left := range n.Lhs {
			notRead[left] = n.Tok == token.ASSIGN || n.Tok == token.DEFINE
		}
	case *ast.ValueSpec:
		for _, name := range n.Names {
			notRead[name] = true
		}
	case *ast.Field:
		for _, name := range n.Names {
			notRead[name] = true
		}
	}
}

// chooseNames lets Java's locals keep their names unless Go needs them, and then
// fits the temporaries in. Those whose names end in _ live in a scope of their own.
func chooseNames(
	variables []*types.Variable, order []string, locals map[string]*local, outside map[string]bool,
) map[string]string {
	final, used := map[string]string{}, map[string]bool{}
	for _, l := range locals {
		used[l.base] = used[l.base] || variables[l.id] != nil
	}
	for _, name := range order {
		l := locals[name]
		final[name] = l.base
		if variables[l.id] != nil &&
			(outside[l.base] || token.IsKeyword(l.base) || l.base == "_" || gocode.IsPackage(l.base)) {
			want := cmp.Or(map[string]string{
				"conf":   "cfg",
				"string": "str",
				"type":   "kind",
				"len":    "length",
				"split":  "parts",
				"format": "form",
				"bytes":  "data",
				"url":    "address",
			}[l.base], l.base+"Value")
			final[name] = gocode.Unique(want, func(s string) bool { return outside[s] || used[s] })
			outside[final[name]+gocode.NameMark] = true
		}
	}
	for i, name := range order {
		l := locals[name]
		if variables[l.id] != nil {
			continue
		}
		base, scoped := strings.CutSuffix(l.base, "_")
		final[name] = gocode.Unique(base, func(s string) bool {
			clashes := func(other string) bool {
				o := locals[other]
				// One that is declared just before and never used may be a parameter of the same function.
				overlaps := o.end > l.first || o.end == o.first+token.Pos(len(other)) && l.first-o.end < 40
				return final[other] == s && (!scoped || !strings.HasSuffix(o.base, "_") || overlaps)
			}
			return outside[s] || used[s] || outside[s+gocode.NameMark] || token.IsKeyword(s) || gocode.IsPackage(s) ||
				slices.ContainsFunc(order[:i], clashes)
		})
	}
	return final
}
