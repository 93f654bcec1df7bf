package attempt

import (
	"math"
	"strings"
	"sync/atomic"

	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/task"
)

// Tallies are the counters that move with every record. Each has one writer,
// which adds to it plainly: an atomic add would cost as much as the record.
type Tallies struct {
	MapIn, MapOut, MapBytes     int64
	CombineIn, CombineOut       int64
	Groups, ReduceIn, ReduceOut int64
}

// peek reads tallies that are being written. Go promises that each word read
// is one that was written, and a heartbeat needs no more.
//
//go:norace
//go:noinline
func (t *Tallies) peek() Tallies { return *t }

// A gauge is an attempt's progress. The task updates it only when the last
// reading has been taken, since working it out may be slow.
type gauge struct {
	share atomic.Uint64
	fresh atomic.Bool
}

// WantsProgress reports whether SetProgress should be called.
func (g *gauge) WantsProgress() bool { return !g.fresh.Load() }

func (g *gauge) set(share float64) {
	if !math.IsNaN(share) {
		g.share.Store(math.Float64bits(min(max(share, 0), 1)))
	}
	g.fresh.Store(true)
}

func (g *gauge) take() float64 {
	g.fresh.Store(false)
	return math.Float64frombits(g.share.Load())
}

// SetProgress records the share of the current split, or of a reducer's input,
// that has been read.
func (a *Attempt) SetProgress(share float64) { a.set(a.stepStart + a.stepSize*min(max(share, 0), 1)) }

// Report returns the attempt's state. It may be called while the attempt runs.
func (a *Attempt) Report(stage protocol.Stage) protocol.Report {
	t, c := a.peek(), a.Env.Counters()
	add := func(name string, n int64) { c.Add(task.TaskGroup, name, n) }
	read, written := a.meter.Total()
	if a.Attempt.Kind == plan.MapTask {
		add("MAP_INPUT_RECORDS", t.MapIn)
		add("MAP_OUTPUT_RECORDS", t.MapOut)
		c.Add(task.InputGroup, "BYTES_READ", read)
	} else {
		add("REDUCE_INPUT_GROUPS", t.Groups)
		add("REDUCE_INPUT_RECORDS", t.ReduceIn)
		add("REDUCE_OUTPUT_RECORDS", t.ReduceOut)
	}
	if a.Attempt.Kind == plan.MapTask && a.Job.Settings.Reduces > 0 {
		add("MAP_OUTPUT_BYTES", t.MapBytes)
		add("COMBINE_INPUT_RECORDS", t.CombineIn)
		add("COMBINE_OUTPUT_RECORDS", t.CombineOut)
		add("SPILLED_RECORDS", t.MapOut-t.CombineIn+t.CombineOut)
	} else {
		add("SPILLED_RECORDS", t.ReduceIn) // Hadoop counts reading them back too
		c.Add(task.OutputGroup, "BYTES_WRITTEN", written)
	}
	for scheme, traffic := range a.meter.Schemes {
		c.Add(task.FileSystemGroup, strings.ToUpper(scheme)+"_BYTES_READ", traffic.Read.Load())
		c.Add(task.FileSystemGroup, strings.ToUpper(scheme)+"_BYTES_WRITTEN", traffic.Written.Load())
	}
	activity := a.meter.Activity() + a.diskMeter.Activity()
	for _, values := range c {
		for _, n := range values {
			activity += n
		}
	}
	return protocol.Report{
		Attempt:  a.Attempt,
		Stage:    stage,
		Progress: a.take(),
		Activity: activity,
		Status:   report.Clip(a.Env.Status(), 1000),
		Counters: c,
	}
}
