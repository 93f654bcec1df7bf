package ranges

import (
	"bytes"
	"sync/atomic"
	"testing"
)

// counting is a file whose bytes are their offsets, modulo a prime.
type counting struct{ requests, bytes atomic.Int64 }

func (c *counting) ReadAt(p []byte, offset int64) (int, error) {
	c.requests.Add(1)
	c.bytes.Add(int64(len(p)))
	for i := range p {
		p[i] = byte((offset + int64(i)) % 251)
	}
	return len(p), nil
}

func TestNeighboursAreOneRequest(t *testing.T) {
	file := new(counting)
	all := []*Range{{Start: 1 << 20, Length: 5}, {Start: 100, Length: 50}, {Start: 4, Length: 90}, {Start: 20, Length: 0}}
	if err := (&Fetcher{File: file}).Fetch(all); err != nil || file.requests.Load() != 2 {
		t.Fatalf("%d requests, %v", file.requests.Load(), err)
	}
	if got, err := all[1].Take(2); err != nil || !bytes.Equal(got, []byte{100, 101}) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := all[1].Take(49); err == nil {
		t.Error("it read past the range")
	}
}

func TestLongRangesAreReadInSteps(t *testing.T) {
	file := new(counting)
	long := &Range{Start: 7, Length: budget + 1000}
	if err := (&Fetcher{File: file}).Fetch([]*Range{long}); err != nil || file.bytes.Load() != budget {
		t.Fatalf("%d bytes, %v", file.bytes.Load(), err)
	}
	for long.Left() > 0 {
		at := long.Offset()
		got, err := long.Take(int(min(long.Left(), 999_999)))
		if err != nil || got[0] != byte(at%251) || got[len(got)-1] != byte((long.Offset()-1)%251) {
			t.Fatalf("at %d: %v", at, err)
		}
	}
}
