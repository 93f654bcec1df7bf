package emit

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
	"github.com/gomr-project/gomr/java"
)

func (b operatorWriter) literal(n *syntax.Node) value {
	text := strings.ReplaceAll(n.Text, "_", "")
	switch n.Kind {
	case "true", "false":
		return boolConstant(n.Is("true"))
	case "null_literal":
		return value{code: "nil", typ: types.Named("null")}
	case "string_literal":
		if strings.HasPrefix(n.Text, `"""`) {
			return stringConstant(b.unescape(stripIndent(n.Text[3 : len(n.Text)-3])))
		}
		return stringConstant(b.unescape(n.Text[1 : len(n.Text)-1]))
	case "character_literal":
		return constant(int64(java.CharAt(b.unescape(n.Text[1:len(n.Text)-1]), 0)), types.Named("char"))
	case "decimal_floating_point_literal", "hex_floating_point_literal":
		if strings.HasSuffix(strings.ToLower(text), "f") {
			return constant(float64(java.Must(java.ParseFloat(text))), types.Named("float"))
		}
		return constant(java.Must(java.ParseDouble(text)), types.Named("double"))
	}
	digits, t := strings.TrimRight(text, "lL"), types.Named("int")
	if digits != text {
		t = types.Named("long")
	}
	u := java.Must(strconv.ParseUint(digits, 0, 64))
	v := constant(wrap(int64(u), t), t)
	if v.constant.(int64) >= 0 {
		v.code = strings.TrimRight(n.Text, "lL")
	}
	return v
}

func stripIndent(block string) string {
	lines := strings.Split(block, "\n")[1:]
	indent := math.MaxInt
	for i, line := range lines {
		if rest := strings.TrimLeft(line, " \t"); rest != "" || i == len(lines)-1 {
			indent = min(indent, len(line)-len(rest))
		}
	}
	return strings.Join(lists.Map(lines, func(line string) string {
		return strings.TrimRight(line[min(indent, len(line)):], " \t")
	}), "\n")
}

var escapes = java.Compile(`(?s)\\(?:u+(\p{XDigit}{4})|([0-3][0-7][0-7]|[0-7][0-7]?)|(.))`)

func (b operatorWriter) unescape(s string) string {
	if !utf8.ValidString(s) {
		b.fail("this text is not UTF-8; convert the source file to UTF-8")
	}
	var out java.StringBuilder
	m := escapes.Matcher(s)
	for m.Find() {
		out.Append(m.Replacement(""))
		switch i := strings.Index("btnfrs", m.Group(3)); {
		case m.Group(1) != "":
			out.Append(java.FromChars(uint16(java.Must(strconv.ParseUint(m.Group(1), 16, 16)))))
		case m.Group(2) != "":
			out.Append(java.FromChars(uint16(java.Must(strconv.ParseUint(m.Group(2), 8, 16)))))
		case i >= 0:
			out.Append("\b\t\n\f\r "[i : i+1])
		case m.Group(3) != "\n":
			out.Append(m.Group(3))
		}
	}
	s = out.Append(m.Tail()).String()
	b.cutsPairs = b.cutsPairs || !utf8.ValidString(s)
	return s
}
