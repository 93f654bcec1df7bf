package writable_test

import (
	"math/rand/v2"
	"testing"

	"github.com/gomr-project/gomr/writable"
)

// HashBytes takes eight bytes at a time; Java takes one.
func TestHashBytesAtEveryLength(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		var b []byte
		for want := int32(1); len(b) < 50; {
			if got := writable.HashBytes(string(b)); got != want {
				t.Fatalf("HashBytes(%q) = %d, want %d", b, got, want)
			}
			c := byte(rng.Uint32())
			b, want = append(b, c), 31*want+int32(int8(c))
		}
	}
}
