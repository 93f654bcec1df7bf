package row

import (
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/gomr-project/gomr/decimal"
)

// fillAny serves the Go types any and map[string]any, whose values follow the
// column's type alone.
func fillAny(t *Type, s *Shape) filler {
	return func(v *Vector, at []pointer, offset uintptr) error {
		for i, address := range at {
			value := v.any(t, i)
			if s.Class == GoAny {
				*(*any)(unsafe.Add(address, offset)) = value
			} else {
				*(*map[string]any)(unsafe.Add(address, offset)) = value.(map[string]any)
			}
		}
		return nil
	}
}

func fillLines(t *Type) filler {
	var text []byte
	return func(v *Vector, at []pointer, offset uintptr) error {
		for _, address := range at {
			text = Shown.AppendJSON(text[:0], t, v)
			*(*Line)(unsafe.Add(address, offset)) = Line(text)
		}
		return nil
	}
}

func (v *Vector) nextAny(t *Type, field int) any {
	child := v.Child(field)
	if i, ok := child.Next(); ok {
		return child.any(t.Fields[field].Type, i)
	}
	return nil
}

func (v *Vector) any(t *Type, i int) any {
	switch t.Kind {
	case Struct:
		fields := make(map[string]any, len(t.Fields))
		for j, f := range t.Fields {
			fields[f.Name] = v.nextAny(t, j)
		}
		return fields
	case Union:
		return v.nextAny(t, int(v.Ints[i]))
	case List:
		list := make([]any, v.Ints[i])
		for j := range list {
			list[j] = v.nextAny(t, 0)
		}
		return list
	case Map:
		return v.anyMap(t, int(v.Ints[i]))
	}
	return v.anyLeaf(t, i)
}

// anyMap returns a map if the keys are strings, and else a list of entries.
func (v *Vector) anyMap(t *Type, n int) any {
	if key := t.Fields[0]; key.Type.Kind != String || slices.Contains(v.Child(0).Null, true) {
		entries := make([]any, n)
		for j := range entries {
			entries[j] = map[string]any{"key": v.nextAny(t, 0), "value": v.nextAny(t, 1)}
		}
		return entries
	}
	m := make(map[string]any, n)
	for range n {
		m[v.nextAny(t, 0).(string)] = v.nextAny(t, 1)
	}
	return m
}

func (v *Vector) anyLeaf(t *Type, i int) any {
	switch {
	case t.Kind == Bool:
		return v.Ints[i] != 0
	case t.Kind == Int && t.Unsigned:
		return uint64(v.Ints[i])
	case t.Kind == Int && t.Bits <= 32:
		return int32(v.Ints[i])
	case t.Kind == Int:
		return v.Ints[i]
	case t.Kind == Float && t.Bits <= 32:
		return float32(v.Floats[i])
	case t.Kind == Float:
		return v.Floats[i]
	case t.Kind == Decimal:
		return v.rat(t, i)
	case t.Kind == Bytes:
		return []byte(v.Strings[i])
	case t.Kind == UUID:
		return [16]byte([]byte(v.Strings[i]))
	case t.Kind == Date || t.Kind == Timestamp:
		return v.Time(t, i)
	case t.Kind == Time:
		return time.Duration(v.Ints[i]) * t.Unit
	}
	return v.Strings[i]
}

// storeAny plans for each type that the interface turns out to hold.
func (g *Gatherer) storeAny(f Field, s *Shape, path string) storer {
	stores := map[reflect.Type]storer{}
	return func(v *Vector, p pointer) error {
		value := reflect.ValueOf(*(*any)(p))
		store := stores[value.Type()]
		if store == nil {
			shape, err := shaper{s.format, map[reflect.Type]*Members{}}.shape(value.Type(), s.Tag.inner(), "", 0)
			if err != nil {
				return fmt.Errorf("column %s: %w", columnName(path), err)
			}
			if store, err = g.field(f, shape, path); err != nil {
				return err
			}
			stores[value.Type()] = store
		}
		copied := reflect.New(value.Type())
		copied.Elem().Set(value)
		return store(v, copied.UnsafePointer())
	}
}

// storeRecord writes a map with string keys as a struct.
func (g *Gatherer) storeRecord(t *Type, s *Shape, path string) (storer, error) {
	stores := make([]storer, len(t.Fields))
	for i, f := range t.Fields {
		var err error
		if stores[i], err = g.field(f, s.Elem, join(path, f.Name)); err != nil {
			return nil, err
		}
	}
	return func(v *Vector, p pointer) error {
		if v.TooDeep() {
			return errTooDeep
		}
		v.Len++
		m, slot := reflect.NewAt(s.Type, p).Elem(), reflect.New(s.Elem.Type)
		used := 0
		for i, f := range t.Fields {
			var err error
			if value := m.MapIndex(reflect.ValueOf(f.Name).Convert(s.Key.Type)); value.IsValid() {
				used++
				slot.Elem().Set(value)
				err = stores[i](v.Child(i), slot.UnsafePointer())
			} else {
				err = storeNothing(f, v.Child(i), join(path, f.Name))
			}
			if err != nil {
				return err
			}
		}
		if used < m.Len() {
			return fmt.Errorf("column %s: a map has a key that is none of %v", columnName(path), t.Names())
		}
		return nil
	}, nil
}

// decimalOfRat returns a fraction in the fewest places that hold it.
func decimalOfRat(r *big.Rat) (decimal.Decimal, error) {
	places, exact := r.FloatPrec()
	if !exact || places > decimal.MaxDigits {
		return decimal.Decimal{}, fmt.Errorf("no decimal is exactly %v: round it", r)
	}
	return decimal.Parse(r.FloatString(places))
}
