// Package row is the one model of rows that Parquet, ORC, Avro, JSON lines and
// CSV share.
//
// A [Type] describes a file's columns, and a [Shape] a Go type. A format moves
// values between its bytes and a [Vector], and knows nothing of Go types:
//
//	bytes --format--> Vector --Plan-----> structs
//	bytes <--format-- Vector <--Gatherer- structs
//
// Which column fits which Go type is decided in two tables, fill.go for reading
// and store.go for writing. A pair is there, and each value then arrives exactly or
// is an error, or else it is refused when the plan is made. Text has no column
// types, so JSON and CSV are read by a [Parser] for each field.
package row

import (
	"fmt"
	"time"
)

// A Kind is a kind of column. Each comment says where a [Vector] has the values.
type Kind uint8

// The kinds.
const (
	Null      Kind = iota // nowhere: all are null
	Bool                  // Ints, 0 or 1
	Int                   // Ints; the bits of a uint64 if Unsigned
	Float                 // Floats
	Decimal               // unscaled: Ints, or if Wide big-endian Strings; Extra may add to the scale
	String                // Strings
	Bytes                 // Strings
	UUID                  // Strings of 16 bytes
	JSON                  // Strings of JSON
	Date                  // Ints: days since 1970
	Time                  // Ints: Units since midnight
	Timestamp             // Ints: Units since 1970; if the Unit is a second, Extra has nanoseconds
	List                  // Ints has lengths; the child has the elements
	Map                   // Ints has lengths; the two children have keys and values
	Struct                // a child for each field
	Union                 // Ints says which child has the value
)

var kindNames = [...]string{
	"null", "boolean", "integer", "float", "decimal", "string", "binary", "uuid", "json",
	"date", "time", "timestamp", "list", "map", "struct", "union",
}

// MaxDepth is how deep schemas and values may nest.
const MaxDepth = 1000

// A Type is the type of a column. In Avro, a struct may hold itself.
type Type struct {
	Kind     Kind
	Bits     int // of an Int or a Float
	Unsigned bool
	// Precision is 0 for decimals that each have a scale of their own.
	Precision, Scale int
	Wide             bool
	Raw              bool     // as text, the Bytes stand for themselves and are not in base64
	Size             int      // the length of all Bytes, or the most characters in a String; 0 for any
	Symbols          []string // of a String that is an enum
	Unit             time.Duration
	Local            bool // the Timestamp is a reading of a wall clock, held as if in UTC
	Name             string
	Fields           []Field // of a List, Map, Struct or Union
}

// A Field is a place for a value within a [Type].
type Field struct {
	Name     string
	Type     *Type
	Nullable bool
	// Default, if set, appends the value for a writer that has none.
	Default func(*Vector) error
	// Tag has the options of the Go field that this one was derived from.
	Tag Tag
}

// Leaf reports whether t has no fields.
func (t *Type) Leaf() bool { return t.Kind < List }

// String names t for a message.
func (t *Type) String() string {
	name := kindNames[t.Kind]
	switch {
	case t.Kind == Int && t.Unsigned:
		return fmt.Sprint("uint", t.Bits)
	case t.Kind == Int:
		return fmt.Sprint("int", t.Bits)
	case t.Kind == Float:
		return fmt.Sprint("float", t.Bits)
	case t.Kind == Decimal && t.Precision > 0:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	case t.Kind == Bytes && t.Size > 0:
		return fmt.Sprintf("binary(%d)", t.Size)
	case t.Unit != 0 && t.Unit != time.Second:
		return fmt.Sprintf("%s(%s)", name, unitName(t.Unit))
	}
	return name
}

// A Selection says which parts of a [Type] a reader must decode. A nil one
// selects nothing.
type Selection struct {
	all   bool
	parts []*Selection
}

// Everything selects all parts.
var Everything = &Selection{all: true}

// Part returns what is selected of a field.
func (s *Selection) Part(i int) *Selection {
	if s == nil || s.all {
		return s
	}
	return s.parts[i]
}

// A Format says how a file format names and limits Go's types.
type Format struct {
	Name string // for messages
	Key  string // of struct tags; a field with no such tag may have one under "row"
	// Text says that values are text, so that they need no unit, precision or scale.
	Text bool
	// Recursive says that a struct may hold itself.
	Recursive bool
}

// The formats.
var (
	Parquet   = &Format{Name: "Parquet", Key: "parquet"}
	ORC       = &Format{Name: "ORC", Key: "orc"}
	Avro      = &Format{Name: "Avro", Key: "avro", Recursive: true}
	JSONLines = &Format{Name: "JSON", Key: "json", Text: true, Recursive: true}
	CSV       = &Format{Name: "CSV", Key: "csv", Text: true}
)

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}
