package json

import (
	"math"
	"strings"

	"github.com/gomr-project/gomr/java"
)

// A Tree is a value of either library.
type Tree interface{ *Node | *Element }

// New returns an empty object or array.
func New[T Tree](kind Kind) T {
	if kind == Object {
		return T(newObject())
	}
	return T(&value{kind: kind})
}

// Of returns the value for nil, a string, a bool or a number, or a tree itself.
func Of[T Tree](v any) T { return T(valueOf(v)) }

func valueOf(v any) *value {
	switch v := v.(type) {
	case *Node:
		return java.First((*value)(v), valueOf(nil))
	case *Element:
		return java.First((*value)(v), valueOf(nil))
	case nil:
		return &value{kind: Null, text: "null"}
	case bool:
		return &value{kind: Bool, text: java.ValueOf(v)}
	case string, uint16:
		return &value{kind: String, text: java.ValueOf(v)}
	case float32:
		return &value{kind: Float, text: java.ValueOf(v), binary: new(float64(v))}
	case float64:
		return &value{kind: Float, text: java.ValueOf(v), binary: &v}
	}
	return &value{kind: Integer, text: java.ValueOf(v)}
}

// Put sets a member of an object to what [Of] makes of v, and returns the object.
func Put[T Tree](object T, name string, v any) T {
	(*value)(object).members.Put(name, valueOf(v))
	return object
}

// Add adds what [Of] makes of v to an array, and returns the array.
func Add[T Tree](array T, v any) T {
	a := (*value)(array)
	a.items = append(a.items, valueOf(v))
	return array
}

// PutNew is putObject and putArray: it sets a member to an empty value, and returns that.
func (n *Node) PutNew(name string, kind Kind) *Node {
	member := New[*Node](kind)
	Put(n, name, member)
	return member
}

// AddNew is addObject and addArray.
func (n *Node) AddNew(kind Kind) *Node {
	element := New[*Node](kind)
	Add(n, element)
	return element
}

// Remove removes a member of an object, and returns it or nil.
func Remove[T Tree](object T, name string) T {
	return T(java.OrZero((*value)(object).members.Remove(name)))
}

// A Gson has the settings of Gson's class of that name, and of its builder.
type Gson struct{ KeepsNulls, LeavesHTML, Indents bool }

// With returns g after it has turned on a setting.
func (g *Gson) With(setting Gson) *Gson {
	g.KeepsNulls = g.KeepsNulls || setting.KeepsNulls
	g.LeavesHTML = g.LeavesHTML || setting.LeavesHTML
	g.Indents = g.Indents || setting.Indents
	return g
}

// Write is toJson for a tree.
func (g *Gson) Write(e *Element) string {
	s := gsonStyle
	s.dropsNulls, s.indents = !g.KeepsNulls, g.Indents
	if !g.LeavesHTML {
		s.special += "<>&='"
	}
	return s.print((*value)(e))
}

// WriteBound is toJson for the tree of an object, whose numbers must be finite.
func (g *Gson) WriteBound(e *Element) string {
	requireFinite((*value)(e))
	return g.Write(e)
}

func requireFinite(v *value) {
	if v == nil {
		return
	}
	if v.binary != nil && !(math.Abs(*v.binary) <= math.MaxFloat64) {
		panic(java.NewException("IllegalArgumentException", v.text+" is not a valid double value as per JSON specification."))
	}
	java.ForEach(v.items, requireFinite)
	if v.kind == Object {
		for member := range v.members.Values() {
			requireFinite(member)
		}
	}
}

// A Mapper has the settings of Jackson's ObjectMapper.
type Mapper struct{ ignoresUnknown, dropsNulls bool }

// FailOnUnknown says whether a member that its class lacks is an error, and returns m.
func (m *Mapper) FailOnUnknown(fail bool) *Mapper {
	m.ignoresUnknown = !fail
	return m
}

// DropNulls has m leave out the properties that are null, and returns m.
func (m *Mapper) DropNulls() *Mapper {
	m.dropsNulls = true
	return m
}

// WriteBound is writeValueAsString for the tree of an object.
func (m *Mapper) WriteBound(n *Node) string {
	s := jacksonStyle
	s.dropsNulls = m.dropsNulls
	return s.print((*value)(n))
}

// enclose returns a list of elements or members between its brackets.
func (s style) enclose(start string, parts []string, end string) string {
	if !s.indents || len(parts) == 0 {
		return start + strings.Join(parts, ",") + end
	}
	return start + strings.ReplaceAll("\n"+strings.Join(parts, ",\n"), "\n", "\n  ") + "\n" + end
}
