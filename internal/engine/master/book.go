package master

import (
	"cmp"
	"fmt"
	"time"

	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/engine/schedule"
	"github.com/gomr-project/gomr/task"
)

// A Record is a settled task: all that the job needs of it from then on.
type Record struct {
	protocol.Result
	Attempt    plan.Attempt
	Skipped    *report.Failure // if it never succeeded
	StoreID    string
	Store      protocol.Store
	Node       string
	Worker     string
	Start, End time.Time
	Counts     []Count

	undone bool // its map output is lost
}

// A Count is a counter's value. A list of them, with shared names, is a
// fraction of the size of a task.Counters, and a master may hold 100,000.
type Count struct {
	Name  *[2]string // the group and the counter
	Value int64
}

// Counters returns the task's counters.
func (r *Record) Counters() task.Counters {
	c := task.Counters{}
	r.addTo(c, 1)
	return c
}

func (r *Record) addTo(c task.Counters, sign int64) {
	for _, n := range r.Counts {
		c.Add(n.Name[0], n.Name[1], sign*n.Value)
	}
}

// A run is an attempt that this master started.
type run struct {
	report.Attempt
	id       plan.Attempt
	storeID  string
	store    protocol.Store
	activity int64
	counters task.Counters
	result   protocol.Result
}

func (r *run) update(from *protocol.Report) {
	r.activity, r.Progress, r.Status, r.counters = from.Activity, from.Progress, from.Status, from.Counters
	r.Records = inputRecords(from.Counters)
}

func inputRecords(c task.Counters) int64 {
	return c.Get(task.TaskGroup, "MAP_INPUT_RECORDS") + c.Get(task.TaskGroup, "REDUCE_INPUT_RECORDS")
}

func (r *run) fail(f *report.Failure) {
	f.Attempt = r.Name
	r.Failure = f
}

// A book is the record of a job's attempts and tasks.
type book struct {
	plan        *plan.Plan
	runs        []*run
	byID        map[plan.Attempt]*run
	running     map[*run]bool
	tasks       [2][]*Record
	done        [2]int
	unsaved     []*Record
	totals      task.Counters
	names       map[[2]string]*[2]string
	lastMissing *report.Failure

	stores  []protocol.Store // with sources, what reducers get; nil when out of date
	sources []protocol.Source
}

func newBook(p *plan.Plan) *book {
	return &book{
		plan: p, byID: map[plan.Attempt]*run{}, running: map[*run]bool{}, totals: task.Counters{},
		names: map[[2]string]*[2]string{},
		tasks: [2][]*Record{make([]*Record, len(p.Maps)), make([]*Record, p.Settings.Reduces)},
	}
}

// records yields the settled tasks, maps first.
func (b *book) records(yield func(*Record) bool) {
	for _, records := range b.tasks {
		for _, r := range records {
			if r != nil && !yield(r) {
				return
			}
		}
	}
}

func (b *book) files() commit.Files {
	files := commit.Files{}
	for r := range b.records {
		if len(r.Outputs) > 0 {
			files[r.Attempt] = r.Outputs
		}
	}
	return files
}

func (b *book) assign(id plan.Attempt) *protocol.Assignment {
	if id.Kind == plan.MapTask {
		return &protocol.Assignment{Attempt: id, Splits: b.plan.Maps[id.Task].Splits}
	}
	if b.sources == nil {
		index := map[protocol.Store]int{}
		for _, r := range b.tasks[plan.MapTask] {
			if r.Skipped != nil {
				continue
			}
			if _, ok := index[r.Store]; !ok {
				index[r.Store], b.stores = len(b.stores), append(b.stores, r.Store)
			}
			b.sources = append(b.sources, protocol.Source{Attempt: r.Attempt, Files: r.Files, Store: index[r.Store]})
		}
	}
	return &protocol.Assignment{Attempt: id, Stores: b.stores, Sources: b.sources}
}

// count adds to one of Hadoop's job counters, whose names end in the kind.
func (b *book) count(prefix string, kind plan.Kind, n int64) {
	b.totals.Add(task.JobGroup, prefix+[...]string{"_MAPS", "_REDUCES"}[kind], n)
}

func (b *book) begin(id plan.Attempt, w *worker) *run {
	r := &run{
		id:      id,
		storeID: w.Store,
		Attempt: report.Attempt{
			Name:   id.String(),
			Node:   w.Node,
			Worker: w.ID,
			Logs:   w.Logs,
			State:  "running",
			Start:  time.Now(),
		},
	}
	b.runs, b.byID[id], b.running[r] = append(b.runs, r), r, true
	b.count("TOTAL_LAUNCHED", id.Kind, 1)
	if id.Kind == plan.MapTask {
		for _, host := range b.plan.Maps[id.Task].Hosts {
			if host == w.Host {
				b.count("DATA_LOCAL", id.Kind, 1)
				break
			}
		}
	}
	return r
}

func (b *book) end(id plan.Attempt, outcome schedule.Outcome) *run {
	r := b.byID[id]
	delete(b.running, r)
	r.State, r.End = outcome.String(), time.Now()
	b.count("MILLIS", id.Kind, r.End.Sub(r.Start).Milliseconds())
	switch outcome {
	case schedule.Succeeded:
		record := &Record{
			Result:  r.result,
			Attempt: id,
			StoreID: r.storeID,
			Store:   r.store,
			Node:    r.Node,
			Worker:  r.Worker,
			Start:   r.Start,
			End:     r.End,
		}
		for group, values := range r.counters {
			for name, n := range values {
				record.Counts = append(record.Counts, Count{&[2]string{group, name}, n})
			}
		}
		r.Progress = 1
		b.settle(record)
		b.unsaved = append(b.unsaved, record)
	case schedule.Killed:
		b.count("NUM_KILLED", id.Kind, 1)
	case schedule.TimedOut:
		r.fail(&report.Failure{
			Cause: fmt.Sprintf("no progress for %s: if the work is just slow, call Progress or raise mapreduce.task.timeout",
				b.plan.Settings.Timeout),
		})
		fallthrough
	case schedule.Errored:
		b.count("NUM_FAILED", id.Kind, 1)
	}
	if r.Failure != nil && id.Kind == plan.MapTask {
		r.Failure.Input = cmp.Or(r.Failure.Input, describe(b.plan.Maps[id.Task]))
	}
	r.counters, r.result = nil, protocol.Result{}
	return r
}

func describe(m plan.Map) string {
	if len(m.Splits) == 1 {
		return m.Splits[0].String()
	}
	return fmt.Sprintf("%d splits, from %s to %s", len(m.Splits), m.Splits[0], m.Splits[len(m.Splits)-1])
}

// settle makes r its task's record, in place of any earlier one.
func (b *book) settle(r *Record) {
	for i, c := range r.Counts {
		if b.names[*c.Name] == nil {
			b.names[*c.Name] = c.Name
		}
		r.Counts[i].Name = b.names[*c.Name]
	}
	kind := r.Attempt.Kind
	old := b.tasks[kind][r.Attempt.Task]
	if old != nil {
		old.addTo(b.totals, -1)
	}
	if old == nil || old.undone {
		b.done[kind]++
	}
	b.tasks[kind][r.Attempt.Task] = r
	r.addTo(b.totals, 1)
	if kind == plan.MapTask {
		b.stores, b.sources = nil, nil
	}
}

// undo keeps the map's record, which stands if no reducer needs the map again.
func (b *book) undo(id plan.Attempt) {
	b.tasks[plan.MapTask][id.Task].undone = true
	b.done[plan.MapTask]--
}

func (b *book) skip(id plan.Attempt) {
	failure := *b.byID[id].Failure
	failure.Summary = b.name(id)
	if id.Kind == plan.MapTask {
		failure.Summary += ", which reads " + describe(b.plan.Maps[id.Task])
	}
	record := &Record{Attempt: id, Skipped: &failure}
	b.settle(record)
	b.unsaved = append(b.unsaved, record)
}

func (b *book) name(id plan.Attempt) string {
	return fmt.Sprintf("%s %d of %d", id.Kind, id.Task+1, len(b.tasks[id.Kind]))
}
