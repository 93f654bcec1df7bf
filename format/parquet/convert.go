package parquet

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
)

// A conversion turns a file's rows into those of a Go type. The library's own
// would read a missing column or a null as zero, truncate what does not fit, misread
// the 96-bit times of Hive and Spark, and wrap far dates around.
type conversion struct {
	parquet.Conversion
	times []*timeColumn // by the file's column
	nulls [][]null      // by the file's column
}

// A null is one that the Go field cannot hold. A value's definition level says
// which of the nodes above it is the null.
type null struct {
	level int
	name  string
}

func newConversion(row reflect.Type, wanted *parquet.Schema, file *parquet.File) (_ *conversion, err error) {
	written := file.Schema()
	if err := checkNode("", wanted, written); err != nil {
		return nil, err
	}
	c := new(conversion)
	if c.Conversion, err = parquet.Convert(wanted, written); err != nil {
		return nil, err
	}
	paths := written.Columns()
	c.times, c.nulls = make([]*timeColumn, len(paths)), make([][]null, len(paths))
	c.findNulls(wanted, file.Root(), nil)
	for i, path := range wanted.Columns() {
		to, _ := wanted.Lookup(path...)
		if j := c.Column(i); j >= 0 && j < len(paths) && unitOf(to.Node) != 0 {
			from, _ := written.Lookup(paths[j]...)
			c.times[j] = newTimeColumn(strings.Join(path, "."), to.Node, from.Node, holdsTime(row, wanted, path))
		}
	}
	return c, nil
}

// findNulls fills in c.nulls for the columns below written.
func (c *conversion) findNulls(wanted parquet.Node, written *parquet.Column, above []null) {
	path := strings.Join(written.Path(), ".")
	if written.Optional() && wanted.Required() && path != "" && !holdsNil(wanted) {
		above = append(slices.Clip(above), null{written.MaxDefinitionLevel() - 1, path})
	}
	switch {
	case written.Leaf():
		c.nulls[written.Index()] = above
	case isList(wanted) && isList(written):
		c.findNulls(elementOf(path, wanted), elementOf(path, written).(*parquet.Column), above)
	default:
		for _, f := range wanted.Fields() {
			if column := written.Column(f.Name()); column != nil {
				c.findNulls(f, column, above)
			}
		}
	}
}

// holdsNil reports whether n is of a slice or a map.
func holdsNil(n parquet.Node) bool {
	if n.Leaf() {
		return n.Type().Kind() == parquet.ByteArray && n.Type().LogicalType() == nil
	}
	return n.Type().LogicalType() != nil
}

// projection has the library pick columns and leave their values alone.
type projection struct{ parquet.Conversion }

func (projection) Convert(rows []parquet.Row) (int, error) { return len(rows), nil }

// open returns the rows of g, in which only the wanted columns are filled.
func (c *conversion) open(g parquet.RowGroup) parquet.Rows {
	return parquet.ConvertRowGroup(g, projection{c.Conversion}).Rows()
}

func (c *conversion) apply(rows []parquet.Row) (err error) {
	for _, row := range rows {
		for j, v := range row {
			for _, n := range c.nulls[v.Column()] {
				if n.level == v.DefinitionLevel() {
					return fmt.Errorf("column %s holds a null: make its Go field a pointer, "+
						"or add the tag option \"optional\" to read it as zero", n.name)
				}
			}
			if column := c.times[v.Column()]; column != nil {
				if row[j], err = column.mend(v); err != nil {
					return err
				}
			}
		}
	}
	_, err = c.Convert(rows)
	return err
}

// unitOf returns the unit of a column of timestamps, or 0.
func unitOf(n parquet.Node) time.Duration {
	if logical := n.Type().LogicalType(); logical != nil {
		if t, ok := logical.Value.(*format.TimestampType); ok {
			switch t.Unit.Value.(type) {
			case *format.MilliSeconds:
				return time.Millisecond
			case *format.MicroSeconds:
				return time.Microsecond
			}
			return time.Nanosecond
		}
	}
	return 0
}

// holdsTime reports whether the Go field of a column is a time.Time.
func holdsTime(row reflect.Type, n parquet.Node, path []string) bool {
	v := reflect.New(row).Elem()
	for _, name := range path {
		i := slices.IndexFunc(n.Fields(), func(f parquet.Field) bool { return f.Name() == name })
		f := n.Fields()[i]
		n = f
		switch {
		case v.Kind() == reflect.Struct && v.Type() != timeType && name != "element":
			v = f.Value(v)
		case v.Kind() == reflect.Map && name == "key":
			v = reflect.New(v.Type().Key()).Elem()
		case v.Kind() == reflect.Map && name == "value":
			v = reflect.New(v.Type().Elem()).Elem()
		}
		for v.Kind() == reflect.Pointer ||
			v.Kind() == reflect.Slice && (name == "element" || f.Repeated() && name != "list") {
			v = reflect.New(v.Type().Elem()).Elem()
		}
	}
	return v.Type() == timeType
}

var timeType = reflect.TypeFor[time.Time]()

// A timeColumn is a column that is read as timestamps.
type timeColumn struct {
	name     string
	from, to time.Duration
	legacy   bool // it is INT96
	narrow   bool // the value passes through an int64 of nanoseconds
}

func newTimeColumn(name string, to, from parquet.Node, isTime bool) *timeColumn {
	c := &timeColumn{name: name, from: unitOf(from), to: unitOf(to)}
	if from.Type().Kind() == parquet.Int32 {
		c.from = 24 * time.Hour
	} else if c.from == 0 {
		c.from = c.to
	}
	c.legacy = from.Type().Kind() == parquet.Int96
	c.narrow = isTime || c.to == time.Nanosecond || c.from != c.to && !c.legacy
	return c
}

func (c *timeColumn) mend(v parquet.Value) (parquet.Value, error) {
	const julianDayOf1970 = 2440588
	if v.IsNull() && c.legacy { // The library converts nulls too. The levels still say that it is one.
		return parquet.Int96Value(deprecated.Int96{}).Level(v.RepetitionLevel(), v.DefinitionLevel(), v.Column()), nil
	}
	seconds := float64(v.Int64()) * c.from.Seconds()
	switch v.Kind() {
	case parquet.Int32:
		seconds = float64(v.Int32()) * c.from.Seconds()
	case parquet.Int96: // Nanoseconds, then the day. The library keeps the first 64 bits.
		bits := v.Int96()
		days := int64(bits[2]) - julianDayOf1970
		n := days*int64(24*time.Hour/c.to) + bits.Int64()/int64(c.to)
		seconds = float64(days)*86400 + float64(bits.Int64())/1e9
		v = parquet.Int96Value(deprecated.Int64ToInt96(n)).Level(v.RepetitionLevel(), v.DefinitionLevel(), v.Column())
	}
	if c.narrow && math.Abs(seconds) >= math.MaxInt64/1_000_000_000 {
		return v, fmt.Errorf("column %s holds a time in the year %d, outside 1678 to 2262: read it into an int64, "+
			"tagged with the file's own unit or for INT96 with timestamp(microsecond)",
			c.name, time.Unix(int64(seconds), 0).UTC().Year())
	}
	return v, nil
}

// checkNode reports a part of wanted that written lacks, or has in a form that
// does not fit.
func checkNode(path string, wanted, written parquet.Node) error {
	if wanted.Repeated() != written.Repeated() {
		return wrongShape(path, written)
	}
	return checkContent(path, wanted, written)
}

func wrongShape(path string, written parquet.Node) error {
	return fmt.Errorf("the Go field for Parquet column %s has another shape than the file's (a LIST needs the tag "+
		"option \"list\"): %v", path, written)
}

func checkContent(path string, wanted, written parquet.Node) error {
	switch {
	case wanted.Leaf() != written.Leaf():
		return wrongShape(path, written)
	case wanted.Leaf() && !fits(wanted, written):
		return fmt.Errorf("the Parquet column %s is %v, which does not fit the Go field's %v",
			path, written.Type(), wanted.Type())
	case wanted.Leaf():
		return nil
	case isList(wanted) && isList(written):
		return checkContent(path, elementOf(path, wanted), elementOf(path, written))
	}
	for _, f := range wanted.Fields() {
		if err := checkField(strings.TrimPrefix(path+".", "."), f, written.Fields()); err != nil {
			return err
		}
	}
	return nil
}

func checkField(prefix string, f parquet.Field, written []parquet.Field) error {
	var names []string
	for _, g := range written {
		names = append(names, g.Name())
		if g.Name() == f.Name() {
			return checkNode(prefix+f.Name(), f, g)
		}
	}
	if i := slices.IndexFunc(names, func(s string) bool { return strings.EqualFold(s, f.Name()) }); i >= 0 {
		return fmt.Errorf("there is no Parquet column %s: tag the Go field `parquet:%q`", prefix+f.Name(), names[i])
	}
	if !f.Optional() {
		return fmt.Errorf("there is no Parquet column %s, only %s: correct the tag, or use a pointer",
			prefix+f.Name(), strings.Join(names, ", "))
	}
	return nil
}

func isList(n parquet.Node) bool {
	logical := n.Type().LogicalType()
	if logical == nil {
		return false
	}
	_, ok := logical.Value.(*format.ListType)
	return ok && len(n.Fields()) == 1 && n.Fields()[0].Repeated()
}

// elementOf finds a list's element by the format's rules for older writers.
func elementOf(path string, list parquet.Node) parquet.Node {
	inner, name := list.Fields()[0], path[strings.LastIndexByte(path, '.')+1:]
	if inner.Leaf() || len(inner.Fields()) != 1 || inner.Name() == "array" || inner.Name() == name+"_tuple" {
		return inner
	}
	return inner.Fields()[0]
}

func fits(wanted, written parquet.Node) bool {
	to, from := wanted.Type().Kind(), written.Type().Kind()
	if logical := wanted.Type().LogicalType(); logical != nil {
		switch t := logical.Value.(type) {
		case *format.IntType:
			if t.BitWidth < 32 {
				return parquet.EqualTypes(wanted.Type(), written.Type())
			}
		case *format.DecimalType: // The library would not change the scale.
			return wanted.Type().String() == written.Type().String() && to == from
		case *format.TimestampType:
			return from == parquet.Int64 || from == parquet.Int96 || parquet.EqualTypes(written.Type(), parquet.Date().Type())
		}
	}
	return to == from || to == parquet.Int64 && from == parquet.Int32 || to == parquet.Double && from == parquet.Float ||
		to == parquet.ByteArray && from == parquet.FixedLenByteArray
}
