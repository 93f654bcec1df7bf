package sorter

import (
	"fmt"
	"sync"
	"syscall"
	"time"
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

// spares are the last blocks of each use, kept a moment for the worker's next
// task: having the kernel clear a new one costs a tenth of filling it.
var spares struct {
	sync.Mutex
	blocks [uses][]byte
	timer  *time.Timer
}

// borrow returns memory with any content.
func borrow(u use, size int) []byte {
	spares.Lock()
	defer spares.Unlock()
	b := spares.blocks[u]
	spares.blocks[u] = nil
	if len(b) == size {
		return b
	}
	free(b)
	return alloc(size)
}

// giveBack releases what borrow returned, or nil.
func giveBack(u use, b []byte) {
	if b == nil {
		return
	}
	spares.Lock()
	defer spares.Unlock()
	free(spares.blocks[u])
	spares.blocks[u] = b
	if spares.timer != nil {
		spares.timer.Stop()
	}
	spares.timer = time.AfterFunc(500*time.Millisecond, freeSpares)
}

func freeSpares() {
	spares.Lock()
	defer spares.Unlock()
	for u, b := range spares.blocks {
		free(b)
		spares.blocks[u] = nil
	}
}
