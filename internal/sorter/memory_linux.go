package sorter

import (
	"fmt"
	"sync"
	"syscall"
	"time"
)

// alloc returns zeroed memory outside Go's heap. Inside it, a sort buffer would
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

// spare is the last sort buffer, kept a moment for the worker's next task:
// having the kernel clear a new one costs a tenth of sorting it.
var spare struct {
	sync.Mutex
	mem   []byte
	timer *time.Timer
}

// borrow is alloc for memory that need not be zeroed.
func borrow(size int) []byte {
	spare.Lock()
	defer spare.Unlock()
	b := spare.mem
	if spare.mem = nil; len(b) == size {
		return b
	}
	free(b)
	return alloc(size)
}

// giveBack releases what borrow returned, or nil.
func giveBack(b []byte) {
	spare.Lock()
	defer spare.Unlock()
	free(spare.mem)
	if spare.mem = b; spare.timer != nil {
		spare.timer.Stop()
	}
	if b != nil {
		spare.timer = time.AfterFunc(500*time.Millisecond, func() { giveBack(nil) })
	}
}
