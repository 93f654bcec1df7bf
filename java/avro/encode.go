package avro

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/gomr-project/gomr/java"
)

// as is Number.longValue and its kin.
func as[N int64 | float32 | float64](v any) N {
	switch n := v.(type) {
	case int8:
		return N(n)
	case int16:
		return N(n)
	case int32:
		return N(n)
	case int64:
		return N(n)
	case float32:
		return N(n)
	}
	return N(v.(float64))
}

// whole returns a number without its fraction, as a Java int or long.
func whole(kind string, v any) int64 {
	switch v.(type) {
	case float32, float64:
		if kind == "int" {
			return int64(java.Int(as[float64](v)))
		}
		return java.Long(as[float64](v))
	}
	if kind == "int" {
		return int64(int32(as[int64](v)))
	}
	return as[int64](v)
}

// nameOf returns the name of the branch of a union that takes v.
func nameOf(v any) string {
	switch v := v.(type) {
	case nil:
		return "null"
	case bool:
		return "boolean"
	case int32:
		return "int"
	case int64:
		return "long"
	case float32:
		return "float"
	case float64:
		return "double"
	case string:
		return "string"
	case *buffer:
		return "bytes"
	case *array:
		return "array"
	case *mapping:
		return "map"
	case symbol:
		return v.of
	case *fixed:
		return v.of
	case *Record:
		return v.Schema.Name
	}
	return ""
}

func appendSized[T string | []byte](dst []byte, data T) []byte {
	return append(binary.AppendVarint(dst, int64(len(data))), data...)
}

// appendValue adds the bytes of v. It panics for a value of another type.
func (s *Schema) appendValue(dst []byte, v any) []byte {
	switch s.kind {
	case "null":
		return dst
	case "boolean":
		return append(dst, byte(java.CompareBool(v.(bool), false)))
	case "int", "long":
		return binary.AppendVarint(dst, whole(s.kind, v))
	case "float":
		return binary.LittleEndian.AppendUint32(dst, math.Float32bits(as[float32](v)))
	case "double":
		return binary.LittleEndian.AppendUint64(dst, math.Float64bits(as[float64](v)))
	case "string":
		return appendSized(dst, java.Encode(v.(string)))
	case "bytes":
		return appendSized(dst, v.(*buffer).data)
	case "fixed":
		return append(dst, v.(*fixed).data[:s.size]...)
	case "enum":
		i := slices.Index(s.symbols, v.(symbol).name)
		require(i >= 0, "Not a symbol of "+s.Name)
		return binary.AppendVarint(dst, int64(i))
	case "union":
		i := slices.IndexFunc(s.parts, func(b *Schema) bool { return b.Name == nameOf(v) })
		if i < 0 {
			require(false, "Not in union: "+java.ValueOf(v))
		}
		return s.parts[i].appendValue(binary.AppendVarint(dst, int64(i)), v)
	case "record":
		for i, f := range s.Fields {
			dst = f.Schema.appendValue(dst, v.(*Record).Values[i])
		}
		return dst
	}
	return s.appendCollection(dst, v)
}

func (s *Schema) appendCollection(dst []byte, v any) []byte {
	var block []byte
	n := int64(0)
	if s.kind == "array" {
		for _, item := range v.(*array).items {
			block, n = s.parts[0].appendValue(block, item), n+1
		}
	} else {
		for key, value := range v.(*mapping).entries.All() {
			block, n = s.parts[0].appendValue(appendSized(block, java.Encode(key)), value), n+1
		}
	}
	if n > 0 {
		dst = append(binary.AppendVarint(dst, n), block...)
	}
	return append(dst, 0)
}
