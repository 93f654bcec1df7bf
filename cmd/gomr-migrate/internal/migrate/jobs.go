package migrate

import (
	"slices"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/emit"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// This file finds the jobs in a tree, for a report. A driver is a class with code that submits one.

// drivers returns the drivers that a program reaches. A marked statement hides what it calls, so with any of those, the
// whole of main's class counts, and of the classes that such a statement names.
func drivers(d *emit.Draft, main *types.Class) (found []string) {
	for _, m := range d.Usage.Methods {
		if submits(m.Node) {
			found = append(found, m.Class.Full)
		}
		for _, o := range d.Obstacles {
			if m.Node.Contains(o.Node) {
				found = append(found, hiddenDrivers(m.Class, statementAround(o.Node))...)
			}
		}
	}
	if len(d.Obstacles) > 0 {
		found = append(found, hiddenDrivers(main, nil)...)
	}
	for c := range d.Usage.Initialized { // a tool may have its method run from a superclass
		if c.Created && c.Type().Extends("Tool") && found != nil {
			found = append(found, c.Full)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func statementAround(n *syntax.Node) *syntax.Node {
	for n.Parent != nil && !n.Parent.Is("block", "constructor_body", "class_body") {
		n = n.Parent
	}
	return n
}

// hiddenDrivers returns the drivers among a class, and those that some of its code makes or calls.
func hiddenDrivers(c *types.Class, code *syntax.Node) (found []string) {
	classes := []*types.Class{c}
	for n := range code.Walk() {
		name := n.Get("type")
		if n.Is("method_invocation") {
			name = n.Get("object")
		}
		if n.Is("object_creation_expression", "method_invocation") && name.Is("identifier", "type_identifier") {
			classes = append(classes, types.Scope{File: c.File, Class: c}.Head(name).Class)
		}
	}
	for _, c := range classes {
		if isDriver(c) {
			found = append(found, c.Full)
		}
	}
	return found
}

// isDriver reports whether a class of the program's, or one that it extends, submits a job.
func isDriver(c *types.Class) bool {
	for ; c != nil && c.IsOwn(); c = c.Parent() {
		if submits(c.Node) {
			return true
		}
	}
	return false
}

// submits reports whether the code in n has a call that starts a job.
func submits(n *syntax.Node) bool {
	return n.Find(func(call *syntax.Node) bool {
		return call.Calls("waitForCompletion", "runJob", "submitJob", "setJob", "addJob", "addJobCollection") ||
			call.Calls("submit") && len(call.Args()) == 0
	}) != nil
}

// Tools lists the drivers that are Tools. Another program can start one by its name, so it needs no main method.
func (t *Tree) Tools() (tools []Main) {
	for _, f := range types.NewProgram(t.roots).Files {
		for _, c := range f.Classes {
			if isTool(c) {
				tools = append(tools, Main{c.Full, f.Name})
			}
		}
	}
	return tools
}

func isTool(c *types.Class) (is bool) {
	defer func() { _ = recover() }() // a class whose supertypes make no sense is none
	return !c.Node.Has("abstract") && c.Type().Extends("Tool") && isDriver(c)
}
