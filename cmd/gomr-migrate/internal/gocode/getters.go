package gocode

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
)

// DropGetters returns a program's files with each method that only returns a field replaced by that field. A getter
// stays if an interface may need it, or if its call orders the read before another call, as a field's name would not.
func DropGetters(files map[string][]byte) map[string][]byte {
	fset := token.NewFileSet()
	var parsed []*ast.File
	for name, source := range files {
		file, err := parser.ParseFile(fset, name, source, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return files
		}
		parsed = append(parsed, file)
	}
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	Resolve(fset, parsed, info)

	var edits []edit
	for _, g := range findGetters(parsed, info) {
		edits = append(edits, g.edits...)
	}
	slices.SortFunc(edits, func(a, b edit) int { return int(b.start - a.start) })
	dropped := maps.Clone(files)
	for _, e := range edits {
		start, end := fset.Position(e.start), fset.Position(e.end)
		source := dropped[start.Filename]
		dropped[start.Filename] = slices.Concat(source[:start.Offset], []byte(e.text), source[end.Offset:])
	}
	texts := map[string]string{}
	for name, source := range dropped {
		dropped[name] = Tidy(string(source))
		texts[name] = string(dropped[name])
	}
	if Check(texts) != nil { // a getter's signature may be all that uses an import
		return files
	}
	return dropped
}

type edit struct {
	start, end token.Pos
	text       string
}

// A getter is a method that can be dropped, with the edits that drop it.
type getter struct {
	field string
	edits []edit
}

func findGetters(files []*ast.File, info *types.Info) map[types.Object]*getter {
	getters := map[types.Object]*getter{}
	for _, file := range files {
		for _, d := range file.Decls {
			if f, ok := d.(*ast.FuncDecl); ok && returnedField(f, info) != "" {
				start := f.Pos()
				if f.Doc != nil {
					start = f.Doc.Pos()
				}
				getters[info.Defs[f.Name]] = &getter{returnedField(f, info), []edit{{start, f.End(), ""}}}
			}
		}
	}
	kept := map[string]bool{} // by name
	for _, file := range files {
		ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
			switch n := n.(type) {
			case *ast.InterfaceType:
				for _, m := range n.Methods.List {
					for _, name := range m.Names {
						kept[name.Name] = true
					}
				}
			case *ast.SelectorExpr:
				g := getters[info.Uses[n.Sel]]
				call, called := stack[len(stack)-1].(*ast.CallExpr)
				if g != nil && called && call.Fun == n && !hasLaterCall(call, stack, getters, info) {
					g.edits = append(g.edits, edit{n.Sel.Pos(), call.End(), g.field})
				} else if g != nil {
					kept[n.Sel.Name] = true
				}
			}
			return true
		})
	}
	maps.DeleteFunc(getters, func(method types.Object, _ *getter) bool { return kept[method.Name()] })
	return getters
}

// returnedField returns the field of its receiver that an unexported method returns, if it does no more.
func returnedField(f *ast.FuncDecl, info *types.Info) string {
	if f.Recv == nil || f.Name.IsExported() || f.Type.Params.NumFields() > 0 || len(f.Body.List) != 1 {
		return ""
	}
	if r, ok := f.Body.List[0].(*ast.ReturnStmt); ok && len(r.Results) == 1 && len(f.Recv.List[0].Names) == 1 {
		field, ok := r.Results[0].(*ast.SelectorExpr)
		if ok && types.ExprString(field.X) == f.Recv.List[0].Names[0].Name &&
			sameType(info, field.Sel, f.Name) {
			return field.Sel.Name
		}
	}
	return ""
}

// hasLaterCall reports whether the expression around a call has a call to its right that may change a field or panic.
func hasLaterCall(
	call *ast.CallExpr, stack []ast.Node, getters map[types.Object]*getter, info *types.Info,
) (found bool) {
	var outer ast.Node = call
	for _, n := range slices.Backward(stack) {
		if _, isExpr := n.(ast.Expr); !isExpr {
			switch n.(type) {
			case *ast.AssignStmt, *ast.ReturnStmt:
				outer = n
			}
			break
		}
		outer = n
	}
	ast.Inspect(outer, func(n ast.Node) bool {
		if later, ok := n.(*ast.CallExpr); ok && later.Lparen > call.End() && !isConversion(later) {
			method, ok := later.Fun.(*ast.SelectorExpr)
			harmless := ok && (getters[info.Uses[method.Sel]] != nil || types.ExprString(method.X) == "strconv")
			found = found || !harmless
		}
		return !found
	})
	return found
}

// sameType reports whether a method's result has the type of a field, and not that of an interface that holds it.
func sameType(info *types.Info, field, method *ast.Ident) bool {
	return types.Identical(info.Uses[field].Type(), info.Defs[method].Type().(*types.Signature).Results().At(0).Type())
}
