package avrofile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/gomr-project/gomr/internal/files/row"
)

// SchemaOf returns the schema for a type that [row.Derive] gave. It uses microseconds
// where no unit is named.
func SchemaOf(t *row.Type) (*Schema, error) {
	d := deriver{map[*row.Type]string{}, map[string]bool{}}
	tree, err := d.describe(row.Field{Name: "Record", Type: t})
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(tree)
	if err != nil {
		return nil, err
	}
	return Parse(string(text))
}

type deriver struct {
	records map[*row.Type]string
	taken   map[string]bool
}

var notInNames = regexp.MustCompile(`\W+`)

// name returns a name like hint that no other type has.
func (d deriver) name(hint string) string {
	hint = notInNames.ReplaceAllString(hint, "_")
	name := hint
	for n := 2; d.taken[name]; n++ {
		name = fmt.Sprint(hint, "_", n)
	}
	d.taken[name] = true
	return name
}

func (d deriver) describe(f row.Field) (any, error) {
	if f.Nullable {
		f.Nullable = false
		inner, err := d.describe(f)
		return []any{"null", inner}, err
	}
	switch t := f.Type; t.Kind {
	case row.Struct:
		return d.record(f)
	case row.List:
		items, err := d.describe(t.Fields[0])
		return object{"type": "array", "items": items}, err
	case row.Map:
		if t.Fields[0].Type.Kind != row.String {
			return nil, errors.New("the keys of Avro's maps are strings: use those, or a slice of structs")
		}
		values, err := d.describe(t.Fields[1])
		return object{"type": "map", "values": values}, err
	case row.Bytes:
		if t.Size == 0 {
			return "bytes", nil
		}
		return object{"type": "fixed", "name": d.name(cmp.Or(t.Name, fmt.Sprint("fixed_", t.Size))), "size": t.Size}, nil
	}
	return describeLeaf(f.Type)
}

func (d deriver) record(f row.Field) (any, error) {
	if name, ok := d.records[f.Type]; ok {
		return name, nil
	}
	d.records[f.Type] = d.name(cmp.Or(f.Type.Name, f.Name))
	fields := []object{}
	for _, member := range f.Type.Fields {
		o, err := d.field(member)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", member.Name, err)
		}
		fields = append(fields, o)
	}
	o := object{"type": "record", "name": d.records[f.Type], "fields": fields}
	if f.Tag.TypeAliases != nil {
		o["aliases"] = f.Tag.TypeAliases
	}
	return o, nil
}

func (d deriver) field(f row.Field) (object, error) {
	tree, err := d.describe(f)
	if err != nil {
		return nil, err
	}
	o := object{"name": f.Name, "type": tree}
	if f.Tag.Aliases != nil {
		o["aliases"] = f.Tag.Aliases
	}
	switch text := f.Tag.Default; {
	case text == nil && !f.Nullable:
	case text == nil || f.Nullable && *text == "null":
		o["default"] = nil
	default:
		o["default"] = *text
		if json.Valid([]byte(*text)) && (f.Type.Kind != row.String || (*text)[0] == '"') {
			o["default"] = json.RawMessage(*text)
		}
		if branches, ok := tree.([]any); ok { // A default is of the first branch.
			o["type"] = []any{branches[1], branches[0]}
		}
	}
	return o, nil
}

func describeLeaf(t *row.Type) (any, error) {
	switch {
	case t.Kind == row.Bool:
		return "boolean", nil
	case t.Kind == row.Int && (t.Bits < 32 || t.Bits == 32 && !t.Unsigned):
		return "int", nil
	case t.Kind == row.Int:
		return "long", nil
	case t.Kind == row.Float && t.Bits == 32:
		return "float", nil
	case t.Kind == row.Float:
		return "double", nil
	case t.Kind == row.Decimal:
		return object{"type": "bytes", "logicalType": "decimal", "precision": t.Precision, "scale": t.Scale}, nil
	case t.Kind == row.UUID:
		return object{"type": "string", "logicalType": "uuid"}, nil
	case t.Kind == row.String || t.Kind == row.JSON:
		return "string", nil
	}
	unit := t.Unit
	if unit == time.Second {
		unit = time.Microsecond
	}
	for name, l := range logicalTypes {
		if c := l.column; c.Kind == t.Kind && c.Unit == unit && (c.Local == t.Local || t.Kind == row.Time) {
			return object{"type": kindNames[l.kind], "logicalType": name}, nil
		}
	}
	return nil, fmt.Errorf("Avro has no %v: use microseconds", t) //nolint:staticcheck // It is a name.
}
