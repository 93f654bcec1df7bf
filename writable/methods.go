package writable

import (
	"bytes"
	"fmt"
	"reflect"
	"sync"
	"unsafe"

	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/base/gotype"
)

// A Writable is a type that has its own encoding. DecodeWritable needs a
// pointer receiver. Both report failure through their argument's Fail method.
type Writable interface {
	EncodeWritable(*Encoder)
	DecodeWritable(*Decoder)
}

type (
	encodable interface{ EncodeWritable(*Encoder) }
	decodable interface{ DecodeWritable(*Decoder) }
	classed   interface{ JavaClass() string }
	hashed    interface{ HashCode() int32 }
	sortable  interface{ SortKey(*Key) }
)

// binder takes an interface that holds a pointer, and returns a function that
// gives the same interface for any other pointer of that type. It saves a type
// assertion for each value.
func binder[I any](model I) func(pointer) I {
	return func(p pointer) I {
		i := model
		(*[2]pointer)(unsafe.Pointer(&i))[1] = p
		return i
	}
}

// method returns the binder of t's method, or nil if it has none.
func method[I any](t reflect.Type, name string) (func(pointer) I, error) {
	if !gotype.HasMethod(t, name) {
		return nil, nil
	}
	model, ok := reflect.New(t).Interface().(I)
	if !ok {
		return nil, fmt.Errorf("the %s method of %v has the wrong signature: see the overview of package writable", name, t)
	}
	return binder(model), nil
}

// byEncoding derives ops from t's own encoding if it has one.
func (dv deriver) byEncoding(t reflect.Type) (ops, error) {
	if gotype.Partial(t, "EncodeWritable") || gotype.Partial(t, "DecodeWritable") {
		return ops{}, fmt.Errorf("%v embeds a Writable, whose methods would not write all of it: name that field, "+
			"or give %[1]v its own EncodeWritable and DecodeWritable", t)
	}
	encoder, err := method[encodable](t, "EncodeWritable")
	if err != nil {
		return ops{}, err
	}
	decoder, err := method[decodable](t, "DecodeWritable")
	switch {
	case err != nil:
		return ops{}, err
	case encoder == nil && decoder == nil:
		return dv.byLayout(t)
	case decoder == nil:
		return ops{}, fmt.Errorf("%v has EncodeWritable but no DecodeWritable", t)
	case encoder == nil:
		return ops{}, fmt.Errorf("%v has DecodeWritable but no EncodeWritable", t)
	case t.Implements(reflect.TypeFor[decodable]()):
		return ops{}, fmt.Errorf("the DecodeWritable method of %v needs a pointer receiver, or it fills only a copy", t)
	}
	o := ops{
		encode: func(e *Encoder, p pointer) { encoder(p).EncodeWritable(e) },
		decode: func(d *Decoder, p pointer) { decoder(p).DecodeWritable(d) },
		hash: func(p pointer) int32 {
			s := scratches.Get().(*scratch)
			defer scratches.Put(s)
			s.enc.Reset(s.enc.buf[:0])
			encoder(p).EncodeWritable(&s.enc)
			return HashBytes(alias.String(s.enc.buf))
		},
		text: func(dst []byte, p pointer) []byte { return fmt.Append(dst, reflect.NewAt(t, p).Elem()) },
	}
	// The layout is tried apart, as a failure leaves blank ops behind.
	if plain, err := (deriver{t: &o}).byLayout(t); err == nil {
		o.text = plain.text
	}
	return o, nil
}

type scratch struct {
	enc  Encoder
	a, b Key
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// adoptMethods lets t's optional methods replace the defaults.
func (o *ops) adoptMethods(t reflect.Type) error {
	if bind, err := method[classed](t, "JavaClass"); err != nil {
		return err
	} else if bind != nil {
		o.class, o.named = bind(reflect.New(t).UnsafePointer()).JavaClass(), true
	}
	if bind, err := method[fmt.Stringer](t, "String"); err == nil && bind != nil {
		o.text = func(dst []byte, p pointer) []byte { return append(dst, bind(p).String()...) }
	}
	if err := o.adoptOrder(t); err != nil {
		return err
	}
	bind, err := method[hashed](t, "HashCode")
	if bind != nil {
		o.hash = func(p pointer) int32 { return bind(p).HashCode() }
	}
	return err
}

func (o *ops) adoptOrder(t reflect.Type) error {
	bind, err := method[sortable](t, "SortKey")
	if err != nil {
		return err
	}
	if bind != nil {
		o.order, o.wholeKey = OneWay, nil
		o.key = func(k *Key, p pointer) { bind(p).SortKey(k) }
		fresh := func(k *Key, p pointer) []byte {
			k.Reset(k.buf[:0])
			bind(p).SortKey(k)
			return k.buf
		}
		o.compare = func(p, q pointer) int {
			s := scratches.Get().(*scratch)
			defer scratches.Put(s)
			return bytes.Compare(fresh(&s.a, p), fresh(&s.b, q))
		}
		o.hash = func(p pointer) int32 { // Keys that sort as one must meet in one reducer.
			s := scratches.Get().(*scratch)
			defer scratches.Put(s)
			return HashBytes(alias.String(fresh(&s.a, p)))
		}
		return nil
	}
	if !gotype.HasMethod(t, "Compare") || gotype.Promoted(t, "Compare") && embeds(t) {
		return nil
	}
	m, _ := gotype.Method(reflect.PointerTo(t), "Compare")
	if f := m.Type; f.NumIn() != 2 || f.In(1) != t && f.In(1) != f.In(0) || f.NumOut() != 1 ||
		f.Out(0) != reflect.TypeFor[int]() {
		return fmt.Errorf("the Compare method of %v must be Compare(%[1]v) int", t)
	}
	o.order = ByCompare
	o.compare = func(p, q pointer) int {
		other := reflect.NewAt(t, q)
		if m.Type.In(1) == t {
			other = other.Elem()
		}
		return int(m.Func.Call([]reflect.Value{reflect.NewAt(t, p), other})[0].Int())
	}
	return nil
}

// embeds reports whether t is only a wrapper around an embedded type.
func embeds(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() == 1 && t.Field(0).Anonymous
}
