package orcfile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/internal/files/row"
)

// A Layout is the schema of the files that a [Writer] makes.
type Layout struct{ columns []*node }

// Root describes a row, as vectors must hold it.
func (l *Layout) Root() row.Field { return row.Field{Type: l.columns[0].Type} }

func layoutOf(root *node) (*Layout, error) {
	if root.kind != structKind {
		return nil, errors.New("an ORC row must be a struct")
	}
	l := &Layout{root.walk(nil)}
	for id, n := range l.columns {
		n.id = id
		n.Type.Local = false // The clock that is written is that of UTC, unless a tag says otherwise.
	}
	return l, nil
}

// NewLayout returns the layout for rows of a type that [row.Derive] gave.
func NewLayout(t *row.Type) (*Layout, error) {
	root, err := nodeOf(t)
	if err != nil {
		return nil, err
	}
	return layoutOf(root)
}

var plainKinds = map[row.Kind]kind{
	row.Bool: booleanKind, row.String: stringKind, row.JSON: stringKind, row.UUID: stringKind, row.Bytes: binaryKind,
	row.Date: dateKind, row.Timestamp: timestampKind, // Spark cannot read the other kind of time.
	row.List: listKind, row.Map: mapKind, row.Struct: structKind,
}

func nodeOf(t *row.Type) (*node, error) {
	switch t.Kind {
	case row.Time:
		return nil, errors.New("ORC has no time of day: use the tag option duration(microsecond)")
	case row.Decimal:
		return decimalNode(t.Precision, t.Scale), nil
	case row.Float:
		return newNode(floatKind + kind(t.Bits/64)), nil
	case row.Int:
		for k := byteKind; k <= longKind; k++ { // ORC has no unsigned numbers.
			if bits := columnTypes[k].Bits; bits > t.Bits || bits == t.Bits && !t.Unsigned {
				return newNode(k), nil
			}
		}
		return decimalNode(20, 0), nil
	}
	n := newNode(plainKinds[t.Kind])
	for _, f := range t.Fields {
		child, err := nodeOf(f.Type)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", f.Name, err)
		}
		n.add(f.Name, child, f.Nullable)
	}
	return n, nil
}

func decimalNode(precision, scale int) *node {
	n := newNode(decimalKind)
	n.setDecimal(precision, scale)
	return n
}

// ParseLayout returns the layout of a type in Hive's notation, such as
// struct<id:bigint,tags:array<varchar(20)>>.
func ParseLayout(schema string) (*Layout, error) {
	p := schemaParser{rest: schema}
	root, err := p.parse(0)
	if err == nil && strings.TrimSpace(p.rest) != "" {
		err = errors.New("text follows the type")
	}
	if err != nil {
		return nil, fmt.Errorf("the ORC schema, at %.30q: %w", p.rest, err)
	}
	return layoutOf(root)
}

type schemaParser struct{ rest string }

var (
	typeToken = regexp.MustCompile(`(?i)^\s*(timestamp with local time zone|[a-z]+)` +
		`\s*(?:\(\s*(\d+)\s*(?:,\s*(\d+)\s*)?\))?`)
	fieldToken = regexp.MustCompile("^\\s*(?:`([^`]+)`|([\\pL\\pN_]+))\\s*:")
)

func (p *schemaParser) take(token *regexp.Regexp) []string {
	match := token.FindStringSubmatch(p.rest)
	if match != nil {
		p.rest = p.rest[len(match[0]):]
	}
	return match
}

func (p *schemaParser) skip(mark string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimSpace(p.rest), mark)
	return found
}

func (p *schemaParser) parse(depth int) (*node, error) {
	match := p.take(typeToken)
	if match == nil || !slices.Contains(kindNames, strings.ToLower(match[1])) || depth > row.MaxDepth {
		return nil, fmt.Errorf("a type must be one of %s", strings.Join(kindNames, ", "))
	}
	n := newNode(kind(slices.Index(kindNames, strings.ToLower(match[1]))))
	size, _ := strconv.Atoi(match[2])
	scale, _ := strconv.Atoi(match[3])
	switch isSized := n.kind == decimalKind || n.kind == varcharKind || n.kind == charKind; {
	case isSized != (size > 0):
		return nil, errors.New("decimal, char and varchar need a size, and no other type has one")
	case n.kind == decimalKind:
		n.setDecimal(size, scale)
	case n.Type.Leaf():
		n.Type.Size = size
	default:
		if err := p.parseChildren(n, depth); err != nil {
			return nil, err
		}
	}
	return n, n.check()
}

func (p *schemaParser) parseChildren(n *node, depth int) error {
	for more := p.skip("<"); more; more = p.skip(",") {
		name := ""
		if n.kind == structKind {
			match := p.take(fieldToken)
			if match == nil {
				return errors.New("a field needs a name and a colon")
			}
			name = match[1] + match[2]
		}
		child, err := p.parse(depth + 1)
		if err != nil {
			return err
		}
		isKey := n.kind == mapKind && len(n.children) == 0
		n.add(name, child, !isKey && n.kind != unionKind)
	}
	if len(n.children) == 0 || !p.skip(">") {
		return fmt.Errorf("a %s needs its types between < and >", kindNames[n.kind])
	}
	return nil
}
