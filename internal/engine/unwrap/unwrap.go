// Package unwrap finds the formats that a format wraps. A wrapper shows only the
// methods that its author thought of, and the engine must not miss a commit or a
// snapshot for that.
package unwrap

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// maxDepth ends the search in formats that refer to each other.
const maxDepth = 16

// Find returns the outermost formats that match, among f and those that its fields
// hold, alone or in slices and maps. A format is a value with the given method.
// Nothing else is looked into, so the rest of a wrapper may be in use meanwhile.
func Find(f any, method string, match func(any) bool) []any {
	s := search{method: method, match: match}
	s.visit(reflect.ValueOf(f), 0)
	return s.found
}

type search struct {
	method string
	match  func(any) bool
	found  []any
}

func (s *search) visit(v reflect.Value, depth int) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if !v.IsValid() || depth > maxDepth || v.Kind() == reflect.Pointer && v.IsNil() || !s.holdsFormats(v.Type()) {
		return
	}
	if s.match(v.Interface()) {
		s.found = append(s.found, v.Interface())
		return
	}
	if v.CanAddr() && s.match(v.Addr().Interface()) {
		s.found = append(s.found, v.Addr().Interface())
		return
	}
	for _, inner := range parts(reflect.Indirect(v), s.holdsFormats) {
		s.visit(inner, depth+1)
	}
}

// holdsFormats reports whether t is a format, or a collection of them.
func (s *search) holdsFormats(t reflect.Type) bool {
	for range maxDepth {
		if _, ok := t.MethodByName(s.method); ok {
			return true
		}
		if _, ok := reflect.PointerTo(t).MethodByName(s.method); ok {
			return true
		}
		if kind := t.Kind(); kind != reflect.Slice && kind != reflect.Array && kind != reflect.Map {
			break
		}
		t = t.Elem()
	}
	return false
}

// parts returns those fields or elements of v whose types are wanted, in an order
// that is the same in every process.
func parts(v reflect.Value, wanted func(reflect.Type) bool) (parts []reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		if !v.CanAddr() {
			addressable := reflect.New(v.Type()).Elem()
			addressable.Set(v)
			v = addressable
		}
		for i := range v.NumField() {
			if f := v.Field(i); wanted(f.Type()) { // by its address, an unexported one can be read too
				parts = append(parts, reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem())
			}
		}
	case reflect.Slice, reflect.Array:
		if wanted(v.Type().Elem()) {
			for i := range v.Len() {
				parts = append(parts, v.Index(i))
			}
		}
	case reflect.Map:
		if wanted(v.Type().Elem()) {
			keys := v.MapKeys()
			slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
			for _, key := range keys {
				parts = append(parts, v.MapIndex(key))
			}
		}
	}
	return parts
}
