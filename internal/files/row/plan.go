package row

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"unsafe"
)

// A filler stores a vector's values, the ith at the address at[i] plus offset.
// That memory is zero, so a null needs no store.
type filler func(v *Vector, at []pointer, offset uintptr) error

// A Plan turns the vectors of one file into Go values. It is made once for the
// file, and then runs a tight loop over each column of a batch.
type Plan struct {
	// Select is the columns that the plan uses.
	Select *Selection
	// Missing has an error for each top-level field that this file lacks, and
	// that some other file of the job must therefore have.
	Missing map[string]error
	// Raw says, for each column that is read into a plain integer, what the number
	// counts. All files of a job must agree. It is "" if this file lacks the column.
	Raw map[string]string

	fill    filler
	structs map[pair]*binding
}

type pair struct {
	column  *Type
	members *Members
}

// A binding is the plan for one column.
type binding struct {
	fill filler
	use  *Selection
}

// Bind makes the plan for reading a column, which is usually a whole row, into a Go type.
func Bind(column Field, s *Shape) (*Plan, error) {
	p := &Plan{Missing: map[string]error{}, Raw: map[string]string{}, structs: map[pair]*binding{}}
	b, err := p.bindField(column, s, "", ErrNull)
	if err != nil {
		return nil, err
	}
	p.fill, p.Select = b.fill, b.use
	return p, nil
}

// Fill stores v's entries in rows, which are zero and of the plan's Go type.
func Fill[T any](p *Plan, v *Vector, rows []T) error {
	return p.fill(v, v.stride(pointer(unsafe.SliceData(rows)), len(rows), unsafe.Sizeof(*new(T))), 0)
}

// The uses of Vector.addresses.
const (
	ofEntries = iota
	ofValues
	ofTargets
)

// stride returns the addresses of an array's elements, as the places of v's entries.
func (v *Vector) stride(first pointer, n int, size uintptr) []pointer {
	if at := v.addresses[ofEntries]; len(at) == n && n > 0 && at[0] == first {
		return at // The rows are those of the last batch.
	}
	v.addresses[ofEntries] = v.addresses[ofEntries][:0]
	at := Extend(&v.addresses[ofEntries], n)
	for i := range at {
		at[i] = unsafe.Add(first, uintptr(i)*size)
	}
	return at
}

func columnName(path string) string { return cmp.Or(path, "at the top") }

// bindField handles nulls, which the fillers below it never see.
func (p *Plan) bindField(f Field, s *Shape, path string, errNull error) (binding, error) {
	b, err := p.bind(f.Type, s, path)
	if err != nil {
		return b, err
	}
	fill, takesNull := b.fill, s.TakesNull()
	b.fill = func(v *Vector, at []pointer, offset uintptr) error {
		if len(v.Null) > 0 {
			present := v.addresses[ofValues][:0]
			for i, address := range at {
				if !v.IsNull(i) {
					present = append(present, address)
				}
			}
			if len(present) < len(at) && !takesNull {
				return fmt.Errorf("column %s %w", columnName(path), errNull)
			}
			at, v.addresses[ofValues] = present, present
		}
		if len(at) == 0 {
			return nil
		}
		return fill(v, at, offset)
	}
	return b, nil
}

func (p *Plan) bind(t *Type, s *Shape, path string) (binding, error) {
	switch {
	case s.Class == GoLine:
		return binding{fillLines(t), Everything}, nil
	case t.Kind == Null:
		return binding{func(*Vector, []pointer, uintptr) error { return nil }, Everything}, nil
	case s.Class == GoPointer:
		return p.bindPointer(t, s, path)
	case s.Class == GoAny, t.Kind == Struct && s.Type == reflect.TypeFor[map[string]any]():
		return binding{fillAny(t, s), Everything}, nil
	case t.Kind == Union:
		return p.bindUnion(t, s, path)
	case t.Kind == Struct && s.Class == GoStruct:
		return p.bindStruct(t, s, path)
	case t.Kind == List && s.Class == GoList:
		element, err := p.bindField(t.Fields[0], s.Elem, path, ErrNullElement)
		fill := func(v *Vector, at []pointer, offset uintptr) error { return element.fill(v.Child(0), at, offset) }
		return binding{fillList(s, fill, path), &Selection{parts: []*Selection{element.use}}}, err
	case t.Kind == Map && s.Class == GoList && s.Elem.Class == GoStruct: // as structs of a key and a value
		entry, err := p.bindStruct(t, s.Elem, path)
		return binding{fillList(s, entry.fill, path), &Selection{parts: []*Selection{Everything, Everything}}}, err
	case t.Kind == Map && s.Class == GoMap:
		return p.bindMap(t, s, path)
	}
	fill := leafFiller(t, s)
	if fill == nil {
		return binding{}, fmt.Errorf("column %s is of the type %v, which does not fit a %v: %s",
			columnName(path), t, s.Type, advice(t, s))
	}
	if s.raw() {
		p.Raw[path] = meaning(t)
	}
	named := func(v *Vector, at []pointer, offset uintptr) error {
		if err := fill(v, at, offset); err != nil {
			return fmt.Errorf("column %s: %w", columnName(path), err)
		}
		return nil
	}
	return binding{named, Everything}, nil
}

// raw reports whether s is an integer whose tag does not say what it counts.
func (s *Shape) raw() bool { return s.Class == GoInt && s.Tag.As == Null }

// meaning says what a column's raw numbers count.
func meaning(t *Type) string {
	switch {
	case t.Kind == Decimal && t.Scale != 0:
		return fmt.Sprint("a decimal of scale ", t.Scale)
	case t.Kind == Date || t.Kind == Time || t.Kind == Timestamp:
		return "a " + t.String()
	}
	return "a whole number"
}

// allocate returns an array of n values, as a slice.
func allocate(slice reflect.Type, n int) reflect.Value { return reflect.MakeSlice(slice, n, n) }

// bindPointer makes all of a batch's targets in one allocation.
func (p *Plan) bindPointer(t *Type, s *Shape, path string) (binding, error) {
	target, err := p.bind(t, s.Elem, path)
	slice, size := reflect.SliceOf(s.Elem.Type), s.Elem.Type.Size()
	fill := func(v *Vector, at []pointer, offset uintptr) error {
		first := allocate(slice, len(at)).UnsafePointer()
		targets := v.addresses[ofTargets][:0]
		for i, address := range at {
			next := unsafe.Add(first, uintptr(i)*size)
			*(*pointer)(unsafe.Add(address, offset)) = next
			targets = append(targets, next)
		}
		v.addresses[ofTargets] = targets
		return target.fill(v, targets, 0)
	}
	return binding{fill, target.use}, err
}

func (p *Plan) bindStruct(t *Type, s *Shape, path string) (binding, error) {
	if outer := p.structs[pair{t, s.Members}]; outer != nil { // The struct holds itself.
		fill := func(v *Vector, at []pointer, offset uintptr) error { return outer.fill(v, at, offset) }
		return binding{fill, outer.use}, nil
	}
	b := &binding{use: &Selection{parts: make([]*Selection, len(t.Fields))}}
	p.structs[pair{t, s.Members}] = b
	defer delete(p.structs, pair{t, s.Members})

	names := t.Names()
	matches, err := s.Match(names)
	if err != nil {
		return binding{}, err
	}
	fills := make([]filler, len(s.Fields))
	for i, m := range s.Fields {
		column := matches[i]
		if column < 0 {
			if err := p.lack(m, path, names); err != nil {
				return binding{}, err
			}
			continue
		}
		field, err := p.bindField(t.Fields[column], m.Shape, join(path, m.Name), ErrNull)
		if err != nil {
			return binding{}, err
		}
		fills[i], b.use.parts[column] = field.fill, field.use
	}
	b.fill = func(v *Vector, at []pointer, offset uintptr) error {
		for i, fill := range fills {
			if fill == nil {
				continue
			}
			if err := fill(v.Child(matches[i]), at, offset+s.Fields[i].Offset); err != nil {
				return err
			}
		}
		return nil
	}
	return *b, nil
}

// lack decides whether a member may have no column in this file.
func (p *Plan) lack(m Member, parent string, names []string) error {
	path := join(parent, m.Name)
	p.noteRaw(m.Shape, path, map[*Members]bool{})
	switch {
	case m.Tag.Optional:
	case parent == "" && m.TakesNull():
		p.Missing[path] = NoColumn(path, names)
	case m.Class != GoPointer && m.Class != GoAny:
		return NoColumn(path, names)
	}
	return nil
}

// noteRaw records the plain integers in a member that has no column.
func (p *Plan) noteRaw(s *Shape, path string, seen map[*Members]bool) {
	switch {
	case s.raw():
		p.Raw[path] = ""
	case s.Class == GoMap:
		p.noteRaw(s.Key, join(path, "key"), seen)
		p.noteRaw(s.Elem, join(path, "value"), seen)
	case s.Elem != nil:
		p.noteRaw(s.Elem, path, seen)
	case s.Class == GoStruct && !seen[s.Members]:
		seen[s.Members] = true
		for _, m := range s.Fields {
			p.noteRaw(m.Shape, join(path, m.Name), seen)
		}
		delete(seen, s.Members)
	}
}

type sliceHeader struct {
	data     pointer
	len, cap int
}

// fillList cuts a batch's lists from one allocation. An empty list is not nil.
func fillList(s *Shape, fillElements filler, path string) filler {
	slice, size := reflect.SliceOf(s.Elem.Type), s.Elem.Type.Size()
	return func(v *Vector, at []pointer, offset uintptr) error {
		elements := v.Child(0)
		if s.Type.Kind() == reflect.Array {
			var places []pointer
			for i, address := range at {
				if int(v.Ints[i]) != s.Type.Len() {
					return fmt.Errorf("column %s: a list of %d does not fit a %v: use a slice", path, v.Ints[i], s.Type)
				}
				for j := range uintptr(s.Type.Len()) {
					places = append(places, unsafe.Add(address, offset+j*size))
				}
			}
			return fillElements(v, places, 0)
		}
		first, used := allocate(slice, elements.Len).UnsafePointer(), 0
		for i, address := range at {
			n := int(v.Ints[i])
			list := sliceHeader{first, n, n}
			if n > 0 {
				list.data = unsafe.Add(first, uintptr(used)*size)
			}
			*(*sliceHeader)(unsafe.Add(address, offset)) = list
			used += n
		}
		return fillElements(v, elements.stride(first, elements.Len, size), 0)
	}
}

func (p *Plan) bindMap(t *Type, s *Shape, path string) (binding, error) {
	if s.Key.Class == GoAny && !t.Fields[0].Type.Leaf() {
		return binding{}, fmt.Errorf("the keys of column %s do not fit a %v: %s", path, s.Type, advice(t, s))
	}
	key, err := p.bindField(t.Fields[0], s.Key, join(path, "key"), ErrNullElement)
	if err != nil {
		return binding{}, err
	}
	value, err := p.bindField(t.Fields[1], s.Elem, join(path, "value"), ErrNullElement)
	all := func(b binding, s *Shape, v *Vector) (reflect.Value, error) {
		values := allocate(reflect.SliceOf(s.Type), v.Len)
		return values, b.fill(v, v.stride(values.UnsafePointer(), v.Len, s.Type.Size()), 0)
	}
	fill := func(v *Vector, at []pointer, offset uintptr) error {
		keys, badKey := all(key, s.Key, v.Child(0))
		values, badValue := all(value, s.Elem, v.Child(1))
		if err := errors.Join(badKey, badValue); err != nil {
			return err
		}
		next := 0
		for i, address := range at {
			m := reflect.MakeMapWithSize(s.Type, int(v.Ints[i]))
			for range v.Ints[i] {
				if !keys.Index(next).Comparable() {
					return fmt.Errorf("the keys of column %s do not fit a %v: use strings", path, s.Type)
				}
				m.SetMapIndex(keys.Index(next), values.Index(next))
				next++
			}
			*(*pointer)(unsafe.Add(address, offset)) = m.UnsafePointer()
		}
		return nil
	}
	return binding{fill, &Selection{parts: []*Selection{key.use, value.use}}}, err
}

// bindUnion reads every branch into the same Go type. A branch that does not fit
// is an error only when a value takes it.
func (p *Plan) bindUnion(t *Type, s *Shape, path string) (binding, error) {
	use := &Selection{parts: make([]*Selection, len(t.Fields))}
	fills := make([]filler, len(t.Fields))
	var misfits []error
	for i, f := range t.Fields {
		branch, err := p.bindField(f, s, path, ErrNull)
		if err != nil {
			misfit := fmt.Errorf("%w; a union of unlike types can be read into an any", err)
			misfits = append(misfits, misfit)
			branch = binding{func(*Vector, []pointer, uintptr) error { return misfit }, Everything}
		}
		fills[i], use.parts[i] = branch.fill, branch.use
	}
	if len(misfits) > 0 && len(misfits) == len(fills) {
		return binding{}, misfits[0]
	}
	fill := func(v *Vector, at []pointer, offset uintptr) error {
		places := make([][]pointer, len(fills))
		for i, address := range at {
			places[v.Ints[i]] = append(places[v.Ints[i]], address)
		}
		for i, fill := range fills {
			if len(places[i]) == 0 {
				continue
			}
			if err := fill(v.Child(i), places[i], offset); err != nil {
				return err
			}
		}
		return nil
	}
	return binding{fill, use}, nil
}
