package analyze

import (
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// A variable that starts as null needs a pointer, so that using it throws as in Java,
// unless it is sure to be given a value first. This file looks for that proof.

// An assignment is a test of whether an expression gives some variable its value.
type assignment func(e *syntax.Node) bool

// settles reports whether the variable is set whenever a statement completes.
func (sets assignment) settles(s *syntax.Node) bool {
	done := func(s *syntax.Node) bool { return s != nil && (syntax.Jumps(s) || sets.settles(s)) }
	switch {
	case s.Is("expression_statement"):
		return sets(s.Kid(0))
	case s.Is("explicit_constructor_invocation"):
		return sets(s)
	case s.Is("block", "constructor_body"):
		return slices.ContainsFunc(s.Kids, sets.settles)
	case s.Is("if_statement"):
		return done(s.Get("consequence")) && done(s.Get("alternative"))
	case s.Is("try_statement", "try_with_resources_statement"):
		return done(s.Get("body")) && !slices.ContainsFunc(s.All("catch_clause"), func(c *syntax.Node) bool {
			return !done(c.Get("body"))
		})
	}
	return false
}

// precedes reports whether every way from the start of outer to n sets the variable.
func (sets assignment) precedes(n, outer *syntax.Node) bool {
	for ; n != outer && n.Parent != nil; n = n.Parent {
		p := n.Parent
		if p.Is("block", "constructor_body", "switch_block_statement_group") &&
			slices.ContainsFunc(p.Kids[:max(0, slices.Index(p.Kids, n))], sets.settles) {
			return true
		}
		if cond := p.Get("condition"); p.Is("while_statement", "if_statement") && n != cond &&
			cond.Is("binary_expression") && sets(cond.Get("left")) {
			return true
		}
	}
	return false
}

// AssignedBeforeUse reports whether nothing reads the value that a local is declared with.
func AssignedBeforeUse(scope, declarator *syntax.Node) bool {
	name := declarator.Name()
	sets := assignment(func(e *syntax.Node) bool {
		return syntax.Operator(e) == "=" && syntax.Target(e).Is("identifier") && syntax.NameOf(syntax.Target(e)) == name
	})
	return !slices.ContainsFunc(syntax.Uses(scope, name), func(use *syntax.Node) bool {
		return use.Start > declarator.Start && syntax.IsRead(use) && !sets.precedes(use, scope)
	})
}

// FillsArray reports whether the elements of a new array are given values at once: by
// toArray, or by the next statement, a loop up to its length.
func FillsArray(n *syntax.Node) bool {
	size, d := n.Get("dimensions_expr").Kid(0).Source(), n.Parent
	if size == "0" || d.Parent.Calls("toArray") && size == d.Parent.Get("object").Source()+".size()" {
		return true
	}
	if !d.Is("variable_declarator") || len(n.All("dimensions_expr")) > 1 {
		return false
	}
	loop := d.Parent.Parent.Kid(slices.Index(d.Parent.Parent.Kids, d.Parent) + 1)
	counter := loop.Get("init").Get("declarator")
	i, cond := counter.Name(), syntax.Compact(loop.Get("condition").Source())
	return loop.Is("for_statement") && counter.Get("value").Source() == "0" &&
		(cond == i+"<"+syntax.Compact(size) || cond == i+"<"+d.Name()+".length") &&
		strings.Trim(loop.Get("update").Source(), "+") == i && !syntax.Assigns(loop.Get("body"), i) &&
		loop.First("break_statement", "continue_statement") == nil &&
		assignment(func(e *syntax.Node) bool {
			return syntax.Operator(e) == "=" && syntax.Compact(syntax.Target(e).Source()) == d.Name()+"["+i+"]"
		}).settles(loop.Get("body"))
}

// maxCalls bounds how many calls a proof follows.
const maxCalls = 4

// setter returns the test for a field, in a method of its own object.
func (u *Usage) setter(f *types.Variable, depth int) assignment {
	return func(e *syntax.Node) bool {
		if to := syntax.Target(e); syntax.Operator(e) == "=" && syntax.NameOf(to) == f.Name {
			return to.Is("field_access") ||
				!syntax.Declares(e.Enclosing("method_declaration", "constructor_declaration"), f.Name)
		}
		object := e.Get("object")
		return (object == nil || object.Is("this", "super")) && u.sets(u.Targets[e], f, depth+1)
	}
}

// sets reports whether a method, which may be nil, always sets f.
func (u *Usage) sets(m *types.Method, f *types.Variable, depth int) bool {
	if m == nil || depth > maxCalls {
		return false
	}
	sets := u.setter(f, depth)
	for _, s := range m.Node.Get("body").Children() {
		if s.First("return_statement") != nil {
			return false
		}
		if sets.settles(s) {
			return true
		}
		if strings.Contains(s.Text, f.Name) && strings.Contains(s.Text, "null") { // it may be asking whether f is set
			return false
		}
	}
	return false
}

// AlwaysAssigned reports whether a field gets a value before anything can read it.
func (u *Usage) AlwaysAssigned(f *types.Variable) bool {
	c := f.Class
	setsFirst := func(name string) bool { return u.sets(c.Override(name, -1), f, 0) }
	if f.Final || slices.ContainsFunc([]string{"setup", "configure", "setConf", "initialize"}, setsFirst) ||
		u.ReadAfterSet(f) {
		return true
	}
	if f.Static {
		return slices.ContainsFunc(c.Body(), func(n *syntax.Node) bool {
			return n.Is("static_initializer") && u.setter(f, 0).settles(n.Kid(-1))
		})
	}
	read := c.Override("readFields", 1)
	return !slices.ContainsFunc(c.Methods, func(m *types.Method) bool {
		byHadoop := len(m.Resolve().Params) == 0 && (c.IsTask || c.Serialized && !u.sets(read, f, 0))
		return m.IsConstructor() && !u.sets(m, f, 0) && (byHadoop || slices.ContainsFunc(u.Calls, func(k Call) bool {
			return k.Callee == m && k.At != nil && !u.filledIn(k.At, f)
		}))
	})
}

// ReadAfterSet reports whether each method that reads f, or else each of its callers,
// sets f first.
func (u *Usage) ReadAfterSet(f *types.Variable) bool {
	sets := u.setter(f, 0)
	var settled func(at *syntax.Node, m *types.Method, depth int) bool
	settled = func(at *syntax.Node, m *types.Method, depth int) bool {
		if sets.precedes(at, m.Node) {
			return true
		}
		callers := slices.DeleteFunc(slices.Clone(u.Calls), func(k Call) bool { return k.Callee != m })
		return depth < maxCalls && len(callers) > 0 && !slices.ContainsFunc(callers, func(k Call) bool {
			sameObject := f.Static ||
				k.At.Is("method_invocation") && k.At.Name() == m.Name &&
					(k.At.Get("object") == nil || k.At.Get("object").Is("this"))
			return k.At == nil || k.Caller == nil || !sameObject || !settled(k.At, k.Caller, depth+1)
		})
	}
	for m := range f.Before.Reads {
		if syntax.UsesOthers(m.Node, f.Name) ||
			slices.ContainsFunc(syntax.Uses(m.Node, f.Name), func(use *syntax.Node) bool {
				return syntax.IsRead(use) && !settled(use, m, 0)
			}) {
			return false
		}
	}
	return f.Before.Reads != nil
}

// filledIn reports whether a new object goes into a variable, through which its field
// f is set before the object is put to any other use.
func (u *Usage) filledIn(creation *syntax.Node, f *types.Variable) bool {
	d := creation.Parent
	if !creation.Is("object_creation_expression") || !d.Is("variable_declarator") {
		return false
	}
	name, scope := d.Name(), d.Parent.Parent
	if d.Parent.Is("field_declaration") && syntax.UsesOthers(scope, name) {
		return false
	}
	sets := assignment(func(e *syntax.Node) bool {
		to := syntax.Target(e)
		if syntax.Operator(e) == "=" {
			return syntax.NameOf(to.Get("object")) == name && to.Get("field").Source() == f.Name
		}
		return syntax.NameOf(e.Get("object")) == name && u.sets(u.Targets[e], f, 0)
	})
	return !slices.ContainsFunc(syntax.Uses(scope, name), func(use *syntax.Node) bool {
		p := use.Parent
		if use.Field == "object" && p.Is("field_access") {
			return p.Get("field").Text == f.Name && syntax.IsRead(p) && !sets.precedes(use, scope)
		}
		if m := u.Targets[p]; use.Field == "object" && m != nil && !u.mayRead(m, f) {
			return false
		}
		return syntax.IsRead(use) && !sets.precedes(use, scope)
	})
}

// mayRead reports whether a call of m can lead to a read of f.
func (u *Usage) mayRead(m *types.Method, f *types.Variable) bool {
	return FirstIn(f.Before.Reads, Reachable(u.Calls, m)) != nil
}
