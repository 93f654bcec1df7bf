package gocode

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
)

// dropGetters returns the edits that replace each method that only returns a field with that field. A getter stays if
// an interface may need it, or if its call orders the read before another call, as a field's name would not.
func dropGetters(files []*ast.File, info *types.Info) (edits []edit) {
	for _, g := range findGetters(files, info) {
		edits = append(edits, g.edits...)
	}
	return edits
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

// unordered returns the widest expression around a call in which Go may read a field at any time. It ends at a call
// that needs the value, and at && and ||.
func unordered(call *ast.CallExpr, stack []ast.Node) ast.Node {
	var outer ast.Node = call
	for _, n := range slices.Backward(stack) {
		switch n := n.(type) {
		case *ast.AssignStmt, *ast.ReturnStmt, *ast.ValueSpec:
			return n
		case *ast.CallExpr:
			if n != call && !isConversion(n) {
				return n
			}
		case *ast.BinaryExpr:
			if n.Op == token.LAND || n.Op == token.LOR {
				return outer
			}
		case ast.Expr:
		default:
			return outer
		}
		outer = n
	}
	return outer
}

// hasLaterCall reports whether a call to the right of a getter's could change the field, or panic, before that is read.
func hasLaterCall(
	call *ast.CallExpr, stack []ast.Node, getters map[types.Object]*getter, info *types.Info,
) (found bool) {
	outer := unordered(call, stack)
	ast.Inspect(outer, func(n ast.Node) bool {
		if later, ok := n.(*ast.CallExpr); ok && n != outer && later.Lparen > call.End() && !isConversion(later) {
			method, ok := later.Fun.(*ast.SelectorExpr)
			harmless := ok && (getters[info.Uses[method.Sel]] != nil || isPure(method))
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

var pureFunctions = regexp.MustCompile(`^(strconv\.|math\.|cmp\.|java\.(Format(Double|Float|Int)|Decode|Encode|` +
	`Concat|Compare|CompareFloat|HashCode|Trim|Length)$|hadoop\.CompareText$)`)

// isPure reports whether a function of the library changes nothing, and cannot panic.
func isPure(function *ast.SelectorExpr) bool {
	return pureFunctions.MatchString(types.ExprString(function))
}
