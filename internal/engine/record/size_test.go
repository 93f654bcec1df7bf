package record

import (
	"reflect"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/writable"
)

func checkSizer[T any](t *testing.T, v T, sized bool) {
	t.Helper()
	s := newSizer(reflect.TypeFor[T]())
	if (s != nil) != sized {
		t.Fatalf("%T: the sizer is %v", v, s)
	}
	if s == nil {
		return
	}
	codec, err := writable.For[T]()
	if err != nil {
		t.Fatal(err)
	}
	encoded, err := codec.Append(nil, v)
	if got := s.size(unsafe.Pointer(&v)); err != nil || got != len(encoded) {
		t.Errorf("%T: the size is %d, and it takes %d bytes: %v", v, got, len(encoded), err)
	}
}

func TestSizerAgreesWithTheCodec(t *testing.T) {
	type inner struct {
		Flag bool
		Name string
	}
	type key struct {
		Small   int8
		Skipped string `writable:"-"`
		Inner   inner
		Nothing writable.Null
		Count   int
		Wide    uint16
		URL     string
	}
	for _, n := range []int{0, 127, 128, 256, 70_000} {
		checkSizer(t, key{Skipped: "x", Inner: inner{Name: "é"}, URL: strings.Repeat("u", n)}, true)
	}
	checkSizer(t, int64(1), true)
	checkSizer(t, writable.Null{}, true)
	checkSizer(t, writable.VLong(1), false)
	checkSizer(t, struct{ At time.Time }{}, false)
	checkSizer(t, struct{ Sum decimal.Decimal }{}, false)
	checkSizer(t, struct{ Next *int32 }{}, false)
}

func TestFoldedSize(t *testing.T) {
	type sums struct {
		Count int32
		Price decimal.Decimal
	}
	for of, want := range map[reflect.Type]int{
		reflect.TypeFor[float64]():            8,
		reflect.TypeFor[sums]():               21,
		reflect.TypeFor[struct{ S string }](): -1,
		reflect.TypeFor[writable.VLong]():     -1,
	} {
		if got := foldedSize(of); got != want {
			t.Errorf("%v takes %d, want %d", of, got, want)
		}
	}
}
