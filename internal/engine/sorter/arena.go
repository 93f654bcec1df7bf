package sorter

import (
	"sync"
	"time"
)

// An Arena lends a worker's tasks their large blocks of memory. It keeps the last
// block of each use a moment for the next task: having the kernel clear a new one
// costs a tenth of filling it. The zero value is ready, and nil keeps nothing.
type Arena struct {
	mu     sync.Mutex
	spares [uses][]byte
	timer  *time.Timer
}

// borrow returns memory with any content.
func (a *Arena) borrow(u use, size int) []byte {
	if a == nil {
		return alloc(size)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	b := a.spares[u]
	a.spares[u] = nil
	if len(b) == size {
		return b
	}
	free(b)
	return alloc(size)
}

// giveBack releases what borrow returned, or nil.
func (a *Arena) giveBack(u use, b []byte) {
	if a == nil || b == nil {
		free(b)
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	free(a.spares[u])
	a.spares[u] = b
	if a.timer != nil {
		a.timer.Stop()
	}
	a.timer = time.AfterFunc(500*time.Millisecond, a.freeSpares)
}

func (a *Arena) freeSpares() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for u, b := range a.spares {
		free(b)
		a.spares[u] = nil
	}
}
