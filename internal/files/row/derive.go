package row

import (
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/gomr-project/gomr/internal/base/gotype"
)

// Derive returns the column that a Go type is written as, or says why it cannot be
// written whole. A Timestamp whose Unit is a second has no unit named for it, and
// the format takes the finest that it has for all years.
func Derive(s *Shape) (Field, error) {
	f, err := deriver{map[*Members]*Type{}, map[*Members]bool{}}.field("", s)
	if err != nil {
		return Field{}, fmt.Errorf("%v cannot be written as %s: %w", s.Type, s.format.Name, err)
	}
	return f, nil
}

type deriver struct {
	structs map[*Members]*Type
	open    map[*Members]bool
}

func (d deriver) field(name string, s *Shape) (f Field, err error) {
	f = Field{Name: name, Tag: s.Tag}
	f.Nullable = s.Class == GoPointer || s.Tag.Optional || s.format.Text && s.Nilable()
	if name != "" && isAvroString(s.Target()) {
		f.Type = &Type{Kind: String}
		return f, nil
	}
	f.Type, err = d.column(s.Target())
	return f, err
}

// isAvroString reports whether a field is written to Avro by its own text methods.
// Those of an embedded type would lose the other fields.
func isAvroString(s *Shape) bool {
	known := s.Class > GoBytes && s.Class < GoList // a decimal, a time and their like
	return s.format == Avro && s.Tag.As == Null && !known && s.spelled() && !gotype.Promoted(s.Type, "MarshalText")
}

func (d deriver) column(s *Shape) (*Type, error) {
	switch s.Class {
	case GoList:
		element, err := d.field("element", s.Elem)
		return &Type{Kind: List, Fields: []Field{element}}, err
	case GoMap:
		key, badKey := d.field("key", s.Key)
		if key.Nullable {
			badKey = fmt.Errorf("the keys of a %v may be null: use keys that are no pointers", s.Type)
		}
		value, badValue := d.field("value", s.Elem)
		return &Type{Kind: Map, Fields: []Field{key, value}}, errors.Join(badKey, badValue)
	case GoStruct:
		return d.record(s)
	}
	return leafOf(s)
}

func (d deriver) record(s *Shape) (*Type, error) {
	switch {
	case s.lost != nil:
		return nil, s.lost
	case d.open[s.Members] && !s.format.Recursive:
		return nil, fmt.Errorf("%v holds itself, which only Avro and JSON allow", s.Type)
	case len(s.Fields) == 0 && !s.format.Recursive:
		return nil, fmt.Errorf("%v has no fields: use a bool", s.Type)
	case d.structs[s.Members] != nil:
		return d.structs[s.Members], nil
	}
	t := &Type{Kind: Struct, Name: s.Type.Name()}
	d.structs[s.Members], d.open[s.Members] = t, true
	defer delete(d.open, s.Members)
	for _, m := range s.Fields {
		f, err := d.field(m.Name, m.Shape)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", m.Name, err)
		}
		t.Fields = append(t.Fields, f)
	}
	return t, nil
}

func leafOf(s *Shape) (*Type, error) {
	tag := s.Tag
	switch {
	case s.Class == GoAny:
		return nil, errors.New("an any has no column type: use a concrete type, or give the output a schema if it takes one")
	case s.Class == GoJSON:
		return &Type{Kind: JSON}, nil
	case tag.As == Decimal:
		return &Type{Kind: Decimal, Precision: tag.Precision, Scale: tag.Scale, Wide: tag.Precision > 18}, nil
	case tag.As == Int:
		return &Type{Kind: Int, Bits: 64}, nil
	case tag.As == Date:
		return &Type{Kind: Date}, nil
	case tag.As == Time || tag.As == Timestamp: // No format counts in seconds.
		return &Type{Kind: tag.As, Unit: min(tag.Unit, time.Millisecond), Local: tag.Local}, nil
	case s.Class == GoBytes && s.isUUID():
		return &Type{Kind: UUID}, nil
	case tag.As == Bytes && s.Class == GoString:
		return &Type{Kind: Bytes, Raw: true}, nil
	case tag.As != Null && (s.Class > GoFloat || tag.As != String):
		return &Type{Kind: tag.As}, nil
	}
	return untaggedLeafOf(s)
}

func untaggedLeafOf(s *Shape) (*Type, error) {
	switch s.Class {
	case GoBool:
		return &Type{Kind: Bool}, nil
	case GoInt:
		return &Type{Kind: Int, Bits: s.Type.Bits(), Unsigned: s.unsigned()}, nil
	case GoFloat:
		return &Type{Kind: Float, Bits: s.Type.Bits()}, nil
	case GoBytes:
		if s.Type.Kind() == reflect.Array {
			return &Type{Kind: Bytes, Size: s.Type.Len(), Name: s.Type.Name()}, nil
		}
		return &Type{Kind: Bytes}, nil
	case GoDecimal, GoRat:
		if !s.format.Text {
			return nil, errors.New("a decimal needs its precision and scale: add a tag option such as decimal(18,2)")
		}
		return &Type{Kind: Decimal, Wide: true}, nil
	case GoDate:
		return &Type{Kind: Date}, nil
	case GoTime:
		return &Type{Kind: Timestamp, Unit: time.Second}, nil
	case GoDuration:
		return nil, errors.New("a time.Duration needs a unit: add the tag option duration(nanosecond), " +
			"or time(microsecond) for a time of day")
	}
	return &Type{Kind: String}, nil
}
