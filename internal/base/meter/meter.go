// Package meter measures a task's activity: the bytes that it moves and its
// signs of life. A Meter travels in a context, so that files opened anywhere
// in a task, by any format, are charged to it.
package meter

import (
	"context"
	"sync"
	"sync/atomic"
)

// Group holds the counters that Hadoop does not have.
const Group = "gomr"

// UnreadInput counts the bytes that Streaming's commands were sent and did not read.
const UnreadInput = "UNREAD_INPUT_BYTES"

// Traffic is the bytes moved through one kind of file system.
type Traffic struct{ Read, Written atomic.Int64 }

// A Meter is safe for concurrent use. The zero value is ready.
type Meter struct {
	ticks   atomic.Int64
	schemes sync.Map // string to *Traffic
}

type key struct{}

// With returns a context that carries m.
func With(ctx context.Context, m *Meter) context.Context {
	return context.WithValue(ctx, key{}, m)
}

// From returns the context's Meter, or one that nobody reads.
func From(ctx context.Context) *Meter {
	if m, ok := ctx.Value(key{}).(*Meter); ok {
		return m
	}
	return new(Meter)
}

// Tick records a sign of life.
func (m *Meter) Tick() { m.ticks.Add(1) }

// Activity returns a number that grows whenever the task does anything.
func (m *Meter) Activity() int64 {
	read, written := m.Total()
	return m.ticks.Load() + read + written
}

// Traffic returns the tally for a URI scheme.
func (m *Meter) Traffic(scheme string) *Traffic {
	t, _ := m.schemes.LoadOrStore(scheme, new(Traffic))
	return t.(*Traffic)
}

// Schemes yields each scheme's tally.
func (m *Meter) Schemes(yield func(string, *Traffic) bool) {
	m.schemes.Range(func(k, v any) bool { return yield(k.(string), v.(*Traffic)) })
}

// Total returns the bytes moved through all file systems.
func (m *Meter) Total() (read, written int64) {
	for _, t := range m.Schemes {
		read += t.Read.Load()
		written += t.Written.Load()
	}
	return read, written
}
