package row

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/gomr-project/gomr/date"
	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/internal/base/gotype"
)

// A Class is what a Go type is to a row.
type Class uint8

// The classes.
const (
	GoBool Class = iota
	GoInt        // signed or not
	GoFloat
	GoString
	GoBytes // a slice or an array
	GoDecimal
	GoRat
	GoDate
	GoTime
	GoDuration
	GoText // known only by MarshalText and UnmarshalText
	GoJSON // in JSON, left to package json
	GoLine
	GoAny
	GoPointer
	GoList // a slice or an array
	GoMap
	GoStruct
)

// A Line is a whole row of any type as JSON, in the style [Shown].
type Line string

// A Shape is a Go type with the options of its field.
type Shape struct {
	Type      reflect.Type
	Class     Class
	Tag       Tag
	Key, Elem *Shape
	*Members  // of a struct; all Shapes of one struct share them

	format *Format
}

// Members are the fields of a struct, with those of embedded structs among them.
type Members struct {
	Fields []Member
	lost   error // why the struct cannot be written whole
}

// A Member is a field of a struct.
type Member struct {
	Name   string // of its column
	Offset uintptr
	*Shape
}

// ShapeOf describes a Go type for a format, or says which part of it can be no column.
func ShapeOf(t reflect.Type, f *Format) (*Shape, error) {
	s, err := shaper{f, map[reflect.Type]*Members{}}.shape(t, Tag{}, "", 0)
	if err != nil {
		return nil, fmt.Errorf("%v cannot be a row of %s: %w", t, f.Name, err)
	}
	return s, nil
}

// Nilable reports whether the Go type has a nil, which can stand for null.
func (s *Shape) Nilable() bool {
	kind := s.Type.Kind()
	return kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.Slice || kind == reflect.Map
}

// TakesNull reports whether a null may be read, by leaving the value zero.
func (s *Shape) TakesNull() bool { return s.Tag.Zero || s.Nilable() }

// ErrNull is the error for a null that its Go field cannot take.
var ErrNull = errors.New(`holds a null: make its Go field a pointer, ` +
	`or add the tag option "optional" to read it as zero`)

// ErrNullElement is the same for a list or a map.
var ErrNullElement = errors.New("holds a null element: make the elements pointers, as in []*int32 or map[string]*int32")

// Target returns what s points to, through any number of pointers.
func (s *Shape) Target() *Shape {
	for s.Class == GoPointer {
		s = s.Elem
	}
	return s
}

func (s *Shape) unsigned() bool {
	return reflect.Uint <= s.Type.Kind() && s.Type.Kind() <= reflect.Uintptr
}

func hasText(t reflect.Type) bool {
	return gotype.HasMethod(t, "MarshalText") && gotype.HasMethod(t, "UnmarshalText")
}

// spelled reports whether a column of strings holds what the type's MarshalText gives.
// Parquet and ORC hold a string as it is, and so does a tag that names the column's kind.
func (s *Shape) spelled() bool {
	switch s.Class {
	case GoTime:
		return false
	case GoString:
		return s.Tag.As == Null && s.format == Avro && hasText(s.Type)
	case GoBytes:
		return s.Tag.As == Null && hasText(s.Type)
	}
	return hasText(s.Type)
}

type shaper struct {
	format  *Format
	structs map[reflect.Type]*Members
}

// shape describes t. The whole tag of its field may have options for keys and elements.
func (sh shaper) shape(t reflect.Type, tag Tag, whole reflect.StructTag, depth int) (s *Shape, err error) {
	if depth > MaxDepth {
		return nil, errors.New("it holds itself, and not through a struct")
	}
	s = &Shape{Type: t, Tag: tag, format: sh.format}
	if s.Class, err = sh.classOf(t); err != nil {
		return nil, err
	}
	switch s.Class {
	case GoPointer:
		s.Elem, err = sh.shape(t.Elem(), tag.inner(), whole, depth+1)
	case GoList:
		s.Elem, err = sh.part(t.Elem(), tag.inner(), whole, "-element", depth)
	case GoMap:
		if s.Key, err = sh.part(t.Key(), Tag{}, whole, "-key", depth); err != nil {
			return nil, err
		}
		if sh.format == Avro && s.Key.Class == GoString && s.Key.Tag.As == Null {
			s.Key.Tag.As = String // A key is stored as it is, whatever its methods.
		}
		s.Elem, err = sh.part(t.Elem(), tag.inner(), whole, "-value", depth)
	case GoStruct:
		s.Members, err = sh.members(t)
		if err == nil {
			err = s.checkTag()
		}
	default:
		err = s.checkTag()
	}
	return s, err
}

func (sh shaper) part(t reflect.Type, tag Tag, whole reflect.StructTag, suffix string, depth int) (*Shape, error) {
	if text, ok := gotype.Tag(reflect.StructField{Tag: whole}, sh.format.Key+suffix, "row"+suffix); ok {
		var err error
		if _, tag, err = parseTag(text); err != nil {
			return nil, err
		}
	}
	return sh.shape(t, tag, "", depth+1)
}

func (sh shaper) classOf(t reflect.Type) (Class, error) {
	is := func(model reflect.Type) bool { return t.Kind() == reflect.Struct && t.ConvertibleTo(model) }
	switch {
	case t == reflect.TypeFor[Line]():
		return GoLine, nil
	case t == reflect.TypeFor[date.Date]():
		return GoDate, nil
	case t == reflect.TypeFor[time.Duration]():
		return GoDuration, nil
	case t == reflect.TypeFor[time.Time]():
		return GoTime, nil
	case is(reflect.TypeFor[decimal.Decimal]()):
		return GoDecimal, nil
	case is(reflect.TypeFor[big.Rat]()):
		return GoRat, nil
	case sh.format == JSONLines && (gotype.HasMethod(t, "UnmarshalJSON") || gotype.HasMethod(t, "MarshalJSON")),
		sh.format == JSONLines && t.Kind() == reflect.Interface && t.NumMethod() == 0:
		return GoJSON, nil
	case hasText(t) && (sh.format.Text || opaque(t)):
		return GoText, nil
	case is(reflect.TypeFor[time.Time]()):
		return GoTime, nil
	}
	return classOfKind(t)
}

// opaque reports whether t is a struct that shows none of its fields.
func opaque(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !slices.ContainsFunc(reflect.VisibleFields(t), reflect.StructField.IsExported)
}

func classOfKind(t reflect.Type) (Class, error) {
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		return GoBool, nil
	case reflect.Int <= kind && kind <= reflect.Uintptr:
		return GoInt, nil
	case kind == reflect.Float32 || kind == reflect.Float64:
		return GoFloat, nil
	case kind == reflect.String:
		return GoString, nil
	case (kind == reflect.Slice || kind == reflect.Array) && t.Elem().Kind() == reflect.Uint8:
		return GoBytes, nil
	case kind == reflect.Slice || kind == reflect.Array:
		return GoList, nil
	case kind == reflect.Map:
		return GoMap, nil
	case kind == reflect.Pointer:
		return GoPointer, nil
	case kind == reflect.Struct:
		return GoStruct, nil
	case kind == reflect.Interface && t.NumMethod() == 0:
		return GoAny, nil
	}
	return 0, fmt.Errorf("no column can hold a %v: use another type, or tag the field \"-\"", t)
}

// tagTakers has the classes that each option is for.
var tagTakers = map[Kind][]Class{
	Int:       {GoDuration},
	Decimal:   {GoDecimal, GoRat, GoInt, GoString, GoBytes, GoText},
	Date:      {GoDate, GoTime, GoInt},
	Time:      {GoDuration, GoInt},
	Timestamp: {GoTime, GoInt, GoDate},
	UUID:      {GoString, GoBytes, GoText},
	String:    {GoString, GoBytes, GoText, GoDecimal, GoDate},
	Bytes:     {GoString, GoBytes, GoText},
	JSON:      {GoString, GoBytes},
}

func (s *Shape) checkTag() error {
	quoted := s.format == JSONLines && s.Tag.As == String // as in package json
	if s.Tag.As == Null || s.Class == GoAny || quoted || slices.Contains(tagTakers[s.Tag.As], s.Class) {
		return nil
	}
	option := kindNames[s.Tag.As]
	if s.Tag.As == Int {
		option = "duration"
	}
	return fmt.Errorf("the tag option %s is not for a %v: remove it", option, s.Type)
}

func (sh shaper) members(t reflect.Type) (*Members, error) {
	if m := sh.structs[t]; m != nil {
		return m, nil
	}
	m := new(Members)
	sh.structs[t] = m
	found, err := sh.collect(m, t, 0, 0)
	if err != nil {
		return nil, err
	}
	for _, f := range found { // As in Go, a field hides those of its name in embedded structs.
		hides := func(g nested) bool { return g.Name == f.Name && g.level < f.level }
		if slices.ContainsFunc(found, hides) {
			continue
		}
		if slices.ContainsFunc(m.Fields, func(g Member) bool { return g.Name == f.Name }) {
			return nil, fmt.Errorf("two fields of %v have the name %s: tag one with another", t, f.Name)
		}
		m.Fields = append(m.Fields, f.Member)
	}
	if len(m.Fields) == 0 && t.NumField() > 0 {
		return nil, fmt.Errorf("%v has no exported fields, and no MarshalText and UnmarshalText: use another type", t)
	}
	return m, nil
}

// A nested member lies so many levels down in embedded structs.
type nested struct {
	Member
	level int
}

func (sh shaper) collect(m *Members, t reflect.Type, offset uintptr, level int) ([]nested, error) {
	keys := []string{sh.format.Key, "row"}
	fields, unexported := gotype.Fields(t, keys...)
	anyTagged := false
	for f := range t.Fields() {
		text, tagged := gotype.Tag(f, keys...)
		if tagged && text != "-" && !f.IsExported() && !f.Anonymous {
			return nil, fmt.Errorf("field %s has a tag but is unexported: export it", f.Name)
		}
		anyTagged = anyTagged || tagged
	}
	// Whoever tagged a struct's fields left the others out on purpose. Any other may be a stranger's.
	if unexported != nil && !anyTagged {
		m.lost = fmt.Errorf("%w, and would be lost: export it, or tag it `%s:\"-\"`", unexported, sh.format.Key)
	}
	var found []nested
	for _, f := range fields {
		more, err := sh.field(m, f, offset+f.Offset, level)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", f.Name, err)
		}
		found = append(found, more...)
	}
	return found, nil
}

func (sh shaper) field(m *Members, f reflect.StructField, offset uintptr, level int) ([]nested, error) {
	text, _ := gotype.Tag(f, sh.format.Key, "row")
	name, tag, err := parseTag(text)
	if err != nil {
		return nil, err
	}
	if sh.format == JSONLines && tag.Zero { // Package json's omitzero leaves keys out too.
		tag.OmitEmpty = tag.OmitEmpty || !tag.Optional
		tag.Optional = true
	}
	if f.Anonymous && name == "" || tag.Inline {
		switch class, _ := sh.classOf(f.Type); {
		case class == GoStruct:
			return sh.collect(m, f.Type, offset, level+1)
		case class == GoPointer && f.Type.Elem().Kind() == reflect.Struct && !opaque(f.Type.Elem()):
			return nil, errors.New("an embedded pointer may be nil: embed the struct itself, or give the field a name")
		}
	}
	s, err := sh.shape(f.Type, tag, f.Tag, 0)
	return []nested{{Member{cmp.Or(name, f.Name), offset, s}, level}}, err
}

// Match returns the index of each member's column among some names, or -1. A name
// matches in another letter case, or by an alias, if no other could be meant.
func (m *Members) Match(names []string) ([]int, error) {
	matches := make([]int, len(m.Fields))
	for i, f := range m.Fields {
		matches[i] = slices.Index(names, f.Name)
		if at := matches[i]; at >= 0 && slices.Contains(names[at+1:], f.Name) {
			return nil, fmt.Errorf("two columns have the name %s: rename one", f.Name)
		}
	}
	for i, f := range m.Fields {
		if matches[i] >= 0 {
			continue
		}
		for j, name := range names {
			alike := strings.EqualFold(name, f.Name) || slices.Contains(f.Tag.Aliases, name)
			if !alike || slices.Contains(matches, j) {
				continue
			}
			if matches[i] >= 0 {
				return nil, fmt.Errorf("the field %s could be column %s or %s: tag it with one of those names",
					f.Name, names[matches[i]], name)
			}
			matches[i] = j
		}
	}
	return matches, nil
}

// NoColumn returns the error for a field that matches none of some names.
func NoColumn(path string, names []string) error {
	const shown = 40
	list := strings.Join(names[:min(len(names), shown)], ", ")
	if len(names) > shown {
		list += fmt.Sprintf(" and %d more", len(names)-shown)
	}
	return fmt.Errorf("there is no column %s, only %s: correct the tag, or if the column may be missing "+
		"add the tag option \"optional\"", path, cmp.Or(list, "none"))
}

// Names returns the names of t's fields.
func (t *Type) Names() []string {
	names := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		names[i] = f.Name
	}
	return names
}
