// Package gotype answers what a Go type is made of, for all code that must know
// whether a value can be copied, sent or stored whole.
package gotype

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// A Part is a type within another.
type Part struct {
	Type reflect.Type
	// Owner and Field are set if the part is a field of a struct.
	Owner reflect.Type
	Field reflect.StructField
}

// SkipInside is returned by a visitor to keep [Walk] out of the part.
var SkipInside = errors.New("skip the inside of this part") //nolint:staticcheck,revive // Named as fs.SkipDir is.

// Walk calls visit for t and then for its fields, keys and elements, and theirs,
// until visit returns an error. The inside of each type is walked once, so a
// type may hold itself.
func Walk(t reflect.Type, visit func(Part) error) error {
	return walk(Part{Type: t}, visit, map[reflect.Type]bool{})
}

func walk(p Part, visit func(Part) error, entered map[reflect.Type]bool) error {
	err := visit(p)
	if errors.Is(err, SkipInside) {
		return nil
	}
	if err != nil || entered[p.Type] {
		return err
	}
	entered[p.Type] = true
	for _, inner := range parts(p.Type) {
		if err := walk(inner, visit, entered); err != nil {
			return err
		}
	}
	return nil
}

func parts(t reflect.Type) []Part {
	switch t.Kind() {
	case reflect.Map:
		return []Part{{Type: t.Key()}, {Type: t.Elem()}}
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return []Part{{Type: t.Elem()}}
	case reflect.Struct:
		var fields []Part
		for f := range t.Fields() {
			fields = append(fields, Part{Type: f.Type, Owner: t, Field: f})
		}
		return fields
	}
	return nil
}

// MadeOf reports whether t holds only numbers, booleans and some other kinds, in
// structs and arrays. With no other kinds, assigning a t copies it whole; with
// strings, a change to one copy still cannot show in another.
func MadeOf(t reflect.Type, others ...reflect.Kind) bool {
	return nil == Walk(t, func(p Part) error {
		kind := p.Type.Kind()
		if kind <= reflect.Complex128 || kind == reflect.Array || kind == reflect.Struct || slices.Contains(others, kind) {
			return nil
		}
		return errors.ErrUnsupported
	})
}

// Fields returns the fields of a struct that hold its value: all but blank ones
// and those tagged "-" under one of some keys, of which the first that a field
// has counts. An unexported field would be lost, and so is an [UnexportedError],
// unless it is an embedded struct, whose own fields can be reached.
func Fields(t reflect.Type, keys ...string) ([]reflect.StructField, error) {
	var fields []reflect.StructField
	var err error
	for f := range t.Fields() {
		switch tag, _ := Tag(f, keys...); {
		case tag == "-" || f.Name == "_":
		case f.IsExported() || f.Anonymous && f.Type.Kind() == reflect.Struct:
			fields = append(fields, f)
		default:
			err = errors.Join(err, UnexportedError{t, f})
		}
	}
	return fields, err
}

// Tag returns a field's tag under the first of some keys that it has.
func Tag(f reflect.StructField, keys ...string) (string, bool) {
	for _, key := range keys {
		if tag, ok := f.Tag.Lookup(key); ok {
			return tag, true
		}
	}
	return "", false
}

// An UnexportedError names a field that reflection cannot reach.
type UnexportedError struct {
	Owner reflect.Type
	Field reflect.StructField
}

func (e UnexportedError) Error() string {
	return fmt.Sprintf("field %s of %v is unexported", e.Field.Name, e.Owner)
}
