package table

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
	"unsafe"

	"github.com/gomr-project/gomr/date"
	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/format/where"
	"github.com/gomr-project/gomr/internal/files/hive"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/internal/hadoop/metastore"
)

// A column is a partition column. Its values are text, as in a folder's name but
// unescaped, and a null is hive.Null.
type column struct {
	metastore.Column // with no Type if the table is only a folder

	field *row.Member // nil if the row has none for it
	parse row.Parser  // of the field
	tests []test
}

// A test is a condition on one column, for which it has a row of its own.
type test struct {
	shape  *row.Shape // of a struct whose one field is a pointer
	parse  row.Parser
	filter *row.Filter
}

// columns is a table's partition columns, in the order of its folders.
type columns []column

func shapeOf[T any](format *row.Format) (*row.Shape, error) {
	shape, err := row.ShapeOf(reflect.TypeFor[T](), format)
	if err == nil && shape.Class != row.GoStruct && shape.Class != row.GoLine {
		return nil, fmt.Errorf("a table's row must be a struct, not %v", shape.Type)
	}
	return shape, err
}

func namesOf(keys []metastore.Column) (names []string) {
	for _, k := range keys {
		names = append(names, k.Name)
	}
	return names
}

func untyped(names []string) (keys []metastore.Column) {
	for _, name := range names {
		keys = append(keys, metastore.Column{Name: name})
	}
	return keys
}

// newColumns finds the fields and the conditions of some partition columns. It also
// returns the conditions that are on other columns.
func newColumns(keys []metastore.Column, shape *row.Shape, conditions where.All) (cs columns, rest where.All, _ error) {
	for _, k := range keys {
		cs = append(cs, column{Column: k})
	}
	if err := cs.bind(shape); err != nil {
		return nil, nil, err
	}
	for _, condition := range conditions {
		i := slices.IndexFunc(cs, func(c column) bool { return c.isCalled(condition.Column) })
		if i < 0 {
			rest = append(rest, condition)
			continue
		}
		t, err := newTest(cs[i].goType(condition), condition)
		if err != nil {
			return nil, nil, err
		}
		cs[i].tests = append(cs[i].tests, t)
	}
	return cs, rest, nil
}

func (c column) isCalled(name string) bool {
	return strings.EqualFold(name, c.Name) || c.field != nil && strings.EqualFold(name, c.field.Name)
}

func (cs columns) names() (names []string) {
	for _, c := range cs {
		names = append(names, c.Name)
	}
	return names
}

func (cs columns) bind(shape *row.Shape) error {
	if shape.Class != row.GoStruct {
		return nil
	}
	matches, err := shape.Match(cs.names())
	for i, at := range matches {
		if at < 0 {
			continue
		}
		c := &cs[at]
		c.field, c.parse = &shape.Fields[i], row.NewParser(shape.Fields[i].Shape)
		if c.parse == nil {
			return fmt.Errorf("the partition column %s cannot be a %v: use a string, a number or a date", c.Name, c.field.Type)
		}
	}
	return err
}

var goTypes = map[row.Kind]reflect.Type{
	row.Bool:      reflect.TypeFor[bool](),
	row.Int:       reflect.TypeFor[int64](),
	row.Float:     reflect.TypeFor[float64](),
	row.Decimal:   reflect.TypeFor[decimal.Decimal](),
	row.Date:      reflect.TypeFor[date.Date](),
	row.Timestamp: reflect.TypeFor[time.Time](),
}

// goType returns the type as which a condition compares values: the metastore's, or
// the field's, or failing both that of its own values.
func (c column) goType(condition where.Condition) reflect.Type {
	declared, err := hive.ParseType(c.Type)
	switch {
	case err == nil && goTypes[declared.Kind] != nil:
		return goTypes[declared.Kind]
	case c.field != nil:
		return c.field.Target().Type
	case err != nil && len(condition.Values) > 0 && condition.Values[0] != nil:
		return reflect.TypeOf(condition.Values[0])
	}
	return reflect.TypeFor[string]()
}

func newTest(t reflect.Type, condition where.Condition) (test, error) {
	field := reflect.StructField{Name: "Value", Type: reflect.PointerTo(t)}
	shape, err := row.ShapeOf(reflect.StructOf([]reflect.StructField{field}), row.CSV)
	if err != nil {
		return test{}, err
	}
	shape.Fields[0].Name = condition.Column
	filter, err := row.NewFilter(shape, where.All{condition})
	return test{shape, row.NewParser(shape.Fields[0].Shape), filter}, err
}

// admits reports whether a value meets the column's conditions.
func (c column) admits(value string) (bool, error) {
	for _, t := range c.tests {
		slot := reflect.New(t.shape.Type).UnsafePointer()
		if value != hive.Null && t.parse != nil {
			if err := t.parse(value, slot); err != nil {
				return false, fmt.Errorf("%s=%s: %w", c.Name, hive.Escape(value), err)
			}
		}
		if !row.Keeps(t.filter, (*byte)(slot)) {
			return false, nil
		}
	}
	return true, nil
}

// A selector says whether partitions with a value in the column of that index are wanted.
type selector func(level int, value string) (bool, error)

func (cs columns) admit(level int, value string) (bool, error) { return cs[level].admits(value) }

func (wanted selector) all(values []string) (bool, error) {
	for level, value := range values {
		if ok, err := wanted(level, value); !ok {
			return false, err
		}
	}
	return true, nil
}

// set stores a value in the row's field for the column, which is zero.
func (c column) set(value string, record unsafe.Pointer) (err error) {
	switch {
	case c.field == nil:
	case value != hive.Null:
		err = c.parse(value, unsafe.Add(record, c.field.Offset))
	case !c.field.TakesNull():
		err = row.ErrNull
	}
	if err != nil {
		return fmt.Errorf("the partition %s=%s: %w", c.Name, hive.Escape(value), err)
	}
	return nil
}

// checkWritable refuses a field whose values have no one spelling that all engines share.
func (c column) checkWritable() error {
	if c.field == nil {
		return fmt.Errorf("the row has no field for the partition column %s: add one, or correct its tag", c.Name)
	}
	s := c.field.Target()
	plain := s.Class == row.GoBool || s.Class == row.GoInt || s.Class == row.GoString
	if s.Class != row.GoDate && (!plain || s.Tag.As != row.Null) {
		return fmt.Errorf("the partition column %s cannot be written from a %v: use a string, an integer, "+
			"a bool or a date.Date, with no tag option for its type", c.Name, c.field.Type)
	}
	if strings.HasPrefix(c.Name, "_") {
		return fmt.Errorf("the folders of the partition column %s would be hidden: use another name", c.Name)
	}
	return hive.CheckColumn(c.Name)
}

// get returns the value of a writable column in a row.
func (c column) get(record unsafe.Pointer) (string, error) {
	v := reflect.NewAt(c.field.Type, unsafe.Add(record, c.field.Offset)).Elem()
	if c.field.Tag.Optional && v.IsZero() {
		return hive.Null, nil
	}
	for v.Kind() == reflect.Pointer {
		v = v.Elem()
	}
	switch {
	case !v.IsValid():
		return hive.Null, nil
	case c.field.Target().Class == row.GoDate:
		return date.Date(v.Int()).String(), nil
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10), nil
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10), nil
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool()), nil
	case v.String() == "" || v.String() == hive.Null:
		return "", fmt.Errorf("the partition column %s is %q, which would be read back as a null: "+
			`use a nil pointer, or add the tag option "optional"`, c.Name, v.String())
	}
	return v.String(), nil
}

// maxName is the length of a name in HDFS and most other file systems.
const maxName = 255

// checkValue refuses a value that no partition of the table can have.
func (c column) checkValue(value string) error {
	declared, err := hive.ParseType(cmp.Or(c.Type, "string"))
	if err != nil || value == hive.Null {
		return err
	}
	switch {
	case !utf8.ValidString(value) || len(c.Name+"="+hive.Escape(value)) > maxName:
		return fmt.Errorf("%.50q cannot be a value of the partition column %s: it must be UTF-8, "+
			"and make a folder's name of at most %d bytes", value, c.Name, maxName)
	case c.spelling(value) != value || declared.Size > 0 && utf8.RuneCountInString(value) > declared.Size ||
		hive.AddLeaf(new(row.Vector), declared, value) != nil:
		return fmt.Errorf("%.50q is not how a value of the partition column %s, of type %s, is written",
			value, c.Name, c.Type)
	}
	return nil
}

// spelling returns a value as gomr would write it, such as 7 for the number 07.
func (c column) spelling(value string) string {
	kind := map[row.Class]row.Kind{row.GoBool: row.Bool, row.GoInt: row.Int, row.GoDate: row.Date}[c.field.Target().Class]
	if declared, err := hive.ParseType(c.Type); err == nil && declared.Kind != row.String {
		kind = declared.Kind
	}
	if kind == row.Null {
		return value
	}
	t, v := &row.Type{Kind: kind, Bits: 64}, new(row.Vector)
	if hive.AddLeaf(v, t, value) != nil || v.IsNull(0) {
		return value
	}
	return string(row.AppendText(nil, t, v, 0))
}
