package master

import (
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/gomr-project/gomr/internal/engine/journal"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/schedule"
	"github.com/gomr-project/gomr/task"
)

// A taskTable is a job's stages, and the record of each task that is settled.
type taskTable struct {
	stages  []*stage
	byKind  [2][]*stage
	records [2][]*journal.Record // by kind and task
	lost    map[*journal.Record]bool
	unsaved []*journal.Record
	names   map[[2]string]*[2]string // of counters, for the records to share

	arrivals []*journal.Record // of stages that write edges, in the order in which they came
	stores   []protocol.Store  // it only grows, so workers are sent each once
	storeIDs map[protocol.Store]int
}

type stage struct {
	*plan.Stage
	parents     []int
	done        int // its tasks that are settled, and not lost
	counters    task.Counters
	mostRecords int64
	start, end  time.Time

	sources map[int][]protocol.Source // by edge; nil when out of date
}

func (st *stage) whole() bool { return st.done == len(st.Tasks) }

// slot returns an edge's place among the stage's Outputs.
func (st *stage) slot(edge int) int {
	return slices.IndexFunc(st.Outputs, func(e plan.Edge) bool { return e.ID == edge })
}

func newTaskTable() *taskTable {
	return &taskTable{
		lost:     map[*journal.Record]bool{},
		names:    map[[2]string]*[2]string{},
		storeIDs: map[protocol.Store]int{},
	}
}

// add adds a stage, and returns what the scheduler needs of it.
func (t *taskTable) add(p *plan.Stage) schedule.Stage {
	p.First = len(t.records[p.Kind])
	st := &stage{Stage: p, counters: task.Counters{}}
	for _, in := range p.Inputs {
		st.parents = append(st.parents, in.From...)
	}
	slices.Sort(st.parents)
	st.parents = slices.Compact(st.parents)
	t.stages = append(t.stages, st)
	t.byKind[p.Kind] = append(t.byKind[p.Kind], st)
	t.records[p.Kind] = append(t.records[p.Kind], make([]*journal.Record, len(p.Tasks))...)

	spec := schedule.Stage{Kind: p.Kind, Parents: st.parents, Writes: len(p.Outputs) > 0}
	for _, input := range p.Tasks {
		spec.Hosts = append(spec.Hosts, input.Hosts)
	}
	return spec
}

func (t *taskTable) has(id plan.Attempt) bool { return id.Task < len(t.records[id.Kind]) }

// task returns an attempt's stage and input.
func (t *taskTable) task(id plan.Attempt) (*stage, plan.Task) {
	stages := t.byKind[id.Kind]
	i := sort.Search(len(stages), func(i int) bool { return stages[i].First+len(stages[i].Tasks) > id.Task })
	return stages[i], stages[i].Tasks[id.Task-stages[i].First]
}

func (t *taskTable) recordsOf(st *stage) []*journal.Record {
	return t.records[st.Kind][st.First:][:len(st.Tasks)]
}

// all returns the records of the settled tasks, maps first.
func (t *taskTable) all() []*journal.Record {
	return slices.DeleteFunc(slices.Concat(t.records[:]...), func(r *journal.Record) bool { return r == nil })
}

// name returns such as "map 3 of 40".
func (t *taskTable) name(id plan.Attempt) string {
	st, _ := t.task(id)
	if st.Steps == nil {
		return fmt.Sprintf("%s %d of %d", id.Kind, id.Task+1, len(st.Tasks))
	}
	return fmt.Sprintf("task %d of %d in stage %d (%s)", id.Task-st.First+1, len(st.Tasks), st.ID+1, st.Name)
}

// settle makes r its task's record, in place of any earlier one.
func (t *taskTable) settle(r *journal.Record) {
	for i, c := range r.Counts {
		if t.names[*c.Name] == nil {
			t.names[*c.Name] = c.Name
		}
		r.Counts[i].Name = t.names[*c.Name]
	}
	st, _ := t.task(r.Attempt)
	place := &t.records[r.Attempt.Kind][r.Attempt.Task]
	old := *place
	if old != nil {
		old.AddTo(st.counters, -1)
	}
	if old == nil || t.lost[old] {
		st.done++
	}
	delete(t.lost, old)
	*place = r
	r.AddTo(st.counters, 1)
	st.mostRecords = max(st.mostRecords, inputRecords(r.Counters()))
	st.sources = nil
	if len(st.Outputs) > 0 {
		t.arrivals = append(t.arrivals, r)
	}
}

// lose keeps the task's record, which stands unless the task runs again.
func (t *taskTable) lose(id plan.Attempt) {
	st, _ := t.task(id)
	t.lost[t.records[id.Kind][id.Task]] = true
	st.done--
	st.sources = nil
}

// written returns what each task of a finished stage wrote to each of its Outputs.
func (t *taskTable) written(st *stage) [][]plan.Written {
	all := make([][]plan.Written, len(st.Tasks))
	for i, r := range t.recordsOf(st) {
		all[i] = r.Written
		if r.Skipped != nil {
			all[i] = make([]plan.Written, len(st.Outputs))
		}
	}
	return all
}

// source says where a settled task's records of the stage's output in that slot are.
func (t *taskTable) source(r *journal.Record, slot int) protocol.Source {
	if r.Skipped != nil {
		return protocol.Source{Attempt: r.Attempt}
	}
	id, ok := t.storeIDs[r.Store]
	if !ok {
		id = len(t.stores)
		t.storeIDs[r.Store] = id
		t.stores = append(t.stores, r.Store)
	}
	return protocol.Source{Attempt: r.Attempt, Files: r.Written[slot].Files, Store: id}
}

// sources says where each of a stage's tasks' records of an edge are.
func (t *taskTable) sources(st *stage, edge int) []protocol.Source {
	if list, ok := st.sources[edge]; ok {
		return list
	}
	list, slot := make([]protocol.Source, len(st.Tasks)), st.slot(edge)
	for i, r := range t.recordsOf(st) {
		if r == nil || t.lost[r] {
			list[i] = protocol.Source{Attempt: plan.Attempt{Kind: st.Kind, Task: st.First + i}, Pending: true}
		} else {
			list[i] = t.source(r, slot)
		}
	}
	if st.sources == nil {
		st.sources = map[int][]protocol.Source{}
	}
	st.sources[edge] = list
	return list
}

// feeds returns what a task of a stage reads of other tasks' output.
func (t *taskTable) feeds(st *stage, input plan.Task) []protocol.Feed {
	var feeds []protocol.Feed
	for i, in := range st.Inputs {
		var sources []protocol.Source
		for _, id := range in.From {
			list := t.sources(t.stages[id], in.Edge)
			if sources == nil {
				sources = slices.Clip(list) // every reducer of a plain job shares this
			} else {
				sources = append(sources, list...)
			}
		}
		read := input.Reads[i]
		sources = sources[read.Writers.Start:read.Writers.End]
		feeds = append(feeds, protocol.Feed{Edge: in.Edge, Parts: read.Parts, Sources: sources})
	}
	return feeds
}

// updates returns what a stage's attempts need to know of the arrivals from that one on.
func (t *taskTable) updates(st *stage, from int) []protocol.Feed {
	var feeds []protocol.Feed
	for _, in := range st.Inputs {
		feed := protocol.Feed{Edge: in.Edge}
		for _, r := range t.arrivals[from:] {
			if writer, _ := t.task(r.Attempt); slices.Contains(in.From, writer.ID) {
				feed.Sources = append(feed.Sources, t.source(r, writer.slot(in.Edge)))
			}
		}
		if feed.Sources != nil {
			feeds = append(feeds, feed)
		}
	}
	return feeds
}

func inputRecords(c task.Counters) int64 {
	return c.Get(task.TaskGroup, "MAP_INPUT_RECORDS") + c.Get(task.TaskGroup, "REDUCE_INPUT_RECORDS")
}

func describe(t plan.Task) string {
	if len(t.Splits) == 1 {
		return t.Splits[0].String()
	}
	return fmt.Sprintf("%d splits, from %s to %s", len(t.Splits), t.Splits[0], t.Splits[len(t.Splits)-1])
}
