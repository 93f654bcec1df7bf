// Package tally counts what an attempt does with every record.
//
// An atomic add would cost as much as the record. So each count has one writer,
// which adds to it plainly, and shows its value only when a reader has asked.
package tally

import (
	"math"
	"sync/atomic"

	"github.com/gomr-project/gomr/internal/engine/report"
)

// A Tally is an attempt's counts.
type Tally struct {
	MapIn, MapOut, MapBytes     Counter
	CombineIn, CombineOut       Counter
	Groups, ReduceIn, ReduceOut Counter
	Progress                    Gauge

	HotKeys []report.HotKey // to be read once the attempt has ended
}

// A Counter is a number with one writer.
type Counter struct {
	n     int64
	fresh atomic.Bool // nobody has looked at shown since it was set
	shown atomic.Int64
}

// Add adds n. It is for the writer.
func (c *Counter) Add(n int64) {
	c.n += n
	if !c.fresh.Load() {
		c.show()
	}
}

//go:noinline // so that Add is inlined
func (c *Counter) show() {
	c.shown.Store(c.n)
	c.fresh.Store(true)
}

// Value returns the count. It is for the writer, or for anybody once that is done.
func (c *Counter) Value() int64 { return c.n }

// Recent returns the count as it was at the first Add after the last call of
// Recent. Any goroutine may call it.
func (c *Counter) Recent() int64 {
	c.fresh.Store(false)
	return c.shown.Load()
}

// A Gauge is an attempt's progress, which goes through steps, such as its splits.
// The writer updates it only when the last reading has been taken, since working it
// out may be slow.
type Gauge struct {
	start, size float64 // of the current step, as shares of the whole
	share       atomic.Uint64
	fresh       atomic.Bool
}

// Step begins the next step, which is that share of the whole.
func (g *Gauge) Step(size float64) { g.start, g.size = g.start+g.size, size }

// Due reports whether Set should be called.
func (g *Gauge) Due() bool { return !g.fresh.Load() }

// Set records how much of the current step is done.
func (g *Gauge) Set(share float64) {
	if !math.IsNaN(share) {
		g.share.Store(math.Float64bits(min(g.start+g.size*min(max(share, 0), 1), 1)))
	}
	g.fresh.Store(true)
}

// Read returns the progress, from 0 to 1. Any goroutine may call it.
func (g *Gauge) Read() float64 {
	g.fresh.Store(false)
	return math.Float64frombits(g.share.Load())
}
