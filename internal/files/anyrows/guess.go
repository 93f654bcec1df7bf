package anyrows

import (
	"encoding/json"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gomr-project/gomr/date"
	"github.com/gomr-project/gomr/internal/files/row"
)

const (
	sampleSize = 8 << 20 // bytes of text from which a type is guessed
	maxFields  = 2000    // An object with more keys is a map.
)

// A guess is the narrowest type that holds the values that have been seen in one place.
type guess struct {
	untyped bool // strings may spell numbers
	kind    row.Kind
	seen    int // values that were not null
	nulls   bool
	names   []string
	parts   map[string]*guess // of an object, or under "" of an array
}

func (g *guess) addLine(line string) error {
	d := json.NewDecoder(strings.NewReader(Standard(line)))
	d.UseNumber()
	return g.add(d)
}

var stringOrWord = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`)

// Standard puts quotes around the numbers that Python writes and JSON lacks.
func Standard(line string) string {
	if !strings.Contains(line, "NaN") && !strings.Contains(line, "Infinity") {
		return line
	}
	return stringOrWord.ReplaceAllStringFunc(line, func(s string) string {
		if s[0] == '"' {
			return s
		}
		return strconv.Quote(s)
	})
}

func (g *guess) part(name string) *guess {
	if g.parts == nil {
		g.parts = map[string]*guess{}
	}
	if g.parts[name] == nil {
		g.parts[name], g.names = &guess{untyped: g.untyped}, append(g.names, name)
	}
	return g.parts[name]
}

func (g *guess) add(d *json.Decoder) error {
	token, err := d.Token()
	switch token := token.(type) {
	case nil:
		g.nulls = true
	case bool:
		g.widen(row.Bool)
	case json.Number:
		g.widen(numberKind(string(token)))
	case string:
		g.widen(g.textKind(token))
	case json.Delim:
		return g.addAll(d, token == '{')
	}
	return err
}

func (g *guess) addAll(d *json.Decoder, isObject bool) error {
	g.widen(map[bool]row.Kind{true: row.Struct, false: row.List}[isObject])
	for d.More() {
		name := ""
		if isObject {
			key, err := d.Token()
			if err != nil {
				return err
			}
			name, _ = key.(string)
		}
		if err := g.part(name).add(d); err != nil {
			return err
		}
	}
	_, err := d.Token()
	return err
}

func numberKind(text string) row.Kind {
	if _, err := strconv.ParseInt(text, 10, 64); err == nil {
		return row.Int
	}
	const floatDigits = 17
	if digits := strings.Trim(text, "-0."); !strings.ContainsAny(text, "eE") &&
		(!strings.Contains(text, ".") || len(strings.ReplaceAll(digits, ".", "")) > floatDigits) {
		return row.Decimal
	}
	return row.Float
}

// number leaves out text with zeros in front, such as a postal code.
var number = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)

func (g *guess) textKind(text string) row.Kind {
	switch lower := strings.ToLower(text); {
	case g.untyped && number.MatchString(text):
		return numberKind(text)
	case g.untyped && (lower == "true" || lower == "false"):
		return row.Bool
	case text == row.Special(math.NaN()) || strings.TrimPrefix(text, "-") == row.Special(math.Inf(1)):
		return row.Float
	case len(text) < len(time.DateOnly) || text[4] != '-':
		return row.String
	}
	if _, err := date.Parse(text); err == nil {
		return row.Date
	}
	if _, err := row.ParseTime(text); err == nil {
		return row.Timestamp
	}
	return row.String
}

func (g *guess) widen(k row.Kind) {
	g.seen++
	low, high := min(g.kind, k), max(g.kind, k)
	isText := func(k row.Kind) bool { return k == row.String || k == row.Date || k == row.Timestamp }
	switch {
	case low == row.Null, low == high, low >= row.Int && high <= row.Decimal, low == row.Date && high == row.Timestamp:
		g.kind = high
	case g.untyped, isText(low) && isText(high):
		g.kind = row.String
	default:
		g.kind = row.Union
	}
}

func (g *guess) field(name string) row.Field {
	t := &row.Type{Kind: g.kind, Bits: 64}
	switch {
	case g.kind == row.Null && g.untyped:
		t.Kind = row.String
	case g.kind == row.Timestamp:
		t.Unit = time.Second
	case g.kind == row.List:
		t.Fields = []row.Field{g.part("").field("element")}
	case g.kind == row.Struct && len(g.names) > maxFields && !g.untyped:
		t.Kind = row.Map
		t.Fields = []row.Field{{Name: "key", Type: &row.Type{Kind: row.String}}, {Name: "value", Type: new(row.Type)}}
	case g.kind == row.Struct:
		for _, name := range g.names {
			f := g.parts[name].field(name)
			f.Nullable = f.Nullable || g.parts[name].seen < g.seen
			t.Fields = append(t.Fields, f)
		}
	}
	return row.Field{Name: name, Type: t, Nullable: g.nulls}
}
