package types

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/library"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
)

// A Candidate is a method that a call may mean: the program's or the library's.
type Candidate struct {
	Method *Method
	Entry  *Entry
	Owner  *Type // the library type that declares entry
}

// Candidates returns the methods of t with a name, nearest first.
func Candidates(t *Type, name string) (found []Candidate) {
	ancestors := t.Ancestors()
	if name == "new" {
		ancestors = ancestors[:1]
	}
	for _, s := range ancestors {
		for _, m := range s.Class.Load().Methods {
			if m.Name == name {
				found = append(found, Candidate{Method: m})
			}
		}
	}
	for _, s := range ancestors {
		for _, e := range s.Class.Entries[name] {
			found = append(found, Candidate{Entry: e, Owner: s})
		}
	}
	return found
}

func (c Candidate) IsStatic() bool {
	return c.Method != nil && c.Method.Static || c.Entry != nil && c.Entry.Static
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

// Select picks among the methods of owner as Java does: by the static types of the arguments. It reports
// whether any fits.
func Select(owner *Type, options []Candidate, args []Operand, want *Type) (Candidate, bool) {
	best, least := Candidate{}, -1
	var fitting []Candidate
	for _, c := range options {
		var cost int
		if c.Method != nil {
			c.Method = c.Method.InstantiateFor(args, want)
			if cost = MethodCost(c.Method, args); cost >= 0 && MethodCost(c.Method, lists.Map(args, asDeclared)) < 0 {
				cost += costNarrowed
			}
		} else if cost = EntryCost(c.Entry, c.Owner.Bindings(), args); cost >= 0 && owner.Class.IsOwn() {
			cost += costInherited
		}
		if cost >= 0 && (least < 0 || cost < least) {
			best, least = c, cost
		}
		if cost >= 0 && cost < costSpread && c.Method != nil {
			fitting = append(fitting, c)
		}
	}
	if least < costSpread && best.Method != nil {
		best = mostSpecific(best, fitting, lists.Map(args, asDeclared))
	}
	return best, least >= 0
}

// mostSpecific returns the method that Java prefers among some that fit without variable arity: one that needs no
// boxing before one that does, and then the one whose parameters could be passed to the others.
func mostSpecific(best Candidate, fitting []Candidate, args []Operand) Candidate {
	boxes := func(m *Method) bool {
		return !slices.EqualFunc(m.Params, args, func(p *Variable, arg Operand) bool {
			return arg.Type == nil || arg.Type.IsPrimitive() == p.Type.IsPrimitive()
		})
	}
	narrower := func(a, b *Method) bool {
		return slices.EqualFunc(a.Params, b.Params, func(p, q *Variable) bool {
			from, to := cmp.Or(p.Type.StaticAt(a.Node), p.Type), cmp.Or(q.Type.StaticAt(b.Node), q.Type)
			return from.IsPrimitive() == to.IsPrimitive() && Distance(from, to) >= 0
		})
	}
	for _, c := range fitting {
		if boxes(c.Method) != boxes(best.Method) {
			if boxes(best.Method) {
				best = c
			}
		} else if narrower(c.Method, best.Method) && !narrower(best.Method, c.Method) {
			best = c
		}
	}
	return best
}

// An Operand is what the choice of an overload needs to know of an argument.
type Operand struct {
	Type     *Type // nil for a function, whose type depends on the choice
	Declared *Type // what the source says, where typ may be narrower
	Node     *syntax.Node
	Const    any // the value of a constant
}

// asDeclared returns v with the type that Java sees.
func asDeclared(v Operand) Operand {
	if v.Declared != nil {
		v.Type = v.Declared
	}
	return v
}

// InstantiateFor returns the instance of a generic method for the arguments, or m itself.
func (m *Method) InstantiateFor(args []Operand, want *Type) *Method {
	names := syntax.TypeParameters(m.Node)
	if len(names) == 0 {
		return m.Resolve()
	}
	bound := Bind(names, nil)
	m.InferFrom(args, bound)
	if want != nil {
		m.Scope().infer(m.Node.Get("type"), want, bound)
	}
	return m.instance(bound)
}

func (m *Method) InferFrom(args []Operand, bound map[string]*Type) {
	for i, arg := range args {
		if p := m.Node.Get("parameters").Kid(min(i, len(m.Node.Get("parameters").Children())-1)); arg.Type != nil &&
			p != nil {
			m.Scope().infer(p.Kid(0), arg.Type, bound)
		}
	}
}

// spreads reports whether args fill a variadic parameter one by one.
func spreads(variadic bool, params int, args []Operand, array func() *Type) bool {
	return variadic && (len(args) != params || args[params-1].Type == nil || Distance(args[params-1].Type, array()) < 0)
}

func (m *Method) Spreads(args []Operand) bool {
	return spreads(m.Variadic, len(m.Params), args, func() *Type { return m.Params[len(m.Params)-1].Type })
}

func MethodCost(m *Method, args []Operand) (total int) {
	spread := m.Spreads(args)
	if spread {
		total = costSpread
	}
	if len(args) != len(m.Params) && (!spread || len(args) < len(m.Params)-1) {
		return -1
	}
	for i, arg := range args {
		t := m.Params[min(i, len(m.Params)-1)].Type
		if spread && i >= len(m.Params)-1 {
			t = t.Args[0]
		}
		cost := argumentCost(arg, t)
		if cost < 0 {
			return -1
		}
		total += cost
	}
	return total
}

func argumentCost(arg Operand, to *Type) int {
	if arg.Type != nil {
		return Distance(arg.Type, to)
	}
	if e := FunctionalMethod(to); e != nil &&
		(!arg.Node.Is("lambda_expression") || len(syntax.LambdaParameters(arg.Node)) == len(e.Params)) {
		return 0
	}
	if to.Class.IsOwn() || to.Class.Unknown {
		return costOwnFunction
	}
	return -1
}

func (e *Entry) Spreads(bound map[string]*Type, args []Operand) bool {
	n := len(e.Params)
	return spreads(n > 0 && e.Params[n-1].Variadic, n, args, func() *Type {
		if _, pseudo := library.PseudoTypes[e.Params[n-1].Name]; pseudo || e.Params[n-1].Literals() != nil {
			return Named("Array", Named("Object").WithCell())
		}
		return Named("Array", Instantiate(e.Params[n-1], bound).WithCell())
	})
}

// EntryCost is methodCost for the library.
func EntryCost(e *Entry, bound map[string]*Type, args []Operand) (total int) {
	spread := e.Spreads(bound, args)
	if len(args) != len(e.Params) && (!spread || len(args) < len(e.Params)-1) {
		return -1
	}
	for i, arg := range args {
		p, cost := e.Params[min(i, len(e.Params)-1)], -1
		switch class, pseudo := library.PseudoTypes[p.Name]; {
		case p.Variadic && !spread:
			cost = 1
		case p.Literals() != nil:
			if arg.Const != nil && slices.Contains(p.Literals(), strings.ToUpper(fmt.Sprint(arg.Const))) {
				cost = 0
			}
		case pseudo && class != "":
			cost = argumentCost(arg, Named(class))
		case pseudo && (arg.Type != nil || p.Name == "any"):
			cost = costAnything
		case p.Name == "null" && arg.Type != nil && arg.Type.Is("null"):
			cost = 0
		case !pseudo && p.Name != "null":
			cost = argumentCost(arg, Instantiate(p, bound))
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
