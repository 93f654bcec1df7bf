package runner

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"math"
	"reflect"
	"time"

	"github.com/gomr-project/gomr/internal/base/gotype"
)

// boxed lets gob take a nil or empty P.
type boxed[P any] struct{ Params P }

// encodeParams refuses parameters of which gob would drop a part in silence. Their
// type shows most of those, and decoding them again shows the rest.
func encodeParams[P any](params P) ([]byte, error) {
	if err := checkType(reflect.TypeFor[P]()); err != nil {
		return nil, err
	}
	if err := checkFinite(reflect.ValueOf(&params).Elem(), 0); err != nil {
		return nil, err
	}
	var b bytes.Buffer
	if err := gob.NewEncoder(&b).Encode(boxed[P]{params}); err != nil {
		return nil, err
	}
	arrived, err := decodeParams[P](b.Bytes())
	if err != nil {
		return nil, err
	}
	return b.Bytes(), compare(reflect.ValueOf(&params).Elem(), reflect.ValueOf(&arrived).Elem(), "the value")
}

func decodeParams[P any](data []byte) (P, error) {
	var box boxed[P]
	err := gob.NewDecoder(bytes.NewReader(data)).Decode(&box)
	return box.Params, err
}

var encoders = []string{"GobEncode", "MarshalBinary"}

// encodesItself reports whether gob leaves t to a method of its own.
func encodesItself(t reflect.Type) bool {
	return gotype.HasMethod(t, encoders[0]) || gotype.HasMethod(t, encoders[1])
}

func checkType(t reflect.Type) error {
	return gotype.Walk(t, func(p gotype.Part) error {
		if p.Owner != nil && !p.Field.IsExported() {
			return fmt.Errorf("field %s of %s is not exported, so workers would not get it", p.Field.Name, p.Owner)
		}
		if p.Owner != nil && p.Type.Kind() == reflect.Pointer && p.Type.Elem().Kind() != reflect.Struct {
			return fmt.Errorf("field %s of %s is a %s, which would arrive as nil if it pointed to zero: "+
				"use a value and a bool", p.Field.Name, p.Owner, p.Type)
		}
		for _, method := range encoders {
			if gotype.HasMethod(p.Type, method) {
				return gotype.SkipInside
			}
			if gotype.Partial(p.Type, method) {
				return fmt.Errorf("%s has the method %s of a field that it embeds, so workers would get only that field: "+
					"give the field a name", p.Type, method)
			}
		}
		if kind := p.Type.Kind(); kind == reflect.Func || kind == reflect.Chan {
			return fmt.Errorf("a %s cannot be sent to workers", p.Type)
		}
		return nil
	})
}

// maxDepth is past any parameters but those that refer to themselves.
const maxDepth = 10_000

// checkFinite refuses a cycle, on which gob would overflow the stack.
func checkFinite(v reflect.Value, depth int) error {
	if depth > maxDepth {
		return fmt.Errorf("a %s refers to itself, or lies more than %d deep", v.Type(), maxDepth)
	}
	if encodesItself(v.Type()) || gotype.MadeOf(v.Type(), reflect.String) {
		return nil
	}
	for _, pair := range inside(v, v) {
		if err := checkFinite(pair.sent, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// A pair is one part of the parameters, as it was sent and as it arrived.
type pair struct {
	name          string
	sent, arrived reflect.Value
}

// inside returns the parts of two values of one shape.
func inside(sent, arrived reflect.Value) (pairs []pair) {
	switch sent.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !sent.IsNil() {
			pairs = append(pairs, pair{"", sent.Elem(), arrived.Elem()})
		}
	case reflect.Struct:
		for i := range sent.NumField() {
			pairs = append(pairs, pair{"field " + sent.Type().Field(i).Name, sent.Field(i), arrived.Field(i)})
		}
	case reflect.Slice, reflect.Array:
		for i := 0; i < sent.Len() && sent.Type().Elem().Kind() != reflect.Uint8; i++ {
			pairs = append(pairs, pair{"", sent.Index(i), arrived.Index(i)})
		}
	case reflect.Map:
		for key, value := range sent.Seq2() {
			if gotype.MadeOf(key.Type(), reflect.String) || sent == arrived { // other keys do not find their copies
				pairs = append(pairs, pair{"", value, arrived.MapIndex(key)})
			}
		}
	}
	return pairs
}

// compare returns an error if a part of the parameters would arrive changed. An
// empty slice or map may arrive as nil.
func compare(sent, arrived reflect.Value, name string) error {
	changed := func() error {
		return fmt.Errorf("%s, a %s, would not reach the workers as it is", name, sent.Type())
	}
	if !arrived.IsValid() || sent.Type() != arrived.Type() {
		return changed()
	}
	switch kind := sent.Kind(); {
	case kind == reflect.Interface && !sent.IsNil():
		if err := checkType(sent.Elem().Type()); err != nil {
			return err
		}
	case kind == reflect.Pointer:
		if sent.IsNil() != arrived.IsNil() {
			return changed()
		}
	case sent.Type() == reflect.TypeFor[time.Time]():
		return checkZone(sent.Interface().(time.Time), name)
	case encodesItself(sent.Type()):
		return nil
	case kind == reflect.Slice || kind == reflect.Map:
		if sent.Len() != arrived.Len() {
			return changed()
		}
	case sent.CanFloat():
		if math.Float64bits(sent.Float()) != math.Float64bits(arrived.Float()) && !math.IsNaN(sent.Float()) {
			return changed()
		}
	}
	for _, p := range inside(sent, arrived) {
		if p.name == "" {
			p.name = name
		}
		if err := compare(p.sent, p.arrived, p.name); err != nil {
			return err
		}
	}
	return nil
}

// checkZone refuses a time whose zone has rules, since only its offset is sent.
func checkZone(t time.Time, name string) error {
	_, end := t.ZoneBounds()
	if t.Location() == time.Local || end.IsZero() {
		return nil
	}
	return fmt.Errorf("%s is a time in %s, and workers would get only its present offset: "+
		"send it in UTC, and the zone's name beside it", name, t.Location())
}
