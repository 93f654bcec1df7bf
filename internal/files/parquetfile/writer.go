package parquetfile

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gomr-project/gomr/internal/files/row"
)

// A Layout is the schema of the files that a [Writer] makes.
type Layout struct {
	elements []format.SchemaElement
	paths    [][]string // of the leaves
	tags     []row.Tag  // of the leaves
	root     *node
}

// NewLayout returns the layout for rows of a type that [row.Derive] gave. It uses
// the standard forms of lists and maps, and microseconds where no unit is named.
func NewLayout(t *row.Type) (_ *Layout, err error) {
	if t.Kind != row.Struct {
		return nil, errors.New("a Parquet row must be a struct")
	}
	l := &Layout{elements: []format.SchemaElement{{Name: "schema", NumChildren: thrift.New(int32(len(t.Fields)))}}}
	for _, f := range t.Fields {
		l.add(f, nil)
	}
	if l.root, err = parseSchema(l.elements); err != nil {
		return nil, fmt.Errorf("the row cannot be written as Parquet: %w", err)
	}
	return l, nil
}

// Root describes a row, as vectors must hold it.
func (l *Layout) Root() row.Field { return l.root.Field }

func (l *Layout) add(f row.Field, path []string) {
	e := format.SchemaElement{Name: f.Name, RepetitionType: thrift.New(format.Required), FieldID: int32(f.Tag.ID)}
	if f.Nullable {
		e.RepetitionType = thrift.New(format.Optional)
	}
	path = append(path[:len(path):len(path)], f.Name)
	children := thrift.New(int32(len(f.Type.Fields)))
	repeated := format.SchemaElement{RepetitionType: thrift.New(format.Repeated), NumChildren: children}
	switch f.Type.Kind {
	case row.Struct:
		e.NumChildren = children
		l.elements = append(l.elements, e)
	case row.List, row.Map:
		e.NumChildren, repeated.Name = thrift.New[int32](1), "list"
		e.LogicalType.Value, e.ConvertedType = new(format.ListType), thrift.New(deprecated.List)
		if f.Type.Kind == row.Map {
			repeated.Name = "key_value"
			e.LogicalType.Value, e.ConvertedType = new(format.MapType), thrift.New(deprecated.Map)
		}
		l.elements, path = append(l.elements, e, repeated), append(path, repeated.Name)
	default:
		describeLeaf(&e, f)
		l.elements, l.paths, l.tags = append(l.elements, e), append(l.paths, path), append(l.tags, f.Tag)
	}
	for _, child := range f.Type.Fields {
		l.add(child, path)
	}
}

var timeUnits = map[time.Duration]format.TimeUnit{
	time.Second: micros, time.Millisecond: millis, time.Microsecond: micros, time.Nanosecond: nanos,
}

func describeLeaf(e *format.SchemaElement, f row.Field) {
	var logical format.LogicalTypeValue
	t, physical, size := f.Type, format.ByteArray, 0
	either := func(isNarrow bool, narrow, wide format.Type) format.Type {
		if isNarrow {
			return narrow
		}
		return wide
	}
	switch t.Kind {
	case row.Bool:
		physical = format.Boolean
	case row.Int:
		physical = either(t.Bits <= 32, format.Int32, format.Int64)
		logical = &format.IntType{BitWidth: int8(t.Bits), IsSigned: !t.Unsigned}
	case row.Float:
		physical = either(t.Bits == 32, format.Float, format.Double)
	case row.Decimal:
		physical = either(t.Precision <= 9, format.Int32, format.Int64)
		logical = &format.DecimalType{Scale: int32(t.Scale), Precision: int32(t.Precision)}
		e.ConvertedType = thrift.New(deprecated.Decimal)
		e.Scale, e.Precision = thrift.New(int32(t.Scale)), thrift.New(int32(t.Precision))
		if t.Wide {
			size = 16
		}
	case row.String:
		logical = new(format.StringType)
	case row.JSON:
		logical = new(format.JsonType)
	case row.Bytes:
		size = t.Size
	case row.UUID:
		logical, size = new(format.UUIDType), 16
	case row.Date:
		physical, logical = format.Int32, new(format.DateType)
	case row.Time:
		physical = either(t.Unit == time.Millisecond, format.Int32, format.Int64)
		logical = &format.TimeType{IsAdjustedToUTC: !t.Local, Unit: timeUnits[t.Unit]}
	case row.Timestamp:
		physical, logical = format.Int64, &format.TimestampType{IsAdjustedToUTC: !t.Local, Unit: timeUnits[t.Unit]}
	}
	if size > 0 {
		physical, e.TypeLength = format.FixedLenByteArray, thrift.New(int32(size))
	}
	e.Type, e.LogicalType.Value = thrift.New(physical), logical
	for old, same := range converted { // for readers that know only the older annotations
		if logical != nil && same.String() == logical.String() {
			e.ConvertedType = thrift.New(old)
		}
	}
}

var codecs = map[string]format.CompressionCodec{
	"uncompressed": format.Uncompressed, "none": format.Uncompressed,
	"snappy": format.Snappy, "gzip": format.Gzip, "zstd": format.Zstd, "lz4_raw": format.Lz4Raw,
}

// Codec returns the codec for writing that has a name.
func Codec(name string) (format.CompressionCodec, error) {
	codec, ok := codecs[strings.ToLower(strings.TrimSpace(name))]
	if !ok {
		return 0, fmt.Errorf("the Parquet codec %q is not supported: use uncompressed, snappy, gzip, zstd or lz4_raw", name)
	}
	return codec, nil
}

// A Writer writes a file. It holds a row group in memory, compressed.
type Writer struct {
	out       io.Writer
	offset    int64
	err       error
	layout    *Layout
	groupSize int64
	columns   []*columnWriter
	rows      int64 // in the group
	footer    footer
}

// NewWriter starts a file whose row groups have about a size in bytes.
func NewWriter(out io.Writer, l *Layout, codec format.CompressionCodec, groupSize int64) *Writer {
	w := &Writer{out: out, layout: l, groupSize: groupSize}
	w.footer = footer{Version: 1, Schema: l.elements, CreatedBy: "gomr version 1 (build 1)"}
	pages := &pageWriter{codec: codec}
	for i, leaf := range l.root.leaves(nil) {
		wantsDictionary := leaf.physical == format.ByteArray || l.tags[i].Dictionary && leaf.physical != format.Boolean
		c := &columnWriter{node: leaf, pageWriter: pages, wantsDictionary: wantsDictionary}
		c.reset()
		w.columns = append(w.columns, c)
		w.footer.Orders = append(w.footer.Orders, format.ColumnOrder{Value: new(format.TypeDefinedOrder)})
	}
	w.write([]byte(magic))
	return w
}

func (w *Writer) write(data []byte) {
	if w.err == nil {
		_, w.err = w.out.Write(data)
	}
	w.offset += int64(len(data))
}

// Write adds a batch of rows.
func (w *Writer) Write(v *row.Vector) error {
	if err := w.shred(w.layout.root, v, make([]level, v.Len)); err != nil {
		return err
	}
	w.rows += int64(v.Len)
	var size int64
	for _, c := range w.columns {
		size += c.memory()
	}
	if size >= w.groupSize {
		return w.endGroup()
	}
	return nil
}

type level struct{ repetition, definition uint8 }

// shred works out the levels of each leaf below n, from those that n's parent gives.
func (w *Writer) shred(n *node, v *row.Vector, above []level) error {
	levels := above
	if repeats := n.Type.Kind == row.List || n.Type.Kind == row.Map; repeats || n.Nullable {
		levels = make([]level, 0, len(above))
		for _, l := range above {
			value, present := 0, false
			if int32(l.definition) == n.reached {
				value, present = v.Next()
			}
			switch {
			case !present:
				levels = append(levels, l)
			case !repeats || v.Ints[value] == 0:
				levels = append(levels, level{l.repetition, uint8(n.present)})
			default:
				levels = append(levels, level{l.repetition, uint8(n.present + 1)})
				for range v.Ints[value] - 1 {
					levels = append(levels, level{uint8(n.depth + 1), uint8(n.present + 1)})
				}
			}
		}
	}
	if n.chunk >= 0 {
		return w.columns[n.chunk].add(v, levels)
	}
	for i, child := range n.children {
		if err := w.shred(child, v.Child(i), levels); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) endGroup() error {
	g := group{Rows: w.rows}
	for i, c := range w.columns {
		dictionary, err := c.finish()
		if err != nil {
			return err
		}
		meta := c.meta
		meta.Path, meta.DataOffset = w.layout.paths[i], w.offset+int64(len(dictionary))
		meta.StoredSize = int64(len(dictionary) + len(c.pages))
		if dictionary != nil {
			meta.DictionaryOffset = w.offset
		}
		g.Chunks, g.Size = append(g.Chunks, chunk{Offset: w.offset, Meta: meta}), g.Size+meta.Size
		w.write(dictionary)
		w.write(c.pages)
		c.reset()
	}
	w.footer.Groups, w.footer.Rows = append(w.footer.Groups, g), w.footer.Rows+w.rows
	w.rows = 0
	return w.err
}

// Close writes the last row group and the footer.
func (w *Writer) Close() error {
	if w.rows > 0 {
		if err := w.endGroup(); err != nil {
			return err
		}
	}
	data, err := marshal(&w.footer)
	if err != nil {
		return err
	}
	w.write(append(little.AppendUint32(data, uint32(len(data))), magic...))
	return w.err
}
