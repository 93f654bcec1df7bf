package schedule

import (
	"slices"
	"time"
)

// A queue is the tasks of one stage that wait for a worker. A task stays in its
// lists after it starts, to be dropped when it reaches the front: that keeps the
// work per event flat.
type queue struct {
	size   int
	onHost map[string]int // how many have their input there
	since  time.Duration  // when one last started, or the first came

	avoiding []*task // those that keep away from a node
	retries  []*task // go before new tasks, so that a job that must fail does so early
	byHost   map[string][]*task
	rest     []*task
}

func (q *queue) push(t *task, now time.Duration) {
	if t.queued {
		return
	}
	if q.size == 0 {
		q.since = now
	}
	if q.onHost == nil {
		q.onHost, q.byHost = map[string]int{}, map[string][]*task{}
	}
	t.queued = true
	q.size++
	for _, host := range t.hosts {
		q.onHost[host]++
	}
	switch {
	case t.avoid != "":
		q.avoiding = append(q.avoiding, t)
	case t.failures > 0:
		q.retries = append(q.retries, t)
	default:
		q.rest = append(q.rest, t)
		for _, host := range t.hosts {
			q.byHost[host] = append(q.byHost[host], t)
		}
	}
}

func (q *queue) remove(t *task) {
	if !t.queued {
		return
	}
	t.queued = false
	q.size--
	for _, host := range t.hosts {
		q.onHost[host]--
		if q.onHost[host] == 0 {
			delete(q.onHost, host)
		}
	}
	if t.avoid != "" {
		t.avoid = ""
		i := slices.Index(q.avoiding, t)
		q.avoiding = slices.Delete(q.avoiding, i, i+1)
	}
}

// pick returns the best task for a worker, or nil.
func (q *queue) pick(w *worker) *task {
	for _, t := range q.avoiding {
		if t.avoid != w.Node {
			return t
		}
	}
	if t := front(&q.retries); t != nil {
		return t
	}
	if local := q.byHost[w.Host]; len(local) > 0 {
		t := front(&local)
		q.byHost[w.Host] = local
		if t != nil {
			return t
		}
	}
	return front(&q.rest)
}

func front(list *[]*task) *task {
	for ; len(*list) > 0; *list = (*list)[1:] {
		if t := (*list)[0]; t.queued && t.avoid == "" {
			return t
		}
	}
	return nil
}

// stopAvoiding lets tasks that have waited long enough for another node run anywhere.
func (q *queue) stopAvoiding(now time.Duration) {
	for _, t := range slices.Clone(q.avoiding) {
		if now >= t.avoidUntil {
			q.remove(t)
			q.push(t, now)
		}
	}
}
