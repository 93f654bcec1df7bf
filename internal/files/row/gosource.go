package row

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// GoType returns the Go type that holds a column's values, as source on one line.
func GoType(f Field, format *Format) string {
	return newSource(format).typeOf(f, "Row")
}

// GoSource returns declarations of the type Row, and of the structs within it,
// that read and write rows of the type t.
func GoSource(t *Type, format *Format) string {
	s := newSource(format)
	if name := s.typeOf(Field{Type: t}, "Row"); name != "Row" {
		s.declarations = append(s.declarations, "type Row = "+name+"\n")
	}
	return strings.Join(s.declarations, "\n")
}

type source struct {
	format       *Format
	names        map[*Type]string
	taken        map[string]bool
	declarations []string
}

func newSource(format *Format) *source {
	return &source{format: format, names: map[*Type]string{}, taken: map[string]bool{}}
}

// typeOf returns a field's Go type. A struct is declared under a name like hint.
func (s *source) typeOf(f Field, hint string) string {
	name := ""
	switch t := f.Type; t.Kind {
	case Null, Union:
		return "any"
	case List:
		return "[]" + s.typeOf(t.Fields[0], hint)
	case Map:
		key, value := s.typeOf(Field{Type: t.Fields[0].Type}, hint+"Key"), s.typeOf(t.Fields[1], hint)
		if key == "[]byte" {
			key = "string"
		}
		if !t.Fields[0].Type.Leaf() {
			return fmt.Sprintf("[]struct{ Key %s; Value %s }", key, value)
		}
		return fmt.Sprintf("map[%s]%s", key, value)
	case Struct:
		name = s.declare(t, hint)
	default:
		name = leafSource(t)
	}
	if f.Nullable && name != "[]byte" {
		return "*" + name
	}
	return name
}

func leafSource(t *Type) string {
	switch {
	case t.Kind == Bool:
		return "bool"
	case t.Kind == Int:
		return t.String()
	case t.Kind == Float:
		return fmt.Sprint("float", max(t.Bits, 32))
	case t.Kind == Decimal && t.Precision > 38:
		return "big.Rat"
	case t.Kind == Decimal:
		return "decimal.Decimal"
	case t.Kind == Bytes && t.Size > 0:
		return fmt.Sprintf("[%d]byte", t.Size)
	case t.Kind == Bytes:
		return "[]byte"
	case t.Kind == Date:
		return "date.Date"
	case t.Kind == Time:
		return "time.Duration"
	case t.Kind == Timestamp:
		return "time.Time"
	}
	return "string"
}

// option returns the tag option with which the Go type is written as the same column.
func option(t *Type) string {
	for t.Kind == List || t.Kind == Map {
		t = t.Fields[len(t.Fields)-1].Type
	}
	switch {
	case t.Kind == Decimal && t.Precision > 0 && t.Precision <= 38, t.Kind == Time, t.Kind == UUID:
		return "," + t.String()
	case t.Kind == Timestamp && t.Unit != time.Second && t.Local:
		return fmt.Sprintf(",timestamp(%s:local)", unitName(t.Unit))
	case t.Kind == Timestamp && t.Unit != time.Second:
		return "," + t.String()
	}
	return ""
}

func (s *source) declare(t *Type, hint string) string {
	if name, ok := s.names[t]; ok {
		return name
	}
	name := unique(hint, s.taken)
	s.names[t] = name
	at := len(s.declarations)
	s.declarations = append(s.declarations, "")

	var b strings.Builder
	fmt.Fprintf(&b, "type %s struct {\n", name)
	taken := map[string]bool{}
	for _, f := range t.Fields {
		if f.Name == "" || strings.Contains(f.Name, ",") {
			fmt.Fprintf(&b, "\t// No tag can name the column %q.\n", f.Name)
			continue
		}
		text := f.Name + option(f.Type)
		if text == "-" {
			text = "-,"
		}
		tag := s.format.Key + ":" + strconv.Quote(text)
		literal := "`" + tag + "`"
		if !strconv.CanBackquote(tag) {
			literal = strconv.Quote(tag)
		}
		field := unique(identifier(f.Name), taken)
		fmt.Fprintf(&b, "\t%s %s %s\n", field, s.typeOf(f, field), literal)
	}
	s.declarations[at] = b.String() + "}\n"
	return name
}

func unique(name string, taken map[string]bool) string {
	for n, base := 2, name; taken[name]; n++ {
		name = base + strconv.Itoa(n)
	}
	taken[name] = true
	return name
}

var initialisms = map[string]string{"id": "ID", "url": "URL", "uri": "URI", "uuid": "UUID", "ip": "IP", "json": "JSON"}

// identifier makes an exported name: user_id becomes UserID.
func identifier(column string) string {
	var name strings.Builder
	for word := range strings.FieldsFuncSeq(column, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}) {
		letters := []rune(word)
		letters[0] = unicode.ToUpper(letters[0])
		name.WriteString(cmp.Or(initialisms[strings.ToLower(word)], string(letters)))
	}
	if letters := []rune(name.String()); len(letters) == 0 || !unicode.IsUpper(letters[0]) {
		return "X" + name.String()
	}
	return name.String()
}
