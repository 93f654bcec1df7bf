package avrofile

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/gomr-project/gomr/internal/files/row"
)

// defaulter returns the function that appends a field's default.
func (f field) defaulter() func(*row.Vector) error {
	return func(v *row.Vector) error {
		if !f.node.addJSON(v, f.standIn) {
			return fmt.Errorf("the default of field %s does not fit its type", f.name)
		}
		return nil
	}
}

// addJSON appends a value that is written as defaults are, and reports whether it fits.
func (n *node) addJSON(v *row.Vector, value any) bool {
	if n.kind == union {
		return n.addJSONToUnion(v, value)
	}
	switch value := value.(type) {
	case nil:
		v.AddNull()
		return n.kind == null
	case bool:
		v.AddInt(map[bool]int64{true: 1}[value])
		return n.kind == boolean
	case json.Number:
		return n.addNumber(v, string(value))
	case string:
		return n.addText(v, value)
	case []any:
		v.AddInt(int64(len(value)))
		misfits := func(element any) bool { return !n.parts[0].addJSON(v.Child(0), element) }
		return n.kind == array && !slices.ContainsFunc(value, misfits)
	case object:
		return !v.TooDeep() && n.addObject(v, value)
	}
	return false
}

func (n *node) addJSONToUnion(v *row.Vector, value any) bool {
	branch := slices.IndexFunc(n.parts, func(part *node) bool { return part.addJSON(v.Trial(), value) })
	switch {
	case branch < 0:
		return false
	case value == nil || n.column.Kind != row.Union:
		return n.parts[branch].addJSON(v, value)
	}
	v.AddInt(int64(n.child(branch)))
	return n.parts[branch].addJSON(v.Child(n.child(branch)), value)
}

func (n *node) addNumber(v *row.Vector, text string) bool {
	if n.kind == float || n.kind == double {
		f, err := strconv.ParseFloat(text, n.column.Bits)
		v.AddFloat(f)
		return err == nil
	}
	number, err := strconv.ParseInt(text, 10, 64)
	v.AddInt(number)
	return err == nil && (n.kind == long || n.kind == int32Kind && number == int64(int32(number)))
}

func (n *node) addText(v *row.Vector, text string) bool {
	switch n.kind {
	case float, double: // NaN or Infinity
		return n.addNumber(v, text)
	case bytesKind, fixed: // Each character is a byte.
		var bytes []byte
		for _, r := range text {
			bytes = append(bytes, byte(r))
		}
		v.AddString(string(bytes))
		return n.kind == bytesKind || len(bytes) == n.size
	}
	v.AddString(text)
	return n.kind == stringKind || n.kind == enum && slices.Contains(n.column.Symbols, text)
}

func (n *node) addObject(v *row.Vector, o object) bool {
	if n.kind == mapKind {
		v.AddInt(int64(len(o)))
		return !slices.ContainsFunc(slices.Sorted(maps.Keys(o)), func(key string) bool {
			v.Child(0).AddString(key)
			return !n.parts[0].addJSON(v.Child(1), o[key])
		})
	}
	v.Len++
	for i, f := range n.fields {
		value, given := o[f.name]
		if !given {
			value = f.standIn
		}
		if !f.node.addJSON(v.Child(i), value) {
			return false
		}
	}
	return n.kind == record
}
