package attempt

import (
	"strings"

	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/engine/tally"
	"github.com/gomr-project/gomr/task"
)

// Heartbeat returns the state of an attempt that may be running.
func (a *Attempt) Heartbeat() protocol.Report {
	r := a.report(protocol.Working, (*tally.Counter).Recent)
	a.mu.Lock()
	defer a.mu.Unlock()
	r.Complaints, a.complaints = a.complaints, nil
	return r
}

// Report returns the state of an attempt whose Run has ended.
func (a *Attempt) Report(state protocol.State) protocol.Report {
	return a.report(state, (*tally.Counter).Value)
}

func (a *Attempt) report(state protocol.State, value func(*tally.Counter) int64) protocol.Report {
	c := a.counters(value)
	activity := a.meter.Activity() + a.diskMeter.Activity()
	for _, values := range c {
		for _, n := range values {
			activity += n
		}
	}
	return protocol.Report{
		Attempt:  a.as.Attempt,
		State:    state,
		Progress: a.tally.Progress.Read(),
		Activity: activity,
		Status:   report.Clip(a.env.Status(), 1000),
		Counters: c,
		Enlisted: a.commit.Enlisted(),
		Fetched:  a.fetched.Load(),
	}
}

// counters returns the user's counters, and those that Hadoop has for such a task.
func (a *Attempt) counters(value func(*tally.Counter) int64) task.Counters {
	t, c := &a.tally, a.env.Counters()
	add := func(name string, counter *tally.Counter) int64 {
		n := value(counter)
		c.Add(task.TaskGroup, name, n)
		return n
	}
	read, written := a.meter.Total()
	shuffles, inFlow := len(a.collectors) > 0, a.as.Stage.Steps != nil
	var mapOut, spilled int64
	if a.as.Attempt.Kind == plan.MapTask || shuffles {
		mapOut = add("MAP_OUTPUT_RECORDS", &t.MapOut)
	}
	if a.as.Attempt.Kind == plan.MapTask {
		add("MAP_INPUT_RECORDS", &t.MapIn)
		c.Add(task.InputGroup, "BYTES_READ", read)
	} else {
		add("REDUCE_INPUT_GROUPS", &t.Groups)
		spilled = add("REDUCE_INPUT_RECORDS", &t.ReduceIn) // Hadoop counts reading them back too
	}
	if a.as.Attempt.Kind == plan.ReduceTask || inFlow {
		add("REDUCE_OUTPUT_RECORDS", &t.ReduceOut)
	}
	if shuffles {
		add("MAP_OUTPUT_BYTES", &t.MapBytes)
		spilled += mapOut - add("COMBINE_INPUT_RECORDS", &t.CombineIn) + add("COMBINE_OUTPUT_RECORDS", &t.CombineOut)
	}
	c.Add(task.TaskGroup, "SPILLED_RECORDS", spilled)
	if !shuffles || inFlow {
		c.Add(task.OutputGroup, "BYTES_WRITTEN", written)
	}
	for scheme, traffic := range a.meter.Schemes {
		c.Add(task.FileSystemGroup, strings.ToUpper(scheme)+"_BYTES_READ", traffic.Read.Load())
		c.Add(task.FileSystemGroup, strings.ToUpper(scheme)+"_BYTES_WRITTEN", traffic.Written.Load())
	}
	return c
}
