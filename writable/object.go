package writable

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// Object is ObjectWritable: a value that carries the name of its class.
type Object struct {
	// Class is the declared class as Class.getName gives it: "int",
	// "java.lang.String", "[I", an enum's, or a Writable's or its interface's.
	Class string
	// Value is nil for null, a Go value of the same size for a primitive
	// (uint16 for char), a string for a String, an Enum, a []Object for an
	// array, or a Writable.
	Value any
}

// An Enum is the name of a Java enum constant, inside an [Object].
type Enum string

const (
	stringClass   = "java.lang.String"
	writableClass = hadoopIO + "Writable"
	nullInstance  = hadoopIO + "ObjectWritable$NullInstance"
)

var primitives = map[string]reflect.Type{
	"boolean": reflect.TypeFor[bool](),
	"byte":    reflect.TypeFor[int8](),
	"char":    reflect.TypeFor[uint16](),
	"short":   reflect.TypeFor[int16](),
	"int":     reflect.TypeFor[int32](),
	"long":    reflect.TypeFor[int64](),
	"float":   reflect.TypeFor[float32](),
	"double":  reflect.TypeFor[float64](),
}

// EncodeWritable implements [Writable].
func (o *Object) EncodeWritable(e *Encoder) {
	if o.Value == nil {
		e.UTF(writableClass)
		e.UTF(nullInstance)
		e.UTF(o.Class)
		return
	}
	e.UTF(o.Class)
	var want reflect.Type
	switch {
	case o.Class == stringClass:
		want = reflect.TypeFor[string]()
	case strings.HasPrefix(o.Class, "["):
		want = reflect.TypeFor[[]Object]()
	default:
		want = primitives[o.Class]
	}
	if o.Class == "" || want != nil && want != reflect.TypeOf(o.Value) {
		e.Fail(fmt.Errorf("an Object of class %q cannot hold a %T", o.Class, o.Value))
		return
	}
	if name, ok := o.Value.(Enum); ok {
		e.UTF(string(name))
		return
	}
	switch {
	case o.Class == stringClass:
		e.utf8(o.Value.(string))
	case want == nil:
		e.UTF(ClassOf(o.Value))
		fallthrough
	default:
		e.Value(o.Value)
	}
}

// DecodeWritable implements [Writable].
func (o *Object) DecodeWritable(d *Decoder) {
	o.Class = d.UTF()
	switch t := primitives[o.Class]; {
	case o.Class == "":
		d.Fail(errors.New("an Object has no class"))
	case t != nil:
		o.Value = d.value(t)
	case o.Class == stringClass:
		o.Value = d.UTF()
	case strings.HasPrefix(o.Class, "["):
		o.Value = d.value(reflect.TypeFor[[]Object]())
	default:
		// Only Java knows whether the class is an enum. But what follows is a
		// constant's name or a class's, and only a class's has a package.
		name := d.UTF()
		_, err := typeOfClass(name)
		if name == nullInstance {
			o.Class = d.UTF()
		} else if err != nil && !strings.Contains(name, ".") && name != o.Class {
			o.Value = Enum(name)
		} else {
			o.Value = d.instance(name)
		}
	}
}

// JavaClass returns the name of ObjectWritable.
func (*Object) JavaClass() string { return hadoopIO + "ObjectWritable" }

// String is Java's toString.
func (o Object) String() string {
	kind, value := "class ", AppendText(nil, o.Value)
	switch {
	case primitives[o.Class] != nil || o.Class == "void":
		kind = ""
	case o.Class == writableClass || o.Class == writableClass+"Comparable":
		kind = "interface "
	}
	if c, ok := o.Value.(uint16); ok && o.Class == "char" {
		value = []byte(string(rune(c)))
	}
	return fmt.Sprintf("OW[class=%s%s,value=%s]", kind, o.Class, value)
}

// Generic is GenericWritable: a value of one of a few types, marked by a byte.
// Types is a struct whose fields have those types, in the order of Java's
// getTypes:
//
//	type Either = writable.Generic[struct {
//		Name  string
//		Count int32
//	}]
type Generic[Types any] struct{ Value any }

func (*Generic[Types]) types() (list []reflect.Type) {
	if t := reflect.TypeFor[Types](); t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			list = append(list, f.Type)
		}
	}
	return list
}

// EncodeWritable implements [Writable].
func (g *Generic[Types]) EncodeWritable(e *Encoder) {
	for i, t := range g.types() {
		if t == reflect.TypeOf(g.Value) && i < 255 {
			e.Int8(int8(i))
			e.Value(g.Value)
			return
		}
	}
	e.Fail(fmt.Errorf("%T is not one of the types %v", g.Value, g.types()))
}

// DecodeWritable implements [Writable].
func (g *Generic[Types]) DecodeWritable(d *Decoder) {
	i, types := int(uint8(d.Int8())), g.types()
	if i >= len(types) {
		d.Fail(fmt.Errorf("type %d is not one of %v", i, types))
		return
	}
	g.Value = d.value(types[i])
}

// String is Java's toString.
func (g Generic[Types]) String() string {
	if g.Value == nil {
		return "GW[(null)]"
	}
	return fmt.Sprintf("GW[class=%s,value=%s]", ClassOf(g.Value), AppendText(nil, g.Value))
}

// ArrayPrimitive is ArrayPrimitiveWritable.
type ArrayPrimitive struct {
	// Values is a slice of bool, int8, uint16 (char), int16, int32, int64,
	// float32 or float64.
	Values any
}

// EncodeWritable implements [Writable].
func (a *ArrayPrimitive) EncodeWritable(e *Encoder) {
	for name, t := range primitives {
		if reflect.TypeOf(a.Values) == reflect.SliceOf(t) {
			e.UTF(name)
			e.Value(a.Values)
			return
		}
	}
	e.Fail(fmt.Errorf("%T is not a slice of one of Java's primitive types", a.Values))
}

// DecodeWritable implements [Writable].
func (a *ArrayPrimitive) DecodeWritable(d *Decoder) {
	name := d.UTF()
	t := primitives[name]
	if t == nil {
		d.Fail(fmt.Errorf("%q is not one of Java's primitive types", name))
		return
	}
	a.Values = d.value(reflect.SliceOf(t))
}

// JavaClass returns the name of ArrayPrimitiveWritable.
func (*ArrayPrimitive) JavaClass() string { return hadoopIO + "ArrayPrimitiveWritable" }

// String lists the values. Java prints only an address.
func (a ArrayPrimitive) String() string { return string(AppendText(nil, a.Values)) }

// EnumSet is EnumSetWritable.
type EnumSet struct {
	Class string   // the enum's
	Names []string // the constants, in the order of their declaration
	Null  bool     // there is no set at all
}

// EncodeWritable implements [Writable].
func (s *EnumSet) EncodeWritable(e *Encoder) {
	switch {
	case s.Null:
		e.Int32(-1)
		e.String32(s.Class)
	case len(s.Names) == 0:
		e.Int32(0)
		e.String32(s.Class)
	default:
		e.Int32(e.length(len(s.Names)))
		for _, name := range s.Names {
			e.UTF(s.Class)
			e.UTF(name)
		}
	}
}

// DecodeWritable implements [Writable].
func (s *EnumSet) DecodeWritable(d *Decoder) {
	n := d.Int32()
	if n < -1 {
		d.failLength(int(n))
	}
	s.Null = n == -1
	if n <= 0 {
		s.Class = d.String32()
	}
	for ; n > 0 && d.err == nil; n-- {
		s.Class = d.UTF()
		s.Names = append(s.Names, d.UTF())
	}
}

// JavaClass returns the name of EnumSetWritable.
func (*EnumSet) JavaClass() string { return hadoopIO + "EnumSetWritable" }

// String is Java's toString.
func (s EnumSet) String() string {
	if s.Null {
		return "(null)"
	}
	return "[" + strings.Join(s.Names, ", ") + "]"
}
