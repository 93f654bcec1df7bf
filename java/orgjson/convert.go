package orgjson

import (
	"math/big"

	"github.com/gomr-project/gomr/java"
)

// As is getString, getJSONObject and getJSONArray: it throws for a value of another type.
func As[T any](v any) T {
	t, ok := v.(T)
	require(ok, "the JSON value is of another type")
	return t
}

// Maybe is optJSONObject and optJSONArray: it gives nil for a value of another type.
func Maybe[T any](v any) *T {
	t, _ := v.(*T)
	return t
}

// Text is optString.
func Text(v any) *string { return java.Ptr(java.ValueOf(v), !IsNull(v)) }

// Bool is getBoolean.
func Bool(v any) bool {
	if s, ok := v.(string); ok && (java.EqualFold(s, "true") || java.EqualFold(s, "false")) {
		return java.EqualFold(s, "true")
	}
	return As[bool](v)
}

// OptBool is optBoolean.
func OptBool(v any, def bool) bool {
	_ = java.Try(func() { def = Bool(v) }, exception) // the default stays
	return def
}

func parsed[T any](v any, parse func(string) (T, error)) T {
	n, err := parse(java.ValueOf(v))
	require(err == nil, "the JSON value is not such a number")
	return n
}

// Double is getDouble.
func Double(v any) float64 {
	if f, ok := v.(float32); ok {
		return float64(f)
	}
	return parsed(v, java.ParseDouble)
}

// Long is getLong.
func Long(v any) int64 {
	switch n := v.(type) {
	case float32, float64:
		return java.Long(Double(n))
	case *big.Int, *java.BigDecimal:
		return parsed(n, java.ParseBigDecimal).Int64()
	}
	return parsed(v, java.ParseLong)
}

// Int is getInt.
func Int(v any) int32 {
	switch v.(type) {
	case float32, float64:
		return java.Int(Double(v))
	case int64, *big.Int, *java.BigDecimal:
		return int32(Long(v))
	}
	return parsed(v, java.ParseInt)
}

// OptNumber is optInt and its kin, given the function for getInt.
func OptNumber[T any](v any, get func(any) T, def T) T {
	switch v.(type) {
	case string, uint16:
		v = number(java.ValueOf(v))
	case null, bool, *Object, *Array:
		v = nil
	}
	if v == nil {
		return def
	}
	return get(v)
}
