package writable

import (
	"fmt"
	"reflect"
	"strings"
	"sync"
)

const hadoopIO = "org.apache.hadoop.io."

// The class names that programs test for most.
const (
	TextClass  = hadoopIO + "Text"
	BytesClass = hadoopIO + "BytesWritable"
	LongClass  = hadoopIO + "LongWritable"
	NullClass  = hadoopIO + "NullWritable"
)

var hadoopTypes = map[string]reflect.Type{
	"ArrayPrimitiveWritable": reflect.TypeFor[ArrayPrimitive](),
	"BooleanWritable":        reflect.TypeFor[bool](),
	"ByteWritable":           reflect.TypeFor[int8](),
	"BytesWritable":          reflect.TypeFor[[]byte](),
	"DoubleWritable":         reflect.TypeFor[float64](),
	"EnumSetWritable":        reflect.TypeFor[EnumSet](),
	"FloatWritable":          reflect.TypeFor[float32](),
	"IntWritable":            reflect.TypeFor[int32](),
	"LongWritable":           reflect.TypeFor[int64](),
	"MD5Hash":                reflect.TypeFor[MD5](),
	"MapWritable":            reflect.TypeFor[Map](),
	"NullWritable":           reflect.TypeFor[Null](),
	"ObjectWritable":         reflect.TypeFor[Object](),
	"ShortWritable":          reflect.TypeFor[int16](),
	"SortedMapWritable":      reflect.TypeFor[SortedMap](),
	"Text":                   reflect.TypeFor[string](),
	"UTF8":                   reflect.TypeFor[UTF8](),
	"VIntWritable":           reflect.TypeFor[VInt](),
	"VLongWritable":          reflect.TypeFor[VLong](),
}

var registered sync.Map // class name to reflect.Type

// Register makes T the Go type of its class, for [ForClass] and for values
// inside a Map or an Object. Call it from an init function, so that workers
// run it too. It panics if T is not a Writable or the class has another type.
func Register[T any]() {
	t := reflect.TypeFor[T]()
	o, err := opsOf(t)
	if err != nil {
		panic("writable: Register: " + err.Error())
	}
	if other, _ := registered.LoadOrStore(o.class, t); other != t || isHadoopClass(o.class) {
		panic(fmt.Sprintf("writable: Register: the class %s of %v already has a type", o.class, t))
	}
}

// ClassOf returns the class of v, as [Codec.Class] would, or "" if v is no Writable.
func ClassOf(v any) string {
	if v == nil {
		return ""
	}
	o, err := opsOf(reflect.TypeOf(v))
	if err != nil {
		return ""
	}
	return o.class
}

func hadoopType(class string) (reflect.Type, bool) {
	if class == tupleClass || class == oldTupleClass {
		return reflect.TypeFor[Tuple[any]](), true
	}
	name, ok := strings.CutPrefix(class, hadoopIO)
	t := hadoopTypes[name]
	return t, ok && t != nil
}

func isHadoopClass(class string) bool {
	_, ok := hadoopType(class)
	return ok
}

func sameClass(a, b string) bool { return a == b || a == tupleClass && b == oldTupleClass }

func typeOfClass(class string) (reflect.Type, error) {
	if t, ok := hadoopType(class); ok {
		return t, nil
	}
	if t, ok := registered.Load(class); ok {
		return t.(reflect.Type), nil
	}
	return nil, fmt.Errorf("no Go type is known for the class %q: "+
		"define one with the same fields and a JavaClass method, and pass it to writable.Register", class)
}
