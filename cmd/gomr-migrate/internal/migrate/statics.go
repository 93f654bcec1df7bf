package migrate

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// On a cluster each task has a JVM, and so statics, of its own. A gomr worker runs
// many tasks, so each task starts by resetting the statics that one may have changed.

func (t *translator) touchesResettable(methods map[*method]bool) bool {
	for f := range t.resettable {
		if firstIn(f.before.reads, methods) != nil || firstIn(f.before.writes, methods) != nil {
			return true
		}
	}
	return false
}

// settleFields decides, from what this pass saw, where each field lives in the next.
func (t *translator) settleFields() {
	inTasks, resettable := t.reachable(t.calls, t.units...), map[*variable]bool{}
	for _, f := range t.fields {
		scratch := f.isScratch()
		shared := !scratch && t.isShared(f)
		t.unsettled = t.unsettled || scratch != f.scratch || shared != f.shared
		f.scratch, f.shared, f.before = scratch, shared, f.access
		changed := firstIn(f.access.writes, inTasks) != nil || f.changesUnseen() && firstIn(f.access.reads, inTasks) != nil
		if f.static && !scratch && changed {
			resettable[f] = true
		}
	}
	t.unsettled = t.unsettled || !maps.Equal(resettable, t.resettable)
	t.resettable, t.resetBefore = resettable, len(resettable) > 0
}

// isScratch reports whether f is a Writable that only one method uses, and sets first.
func (f *variable) isScratch() bool {
	init := f.node.Get("value")
	fresh := init.Is("object_creation_expression") &&
		!slices.ContainsFunc(init.Args(), func(n *node) bool { return !strings.HasSuffix(n.Kind, "_literal") })
	if !fresh || !f.typ.class.has("scalar") || f.hasIdentity() || len(f.access.reads) != 1 ||
		!f.class.isTask && !f.static {
		return false
	}
	m := slices.Collect(maps.Keys(f.access.reads))[0]
	for writer := range f.access.writes {
		if writer != m {
			return false
		}
	}
	return m.node.Is("method_declaration") && len(uses(m.node, f.name)) > 0 && !usesOthers(m.node, f.name) &&
		setBeforeUse(m.node, f.name)
}

// isShared reports whether a task's field never changes, and starts from nothing of its object's.
func (t *translator) isShared(f *variable) bool {
	init := f.node.Get("value")
	return !f.static && f.class.isTask && init != nil && len(f.access.writes) == 0 && !f.changesUnseen() &&
		init.Find(func(n *node) bool {
			return n.Is("this") || n.Is("method_invocation") && n.Get("object") == nil ||
				t.variables[n] != nil && !t.variables[n].static
		}) == nil
}

// hasIdentity reports whether the program can tell f's object from a copy of it.
func (f *variable) hasIdentity() bool {
	return f.typ.cell != nil && (f.typ.cell.pointer || f.typ.cell.aliased)
}

// changesUnseen reports whether f's object may change without a write of f.
func (f *variable) changesUnseen() bool {
	return f.access.leaks || f.hasIdentity() || holdsMutable(f.typ)
}

// holdsMutable reports whether an object of type t can change in ways that are not
// counted as writes of its field, because they are made through an object that it holds.
func holdsMutable(t *typ) bool {
	t = t.now()
	return t.class.isOwn() && t.class.hasState() ||
		slices.ContainsFunc(t.args, func(arg *typ) bool {
			c := arg.now().class
			return c.isOwn() && c.hasState() || c.inLibrary() && c.isMutable() && (!c.has("scalar") || arg.isPointer())
		})
}

// hasState reports whether a field of c's objects is changed after they are made.
func (c *class) hasState() bool {
	if c.mixed || c.isInterface() || c.parent() != nil && c.parent().hasState() {
		return true
	}
	return slices.ContainsFunc(c.fields, func(f *variable) bool {
		writers := slices.Collect(maps.Keys(f.before.writes))
		return !f.static && (f.before.leaks || slices.ContainsFunc(writers, func(m *method) bool {
			return !m.isConstructor()
		}))
	})
}

// checkStatics finds the statics that carry a value from one process to another,
// which works only in Hadoop's local runner. It reports whether it found a new one.
func (t *translator) checkStatics(main *method) (found bool) {
	units := apply(append([]*method{main}, t.units...), func(m *method) map[*method]bool {
		return t.reachable(t.calls, m)
	})
	for _, f := range t.fields {
		for i, reader := range units {
			read := firstIn(f.access.reads, reader)
			if !f.static || read == nil {
				continue
			}
			for j, writer := range units {
				others := maps.Clone(writer)
				maps.DeleteFunc(others, func(m *method, _ bool) bool { return reader[m] })
				write := firstIn(f.access.writes, others)
				if i == j || write == nil || firstIn(f.access.writes, reader) != nil && (j > 0 && i > 0 || t.setUpBy(f, reader)) {
					continue
				}
				setter, getter := "a task", "another task"
				if j == 0 {
					setter, getter = "the driver", "a task"
				} else if i == 0 {
					getter = "the driver"
				}
				why := fmt.Sprintf("%s sets the static %s and %s reads it (%s:%d), which works only in Hadoop's local runner; "+
					"pass it in the configuration, a counter or a file", setter, f.name, getter, read.File, read.Line)
				found = t.breakAt(write, why) || found
			}
		}
	}
	return t.checkInitializers(main) || found
}

// checkInitializers finds the statics that are changed before another class's static
// initializer reads them. Java runs that when the class is first used, and Go at the start.
func (t *translator) checkInitializers(main *method) (found bool) {
	running := t.reachable(t.calls, append([]*method{main}, t.units...)...)
	for c := range t.initialized {
		initializing := t.reachable(t.calls, c.static)
		for _, f := range t.fields {
			write := firstIn(f.access.writes, running)
			read := f.access.reads[c.static] != nil || firstIn(f.access.reads, initializing) != nil
			if c != main.class && c != f.class && f.static && write != nil && read {
				why := "the static initializer of another class reads " + f.name +
					", and would not see this change; pass it as an argument"
				found = t.breakAt(write, why) || found
			}
		}
	}
	return found
}

// setUpBy reports whether one of the methods is a task's setup that assigns f.
func (t *translator) setUpBy(f *variable, methods map[*method]bool) bool {
	for m := range f.access.writes {
		if methods[m] && (m.name == "setup" || m.name == "configure" || m.name == "setConf") && assigns(m.node, f.name) {
			return true
		}
	}
	return false
}

// emitStatics declares the statics of every class, and the functions that initialize them.
func (t *translator) emitStatics(main *file) {
	var classes []*class
	var visit func(c *class, path []*class)
	visit = func(c *class, path []*class) { // those that c's initializers read come first
		if slices.Contains(classes, c) || slices.Contains(path, c) {
			return
		}
		reached := t.reachable(t.calls, c.static)
		for _, f := range t.fields {
			if f.static && slices.ContainsFunc(slices.Collect(maps.Keys(f.access.reads)), func(m *method) bool {
				return reached[m]
			}) {
				visit(f.class, append(path, c))
			}
		}
		classes = append(classes, c)
	}
	for _, m := range t.methods {
		visit(m.class, nil)
	}
	for _, f := range t.fields {
		visit(f.class, nil)
	}
	var all, reset piece
	for _, c := range classes {
		if lines, resets := t.declareStatics(c); len(piece{lines: lines}.code()) > 0 {
			name := t.global(c.static, "init"+upperFirst(c.name)+"Statics", "")
			t.emit(c.file, t.sortedInitializers(c, true)[0].node.Start+1<<20, "func "+name+"() "+piece{lines: lines}.braces())
			all.lines = append(all.lines, name+"()")
			if resets {
				reset.lines = append(reset.lines, name+"()")
			}
		}
	}
	if len(all.lines) > 0 {
		t.emit(main, endOfFile, "func init() "+all.braces())
	}
	if t.resetBefore {
		t.emit(main, endOfFile,
			"// resetStatics gives a task the statics of a new JVM, for a worker runs many tasks.\nfunc resetStatics() "+
				reset.braces())
	}
}

// declareStatics declares a class's statics. It returns the statements that initialize
// them, and whether each task must run those again.
func (t *translator) declareStatics(c *class) (lines []string, resets bool) {
	list := t.sortedInitializers(c, true)
	resets = slices.ContainsFunc(list, func(init *initializer) bool { return t.resettable[init.field] })
	for _, init := range list {
		f := init.field
		if f == nil || f.index > 0 {
			if code := init.piece.code(); len(code) > 0 && f == nil {
				init.lines = []string{init.braces()}
			}
			lines = append(lines, init.lines...)
			continue
		}
		name, mark := t.fieldName(f), t.trace(f.node)
		declaration := "var " + name + " " + t.goType(f.typ)
		refilled := resets && f.access.writes[c.static] != nil
		switch {
		case f.constant != nil:
			declaration = "const " + name + " = " + init.code
		case !init.simple || t.resettable[f] || refilled:
			lines = append(lines, init.lines...)
			if init.code == "" {
				init.code = t.zero(f.typ)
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
		t.emit(c.file, f.node.Start, mark+"\n"+documented(f, declaration))
	}
	return lines, resets
}

// needsType reports whether Go would not infer a static's type from its first value.
func (t *translator) needsType(init *initializer) bool {
	x := init.field.typ
	c, goType := x.now().class, t.goType(x)
	literal := c.isValue() && !x.isPointer() && !isName(init.code) && !strings.Contains(init.code, "(") &&
		goType != "string"
	number := x.isPrimitive() || x.class.has("scalar") && !x.is("Text")
	return literal || number || init.isZero() || goType == "any" || c.mixed || c.isInterface()
}
