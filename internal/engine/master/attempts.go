package master

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/gomr-project/gomr/internal/engine/journal"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/engine/schedule"
	"github.com/gomr-project/gomr/task"
)

// A run is an attempt that this master started.
type run struct {
	report.Attempt
	id       plan.Attempt
	storeID  string
	store    protocol.Store
	activity int64
	counters task.Counters
	result   protocol.Result
	fetched  bool
	heardOf  int // how many of the task table's arrivals it has been told of
}

func (r *run) update(from *protocol.Report) {
	r.activity = from.Activity
	r.Progress = from.Progress
	r.Status = from.Status
	r.counters = from.Counters
	r.Records = inputRecords(from.Counters)
}

func (r *run) fail(f *report.Failure) {
	f.Attempt = r.Name
	r.Failure = f
}

// record returns the record of a run that has just succeeded.
func (r *run) record() *journal.Record {
	return &journal.Record{
		Result:  r.result,
		Attempt: r.id,
		StoreID: r.storeID,
		Store:   r.store,
		Node:    r.Node,
		Worker:  r.Worker,
		Start:   r.Start,
		End:     time.Now(),
		Counts:  journal.Counts(r.counters),
	}
}

// An attemptLog is the attempts that this master started, and what went wrong.
type attemptLog struct {
	runs     []*run
	byID     map[plan.Attempt]*run
	running  map[*run]bool
	counters task.Counters // Hadoop's job counters
	enlisted []int         // the outputs whose writers have enlisted a committer

	firstFailed  *run
	fetchFailure report.Failure // the latest
	startFailure report.Failure // the latest
}

func newAttemptLog() *attemptLog {
	return &attemptLog{byID: map[plan.Attempt]*run{}, running: map[*run]bool{}, counters: task.Counters{}}
}

// count adds to one of Hadoop's job counters, whose names end in the kind.
func (l *attemptLog) count(prefix string, kind plan.Kind, n int64) {
	l.counters.Add(task.JobGroup, prefix+[...]string{"_MAPS", "_REDUCES"}[kind], n)
}

func (l *attemptLog) noteEnlisted(outputs []int) {
	for _, output := range outputs {
		if !slices.Contains(l.enlisted, output) {
			l.enlisted = append(l.enlisted, output)
		}
	}
}

func (l *attemptLog) begin(id plan.Attempt, w *worker, input plan.Task) *run {
	r := &run{id: id, storeID: w.Store, fetched: len(input.Reads) == 0}
	r.Attempt = report.Attempt{
		Name:   id.String(),
		Node:   w.Node,
		Worker: w.ID,
		Logs:   w.Logs,
		State:  "running",
		Start:  time.Now(),
	}
	l.runs = append(l.runs, r)
	l.byID[id] = r
	l.running[r] = true
	l.count("TOTAL_LAUNCHED", id.Kind, 1)
	if slices.Contains(input.Hosts, w.Host) {
		l.count("DATA_LOCAL", id.Kind, 1)
	}
	return r
}

func (l *attemptLog) end(r *run, outcome schedule.Outcome, input plan.Task, timeout time.Duration) {
	delete(l.running, r)
	r.State, r.End = outcome.String(), time.Now()
	r.counters, r.result = nil, protocol.Result{}
	l.count("MILLIS", r.id.Kind, r.End.Sub(r.Start).Milliseconds())
	switch outcome {
	case schedule.Succeeded:
		r.Progress = 1
	case schedule.Killed:
		l.count("NUM_KILLED", r.id.Kind, 1)
	case schedule.TimedOut:
		const advice = "if the work is just slow, call Progress or raise mapreduce.task.timeout"
		r.fail(&report.Failure{Cause: fmt.Sprintf("no progress for %s: %s", timeout, advice)})
		fallthrough
	case schedule.Errored:
		l.count("NUM_FAILED", r.id.Kind, 1)
		l.firstFailed = cmp.Or(l.firstFailed, r)
	}
	if r.Failure != nil && len(input.Splits) > 0 {
		r.Failure.Input = cmp.Or(r.Failure.Input, describe(input))
	}
}
