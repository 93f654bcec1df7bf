package json

import (
	"strings"

	"github.com/gomr-project/gomr/java"
)

// An Element is Gson's JsonElement.
type Element value

// Parse is JsonParser.parseString. Like Gson, it takes much that is not JSON: comments, single
// quotes or none, = or => for a colon, ; for a comma, and nothing for null in an array.
func Parse(text string) *Element {
	p := lenientParser{scanner{strings.TrimPrefix(text, "\uFEFF"), "com.google.gson.JsonSyntaxException"}}
	p.next(")]}'\n") // what some servers send to keep a browser from running the rest
	p.skipSpace()
	if p.rest == "" {
		return &Element{kind: Null, text: "null"}
	}
	v := p.value()
	if v.kind != Null {
		p.expect(strings.TrimLeft(p.rest, space) == "") // not even a comment
	}
	return (*Element)(v)
}

type lenientParser struct{ scanner }

func (p *lenientParser) skipSpace() {
	for {
		p.rest = strings.TrimLeft(p.rest, space)
		switch {
		case p.eat("//") || p.eat("#"):
			p.take("\r\n")
		case p.eat("/*"):
			_, rest, closed := strings.Cut(p.rest, "*/")
			p.expect(closed)
			p.rest = rest
		default:
			return
		}
	}
}

// next is eat, after any white space and comments.
func (p *lenientParser) next(token string) bool {
	p.skipSpace()
	return p.eat(token)
}

func (p *lenientParser) value() *value {
	switch {
	case p.next("["):
		array := &value{kind: Array}
		p.list("]", func() { array.items = append(array.items, p.element()) })
		return array
	case p.eat("{"):
		object := newObject()
		p.list("}", func() {
			name, _ := p.word()
			p.expect(p.next(":") || p.eat("=>") || p.eat("="))
			object.read(name, p.value())
		})
		return object
	}
	word, quoted := p.word()
	if quoted {
		return &value{kind: String, text: word}
	}
	if v := number(word); v != nil {
		return v
	}
	switch keyword := strings.ToLower(word); keyword {
	case "true", "false":
		return &value{kind: Bool, text: keyword}
	case "null":
		return &value{kind: Null, text: keyword}
	}
	return &value{kind: String, text: word}
}

func (p *lenientParser) list(end string, item func()) {
	if p.next(end) {
		return
	}
	for more := true; more; more = p.next(",") || p.eat(";") {
		item()
	}
	p.expect(p.eat(end))
}

func (p *lenientParser) element() *value {
	p.skipSpace()
	if strings.IndexAny(p.rest, ",;]") == 0 {
		return &value{kind: Null, text: "null"}
	}
	return p.value()
}

// word reads a name, or a value that is no array or object.
func (p *lenientParser) word() (text string, quoted bool) {
	for _, quote := range []string{`"`, "'"} {
		if p.next(quote) {
			return p.quoted(quote, "/'\n", func(string) {}), true
		}
	}
	text = p.take(space + "\f/\\;#={}[]:,")
	p.expect(text != "")
	return text, false
}

// Primitive has the kinds of a JsonPrimitive.
const Primitive = Bool | Integer | Float | String

// Is reports whether e is of one of the kinds.
func (e *Element) Is(kinds Kind) bool { return e.kind&kinds != 0 }

// Cast returns e, which must be nil or of one of the kinds.
func (e *Element) Cast(kinds Kind) *Element { return (*Element)((*value)(e).cast(kinds)) }

// As is getAsJsonObject and its kin.
func (e *Element) As(kinds Kind) *Element {
	if !e.Is(kinds) {
		panic(java.NewException("IllegalStateException", "the JSON value is of another kind: "+e.String()))
	}
	return e
}

// Len returns the number of an array's elements or an object's members.
func (e *Element) Len() int { return (*value)(e).len() }

// Get returns a member, or nil.
func (e *Element) Get(name string) *Element { return (*Element)((*value)(e).member(name)) }

// Index returns an element, or throws IndexOutOfBoundsException.
func (e *Element) Index(i int) *Element { return (*Element)(java.At(e.items, i)) }

// Elements returns an array's elements.
func (e *Element) Elements() []*Element {
	return java.Apply(e.items, func(v *value) *Element { return (*Element)(v) })
}

// Members returns a copy of an object's members.
func (e *Element) Members() *java.Map[string, *Element] {
	members := java.NewLinkedHashMap[string, *Element](java.HashCode, java.Same)
	for name, member := range e.members.All() {
		members.Put(name, (*Element)(member))
	}
	return members
}

// primitive returns e, or the one element of an array.
func (e *Element) primitive() *value {
	switch {
	case e.Is(Primitive):
		return (*value)(e)
	case e.kind != Array:
		panic(java.NewException("UnsupportedOperationException", "the JSON value is an object or null"))
	case len(e.items) != 1:
		panic(java.NewException("IllegalStateException", "the JSON array does not have one element"))
	}
	return e.Index(0).primitive()
}

// Text is getAsString.
func (e *Element) Text() string { return e.primitive().text }

// Bool is getAsBoolean.
func (e *Element) Bool() bool { return java.EqualFold(e.Text(), "true") }

// Double is getAsDouble.
func (e *Element) Double() float64 {
	if f := e.primitive().binary; f != nil {
		return *f
	}
	return java.Must(java.ParseDouble(e.Text()))
}

// Long is getAsLong.
func (e *Element) Long() int64 {
	if f := e.primitive().binary; f != nil {
		return java.Long(*f)
	}
	if v := e.primitive(); v.kind&(Integer|Float) != 0 {
		return v.wrapped()
	}
	return java.Must(java.ParseLong(e.Text()))
}

// Int is getAsInt.
func (e *Element) Int() int32 {
	if f := e.primitive().binary; f != nil {
		return java.Int(*f)
	}
	if v := e.primitive(); v.kind&(Integer|Float) != 0 {
		return int32(v.wrapped())
	}
	return java.Must(java.ParseInt(e.Text()))
}

var gsonStyle = style{escape: `\u%04x`, special: "\u2028\u2029", number: func(v *value) string { return v.text }}

// String returns e as JSON.
func (e *Element) String() string { return gsonStyle.print((*value)(e)) }
