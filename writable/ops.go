package writable

import (
	"errors"
	"fmt"
	"reflect"
	"sync"
	"unsafe"
)

type pointer = unsafe.Pointer

// ops is all that can be done with one type. Its functions take the address
// of a value, so that reflection is needed once per type and not per value.
type ops struct {
	class string
	named bool // class is Java's, not the Go type's name
	empty bool // values take no bytes
	order Order

	encode  func(*Encoder, pointer)
	decode  func(*Decoder, pointer) // into a zero value
	hash    func(pointer) int32
	text    func([]byte, pointer) []byte
	compare func(a, b pointer) int

	// key and unkey handle one field of a sort key. A value that is the whole
	// key needs no end mark, and may do better.
	key, wholeKey     func(*Key, pointer)
	unkey, wholeUnkey func(*Decoder, pointer)
}

var derived sync.Map // reflect.Type to *ops

func opsOf(t reflect.Type) (*ops, error) {
	if o, ok := derived.Load(t); ok {
		return o.(*ops), nil
	}
	o, err := deriver{}.derive(t)
	if err != nil {
		return nil, fmt.Errorf("type %v is not a Writable: %w", t, err)
	}
	derived.Store(t, o)
	return o, nil
}

// dynamic returns the ops of v's type, and the address of a copy of v.
func dynamic(v any) (*ops, pointer, error) {
	if v == nil {
		return nil, nil, errors.New("nil is not a Writable: use writable.Null")
	}
	t := reflect.TypeOf(v)
	o, err := opsOf(t)
	if err != nil {
		return nil, nil, err
	}
	p := reflect.New(t)
	p.Elem().Set(reflect.ValueOf(v))
	return o, p.UnsafePointer(), nil
}

// A deriver holds the types met so far. A type that holds itself meets its own
// ops while they are still blank, and so comes out Unordered.
type deriver map[reflect.Type]*ops

func (dv deriver) derive(t reflect.Type) (*ops, error) {
	if o, ok := dv[t]; ok {
		return o, nil
	}
	o := new(ops)
	dv[t] = o
	base, err := dv.byEncoding(t)
	if err != nil {
		return nil, err
	}
	*o = base
	if o.named = o.class != ""; !o.named {
		o.class = t.String()
	}
	if t != timeType { // Its own methods would be slower, and print another text.
		if err := o.adoptMethods(t); err != nil {
			return nil, err
		}
	}
	if o.wholeKey == nil {
		o.wholeKey, o.wholeUnkey = o.key, o.unkey
	}
	return o, nil
}

// byLayout derives ops from what t is made of, whatever its methods.
func (dv deriver) byLayout(t reflect.Type) (ops, error) {
	if o, ok := scalarOps(t); ok {
		return o, nil
	}
	switch t.Kind() {
	case reflect.Struct:
		if t == timeType {
			return timeOps(), nil
		}
		return dv.structOps(t)
	case reflect.Array:
		return dv.arrayOps(t)
	case reflect.Slice:
		return dv.sliceOps(t)
	case reflect.Map:
		return dv.mapOps(t)
	case reflect.Pointer:
		return dv.pointerOps(t)
	case reflect.Interface:
		return ops{}, fmt.Errorf("%v is an interface: use a concrete type, writable.Object or writable.Generic", t)
	default:
		return ops{}, fmt.Errorf("a %v has no encoding", t.Kind())
	}
}
