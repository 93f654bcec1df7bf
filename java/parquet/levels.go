package parquet

import (
	"fmt"

	library "github.com/parquet-go/parquet-go"

	"github.com/gomr-project/gomr/java"
)

// In a file, each value of a column has two levels. Its definition level counts the optional and repeated fields on
// its path that are present. Its repetition level says at which repeated field it starts a new element.

// A column is the path from a message to one of its leaves.
type column []step

type step struct {
	field            int
	typ              *Type
	defined, repeats int // the levels, with this field
}

// columns returns those below t, which lies at the end of a path.
func (t *Type) columns(path column) (all []column) {
	for i, f := range t.fields {
		s := step{field: i, typ: f}
		if len(path) > 0 {
			s.defined, s.repeats = path[len(path)-1].defined, path[len(path)-1].repeats
		}
		if f.optional || f.repeated {
			s.defined++
		}
		if f.repeated {
			s.repeats++
		}
		below := append(path[:len(path):len(path)], s)
		if f.leaf != nil {
			all = append(all, below)
		} else {
			all = append(all, f.columns(below)...)
		}
	}
	return all
}

// assemble puts the values that a column has in one record into its group.
func (c column) assemble(root *Group, values []library.Value) {
	at := make([]int, len(c)) // the element of each field on the path
	for _, v := range values {
		g := root
		for depth, s := range c {
			switch level := v.RepetitionLevel(); {
			case s.repeats > level:
				at[depth] = 0
			case s.repeats == level && s.typ.repeated:
				at[depth]++
			}
			if v.DefinitionLevel() < s.defined {
				break
			}
			if s.typ.leaf != nil {
				g.values[s.field] = append(g.values[s.field], plain(v))
				break
			}
			if at[depth] == g.Count(s.field) {
				g.values[s.field] = append(g.values[s.field], NewGroup(s.typ))
			}
			g = g.values[s.field][at[depth]].(*Group)
		}
	}
}

func plain(v library.Value) any {
	switch v.Kind() {
	case library.Boolean:
		return v.Boolean()
	case library.Int32:
		return v.Int32()
	case library.Int64:
		return v.Int64()
	case library.Float:
		return v.Float()
	case library.Double:
		return v.Double()
	case library.Int96:
		return v.Int96()
	}
	return java.Decode(string(v.ByteArray()))
}

// shred adds the values that g has in the column of a number. The first has the levels given.
func (c column) shred(row library.Row, g *Group, number, repeats, defined int) (_ library.Row, err error) {
	s := c[0]
	if g.Count(s.field) == 0 && s.defined == defined {
		return nil, fmt.Errorf("the required Parquet field %s has no value", s.typ.name)
	}
	if g.Count(s.field) == 0 {
		return append(row, library.NullValue().Level(repeats, defined, number)), nil
	}
	for _, v := range g.values[s.field] {
		part, isGroup := v.(*Group)
		switch {
		case isGroup && len(c) > 1:
			if row, err = c[1:].shred(row, part, number, repeats, s.defined); err != nil {
				return nil, err
			}
		case isGroup || len(c) > 1 || library.ValueOf(v).Kind() != s.typ.leaf.Type().Kind():
			return nil, fmt.Errorf("the Parquet field %s cannot hold a %T", s.typ.name, v)
		default:
			row = append(row, library.ValueOf(v).Level(repeats, s.defined, number))
		}
		repeats = s.repeats
	}
	return row, nil
}
