package migrate

import (
	"slices"
	"strings"
)

// A variable that starts as null needs a pointer, so that using it throws as in Java,
// unless it is sure to be given a value first. This file looks for that proof.

// A setting is a test of whether an expression gives some variable its value.
type setting func(e *node) bool

// settles reports whether the variable is set whenever a statement completes.
func (sets setting) settles(s *node) bool {
	done := func(s *node) bool { return s != nil && (jumps(s) || sets.settles(s)) }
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
		return done(s.Get("body")) && !slices.ContainsFunc(s.All("catch_clause"), func(c *node) bool {
			return !done(c.Get("body"))
		})
	}
	return false
}

// precedes reports whether every way from the start of outer to n sets the variable.
func (sets setting) precedes(n, outer *node) bool {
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

// isRead reports whether a use of a variable needs its value.
func isRead(use *node) bool { return target(use.Parent) != use || operator(use.Parent) != "=" }

// assignedBeforeUse reports whether nothing reads the value that a local is declared with.
func assignedBeforeUse(scope, declarator *node) bool {
	name := declarator.Name()
	sets := setting(func(e *node) bool {
		return operator(e) == "=" && target(e).Is("identifier") && nameOf(target(e)) == name
	})
	return !slices.ContainsFunc(uses(scope, name), func(use *node) bool {
		return use.Start > declarator.Start && isRead(use) && !sets.precedes(use, scope)
	})
}

// fillsArray reports whether the elements of a new array are given values at once: by
// toArray, or by the next statement, a loop up to its length.
func fillsArray(n *node) bool {
	size, d := n.Get("dimensions_expr").Kid(0).Source(), n.Parent
	if size == "0" || d.Parent.Calls("toArray") && size == d.Parent.Get("object").Source()+".size()" {
		return true
	}
	if !d.Is("variable_declarator") || len(n.All("dimensions_expr")) > 1 {
		return false
	}
	loop := d.Parent.Parent.Kid(slices.Index(d.Parent.Parent.Kids, d.Parent) + 1)
	counter := loop.Get("init").Get("declarator")
	i, cond := counter.Name(), compact(loop.Get("condition").Source())
	return loop.Is("for_statement") && counter.Get("value").Source() == "0" &&
		(cond == i+"<"+compact(size) || cond == i+"<"+d.Name()+".length") &&
		strings.Trim(loop.Get("update").Source(), "+") == i && !assigns(loop.Get("body"), i) &&
		loop.First("break_statement", "continue_statement") == nil &&
		setting(func(e *node) bool {
			return operator(e) == "=" && compact(target(e).Source()) == d.Name()+"["+i+"]"
		}).settles(loop.Get("body"))
}

// maxCalls bounds how many calls a proof follows.
const maxCalls = 4

// setter returns the test for a field, in a method of its own object.
func (t *translator) setter(f *variable, depth int) setting {
	return func(e *node) bool {
		if to := target(e); operator(e) == "=" && nameOf(to) == f.name {
			return to.Is("field_access") || !declares(e.Enclosing("method_declaration", "constructor_declaration"), f.name)
		}
		object := e.Get("object")
		return (object == nil || object.Is("this", "super")) && t.sets(t.targetsBefore[e], f, depth+1)
	}
}

// declares reports whether a method has a parameter or a local with a name.
func declares(method *node, name string) bool {
	return method.Find(func(n *node) bool { return n != method && n.Name() == name && !n.Is("method_invocation") }) != nil
}

// sets reports whether a method, which may be nil, always sets f.
func (t *translator) sets(m *method, f *variable, depth int) bool {
	if m == nil || depth > maxCalls {
		return false
	}
	sets := t.setter(f, depth)
	for _, s := range m.node.Get("body").Children() {
		if s.First("return_statement") != nil {
			return false
		}
		if sets.settles(s) {
			return true
		}
		if strings.Contains(s.Text, f.name) && strings.Contains(s.Text, "null") { // it may be asking whether f is set
			return false
		}
	}
	return false
}

// alwaysAssigned reports whether a field gets a value before anything can read it.
func (t *translator) alwaysAssigned(f *variable) bool {
	c := f.class
	setsFirst := func(name string) bool { return t.sets(c.override(name, -1), f, 0) }
	if f.final || slices.ContainsFunc([]string{"setup", "configure", "setConf", "initialize"}, setsFirst) ||
		t.readAfterSet(f) {
		return true
	}
	if f.static {
		return slices.ContainsFunc(c.body(), func(n *node) bool {
			return n.Is("static_initializer") && t.setter(f, 0).settles(n.Kid(-1))
		})
	}
	read := c.override("readFields", 1)
	return !slices.ContainsFunc(c.methods, func(m *method) bool {
		byHadoop := len(m.resolve().params) == 0 && (c.isTask || c.serialized && !t.sets(read, f, 0))
		return m.isConstructor() && !t.sets(m, f, 0) && (byHadoop || slices.ContainsFunc(t.callsBefore, func(k call) bool {
			return k.callee == m && k.at != nil && !t.filledIn(k.at, f)
		}))
	})
}

// readAfterSet reports whether each method that reads f, or else each of its callers,
// sets f first.
func (t *translator) readAfterSet(f *variable) bool {
	sets := t.setter(f, 0)
	var settled func(at *node, m *method, depth int) bool
	settled = func(at *node, m *method, depth int) bool {
		if sets.precedes(at, m.node) {
			return true
		}
		callers := slices.DeleteFunc(slices.Clone(t.callsBefore), func(k call) bool { return k.callee != m })
		return depth < maxCalls && len(callers) > 0 && !slices.ContainsFunc(callers, func(k call) bool {
			sameObject := f.static ||
				k.at.Is("method_invocation") && k.at.Name() == m.name &&
					(k.at.Get("object") == nil || k.at.Get("object").Is("this"))
			return k.at == nil || k.caller == nil || !sameObject || !settled(k.at, k.caller, depth+1)
		})
	}
	for m := range f.before.reads {
		if usesOthers(m.node, f.name) ||
			slices.ContainsFunc(uses(m.node, f.name), func(use *node) bool { return isRead(use) && !settled(use, m, 0) }) {
			return false
		}
	}
	return f.before.reads != nil
}

// filledIn reports whether a new object goes into a variable, through which its field
// f is set before the object is put to any other use.
func (t *translator) filledIn(creation *node, f *variable) bool {
	d := creation.Parent
	if !creation.Is("object_creation_expression") || !d.Is("variable_declarator") {
		return false
	}
	name, scope := d.Name(), d.Parent.Parent
	if d.Parent.Is("field_declaration") && usesOthers(scope, name) {
		return false
	}
	sets := setting(func(e *node) bool {
		to := target(e)
		if operator(e) == "=" {
			return nameOf(to.Get("object")) == name && to.Get("field").Source() == f.name
		}
		return nameOf(e.Get("object")) == name && t.sets(t.targetsBefore[e], f, 0)
	})
	return !slices.ContainsFunc(uses(scope, name), func(use *node) bool {
		p := use.Parent
		if use.Field == "object" && p.Is("field_access") {
			return p.Get("field").Text == f.name && isRead(p) && !sets.precedes(use, scope)
		}
		if m := t.targetsBefore[p]; use.Field == "object" && m != nil && !t.mayRead(m, f) {
			return false
		}
		return isRead(use) && !sets.precedes(use, scope)
	})
}

// mayRead reports whether a call of m can lead to a read of f.
func (t *translator) mayRead(m *method, f *variable) bool {
	return firstIn(f.before.reads, t.reachable(t.callsBefore, m)) != nil
}
