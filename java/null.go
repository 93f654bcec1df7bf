package java

import (
	"reflect"
	"slices"
)

// Ptr returns a pointer to v if ok, and otherwise nil, which stands for null.
func Ptr[T any](v T, ok bool) *T {
	if !ok {
		return nil
	}
	return &v
}

// OrZero returns *p, or the zero value if p is nil.
func OrZero[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}

// Or returns *p, or def if p is nil.
func Or[T any](p *T, def T) T {
	if p == nil {
		return def
	}
	return *p
}

// OrNull returns format(*p), or "null" if p is nil.
func OrNull[T any](p *T, format func(T) string) string {
	if p == nil {
		return "null"
	}
	return format(*p)
}

// NotNull returns an array, or throws NullPointerException if it is nil.
func NotNull[T any](array []T) []T {
	if array == nil {
		panic(NewException("NullPointerException", ""))
	}
	return array
}

// Is reports whether p is not nil and points to v.
func Is[T comparable](p *T, v T) bool { return p != nil && *p == v }

// Equal is Objects.equals for two values that may be null.
func Equal[T comparable](a, b *T) bool { return a == b || a != nil && Is(b, *a) }

// Cast is Java's cast: a type assertion that lets null through.
func Cast[T any](v any) (t T) {
	if v == nil {
		return t
	}
	return v.(T)
}

// InstanceOf reports whether v holds a T.
func InstanceOf[T any](v any) bool {
	_, ok := v.(T)
	return ok
}

// Widen returns p as a value of the interface type I, which is nil if p is.
func Widen[I, T any](p *T) (i I) {
	if p == nil {
		return i
	}
	return any(p).(I)
}

// HashIdentity is Object.hashCode for the pointer p. Like Java's, it differs from
// run to run.
func HashIdentity(p any) int32 {
	if v := reflect.ValueOf(p); v.Kind() == reflect.Pointer {
		return int32(v.Pointer() >> 3)
	}
	return 0
}

// Box returns *p as a value of type any, which is nil if p is.
func Box[T any](p *T) any {
	if p == nil {
		return nil
	}
	return *p
}

// Unbox undoes [Box].
func Unbox[T any](v any) *T {
	if v == nil {
		return nil
	}
	return new(v.(T))
}

// Get returns a pointer to a copy of m[key], or nil if there is no such key.
func Get[K comparable, V any](m map[K]V, key K) *V {
	v, ok := m[key]
	return Ptr(v, ok)
}

// Ordinal is Enum.valueOf, given the class's name and those of its constants.
func Ordinal(class string, names []string, name string) int {
	i := slices.Index(names, name)
	if i < 0 {
		panic(NewException("IllegalArgumentException", "No enum constant "+class+"."+name))
	}
	return i
}

// Require returns p, or throws NullPointerException if it is nil.
func Require[T any](p *T) *T {
	if p == nil {
		panic(NewException("NullPointerException", ""))
	}
	return p
}

// OrElse returns *p, or what def gives if p is nil.
func OrElse[T any](p *T, def func() T) T {
	if p == nil {
		return def()
	}
	return *p
}

// IfPresent is Optional.ifPresent.
func IfPresent[T any](p *T, f func(T)) {
	if p != nil {
		f(*p)
	}
}

// MapOptional is Optional.map, for a function that never gives null.
func MapOptional[T, U any](p *T, f func(T) U) *U {
	if p == nil {
		return nil
	}
	return new(f(*p))
}

// First returns p, or def if p is nil.
func First[T any](p, def *T) *T {
	if p == nil {
		return def
	}
	return p
}
