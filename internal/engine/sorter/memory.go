package sorter

import (
	"unsafe"

	"github.com/gomr-project/gomr/internal/base/alias"
)

// A use is what a large block of memory is for.
type use int

const (
	forDone use = iota
	forSpare
	forRaw
	forSlots
	forIndex
	uses
)

// address returns where s is, for prefetch.
func address(s string) uintptr { return uintptr(unsafe.Pointer(unsafe.StringData(s))) }

// A copier makes lasting copies of short strings with few allocations.
type copier struct{ chunk []byte }

// join returns a+b.
func (c *copier) join(a, b string) string {
	const chunkSize = 32 << 10
	if size := len(a) + len(b); size > cap(c.chunk)-len(c.chunk) {
		if size > chunkSize/4 {
			return alias.String(append(append(make([]byte, 0, size), a...), b...))
		}
		c.chunk = make([]byte, 0, chunkSize)
	}
	n := len(c.chunk)
	c.chunk = append(append(c.chunk, a...), b...)
	return alias.String(c.chunk[n:])
}

func (c *copier) copy(a, b string) (string, string) {
	both := c.join(a, b)
	return both[:len(a)], both[len(a):]
}
