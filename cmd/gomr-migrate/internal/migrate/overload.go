package migrate

import (
	"fmt"
	"slices"
	"strings"
)

// A candidate is a method that a call may mean: the program's or the library's.
type candidate struct {
	method *method
	entry  *entry
	owner  *typ // the library type that declares entry
}

// candidates returns the methods of t with a name, nearest first.
func candidates(t *typ, name string) (found []candidate) {
	ancestors := t.ancestors()
	if name == "new" {
		ancestors = ancestors[:1]
	}
	for _, s := range ancestors {
		for _, m := range s.class.load().methods {
			if m.name == name {
				found = append(found, candidate{method: m})
			}
		}
	}
	for _, s := range ancestors {
		for _, e := range s.class.entries[name] {
			found = append(found, candidate{entry: e, owner: s})
		}
	}
	return found
}

func (c candidate) isStatic() bool {
	return c.method != nil && c.method.static || c.entry != nil && c.entry.static
}

// The cost of an overload is the sum of its arguments' distances from its parameters,
// and of these. The cheapest wins; one that does not fit costs less than zero.
const (
	costAnything    = 500  // the library's parameter takes any type
	costOwnFunction = 1000 // a function for an interface that is not the library's
	costSpread      = 2000 // Java tries variable arity last
	costNarrowed    = 4000 // it fits only what an argument is known to hold
	costInherited   = 5000 // what the program declares comes before the library
)

// selectMethod picks among overloads as Java does: by the static types of the arguments.
func (b *body) selectMethod(owner *typ, name string, options []candidate, args []value, want *typ) candidate {
	best, least := candidate{}, -1
	for _, c := range options {
		var cost int
		if c.method != nil {
			c.method = b.instantiate(c.method, args, want)
			if cost = methodCost(c.method, args); cost >= 0 && methodCost(c.method, apply(args, asDeclared)) < 0 {
				cost += costNarrowed
			}
		} else if cost = entryCost(c.entry, c.owner.bindings(), args); cost >= 0 && owner.class.isOwn() {
			cost += costInherited
		}
		if cost >= 0 && (least < 0 || cost < least) {
			best, least = c, cost
		}
	}
	if least >= 0 {
		return best
	}
	b.requireKnown(owner)
	var types []string
	for _, arg := range args {
		if arg.typ == nil {
			types = append(types, "function")
			continue
		}
		b.requireKnown(arg.typ)
		types = append(types, arg.typ.String())
	}
	if name == "new" {
		b.fail("new %s(%s) has no translation", owner.class.javaName(), strings.Join(types, ", "))
	}
	b.fail("%s.%s(%s) has no translation", owner.class.javaName(), name, strings.Join(types, ", "))
	return best
}

func (b *body) selectConstructor(t *typ, args []value) candidate {
	return b.selectMethod(t, "new", candidates(t, "new"), args, nil)
}

// asDeclared returns v with the type that Java sees.
func asDeclared(v value) value {
	if v.declared != nil {
		v.typ = v.declared
	}
	return v
}

// instantiate returns the instance of a generic method for the arguments, or m itself.
func (b *body) instantiate(m *method, args []value, want *typ) *method {
	names := typeParameters(m.node)
	if len(names) == 0 {
		return m.resolve()
	}
	bound := bind(names, nil)
	m.inferFrom(args, bound)
	if want != nil {
		m.scope().infer(m.node.Get("type"), want, bound)
	}
	return m.instance(bound)
}

func (m *method) inferFrom(args []value, bound map[string]*typ) {
	for i, arg := range args {
		if p := m.node.Get("parameters").Kid(min(i, len(m.node.Get("parameters").Children())-1)); arg.typ != nil && p != nil {
			m.scope().infer(p.Kid(0), arg.typ, bound)
		}
	}
}

// spreads reports whether args fill a variadic parameter one by one.
func spreads(variadic bool, params int, args []value, array func() *typ) bool {
	return variadic && (len(args) != params || args[params-1].typ == nil || distance(args[params-1].typ, array()) < 0)
}

func (m *method) spreads(args []value) bool {
	return spreads(m.variadic, len(m.params), args, func() *typ { return m.params[len(m.params)-1].typ })
}

func methodCost(m *method, args []value) (total int) {
	spread := m.spreads(args)
	if spread {
		total = costSpread
	}
	if len(args) != len(m.params) && (!spread || len(args) < len(m.params)-1) {
		return -1
	}
	for i, arg := range args {
		t := m.params[min(i, len(m.params)-1)].typ
		if spread && i >= len(m.params)-1 {
			t = t.args[0]
		}
		cost := argumentCost(arg, t)
		if cost < 0 {
			return -1
		}
		total += cost
	}
	return total
}

func argumentCost(arg value, to *typ) int {
	if arg.typ != nil {
		return distance(arg.typ, to)
	}
	if e := functionalMethod(to); e != nil &&
		(!arg.node.Is("lambda_expression") || len(lambdaParameters(arg.node)) == len(e.params)) {
		return 0
	}
	if to.class.isOwn() || to.class.unknown {
		return costOwnFunction
	}
	return -1
}

func (e *entry) spreads(bound map[string]*typ, args []value) bool {
	n := len(e.params)
	return spreads(n > 0 && e.params[n-1].variadic, n, args, func() *typ {
		if _, pseudo := pseudoTypes[e.params[n-1].name]; pseudo || e.params[n-1].literals() != nil {
			return named("Array", named("Object").withCell())
		}
		return named("Array", e.params[n-1].instantiate(bound).withCell())
	})
}

// entryCost is methodCost for the library.
func entryCost(e *entry, bound map[string]*typ, args []value) (total int) {
	spread := e.spreads(bound, args)
	if len(args) != len(e.params) && (!spread || len(args) < len(e.params)-1) {
		return -1
	}
	for i, arg := range args {
		p, cost := e.params[min(i, len(e.params)-1)], -1
		switch class, pseudo := pseudoTypes[p.name]; {
		case p.variadic && !spread:
			cost = 1
		case p.literals() != nil:
			if arg.konst != nil && slices.Contains(p.literals(), strings.ToUpper(fmt.Sprint(arg.konst))) {
				cost = 0
			}
		case pseudo && class != "":
			cost = argumentCost(arg, named(class))
		case pseudo && (arg.typ != nil || p.name == "any"):
			cost = costAnything
		case p.name == "null" && arg.typ != nil && arg.typ.is("null"):
			cost = 0
		case !pseudo && p.name != "null":
			cost = argumentCost(arg, p.instantiate(bound))
		}
		if cost < 0 {
			return -1
		}
		total += cost
	}
	if spread {
		total += costSpread
	}
	return total
}
