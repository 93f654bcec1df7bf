// Package avro has Avro's generic records and its MapReduce formats, for the code that "gomr migrate" generates. A
// program written in Go from the start uses package format/avro. Where Java throws, it panics with a [java.Exception].
package avro

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/internal/files/avrofile"
	"github.com/gomr-project/gomr/java"
)

// A Schema is Avro's class of that name.
type Schema struct {
	Name   string   // the full one of a record, an enum or a fixed, and else the kind
	Fields []*Field // of a record

	kind     string
	parts    []*Schema // the elements of an array or a map, or the branches of a union
	symbols  []string
	aliases  []string
	fallback string // the default of an enum
	size     int
	tree     any // as JSON has it
}

// A Field is a Schema.Field.
type Field struct {
	Name   string
	Pos    int
	Schema *Schema

	aliases    []string
	standIn    any // the default, as JSON has it
	hasStandIn bool
}

func require(ok bool, message string) {
	if !ok {
		panic(java.NewException("org.apache.avro.AvroRuntimeException", message))
	}
}

// Parse is Schema.Parser.parse.
func Parse(text string) *Schema {
	if _, err := avrofile.Parse(text); err != nil {
		require(false, "bad Avro schema: "+err.Error())
	}
	return parse(text)
}

// Read is Parse for a stream, which it closes.
func Read(r *java.Reader) *Schema {
	defer r.Close()
	return Parse(string(java.Must(io.ReadAll(r))))
}

// parse reads a schema that is known to be valid.
func parse(text string) *Schema {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var tree any
	java.Check(decoder.Decode(&tree))
	return names{}.parse(tree, "")
}

// names has the schemas that have been given one.
type names map[string]*Schema

func get[T any](o map[string]any, key string) T {
	v, _ := o[key].(T)
	return v
}

func texts(o map[string]any, key string) []string {
	return java.Apply(get[[]any](o, key), java.ValueOf)
}

func fullName(name, space string) string {
	if space == "" || strings.Contains(name, ".") {
		return name
	}
	return space + "." + name
}

func (known names) parse(tree any, space string) *Schema {
	s := &Schema{tree: tree}
	o, isObject := tree.(map[string]any)
	switch branches, isUnion := tree.([]any); {
	case isUnion:
		s.Name, s.kind = "union", "union"
		s.parts = java.Apply(branches, func(b any) *Schema { return known.parse(b, space) })
		return s
	case !isObject:
		o = map[string]any{"type": tree}
	}
	s.kind = get[string](o, "type")
	s.Name = s.kind
	switch s.kind {
	case "":
		return known.parse(o["type"], space)
	case "array", "map":
		s.parts = []*Schema{known.parse(cmp.Or(o["items"], o["values"]), space)}
	case "record", "error", "enum", "fixed":
		known.define(s, o, space)
	default:
		return cmp.Or(known[fullName(s.kind, space)], known[s.kind], s)
	}
	return s
}

func (known names) define(s *Schema, o map[string]any, space string) {
	if own, ok := o["namespace"].(string); ok {
		space = own
	}
	s.Name, s.kind = fullName(get[string](o, "name"), space), strings.Replace(s.kind, "error", "record", 1)
	s.symbols, s.aliases, s.fallback = texts(o, "symbols"), texts(o, "aliases"), get[string](o, "default")
	size, _ := get[json.Number](o, "size").Int64() // only a fixed has one
	s.size, known[s.Name] = int(size), s
	for i, item := range get[[]any](o, "fields") {
		f := item.(map[string]any)
		standIn, hasStandIn := f["default"]
		schema := known.parse(f["type"], s.Name[:max(strings.LastIndexByte(s.Name, '.'), 0)])
		s.Fields = append(s.Fields, &Field{get[string](f, "name"), i, schema, texts(f, "aliases"), standIn, hasStandIn})
	}
}

// ShortName is getName.
func (s *Schema) ShortName() string { return s.Name[strings.LastIndexByte(s.Name, '.')+1:] }

// Record returns s, or throws if it is no record.
func (s *Schema) Record() *Schema {
	require(s.kind == "record", "Not a record: "+s.Name)
	return s
}

// Field returns the field of a record that has a name, or nil.
func (s *Schema) Field(name string) *Field {
	if i := slices.IndexFunc(s.Record().Fields, func(f *Field) bool { return f.Name == name }); i >= 0 {
		return s.Fields[i]
	}
	return nil
}

// JSON returns s for a job's settings.
func (s *Schema) JSON() string { return string(java.Must(json.Marshal(s.tree))) }
