package avrofile

import (
	"fmt"
	"slices"
	"time"

	"github.com/gomr-project/gomr/internal/files/row"
)

// A decoder appends one value to a vector. After a failure the vector is of no use.
type decoder func(in *input, v *row.Vector)

// A compiler makes decoders for values that were written by one schema and are read
// by another, which is usually the same.
type compiler struct {
	records map[[2]*node]map[*row.Selection]*decoder
	oldZone *time.Location // if times are in the old calendar
}

func (c compiler) compile(written, wanted *node, use *row.Selection) (decoder, error) {
	switch {
	case written.kind == union:
		return c.fromUnion(written, wanted, use)
	case wanted.kind == union:
		return c.toUnion(written, wanted, use)
	case written.kind != wanted.kind && !promotes(written.kind, wanted.kind), written.size != wanted.size:
		return nil, fmt.Errorf("the file's %s cannot be read as the schema's %s", written.name, wanted.name)
	case written.kind == record:
		return c.record(written, wanted, use)
	case written.kind == array || written.kind == mapKind:
		return c.collection(written, wanted, use)
	case written.kind == enum:
		return decodeEnum(written, wanted), nil
	}
	from, to := written.column, wanted.column
	counts := func(t *row.Type) bool { return t.Kind == row.Decimal || t.Kind == row.Date || t.Unit != 0 }
	if counts(from) && counts(to) && (from.Kind != to.Kind || from.Unit != to.Unit || from.Scale != to.Scale) {
		return nil, fmt.Errorf("the file's %v cannot be read as the schema's %v: give the schema the file's type", from, to)
	}
	decode := decodeLeaf(written, wanted.kind)
	if c.oldZone == nil || from.Kind != row.Date && (from.Kind != row.Timestamp || from.Local) || wanted.kind > long {
		return decode, nil
	}
	return func(in *input, v *row.Vector) {
		decode(in, v)
		row.Rebase(from, v.Ints[len(v.Ints)-1:], c.oldZone)
	}, nil
}

func promotes(from, to kind) bool {
	return int32Kind <= from && from < to && to <= double ||
		from == bytesKind && to == stringKind || from == stringKind && to == bytesKind
}

func decodeLeaf(written *node, to kind) decoder {
	switch from := written.kind; {
	case from == null:
		return func(_ *input, v *row.Vector) { v.AddNull() }
	case from == boolean:
		return func(in *input, v *row.Vector) {
			var bit int64
			if in.boolean() {
				bit = 1
			}
			v.AddInt(bit)
		}
	case from <= long && to == float: // The reader's schema asks for these to be rounded.
		return func(in *input, v *row.Vector) { v.AddFloat(float64(float32(in.long()))) }
	case from <= long && to == double:
		return func(in *input, v *row.Vector) { v.AddFloat(float64(in.long())) }
	case from == int32Kind:
		return func(in *input, v *row.Vector) { v.AddInt(in.int()) }
	case from == long:
		return func(in *input, v *row.Vector) { v.AddInt(in.long()) }
	case from == float || from == double:
		return func(in *input, v *row.Vector) { v.AddFloat(in.float(from)) }
	case from == fixed:
		return func(in *input, v *row.Vector) { v.AddString(in.take(int64(written.size))) }
	}
	return func(in *input, v *row.Vector) { v.AddString(in.string()) }
}

func decodeEnum(written, wanted *node) decoder {
	return func(in *input, v *row.Vector) {
		i, ok := in.choice(len(written.column.Symbols))
		if !ok {
			return
		}
		switch symbol := written.column.Symbols[i]; {
		case written == wanted || slices.Contains(wanted.column.Symbols, symbol):
			v.AddString(symbol)
		case wanted.fallback != nil:
			v.AddString(*wanted.fallback)
		default:
			in.fail(fmt.Errorf("the schema's enum %s lacks the symbol %s: add it, or a default", wanted.name, symbol))
		}
	}
}

// fromUnion fails on a branch that does not fit only when a value takes it.
func (c compiler) fromUnion(written, wanted *node, use *row.Selection) (decoder, error) {
	branches := make([]decoder, len(written.parts))
	var misfits []error
	for i, part := range written.parts {
		decode, err := c.compile(part, wanted, use)
		if err != nil {
			misfits = append(misfits, err)
			decode = func(in *input, _ *row.Vector) { in.fail(err) }
		}
		branches[i] = decode
	}
	if len(misfits) > 0 && len(misfits) == len(branches) {
		return nil, misfits[0]
	}
	return func(in *input, v *row.Vector) {
		if i, ok := in.choice(len(branches)); ok {
			branches[i](in, v)
		}
	}, nil
}

func (c compiler) toUnion(written, wanted *node, use *row.Selection) (decoder, error) {
	branch := -1
	for _, fits := range []func(*node) bool{
		func(n *node) bool { return n == written },
		func(n *node) bool { return n.kind == written.kind && n.answersTo(written.name) },
		func(n *node) bool { return promotes(written.kind, n.kind) },
	} {
		if branch < 0 {
			branch = slices.IndexFunc(wanted.parts, fits)
		}
	}
	switch {
	case branch < 0:
		return nil, fmt.Errorf("the file's %s is in no branch of the schema's union", written.name)
	case written.kind == null || wanted.column.Kind != row.Union:
		return c.compile(written, wanted.parts[branch], use)
	}
	child := wanted.child(branch)
	decode, err := c.compile(written, wanted.parts[branch], use.Part(child))
	return func(in *input, v *row.Vector) {
		v.AddInt(int64(child))
		decode(in, v.Child(child))
	}, err
}

func (n *node) answersTo(name string) bool {
	same := func(own string) bool { return shortName(own) == shortName(name) }
	return same(n.name) || slices.ContainsFunc(n.aliases, same)
}

func (c compiler) collection(written, wanted *node, use *row.Selection) (decoder, error) {
	last := len(wanted.column.Fields) - 1 // A map has its keys before it.
	decode, err := c.compile(written.parts[0], wanted.parts[0], use.Part(last))
	return func(in *input, v *row.Vector) {
		v.AddInt(in.elements(func() {
			if last > 0 {
				v.Child(0).AddString(in.string())
			}
			decode(in, v.Child(last))
		}))
	}, err
}

func (c compiler) record(written, wanted *node, use *row.Selection) (decoder, error) {
	key := [2]*node{written, wanted}
	if known := c.records[key][use]; known != nil { // It may not be finished yet.
		return func(in *input, v *row.Vector) { (*known)(in, v) }, nil
	}
	if c.records[key] == nil {
		c.records[key] = map[*row.Selection]*decoder{}
	}
	whole := new(decoder)
	c.records[key][use] = whole
	steps, err := c.steps(written, wanted, use)
	*whole = func(in *input, v *row.Vector) {
		if err != nil {
			in.fail(err)
		}
		if in.enter(len(steps)) {
			v.Len++
			for _, step := range steps {
				step(in, v)
			}
			in.leave()
		}
	}
	return *whole, err
}

// steps returns a step for each written field, and then for each default that is needed.
func (c compiler) steps(written, wanted *node, use *row.Selection) ([]decoder, error) {
	places := map[string]int{}
	for i, f := range wanted.fields {
		for _, alias := range f.aliases {
			places[alias] = i
		}
	}
	for i, f := range wanted.fields {
		places[f.name] = i
	}
	var steps []decoder
	filled := make([]bool, len(wanted.fields))
	for own, f := range written.fields {
		i, found := places[f.name]
		if written == wanted {
			i = own
		}
		if !found || filled[i] || use.Part(i) == nil {
			steps = append(steps, func(in *input, _ *row.Vector) { in.skip(f.node) })
			continue
		}
		decode, err := c.compile(f.node, wanted.fields[i].node, use.Part(i))
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", f.name, err)
		}
		filled[i] = true
		steps = append(steps, func(in *input, v *row.Vector) { decode(in, v.Child(i)) })
	}
	for i, f := range wanted.column.Fields {
		switch {
		case filled[i] || use.Part(i) == nil:
		case f.Default == nil:
			return nil, fmt.Errorf("the file's record %s has no field %s: give it a default in the schema", written.name, f.Name)
		default:
			steps = append(steps, func(in *input, v *row.Vector) {
				if err := f.Default(v.Child(i)); err != nil {
					in.fail(err)
				}
			})
		}
	}
	return steps, nil
}
