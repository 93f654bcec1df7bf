package writable

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"strings"

	"github.com/gomr-project/gomr/internal/base/alias"
)

// An Order says how the values of a type can be sorted. Each allows all that
// the ones before it do.
type Order int

// The orders, from the least that a type can offer to the most.
const (
	Unordered  Order = iota // the type cannot be a key
	ByCompare               // Compare works
	OneWay                  // AppendKey works too
	Invertible              // and DecodeKey undoes it
)

// A Codec encodes, decodes, hashes, orders and prints values of type T. It
// must not be used by two goroutines at once. It allocates nothing per call
// but what a decoded value needs: a slice's elements, say, or an interface's
// box.
type Codec[T any] struct {
	*ops
	shape shape
	a, b  T // Arguments are copied here, so that they do not escape.
	enc   Encoder
	dec   Decoder
	sort  Key
}

// A shape names a type common enough to be handled without an indirect call.
type shape uint8

const (
	otherShape shape = iota
	textShape
	intShape
	longShape
	nullShape
)

func shapeOf(t reflect.Type) shape {
	switch t {
	case reflect.TypeFor[string]():
		return textShape
	case reflect.TypeFor[int32]():
		return intShape
	case reflect.TypeFor[int64]():
		return longShape
	case reflect.TypeFor[Null]():
		return nullShape
	}
	return otherShape
}

// For returns the codec of T, or an error that says which part of T cannot be
// encoded.
func For[T any]() (*Codec[T], error) {
	o, err := opsOf(reflect.TypeFor[T]())
	if err != nil {
		return nil, err
	}
	return &Codec[T]{ops: directCompare[T](o), shape: shapeOf(reflect.TypeFor[T]())}, nil
}

// directCompare returns o with T's Compare method called without reflection.
func directCompare[T any](o *ops) *ops {
	type comparer = interface{ Compare(T) int }
	if o.order != ByCompare {
		return o
	}
	direct, zero := *o, new(T)
	if model, ok := any(zero).(comparer); ok {
		bind := binder(model)
		direct.compare = func(p, q pointer) int { return bind(p).Compare(*(*T)(q)) }
	} else if _, ok := any(*zero).(comparer); ok { // T is a pointer.
		direct.compare = func(p, q pointer) int { return any(*(*T)(p)).(comparer).Compare(*(*T)(q)) }
	}
	return &direct
}

// ForClass returns the codec of a Java class: one of those in the package
// overview that has no type parameter, or one given to [Register]. Its values
// have the Go type that stands for the class; LongWritable's is int64.
func ForClass(javaClass string) (*Codec[any], error) {
	t, err := typeOfClass(javaClass)
	if err != nil {
		return nil, err
	}
	o, err := opsOf(t)
	if err != nil {
		return nil, err
	}
	boxed := boxedOps(o, t)
	boxed.class = javaClass // A type may stand for several.
	return &Codec[any]{ops: boxed}, nil
}

// Match returns the codec of T for data that is known to be of a class. If T is
// any, that is [ForClass]. Otherwise T's class must be that one, unless T is
// [Raw], or has no Java class of its own and the class is not one of Hadoop's.
func Match[T any](javaClass string) (*Codec[T], error) {
	if _, ok := any((*T)(nil)).(*any); ok {
		c, err := ForClass(javaClass)
		return any(c).(*Codec[T]), err
	}
	c, err := For[T]()
	if err != nil || c.class == javaClass {
		return c, err
	}
	if _, raw := any(c.a).(Raw); !raw && (c.named || isHadoopClass(javaClass)) && !sameClass(c.class, javaClass) {
		return nil, fmt.Errorf("the class is %s, but the Go type %v stands for %s", javaClass, reflect.TypeFor[T](), c.class)
	}
	renamed := *c.ops
	renamed.class, c.ops = javaClass, &renamed
	return c, nil
}

// Class returns the name of the Java class. For a type that has none, it
// returns the Go type's name.
func (c *Codec[T]) Class() string { return c.class }

// Order says which of Compare, AppendKey and DecodeKey may be called.
func (c *Codec[T]) Order() Order { return c.order }

// Append appends the bytes that Java's write method would.
func (c *Codec[T]) Append(dst []byte, v T) ([]byte, error) {
	switch c.shape {
	case textShape:
		if s := alias.Cast[string](v); len(s) <= math.MaxInt32 {
			return append(AppendVLong(dst, int64(len(s))), s...), nil
		}
	case intShape:
		return binary.BigEndian.AppendUint32(dst, alias.Cast[uint32](v)), nil
	case longShape:
		return binary.BigEndian.AppendUint64(dst, alias.Cast[uint64](v)), nil
	case nullShape:
		return dst, nil
	}
	c.a = v
	c.enc.Reset(dst)
	c.encode(&c.enc, pointer(&c.a))
	if c.enc.err != nil {
		return dst, fmt.Errorf("encode %s: %w", c.class, c.enc.err)
	}
	return c.enc.buf, nil
}

// Decode undoes Append. The value must take all of s, and may share its memory.
func (c *Codec[T]) Decode(s string) (T, error) {
	switch {
	case c.shape == textShape && s != "" && int(int8(s[0])) == len(s)-1:
		return alias.Cast[T](s[1:]), nil
	case c.shape == intShape && len(s) == 4:
		return alias.Cast[T](bigEndian32(s)), nil
	case c.shape == longShape && len(s) == 8:
		return alias.Cast[T](bigEndian64(s)), nil
	case c.shape == nullShape && s == "":
		return c.a, nil
	}
	if err := c.decodeAll(c.decode, s); err != nil {
		return *new(T), err
	}
	return c.a, nil
}

// decodeAll leaves the value in c.a: a struct is copied by each call that returns it.
func (c *Codec[T]) decodeAll(decode func(*Decoder, pointer), s string) error {
	c.a = *new(T)
	c.dec.Reset(s)
	decode(&c.dec, pointer(&c.a))
	if c.dec.err != nil {
		return fmt.Errorf("decode %s: %w", c.class, c.dec.err)
	}
	if n := c.dec.Len(); n > 0 {
		return fmt.Errorf("decode %s: %d of its %d bytes are left over", c.class, n, len(s))
	}
	return nil
}

// Hash is Java's hashCode.
func (c *Codec[T]) Hash(v T) int32 {
	switch c.shape {
	case textShape:
		return HashBytes(alias.Cast[string](v))
	case intShape:
		return alias.Cast[int32](v)
	case longShape:
		return int32(alias.Cast[int64](v))
	}
	c.a = v
	return c.hash(pointer(&c.a))
}

// Compare is Java's compareTo. It panics if the type is [Unordered].
func (c *Codec[T]) Compare(a, b T) int {
	if c.shape == textShape {
		return strings.Compare(alias.Cast[string](a), alias.Cast[string](b))
	}
	c.need(ByCompare)
	c.a, c.b = a, b
	return c.compare(pointer(&c.a), pointer(&c.b))
}

// AppendText appends what Java's toString would return.
func (c *Codec[T]) AppendText(dst []byte, v T) []byte {
	if c.shape == textShape {
		return append(dst, alias.Cast[string](v)...)
	}
	c.a = v
	return c.text(dst, pointer(&c.a))
}

// AppendKey appends bytes whose plain order is the order of the values. One key
// may be a prefix of another. The bytes may differ between releases: compare
// them, but do not store them. It panics if the type's order is less than [OneWay].
func (c *Codec[T]) AppendKey(dst []byte, v T) []byte {
	switch c.shape {
	case textShape:
		return append(dst, alias.Cast[string](v)...)
	case intShape:
		return binary.BigEndian.AppendUint32(dst, alias.Cast[uint32](v)^1<<31)
	case longShape:
		return binary.BigEndian.AppendUint64(dst, alias.Cast[uint64](v)^1<<63)
	}
	c.need(OneWay)
	c.a, c.sort.buf = v, dst
	c.wholeKey(&c.sort, pointer(&c.a))
	return c.sort.buf
}

// DecodeKey undoes AppendKey. It panics unless the type is [Invertible].
func (c *Codec[T]) DecodeKey(s string) (T, error) {
	switch {
	case c.shape == textShape:
		return alias.Cast[T](s), nil
	case c.shape == intShape && len(s) == 4:
		return alias.Cast[T](bigEndian32(s) ^ 1<<31), nil
	case c.shape == longShape && len(s) == 8:
		return alias.Cast[T](bigEndian64(s) ^ 1<<63), nil
	}
	c.need(Invertible)
	if err := c.decodeAll(c.wholeUnkey, s); err != nil {
		return *new(T), err
	}
	return c.a, nil
}

func (c *Codec[T]) need(order Order) {
	if c.order < order {
		panic("writable: " + c.class + " lacks the order for this call: see Codec.Order")
	}
}

// AppendText appends the text of v, as the codec of its type would. A nil is
// "null", and a type that [For] refuses is printed by package fmt.
func AppendText(dst []byte, v any) []byte {
	switch v := v.(type) {
	case nil:
		return append(dst, "null"...)
	case string:
		return append(dst, v...)
	}
	o, p, err := dynamic(v)
	if err != nil {
		return fmt.Append(dst, v)
	}
	return o.text(dst, p)
}

// boxedOps returns o, the ops of type t, for values held in an interface.
// Unlike other ops, these belong to one goroutine.
func boxedOps(o *ops, t reflect.Type) *ops {
	a, b := reflect.New(t), reflect.New(t)
	fits := func(p pointer) bool { return reflect.TypeOf(*(*any)(p)) == t }
	mismatch := func(p pointer) error {
		return fmt.Errorf("got a %T, which is %s, in place of a %v",
			*(*any)(p), cmp.Or(ClassOf(*(*any)(p)), "no Writable"), t)
	}
	unbox := func(slot reflect.Value, p pointer) pointer {
		if !fits(p) {
			panic("writable: " + mismatch(p).Error())
		}
		slot.Elem().Set(reflect.ValueOf(*(*any)(p)))
		return slot.UnsafePointer()
	}
	box := func(decode func(*Decoder, pointer)) func(*Decoder, pointer) {
		return func(d *Decoder, p pointer) {
			a.Elem().SetZero()
			decode(d, a.UnsafePointer())
			*(*any)(p) = a.Elem().Interface()
		}
	}
	return &ops{
		class: o.class, named: true, order: o.order,
		encode: func(e *Encoder, p pointer) {
			if !fits(p) {
				e.Fail(mismatch(p))
				return
			}
			o.encode(e, unbox(a, p))
		},
		decode:     box(o.decode),
		hash:       func(p pointer) int32 { return o.hash(unbox(a, p)) },
		text:       func(dst []byte, p pointer) []byte { return o.text(dst, unbox(a, p)) },
		compare:    func(p, q pointer) int { return o.compare(unbox(a, p), unbox(b, q)) },
		wholeKey:   func(k *Key, p pointer) { o.wholeKey(k, unbox(a, p)) },
		wholeUnkey: box(o.wholeUnkey),
	}
}
