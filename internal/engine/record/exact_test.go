package record

import (
	"math/rand"
	"reflect"
	"testing"
	"testing/quick"
	"time"
)

func roundTrip[T any](v T) (back T, err error) {
	e := &exact{zoneIDs: map[zone]int{}}
	e.write(reflect.ValueOf(&v).Elem(), 0)
	if e.err == nil {
		e.read(string(e.buf), reflect.ValueOf(&back).Elem())
	}
	return back, e.err
}

func TestExactRestoresRandomValues(t *testing.T) {
	type row struct {
		Bytes []byte
		Words []string
		Pairs map[string][2]*int16
		Next  *struct{ Ratio float32 }
	}
	same := func(v row) bool {
		back, err := roundTrip(v)
		return err == nil && reflect.DeepEqual(back, v)
	}
	if err := quick.Check(same, &quick.Config{Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}

func TestExactKeepsWhatWritablesDrop(t *testing.T) {
	type row struct {
		Nil, Empty  []byte
		Never, East time.Time
		hidden      string
	}
	want := row{Empty: []byte{}, East: time.Unix(-1, 5).In(time.FixedZone("east", 3600)), hidden: "x"}
	if got, err := roundTrip(want); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v: %v", got, err)
	}
}

func TestExactRefusesACycle(t *testing.T) {
	type ring struct{ Next *ring }
	r := new(ring)
	r.Next = r
	if _, err := roundTrip(r); err == nil {
		t.Error("no error")
	}
}
