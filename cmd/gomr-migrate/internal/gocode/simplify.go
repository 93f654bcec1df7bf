package gocode

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Simplify returns a program's files without what only its types show to be needless: conversions that change nothing,
// and if the program is whole, getters. What is marked may need those.
func Simplify(files map[string][]byte, whole bool) map[string][]byte {
	fset := token.NewFileSet()
	var parsed []*ast.File
	for name, source := range files {
		file, err := parser.ParseFile(fset, name, source, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return files
		}
		parsed = append(parsed, file)
	}
	info := &types.Info{
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Types: map[ast.Expr]types.TypeAndValue{},
	}
	Resolve(fset, parsed, info)
	edits := dropConversions(parsed, info)
	if whole {
		edits = append(edits, dropGetters(parsed, info)...)
	}
	if edits == nil {
		return files
	}
	slices.SortFunc(edits, func(a, b edit) int { return int(b.start - a.start) })
	simple := maps.Clone(files)
	for _, e := range edits {
		start, end := fset.Position(e.start), fset.Position(e.end)
		source := simple[start.Filename]
		simple[start.Filename] = slices.Concat(source[:start.Offset], []byte(e.text), source[end.Offset:])
	}
	texts := map[string]string{}
	for name, source := range simple {
		simple[name] = Tidy(withoutSpareImports(string(source)))
		texts[name] = string(simple[name])
	}
	if Check(texts) != nil {
		return files
	}
	return simple
}

type edit struct {
	start, end token.Pos
	text       string
}

// dropConversions returns the edits that remove a conversion of an integer to its own type, and one that loses nothing
// and is converted again.
func dropConversions(files []*ast.File, info *types.Info) (edits []edit) {
	// convertsInteger returns what a conversion between numbers is given, if that is an integer and not a constant.
	convertsInteger := func(e ast.Expr) ast.Expr {
		call, ok := ast.Unparen(e).(*ast.CallExpr)
		if !ok || !info.Types[call.Fun].IsType() || len(call.Args) != 1 {
			return nil
		}
		if arg := info.Types[call.Args[0]]; arg.Value != nil || width(arg.Type) == 0 || hasShift(call.Args[0]) {
			return nil
		}
		return call.Args[0]
	}
	for _, file := range files {
		dropped := map[ast.Expr]bool{}
		for n := range ast.Preorder(file) {
			call, ok := n.(*ast.CallExpr)
			if !ok || dropped[call] || convertsInteger(call) == nil {
				continue
			}
			arg := ast.Unparen(call.Args[0])
			for convertsInteger(arg) != nil && holds(info.TypeOf(arg), info.TypeOf(convertsInteger(arg))) {
				dropped[arg] = true
				arg = ast.Unparen(convertsInteger(arg))
			}
			dropped[call] = types.Identical(info.TypeOf(call), info.TypeOf(arg))
		}
		for e, drop := range dropped {
			if drop {
				function := e.(*ast.CallExpr).Fun
				edits = append(edits, edit{function.Pos(), function.End(), ""})
			}
		}
	}
	return edits
}

// hasShift reports whether e shifts a literal, which takes its type from a conversion around it.
func hasShift(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if shift, ok := n.(*ast.BinaryExpr); ok && (shift.Op == token.SHL || shift.Op == token.SHR) {
			if _, literal := ast.Unparen(shift.X).(*ast.BasicLit); literal {
				return true
			}
		}
	}
	return false
}

// widths are the bits of the integers that stand for Java's. An int is one of Java's ints: a length or a position.
var widths = map[types.BasicKind]int{
	types.Int8: 8, types.Uint8: 8, types.Int16: 16, types.Uint16: 16, types.Int32: 32, types.Int: 32, types.Int64: 64,
}

func width(t types.Type) int {
	if basic, ok := t.(*types.Basic); ok {
		return widths[basic.Kind()]
	}
	return 0
}

// holds reports whether one integer type has every value of another.
func holds(to, from types.Type) bool {
	if width(to) == 0 {
		return false
	}
	unsigned := func(t types.Type) bool { return t.(*types.Basic).Info()&types.IsUnsigned != 0 }
	return width(to) > width(from) && !unsigned(to) || width(to) >= width(from) && unsigned(to) == unsigned(from)
}

var importLine = regexp.MustCompile(`(?m)^\t"(.*)"\n`)

// withoutSpareImports removes the imports that a formatted file no longer names, as a getter's signature may have.
func withoutSpareImports(source string) string {
	end := strings.Index(source, "\n)\n") + 1
	return importLine.ReplaceAllStringFunc(source[:end], func(line string) string {
		if strings.Contains(source[end:], packageName(strings.Trim(line, "\t\"\n"))+".") {
			return line
		}
		return ""
	}) + source[end:]
}
