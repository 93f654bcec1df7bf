package master

import (
	"sync"

	"github.com/gomr-project/gomr/internal/engine/protocol"
)

// An outbox holds a worker's orders until they are sent, so that the master never
// waits for a worker that is slow to read.
type outbox struct {
	mu     sync.Mutex
	orders []protocol.Order
	filled chan struct{}
}

func newOutbox() *outbox { return &outbox{filled: make(chan struct{}, 1)} }

func (o *outbox) put(order protocol.Order) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.orders = append(o.orders, order)
	select {
	case o.filled <- struct{}{}:
	default:
	}
}

// all yields the orders as they come, up to and including a Stop.
func (o *outbox) all(yield func(protocol.Order) bool) {
	for range o.filled {
		o.mu.Lock()
		orders := o.orders
		o.orders = nil
		o.mu.Unlock()
		for _, order := range orders {
			if !yield(order) || order.Stop {
				return
			}
		}
	}
}
