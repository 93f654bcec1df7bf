package writable

import (
	"path"
	"reflect"

	"github.com/gomr-project/gomr/internal/base/gotype"
)

// part derives the ops of a field or an element of whole. A pointer there may be
// nil, unless Java defines the bytes of either.
func (dv deriver) part(whole, t reflect.Type) (*ops, error) {
	o, err := dv.derive(t)
	if err != nil || t.Kind() != reflect.Pointer || standsForJava(whole) || standsForJava(t.Elem()) {
		return o, err
	}
	set := func(p pointer) bool { return *(*pointer)(p) != nil }
	return &ops{
		class: o.class, order: o.order,
		encode: func(e *Encoder, p pointer) {
			e.Bool(set(p))
			if set(p) {
				o.encode(e, p)
			}
		},
		decode: func(d *Decoder, p pointer) {
			if d.Bool() {
				o.decode(d, p)
			}
		},
		key: func(k *Key, p pointer) {
			k.Bool(set(p))
			if set(p) {
				o.key(k, p)
			}
		},
		unkey: func(d *Decoder, p pointer) {
			if d.Bool() {
				o.unkey(d, p)
			}
		},
		hash: func(p pointer) int32 {
			if !set(p) {
				return 0
			}
			return o.hash(p)
		},
		compare: func(p, q pointer) int {
			if !set(p) || !set(q) {
				return int(boolByte(set(p))) - int(boolByte(set(q)))
			}
			return o.compare(p, q)
		},
		text: func(dst []byte, p pointer) []byte { return o.text(dst, p) }, // o is still blank if t holds itself
	}, nil
}

// decimalPackage imports this one.
var decimalPackage = path.Join(reflect.TypeFor[Null]().PkgPath(), "../decimal")

func standsForJava(t reflect.Type) bool {
	switch reflect.Zero(t).Interface().(type) {
	case interface{ isArray() }, interface{ isTwoDArray() }:
		return true
	}
	if t.PkgPath() == decimalPackage { // It has an encoding of its own, but no Java class.
		return false
	}
	return gotype.HasMethod(t, "EncodeWritable") || gotype.HasMethod(t, "JavaClass")
}
