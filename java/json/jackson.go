package json

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gomr-project/gomr/java"
)

// A Node is Jackson's JsonNode.
type Node value

var missing = &Node{kind: Missing}

// ReadTree is ObjectMapper.readTree. It ignores what follows the first value.
func ReadTree(text string) *Node {
	p := strictParser{scanner{text, "com.fasterxml.jackson.core.JsonParseException"}}
	p.skipSpace()
	if p.rest == "" {
		return missing
	}
	v := p.value()
	if v.kind&(Integer|Float) != 0 {
		p.expect(p.rest == "" || strings.ContainsAny(p.rest[:1], space))
	}
	return (*Node)(v)
}

const space = " \t\r\n"

type strictParser struct{ scanner }

func (p *strictParser) skipSpace() { p.rest = strings.TrimLeft(p.rest, space) }

// next is eat, after any white space.
func (p *strictParser) next(token string) bool {
	p.skipSpace()
	return p.eat(token)
}

func (p *strictParser) value() *value {
	switch {
	case p.next(`"`):
		return &value{kind: String, text: p.text()}
	case p.eat("["):
		array := &value{kind: Array}
		p.list("]", func() { array.items = append(array.items, p.value()) })
		return array
	case p.eat("{"):
		object := newObject()
		p.list("}", func() {
			p.expect(p.next(`"`))
			name := p.text()
			p.expect(p.next(":"))
			object.read(name, p.value())
		})
		return object
	case p.eat("true"):
		return p.keyword(Bool, "true")
	case p.eat("false"):
		return p.keyword(Bool, "false")
	case p.eat("null"):
		return p.keyword(Null, "null")
	}
	v := number(p.take(space + ",]}"))
	p.expect(v != nil)
	return v
}

func (p *strictParser) list(end string, item func()) {
	if p.next(end) {
		return
	}
	for more := true; more; more = p.next(",") {
		item()
	}
	p.expect(p.eat(end))
}

func (p *strictParser) keyword(kind Kind, word string) *value {
	next, _ := utf8.DecodeRuneInString(p.rest)
	p.expect(next != '_' && !unicode.IsLetter(next) && !unicode.IsDigit(next))
	return &value{kind: kind, text: word}
}

func (p *strictParser) text() string {
	return p.quoted(`"`, "/", func(piece string) {
		p.expect(!strings.ContainsFunc(piece, func(r rune) bool { return r < ' ' }))
	})
}

// Is reports whether n is of one of the kinds.
func (n *Node) Is(kinds Kind) bool { return n.kind&kinds != 0 }

// Cast returns n, which must be nil or of one of the kinds.
func (n *Node) Cast(kinds Kind) *Node { return (*Node)((*value)(n).cast(kinds)) }

// Len returns the number of an array's elements or an object's members, or else 0.
func (n *Node) Len() int { return (*value)(n).len() }

// Get returns a member, or nil.
func (n *Node) Get(name string) *Node { return (*Node)((*value)(n).member(name)) }

// Index returns an element, or nil.
func (n *Node) Index(i int) *Node {
	if i < 0 || i >= len(n.items) {
		return nil
	}
	return (*Node)(n.items[i])
}

// OrMissing returns n, or if that is nil, the node of the kind Missing.
func (n *Node) OrMissing() *Node {
	if n == nil {
		return missing
	}
	return n
}

// Path is like Get, but never returns nil.
func (n *Node) Path(name string) *Node { return n.Get(name).OrMissing() }

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// At follows a JSON pointer, such as /a/0/b.
func (n *Node) At(pointer string) *Node {
	steps := strings.Split(pointer, "/")
	if steps[0] != "" {
		panic(java.NewException("IllegalArgumentException", "a JSON pointer must start with /: "+pointer))
	}
	for _, step := range steps[1:] {
		if i, err := strconv.Atoi(step); err == nil && n.kind == Array && strconv.Itoa(i) == step {
			n = n.Index(i).OrMissing()
		} else {
			n = n.Path(pointerEscapes.Replace(step))
		}
	}
	return n
}

// Elements returns an array's elements, or the values of an object's members.
func (n *Node) Elements() []*Node {
	items := n.items
	if n.kind == Object {
		items = slices.Collect(n.members.Values())
	}
	return java.Apply(items, func(v *value) *Node { return (*Node)(v) })
}

// Names returns the names of an object's members.
func (n *Node) Names() []string {
	if n.kind != Object {
		return nil
	}
	return slices.Collect(n.members.Keys())
}

// Fields returns an object's members.
func (n *Node) Fields() []*java.Entry[string, *Node] {
	return java.Apply(n.Names(), func(name string) *java.Entry[string, *Node] {
		return &java.Entry[string, *Node]{Key: name, Value: n.Get(name)}
	})
}

// Text is asText.
func (n *Node) Text() string {
	switch {
	case n.kind == Float && n.binary == nil:
		return java.FormatDouble(n.Double(0))
	case n.kind == Integer && n.text == "-0":
		return "0"
	}
	return n.text
}

// TextIf returns the text of a node of one of the kinds, or else nil.
func (n *Node) TextIf(kinds Kind) *string { return java.Ptr(n.Text(), n.Is(kinds)) }

// Numeric returns n if it is a number, or else the node of the kind Missing.
func (n *Node) Numeric() *Node {
	if n.Is(Integer | Float) {
		return n
	}
	return missing
}

// Double is asDouble.
func (n *Node) Double(def float64) float64 {
	switch {
	case n.binary != nil:
		return *n.binary
	case n.kind == Bool && n.text == "true":
		return 1
	case n.kind == Bool || n.kind == Integer && n.text == "-0":
		return 0
	}
	if f, err := java.ParseDouble(n.text); err == nil {
		return f
	}
	return def
}

// Int is asInt.
func (n *Node) Int(def int32) int32 { return integer(n, def, java.ParseInt, java.Int[float64]) }

// Long is asLong.
func (n *Node) Long(def int64) int64 { return integer(n, def, java.ParseLong, java.Long[float64]) }

func integer[T int32 | int64](n *Node, def T, parse func(string) (T, error), cast func(float64) T) T {
	switch n.kind {
	case Integer:
		return T((*value)(n).wrapped())
	case Float, Bool:
		return cast(n.Double(0))
	}
	text := java.Trim(n.text)
	digits := strings.TrimPrefix(text, "-")
	if rest, ok := strings.CutPrefix(text, "+"); ok {
		text, digits = rest, rest
	}
	if strings.Trim(digits, "0123456789") != "" {
		if f, err := java.ParseDouble(text); err == nil {
			return cast(f)
		}
	} else if i, err := parse(text); err == nil {
		return i
	}
	return def
}

// Bool is asBoolean.
func (n *Node) Bool(def bool) bool {
	if n.kind == Integer {
		return n.Text() != "0"
	}
	text := java.Trim(n.text)
	return text == "true" || def && text != "false"
}

var jacksonStyle = style{escape: `\u%04X`, number: func(v *value) string {
	n := (*Node)(v)
	if n.kind == Float && !(math.Abs(n.Double(0)) <= math.MaxFloat64) {
		return `"` + n.Text() + `"`
	}
	return n.Text()
}}

// String returns n as JSON.
func (n *Node) String() string { return jacksonStyle.print((*value)(n)) }
