package parquetfile

import (
	"errors"
	"fmt"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gomr-project/gomr/internal/files/row"
)

// A node is a field as rows have it, with the levels that stand for it in Parquet.
//
// Only leaves are stored. Each of a leaf's values has a definition level, which
// counts the optional and repeated fields above it that are present, and a
// repetition level, which says in which of the repeated ones it starts an element.
// For an optional list of optional numbers:
//
//	row         repetition  definition
//	[1, null]   0, 1        3, 2
//	null        0           0
//	[]          0           1
//
// The list has reached 0, present 1 and depth 0; its element 2, 3 and 1.
type node struct {
	row.Field
	path     string
	reached  int32 // the least definition level at which the node has an entry
	present  int32 // the least at which that is not null
	depth    int32 // the most repetition level at which an entry begins
	children []*node

	// Of a leaf:
	chunk    int
	physical format.Type
	size     int            // of a FIXED_LEN_BYTE_ARRAY
	oldZone  *time.Location // if times are in the old calendar
}

func (n *node) leaves(all []*node) []*node {
	if n.chunk >= 0 {
		return append(all, n)
	}
	for _, child := range n.children {
		all = child.leaves(all)
	}
	return all
}

// An element is part of the schema as it is stored.
type element struct {
	*format.SchemaElement
	children []*element
	chunk    int // or -1
}

func (e *element) repeated() bool { return e.RepetitionType.V == format.Repeated }

func parseSchema(list []format.SchemaElement) (*node, error) {
	p := schemaParser{rest: list}
	root, err := p.next(0)
	switch {
	case err != nil:
		return nil, err
	case len(p.rest) > 0 || root.chunk >= 0:
		return nil, errors.New("its schema is not one tree")
	}
	n := &node{Field: row.Field{Name: root.Name}, chunk: -1}
	return n, n.setStruct(root)
}

// A schemaParser reads a list in which each element precedes its children.
type schemaParser struct {
	rest   []format.SchemaElement
	leaves int
}

func (p *schemaParser) next(depth int) (*element, error) {
	switch {
	case len(p.rest) == 0:
		return nil, errors.New("its schema ends early")
	case depth >= maxDepth:
		return nil, fmt.Errorf("its schema nests more than %d deep", maxDepth)
	}
	e := &element{SchemaElement: &p.rest[0], chunk: -1}
	p.rest = p.rest[1:]
	if e.Type.Valid && e.NumChildren.V == 0 {
		e.chunk = p.leaves
		p.leaves++
	}
	for range e.NumChildren.V {
		child, err := p.next(depth + 1)
		if err != nil {
			return nil, err
		}
		e.children = append(e.children, child)
	}
	return e, nil
}

// maxPath bounds what a long name costs for each field below it.
const maxPath = 200

// add gives n a child that is always present, and has no type yet.
func (n *node) add(name string) *node {
	child := &node{Field: row.Field{Name: name}, path: name, reached: n.present, depth: n.depth, chunk: -1}
	if n.path != "" {
		child.path = n.path[:min(len(n.path), maxPath)] + "." + name
	}
	if n.Type.Kind != row.Struct {
		child.reached++
		child.depth++
	}
	child.present = child.reached
	n.children = append(n.children, child)
	return child
}

// addField gives n a child for e, and addContent one for a single repetition of e.
func (n *node) addField(name string, e *element) (err error) {
	child := n.add(name)
	switch e.RepetitionType.V {
	case format.Repeated:
		child.Type = &row.Type{Kind: row.List}
		err = child.addContent("element", e)
	case format.Optional:
		child.Nullable = true
		child.present++
		err = child.set(e)
	default:
		err = child.set(e)
	}
	n.Type.Fields = append(n.Type.Fields, child.Field)
	return err
}

func (n *node) addContent(name string, e *element) error {
	child := n.add(name)
	err := child.set(e)
	n.Type.Fields = append(n.Type.Fields, child.Field)
	return err
}

// set gives n the type of e, by the format's rules for the lists and maps of older writers.
func (n *node) set(e *element) error {
	if e.chunk >= 0 {
		return n.setLeaf(e)
	}
	if len(e.children) != 1 || !e.children[0].repeated() {
		return n.setStruct(e)
	}
	repeated := e.children[0]
	inner := repeated.children
	_, isList := logicalType(e).(*format.ListType)
	_, isMap := logicalType(e).(*format.MapType)
	switch {
	case isMap && len(inner) == 2:
		n.Type = &row.Type{Kind: row.Map}
		return errors.Join(n.addField("key", inner[0]), n.addField("value", inner[1]))
	case !isList && !isMap:
		return n.setStruct(e)
	}
	n.Type = &row.Type{Kind: row.List}
	if len(inner) != 1 || inner[0].repeated() || repeated.Name == "array" || repeated.Name == e.Name+"_tuple" {
		return n.addContent("element", repeated)
	}
	return n.addField("element", inner[0])
}

func (n *node) setStruct(e *element) error {
	n.Type = &row.Type{Kind: row.Struct}
	for _, child := range e.children {
		if err := n.addField(child.Name, child); err != nil {
			return err
		}
	}
	return nil
}

var (
	millis = format.TimeUnit{Value: new(format.MilliSeconds)}
	micros = format.TimeUnit{Value: new(format.MicroSeconds)}
	nanos  = format.TimeUnit{Value: new(format.NanoSeconds)}
)

// converted has the logical type that each older annotation stands for.
var converted = map[deprecated.ConvertedType]format.LogicalTypeValue{
	deprecated.UTF8: new(format.StringType), deprecated.Enum: new(format.EnumType), deprecated.Json: new(format.JsonType),
	deprecated.Map: new(format.MapType), deprecated.MapKeyValue: new(format.MapType),
	deprecated.List:            new(format.ListType),
	deprecated.Date:            new(format.DateType),
	deprecated.TimeMillis:      &format.TimeType{IsAdjustedToUTC: true, Unit: millis},
	deprecated.TimeMicros:      &format.TimeType{IsAdjustedToUTC: true, Unit: micros},
	deprecated.TimestampMillis: &format.TimestampType{IsAdjustedToUTC: true, Unit: millis},
	deprecated.TimestampMicros: &format.TimestampType{IsAdjustedToUTC: true, Unit: micros},
	deprecated.Uint8:           &format.IntType{BitWidth: 8},
	deprecated.Uint16:          &format.IntType{BitWidth: 16},
	deprecated.Uint32:          &format.IntType{BitWidth: 32},
	deprecated.Uint64:          &format.IntType{BitWidth: 64},
	deprecated.Int8:            &format.IntType{BitWidth: 8, IsSigned: true},
	deprecated.Int16:           &format.IntType{BitWidth: 16, IsSigned: true},
}

func logicalType(e *element) format.LogicalTypeValue {
	switch {
	case e.LogicalType.Value != nil || !e.ConvertedType.Valid:
		return e.LogicalType.Value
	case e.ConvertedType.V == deprecated.Decimal:
		return &format.DecimalType{Scale: e.Scale.V, Precision: e.Precision.V}
	}
	return converted[e.ConvertedType.V]
}

var physicalTypes = map[format.Type]row.Type{
	format.Boolean: {Kind: row.Bool}, format.Int96: {Kind: row.Timestamp, Unit: time.Second},
	format.Int32: {Kind: row.Int, Bits: 32}, format.Int64: {Kind: row.Int, Bits: 64},
	format.Float: {Kind: row.Float, Bits: 32}, format.Double: {Kind: row.Float, Bits: 64},
	format.ByteArray: {Kind: row.Bytes}, format.FixedLenByteArray: {Kind: row.Bytes},
}

func (n *node) setLeaf(e *element) error {
	n.chunk, n.physical = e.chunk, e.Type.V
	t, known := physicalTypes[n.physical]
	if n.physical == format.FixedLenByteArray {
		n.size = int(e.TypeLength.V)
		t.Size, known = n.size, 0 < n.size && n.size <= maxPage
	}
	if !known {
		return fmt.Errorf("column %s claims the type %d, of %d bytes", n.path, n.physical, n.size)
	}
	t = annotate(t, logicalType(e))
	if t.Kind == row.Decimal && (t.Scale < 0 || t.Scale > row.MaxScale || t.Precision < 1) {
		return fmt.Errorf("column %s claims the type decimal(%d,%d)", n.path, t.Precision, t.Scale)
	}
	n.Type = &t
	return nil
}

// annotate returns what a logical type makes of a physical one. Like other readers,
// it ignores one that is unknown or out of place.
func annotate(t row.Type, logical format.LogicalTypeValue) row.Type {
	isInt, isBytes := t.Kind == row.Int, t.Kind == row.Bytes
	as := func(fits bool, annotated row.Type) row.Type {
		if fits {
			return annotated
		}
		return t
	}
	switch l := logical.(type) {
	case *format.StringType, *format.EnumType:
		return as(isBytes, row.Type{Kind: row.String})
	case *format.JsonType:
		return as(isBytes, row.Type{Kind: row.JSON})
	case *format.UUIDType:
		return as(t.Size == 16, row.Type{Kind: row.UUID})
	case *format.Float16Type:
		return as(t.Size == 2, row.Type{Kind: row.Float, Bits: 16})
	case *format.DecimalType:
		return as(isInt || isBytes, row.Type{
			Kind:      row.Decimal,
			Precision: int(l.Precision),
			Scale:     int(l.Scale),
			Wide:      isBytes,
		})
	case *format.DateType:
		return as(isInt && t.Bits == 32, row.Type{Kind: row.Date})
	case *format.NullType:
		return row.Type{Kind: row.Null}
	case *format.IntType:
		bits := t.Bits
		if bits == 32 && (l.BitWidth == 8 || l.BitWidth == 16) {
			bits = int(l.BitWidth)
		}
		return as(isInt, row.Type{Kind: row.Int, Bits: bits, Unsigned: !l.IsSigned})
	case *format.TimeType:
		return as(isInt && l.Unit.Value != nil, row.Type{Kind: row.Time, Unit: unitOf(l.Unit)})
	case *format.TimestampType:
		return as(isInt && l.Unit.Value != nil, row.Type{
			Kind:  row.Timestamp,
			Unit:  unitOf(l.Unit),
			Local: !l.IsAdjustedToUTC,
		})
	}
	return t
}

func unitOf(u format.TimeUnit) time.Duration {
	if u.Value == nil {
		return 0
	}
	return u.Value.Duration()
}
