package emit

import (
	"maps"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// emitStatics declares the statics of every class, and the functions that initialize them.
func (t *Translator) emitStatics(main *types.File) {
	var classes []*types.Class
	var visit func(c *types.Class, path []*types.Class)
	visit = func(c *types.Class, path []*types.Class) { // those that c's initializers read come first
		if slices.Contains(classes, c) || slices.Contains(path, c) {
			return
		}
		reached := analyze.Reachable(t.Calls, c.StaticInit)
		for _, f := range t.Fields {
			if f.Static && slices.ContainsFunc(slices.Collect(maps.Keys(f.Access.Reads)), func(m *types.Method) bool {
				return reached[m]
			}) {
				visit(f.Class, append(path, c))
			}
		}
		classes = append(classes, c)
	}
	for _, m := range t.Methods {
		visit(m.Class, nil)
	}
	for _, f := range t.Fields {
		visit(f.Class, nil)
	}
	var all, reset piece
	for _, c := range classes {
		if lines, resets := t.declareStatics(c); len(piece{lines: lines}.code()) > 0 {
			name := t.global(c.StaticInit, "init"+gocode.UpperFirst(c.Name)+"Statics", "")
			t.emit(c.File, t.sortedInitializers(c, true)[0].node.Start+1<<20, "func "+name+"() "+piece{lines: lines}.braces())
			all.lines = append(all.lines, name+"()")
			if resets {
				reset.lines = append(reset.lines, name+"()")
			}
		}
	}
	if len(all.lines) > 0 {
		t.emit(main, endOfFile, "func init() "+all.braces())
	}
	if t.facts.ResetsStatics() {
		t.emit(main, endOfFile,
			"// resetStatics gives a task the statics of a new JVM, for a worker runs many tasks.\nfunc resetStatics() "+
				reset.braces())
	}
}

// declareStatics declares a class's statics. It returns the statements that initialize
// them, and whether each task must run those again.
func (t *Translator) declareStatics(c *types.Class) (lines []string, resets bool) {
	list := t.sortedInitializers(c, true)
	resets = slices.ContainsFunc(list, func(init *initializer) bool { return t.facts.Resettable[init.field] })
	for _, init := range list {
		f := init.field
		if f == nil || f.Ordinal > 0 {
			if code := init.piece.code(); len(code) > 0 && f == nil {
				init.lines = []string{init.braces()}
			}
			lines = append(lines, init.lines...)
			continue
		}
		name, mark := t.fieldName(f), t.trace(f.Node)
		declaration := "var " + name + " " + t.goType(f.Type)
		refilled := resets && f.Access.Writes[c.StaticInit] != nil
		switch {
		case f.Constant:
			declaration = "const " + name + " = " + init.code
		case !init.simple || t.facts.Resettable[f] || refilled:
			lines = append(lines, init.lines...)
			if init.code == "" {
				init.code = t.zero(f.Type)
			}
			lines = append(lines, mark, name+" = "+init.code)
		case t.needsType(init):
			if !init.isZero() {
				declaration += " = " + init.code
			}
		default:
			declaration = "var " + name + " = " + init.code
		}
		if init.simple {
			declaration = strings.Join(append(init.lines, declaration), "\n")
		}
		t.emit(c.File, f.Node.Start, mark+"\n"+documented(f, declaration))
	}
	return lines, resets
}

// needsType reports whether Go would not infer a static's type from its first value.
func (t *Translator) needsType(init *initializer) bool {
	x := init.field.Type
	c, goType := x.Actual().Class, t.goType(x)
	literal := c.IsValue() && !x.IsPointer() && !gocode.IsName(init.code) && !strings.Contains(init.code, "(") &&
		goType != "string"
	number := x.IsPrimitive() || x.Class.Has("scalar") && !x.Is("Text")
	return literal || number || init.isZero() || goType == "any" || c.Mixed || c.IsInterface()
}
