package credstore

import "encoding/binary"

// A decoder reads a store, and as much of Java's serialization as its secrets use:
// objects whose fields are strings, enums and arrays of bytes. It remembers a failure.
type decoder struct {
	rest    []byte
	failed  bool
	handles []any // what a later reference may name
	depth   int
}

// fields are an object's strings and arrays, by name.
type fields map[string][]byte

// A class is the names of its fields, those of its ancestors first.
type class struct{ fields []string }

// The marks of the Java Object Serialization Specification, section 6.4.
const (
	streamHeader = "\xac\xed\x00\x05"
	firstHandle  = 0x7e0000

	tcNull      = 0x70
	tcReference = 0x71
	tcClass     = 0x72
	tcObject    = 0x73
	tcString    = 0x74
	tcArray     = 0x75
	tcEndBlock  = 0x78
	tcEnum      = 0x7e
)

func (d *decoder) take(n int) []byte {
	if d.failed || n < 0 || n > len(d.rest) {
		d.failed = true
		return make([]byte, 4)
	}
	b := d.rest[:n]
	d.rest = d.rest[n:]
	return b
}

func (d *decoder) uint16() int  { return int(binary.BigEndian.Uint16(d.take(2))) }
func (d *decoder) uint32() int  { return int(binary.BigEndian.Uint32(d.take(4))) }
func (d *decoder) text() string { return string(d.take(d.uint16())) }

func (d *decoder) require(ok bool) { d.failed = d.failed || !ok }

// stream reads a stream of one object.
func (d *decoder) stream() fields {
	d.handles = nil
	d.require(string(d.take(4)) == streamHeader)
	object, ok := d.value().(fields)
	d.require(ok)
	return object
}

func (d *decoder) value() any {
	const maxDepth = 16
	d.depth++
	defer func() { d.depth-- }()
	d.require(d.depth <= maxDepth)
	switch d.take(1)[0] {
	case tcNull:
		return nil
	case tcReference:
		if i := d.uint32() - firstHandle; i >= 0 && i < len(d.handles) {
			return d.handles[i]
		}
	case tcString:
		return d.remember(d.take(d.uint16()))
	case tcArray:
		d.value() // its class
		return d.remember(d.take(d.uint32()))
	case tcClass:
		return d.class()
	case tcEnum:
		d.value() // its class
		d.remember(nil)
		return d.value() // its name
	case tcObject:
		return d.object()
	}
	d.failed = true
	return nil
}

func (d *decoder) remember(v any) any {
	d.handles = append(d.handles, v)
	return v
}

func (d *decoder) class() *class {
	c := new(class)
	d.remember(c)
	d.text()  // its name
	d.take(9) // its version and flags
	var own []string
	for n := d.uint16(); n > 0 && !d.failed; n-- {
		kind := d.take(1)[0]
		d.require(kind == '[' || kind == 'L')
		own = append(own, d.text())
		d.value() // the field's type
	}
	d.require(d.take(1)[0] == tcEndBlock)
	if parent, ok := d.value().(*class); ok {
		c.fields = append(c.fields, parent.fields...)
	}
	c.fields = append(c.fields, own...)
	return c
}

func (d *decoder) object() fields {
	object := fields{}
	c, ok := d.value().(*class)
	d.require(ok)
	d.remember(object)
	if d.failed {
		return nil
	}
	for _, name := range c.fields {
		object[name], _ = d.value().([]byte)
	}
	return object
}
