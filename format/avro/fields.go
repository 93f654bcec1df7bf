package avro

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/twmb/avro"
)

// A field is one of a struct's, as the library sees it.
type field struct {
	reflect.StructField
	name     string
	omitZero bool
}

// fieldsOf flattens embedded and inline structs.
func fieldsOf(t reflect.Type) (fields []field) {
	for f := range t.Fields() {
		name, rest, _ := strings.Cut(f.Tag.Get("avro"), ",")
		options, inner := strings.Split(rest, ","), f.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		switch {
		case inner.Kind() == reflect.Struct && inner != t &&
			(f.Anonymous && name == "" || slices.Contains(options, "inline")):
			for _, g := range fieldsOf(inner) {
				g.Index = slices.Concat(f.Index, g.Index)
				fields = append(fields, g)
			}
		case f.IsExported() && name != "-":
			fields = append(fields, field{f, cmp.Or(name, f.Name), slices.Contains(options, "omitzero")})
		}
	}
	return fields
}

// checkFields reports a field of t that decoding would quietly leave zero.
func checkFields(t reflect.Type, written *avro.SchemaNode) error {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
		t = t.Elem()
	}
	if written = element(written); written.Type != "record" || t.Kind() != reflect.Struct {
		return nil
	}
	for _, f := range fieldsOf(t) {
		if err := checkField(f.name, f.Type, written); err != nil {
			return err
		}
	}
	return nil
}

func checkField(name string, t reflect.Type, record *avro.SchemaNode) error {
	var names []string
	for _, f := range record.Fields {
		names = append(names, f.Name)
		if f.Name == name {
			return checkFields(t, &f.Type)
		}
	}
	if i := slices.IndexFunc(names, func(s string) bool { return strings.EqualFold(s, name) }); i >= 0 {
		return fmt.Errorf("the Avro record %s has no field %s: tag the Go field `avro:%q`", record.Name, name, names[i])
	}
	if t.Kind() != reflect.Pointer {
		return fmt.Errorf("the Avro record %s has no field %s, only %s: correct the tag, use a pointer, "+
			"or give a Schema with a default",
			record.Name, name, strings.Join(names, ", "))
	}
	return nil
}

// element looks through arrays, maps and unions with null.
func element(n *avro.SchemaNode) *avro.SchemaNode {
	switch {
	case n.Type == "array":
		return element(n.Items)
	case n.Type == "map":
		return element(n.Values)
	case len(n.Branches) == 2 && n.Branches[0].Type == "null":
		return element(&n.Branches[1])
	case len(n.Branches) == 2 && n.Branches[1].Type == "null":
		return element(&n.Branches[0])
	}
	return n
}

// A nullCheck finds the nulls that the library has decoded as zeros. It has a
// part only where the schema allows a null that the Go type cannot hold.
type nullCheck struct {
	name   string
	index  []int // in the struct, or nil for the elements of a slice or map
	strict bool  // a null here is an error
	parts  []*nullCheck
	again  *nullCheck // in a record that holds itself, the outer check whose parts apply
}

// An enclosing record is one that a schema within it may name.
type enclosing struct {
	t      reflect.Type
	record *avro.SchemaNode
	check  *nullCheck
}

func (e enclosing) named(name string) bool {
	return name == e.record.Name || name == e.record.Namespace+"."+e.record.Name
}

// newNullCheck returns nil if there is nothing to check.
func newNullCheck(t reflect.Type, n *avro.SchemaNode, f field, outer ...enclosing) *nullCheck {
	c := &nullCheck{name: f.name, index: f.Index}
	if i := slices.IndexFunc(n.Branches, func(b avro.SchemaNode) bool { return b.Type == "null" }); i >= 0 {
		c.strict = !f.omitZero && !slices.Contains([]reflect.Kind{
			reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map,
		}, t.Kind())
		if len(n.Branches) == 2 {
			n = &n.Branches[1-i]
		}
	}
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name := n.Type
	for _, e := range outer {
		if e.named(name) {
			n = e.record
			if e.t == t {
				c.again = e.check
				return c
			}
		}
	}
	switch {
	case n.Type == "array" && t.Kind() == reflect.Slice, n.Type == "map" && t.Kind() == reflect.Map:
		c.parts = append(c.parts, newNullCheck(t.Elem(), cmp.Or(n.Items, n.Values), field{name: f.name}, outer...))
	case n.Type == "record" && t.Kind() == reflect.Struct:
		for _, f := range fieldsOf(t) {
			if i := slices.IndexFunc(n.Fields, func(g avro.SchemaField) bool { return g.Name == f.name }); i >= 0 {
				c.parts = append(c.parts, newNullCheck(f.Type, &n.Fields[i].Type, f, append(outer, enclosing{t, n, c})...))
			}
		}
	}
	if c.parts = slices.DeleteFunc(c.parts, func(p *nullCheck) bool { return p == nil }); !c.strict && len(c.parts) == 0 {
		return nil
	}
	return c
}

// suspects reports whether v has a zero that may have been a null.
func (c *nullCheck) suspects(v reflect.Value) bool {
	if v = reflect.Indirect(v); !v.IsValid() || c.strict && v.IsZero() {
		return v.IsValid()
	}
	for _, part := range cmp.Or(c.again, c).parts {
		if part.index != nil {
			if f, err := v.FieldByIndexErr(part.index); err == nil && part.suspects(f) {
				return true
			}
			continue
		}
		for _, element := range v.Seq2() {
			if part.suspects(element) {
				return true
			}
		}
	}
	return false
}

// confirm looks for the null in the same record, decoded with no Go type.
func (c *nullCheck) confirm(v any) error {
	if v == nil && c.strict {
		return fmt.Errorf("the Avro field %s holds a null: read it into a pointer, "+
			"or add the tag option \"omitzero\" to read it as zero", c.name)
	}
	for _, part := range cmp.Or(c.again, c).parts {
		inner, _ := v.([]any)
		if m, ok := v.(map[string]any); ok && part.index != nil {
			inner = []any{m[part.name]}
		} else if ok {
			inner = slices.Collect(maps.Values(m))
		}
		for _, v := range inner {
			if err := part.confirm(v); err != nil {
				return err
			}
		}
	}
	return nil
}
