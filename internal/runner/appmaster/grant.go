package appmaster

import (
	"context"
	"fmt"
	"maps"
	"strconv"

	"github.com/gomr-project/gomr/internal/engine/master"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/schedule"
	"github.com/gomr-project/gomr/internal/runner/appspec"
	"github.com/gomr-project/gomr/internal/runner/staging"
	"github.com/gomr-project/gomr/yarn"
)

// A container is one that the pool has started workers in.
type container struct {
	yarn.Container
	workers []string // the first is the container's own process, and the parent of the rest
	stopped map[string]bool
}

// workersIn returns how many workers a new container gets.
func (p *pool) workersIn(m *master.Master, kind plan.Kind) int {
	s := p.Plan.Settings.Phases
	switch {
	case !m.MayShare():
		return 1
	case p.pin:
		return min(s[0].Workers, s[1].Workers)
	}
	return s[kind].Workers
}

func (p *pool) workersOf(id string) []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if c := p.containers[id]; c != nil {
		return c.workers
	}
	return nil
}

func (p *pool) granted(ctx context.Context, m *master.Master, c yarn.Container, wanted bool) {
	id, node, asked := c.ID.String(), c.Node.String(), plan.Kind(c.Priority-1)
	var workers []string
	if wanted {
		workers = protocol.Sharers(id, p.workersIn(m, asked))
	}
	if !p.keep(c, workers) {
		return
	}
	w := master.Worker{
		Worker: schedule.Worker{Node: node, Host: c.Node.Host, Store: node},
		Logs:   p.logsURL(c.HTTPAddr, id),
		Shares: len(workers) > 1,
	}
	for _, kind := range []plan.Kind{plan.MapTask, plan.ReduceTask} {
		alike := p.size(kind) == p.size(asked) && p.label(kind) == p.label(asked) && p.sameRuntime()
		w.Runs[kind] = p.pin || kind == asked || alike
	}
	var admits []func(protocol.Store)
	for _, worker := range workers {
		w.ID = worker
		admits = append(admits, m.Starting(w))
	}
	launch := p.launch[asked]
	launch.Env = maps.Clone(launch.Env)
	launch.Env[workersEnv] = strconv.Itoa(len(workers))
	go func() {
		services, err := p.rm.Start(ctx, c, &launch)
		if err != nil {
			exited(m, workers, master.Exit{Cause: fmt.Sprintf("start a container on %s: %v", node, err), Blame: true})
			for _, worker := range workers {
				p.Stop(worker)
			}
			return
		}
		for _, admit := range admits {
			admit(protocol.Store{Node: node, Addr: shuffleAddr(c.Node.Host, services[appspec.ShuffleService])})
		}
	}()
}

// keep notes a container and its workers. If there are none, or its node is banned, it
// gives the container back and reports false.
func (p *pool) keep(c yarn.Container, workers []string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.nodes[c.Node] = true
	if workers == nil || p.banned[c.Node.String()] {
		p.release = append(p.release, c.ID)
		return false
	}
	p.containers[c.ID.String()] = &container{c, workers, map[string]bool{}}
	return true
}

func (p *pool) completed(m *master.Master, c yarn.Completion) {
	workers := p.workersOf(c.ID.String())
	p.mu.Lock()
	delete(p.containers, c.ID.String())
	p.mu.Unlock()
	cause, stderr := staging.ContainerFailure(c.Diagnostics)
	if c.ExitStatus == 0 {
		cause = protocol.ExitedEarly
	}
	const killed = 128 + 9 // as the kernel does it to a control group that is out of memory
	exited(m, workers, master.Exit{
		Cause: cause, Stderr: stderr, Blame: !c.Blameless(),
		Memory: c.ExitStatus == yarn.ExitPhysicalMemory || c.ExitStatus == yarn.ExitVirtualMemory ||
			c.ExitStatus == killed && len(workers) > 1,
	})
}

// exited reports the end of a container. Only its first worker can have caused that.
func exited(m *master.Master, workers []string, e master.Exit) {
	for _, worker := range workers {
		m.Exited(worker, e)
		e.Blame = false
	}
}
