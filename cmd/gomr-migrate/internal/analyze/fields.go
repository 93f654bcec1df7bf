package analyze

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// On a cluster each task has a JVM, and so statics, of its own. A gomr worker runs
// many tasks, so each task starts by resetting the statics that one may have changed.

// TouchesResettable reports whether any of the methods uses a static that each task must reset.
func (facts *Facts) TouchesResettable(methods map[*types.Method]bool) bool {
	for f := range facts.Resettable {
		if FirstIn(f.Before.Reads, methods) != nil || FirstIn(f.Before.Writes, methods) != nil {
			return true
		}
	}
	return false
}

// settleFields decides, from what this walk saw, where each field lives in the next. It returns the
// statics that each task must reset, and whether any field has moved.
func (u *Usage) settleFields() (resettable map[*types.Variable]bool, moved bool) {
	inTasks, resettable := Reachable(u.Calls, u.Units...), map[*types.Variable]bool{}
	for _, f := range u.Fields {
		scratch := isScratch(f)
		shared := !scratch && u.isShared(f)
		moved = moved || scratch != f.Scratch || shared != f.Shared
		f.Scratch, f.Shared, f.Before = scratch, shared, f.Access
		changed := FirstIn(f.Access.Writes, inTasks) != nil || changesUnseen(f) && FirstIn(f.Access.Reads, inTasks) != nil
		if f.Static && !scratch && changed {
			resettable[f] = true
		}
	}
	return resettable, moved
}

// isScratch reports whether f is a Writable that only one method uses, and sets first.
func isScratch(f *types.Variable) bool {
	init := f.Node.Get("value")
	fresh := init.Is("object_creation_expression") &&
		!slices.ContainsFunc(init.Args(), func(n *syntax.Node) bool { return !strings.HasSuffix(n.Kind, "_literal") })
	if !fresh || !f.Type.Class.Has("scalar") || hasIdentity(f) || len(f.Access.Reads) != 1 ||
		!f.Class.IsTask && !f.Static {
		return false
	}
	m := slices.Collect(maps.Keys(f.Access.Reads))[0]
	for writer := range f.Access.Writes {
		if writer != m {
			return false
		}
	}
	return m.Node.Is("method_declaration") && len(syntax.Uses(m.Node, f.Name)) > 0 && !syntax.UsesOthers(m.Node, f.Name) &&
		setBeforeUse(m.Node, f.Name)
}

// isShared reports whether a task's field never changes, and starts from nothing of its object's.
func (u *Usage) isShared(f *types.Variable) bool {
	init := f.Node.Get("value")
	return !f.Static && f.Class.IsTask && init != nil && len(f.Access.Writes) == 0 && !changesUnseen(f) &&
		!u.ReadEarly(f) && init.Find(func(n *syntax.Node) bool {
		return n.Is("this") || n.Is("method_invocation") && n.Get("object") == nil ||
			u.Variables[n] != nil && !u.Variables[n].Static
	}) == nil
}

// hasIdentity reports whether the program can tell f's object from a copy of it.
func hasIdentity(f *types.Variable) bool {
	return f.Type.Cell != nil && (f.Type.Cell.Pointer || f.Type.Cell.Aliased)
}

// changesUnseen reports whether f's object may change without a write of f.
func changesUnseen(f *types.Variable) bool {
	return f.Access.Leaks || hasIdentity(f) || holdsMutable(f.Type)
}

// holdsMutable reports whether an object of type t can change in ways that are not
// counted as writes of its field, because they are made through an object that it holds.
func holdsMutable(t *types.Type) bool {
	t = t.Actual()
	return t.Class.IsOwn() && hasState(t.Class) ||
		slices.ContainsFunc(t.Args, func(arg *types.Type) bool {
			c := arg.Actual().Class
			return c.IsOwn() && hasState(c) || c.InLibrary() && c.IsMutable() && (!c.Has("scalar") || arg.IsPointer())
		})
}

// hasState reports whether a field of c's objects is changed after they are made.
func hasState(c *types.Class) bool {
	if c.Mixed || c.IsInterface() || c.Parent() != nil && hasState(c.Parent()) {
		return true
	}
	return slices.ContainsFunc(c.Fields, func(f *types.Variable) bool {
		writers := slices.Collect(maps.Keys(f.Before.Writes))
		return !f.Static && (f.Before.Leaks || slices.ContainsFunc(writers, func(m *types.Method) bool {
			return !m.IsConstructor()
		}))
	})
}

// CheckStatics finds the statics that carry a value from one process to another,
// which works only in Hadoop's local runner.
func (u *Usage) CheckStatics(main *types.Method) (found []syntax.Obstacle) {
	units := lists.Map(append([]*types.Method{main}, u.Units...), func(m *types.Method) map[*types.Method]bool {
		return Reachable(u.Calls, m)
	})
	for _, f := range u.Fields {
		for i, reader := range units {
			read := FirstIn(f.Access.Reads, reader)
			if !f.Static || read == nil {
				continue
			}
			for j, writer := range units {
				others := maps.Clone(writer)
				maps.DeleteFunc(others, func(m *types.Method, _ bool) bool { return reader[m] })
				write := FirstIn(f.Access.Writes, others)
				if i == j || write == nil || FirstIn(f.Access.Writes, reader) != nil && (j > 0 && i > 0 || setUpBy(f, reader)) {
					continue
				}
				setter, getter := "a task", "another task"
				if j == 0 {
					setter, getter = "the driver", "a task"
				} else if i == 0 {
					getter = "the driver"
				}
				why := fmt.Sprintf("%s sets the static %s and %s reads it (%s:%d), which works only in Hadoop's local runner; "+
					"pass it in the configuration, a counter or a file", setter, f.Name, getter, read.File, read.Line)
				found = append(found, syntax.Obstacle{Node: write, Hint: why})
			}
		}
	}
	return append(found, u.checkInitializers(main)...)
}

// checkInitializers finds the statics that are changed before another class's static
// initializer reads them. Java runs that when the class is first used, and Go at the start.
func (u *Usage) checkInitializers(main *types.Method) (found []syntax.Obstacle) {
	running := Reachable(u.Calls, append([]*types.Method{main}, u.Units...)...)
	for c := range u.Initialized {
		initializing := Reachable(u.Calls, c.StaticInit)
		for _, f := range u.Fields {
			write := FirstIn(f.Access.Writes, running)
			read := f.Access.Reads[c.StaticInit] != nil || FirstIn(f.Access.Reads, initializing) != nil
			if c != main.Class && c != f.Class && f.Static && write != nil && read {
				why := "the static initializer of another class reads " + f.Name +
					", and would not see this change; pass it as an argument"
				found = append(found, syntax.Obstacle{Node: write, Hint: why})
			}
		}
	}
	return found
}

// setUpBy reports whether one of the methods is a task's setup that assigns f.
func setUpBy(f *types.Variable, methods map[*types.Method]bool) bool {
	for m := range f.Access.Writes {
		if methods[m] && (m.Name == "setup" || m.Name == "configure" || m.Name == "setConf") &&
			syntax.Assigns(m.Node, f.Name) {
			return true
		}
	}
	return false
}
