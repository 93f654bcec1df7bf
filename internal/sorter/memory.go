package sorter

import (
	"strings"
	"unsafe"
)

// A use is what a large block of memory is for.
type use int

const (
	forDone use = iota
	forRaw
	forSlots
	forIndex
	uses
)

// address returns where s is, for prefetch.
func address(s string) uintptr { return uintptr(unsafe.Pointer(unsafe.StringData(s))) }

// view returns b as a string, without a copy. The string is good only while b
// is unchanged.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// cast returns b as a slice of T, which must hold no pointers.
func cast[T any](b []byte) []T {
	var t T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/int(unsafe.Sizeof(t)))
}

// A copier makes lasting copies of short strings with few allocations.
type copier struct{ chunk []byte }

func (c *copier) copy(s string) string {
	const chunkSize = 32 << 10
	if len(s) > cap(c.chunk)-len(c.chunk) {
		if len(s) > chunkSize/4 {
			return strings.Clone(s)
		}
		c.chunk = make([]byte, 0, chunkSize)
	}
	n := len(c.chunk)
	c.chunk = append(c.chunk, s...)
	return view(c.chunk[n:])
}
