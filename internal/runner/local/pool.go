package local

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"sync"
	"time"

	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/master"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/schedule"
	"github.com/gomr-project/gomr/internal/engine/worker"
)

// A Pool runs up to Size workers on this machine: children of this process, or
// goroutines if there is no Binary.
type Pool struct {
	Size           int
	Prefix         string // of the workers' IDs
	Binary, Dir    string
	Build          attempt.Builder
	Worker         worker.Config
	Like           master.Worker
	Stdout, Stderr io.Writer

	mu    sync.Mutex
	kills map[string]func()
}

// stopWait is how long a worker that was told to stop has before it is killed.
const stopWait = 3 * time.Second

// Run implements master.Pool.
func (p *Pool) Run(ctx context.Context, m *master.Master) {
	exits := make(chan struct{})
	live := 0
	for started := 0; ctx.Err() == nil; {
		if live < p.Size && wanted(m) {
			live, started = live+1, started+1
			wait := p.start(ctx, m, p.Prefix+strconv.Itoa(started))
			go func() {
				wait()
				exits <- struct{}{}
			}()
			continue
		}
		select {
		case <-exits:
			live--
		case <-m.Changed():
		case <-ctx.Done():
		}
	}
	for ; live > 0; live-- {
		<-exits
	}
}

func wanted(m *master.Master) bool {
	demand := m.Demand()
	return demand[plan.MapTask].Count+demand[plan.ReduceTask].Count > 0
}

func (p *Pool) start(ctx context.Context, m *master.Master, id string) (wait func()) {
	w, c := p.Like, p.Worker
	w.Worker = schedule.Worker{ID: id, Node: c.Node, Host: w.Host, Store: w.Store, Runs: [2]bool{true, true}, Free: true}
	c.ID = id
	m.Starting(w)(w.Shuffle)
	if p.Binary == "" {
		return func() {
			err := worker.Run(context.WithoutCancel(ctx), c, p.Build)
			m.Exited(id, master.Exit{Cause: fmt.Sprint("its worker ended: ", err), Blame: true})
		}
	}
	child, err := worker.StartChild(p.Binary, p.Dir, c, p.Stdout, p.Stderr)
	if err != nil {
		return func() { m.Exited(id, master.Exit{Cause: err.Error(), Blame: true}) }
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.kills == nil {
		p.kills = map[string]func(){}
	}
	p.kills[id] = child.Kill
	forget := context.AfterFunc(ctx, func() { p.Stop(id) })
	return func() {
		exit := child.Wait()
		forget()
		p.mu.Lock()
		delete(p.kills, id)
		p.mu.Unlock()
		m.Exited(id, master.Exit{Cause: exit.Cause, Stderr: exit.Stderr, Blame: true})
	}
}

// Stop implements master.Pool.
func (p *Pool) Stop(id string) {
	time.AfterFunc(stopWait, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if kill := p.kills[id]; kill != nil {
			kill()
		}
	})
}

// Ban implements master.Pool. There is no other node to go to.
func (*Pool) Ban(string, bool) {}
