// Package writable gives Go values the bytes, hash, order and text of Hadoop's
// Writables.
//
// A [Codec] does all four for one type. [For] derives it from a Go type and
// [ForClass] from a Java class name.
//
//	Go                  Java
//	string              Text
//	[]byte              BytesWritable
//	bool                BooleanWritable
//	int8, int16, int32  ByteWritable, ShortWritable, IntWritable
//	int64, int          LongWritable
//	float32, float64    FloatWritable, DoubleWritable
//	Null, struct{}      NullWritable
//	VInt, VLong         VIntWritable, VLongWritable
//	MD5, UTF8           MD5Hash, UTF8
//	Array, TwoDArray    ArrayWritable, TwoDArrayWritable
//	Map, SortedMap      MapWritable, SortedMapWritable
//	Object, Generic     ObjectWritable, GenericWritable
//	ArrayPrimitive      ArrayPrimitiveWritable
//	EnumSet             EnumSetWritable
//	Tuple               TupleWritable
//
// # Your own types
//
// A struct needs no methods. Its fields, which must all be exported, are
// written and compared in order, hashed as by Java's Objects.hash and printed
// with tabs between them. The tag `writable:"-"` leaves a field out. A slice
// is an int32 count and the elements, an array only the elements, and a map a
// count and the pairs in key order. Unsigned integers keep their width.
//
// A time.Time is its Unix seconds as an int64 and its nanoseconds as an int32. It
// loses its zone: it is read back in UTC, and printed so, as in RFC 3339.
//
// A decimal.Decimal keeps its scale, and is one key at any scale.
//
// A pointer in a field or an element is a bool and then, unless it is nil, what
// it points to. A nil sorts first and prints as "null". Any other pointer stands
// for what it points to, and must not be nil. So does one in an [Array] or a
// [TwoDArray], and one in or to a type with EncodeWritable or JavaClass.
//
// Each of these methods, on the type or its pointer, replaces one default:
//
//	EncodeWritable(*Encoder)  write; needs DecodeWritable
//	DecodeWritable(*Decoder)  readFields; it starts from the zero value
//	JavaClass() string        the class name in a SequenceFile or a Map
//	HashCode() int32          hashCode, which picks the reducer
//	SortKey(*Key)             compareTo, as bytes: the fast way
//	Compare(T) int            compareTo, as a function: the slow way
//	String() string           toString
//
// A type with EncodeWritable is a key only if it has SortKey or Compare. As in
// Java, a Compare that ignores a field needs a HashCode that ignores it too.
//
// # Limits
//
// Values nest at most 1000 deep, and a string or slice holds at most 2³¹-1
// bytes or elements.
package writable
