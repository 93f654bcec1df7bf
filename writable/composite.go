package writable

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

func (dv deriver) pointerOps(t reflect.Type) (ops, error) {
	elem, err := dv.derive(t.Elem())
	if err != nil {
		return ops{}, err
	}
	errNil := fmt.Errorf("a %v is nil", t)
	deref := func(p pointer) pointer {
		if *(*pointer)(p) == nil {
			panic("writable: " + errNil.Error())
		}
		return *(*pointer)(p)
	}
	fresh := func(p pointer) pointer {
		*(*pointer)(p) = reflect.New(t.Elem()).UnsafePointer()
		return deref(p)
	}
	o := ops{
		order: elem.order, empty: elem.empty,
		encode: func(e *Encoder, p pointer) {
			if *(*pointer)(p) == nil {
				e.Fail(errNil)
			}
			if e.enter() {
				elem.encode(e, deref(p))
			}
			e.depth--
		},
		decode: func(d *Decoder, p pointer) {
			if d.enter() {
				elem.decode(d, fresh(p))
			}
			d.depth--
		},
		text: func(dst []byte, p pointer) []byte {
			if *(*pointer)(p) == nil {
				return append(dst, "null"...)
			}
			return elem.text(dst, deref(p))
		},
		hash:       func(p pointer) int32 { return elem.hash(deref(p)) },
		compare:    func(p, q pointer) int { return elem.compare(deref(p), deref(q)) },
		key:        func(k *Key, p pointer) { elem.key(k, deref(p)) },
		unkey:      func(d *Decoder, p pointer) { elem.unkey(d, fresh(p)) },
		wholeKey:   func(k *Key, p pointer) { elem.wholeKey(k, deref(p)) },
		wholeUnkey: func(d *Decoder, p pointer) { elem.wholeUnkey(d, fresh(p)) },
	}
	if elem.named {
		o.class = elem.class
	}
	return o, nil
}

// A list handles the slices of one type by their addresses.
type list struct {
	t    reflect.Type
	elem *ops
	size uintptr
}

func (dv deriver) list(t reflect.Type) (list, error) {
	elem, err := dv.part(t, t.Elem())
	if err == nil && elem.empty {
		err = fmt.Errorf("the elements of %v hold nothing: use a count", t)
	}
	return list{t, elem, t.Elem().Size()}, err
}

// All slices have the same header, whatever their elements.
func (list) len(p pointer) int { return len(*(*[]struct{})(p)) }

func (l list) at(p pointer, i int) pointer {
	return unsafe.Add(pointer(unsafe.SliceData(*(*[]struct{})(p))), uintptr(i)*l.size)
}

// extend adds up to n zero elements to a slice, and returns its new length. It
// goes no further than doubling, so a false count costs little memory.
func (l list) extend(p pointer, n int) int {
	v := reflect.NewAt(l.t, p).Elem()
	n = min(n, max(v.Len(), 64))
	v.Grow(n)
	v.SetLen(v.Len() + n)
	return v.Len()
}

func (l list) encodeElements(e *Encoder, p pointer) {
	if e.enter() {
		for i := range l.len(p) {
			l.elem.encode(e, l.at(p, i))
		}
	}
	e.depth--
}

func (l list) decodeElements(d *Decoder, p pointer, n int) {
	d.enter()
	for i := 0; i < n && d.err == nil; {
		for end := l.extend(p, n-i); i < end && d.err == nil; i++ {
			l.elem.decode(d, l.at(p, i))
		}
	}
	d.depth--
}

func (l list) hash(p pointer) int32 {
	h := int32(1)
	for i := range l.len(p) {
		h = 31*h + l.elem.hash(l.at(p, i))
	}
	return h
}

func (l list) text(dst []byte, p pointer) []byte {
	dst = append(dst, '[')
	for i := range l.len(p) {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		dst = l.elem.text(dst, l.at(p, i))
	}
	return append(dst, ']')
}

// Array is ArrayWritable. It has the bytes of a plain slice, but prints as
// Java's does. Java can read only a subclass, which names the element type:
// define a slice type with a JavaClass method for that.
type Array[T any] []T

func (Array[T]) isArray() {}

// TwoDArray is TwoDArrayWritable: the number of rows, all their lengths, then
// the elements.
type TwoDArray[T any] [][]T

func (TwoDArray[T]) isTwoDArray() {}

func (dv deriver) sliceOps(t reflect.Type) (ops, error) {
	l, err := dv.list(t)
	if err != nil {
		return ops{}, err
	}
	o := ops{
		order: l.elem.order, hash: l.hash, text: l.text,
		encode: func(e *Encoder, p pointer) {
			e.Int32(e.length(l.len(p)))
			l.encodeElements(e, p)
		},
		decode: func(d *Decoder, p pointer) { l.decodeElements(d, p, d.Count()) },
		compare: func(p, q pointer) int {
			for i := range min(l.len(p), l.len(q)) {
				if c := l.elem.compare(l.at(p, i), l.at(q, i)); c != 0 {
					return c
				}
			}
			return cmp.Compare(l.len(p), l.len(q))
		},
		key: func(k *Key, p pointer) {
			for i := range l.len(p) {
				k.Bool(true)
				l.elem.key(k, l.at(p, i))
			}
			k.Bool(false)
		},
		unkey: func(d *Decoder, p pointer) {
			for d.Bool() {
				l.elem.unkey(d, l.at(p, l.extend(p, 1)-1))
			}
		},
	}
	switch reflect.Zero(t).Interface().(type) {
	case interface{ isArray() }:
		o.text = func(dst []byte, p pointer) []byte {
			dst = append(append(dst, "ArrayWritable [valueClass=class "...), l.elem.class...)
			return append(l.text(append(dst, ", values="...), p), ']')
		}
	case interface{ isTwoDArray() }:
		row, err := dv.list(t.Elem())
		if err == nil {
			row.elem, err = dv.part(t, t.Elem().Elem())
		}
		if err != nil {
			return ops{}, err
		}
		o.encode, o.decode = twoDArrayCoding(l, row)
	}
	return o, nil
}

func twoDArrayCoding(rows, row list) (encode func(*Encoder, pointer), decode func(*Decoder, pointer)) {
	encode = func(e *Encoder, p pointer) {
		e.Int32(e.length(rows.len(p)))
		for i := range rows.len(p) {
			e.Int32(e.length(row.len(rows.at(p, i))))
		}
		for i := range rows.len(p) {
			row.encodeElements(e, rows.at(p, i))
		}
	}
	decode = func(d *Decoder, p pointer) {
		lengths := make([]int, d.Count())
		for i := range lengths {
			lengths[i] = d.Count()
		}
		for i := 0; i < len(lengths) && d.err == nil; i++ {
			rows.extend(p, 1)
			row.decodeElements(d, rows.at(p, i), lengths[i])
		}
	}
	return encode, decode
}

func (dv deriver) mapOps(t reflect.Type) (ops, error) {
	key, err := dv.derive(t.Key())
	if err != nil {
		return ops{}, err
	}
	if key.order == Unordered || key.empty {
		return ops{}, fmt.Errorf("the keys of %v have no order", t)
	}
	value, err := dv.part(t, t.Elem())
	if err != nil {
		return ops{}, err
	}
	type pair struct{ key, value pointer }
	sorted := func(p pointer) []pair {
		var pairs []pair
		for it := reflect.NewAt(t, p).Elem().MapRange(); it.Next(); {
			k, v := reflect.New(t.Key()), reflect.New(t.Elem())
			k.Elem().SetIterKey(it)
			v.Elem().SetIterValue(it)
			pairs = append(pairs, pair{k.UnsafePointer(), v.UnsafePointer()})
		}
		slices.SortFunc(pairs, func(a, b pair) int { return key.compare(a.key, b.key) })
		return pairs
	}
	return ops{
		encode: func(e *Encoder, p pointer) {
			if e.enter() {
				pairs := sorted(p)
				e.Int32(e.length(len(pairs)))
				for i, kv := range pairs {
					if i > 0 && key.compare(pairs[i-1].key, kv.key) == 0 { // such as one instant in two zones
						e.Fail(fmt.Errorf("two keys of a %v sort as equal: %s", t, key.text(nil, kv.key)))
					}
					key.encode(e, kv.key)
					value.encode(e, kv.value)
				}
			}
			e.depth--
		},
		decode: func(d *Decoder, p pointer) {
			m := reflect.MakeMap(t)
			reflect.NewAt(t, p).Elem().Set(m)
			d.enter()
			for n := d.Count(); n > 0 && d.err == nil; n-- {
				k, v := reflect.New(t.Key()), reflect.New(t.Elem())
				key.decode(d, k.UnsafePointer())
				value.decode(d, v.UnsafePointer())
				m.SetMapIndex(k.Elem(), v.Elem())
			}
			d.depth--
		},
		hash: func(p pointer) (h int32) {
			for _, kv := range sorted(p) {
				h += key.hash(kv.key) ^ value.hash(kv.value)
			}
			return h
		},
		text: func(dst []byte, p pointer) []byte {
			dst = append(dst, '{')
			for i, kv := range sorted(p) {
				if i > 0 {
					dst = append(dst, ", "...)
				}
				dst = value.text(append(key.text(dst, kv.key), '='), kv.value)
			}
			return append(dst, '}')
		},
	}, nil
}
