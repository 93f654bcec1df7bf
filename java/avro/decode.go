package avro

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"maps"
	"math"
	"slices"

	"github.com/gomr-project/gomr/internal/files/avrofile"
	"github.com/gomr-project/gomr/java"
)

// A decoder reads values that were written by one schema as those of another, by Avro's rules.
type decoder struct{ avrofile.Datum }

var promotions = map[string][]string{
	"int": {"long", "float", "double"}, "long": {"float", "double"}, "float": {"double"},
	"string": {"bytes"}, "bytes": {"string"},
}

// branch returns the part of s that takes the values of a written schema, or nil.
func (s *Schema) branch(written *Schema) *Schema {
	if s.kind != "union" {
		if s.kind == written.kind || slices.Contains(promotions[written.kind], s.kind) {
			return s
		}
		return nil
	}
	for _, fits := range []func(*Schema) bool{
		func(b *Schema) bool { return b.Name == written.Name },
		func(b *Schema) bool {
			return b.kind == written.kind && (b.ShortName() == written.ShortName() || slices.Contains(b.aliases, written.Name))
		},
		func(b *Schema) bool { return slices.Contains(promotions[written.kind], b.kind) },
	} {
		if i := slices.IndexFunc(s.parts, fits); i >= 0 {
			return s.parts[i]
		}
	}
	return nil
}

// read returns the next value. As Java does, it refills the old one where it can.
func (d decoder) read(written, wanted *Schema, old any) any {
	if written.kind == "union" {
		written = written.parts[d.Index(len(written.parts))]
	}
	to := wanted.branch(written)
	if to == nil {
		require(false, "Found "+written.Name+", expecting "+wanted.Name)
	}
	switch written.kind {
	case "null":
		return nil
	case "boolean":
		return d.Fixed(1)[0] == 1
	case "int", "long":
		return number(to, d.Long())
	case "float":
		return number(to, math.Float32frombits(binary.LittleEndian.Uint32(d.Fixed(4))))
	case "double":
		return math.Float64frombits(binary.LittleEndian.Uint64(d.Fixed(8)))
	case "string", "bytes":
		return sized(to, d.Bytes())
	case "fixed":
		require(to.size == written.size, "Found "+written.Name+", expecting "+to.Name)
		f := reused[fixed](old)
		f.of, f.data = to.Name, slices.Clone(d.Fixed(written.size))
		return f
	case "enum":
		name := written.symbols[d.Index(len(written.symbols))]
		if !slices.Contains(to.symbols, name) {
			require(to.fallback != "", "No match for "+name)
			name = to.fallback
		}
		return symbol{to.Name, name}
	case "record":
		return d.record(written, to, old)
	}
	return d.collection(written, to, old)
}

func reused[T any](old any) *T {
	if p, ok := old.(*T); ok {
		return p
	}
	return new(T)
}

func number[N int64 | float32 | float64](to *Schema, n N) any {
	switch to.kind {
	case "int":
		return int32(n)
	case "long":
		return int64(n)
	case "float":
		return float32(n)
	}
	return float64(n)
}

func sized(to *Schema, data []byte) any {
	if to.kind == "string" {
		return java.Decode(string(data))
	}
	return &buffer{data}
}

func (d decoder) record(written, to *Schema, old any) *Record {
	d.Enter(len(written.Fields))
	defer d.Leave()
	r, ok := old.(*Record)
	if !ok || r.Schema != to {
		r = NewRecord(to)
	}
	var filled []*Field
	for i, w := range written.Fields {
		if written != to {
			i = slices.IndexFunc(to.Fields, func(f *Field) bool {
				return f.Name == w.Name || slices.Contains(f.aliases, w.Name)
			})
		}
		if i < 0 {
			d.read(w.Schema, w.Schema, nil)
			continue
		}
		r.Values[i], filled = d.read(w.Schema, to.Fields[i].Schema, r.Values[i]), append(filled, to.Fields[i])
	}
	for i, f := range to.Fields {
		if written != to && !slices.Contains(filled, f) {
			require(f.hasStandIn, "Found "+written.Name+", expecting "+to.Name+", missing required field "+f.Name)
			r.Values[i] = standIn(f.Schema, f.standIn)
		}
	}
	return r
}

func (d decoder) collection(written, to *Schema, old any) any {
	n := d.Count()
	if written.kind == "array" {
		a := reused[array](old)
		for a.items = nil; n > 0; n = d.Count() {
			for range n {
				a.items = append(a.items, d.read(written.parts[0], to.parts[0], nil))
			}
		}
		return a
	}
	m := reused[mapping](old)
	if m.entries == nil {
		m.entries = newEntries(n)
	}
	for m.entries.Clear(); n > 0; n = d.Count() {
		for range n {
			m.entries.Put(java.Decode(string(d.Bytes())), d.read(written.parts[0], to.parts[0], nil))
		}
	}
	return m
}

func newEntries(n int) *java.Map[string, any] {
	return java.NewHashMap[string, any](java.HashCode, java.Same).WithCapacity(n)
}

// standIn returns the value of a field's default.
func standIn(s *Schema, tree any) any {
	o, _ := tree.(map[string]any)
	text, _ := tree.(string)
	switch s.kind {
	case "union":
		return standIn(s.parts[0], tree)
	case "int", "long":
		return number(s, java.Must(tree.(json.Number).Int64()))
	case "float", "double":
		return number(s, java.Must(java.ParseDouble(java.ValueOf(tree))))
	case "bytes":
		return &buffer{java.LowBytes(text)}
	case "fixed":
		return &fixed{s.Name, java.LowBytes(text)}
	case "enum":
		return symbol{s.Name, text}
	case "array":
		return &array{java.Apply(tree.([]any), func(item any) any { return standIn(s.parts[0], item) })}
	case "map":
		m := &mapping{newEntries(len(o))}
		for _, key := range slices.Sorted(maps.Keys(o)) {
			m.entries.Put(key, standIn(s.parts[0], o[key]))
		}
		return m
	case "record":
		return &Record{s, java.Apply(s.Fields, func(f *Field) any { return standIn(f.Schema, cmp.Or(o[f.Name], f.standIn)) })}
	}
	return tree
}
