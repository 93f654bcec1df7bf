// Package orgjson is the library org.json, as of its version 20240303, for the code that "gomr migrate" generates.
// Where Java throws, it panics with a [java.Exception].
//
// A value is a string, a bool, a number, an *[Object], an *[Array] or [Null]. A missing one is nil.
package orgjson

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/java"
)

const exception = "org.json.JSONException"

func require(ok bool, message string) {
	if !ok {
		panic(java.NewException(exception, message))
	}
}

type null struct{}

func (null) String() string { return "null" }

// Null is JSONObject.NULL.
var Null any = null{}

// IsNull reports whether v is Null or missing.
func IsNull(v any) bool { return v == nil || v == Null }

// An Object is a JSONObject. Its members are in the order of a HashMap.
type Object struct{ Members *java.Map[string, any] }

// NewObject returns an empty object.
func NewObject() *Object { return &Object{java.NewHashMap[string, any](java.HashCode, java.Same)} }

// Opt returns a member, or nil.
func (o *Object) Opt(name string) any { return o.Members.GetOr(name, nil) }

// Get returns a member, or throws.
func (o *Object) Get(name string) any {
	v := o.Opt(name)
	if v == nil {
		panic(java.NewException(exception, "JSONObject["+Quote(name)+"] not found."))
	}
	return v
}

// Put sets a member, or for nil removes it. It returns o.
func (o *Object) Put(name string, v any) *Object {
	if v == nil {
		o.Members.Remove(name)
	} else {
		o.Members.Put(name, finite(v))
	}
	return o
}

func finite(v any) any {
	switch v.(type) {
	case float32, float64:
		require(math.Abs(Double(v)) <= math.MaxFloat64, "JSON does not allow non-finite numbers.")
	}
	return v
}

// String returns o as JSON.
func (o *Object) String() string {
	var members []string
	for name, v := range o.Members.All() {
		members = append(members, Quote(name)+":"+text(v))
	}
	return "{" + strings.Join(members, ",") + "}"
}

// An Array is a JSONArray.
type Array struct{ Values []any }

// ArrayOf returns an array of some strings, numbers or objects.
func ArrayOf[T any](values []T) *Array {
	return &Array{java.Apply(values, func(v T) any { return finite(v) })}
}

// Opt returns an element, or nil.
func (a *Array) Opt(i int) any {
	if i < 0 || i >= len(a.Values) {
		return nil
	}
	return a.Values[i]
}

// Get returns an element, or throws.
func (a *Array) Get(i int) any {
	if a.Opt(i) == nil {
		panic(java.NewException(exception, fmt.Sprintf("JSONArray[%d] not found.", i)))
	}
	return a.Values[i]
}

// Add adds an element, and returns a.
func (a *Array) Add(v any) *Array {
	a.Values = append(a.Values, finite(v))
	return a
}

// String returns a as JSON.
func (a *Array) String() string { return "[" + strings.Join(java.Apply(a.Values, text), ",") + "]" }

func text(v any) string {
	s := java.ValueOf(v)
	switch v.(type) {
	case string, uint16:
		return Quote(s)
	case float32, float64, *java.BigDecimal:
		if strings.Contains(s, ".") && !strings.ContainsAny(s, "eE") {
			return strings.TrimSuffix(strings.TrimRight(s, "0"), ".")
		}
	}
	return s
}

// The characters that have a short escape, and its letter.
const escaped, escapeLetters = "\"\\\b\f\n\r\t", `"\bfnrt`

// Quote is JSONObject.quote.
func Quote(s string) string {
	units := []uint16{'"'}
	for _, c := range java.Chars(s) {
		switch i := strings.IndexRune(escaped, rune(c)); {
		case i >= 0:
			units = append(units, '\\', uint16(escapeLetters[i]))
		case c == '/' && units[len(units)-1] == '<':
			units = append(units, '\\', c)
		case c < ' ' || 0x80 <= c && c < 0xA0 || 0x2000 <= c && c < 0x2100:
			units = slices.Concat(units, java.Chars(fmt.Sprintf(`\u%04x`, c)))
		default:
			units = append(units, c)
		}
	}
	return java.FromChars(append(units, '"')...)
}
