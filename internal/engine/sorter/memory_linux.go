package sorter

import (
	"fmt"
	"syscall"
)

// alloc returns memory outside Go's heap. Inside it, a sort buffer would
// raise the collector's goal, and as much garbage again would pile up.
func alloc(size int) []byte {
	b, err := syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if err != nil {
		panic(fmt.Errorf("out of memory: allocate %d bytes for sorting: %w", size, err)) // as make would
	}
	_ = syscall.Madvise(b, syscall.MADV_HUGEPAGE) // only a hint
	return b
}

// free releases what alloc returned, or nil.
func free(b []byte) {
	if b != nil {
		_ = syscall.Munmap(b[:cap(b)]) // fails only for memory that is not ours
	}
}
