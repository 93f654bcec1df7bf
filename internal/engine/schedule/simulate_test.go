package schedule

import (
	"container/heap"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/testing/testenv"
)

// A world is a simulated cluster around the real Scheduler. It checks the
// Scheduler's promises as it carries out its actions.
type world struct {
	t      *testing.T
	rng    *rand.Rand
	conf   Config
	graph  []Stage // each is planned once its parents are done, or with upfront at once
	room   int     // containers that the queue has room for
	faults float64 // the chance that an attempt meets one
	sized  bool    // maps and reducers need different containers
	sick   sickness
	full   time.Duration // until then, only the sick node has room
	doomed bool          // the job may fail

	upfront bool
	s       *Scheduler
	now     time.Duration
	queue   timeline
	seq     int
	events  int
	asked   int

	planned  []int // the graph's stages, in the Scheduler's order
	first    []int // by the Scheduler's number: the stage's first task
	done     map[int]bool
	stageOf  [2][]int // by kind and task
	running  [2]int
	workers  map[string]*simWorker
	stores   map[string]int // a store's generation; output of an older one is gone
	banned   map[string]bool
	granted  map[taskID]plan.Attempt
	winners  map[taskID]output // those that are not lost
	won      map[taskID]bool
	skipped  map[taskID]bool
	attempts map[plan.Attempt]*simAttempt
	end      *End
}

// A sickness is what is wrong with node n0.
type sickness int

const (
	sound sickness = iota
	cannotStart
	cannotFetch
	cannotServe
	busy
	restarting  // its store is out of reach for the job's first two minutes
	partlyCut   // it cannot fetch from a fifth of the nodes
	cutBothWays // it can neither fetch nor serve
	failsTasks  // its workers start, and each attempt fails
	losesOutput // its store says that each output is gone
)

var sicknesses = map[sickness]string{
	cannotStart: "cannot start",
	cannotFetch: "cannot fetch",
	cannotServe: "cannot serve",
	busy:        "busy",
	restarting:  "restarting",
	partlyCut:   "partly cut off",
	cutBothWays: "cut off both ways",
	failsTasks:  "fails tasks",
	losesOutput: "loses output",
}

type simWorker struct {
	Worker
	attempt *simAttempt
}

type simAttempt struct {
	id      plan.Attempt
	worker  *simWorker
	missing []taskID // what it has yet to fetch
	since   time.Duration
	ended   bool
}

type taskID struct {
	kind plan.Kind
	task int
}

type output struct {
	attempt    plan.Attempt
	store      string
	node       string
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

func key(a plan.Attempt) taskID { return taskID{a.Kind, a.Task} }

func (w *world) at(when time.Duration, f func()) {
	w.seq++
	heap.Push(&w.queue, timed{when, w.seq, f})
}

func (w *world) within(limit time.Duration, f func()) {
	w.at(w.now+time.Duration(w.rng.Int64N(int64(limit))), f)
}

// send delivers an event late, and sometimes twice.
func (w *world) send(e Event) {
	w.within(200*time.Millisecond, func() { w.step(e) })
	if w.rng.Float64() < w.faults {
		w.within(5*time.Second, func() { w.step(e) })
	}
}

func (w *world) step(e Event) {
	w.events++
	var finished []int
	for _, action := range w.s.Step(w.now, e) {
		if w.end != nil {
			w.t.Fatalf("%#v after End", action)
		}
		if a, ok := action.(StageDone); ok {
			finished = append(finished, a.Stage)
		}
		w.act(action)
	}
	for _, stage := range finished {
		w.done[w.planned[stage]] = true
		w.plan()
	}
}

func (w *world) act(action Action) {
	switch a := action.(type) {
	case Start:
		w.start(a)
	case Grant:
		if other, ok := w.granted[key(a.Attempt)]; ok {
			w.t.Fatalf("%v and %v may both commit", other, a.Attempt)
		}
		w.granted[key(a.Attempt)] = a.Attempt
		if w.rng.Float64() < w.faults/4 {
			w.send(Left{Worker: a.Worker})
		} else {
			w.send(Committed{a.Attempt})
		}
	case Ended:
		w.ended(a)
	case Lost:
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

// plan plays the planner: it adds the stages whose parents are done, and frees
// those whose readers are.
func (w *world) plan() {
	var e Planned
	for i, st := range w.graph {
		waits := slices.ContainsFunc(st.Parents, func(p int) bool { return !w.done[p] })
		if slices.Contains(w.planned, i) || waits && !w.upfront {
			continue
		}
		st.Parents = slices.Clone(st.Parents)
		for j, p := range st.Parents {
			st.Parents[j] = slices.Index(w.planned, p)
		}
		w.first = append(w.first, len(w.stageOf[st.Kind]))
		w.stageOf[st.Kind] = append(w.stageOf[st.Kind], slices.Repeat([]int{i}, len(st.Hosts))...)
		w.planned = append(w.planned, i)
		e.Stages = append(e.Stages, st)
	}
	for id, i := range w.planned {
		read := true
		for j, st := range w.graph {
			read = read && (w.done[j] || !slices.Contains(st.Parents, i))
		}
		if read && w.done[i] && !w.upfront {
			e.Free = append(e.Free, id)
		}
	}
	w.step(e)
}

func (w *world) ended(e Ended) {
	k, a := key(e.Attempt), w.attempts[e.Attempt]
	a.ended, a.worker.attempt = true, nil
	w.running[e.Attempt.Kind]--
	granted, ok := w.granted[k]
	ok = ok && granted == e.Attempt
	if ok {
		delete(w.granted, k)
	}
	if e.Outcome != Succeeded {
		return
	}
	if other, twice := w.winners[k]; twice || !ok || w.skipped[k] {
		w.t.Fatalf("%v committed; granted %v, earlier winner %v", e.Attempt, ok, other)
	}
	w.winners[k] = output{e.Attempt, a.worker.Store, a.worker.Node, w.stores[a.worker.Store]}
	w.won[k] = true
}

func (w *world) start(e Start) {
	worker, kind := w.workers[e.Worker], e.Attempt.Kind
	if w.attempts[e.Attempt] != nil || worker == nil || worker.attempt != nil || !worker.Runs[kind] {
		w.t.Fatalf("bad start %+v on %+v", e, worker)
	}
	a := &simAttempt{id: e.Attempt, worker: worker, since: w.now}
	w.attempts[a.id], worker.attempt = a, a
	w.running[kind]++
	if limit := w.conf.Settings.Phases[kind].Limit; limit > 0 && w.running[kind] > limit {
		w.t.Fatalf("%v passes the limit", a.id)
	}
	if w.faults > 0 || w.sick != sound { // or else nothing is learnt from fetching, which is quadratic
		for _, p := range w.graph[w.stageOf[kind][a.id.Task]].Parents {
			for i := range w.graph[p].Hosts {
				a.missing = append(a.missing, taskID{w.graph[p].Kind, w.first[slices.Index(w.planned, p)] + i})
			}
		}
	}
	w.at(w.now, func() { w.fetch(a) })
}

// trouble says why an attempt cannot fetch from a store now, if it cannot.
func (w *world) trouble(a *simAttempt, out output) (_ protocol.Trouble, failed bool) {
	switch {
	case w.stores[out.store] != out.generation, w.sick == losesOutput && out.node == "n0":
		return protocol.Gone, true
	case out.node == a.worker.Node:
		return 0, false
	case a.worker.Node == "n0" && w.sick == partlyCut:
		return protocol.Unreachable, strings.HasPrefix(out.node, "n1")
	case a.worker.Node == "n0":
		return protocol.Isolated, w.sick == cannotFetch || w.sick == cutBothWays
	case out.node != "n0":
		return 0, false
	case w.sick == busy:
		return protocol.Busy, true
	case w.sick == restarting:
		return protocol.Unreachable, w.now < 2*time.Minute
	}
	return protocol.Unreachable, w.sick == cannotServe || w.sick == cutBothWays
}

// fetch plays a shuffle.Fetcher, a second at a time.
func (w *world) fetch(a *simAttempt) {
	if a.ended {
		return
	}
	due := w.now-a.since >= w.conf.Settings.Fetch.Retry
	complaints := map[string]*Complained{}
	a.missing = slices.DeleteFunc(a.missing, func(id taskID) bool {
		out, ok := w.winners[id]
		if !ok {
			return w.skipped[id]
		}
		trouble, failed := w.trouble(a, out)
		if failed && (due || trouble == protocol.Gone) {
			store := fmt.Sprint(out.store, trouble)
			if complaints[store] == nil {
				complaints[store] = &Complained{Attempt: a.id, Trouble: trouble}
			}
			complaints[store].Tasks = append(complaints[store].Tasks, out.attempt)
		}
		return !failed
	})
	for _, store := range slices.Sorted(maps.Keys(complaints)) {
		w.send(*complaints[store])
	}
	if due {
		a.since = w.now
	}
	if len(a.missing) > 0 {
		w.send(Progressed{a.id, 0})
		w.at(w.now+time.Second, func() { w.fetch(a) })
		return
	}
	w.send(Fetched{a.id})
	w.work(a)
}

func (w *world) work(a *simAttempt) {
	took, event := 10*time.Second, Event(Finished{a.id})
	if w.sick == failsTasks && a.worker.Node == "n0" {
		took, event = time.Second, Failed{a.id}
	}
	if w.rng.Float64() < w.faults {
		switch w.rng.IntN(7) {
		case 0:
			event = Failed{a.id}
		case 1:
			event = Left{Worker: a.worker.ID, Blame: w.rng.IntN(2) == 0}
		case 2:
			return // it hangs
		case 3:
			took *= 5
		case 4:
			w.stores[a.worker.Store]++ // silently
		case 5:
			w.stores[a.worker.Store]++
			w.send(StoreLost{a.worker.Store})
			event = Left{Worker: a.worker.ID}
		case 6:
			w.send(Wanted{a.worker.ID})
		}
	}
	w.within(took, func() {
		w.send(Progressed{a.id, 0.5})
		w.send(event)
	})
}

// tick also plays the ResourceManager.
func (w *world) tick() {
	w.step(Tick{})
	covered := w.asked
	for kind, d := range w.s.Demand() {
		n := max(d.Count-covered, 0)
		covered = max(covered-d.Count, 0)
		for ; n > 0 && len(w.workers)+w.asked < w.room; n-- {
			w.asked++
			w.within(2*time.Second, func() { w.grantContainer(plan.Kind(kind)) })
		}
	}
	w.at(w.now+time.Second, w.tick)
}

// pickNode is unkind: a sick node gets each container that it has room for.
func (w *world) pickNode() string {
	if w.sick == sound {
		return fmt.Sprint("n", w.rng.IntN(w.conf.Nodes))
	}
	room := w.room / w.conf.Nodes
	for _, worker := range w.workers {
		if worker.Node == "n0" {
			room--
		}
	}
	if room > 0 && !w.banned["n0"] {
		return "n0"
	}
	return fmt.Sprint("n", 1+w.rng.IntN(w.conf.Nodes-1))
}

func (w *world) grantContainer(kind plan.Kind) {
	w.asked--
	node := w.pickNode()
	if w.banned[node] || node != "n0" && w.now < w.full {
		return
	}
	w.seq++
	worker := Worker{ID: fmt.Sprint("w", w.seq), Node: node, Host: node, Store: node, Runs: [2]bool{!w.sized, !w.sized}}
	worker.Runs[kind] = true
	if w.conf.Pin {
		worker.Store = worker.ID
	}
	w.step(Launched{worker})
	if w.sick == cannotStart && node == "n0" {
		w.step(Left{Worker: worker.ID, Blame: true})
		return
	}
	w.workers[worker.ID] = &simWorker{Worker: worker}
	w.step(Joined{worker.ID})
}

func (w *world) run() {
	w.conf.Settings.Fetch.Retry = 30 * time.Second
	w.s = New(w.conf)
	w.done = map[int]bool{}
	w.workers = map[string]*simWorker{}
	w.stores = map[string]int{}
	w.banned = map[string]bool{}
	w.granted = map[taskID]plan.Attempt{}
	w.winners = map[taskID]output{}
	w.won = map[taskID]bool{}
	w.skipped = map[taskID]bool{}
	w.attempts = map[plan.Attempt]*simAttempt{}
	w.plan()
	for w.tick(); w.end == nil; {
		next := heap.Pop(&w.queue).(timed)
		w.now = next.at
		if w.now > 20*time.Hour || w.faults == 0 && w.now > w.full+20*time.Minute {
			w.t.Fatal("the job never ends")
		}
		next.f()
	}
	w.checkEnd()
}

func (w *world) checkEnd() {
	if len(w.workers) > 0 {
		w.t.Fatalf("workers leaked: %v", slices.Collect(maps.Keys(w.workers)))
	}
	if w.end.Err != nil {
		if !w.doomed && (!errors.As(w.end.Err, new(*TaskError)) || w.faults == 0) {
			w.t.Fatal(w.end.Err)
		}
		return
	}
	if len(w.planned) != len(w.graph) {
		w.t.Fatalf("only %d of %d stages ran", len(w.planned), len(w.graph))
	}
	for kind, stages := range w.stageOf {
		for i := range stages {
			if id := (taskID{plan.Kind(kind), i}); w.won[id] == w.skipped[id] {
				w.t.Fatalf("task %v: committed %v, skipped the same", id, w.won[id])
			}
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

func plainJob(rng *rand.Rand, maps, reduces, nodes int) []Stage {
	graph := []Stage{{Kind: plan.MapTask, Hosts: randomHosts(rng, maps, nodes), Writes: reduces > 0}}
	if reduces > 0 {
		graph = append(graph, Stage{Kind: plan.ReduceTask, Hosts: make([][]string, reduces), Parents: []int{0}})
	}
	return graph
}

func randomGraph(rng *rand.Rand, nodes int) []Stage {
	graph := make([]Stage, 2+rng.IntN(6))
	for i := range graph {
		graph[i] = Stage{Kind: plan.Kind(min(i, rng.IntN(3), 1)), Hosts: randomHosts(rng, rng.IntN(5), nodes)}
		for p := range i {
			if rng.IntN(i) == 0 {
				graph[i].Parents = append(graph[i].Parents, p)
				graph[p].Writes = true
			}
		}
	}
	return graph
}

func TestRandomFaults(t *testing.T) {
	const runs = 3000
	succeeded := 0
	for seed := range uint64(runs) {
		rng := rand.New(rand.NewPCG(seed, 0))
		phase := plan.Phase{Attempts: 4, FailedPercent: 50 * rng.IntN(2), Speculate: rng.IntN(2) == 0, Limit: rng.IntN(4)}
		w := &world{t: t, rng: rng, room: 1 + rng.IntN(6), faults: float64(rng.IntN(4)) / 10, upfront: seed%2 == 0}
		w.conf = Config{Nodes: 1 + rng.IntN(5), Pin: rng.IntN(4) == 0, Overlap: rng.IntN(2) == 0}
		w.conf.Settings = plan.Settings{
			Phases:       [2]plan.Phase{phase, phase},
			Timeout:      time.Minute,
			NodeFailures: 2,
			Reuse:        rng.IntN(4) > 0 || w.conf.Pin,
		}
		w.sized = !w.conf.Pin && rng.IntN(2) == 0
		w.graph = plainJob(rng, rng.IntN(20), rng.IntN(5), w.conf.Nodes)
		if !w.upfront {
			w.graph = randomGraph(rng, w.conf.Nodes)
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

func bigWorld(t *testing.T, nodes, maps, reduces int) *world {
	rng := rand.New(rand.NewPCG(1, 1))
	phase := plan.Phase{Attempts: 4, Speculate: true}
	settings := plan.Settings{Phases: [2]plan.Phase{phase, phase}, NodeFailures: 3, Reuse: true}
	w := &world{t: t, rng: rng, room: 4 * nodes, conf: Config{Nodes: nodes, Settings: settings}, upfront: true}
	w.graph = plainJob(rng, maps, reduces, nodes)
	return w
}

func TestOneSickNodeOfFiftyCostsLittle(t *testing.T) {
	testSickNodeCostsLittle(t, 400, 1, 50)
	testSickNodeCostsLittle(t, 400, 60, 50)
}

func TestOneSickNodeOfFiftyCostsLargeJobsLittle(t *testing.T) {
	testenv.Long(t)
	for _, reduces := range []int{3, 200, 1000} {
		testSickNodeCostsLittle(t, 1000, reduces, 200)
	}
}

func testSickNodeCostsLittle(t *testing.T, maps, reduces, room int) {
	for way, vary := range waysToRun {
		for sick, name := range sicknesses {
			t.Run(fmt.Sprintf("%d reducers, %s, %s", reduces, way, name), func(t *testing.T) {
				w := bigWorld(t, 50, maps, reduces)
				w.sick, w.room, w.conf.Overlap = sick, room, true
				vary(w)
				w.run()
				tasks := maps + reduces
				t.Logf("%.1f%% more attempts", float64(len(w.attempts)-tasks)*100/float64(tasks))
				if len(w.attempts) > tasks+tasks/10 {
					t.Error("that is over 10%")
				}
			})
		}
	}
}

// A job of two tasks has few attempts to spare, and the sick node is offered each of them.
func TestOneSickNodeNeverFailsASmallJob(t *testing.T) {
	for way, vary := range waysToRun {
		for sick, name := range sicknesses {
			for _, nodes := range []int{2, 3, 50} {
				t.Run(fmt.Sprintf("%d nodes, %s, %s", nodes, way, name), func(t *testing.T) {
					w := bigWorld(t, nodes, 1, 1)
					w.sick, w.conf.Overlap = sick, true
					vary(w)
					w.run()
				})
			}
		}
	}
}

func TestOneSickNodeNeverFailsAJobThatWaitsForRoom(t *testing.T) {
	for sick, name := range sicknesses {
		t.Run(name, func(t *testing.T) {
			for _, maps := range []int{1, 100} {
				w := bigWorld(t, 50, maps, 2)
				w.sick, w.room, w.full = sick, 2000, 4*time.Minute
				w.run()
			}
		})
	}
}

// If the sick node is the only one that the job may use, as under a label, the job still ends.
func TestJobWhoseOnlyNodeIsSickEnds(t *testing.T) {
	for _, sick := range []sickness{cannotStart, failsTasks} {
		w := bigWorld(t, 50, 3, 1)
		w.sick, w.full, w.doomed = sick, time.Hour, true
		w.run()
		if w.end.Err == nil {
			t.Errorf("%s: the job waited for other nodes for an hour", sicknesses[sick])
		}
	}
}

var waysToRun = map[string]func(*world){
	"defaults":      func(*world) {},
	"workers serve": func(w *world) { w.conf.Pin = true },
	"no reuse":      func(w *world) { w.conf.Settings.Reuse = false },
	"no overlap":    func(w *world) { w.conf.Overlap = false },
	"two sizes":     func(w *world) { w.sized = true },
}

// Bytes allocated stand in for work, since a test must not depend on time.
func TestLargeJob(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: a job of 100,000 maps")
	}
	perEvent := func(maps int) float64 {
		var before, after runtime.MemStats
		w := bigWorld(t, 2000, maps, 2000)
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
