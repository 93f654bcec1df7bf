package sorter

import "unsafe"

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

// join returns a+b.
func (c *copier) join(a, b string) string {
	const chunkSize = 32 << 10
	if size := len(a) + len(b); size > cap(c.chunk)-len(c.chunk) {
		if size > chunkSize/4 {
			return view(append(append(make([]byte, 0, size), a...), b...))
		}
		c.chunk = make([]byte, 0, chunkSize)
	}
	n := len(c.chunk)
	c.chunk = append(append(c.chunk, a...), b...)
	return view(c.chunk[n:])
}

func (c *copier) copy(a, b string) (string, string) {
	both := c.join(a, b)
	return both[:len(a)], both[len(a):]
}
