package row

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gomr-project/gomr/internal/base/alias"
)

// AppendText appends the ith value of a leaf as text with no quotes, which a
// [Parser] reads back. Values that differ never look alike.
func AppendText(dst []byte, t *Type, v *Vector, i int) []byte {
	switch t.Kind {
	case Bool:
		return strconv.AppendBool(dst, v.Ints[i] != 0)
	case Int:
		if t.Unsigned {
			return strconv.AppendUint(dst, uint64(v.Ints[i]), 10)
		}
		return strconv.AppendInt(dst, v.Ints[i], 10)
	case Float:
		return appendFloat(dst, v.Floats[i], max(t.Bits, 32))
	case Decimal:
		if d, err := v.Decimal(t, i); err == nil && d.Scale() == t.Scale+v.extra(i) {
			dst, _ = d.AppendText(dst) // It cannot fail.
			return dst
		}
		return append(dst, v.rat(t, i).FloatString(t.Scale+v.extra(i))...)
	case Bytes:
		if !t.Raw {
			return base64.StdEncoding.AppendEncode(dst, []byte(v.Strings[i]))
		}
	case UUID:
		return appendUUID(dst, v.Strings[i])
	case Date:
		return v.Time(t, i).AppendFormat(dst, time.DateOnly)
	case Time:
		if n := v.Ints[i]; n < 0 || n >= int64(day/t.Unit) {
			return strconv.AppendInt(dst, n, 10)
		}
		return timeOf(v.Ints[i], t.Unit).AppendFormat(dst, clockLayout)
	case Timestamp:
		if t.Local {
			return v.Time(t, i).AppendFormat(dst, "2006-01-02T"+clockLayout)
		}
		return v.Time(t, i).AppendFormat(dst, time.RFC3339Nano)
	}
	return append(dst, v.Strings[i]...)
}

const clockLayout = "15:04:05.999999999"

func appendFloat(dst []byte, f float64, bits int) []byte {
	if size := math.Abs(f); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.AppendFloat(dst, f, 'e', -1, bits)
	}
	return strconv.AppendFloat(dst, f, 'f', -1, bits)
}

func appendUUID(dst []byte, id string) []byte {
	return fmt.Appendf(dst, "%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}

func parseUUID(text string) (string, error) {
	id, err := hex.DecodeString(strings.ReplaceAll(text, "-", ""))
	if err != nil || len(id) != 16 {
		return "", fmt.Errorf("%.50q is not a UUID", text)
	}
	return alias.String(id), nil
}

// A Style is a way to print rows as JSON.
type Style uint8

const (
	// Shown is for people and for comparing. Bytes are shown as they are, and a map
	// whose keys are no strings is a list of entries.
	Shown Style = iota
	// Exchanged is what Spark and package json write. Bytes are in base64, and every
	// map is an object.
	Exchanged
)

// AppendJSON appends the next entry of v.
func (s Style) AppendJSON(dst []byte, t *Type, v *Vector) []byte {
	i, ok := v.Next()
	if !ok {
		return append(dst, "null"...)
	}
	switch t.Kind {
	case Struct:
		return s.appendStruct(dst, t, v)
	case Union:
		return s.appendField(dst, t, v, int(v.Ints[i]))
	case Map:
		return s.appendMap(dst, t, v, v.Ints[i])
	case List:
		dst = append(dst, '[')
		for range v.Ints[i] {
			dst = append(s.appendField(dst, t, v, 0), ',')
		}
		return closeWith(dst, ']')
	}
	return s.appendLeaf(dst, t, v, i)
}

// closeWith puts a bracket in place of the last comma, if there is one.
func closeWith(dst []byte, bracket byte) []byte {
	if dst[len(dst)-1] == ',' {
		dst = dst[:len(dst)-1]
	}
	return append(dst, bracket)
}

func (s Style) appendField(dst []byte, t *Type, v *Vector, field int) []byte {
	f := &t.Fields[field]
	if s != Exchanged || f.Tag.As != String || f.Type.Kind > Float || v.Child(field).nextIsNull() {
		return s.AppendJSON(dst, f.Type, v.Child(field))
	}
	return appendQuoted(dst, s.AppendJSON(nil, f.Type, v.Child(field))) // package json's option "string"
}

func (v *Vector) nextIsNull() bool { return v.IsNull(v.entry) }

func appendQuoted(dst, json []byte) []byte {
	if json[0] == '"' {
		return append(dst, json...)
	}
	return AppendString(dst, alias.String(json))
}

func (s Style) appendStruct(dst []byte, t *Type, v *Vector) []byte {
	dst = append(dst, '{')
	for i := range t.Fields {
		if t.Fields[i].Tag.OmitEmpty && v.Child(i).nextIsNull() {
			v.Child(i).Next()
			continue
		}
		dst = append(AppendString(dst, t.Fields[i].Name), ':')
		dst = append(s.appendField(dst, t, v, i), ',')
	}
	return closeWith(dst, '}')
}

func (s Style) appendMap(dst []byte, t *Type, v *Vector, n int64) []byte {
	if s == Shown && t.Fields[0].Type.Kind != String {
		dst = append(dst, '[')
		for range n {
			dst = s.appendField(append(dst, `{"key":`...), t, v, 0)
			dst = s.appendField(append(dst, `,"value":`...), t, v, 1)
			dst = append(dst, "},"...)
		}
		return closeWith(dst, ']')
	}
	dst = append(dst, '{')
	var key []byte
	for range n {
		key = s.appendField(key[:0], t, v, 0)
		dst = append(appendQuoted(dst, key), ':')
		dst = append(s.appendField(dst, t, v, 1), ',')
	}
	return closeWith(dst, '}')
}

func (s Style) appendLeaf(dst []byte, t *Type, v *Vector, i int) []byte {
	switch {
	case t.Kind == String, t.Raw, s == Shown && (t.Kind == Bytes || t.Kind == JSON):
		return AppendString(dst, v.Strings[i])
	case t.Kind == JSON: // Line ends in it are only space.
		return append(dst, lineEnds.Replace(v.Strings[i])...)
	case t.Kind == Float && math.IsInf(v.Floats[i], 0) && s == Exchanged:
		return AppendString(dst, Special(v.Floats[i]))
	case t.Kind == Float && (math.IsNaN(v.Floats[i]) || math.IsInf(v.Floats[i], 0)): // JSON has no such numbers.
	case t.Kind <= Decimal:
		return AppendText(dst, t, v, i)
	}
	return append(AppendText(append(dst, '"'), t, v, i), '"')
}

var lineEnds = strings.NewReplacer("\n", " ", "\r", " ")

// Special returns Java's name for a float that is not finite.
func Special(f float64) string {
	switch {
	case f > 0:
		return "Infinity"
	case f < 0:
		return "-Infinity"
	}
	return "NaN"
}

// AppendString appends a JSON string. Package json would turn each byte that is not
// UTF-8 into U+FFFD; here it is \udc80 to \udcff, as by Python's surrogateescape.
func AppendString(dst []byte, s string) []byte {
	dst = append(dst, '"')
	for s != "" {
		plain := 0
		for plain < len(s) && s[plain]-' ' < utf8.RuneSelf-' ' && s[plain] != '"' && s[plain] != '\\' {
			plain++
		}
		dst, s = append(dst, s[:plain]...), s[plain:]
		r, size := utf8.DecodeRuneInString(s)
		switch i := strings.IndexRune("\"\\\n\r\t", r); {
		case r == utf8.RuneError && size == 1:
			dst = fmt.Appendf(dst, `\udc%02x`, s[0])
		case i >= 0:
			dst = append(dst, '\\', `"\nrt`[i])
		case r < ' ':
			dst = fmt.Appendf(dst, `\u%04x`, r)
		default:
			dst = append(dst, s[:size]...)
		}
		s = s[size:]
	}
	return append(dst, '"')
}
