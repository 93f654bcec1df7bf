package avrofile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/twmb/avro"

	"github.com/gomr-project/gomr/internal/files/row"
)

// A Schema is Avro's description of a file's records.
type Schema struct {
	text string
	root *node
}

// Root describes a record as a row.
func (s *Schema) Root() row.Field { return s.root.field("") }

// A node is a type within a schema.
type node struct {
	kind     kind
	name     string // the full one of a record, an enum or a fixed, and else Avro's name of the kind
	aliases  []string
	size     int     // of a fixed
	fallback *string // the default of an enum
	fields   []field // of a record
	parts    []*node // the elements of an array or a map, or the branches of a union
	column   *row.Type
	nullable bool
}

type field struct {
	name       string
	aliases    []string
	node       *node
	standIn    any // the default, as JSON has it
	hasStandIn bool
}

type kind uint8

const (
	null kind = iota
	boolean
	int32Kind
	long
	float
	double
	bytesKind
	stringKind
	record
	enum
	fixed
	array
	mapKind
	union
)

var kindNames = []string{
	"null", "boolean", "int", "long", "float", "double", "bytes", "string", "record", "enum", "fixed", "array", "map",
}

var primitives = [...]row.Type{
	null: {Kind: row.Null}, boolean: {Kind: row.Bool}, bytesKind: {Kind: row.Bytes}, stringKind: {Kind: row.String},
	int32Kind: {Kind: row.Int, Bits: 32}, long: {Kind: row.Int, Bits: 64},
	float: {Kind: row.Float, Bits: 32}, double: {Kind: row.Float, Bits: 64},
}

// A logical type applies to one kind.
type logical struct {
	kind   kind
	column row.Type
}

var logicalTypes = map[string]logical{
	"date":                   {int32Kind, row.Type{Kind: row.Date}},
	"time-millis":            {int32Kind, row.Type{Kind: row.Time, Unit: time.Millisecond}},
	"time-micros":            {long, row.Type{Kind: row.Time, Unit: time.Microsecond}},
	"timestamp-millis":       {long, row.Type{Kind: row.Timestamp, Unit: time.Millisecond}},
	"timestamp-micros":       {long, row.Type{Kind: row.Timestamp, Unit: time.Microsecond}},
	"timestamp-nanos":        {long, row.Type{Kind: row.Timestamp, Unit: time.Nanosecond}},
	"local-timestamp-millis": {long, row.Type{Kind: row.Timestamp, Unit: time.Millisecond, Local: true}},
	"local-timestamp-micros": {long, row.Type{Kind: row.Timestamp, Unit: time.Microsecond, Local: true}},
	"local-timestamp-nanos":  {long, row.Type{Kind: row.Timestamp, Unit: time.Nanosecond, Local: true}},
}

func (n *node) field(name string) row.Field {
	return row.Field{Name: name, Type: n.column, Nullable: n.nullable}
}

// Parse reads a schema that a user gave, which must follow the specification in full.
func Parse(text string) (*Schema, error) {
	if _, err := avro.Parse(text); err != nil {
		return nil, err
	}
	return parse(text)
}

// parse asks only what reading needs, as Java does: old writers left odd names, and
// defaults of the wrong type.
func parse(text string) (*Schema, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var tree any
	if err := decoder.Decode(&tree); err != nil {
		return nil, fmt.Errorf("its schema is not JSON: %w", noEOF(err))
	}
	root, err := names{}.parse(tree, "")
	return &Schema{text, root}, err
}

// names holds the named types that have been defined.
type names map[string]*node

type object = map[string]any

func get[T any](o object, key string) T {
	value, _ := o[key].(T)
	return value
}

func getInt(o object, key string) int {
	n, _ := get[json.Number](o, key).Int64()
	return int(n)
}

func getStrings(o object, key string) []string {
	all := []string{}
	for _, value := range get[[]any](o, key) {
		all = append(all, fmt.Sprint(value))
	}
	return all
}

func fullName(name, space string) string {
	if space == "" || strings.Contains(name, ".") {
		return name
	}
	return space + "." + name
}

func (known names) parse(tree any, space string) (*node, error) {
	switch t := tree.(type) {
	case string:
		return known.parseObject(object{"type": t}, space)
	case []any:
		return known.parseUnion(t, space)
	case object:
		if _, ok := t["type"].(string); !ok {
			return known.parse(t["type"], space)
		}
		return known.parseObject(t, space)
	}
	return nil, fmt.Errorf("its schema has %.50v in place of a type", tree)
}

func (known names) parseObject(o object, space string) (*node, error) {
	name := get[string](o, "type")
	k := slices.Index(kindNames, name)
	if name == "error" {
		k = int(record)
	}
	if k < 0 {
		if n := cmp.Or(known[fullName(name, space)], known[name]); n != nil {
			return n, nil
		}
		return nil, fmt.Errorf("its schema names the type %.50q, and does not define it", name)
	}
	n := &node{kind: kind(k), name: name, nullable: kind(k) == null}
	switch n.kind {
	case record, enum, fixed:
		return n, known.define(n, o, space)
	case array, mapKind:
		element, err := known.parse(cmp.Or(o["items"], o["values"]), space)
		if err != nil {
			return nil, err
		}
		n.parts, n.column = []*node{element}, &row.Type{Kind: row.List, Fields: []row.Field{element.field("element")}}
		if n.kind == mapKind {
			key := row.Field{Name: "key", Type: &row.Type{Kind: row.String}}
			n.column = &row.Type{Kind: row.Map, Fields: []row.Field{key, element.field("value")}}
		}
	default:
		n.column = n.annotate(primitives[k], o)
	}
	return n, nil
}

// annotate applies a logical type, unless that is unknown or out of place.
func (n *node) annotate(t row.Type, o object) *row.Type {
	name, precision, scale := get[string](o, "logicalType"), getInt(o, "precision"), getInt(o, "scale")
	switch l, known := logicalTypes[name]; {
	case known && l.kind == n.kind:
		t = l.column
	case name == "uuid" && n.size == 16:
		t = row.Type{Kind: row.UUID}
	case name == "decimal" && t.Kind == row.Bytes && precision > 0 && 0 <= scale && scale <= min(precision, row.MaxScale):
		t = row.Type{Kind: row.Decimal, Precision: precision, Scale: scale, Wide: true}
	}
	return &t
}

func (known names) define(n *node, o object, space string) error {
	if own, ok := o["namespace"].(string); ok {
		space = own
	}
	n.name, n.aliases = fullName(get[string](o, "name"), space), getStrings(o, "aliases")
	known[n.name] = n
	switch n.kind {
	case enum:
		n.column = &row.Type{Kind: row.String, Symbols: getStrings(o, "symbols")}
		if symbol, ok := o["default"].(string); ok {
			n.fallback = &symbol
		}
	case fixed:
		n.size = getInt(o, "size")
		n.column = n.annotate(row.Type{Kind: row.Bytes, Size: n.size}, o)
	default:
		n.column = &row.Type{Kind: row.Struct, Name: shortName(n.name)}
		return known.parseFields(n, get[[]any](o, "fields"), n.name[:max(strings.LastIndexByte(n.name, '.'), 0)])
	}
	return nil
}

func shortName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

func (known names) parseFields(n *node, list []any, space string) error {
	for _, item := range list {
		o, _ := item.(object)
		f := field{name: get[string](o, "name"), aliases: getStrings(o, "aliases")}
		var err error
		if f.node, err = known.parse(o["type"], space); err != nil {
			return err
		}
		column := f.node.field(f.name)
		f.standIn, f.hasStandIn = o["default"]
		if f.hasStandIn {
			column.Default = f.defaulter()
		}
		n.fields, n.column.Fields = append(n.fields, f), append(n.column.Fields, column)
	}
	return nil
}

// parseUnion makes a null branch into the column's nulls. If one other is left, it is the column's type.
func (known names) parseUnion(list []any, space string) (*node, error) {
	n := &node{kind: union, name: "union", column: &row.Type{Kind: row.Union}}
	for _, item := range list {
		branch, err := known.parse(item, space)
		switch {
		case err != nil:
			return nil, err
		case branch.kind == union:
			return nil, errors.New("its schema has a union in a union")
		case branch.kind == null:
			n.nullable = true
		default:
			n.column.Fields = append(n.column.Fields, branch.field(branch.name))
		}
		n.parts = append(n.parts, branch)
	}
	switch len(n.column.Fields) {
	case 0:
		n.column = &row.Type{Kind: row.Null}
	case 1:
		n.column = n.column.Fields[0].Type
	}
	return n, nil
}

// child returns the place of a union's branch among those that are not null.
func (n *node) child(branch int) int {
	child := 0
	for _, part := range n.parts[:branch] {
		if part.kind != null {
			child++
		}
	}
	return child
}
