package hive

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/gomr-project/gomr/internal/files/row"
)

// ORCSchema returns the columns as the type of an ORC file.
func (l Layout) ORCSchema() string {
	var fields []string
	for _, c := range l.Columns {
		fields = append(fields, "`"+strings.ReplaceAll(c.Name, "`", "``")+"`:"+c.Type)
	}
	return "struct<" + strings.Join(fields, ",") + ">"
}

// AvroSchema returns the table's own schema, or else the one that Hive derives from the columns.
func (l Layout) AvroSchema() (string, error) {
	if l.Schema != "" {
		return l.Schema, nil
	}
	root, err := Row(l.Columns)
	if err != nil {
		return "", err
	}
	tree, err := new(avroDeriver).describe(root)
	if err != nil {
		return "", err
	}
	text, err := json.Marshal(tree)
	return string(text), err
}

// An avroDeriver names records as Hive does: by their number, the inner ones first.
type avroDeriver struct{ records int }

type object = map[string]any

func (d *avroDeriver) describe(t *row.Type) (any, error) {
	if t.Leaf() {
		return avroLeaf(t)
	}
	var fields []object
	for _, f := range t.Fields {
		inner, err := d.describe(f.Type)
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", f.Name, err)
		}
		fields = append(fields, object{"name": f.Name, "type": []any{"null", inner}, "default": nil})
	}
	switch {
	case t.Kind == row.List:
		return object{"type": "array", "items": fields[0]["type"]}, nil
	case t.Kind == row.Map && t.Fields[0].Type.Kind != row.String:
		return nil, errors.New("the keys of Avro's maps are strings")
	case t.Kind == row.Map:
		return object{"type": "map", "values": fields[1]["type"]}, nil
	}
	name := fmt.Sprint("record_", d.records)
	d.records++
	return object{"type": "record", "name": name, "fields": fields}, nil
}

func avroLeaf(t *row.Type) (any, error) {
	switch {
	case t.Kind == row.Bool:
		return "boolean", nil
	case t.Kind == row.Int && t.Bits < 64:
		return "int", nil
	case t.Kind == row.Int:
		return "long", nil
	case t.Kind == row.Float && t.Bits == 32:
		return "float", nil
	case t.Kind == row.Float:
		return "double", nil
	case t.Kind == row.String:
		return "string", nil
	case t.Kind == row.Bytes:
		return "bytes", nil
	case t.Kind == row.Decimal:
		return object{"type": "bytes", "logicalType": "decimal", "precision": t.Precision, "scale": t.Scale}, nil
	case t.Kind == row.Date:
		return object{"type": "int", "logicalType": "date"}, nil
	case t.Kind == row.Timestamp:
		return object{"type": "long", "logicalType": "timestamp-millis"}, nil
	}
	return nil, fmt.Errorf("there is no type in Avro for %v", t)
}
