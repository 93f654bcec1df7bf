package schedule

import (
	"slices"
	"time"

	"github.com/gomr-project/gomr/internal/engine/plan"
)

type task struct {
	index    int
	hosts    []string
	queued   bool // it waits for a worker, perhaps as a speculative copy
	settled  bool // done or skipped
	running  []*attempt
	granted  *attempt
	started  int
	failures int
	losses   int

	won    bool // some attempt has succeeded, though its output may be lost
	winner plan.Attempt
	store  string

	avoid      string // a node to keep away from, until avoidUntil
	avoidUntil time.Duration
}

// A phase is all tasks of one kind, and the queues of those that wait. A task
// stays in its queues after it starts, to be dropped when it reaches the front:
// that keeps the work per event flat.
type phase struct {
	plan.Phase
	kind  plan.Kind
	tasks []task

	any    []*task
	byHost map[string][]*task
	picky  []*task // those that avoid a node; always few

	queued, running  int
	queuedOn         map[string]int
	settled, skipped int
	wins             int
	winTime          time.Duration
}

func newPhase(kind plan.Kind, settings plan.Phase, n int) *phase {
	p := &phase{
		Phase:    settings,
		kind:     kind,
		tasks:    make([]task, n),
		byHost:   map[string][]*task{},
		queuedOn: map[string]int{},
	}
	for i := range p.tasks {
		p.tasks[i].index = i
	}
	return p
}

func (p *phase) done() bool { return p.settled == len(p.tasks) }

// startable returns how many waiting tasks may start now.
func (p *phase) startable() int {
	if p.Limit == 0 {
		return p.queued
	}
	return min(p.queued, p.Limit-p.running)
}

func (p *phase) enqueue(t *task) {
	if t.queued {
		return
	}
	t.queued = true
	p.queued++
	for _, host := range t.hosts {
		p.queuedOn[host]++
	}
	if t.avoid != "" {
		p.picky = append(p.picky, t)
		return
	}
	p.any = append(p.any, t)
	for _, host := range t.hosts {
		p.byHost[host] = append(p.byHost[host], t)
	}
}

func (p *phase) dequeue(t *task) {
	if !t.queued {
		return
	}
	t.queued = false
	p.queued--
	for _, host := range t.hosts {
		p.queuedOn[host]--
		if p.queuedOn[host] == 0 {
			delete(p.queuedOn, host)
		}
	}
	if t.avoid != "" {
		t.avoid = ""
		p.picky = slices.DeleteFunc(p.picky, func(other *task) bool { return other == t })
	}
}

// pick returns the best waiting task for a worker, or nil.
func (p *phase) pick(w *worker) *task {
	for _, t := range p.picky {
		if t.avoid != w.Node {
			return t
		}
	}
	if local := p.byHost[w.Host]; len(local) > 0 {
		t := front(&local)
		p.byHost[w.Host] = local
		if t != nil {
			return t
		}
	}
	return front(&p.any)
}

func front(queue *[]*task) *task {
	for ; len(*queue) > 0; *queue = (*queue)[1:] {
		if t := (*queue)[0]; t.queued && t.avoid == "" {
			return t
		}
	}
	return nil
}

// relent lets tasks that have waited long enough for another node run anywhere.
func (p *phase) relent(now time.Duration) {
	for _, t := range slices.Clone(p.picky) {
		if now >= t.avoidUntil {
			p.dequeue(t)
			p.enqueue(t)
		}
	}
}
