package gotype

import (
	"errors"
	"reflect"
	"time"
)

// Copier returns a function that copies a T and all that its exported fields refer
// to. What unexported fields refer to stays shared, and so does what lies very deep,
// as in a cycle.
func Copier[T any]() func(T) T {
	if !Refers(reflect.TypeFor[T]()) {
		return func(v T) T { return v }
	}
	return func(v T) T {
		detach(reflect.ValueOf(&v).Elem(), 0)
		return v
	}
}

var errRefers = errors.New("it refers to other memory")

// Refers reports whether assigning a t leaves something shared that Copier would not.
func Refers(t reflect.Type) bool {
	return Walk(t, func(p Part) error {
		switch kind := p.Type.Kind(); {
		case p.Owner != nil && !p.Field.IsExported():
			return SkipInside
		case kind == reflect.Pointer, kind == reflect.Slice, kind == reflect.Map, kind == reflect.Interface:
			return errRefers
		}
		return nil
	}) != nil
}

// CopiesWhole reports whether a Copier's copy is sure to share nothing that can change.
func CopiesWhole(t reflect.Type) bool {
	return Walk(t, func(p Part) error {
		switch kind := p.Type.Kind(); {
		case p.Type == reflect.TypeFor[time.Time]():
			return SkipInside
		case kind == reflect.Interface, kind == reflect.Func, kind == reflect.Chan,
			p.Owner != nil && !p.Field.IsExported() && !MadeOf(p.Type, reflect.String):
			return errRefers
		}
		return nil
	}) == nil
}

// detach replaces what v refers to with copies.
func detach(v reflect.Value, depth int) {
	const maxDepth = 32
	if !v.CanSet() || depth > maxDepth {
		return
	}
	copyOf := func(old reflect.Value) reflect.Value {
		fresh := reflect.New(old.Type()).Elem()
		fresh.Set(old)
		detach(fresh, depth+1)
		return fresh
	}
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for i := range v.NumField() {
			detach(v.Field(i), depth+1)
		}
	case kind == reflect.Array:
		detachElements(v, depth)
	case kind != reflect.Pointer && kind != reflect.Interface && kind != reflect.Slice && kind != reflect.Map, v.IsNil():
	case kind == reflect.Pointer:
		v.Set(copyOf(v.Elem()).Addr())
	case kind == reflect.Interface:
		v.Set(copyOf(v.Elem()))
	case kind == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		detachElements(v, depth)
	case kind == reflect.Map:
		fresh := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, value := range v.Seq2() {
			fresh.SetMapIndex(key, copyOf(value))
		}
		v.Set(fresh)
	}
}

func detachElements(v reflect.Value, depth int) {
	if kind := v.Type().Elem().Kind(); kind <= reflect.Complex128 || kind == reflect.String {
		return
	}
	for i := range v.Len() {
		detach(v.Index(i), depth+1)
	}
}
