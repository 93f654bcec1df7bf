// Package layout describes the Go types of a SequenceFile's records in its header, so
// that a program that lacks those types can show the records.
//
// A description is JSON. A type without parts is its name in Go, and the others are
//
//	["struct", field...]   ["slice", element]   ["array", length, element]
//	["map", key, value]    ["pointer", target]
package layout

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/gomr-project/gomr/date"
	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/internal/base/gotype"
	"github.com/gomr-project/gomr/writable"
)

// The keys of the descriptions in a header's metadata.
const (
	OfKeys   = "gomr.layout.key"
	OfValues = "gomr.layout.value"
)

// Limits on a type, since a description comes from a file.
const (
	maxDepth = 32
	maxSize  = 1 << 16
)

// leaves has the types without parts, by name.
var leaves = func() map[string]reflect.Type {
	all := map[string]reflect.Type{}
	for _, v := range []any{
		false, "", []byte(nil), 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0),
		float32(0), 0.0, time.Time{}, date.Date(0), decimal.Decimal{},
		writable.Null{}, writable.VInt(0), writable.VLong(0), writable.MD5{}, writable.UTF8(""),
	} {
		all[reflect.TypeOf(v).String()] = reflect.TypeOf(v)
	}
	return all
}()

// Describe returns metadata with a description of each of two types that is no Java class,
// unless some part of it has an encoding of its own.
func Describe(metadata map[string]string, key, value reflect.Type) map[string]string {
	for name, t := range map[string]reflect.Type{OfKeys: key, OfValues: value} {
		for depth := 0; t.Kind() == reflect.Pointer && depth < maxDepth; depth++ {
			t = t.Elem()
		}
		tree := describe(t, nil)
		if tree == nil || gotype.HasMethod(t, "JavaClass") || isHadoops(t) {
			continue
		}
		text, _ := json.Marshal(tree) // It has only strings, numbers and lists.
		metadata = maps.Collect(maps.All(metadata))
		metadata[name] = string(text)
	}
	return metadata
}

func isHadoops(t reflect.Type) bool {
	_, err := writable.ForClass(writable.ClassOf(reflect.Zero(t).Interface()))
	return err == nil
}

// describe returns nil for a type that cannot be described, as one that holds itself.
func describe(t reflect.Type, outer []reflect.Type) any {
	switch {
	case leaves[t.String()] == t:
		return t.String()
	case slices.Contains(outer, t), gotype.HasMethod(t, "EncodeWritable"),
		t.PkgPath() == leaves["writable.Null"].PkgPath():
		return nil
	case leaves[t.Kind().String()] != nil:
		return t.Kind().String()
	}
	tree, parts := []any{t.Kind().String()}, []reflect.Type(nil)
	switch t.Kind() {
	case reflect.Struct:
		fields, _ := gotype.Fields(t, "writable") // One that cannot be reached keeps t from being written.
		for _, f := range fields {
			parts = append(parts, f.Type)
		}
	case reflect.Slice:
		parts = append(parts, t.Elem())
	case reflect.Array:
		tree, parts = append(tree, t.Len()), append(parts, t.Elem())
	case reflect.Map:
		parts = append(parts, t.Key(), t.Elem())
	case reflect.Pointer:
		tree, parts = []any{"pointer"}, append(parts, t.Elem())
	default:
		return nil
	}
	for _, part := range parts {
		inner := describe(part, append(outer, t))
		// Beside a Java class, a pointer has no byte that says whether it is nil.
		if inner == nil ||
			part.Kind() == reflect.Pointer && (gotype.HasMethod(t, "JavaClass") || gotype.HasMethod(part.Elem(), "JavaClass")) {
			return nil
		}
		tree = append(tree, inner)
	}
	return tree
}

// Parse returns a type with the same bytes as the one described, or nil.
func Parse(description string) reflect.Type {
	var tree any
	if len(description) > maxSize || json.Unmarshal([]byte(description), &tree) != nil {
		return nil
	}
	return build(tree, 0)
}

func build(tree any, depth int) reflect.Type {
	if name, ok := tree.(string); ok {
		return leaves[name]
	}
	list, _ := tree.([]any)
	if len(list) == 0 || depth > maxDepth {
		return nil
	}
	kind, list, length := list[0], list[1:], 0.0
	if kind == "array" && len(list) > 0 {
		length, _ = list[0].(float64)
		list = list[1:]
	}
	var parts []reflect.StructField
	for i, item := range list {
		part := build(item, depth+1)
		if part == nil || length < 0 || max(length, 1)*float64(max(part.Size(), 1)) > maxSize {
			return nil
		}
		parts = append(parts, reflect.StructField{Name: fmt.Sprint("F", i), Type: part})
	}
	switch {
	case kind == "struct":
		return reflect.StructOf(parts)
	case kind == "slice" && len(parts) == 1:
		return reflect.SliceOf(parts[0].Type)
	case kind == "array" && len(parts) == 1:
		return reflect.ArrayOf(int(length), parts[0].Type)
	case kind == "pointer" && len(parts) == 1:
		return reflect.PointerTo(parts[0].Type)
	case kind == "map" && len(parts) == 2 && parts[0].Type.Comparable():
		return reflect.MapOf(parts[0].Type, parts[1].Type)
	}
	return nil
}

// AppendText appends the text of a value of a type that Parse gave.
func AppendText(dst []byte, t reflect.Type, raw string) ([]byte, error) {
	var d writable.Decoder
	d.Reset(raw)
	value := reflect.New(t)
	d.Value(value.Interface())
	if d.Err() == nil && d.Len() > 0 {
		return dst, fmt.Errorf("%d of its %d bytes are left over", d.Len(), len(raw))
	}
	if d.Err() != nil {
		return dst, d.Err()
	}
	return writable.AppendText(dst, value.Elem().Interface()), nil
}
