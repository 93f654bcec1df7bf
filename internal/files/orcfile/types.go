package orcfile

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/internal/files/row"
)

// A kind is a type as the footer numbers it.
type kind int

const (
	booleanKind kind = iota
	byteKind
	shortKind
	intKind
	longKind
	floatKind
	doubleKind
	stringKind
	binaryKind
	timestampKind
	listKind
	mapKind
	structKind
	unionKind
	decimalKind
	dateKind
	varcharKind
	charKind
	instantKind
)

// kindNames are as in Hive's SQL, and columnTypes as rows have them.
var (
	kindNames = []string{
		"boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "string", "binary", "timestamp",
		"array", "map", "struct", "uniontype", "decimal", "date", "varchar", "char", "timestamp with local time zone",
	}
	columnTypes = [...]row.Type{
		booleanKind: {Kind: row.Bool},
		byteKind:    {Kind: row.Int, Bits: 8}, shortKind: {Kind: row.Int, Bits: 16},
		intKind: {Kind: row.Int, Bits: 32}, longKind: {Kind: row.Int, Bits: 64},
		floatKind: {Kind: row.Float, Bits: 32}, doubleKind: {Kind: row.Float, Bits: 64},
		stringKind: {Kind: row.String}, varcharKind: {Kind: row.String}, charKind: {Kind: row.String},
		binaryKind: {Kind: row.Bytes}, decimalKind: {Kind: row.Decimal}, dateKind: {Kind: row.Date},
		timestampKind: {Kind: row.Timestamp, Unit: time.Second, Local: true},
		instantKind:   {Kind: row.Timestamp, Unit: time.Second},
		listKind:      {Kind: row.List}, mapKind: {Kind: row.Map}, structKind: {Kind: row.Struct},
		unionKind: {Kind: row.Union},
	}
)

// A node is a column.
type node struct {
	id       int
	kind     kind
	name     string
	Type     *row.Type
	children []*node
}

func newNode(k kind) *node {
	t := columnTypes[k]
	return &node{kind: k, Type: &t}
}

// add gives n a child. Only a struct's need a name.
func (n *node) add(name string, child *node, nullable bool) {
	child.name = name
	switch n.kind {
	case listKind:
		child.name = "element"
	case mapKind:
		child.name = []string{"key", "value"}[min(len(n.children), 1)]
	case unionKind:
		child.name = fmt.Sprint("member", len(n.children))
	}
	n.children = append(n.children, child)
	n.Type.Fields = append(n.Type.Fields, row.Field{Name: child.name, Type: child.Type, Nullable: nullable})
}

func (n *node) check() error {
	have := len(n.children)
	switch t := n.Type; {
	case n.kind == listKind && have != 1, n.kind == mapKind && have != 2, t.Leaf() && have > 0,
		n.kind == unionKind && (have == 0 || have > 256):
		return fmt.Errorf("its schema has a %s of %d types", kindNames[n.kind], have)
	case n.kind == decimalKind && (t.Precision > decimal.MaxDigits || t.Scale > t.Precision && t.Precision > 0):
		return fmt.Errorf("its schema has the type %v", t)
	}
	return nil
}

func (n *node) setDecimal(precision, scale int) {
	if precision == 0 { // Hive 0.11 named none. Other readers show six places.
		scale = 6
	}
	n.Type.Precision, n.Type.Scale, n.Type.Wide = precision, scale, precision == 0 || precision > 18
}

// walk returns n and all below it, in the order of their numbers.
func (n *node) walk(all []*node) []*node {
	all = append(all, n)
	for _, child := range n.children {
		all = child.walk(all)
	}
	return all
}

func parseTypes(types [][]byte) (*node, error) {
	next := 0
	return parseType(types, &next, 0)
}

func parseType(types [][]byte, next *int, depth int) (*node, error) {
	switch {
	case *next >= len(types):
		return nil, errors.New("its schema ends early")
	case depth > row.MaxDepth:
		return nil, fmt.Errorf("its schema nests more than %d deep", row.MaxDepth)
	}
	m, err := parseMessage(types[*next])
	if err != nil {
		return nil, err
	}
	if m.size(typeKind) >= int64(len(columnTypes)) {
		return nil, fmt.Errorf("its schema has the unknown type %d", m.size(typeKind))
	}
	n := newNode(kind(m.size(typeKind)))
	n.id = *next
	*next++
	switch {
	case n.kind == decimalKind:
		n.setDecimal(int(m.size(typePrecision)), int(m.size(typeScale)))
	case n.kind == longKind && slices.ContainsFunc(m.all(typeAttributes), isSparkLocalTime):
		n.Type = &row.Type{Kind: row.Timestamp, Unit: time.Microsecond, Local: true}
	}
	names := m.all(typeNames)
	for i, id := range m.numbers(typeChildren) {
		if id != uint64(*next) || n.kind == structKind && i >= len(names) {
			return nil, errors.New("its schema is not one tree")
		}
		child, err := parseType(types, next, depth+1)
		if err != nil {
			return nil, err
		}
		name := ""
		if n.kind == structKind {
			name = string(names[i])
		}
		n.add(name, child, true)
	}
	return n, n.check()
}

func isSparkLocalTime(attribute []byte) bool {
	m, _ := parseMessage(attribute)
	return m.text(attributeKey) == "spark.sql.catalyst.type" && m.text(attributeValue) == "timestamp_ntz"
}

// message returns n as the footer has it.
func (n *node) message() []byte {
	b := builder{}.number(typeKind, int64(n.kind))
	for _, child := range n.children {
		b = b.number(typeChildren, int64(child.id))
	}
	switch n.kind {
	case structKind:
		for _, child := range n.children {
			b = b.bytes(typeNames, []byte(child.name))
		}
	case varcharKind, charKind:
		b = b.number(typeMaxLength, int64(n.Type.Size))
	case decimalKind:
		b = b.number(typePrecision, int64(n.Type.Precision)).number(typeScale, int64(n.Type.Scale))
	}
	return b
}
