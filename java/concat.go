package java

import (
	"strings"
	"sync"
	"unsafe"
)

// blockSize is small, since a string that is kept keeps its whole block, and a job may
// keep a few of very many. A reader's arena, whose chunks are large, would not do.
const blockSize = 1024

// A block is memory that is filled once, and then left to the garbage collector.
type block struct {
	bytes *[blockSize]byte
	used  int
}

var blocks = sync.Pool{New: func() any { return &block{used: blockSize} }}

// Concat joins the parts, as + does. It is faster for a string that is made for each
// record and soon dropped, such as a key to emit, because short results share an
// allocation of 1 KB.
func Concat(parts ...string) string {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	if size == 0 || size > blockSize/4 {
		var b strings.Builder // strings.Join would move the parts to the heap
		b.Grow(size)
		for _, part := range parts {
			b.WriteString(part)
		}
		return b.String()
	}
	b := blocks.Get().(*block)
	if b.used+size > blockSize {
		*b = block{bytes: new([blockSize]byte)}
	}
	joined := b.bytes[b.used:b.used]
	b.used += size
	blocks.Put(b)
	for _, part := range parts {
		joined = append(joined, part...)
	}
	return unsafe.String(&joined[0], size)
}
