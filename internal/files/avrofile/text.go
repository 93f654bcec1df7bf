package avrofile

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/internal/base/javalang"
	"github.com/gomr-project/gomr/internal/files/row"
)

// AppendText appends the next record in Avro's JSON encoding, as "hadoop fs -text"
// prints it, or returns io.EOF. A map's keys keep the file's order.
func (r *Reader) AppendText(dst []byte) ([]byte, error) {
	p := printer{dst}
	err := r.each(1, func(in *input) { p.value(in, r.written.root) })
	return p.text, err
}

type printer struct{ text []byte }

func (p *printer) add(s string) { p.text = append(p.text, s...) }

// close puts a bracket in place of the last comma, if there is one.
func (p *printer) close(bracket byte) {
	if last := len(p.text) - 1; p.text[last] == ',' {
		p.text = p.text[:last]
	}
	p.text = append(p.text, bracket)
}

func (p *printer) value(in *input, n *node) {
	if len(p.text) > 1<<28 {
		in.fail(fmt.Errorf("the text of a record is longer than %d MiB", len(p.text)>>20))
	}
	switch n.kind {
	case null:
		p.add("null")
	case boolean:
		p.text = strconv.AppendBool(p.text, in.boolean())
	case int32Kind, long:
		p.text = strconv.AppendInt(p.text, in.long(), 10)
	case float, double:
		p.float(in.float(n.kind), n.kind)
	case stringKind:
		p.quote([]rune(in.string()))
	case bytesKind:
		p.bytes(in.string())
	case fixed:
		p.bytes(in.take(int64(n.size)))
	case enum:
		if i, ok := in.choice(len(n.column.Symbols)); ok {
			p.quote([]rune(n.column.Symbols[i]))
		}
	case union:
		p.union(in, n)
	case array:
		p.add("[")
		in.elements(func() {
			p.value(in, n.parts[0])
			p.add(",")
		})
		p.close(']')
	case mapKind:
		p.add("{")
		in.elements(func() { p.member(in, in.string(), n.parts[0]) })
		p.close('}')
	case record:
		p.record(in, n)
	}
}

func (p *printer) member(in *input, name string, n *node) {
	p.quote([]rune(name))
	p.add(":")
	p.value(in, n)
	p.add(",")
}

func (p *printer) record(in *input, n *node) {
	if !in.enter(len(n.fields)) {
		return
	}
	p.add("{")
	for _, f := range n.fields {
		p.member(in, f.name, f.node)
	}
	p.close('}')
	in.leave()
}

func (p *printer) union(in *input, n *node) {
	switch i, ok := in.choice(len(n.parts)); {
	case !ok || n.parts[i].kind == null:
		p.add("null")
	default:
		p.add("{")
		p.member(in, n.parts[i].name, n.parts[i])
		p.close('}')
	}
}

func (p *printer) float(f float64, k kind) {
	switch {
	case math.IsNaN(f) || math.IsInf(f, 0):
		p.quote([]rune(row.Special(f)))
	case k == float:
		p.add(javalang.FormatFloat(float32(f)))
	default:
		p.add(javalang.FormatDouble(f))
	}
}

// bytes prints each byte as the character of that number.
func (p *printer) bytes(s string) {
	letters := make([]rune, len(s))
	for i := range letters {
		letters[i] = rune(s[i])
	}
	p.quote(letters)
}

func (p *printer) quote(letters []rune) {
	p.add(`"`)
	for _, r := range letters {
		switch i := strings.IndexRune("\"\\\b\f\n\r\t", r); {
		case i >= 0:
			p.text = append(p.text, '\\', `"\bfnrt`[i])
		case r < ' ':
			p.text = fmt.Appendf(p.text, `\u%04X`, r)
		default:
			p.add(string(r))
		}
	}
	p.add(`"`)
}
