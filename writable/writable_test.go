package writable_test

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/writable"
)

func codecOf[T any](t testing.TB) *writable.Codec[T] {
	t.Helper()
	c, err := writable.For[T]()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func checkValue[T any](t *testing.T, v T, wire string, hash int32, text string) {
	t.Helper()
	c := codecOf[T](t)
	got, err := c.Append([]byte{9}, v)
	if err != nil || hex.EncodeToString(got) != "09"+wire {
		t.Errorf("%v: bytes %x, %v; want 09%s", v, got, err, wire)
	}
	if back, err := c.Decode(string(got[1:])); err != nil || !reflect.DeepEqual(back, v) {
		t.Errorf("%v: decoded as %v, %v", v, back, err)
	}
	if h, s := c.Hash(v), string(c.AppendText(nil, v)); h != hash || s != text {
		t.Errorf("%v: hash %d and text %q, want %d and %q", v, h, s, hash, text)
	}
	for n := 1; n < len(got); n++ {
		if _, err := c.Decode(string(got[1:n])); err == nil {
			t.Errorf("%v: its first %d bytes decode", v, n-1)
		}
	}
	if _, err := c.Decode(string(got[1:]) + "x"); err == nil {
		t.Errorf("%v: a byte too many decodes", v)
	}
}

type reading struct {
	Station string
	Year    int32
	Scratch int `writable:"-"`
	Levels  []int16
}

func TestValues(t *testing.T) {
	checkValue(t, "hello", "0568656c6c6f", 127791473, "hello")
	checkValue(t, "é", "02c3a9", -1017, "é")
	checkValue(t, []byte{0, 0xab}, "0000000200ab", 876, "00 ab")
	checkValue(t, true, "01", 0, "true")
	checkValue(t, int32(-2), "fffffffe", -2, "-2")
	checkValue(t, int64(1<<32+5), "0000000100000005", 5, "4294967301")
	checkValue(t, 7, "0000000000000007", 7, "7")
	checkValue(t, uint16(65535), "ffff", 65535, "65535")
	checkValue(t, writable.VLong(-113), "8770", -113, "-113")
	checkValue(t, writable.VInt(256), "8e0100", 256, "256")
	checkValue(t, 1.5, "3ff8000000000000", 0, "1.5")
	checkValue(t, writable.Null{}, "", 0, "(null)")
	checkValue(t, reading{Station: "a", Year: 2, Levels: []int16{3}}, "016100000002000000010003", ((31+128)*31+2)*31+34,
		"a\t2\t[3]")
	checkValue(t, &[2]int8{1, 2}, "0102", (31+1)*31+2, "[1, 2]")
	checkValue(t, map[string]int8{"b": 2, "a": 1}, "00000002016101016202", 128^1+(129^2), "{a=1, b=2}")
}

func TestTimesAndNils(t *testing.T) {
	type row struct {
		At   time.Time
		Note *string
		List []*int8
	}
	at := time.Unix(2, 5).UTC()
	checkValue(t, at, "000000000000000200000005", 67, "1970-01-01T00:00:02.000000005Z")
	checkValue(t, row{at, nil, []*int8{nil, new(int8(7))}}, "000000000000000200000005"+"00"+"00000002000107",
		(31+67)*31*31+31*31+7, "1970-01-01T00:00:02.000000005Z\tnull\t[null, 7]")
	checkValue(t, loop{new(loop)}, "0100", 62, "null")

	c, rising := codecOf[row](t), []row{
		{}, {At: time.Unix(-1, 9)}, {At: at}, {At: at, Note: new("")}, {At: at, Note: new("a")}, {At: at.Add(1)},
	}
	for i, r := range rising[1:] {
		key := c.AppendKey(nil, r)
		if back, err := c.DecodeKey(string(key)); err != nil || c.Compare(back, r) != 0 || c.Compare(rising[i], r) >= 0 ||
			bytes.Compare(c.AppendKey(nil, rising[i]), key) >= 0 {
			t.Errorf("%v does not follow %v, or came back as %v, %v", r, rising[i], back, err)
		}
	}
	if a, b := (row{At: at}), (row{At: at.In(time.FixedZone("", 3600))}); c.Hash(a) != c.Hash(b) ||
		!bytes.Equal(c.AppendKey(nil, a), c.AppendKey(nil, b)) {
		t.Error("one instant in two zones is two keys")
	}
	if _, err := codecOf[map[time.Time]int8](t).Append(nil,
		map[time.Time]int8{at: 1, at.In(time.FixedZone("", 3600)): 2}); err == nil {
		t.Error("a map lost one of two equal keys in silence")
	}
	pointers, plain := codecOf[writable.Array[*string]](t), codecOf[writable.Array[string]](t)
	got, _ := pointers.Append(pointers.AppendText(nil, writable.Array[*string]{new("a")}),
		writable.Array[*string]{new("a")})
	if want, _ := plain.Append(plain.AppendText(nil, writable.Array[string]{"a"}),
		writable.Array[string]{"a"}); !bytes.Equal(got, want) {
		t.Errorf("an ArrayWritable of pointers is %q, want %q", got, want)
	}
}

type everything struct {
	S string
	B []byte
	F float64
	G float32
	I int8
	U uint32
	V writable.VLong
	L []string
	P *bool
}

func TestKeysSortAndInvert(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	text := func() string {
		return []string{"", "\x00", "\x00\x00", "\x00\x01", "\x00\xff", "\x01", "a", "\xff"}[r.IntN(8)]
	}
	real := func() float64 {
		return []float64{math.Inf(-1), -1, math.Copysign(0, -1), 0, 1e-300, 2, math.Inf(1)}[r.IntN(7)]
	}
	next := func() everything {
		return everything{text(), []byte(text()), real(), float32(real()), int8(r.Int()), r.Uint32(),
			writable.VLong(r.Uint64()),
			[]string{text(), text()}[:1+r.IntN(2)], new(r.IntN(2) == 0)}
	}
	c := codecOf[everything](t)
	for range 20000 {
		a, b := next(), next()
		for i := range r.IntN(9) { // Make the later fields matter.
			reflect.ValueOf(&b).Elem().Field(i).Set(reflect.ValueOf(a).Field(i))
		}
		key := c.AppendKey(nil, a)
		if got, want := bytes.Compare(key, c.AppendKey(nil, b)), cmp.Compare(c.Compare(a, b), 0); got != want {
			t.Fatalf("%v against %v: %d by key, %d by Compare", a, b, got, want)
		}
		if back, err := c.DecodeKey(string(key)); err != nil || !reflect.DeepEqual(a, back) || c.Compare(a, back) != 0 {
			t.Fatalf("%v came back as %v, %v", a, back, err)
		}
		var up, down [2]writable.Key
		for i, v := range []everything{a, b} {
			up[i].Value(v)
			down[i].TextDesc(v.S)
			down[i].BlobDesc(v.B)
			down[i].Float64Desc(v.F)
			down[i].Float32Desc(v.G)
			down[i].Int32Desc(int32(v.I))
			down[i].Uint64Desc(uint64(v.U))
			down[i].Int64Desc(int64(v.V))
			down[i].ValueDesc(v.L)
			down[i].BoolDesc(*v.P)
		}
		if bytes.Compare(up[0].Bytes(), up[1].Bytes()) != -bytes.Compare(down[0].Bytes(), down[1].Bytes()) {
			t.Fatalf("%v against %v: the descending key does not reverse the order", a, b)
		}
	}
}

type own struct{ n int32 }

func (o own) EncodeWritable(e *writable.Encoder)  { e.VInt(o.n) }
func (o *own) DecodeWritable(d *writable.Decoder) { o.n = d.VInt() }

type (
	onlyEncodes struct{}
	copyDecodes struct{ N int32 }
	hides       struct {
		own
		Extra int32
	}
	hidesDeeply      struct{ hides }
	wraps            struct{ own }
	overrides[T any] struct {
		own
		Extra T
	}
	byKey struct {
		Name   string
		Ignore int32
	}
	byCompare  struct{ N int32 }
	byPointer  struct{ N int32 }
	badCompare struct{ N int32 }
	badHash    struct{ N int32 }
	tree       struct{ Kids []tree }
	loop       struct{ Next *loop }
)

func (onlyEncodes) EncodeWritable(*writable.Encoder)      {}
func (copyDecodes) EncodeWritable(*writable.Encoder)      {}
func (copyDecodes) DecodeWritable(*writable.Decoder)      {}
func (o overrides[T]) EncodeWritable(e *writable.Encoder) { e.Value(o.own); e.Value(o.Extra) }
func (o *overrides[T]) DecodeWritable(d *writable.Decoder) {
	d.Value(&o.own)
	d.Value(&o.Extra)
}
func (k byKey) SortKey(key *writable.Key)     { key.TextDesc(k.Name) }
func (a byCompare) Compare(b byCompare) int   { return cmp.Compare(b.N, a.N) }
func (a *byPointer) Compare(b *byPointer) int { return cmp.Compare(b.N, a.N) }
func (badCompare) Compare(any) int            { return 0 }
func (badHash) HashCode() int                 { return 0 }

func refused[T any](t *testing.T, phrase string) {
	t.Helper()
	if _, err := writable.For[T](); err == nil || !strings.Contains(err.Error(), phrase) {
		t.Errorf("%v: got %v, want an error with %q", reflect.TypeFor[T](), err, phrase)
	}
}

func TestRefusals(t *testing.T) {
	refused[struct{ hidden int }](t, "field hidden")
	refused[struct{ Where time.Location }](t, "field Where")
	refused[onlyEncodes](t, "no DecodeWritable")
	refused[copyDecodes](t, "pointer receiver")
	refused[hides](t, "hides embeds a Writable")
	refused[hidesDeeply](t, "embeds a Writable")
	refused[struct{ *own }](t, "embeds a Writable")
	refused[[]hides](t, "embeds a Writable")
	refused[any](t, "interface")
	refused[struct{ C chan int }](t, "chan")
	refused[[]writable.Null](t, "hold nothing")
	refused[map[own]int](t, "no order")
	refused[badCompare](t, "must be Compare(")
	refused[badHash](t, "HashCode")
}

func TestMethods(t *testing.T) {
	checkValue(t, wraps{own{5}}, "05", 36, "{5}")
	checkValue(t, overrides[int8]{own{5}, 6}, "0506", 36*31+6, "{5}\t6")
	for _, c := range []struct{ got, want writable.Order }{
		{codecOf[own](t).Order(), writable.Unordered},
		{codecOf[tree](t).Order(), writable.Unordered},
		{codecOf[byKey](t).Order(), writable.OneWay},
		{codecOf[struct{ K byKey }](t).Order(), writable.OneWay},
		{codecOf[[]byCompare](t).Order(), writable.ByCompare},
		{codecOf[reading](t).Order(), writable.Invertible},
	} {
		if c.got != c.want {
			t.Errorf("order %d, want %d", c.got, c.want)
		}
	}
	keys := codecOf[byKey](t)
	if keys.Hash(byKey{"a", 1}) != keys.Hash(byKey{"a", 2}) || keys.Compare(byKey{"a", 1}, byKey{"a", 2}) != 0 {
		t.Error("keys with one SortKey differ")
	}
	for i, c := range []int{
		keys.Compare(byKey{Name: "a"}, byKey{Name: "b"}),
		codecOf[byCompare](t).Compare(byCompare{1}, byCompare{2}),
		codecOf[*byCompare](t).Compare(&byCompare{1}, &byCompare{2}),
		codecOf[byPointer](t).Compare(byPointer{1}, byPointer{2}),
		codecOf[*byPointer](t).Compare(&byPointer{1}, &byPointer{2}),
		codecOf[[]byCompare](t).Compare([]byCompare{{1}}, []byCompare{{2}}),
	} {
		if c <= 0 {
			t.Errorf("comparison %d ignored the type's own order", i)
		}
	}
}

func TestLimits(t *testing.T) {
	cycle := new(loop)
	cycle.Next = cycle
	_, deepEncode := codecOf[*loop](t).Append(nil, cycle)
	_, nilEncode := codecOf[struct{ Own *own }](t).Append(nil, struct{ Own *own }{})
	_, deepDecode := codecOf[tree](t).Decode(strings.Repeat("\x00\x00\x00\x01", 5000))
	_, hugeCount := codecOf[[]string](t).Decode("\x7f\xff\xff\xff")
	_, longUTF := codecOf[writable.UTF8](t).Append(nil, writable.UTF8(strings.Repeat("é", 40000)))
	_, wrongClass := writable.Match[string](writable.LongClass)
	ints, _ := writable.ForClass("org.apache.hadoop.io.IntWritable")
	_, wrongType := ints.Append(nil, "text")
	for err, phrase := range map[error]string{
		deepEncode: "nest", nilEncode: "nil", deepDecode: "nest", hugeCount: "cut short", longUTF: "65535",
		wrongClass: "LongWritable", wrongType: "got a string",
	} {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got %v, want an error with %q", err, phrase)
		}
	}
}

func noAllocations[T any](t *testing.T, v T) {
	t.Helper()
	c, buf := codecOf[T](t), make([]byte, 0, 1024)
	wire, _ := c.Append(nil, v)
	s := string(wire)
	if n := testing.AllocsPerRun(100, func() {
		_, _ = c.Append(buf, v)
		_, _ = c.Decode(s)
		c.Hash(v)
		c.AppendText(buf, v)
		c.Compare(v, v)
		if c.Order() >= writable.OneWay {
			c.AppendKey(buf, v)
		}
	}); n > 0 {
		t.Errorf("%T: %v allocations", v, n)
	}
}

func TestNoAllocations(t *testing.T) {
	noAllocations(t, strings.Repeat("x", 200))
	noAllocations(t, []byte("bytes"))
	noAllocations(t, int64(1)<<40)
	noAllocations(t, 2.5)
	noAllocations(t, byCompare{1})
	noAllocations(t, struct {
		S string
		N writable.VInt
		F float32
	}{"s", 1000, 1})
}

// Whatever decodes must encode, and come to rest after one pass.
func FuzzDecode(f *testing.F) {
	var codecs []*writable.Codec[any]
	for _, kind := range []string{
		"MapWritable", "SortedMapWritable", "ObjectWritable", "ArrayPrimitiveWritable", "EnumSetWritable", "UTF8", "Text",
		"Grid", "Either", "Tuple",
	} {
		values := samples()[kind]
		c, _ := writable.ForClass(writable.ClassOf(values[0]))
		for _, v := range values[:6] {
			wire, _ := c.Append(nil, v)
			f.Add(uint8(len(codecs)), string(wire))
		}
		codecs = append(codecs, c)
	}
	f.Fuzz(func(t *testing.T, kind uint8, data string) {
		c := codecs[int(kind)%len(codecs)]
		v, err := c.Decode(data)
		if err != nil {
			return
		}
		c.AppendText(nil, v)
		once, err := c.Append(nil, v)
		if err != nil {
			t.Fatalf("%#v does not encode: %v", v, err)
		}
		if v, err = c.Decode(string(once)); err != nil {
			t.Fatalf("%x does not decode: %v", once, err)
		}
		if twice, _ := c.Append(nil, v); len(once) != len(twice) {
			t.Fatalf("%x became %x", once, twice)
		}
	})
}
