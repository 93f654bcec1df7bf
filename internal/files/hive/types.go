package hive

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/internal/hadoop/metastore"
)

var leaves = map[string]row.Type{
	"void":      {Kind: row.Null},
	"boolean":   {Kind: row.Bool},
	"tinyint":   {Kind: row.Int, Bits: 8},
	"smallint":  {Kind: row.Int, Bits: 16},
	"int":       {Kind: row.Int, Bits: 32},
	"bigint":    {Kind: row.Int, Bits: 64},
	"float":     {Kind: row.Float, Bits: 32},
	"double":    {Kind: row.Float, Bits: 64},
	"string":    {Kind: row.String},
	"binary":    {Kind: row.Bytes},
	"date":      {Kind: row.Date},
	"timestamp": {Kind: row.Timestamp, Unit: time.Second},
}

// Row returns the type of a row that has some columns.
func Row(columns []metastore.Column) (*row.Type, error) {
	whole := &row.Type{Kind: row.Struct}
	for _, c := range columns {
		t, err := ParseType(c.Type)
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", c.Name, err)
		}
		whole.Fields = append(whole.Fields, row.Field{Name: c.Name, Type: t, Nullable: true})
	}
	return whole, nil
}

// ParseType reads a type in Hive's notation, such as map<string,array<int>>.
func ParseType(text string) (*row.Type, error) {
	p := typeParser{rest: text}
	t := p.parse(0)
	if p.failed || strings.TrimSpace(p.rest) != "" {
		return nil, fmt.Errorf("gomr does not know the type %.200s", text)
	}
	return t, nil
}

type typeParser struct {
	rest   string
	failed bool
}

var (
	typeWord  = regexp.MustCompile(`^\s*(\w+)(?:\(\s*(\d+)\s*(?:,\s*(\d+)\s*)?\))?`)
	fieldWord = regexp.MustCompile("^\\s*(?:`([^`]*)`|([^:<>,]+)):")
)

func (p *typeParser) match(pattern *regexp.Regexp) []string {
	m := pattern.FindStringSubmatch(p.rest)
	if m == nil {
		p.failed = true
		return make([]string, pattern.NumSubexp()+1)
	}
	p.rest = p.rest[len(m[0]):]
	return m
}

func (p *typeParser) accept(sign string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimSpace(p.rest), sign)
	return found
}

func (p *typeParser) parse(depth int) *row.Type {
	m := p.match(typeWord)
	first, _ := strconv.Atoi(m[2]) // zero if it is absent
	second, _ := strconv.Atoi(m[3])
	word := strings.ToLower(m[1])
	switch word {
	case "char", "varchar":
		return &row.Type{Kind: row.String, Size: first, Name: word}
	case "decimal":
		p.failed = p.failed || first > 38 || second > cmp.Or(first, 10)
		return &row.Type{Kind: row.Decimal, Precision: cmp.Or(first, 10), Scale: second, Wide: first > 18}
	case "array":
		return p.nested(row.List, depth, "element")
	case "map":
		return p.nested(row.Map, depth, "key", "value")
	case "struct":
		return p.nested(row.Struct, depth)
	}
	t, known := leaves[word]
	p.failed = p.failed || !known
	return &t
}

// nested reads the parts between < and >. Those of a struct bring their own names.
func (p *typeParser) nested(kind row.Kind, depth int, names ...string) *row.Type {
	t := &row.Type{Kind: kind}
	p.failed = p.failed || depth > row.MaxDepth || !p.accept("<")
	for more := true; more && !p.failed; more = p.accept(",") {
		f := row.Field{Nullable: kind != row.Map || len(t.Fields) > 0}
		if len(t.Fields) < len(names) {
			f.Name = names[len(t.Fields)]
		} else {
			m := p.match(fieldWord)
			f.Name = m[1] + strings.TrimSpace(m[2])
		}
		f.Type = p.parse(depth + 1)
		t.Fields = append(t.Fields, f)
	}
	p.failed = p.failed || !p.accept(">") || kind != row.Struct && len(t.Fields) != len(names)
	return t
}

// TypeName returns a type in Hive's notation, in lower case, or says that Hive has none for it.
func TypeName(t *row.Type) (string, error) {
	switch {
	case t.Kind == row.Decimal:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale), nil
	case t.Kind == row.String && t.Size > 0:
		return fmt.Sprintf("%s(%d)", t.Name, t.Size), nil
	case t.Kind == row.Timestamp && t.Unit == time.Nanosecond:
		return "", errors.New("tables have no timestamps of nanoseconds that Spark reads: name no unit")
	case t.Leaf():
		for name, leaf := range leaves {
			if leaf.Kind == t.Kind && leaf.Bits == t.Bits && !t.Unsigned {
				return name, nil
			}
		}
		return "", fmt.Errorf("tables have no type for %v: use another", t)
	}
	var parts []string
	for _, f := range t.Fields {
		part, err := TypeName(f.Type)
		if err != nil {
			return "", err
		}
		if t.Kind == row.Struct {
			if err := CheckColumn(f.Name); err != nil {
				return "", err
			}
			part = strings.ToLower(f.Name) + ":" + part
		}
		parts = append(parts, part)
	}
	word := map[row.Kind]string{row.List: "array", row.Map: "map", row.Struct: "struct"}[t.Kind]
	return word + "<" + strings.Join(parts, ",") + ">", nil
}

var columnName = regexp.MustCompile(`^[\pL\pN_]+$`)

// CheckColumn refuses a name that could be taken for part of a type or a query.
func CheckColumn(name string) error {
	if !columnName.MatchString(name) {
		return fmt.Errorf("%q cannot name a table's column: use letters, digits and _", name)
	}
	return nil
}
