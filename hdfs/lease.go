package hdfs

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

const (
	leaseInterval  = 30 * time.Second // half the time after which another client may take over a file
	releaseTimeout = 2 * time.Second  // short, since its caller may have been cancelled
)

// A lease is a client's claim on all the files that it is writing.
type lease struct {
	mu       sync.Mutex
	writers  map[string]int // by the namespace behind a Router, or ""
	renewing bool
}

// holdLease keeps the lease alive until ctx ends.
func (c *Client) holdLease(ctx context.Context, namespace string) {
	l := &c.lease
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.writers == nil {
		l.writers = map[string]int{}
	}
	l.writers[namespace]++
	context.AfterFunc(ctx, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.writers[namespace]--
		if l.writers[namespace] == 0 {
			delete(l.writers, namespace)
		}
	})
	if !l.renewing {
		l.renewing = true
		time.AfterFunc(leaseInterval, c.renewLease)
	}
}

func (c *Client) renewLease() {
	l := &c.lease
	l.mu.Lock()
	namespaces := slices.Sorted(maps.Keys(l.writers))
	l.renewing = len(namespaces) > 0
	l.mu.Unlock()
	if len(namespaces) == 0 {
		return
	}
	if namespaces[0] == "" {
		namespaces = nil // all
	}
	// If the lease is lost, the writers' next calls will say so.
	_ = c.call(context.Background(), "renewLease",
		&pb.RenewLeaseRequest{Client: c.dataNodes.Client, Namespaces: namespaces}, nil)
	time.AfterFunc(leaseInterval, c.renewLease)
}

// release has the NameNode close a file that w has given up. The client's other
// writers would keep its lease alive, and so nobody could append to it or learn its length.
//
// The request names a path and is never refused. So first make sure that the
// lease is still ours, and that the path still leads to our file.
func (w *Writer) release() {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(w.ctx), releaseTimeout)
	defer cancel()
	c, id := w.client, w.status.GetId()
	if c.call(ctx, "fsync", &pb.SyncRequest{
		Path:            w.path,
		Client:          c.dataNodes.Client,
		FileId:          id,
		LastBlockLength: new(int64(-1)),
	}, nil) != nil {
		return
	}
	if info, err := c.Stat(ctx, w.path); err == nil && info.status.GetId() == id {
		// failing that, the lease runs out
		_ = c.call(ctx, "recoverLease", &pb.AppendRequest{Path: w.path, Client: c.dataNodes.Client}, nil)
	}
}
