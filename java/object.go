package java

// HashObject is hashCode for an Object that is a string or a box.
func HashObject(v any) int32 {
	switch v := v.(type) {
	case nil:
		panic(NewException("NullPointerException", ""))
	case string:
		return HashCode(v)
	case bool:
		return HashBool(v)
	case int8:
		return int32(v)
	case int16:
		return int32(v)
	case uint16:
		return int32(v)
	case int64:
		return HashLong(v)
	case float32:
		return FloatBits(v)
	case float64:
		return HashDouble(v)
	}
	return v.(int32)
}

// EqualObjects is equals for Objects that are strings or boxes. As in Java, NaN equals itself, and 0.0 is not -0.0.
func EqualObjects(a, b any) bool {
	switch a := a.(type) {
	case nil:
		panic(NewException("NullPointerException", ""))
	case float32:
		other, ok := b.(float32)
		return ok && CompareFloat(a, other) == 0
	case float64:
		other, ok := b.(float64)
		return ok && CompareFloat(a, other) == 0
	}
	return a == b
}
