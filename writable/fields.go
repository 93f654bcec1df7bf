package writable

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"unsafe"

	"github.com/gomr-project/gomr/internal/base/gotype"
)

// A field is a part of a struct or an array.
type field struct {
	*ops
	offset uintptr
	shape  shape
}

func (f field) of(p pointer) pointer { return unsafe.Add(p, f.offset) }

func (dv deriver) structOps(t reflect.Type) (ops, error) {
	members, err := gotype.Fields(t, "writable")
	if lost, ok := errors.AsType[gotype.UnexportedError](err); ok {
		return ops{}, fmt.Errorf("%w: export it, tag it `writable:\"-\"`, or add EncodeWritable and DecodeWritable methods",
			lost)
	}
	var fields []field
	for _, f := range members {
		o, err := dv.part(t, f.Type)
		if err != nil {
			return ops{}, fmt.Errorf("field %s: %w", f.Name, err)
		}
		fields = append(fields, field{o, f.Offset, shapeOf(f.Type)})
	}
	return tupleOps(fields, "", "\t", ""), nil
}

func (dv deriver) arrayOps(t reflect.Type) (ops, error) {
	elem, err := dv.part(t, t.Elem())
	if err != nil {
		return ops{}, err
	}
	fields := make([]field, t.Len())
	for i := range fields {
		fields[i] = field{elem, uintptr(i) * t.Elem().Size(), shapeOf(t.Elem())}
	}
	return tupleOps(fields, "[", ", ", "]"), nil
}

func tupleOps(fields fields, opening, separator, closing string) ops {
	order, empty := Invertible, true
	for _, f := range fields {
		order, empty = min(order, f.order), empty && f.empty
	}
	return ops{
		order: order, empty: empty,
		encode: fields.encode, decode: fields.decode, key: fields.key, unkey: fields.unkey,
		hash: func(p pointer) int32 {
			h := int32(1)
			for _, f := range fields {
				h = 31*h + f.hash(f.of(p))
			}
			return h
		},
		text: func(dst []byte, p pointer) []byte {
			dst = append(dst, opening...)
			for i, f := range fields {
				if i > 0 {
					dst = append(dst, separator...)
				}
				dst = f.text(dst, f.of(p))
			}
			return append(dst, closing...)
		},
		compare: func(p, q pointer) int {
			for _, f := range fields {
				if c := f.compare(f.of(p), f.of(q)); c != 0 {
					return c
				}
			}
			return 0
		},
	}
}

// fields handles the commonest shapes in line: calls would cost more than the work.
type fields []field

func (fs fields) encode(e *Encoder, p pointer) {
	buf := e.buf
	for _, f := range fs {
		switch q := f.of(p); {
		case f.shape == textShape && len(*(*string)(q)) <= math.MaxInt8:
			s := *(*string)(q)
			buf = append(buf, byte(len(s)))
			if len(s) == 1 {
				buf = append(buf, s[0])
			} else if s != "" {
				buf = append(buf, s...)
			}
		case f.shape == intShape:
			buf = binary.BigEndian.AppendUint32(buf, *(*uint32)(q))
		case f.shape == longShape:
			buf = binary.BigEndian.AppendUint64(buf, *(*uint64)(q))
		default:
			e.buf = buf
			f.encode(e, q)
			buf = e.buf
		}
	}
	e.buf = buf
}

func (fs fields) decode(d *Decoder, p pointer) {
	s := d.s
	for _, f := range fs {
		q := f.of(p)
		switch {
		case f.shape == textShape && s != "" && s[0] <= math.MaxInt8 && int(s[0]) < len(s):
			n := 1 + int(s[0])
			*(*string)(q), s = s[1:n], s[n:]
		case f.shape == intShape && len(s) >= 4:
			*(*uint32)(q), s = bigEndian32(s), s[4:]
		case f.shape == longShape && len(s) >= 8:
			*(*uint64)(q), s = bigEndian64(s), s[8:]
		default:
			d.s = s
			f.decode(d, q)
			s = d.s
		}
	}
	d.s = s
}

func (fs fields) key(k *Key, p pointer) {
	for _, f := range fs {
		q := f.of(p)
		switch f.shape {
		case textShape:
			k.Text(*(*string)(q))
		case longShape:
			k.Int64(*(*int64)(q))
		default:
			f.key(k, q)
		}
	}
}

func (fs fields) unkey(d *Decoder, p pointer) {
	for _, f := range fs {
		q := f.of(p)
		switch {
		case f.shape == textShape:
			*(*string)(q) = d.keyText()
		case f.shape == longShape && len(d.s) >= 8:
			*(*uint64)(q), d.s = bigEndian64(d.s)^1<<63, d.s[8:]
		default:
			f.unkey(d, q)
		}
	}
}
