// Package parquet has Parquet's Group and the MapReduce formats for it, for the code that "gomr migrate" generates. A
// program written in Go from the start uses package format/parquet. Where Java throws, it panics with a
// [java.Exception].
package parquet

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	library "github.com/parquet-go/parquet-go"

	"github.com/gomr-project/gomr/java"
)

// A Type is a MessageType, or one of its fields.
type Type struct {
	Text string // that it was parsed from

	name               string
	optional, repeated bool
	leaf               library.Node // nil for a group
	fields             []*Type
}

var (
	token  = regexp.MustCompile(`[{};()]|[^\s{};()]+`)
	leaves = map[string]library.Node{
		"boolean": library.Leaf(library.BooleanType), "int32": library.Leaf(library.Int32Type),
		"int64": library.Leaf(library.Int64Type), "float": library.Leaf(library.FloatType),
		"double": library.Leaf(library.DoubleType), "binary": library.Leaf(library.ByteArrayType),
	}
)

type parser []string

// next returns the next token, which must be one of those wanted, if any are.
func (p *parser) next(wanted ...string) string {
	if len(*p) == 0 || wanted != nil && !slices.Contains(wanted, strings.ToLower((*p)[0])) {
		panic(java.NewException("IllegalArgumentException", fmt.Sprintf("expected %v in a Parquet schema at %v", wanted, *p)))
	}
	word := (*p)[0]
	*p = (*p)[1:]
	if wanted != nil {
		return strings.ToLower(word)
	}
	return word
}

// ParseType is MessageTypeParser.parseMessageType, for groups of booleans, numbers and strings.
func ParseType(text string) *Type {
	p := parser(token.FindAllString(text, -1))
	p.next("message")
	t := &Type{Text: text, name: p.next()}
	p.next("{")
	t.fields = p.fields()
	return t
}

// fields reads those of a group, and its end.
func (p *parser) fields() (fields []*Type) {
	for {
		word := p.next("required", "optional", "repeated", "}")
		if word == "}" {
			return fields
		}
		kind := p.next("group", "boolean", "int32", "int64", "float", "double", "binary")
		f := &Type{name: p.next(), optional: word == "optional", repeated: word == "repeated", leaf: leaves[kind]}
		switch {
		case kind == "group":
			p.next("{")
			f.fields = p.fields()
		case p.next(";", "(") == "(":
			p.next("utf8", "string")
			p.next(")")
			p.next(";")
			f.leaf = library.String()
		}
		fields = append(fields, f)
	}
}

// An orderedGroup keeps its fields in order, where the library's own sorts them.
type orderedGroup struct {
	library.Group
	fields []library.Field
}

func (g orderedGroup) Fields() []library.Field { return g.fields }

type namedNode struct {
	library.Node
	name string
}

func (n namedNode) Name() string                         { return n.name }
func (namedNode) Value(base reflect.Value) reflect.Value { return base }

// node returns t as the library describes it.
func (t *Type) node() library.Node {
	n := t.leaf
	if n == nil {
		g := orderedGroup{Group: library.Group{}}
		for _, f := range t.fields {
			g.Group[f.name] = f.node()
			g.fields = append(g.fields, namedNode{g.Group[f.name], f.name})
		}
		n = g
	}
	switch {
	case t.optional:
		return library.Optional(n)
	case t.repeated:
		return library.Repeated(n)
	}
	return n
}

// A Group is Parquet's class of that name: a record, in which each field has any number of values.
type Group struct {
	typ    *Type
	values [][]any
}

// NewGroup returns a group that has no values.
func NewGroup(t *Type) *Group { return &Group{t, make([][]any, len(t.fields))} }

func require(ok bool, class, message string) {
	if !ok {
		panic(java.NewException(class, message))
	}
}

// Field returns the position of a field, or throws.
func (g *Group) Field(name string) int {
	i := slices.IndexFunc(g.typ.fields, func(f *Type) bool { return f.name == name })
	require(i >= 0, "RuntimeException", name+" not found in the Parquet schema")
	return i
}

// Count is getFieldRepetitionCount.
func (g *Group) Count(field int) int { return len(g.values[field]) }

// Get is getString and its kin.
func Get[T any](g *Group, field, index int) T {
	require(0 <= index && index < g.Count(field), "RuntimeException", "not found: a value of "+g.typ.fields[field].name)
	v, ok := g.values[field][index].(T)
	require(ok, "ClassCastException", g.typ.fields[field].name+" is of another type")
	return v
}

// Add adds a string, a number, a bool or a group to a field, and returns g.
func (g *Group) Add(name string, v any) *Group {
	i := g.Field(name)
	require(g.typ.fields[i].repeated || g.Count(i) == 0, "IllegalStateException", name+" can not have more than one value")
	if s, ok := v.(string); ok {
		v = java.Encode(s)
	}
	g.values[i] = append(g.values[i], v)
	return g
}

// AddGroup adds an empty group to a field, and returns that.
func (g *Group) AddGroup(name string) *Group {
	i := g.Field(name)
	require(g.typ.fields[i].leaf == nil, "ClassCastException", name+" is not a group")
	part := NewGroup(g.typ.fields[i])
	g.values[i] = append(g.values[i], part)
	return part
}
