package row

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
	"unsafe"
)

// A storer appends the Go value at p to a vector.
type storer func(v *Vector, p pointer) error

var errTooDeep = fmt.Errorf("a value nests more than %d deep", MaxDepth)

// A Gatherer appends Go values to the vectors of a column. It copies all that
// could be changed afterwards.
type Gatherer struct {
	// Size grows by about the bytes that are appended. Its user may reset it.
	Size int

	store   storer
	structs map[pair]*storer
}

// NewGatherer makes the plan for writing a Go type as a column, which is usually a
// whole row, or says why not all of it would be written.
func NewGatherer(column Field, s *Shape) (*Gatherer, error) {
	g := &Gatherer{structs: map[pair]*storer{}}
	var err error
	if g.store, err = g.field(column, s, ""); err != nil {
		return nil, fmt.Errorf("%v cannot be written as %s: %w", s.Type, s.format.Name, err)
	}
	return g, nil
}

// Add appends a value of the Gatherer's Go type. After an error v is of no use.
func Add[T any](g *Gatherer, v *Vector, value *T) error { return g.store(v, pointer(value)) }

func storeNothing(f Field, v *Vector, path string) error {
	switch {
	case f.Default != nil:
		return f.Default(v)
	case !f.Nullable:
		return fmt.Errorf("column %s has no value, and the schema allows it no null", columnName(path))
	}
	v.AddNull()
	return nil
}

// field handles nulls, which the storers below it never see.
func (g *Gatherer) field(f Field, s *Shape, path string) (storer, error) {
	var store storer
	var err error
	switch s.Class {
	case GoAny:
		store = g.storeAny(f, s, path)
	case GoPointer:
		var target storer
		inner := f
		inner.Nullable = f.Nullable && (s.Elem.Class == GoPointer || s.Elem.Class == GoAny)
		target, err = g.field(inner, s.Elem, path)
		store = func(v *Vector, p pointer) error { return target(v, *(*pointer)(p)) }
	default:
		store, err = g.value(f.Type, s, path)
		if err != nil || !f.Nullable || !s.TakesNull() {
			return store, err
		}
	}
	isZero := zeroTest(s)
	return func(v *Vector, p pointer) error {
		switch {
		case !isZero(p):
			return store(v, p)
		case !f.Nullable:
			return fmt.Errorf("column %s is nil, and the schema allows it no null", columnName(path))
		}
		v.AddNull()
		return nil
	}, err
}

func zeroTest(s *Shape) func(pointer) bool {
	switch {
	case s.Nilable(): // Each begins with a word that is nil just when it is.
		return func(p pointer) bool { return *(*pointer)(p) == nil }
	case s.Class == GoString:
		return func(p pointer) bool { return *(*string)(p) == "" }
	case s.Class == GoTime:
		return func(p pointer) bool { return (*time.Time)(p).IsZero() }
	case s.Class == GoInt:
		return func(p pointer) bool { return s.getInt(p).bits == 0 }
	}
	return func(p pointer) bool { return reflect.NewAt(s.Type, p).Elem().IsZero() }
}

func (g *Gatherer) value(t *Type, s *Shape, path string) (storer, error) {
	switch {
	case t.Kind == Union:
		return g.storeUnion(t, s, path)
	case t.Kind == Struct && s.Class == GoStruct:
		return g.storeStruct(t, s, path)
	case t.Kind == Struct && s.Class == GoMap && s.Key.Class == GoString:
		return g.storeRecord(t, s, path)
	case t.Kind == List && s.Class == GoList:
		return g.storeList(t, s, path)
	case t.Kind == Map && s.Class == GoMap:
		return g.storeMap(t, s, path)
	}
	store := leafStorer(t, s)
	if store == nil {
		return nil, fmt.Errorf("column %s is of the type %v, which a %v does not fit: %s",
			columnName(path), t, s.Type, advice(t, s))
	}
	return func(v *Vector, p pointer) error {
		if err := store(v, p); err != nil {
			return fmt.Errorf("column %s: %w", columnName(path), err)
		}
		g.Size += 8
		if n := len(v.Strings); n > 0 {
			g.Size += len(v.Strings[n-1])
		}
		return nil
	}, nil
}

func (g *Gatherer) storeStruct(t *Type, s *Shape, path string) (storer, error) {
	if outer := g.structs[pair{t, s.Members}]; outer != nil { // The struct holds itself.
		return func(v *Vector, p pointer) error { return (*outer)(v, p) }, nil
	}
	whole := new(storer)
	g.structs[pair{t, s.Members}] = whole
	defer delete(g.structs, pair{t, s.Members})

	matches, err := s.Match(t.Names())
	if err != nil {
		return nil, err
	}
	if s.lost != nil {
		return nil, s.lost
	}
	if i := slices.Index(matches, -1); i >= 0 {
		return nil, fmt.Errorf("the schema has no column %s, only %v: correct the tag, or make it \"-\"",
			join(path, s.Fields[i].Name), t.Names())
	}
	stores, offsets := make([]storer, len(t.Fields)), make([]uintptr, len(t.Fields))
	for i, f := range t.Fields {
		name := join(path, f.Name)
		switch member := slices.Index(matches, i); {
		case member >= 0:
			offsets[i] = s.Fields[member].Offset
			if stores[i], err = g.field(f, s.Fields[member].Shape, name); err != nil {
				return nil, err
			}
		case f.Nullable || f.Default != nil:
			stores[i] = func(v *Vector, _ pointer) error { return storeNothing(f, v, name) }
		default:
			return nil, fmt.Errorf("%v has no field for column %s: add one", s.Type, name)
		}
	}
	*whole = func(v *Vector, p pointer) error {
		if v.TooDeep() {
			return errTooDeep
		}
		v.Len++
		for i, store := range stores {
			if err := store(v.Child(i), unsafe.Add(p, offsets[i])); err != nil {
				return err
			}
		}
		return nil
	}
	return *whole, nil
}

func (g *Gatherer) storeList(t *Type, s *Shape, path string) (storer, error) {
	store, err := g.field(t.Fields[0], s.Elem, path)
	size, isArray := s.Elem.Type.Size(), s.Type.Kind() == reflect.Array
	return func(v *Vector, p pointer) error {
		var list sliceHeader
		if isArray {
			list = sliceHeader{data: p, len: s.Type.Len()}
		} else {
			list = *(*sliceHeader)(p)
		}
		v.AddInt(int64(list.len))
		g.Size += list.len
		elements := v.Child(0)
		for i := range uintptr(list.len) {
			if err := store(elements, unsafe.Add(list.data, i*size)); err != nil {
				return err
			}
		}
		return nil
	}, err
}

// storeMap writes entries in the order of their keys, so that each run writes the same bytes.
func (g *Gatherer) storeMap(t *Type, s *Shape, path string) (storer, error) {
	storeKey, err := g.field(t.Fields[0], s.Key, join(path, "key"))
	if err != nil {
		return nil, err
	}
	storeValue, err := g.field(t.Fields[1], s.Elem, join(path, "value"))
	compare := comparer(s.Key)
	if compare == nil {
		text := func(p pointer) string { return fmt.Sprint(reflect.NewAt(s.Key.Type, p).Elem()) }
		compare = func(p, q pointer) int { return strings.Compare(text(p), text(q)) }
	}
	keySlice, valueSlice := reflect.SliceOf(s.Key.Type), reflect.SliceOf(s.Elem.Type)
	return func(v *Vector, p pointer) error {
		m := reflect.NewAt(s.Type, p).Elem()
		v.AddInt(int64(m.Len()))
		keys, values := allocate(keySlice, m.Len()), allocate(valueSlice, m.Len())
		entries := make([][2]pointer, 0, m.Len())
		for it := m.MapRange(); it.Next(); {
			key, value := keys.Index(len(entries)), values.Index(len(entries))
			key.SetIterKey(it)
			value.SetIterValue(it)
			entries = append(entries, [2]pointer{key.Addr().UnsafePointer(), value.Addr().UnsafePointer()})
		}
		slices.SortFunc(entries, func(a, b [2]pointer) int { return compare(a[0], b[0]) })
		for _, entry := range entries {
			if err := storeKey(v.Child(0), entry[0]); err != nil {
				return err
			}
			if err := storeValue(v.Child(1), entry[1]); err != nil {
				return err
			}
		}
		return nil
	}, err
}

// storeUnion gives a value to the first branch that takes it, of those that its
// Go type fits. Branches of the type's own kind come first.
func (g *Gatherer) storeUnion(t *Type, s *Shape, path string) (storer, error) {
	own, _ := leafOf(s)
	likeness := func(b *Type) int {
		switch {
		case s.Class == GoStruct && b.Name == s.Type.Name(), own != nil && b.Kind == own.Kind && b.Bits == own.Bits:
			return 2
		case own != nil && b.Kind == own.Kind:
			return 1
		}
		return 0
	}
	stores := make([]storer, len(t.Fields))
	var order []int
	for i, f := range t.Fields {
		if store, err := g.value(f.Type, s, path); err == nil {
			stores[i] = store
			order = append(order, i)
		}
	}
	if len(order) == 0 {
		return nil, fmt.Errorf("column %s is a union, and a %v fits no branch of it", columnName(path), s.Type)
	}
	slices.SortStableFunc(order, func(a, b int) int { return likeness(t.Fields[b].Type) - likeness(t.Fields[a].Type) })
	return func(v *Vector, p pointer) error {
		branch := order[len(order)-1]
		for _, i := range order[:len(order)-1] {
			if stores[i](v.Trial(), p) == nil {
				branch = i
				break
			}
		}
		v.AddInt(int64(branch))
		return stores[branch](v.Child(branch), p)
	}, nil
}
