package schedule

import (
	"container/heap"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/gomr-project/gomr/internal/engine/plan"
)

// A world is a simulated cluster around the real Scheduler. It checks the
// Scheduler's promises as it carries out its actions.
type world struct {
	t      *testing.T
	rng    *rand.Rand
	conf   Config
	s      *Scheduler
	room   int     // containers that the queue has room for
	faults float64 // the chance that an attempt meets one
	sized  bool    // maps and reducers need different containers

	now     time.Duration
	queue   timeline
	seq     int
	events  int
	asked   int
	running [2]int
	workers map[string]*simWorker
	stores  map[string]int // a store's generation; output of an older one is gone
	banned  map[string]bool
	granted map[[2]int]plan.Attempt
	winners map[[2]int]output
	skipped map[[2]int]bool
	started map[plan.Attempt]string
	end     *End
}

type simWorker struct {
	Worker
	attempt *plan.Attempt
}

type output struct {
	attempt    plan.Attempt
	store      string
	generation int
}

type timed struct {
	at  time.Duration
	seq int
	f   func()
}

type timeline []timed

func (q timeline) Len() int      { return len(q) }
func (q timeline) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *timeline) Push(x any)   { *q = append(*q, x.(timed)) }
func (q timeline) Less(i, j int) bool {
	return q[i].at < q[j].at || q[i].at == q[j].at && q[i].seq < q[j].seq
}

func (q *timeline) Pop() any {
	x := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return x
}

func key(a plan.Attempt) [2]int { return [2]int{int(a.Kind), a.Task} }

func (w *world) after(limit time.Duration, f func()) {
	w.seq++
	heap.Push(&w.queue, timed{w.now + time.Duration(w.rng.Int64N(int64(limit))), w.seq, f})
}

// send delivers an event late, and sometimes twice.
func (w *world) send(e Event) {
	w.after(200*time.Millisecond, func() { w.step(e) })
	if w.rng.Float64() < w.faults {
		w.after(5*time.Second, func() { w.step(e) })
	}
}

func (w *world) step(e Event) {
	w.events++
	for _, action := range w.s.Step(w.now, e) {
		if w.end != nil {
			w.t.Fatalf("%#v after End", action)
		}
		switch a := action.(type) {
		case Start:
			w.start(a)
		case Grant:
			if other, ok := w.granted[key(a.Attempt)]; ok {
				w.t.Fatalf("%v and %v may both commit", other, a.Attempt)
			}
			w.granted[key(a.Attempt)] = a.Attempt
			if w.rng.Float64() < w.faults/4 {
				w.send(Left{a.Worker, false})
			} else {
				w.send(Committed{a.Attempt})
			}
		case Ended:
			w.ended(a)
		case Undone:
			delete(w.winners, key(a.Attempt))
		case Skipped:
			w.skipped[key(a.Attempt)] = true
		case Stop:
			w.stores[a.Worker]++
			delete(w.workers, a.Worker)
		case Ban:
			w.banned[a.Node] = !a.Lift
		case End:
			w.end = &a
		}
	}
}

func (w *world) ended(e Ended) {
	k, worker := key(e.Attempt), w.workers[w.started[e.Attempt]]
	worker.attempt = nil
	w.running[e.Attempt.Kind]--
	granted, ok := w.granted[k]
	if ok = ok && granted == e.Attempt; ok {
		delete(w.granted, k)
	}
	if e.Outcome == Succeeded {
		if other, twice := w.winners[k]; twice || !ok || w.skipped[k] {
			w.t.Fatalf("%v committed; granted %v, earlier winner %v", e.Attempt, ok, other)
		}
		w.winners[k] = output{e.Attempt, worker.Store, w.stores[worker.Store]}
	}
}

func (w *world) start(a Start) {
	worker := w.workers[a.Worker]
	if _, again := w.started[a.Attempt]; again || worker == nil || worker.attempt != nil || !worker.Runs[a.Attempt.Kind] {
		w.t.Fatalf("bad start %+v on %+v", a, worker)
	}
	w.started[a.Attempt], worker.attempt = a.Worker, &a.Attempt
	w.running[a.Attempt.Kind]++
	if w.running[a.Attempt.Kind] == w.conf.Settings.Phases[a.Attempt.Kind].Limit+1 && w.running[a.Attempt.Kind] > 1 {
		w.t.Fatalf("%v passes the limit", a.Attempt)
	}
	var inputs []output
	if a.Attempt.Kind == plan.ReduceTask && w.faults > 0 {
		for i := range w.conf.Hosts {
			out, ok := w.winners[[2]int{0, i}]
			if !ok && !w.skipped[[2]int{0, i}] {
				w.t.Fatalf("%v started without map %d", a.Attempt, i)
			}
			inputs = append(inputs, out)
		}
	}
	took, event := 10*time.Second, Event(Finished{a.Attempt})
	if w.rng.Float64() < w.faults {
		switch w.rng.IntN(6) {
		case 0:
			event = Failed{a.Attempt}
		case 1:
			event = Left{a.Worker, w.rng.IntN(2) == 0}
		case 2:
			return // it hangs
		case 3:
			took *= 10
		case 4:
			w.stores[worker.Store]++ // silently
		case 5:
			w.stores[worker.Store]++
			w.send(StoreLost{worker.Store})
			event = Left{a.Worker, false}
		}
	}
	w.after(took, func() {
		missing := Missing{Attempt: a.Attempt}
		for _, in := range inputs {
			if w.stores[in.store] != in.generation {
				missing.Maps = append(missing.Maps, in.attempt)
			}
		}
		if missing.Maps != nil {
			event = missing
		}
		w.send(Progressed{a.Attempt, 0.5})
		w.send(event)
	})
}

// tick also plays the ResourceManager.
func (w *world) tick() {
	w.step(Tick{})
	kind, n, _ := w.s.Demand()
	for ; w.asked < n && len(w.workers)+w.asked < w.room; w.asked++ {
		w.after(2*time.Second, func() {
			w.asked--
			node := fmt.Sprint("n", w.rng.IntN(w.conf.Nodes))
			if w.banned[node] {
				return
			}
			worker := Worker{
				ID:    fmt.Sprint("w", w.events, ".", w.seq),
				Node:  node,
				Host:  node,
				Store: node,
				Runs:  [2]bool{!w.sized, !w.sized},
			}
			worker.Runs[kind] = true
			if w.conf.Pin {
				worker.Store = worker.ID
			}
			w.workers[worker.ID] = &simWorker{Worker: worker}
			w.step(Joined{worker})
		})
	}
	w.seq++
	heap.Push(&w.queue, timed{w.now + time.Second, w.seq, w.tick})
}

func (w *world) run() {
	w.s = New(w.conf)
	w.workers, w.stores, w.banned = map[string]*simWorker{}, map[string]int{}, map[string]bool{}
	w.granted, w.winners, w.skipped = map[[2]int]plan.Attempt{}, map[[2]int]output{}, map[[2]int]bool{}
	w.started = map[plan.Attempt]string{}
	for w.tick(); w.end == nil; {
		next := heap.Pop(&w.queue).(timed)
		if w.now = next.at; w.now > 10*time.Hour {
			w.t.Fatal("the job never ends")
		}
		next.f()
	}
	if len(w.workers) > 0 {
		w.t.Fatalf("workers leaked: %v", slices.Collect(maps.Keys(w.workers)))
	}
	if w.end.Err != nil {
		if !errors.As(w.end.Err, new(*TaskError)) || w.faults == 0 {
			w.t.Fatal(w.end.Err)
		}
		return
	}
	kind, n := 1, w.conf.Settings.Reduces
	if n == 0 {
		kind, n = 0, len(w.conf.Hosts)
	}
	for i := range n {
		if _, ok := w.winners[[2]int{kind, i}]; ok == w.skipped[[2]int{kind, i}] {
			w.t.Fatalf("task %d: committed %v, skipped the same", i, ok)
		}
	}
}

func randomHosts(rng *rand.Rand, maps, nodes int) [][]string {
	hosts := make([][]string, maps)
	for i := range hosts {
		for _, step := range []int{0, 1, 2}[:min(3, nodes)] {
			hosts[i] = append(hosts[i], fmt.Sprint("n", (i+step)%nodes))
		}
	}
	rng.Shuffle(maps, func(i, j int) { hosts[i], hosts[j] = hosts[j], hosts[i] })
	return hosts
}

func TestRandomFaults(t *testing.T) {
	const runs = 3000
	succeeded := 0
	for seed := range uint64(runs) {
		rng := rand.New(rand.NewPCG(seed, 0))
		phase := plan.Phase{Attempts: 4, FailedPercent: 50 * rng.IntN(2), Speculate: rng.IntN(2) == 0, Limit: rng.IntN(4)}
		c := Config{Nodes: 1 + rng.IntN(5), Pin: rng.IntN(4) == 0, Settings: plan.Settings{
			Reduces: rng.IntN(5), Phases: [2]plan.Phase{phase, phase}, Timeout: time.Minute, NodeFailures: 2,
			Reuse: rng.IntN(4) > 0,
		}}
		c.Hosts = randomHosts(rng, rng.IntN(20), c.Nodes)
		w := &world{
			t:      t,
			rng:    rng,
			conf:   c,
			room:   1 + rng.IntN(6),
			faults: float64(rng.IntN(4)) / 10,
			sized:  !c.Pin && rng.IntN(2) == 0,
		}
		func() {
			defer func() {
				if t.Failed() {
					t.Logf("seed %d", seed)
				}
			}()
			w.run()
		}()
		if w.end.Err == nil {
			succeeded++
		}
	}
	if succeeded < runs*9/10 || succeeded == runs {
		t.Errorf("%d of %d jobs succeeded; want most, but not all", succeeded, runs)
	}
}

func bigWorld(t *testing.T, maps int) *world {
	rng := rand.New(rand.NewPCG(1, 1))
	phase := plan.Phase{Attempts: 4, Speculate: true}
	return &world{t: t, rng: rng, room: 4000, conf: Config{Nodes: 2000, Hosts: randomHosts(rng, maps,
		2000), Settings: plan.Settings{
		Reduces: 2000, Phases: [2]plan.Phase{phase, phase}, NodeFailures: 3, Reuse: true,
	}}}
}

// Bytes allocated stand in for work, since a test must not depend on time.
func TestLargeJob(t *testing.T) {
	perEvent := func(maps int) float64 {
		var before, after runtime.MemStats
		w := bigWorld(t, maps)
		runtime.ReadMemStats(&before)
		w.run()
		runtime.ReadMemStats(&after)
		if total := after.TotalAlloc - before.TotalAlloc; total > 1<<30 {
			t.Errorf("%d maps allocated %d MB in all", maps, total>>20)
		}
		return float64(after.TotalAlloc-before.TotalAlloc) / float64(w.events)
	}
	if small, large := perEvent(10_000), perEvent(100_000); large > 1.5*small {
		t.Errorf("an event costs %.0f bytes with 100,000 maps, and %.0f with 10,000", large, small)
	}
}
