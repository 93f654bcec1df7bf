package writable

import (
	"fmt"
	"reflect"
)

const (
	tupleClass    = "org.apache.hadoop.mapreduce.lib.join.TupleWritable"
	oldTupleClass = "org.apache.hadoop.mapred.join.TupleWritable"
)

// Tuple is TupleWritable, the value of a map-side join: a place for each input,
// of which some may be empty. T may be any.
//
//	vint   number of places
//	vlong  a bit for each of the first 64 that is filled; bytes for the rest
//	Text   the class of each place
//	       the value of each filled place
type Tuple[T any] struct {
	Values []T    // zero values in the empty places
	Has    []bool // which places are filled
}

func (t *Tuple[T]) has(i int) bool { return i < len(t.Has) && t.Has[i] }

func (t *Tuple[T]) bits(from, n int) (bits int64) {
	for i := range n {
		bits |= int64(boolByte(t.has(from+i))) << i
	}
	return bits
}

// EncodeWritable implements [Writable].
func (t *Tuple[T]) EncodeWritable(e *Encoder) {
	e.VInt(e.length(len(t.Values)))
	e.VLong(t.bits(0, 64))
	for i := 64; i < len(t.Values); i += 8 {
		e.Int8(int8(t.bits(i, 8)))
	}
	for _, v := range t.Values {
		if any(v) == nil {
			e.Text(NullClass)
		} else {
			e.Text(ClassOf(v))
		}
	}
	for i, v := range t.Values {
		if t.has(i) {
			e.Value(v)
		}
	}
}

// DecodeWritable implements [Writable].
func (t *Tuple[T]) DecodeWritable(d *Decoder) {
	n := int(d.VInt())
	if n < 0 || n > d.Len() {
		d.failLength(n)
		return
	}
	t.Values, t.Has = make([]T, n), make([]bool, n)
	bits := d.VLong()
	for i := range n {
		if i >= 64 && i%8 == 0 {
			bits = int64(d.Int8())
		}
		t.Has[i], bits = bits&1 == 1, bits>>1
	}
	types := make([]reflect.Type, n)
	for i := range types {
		class := d.Text()
		var err error
		if types[i] = reflect.TypeFor[T](); types[i].Kind() == reflect.Interface {
			types[i], err = typeOfClass(class)
		} else if t.Has[i] {
			_, err = Match[T](class)
		}
		if err != nil {
			d.Fail(fmt.Errorf("place %d of a tuple: %w", i, err))
			return
		}
	}
	for i := 0; i < n && d.err == nil; i++ {
		v := reflect.Zero(types[i]).Interface()
		if t.Has[i] {
			v = d.value(types[i])
		}
		t.Values[i], _ = v.(T)
	}
}

// JavaClass returns the name of TupleWritable.
func (*Tuple[T]) JavaClass() string { return tupleClass }

// String is Java's toString: [a,,c].
func (t Tuple[T]) String() string {
	dst := []byte{'['}
	for i, v := range t.Values {
		if i > 0 {
			dst = append(dst, ',')
		}
		if t.has(i) {
			dst = AppendText(dst, v)
		}
	}
	return string(append(dst, ']'))
}
