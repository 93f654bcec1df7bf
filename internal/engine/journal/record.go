package journal

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/report"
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
}

// A Count is a counter's value. A list of them, with shared names, is a
// fraction of the size of a task.Counters, and a master may hold 100,000.
type Count struct {
	Name  *[2]string // the group and the counter
	Value int64
}

// Counts returns counters as a list.
func Counts(c task.Counters) []Count {
	var counts []Count
	for group, values := range c {
		for name, n := range values {
			counts = append(counts, Count{&[2]string{group, name}, n})
		}
	}
	return counts
}

// Counters returns the task's counters.
func (r *Record) Counters() task.Counters {
	c := task.Counters{}
	r.AddTo(c, 1)
	return c
}

// AddTo adds the task's counters to c, or with a sign of -1 takes them away.
func (r *Record) AddTo(c task.Counters, sign int64) {
	for _, n := range r.Counts {
		c.Add(n.Name[0], n.Name[1], sign*n.Value)
	}
}

// Latest returns each task's last record, maps first.
func Latest(records []*Record) []*Record {
	byTask := map[plan.Attempt]*Record{}
	for _, r := range records {
		byTask[plan.Attempt{Kind: r.Attempt.Kind, Task: r.Attempt.Task}] = r
	}
	return slices.SortedFunc(maps.Values(byTask), func(a, b *Record) int {
		return cmp.Or(cmp.Compare(a.Attempt.Kind, b.Attempt.Kind), cmp.Compare(a.Attempt.Task, b.Attempt.Task))
	})
}

// Winners returns what the records' tasks wrote.
func Winners(records []*Record) []commit.Winner {
	winners := make([]commit.Winner, len(records))
	for i, r := range records {
		winners[i] = commit.Winner{Attempt: r.Attempt, Message: r.Message}
	}
	return winners
}
