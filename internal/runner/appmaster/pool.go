package appmaster

import (
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/master"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/schedule"
	"github.com/gomr-project/gomr/internal/runner/appspec"
	"github.com/gomr-project/gomr/internal/runner/local"
	"github.com/gomr-project/gomr/internal/runner/staging"
	"github.com/gomr-project/gomr/yarn"
)

// A pool gets workers from YARN, and perhaps one more beside the master.
type pool struct {
	*app
	shared   *local.Pool
	pin      bool
	launch   [2]yarn.Launch // by kind
	replaced context.CancelCauseFunc

	mu         sync.Mutex
	running    bool // tasks are; before and after, it only sends heartbeats
	containers map[string]*container
	release    []yarn.ContainerID
	nodes      map[yarn.NodeID]bool // those that ran at the start, or have granted since
	banned     map[string]bool
	since      time.Time // of the last grant, or of the first wish since
	priority   int       // of that wish
	wake       chan struct{}
}

const (
	// stopWait is how long a worker has to exit before its container is taken back.
	stopWait = 3 * time.Second
	// tinyInput is a job that the master's own worker may finish before a
	// container could start, so it asks for none at first.
	tinyInput = 16 << 20
)

func newPool(ctx context.Context, a *app, addr string, replaced context.CancelCauseFunc) (*pool, error) {
	c := a.Plan.Conf
	credentials, err := yarn.Inherited(c)
	if err != nil {
		return nil, err
	}
	credentials.SetSecret(staging.SecretAlias, a.Secret)
	p := &pool{
		app:        a,
		replaced:   replaced,
		pin:        a.Plan.Shuffles && (a.Pin || !a.serviceUsable(ctx)),
		containers: map[string]*container{},
		nodes:      map[yarn.NodeID]bool{},
		banned:     map[string]bool{},
		wake:       make(chan struct{}, 1),
	}
	for _, n := range a.Nodes {
		p.nodes[n.ID] = true
	}
	for kind := range p.launch {
		env := staging.TaskRuntimeEnv(c, plan.Kind(kind))
		env[masterEnv], env[serveEnv], env[portsEnv] = addr, strconv.FormatBool(p.pin), settings.MasterPorts.Get(c)
		p.launch[kind] = yarn.Launch{
			Command:     staging.Command(appspec.WorkerFlag),
			Env:         env,
			Files:       a.Files,
			Credentials: credentials,
			ViewACL:     settings.ViewACL.Get(c),
			ModifyACL:   settings.ModifyACL.Get(c),
		}
		if a.Plan.Shuffles && !p.pin {
			p.launch[kind].ServiceData = a.ServiceData()
		}
	}
	// If the first master's worker took it down, the next keeps its distance.
	if a.Shared && a.rm.Container().Attempt.ID == 1 {
		err = p.share(addr)
	}
	return p, err
}

// check refuses a job whose workers would have to run both kinds of task, and cannot.
func (p *pool) check() error {
	if p.pin && !p.sameRuntime() {
		return errors.New("maps and reducers ask for different container runtimes, but workers that serve map output " +
			"must run both: give mapreduce.map.env and mapreduce.reduce.env the same YARN_CONTAINER_RUNTIME variables")
	}
	return nil
}

func (p *pool) sameRuntime() bool {
	return maps.Equal(p.launch[plan.MapTask].Env, p.launch[plan.ReduceTask].Env)
}

func (p *pool) share(addr string) error {
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	c := workerConfig()
	c.Master, c.Secret = addr, p.Secret
	c.Serve, c.Ports = p.pin, settings.MasterPorts.Get(p.Plan.Conf)
	w := master.Worker{
		Worker:  schedule.Worker{Host: os.Getenv("NM_HOST"), Store: c.Node},
		Shuffle: protocol.Store{Node: c.Node, Addr: ownShuffleAddr()},
		Logs:    p.logsURL(os.Getenv("NM_HOST")+":"+os.Getenv("NM_HTTP_PORT"), c.ID),
	}
	if p.Plan.Shuffles && !p.Registered && !p.pin { // the node's service does not know this job
		w.Store, w.Shuffle.Worker = c.ID, true
		if w.Shuffle.Addr, err = serveShuffle(c); err != nil {
			log.Println("no worker runs beside the master:", err)
			return nil
		}
	}
	p.shared = &local.Pool{
		Size:   1,
		Prefix: c.ID + protocol.Within,
		Binary: binary,
		Worker: c,
		Like:   w,
		Stdout: os.Stdout,
		Stderr: os.Stderr,
	}
	return nil
}

func (p *pool) logsURL(nodeHTTP, container string) string {
	scheme := "http"
	if settings.YARNHTTPPolicy.Get(p.Plan.Conf) == "HTTPS_ONLY" {
		scheme = "https"
	}
	return fmt.Sprintf("%s://%s/node/containerlogs/%s/%s", scheme, nodeHTTP, container, p.User)
}

// Run implements master.Pool. YARN ends the containers that are left.
func (p *pool) Run(ctx context.Context, m *master.Master) {
	var wg sync.WaitGroup
	defer wg.Wait()
	if p.shared != nil {
		wg.Go(func() { p.shared.Run(ctx, m) })
		if p.Plan.Length() < tinyInput {
			select {
			case <-ctx.Done():
				return
			case <-time.After(500 * time.Millisecond):
			}
		}
	}
	p.setRunning(true)
	<-ctx.Done()
	p.setRunning(false)
}

func (p *pool) setRunning(running bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.running = running
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

// Stop implements master.Pool.
func (p *pool) Stop(worker string) {
	if p.shared != nil {
		p.shared.Stop(worker)
	}
	time.AfterFunc(stopWait, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		c := p.containers[protocol.Container(worker)]
		if c == nil || c.stopped[worker] {
			return
		}
		c.stopped[worker] = true
		if len(c.stopped) == len(c.workers) {
			p.release = append(p.release, c.ID)
		}
	})
}

// Ban implements master.Pool.
func (p *pool) Ban(node string, lift bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if lift {
		delete(p.banned, node)
	} else {
		p.banned[node] = true
	}
}

func (p *pool) bannedNodes() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Sorted(maps.Keys(p.banned))
}

// beat keeps in touch with the ResourceManager until stop is called.
func (p *pool) beat(ctx context.Context, m *master.Master) (stop func()) {
	quit := make(chan struct{})
	var wg sync.WaitGroup
	wg.Go(func() {
		for pause, failures := time.Second, 0; ; {
			select {
			case <-quit:
				return
			case <-p.wake:
			case <-time.After(pause):
			}
			var err error
			pause, err = p.allocate(ctx, m)
			switch {
			case errors.Is(err, yarn.ErrReplaced), errors.Is(err, yarn.ErrUnreachable):
				p.replaced(err)
				return
			case err == nil:
				failures = 0
			case failures < 2: // one may be a ResourceManager's last words
				failures++
			default:
				m.Abort(fmt.Errorf("ask for containers: %w", err))
			}
		}
	})
	return func() {
		close(quit)
		wg.Wait()
	}
}

func (p *pool) size(kind plan.Kind) yarn.Resource {
	s := p.Plan.Settings.Phases
	if p.pin { // a worker that holds map output must be able to reduce too
		return yarn.Resource{MemoryMB: max(s[0].MemoryMB, s[1].MemoryMB), Cores: max(s[0].Cores, s[1].Cores)}
	}
	return yarn.Resource{MemoryMB: s[kind].MemoryMB, Cores: s[kind].Cores}
}

func (p *pool) label(kind plan.Kind) string {
	return settings.TaskLabel[kind].Get(p.Plan.Conf)
}

// allocate sends one heartbeat, and returns how long to wait before the next.
func (p *pool) allocate(ctx context.Context, m *master.Master) (time.Duration, error) {
	p.mu.Lock()
	running := p.running
	req := yarn.Request{Release: p.release, Blacklist: p.blacklist()}
	p.mu.Unlock()

	status := m.Status(false)
	req.Progress = status.Progress
	wanted := map[int]int{} // by priority
	for kind, d := range m.Demand() {
		if running && d.Count > 0 {
			n := p.workersIn(m, plan.Kind(kind))
			d.Count = (d.Count + n - 1) / n
			ask := p.ask(plan.Kind(kind), d)
			req.Asks = append(req.Asks, ask)
			wanted[ask.Priority] = ask.Count
		}
	}
	resp, err := p.rm.Allocate(ctx, req)
	if err != nil {
		return time.Second, err
	}
	p.mu.Lock()
	p.release = p.release[len(req.Release):]
	p.mu.Unlock()
	for _, c := range resp.Completed {
		p.completed(m, c)
	}
	for _, n := range resp.ChangedNodes {
		if !n.Usable() {
			log.Printf("node %s is %s", n.ID, n.State)
			m.NodeLost(n.ID.String())
		}
	}
	for _, c := range resp.Granted {
		p.granted(ctx, m, c, wanted[c.Priority] > 0)
		wanted[c.Priority]--
	}
	for _, id := range resp.Preempt {
		log.Println("the cluster wants", id, "back")
		for _, worker := range p.workersOf(id.String()) {
			m.Wanted(worker)
		}
	}
	pause, reason := p.pace(req.Asks, resp, status.Maps.Running+status.Reduces.Running)
	m.SetWaiting(reason)
	return pause, nil
}

// pace polls quickly while grants are likely, and explains a long wait.
func (p *pool) pace(asks []yarn.Ask, resp yarn.Response, running int) (pause time.Duration, reason string) {
	if asks == nil || len(resp.Granted) > 0 || asks[0].Priority != p.priority {
		p.since = time.Now()
	}
	if asks != nil {
		p.priority = asks[0].Priority
	}
	waited := time.Since(p.since)
	if waited > 4*time.Second && running == 0 {
		size := asks[0].Resource.MemoryMB
		reason = fmt.Sprintf("no node has %d MB free for a task", size)
		if banned := p.bannedNodes(); len(banned) > 0 {
			reason += ", other than those that have failed this job: " + strings.Join(banned, ", ")
		}
		if resp.Headroom.MemoryMB < size {
			reason = fmt.Sprintf("queue %s is full: a task needs %d MB, and it has %d MB left for this job",
				p.Queue, size, resp.Headroom.MemoryMB)
		}
	}
	if asks != nil && waited < 3*time.Second {
		return 100 * time.Millisecond, reason
	}
	return 500 * time.Millisecond, reason
}
