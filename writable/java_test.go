package writable_test

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/testing/formattest/peer"
	"github.com/gomr-project/gomr/writable"
)

type either = writable.Generic[struct {
	Text string
	Int  int32
}]

type threeStrings struct{ s string }

func (v threeStrings) EncodeWritable(e *writable.Encoder) {
	e.UTF(v.s)
	e.String32(v.s)
	e.Text(v.s)
}

func (v *threeStrings) DecodeWritable(d *writable.Decoder) {
	if v.s = d.UTF(); d.String32() != v.s || d.Text() != v.s {
		d.Fail(fmt.Errorf("the copies of %q differ", v.s))
	}
}

func (v threeStrings) String() string { return v.s }

func init() {
	writable.Register[writable.Array[int32]]()
	writable.Register[writable.TwoDArray[string]]()
	writable.Register[either]()
	writable.Register[threeStrings]()
}

func randomText(r *rand.Rand) string {
	points := []rune{0, 1, 'a', 'b', ' ', 0x7f, 0xe9, 0x800, 0xff5e, 0x1f600}
	text := make([]rune, r.IntN(4)+200*(r.IntN(20)/19))
	for i := range text {
		text[i] = points[r.IntN(len(points))]
	}
	return string(text)
}

// samples returns edge and seeded values of each kind that Writables.java knows.
func samples() map[string][]any {
	r := rand.New(rand.NewPCG(1, 2))
	all := make(map[string][]any)
	add := func(kind string, values ...any) { all[kind] = append(all[kind], values...) }
	whole := []int64{
		0, -1, 1, 127, 128, -112, -113, 255, 256, -128, -129, math.MaxInt32, math.MinInt32, 1 << 32, math.MaxInt64,
		math.MinInt64,
	}
	reals := []float64{
		0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.NaN(), -math.NaN(), math.Inf(-1), 1.5, 1e7, 1e-3, 2e23,
		math.MaxFloat64, 5e-324,
	}
	for range 200 {
		whole = append(whole, int64(r.Uint64())>>r.IntN(64))
		reals = append(reals, math.Float64frombits(r.Uint64()), r.NormFloat64())
	}
	for _, x := range reals {
		add("FloatWritable", float32(x))
		add("DoubleWritable", x)
	}
	for i, n := range whole {
		s := randomText(r)
		var m writable.Map
		var sorted writable.SortedMap
		for j := range i % 20 {
			m.Put(randomText(r), []any{n, int16(j), reals[j], writable.Null{}}[j%4])
			sorted.Put(int32(whole[(i+j)%len(whole)]), s)
		}
		add("Text", s)
		add("BytesWritable", []byte(s))
		add("UTF8", writable.UTF8(s))
		add("BooleanWritable", n < 0)
		add("ByteWritable", int8(n))
		add("ShortWritable", int16(n))
		add("IntWritable", int32(n))
		add("LongWritable", n)
		add("VIntWritable", writable.VInt(n))
		add("VLongWritable", writable.VLong(n))
		add("MD5Hash", writable.MD5{byte(n), 3: byte(n >> 8), 15: byte(i)})
		add("NullWritable", writable.Null{})
		add("MapWritable", m)
		add("SortedMapWritable", sorted)
		add("ObjectWritable", writable.Object{Class: "java.lang.String", Value: s}, writable.Object{Class: "long", Value: n},
			writable.Object{Class: writable.TextClass, Value: s}, writable.Object{Class: writable.TextClass},
			writable.Object{Class: "java.util.concurrent.TimeUnit", Value: writable.Enum("DAYS")})
		add("ArrayPrimitiveWritable", writable.ArrayPrimitive{Values: whole[:i%5]},
			writable.ArrayPrimitive{Values: []uint16{uint16(n)}})
		add("EnumSetWritable", writable.EnumSet{
			Class: "java.util.concurrent.TimeUnit",
			Names: []string{"SECONDS", "DAYS"}[:i%3],
		})
		add("Ints", writable.Array[int32]{int32(n), 1}[:i%3])
		add("Grid", writable.TwoDArray[string]{{s, "b"}, nil, {s}}[:i%4])
		add("Either", either{Value: s}, either{Value: int32(n)})
		add("Strings", threeStrings{s})
		add("Tuple", writable.Tuple[any]{Values: []any{s, n, ""}, Has: []bool{true, i%2 == 0, false}})
	}
	return all
}

// address matches what Java prints for an object with no toString.
var address = regexp.MustCompile(`@[0-9a-f]+`)

func TestAgainstJava(t *testing.T) {
	codecs, sent := make(map[string]*writable.Codec[any]), []any(nil)
	var input strings.Builder
	for kind, values := range samples() {
		c, err := writable.ForClass(writable.ClassOf(values[0]))
		if err != nil {
			t.Fatal(err)
		}
		codecs[kind] = c
		for _, v := range values {
			wire, err := c.Append(nil, v)
			if err != nil {
				t.Fatal(err)
			}
			fmt.Fprintf(&input, "%s %x\n", kind, wire)
			sent = append(sent, v)
		}
	}
	lines := strings.Split(strings.TrimSpace(peer.Program{Source: "testdata/Writables.java"}.Run(t, input.String())), "\n")
	if want := len(sent) + 300*len(codecs); len(lines) != want {
		t.Fatalf("Java described %d values, want %d", len(lines), want)
	}
	var previous any
	for i, line := range lines {
		words := strings.Split(line, " ")
		kind, c := words[0], codecs[words[0]]
		wire, _ := hex.DecodeString(words[1])
		text, _ := hex.DecodeString(words[3])
		v, err := c.Decode(string(wire))
		if err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		if i < len(sent) {
			v = sent[i]
		}
		if got, err := c.Append(nil, v); err != nil || !bytes.Equal(got, wire) {
			t.Errorf("%s %v: bytes %x, %v; Java's are %x", kind, v, got, err, wire)
		}
		if got := c.AppendText(nil, v); !address.Match(text) && !bytes.Equal(got, text) {
			t.Errorf("%s: text %q; Java's is %q", kind, got, text)
		}
		comparable := c.Order() == writable.Invertible && kind != "Ints" && kind != "Grid" || kind == "UTF8"
		if got := strconv.Itoa(int(c.Hash(v))); got != words[2] && (comparable || strings.HasSuffix(kind, "MapWritable")) {
			t.Errorf("%s %v: hash %s; Java's is %s", kind, v, got, words[2])
		}
		if words[4] != "-" {
			want, _ := strconv.Atoi(words[4])
			byKey := bytes.Compare(c.AppendKey(nil, v), c.AppendKey(nil, previous))
			if got := cmp.Compare(c.Compare(v, previous), 0); got != want || byKey != want {
				t.Errorf("%s: %v against %v is %d, and %d by key; Java says %d", kind, v, previous, got, byKey, want)
			}
		}
		previous = v
	}
}
