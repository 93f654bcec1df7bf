package shuffle

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/sorter"
)

// A Fetcher gathers what one attempt reads of other tasks' output. It never gives
// up: it complains of what it cannot get, and waits to hear of another place for it.
type Fetcher struct {
	Job      string
	Secret   protocol.Secret
	Node     string   // this one
	Dirs     []string // its local dirs
	Disk     sorter.Disk
	Settings plan.Fetch
	// DialTLS is set where the NodeManagers serve over TLS.
	DialTLS func(ctx context.Context, network, addr string) (net.Conn, error)

	Store    func(int) protocol.Store
	Updates  <-chan []protocol.Feed
	Complain func(protocol.Complaint)
	Progress func(share float64) // is also called while it waits
}

// Fetched is a Feed's files, in the order of its Sources. Each has a Segment for
// each of the Feed's Parts, and its Origin is an index into Writers.
type Fetched struct {
	Files   []sorter.File
	Writers []plan.Attempt
}

// A piece is what one task wrote of one Feed.
type piece struct {
	feed   *protocol.Feed
	source protocol.Source
	files  []sorter.File
	done   bool
}

// A taskKey finds the pieces that an update is about.
type taskKey struct {
	edge, task int
	kind       plan.Kind
}

// A want is a piece as it was when it was queued. An update may replace its source.
type want struct {
	piece  *piece
	source protocol.Source
}

func (w want) stale() bool { return w.piece.done || w.piece.source != w.source }

// A peer is a store, and how fetching from it has gone.
type peer struct {
	protocol.Store
	wants []want

	visiting bool
	due      time.Time // of the next visit
	tries    int       // that have failed in a row
	since    time.Time // of the first of those, or the last complaint
	singly   bool      // one bad file fails its whole request, so ask for each piece alone
	reached  bool
}

// A fetch is one call of Fetch. Only its own goroutine touches it.
type fetch struct {
	*Fetcher
	client   *client
	pieces   map[taskKey][]*piece
	peers    map[int]*peer
	order    []*peer
	visits   chan visit
	visiting int

	done, total int
}

// Fetch returns the files of each Feed. Attempts with different numbers start at
// different stores.
func (f *Fetcher) Fetch(ctx context.Context, number int, feeds []protocol.Feed) ([]Fetched, error) {
	var wg sync.WaitGroup
	defer wg.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	run := &fetch{
		Fetcher: f,
		client:  newClient(f),
		pieces:  map[taskKey][]*piece{},
		peers:   map[int]*peer{},
		visits:  make(chan visit, f.Settings.Parallel),
	}
	defer run.client.close()

	pieces := make([][]piece, len(feeds))
	for i := range feeds {
		pieces[i] = run.add(&feeds[i])
	}
	if n := len(run.order); n > 0 {
		run.order = slices.Concat(run.order[number%n:], run.order[:number%n])
	}
	for ticks := time.Tick(100 * time.Millisecond); run.done < run.total; {
		run.startVisits(ctx, &wg)
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-ticks:
		case update := <-f.Updates:
			run.update(update)
		case v := <-run.visits:
			if err := run.endVisit(v); err != nil {
				return nil, err
			}
		}
		f.Progress(float64(run.done) / float64(run.total))
	}
	return gather(pieces), nil
}

func gather(feeds [][]piece) []Fetched {
	all := make([]Fetched, len(feeds))
	for i, pieces := range feeds {
		for origin, p := range pieces {
			all[i].Writers = append(all[i].Writers, p.source.Attempt)
			for _, file := range p.files {
				file.Origin = origin
				all[i].Files = append(all[i].Files, file)
			}
		}
	}
	return all
}

func (f *fetch) add(feed *protocol.Feed) []piece {
	pieces := make([]piece, len(feed.Sources))
	for i, s := range feed.Sources {
		p, key := &pieces[i], taskKey{feed.Edge, s.Attempt.Task, s.Attempt.Kind}
		p.feed = feed
		f.pieces[key] = append(f.pieces[key], p)
		f.total++
		f.queue(p, s)
	}
	return pieces
}

func (f *fetch) update(feeds []protocol.Feed) {
	for _, feed := range feeds {
		for _, s := range feed.Sources {
			for _, p := range f.pieces[taskKey{feed.Edge, s.Attempt.Task, s.Attempt.Kind}] {
				if !p.done && p.source != s {
					f.queue(p, s)
				}
			}
		}
	}
}

// queue sets about getting a piece from a source.
func (f *fetch) queue(p *piece, s protocol.Source) {
	p.source = s
	if s.Pending {
		return
	}
	if s.Files == 0 {
		f.finish(p, nil)
		return
	}
	store := f.Store(s.Store)
	if store.Node == f.Node {
		files, err := f.findLocal(p)
		if err == nil {
			f.finish(p, files)
			return
		}
		if store.Addr == "" { // or else ask the service, which reads disks too full to be ours
			f.complain(protocol.Gone, []want{{p, s}}, err)
			return
		}
	}
	if f.peers[s.Store] == nil {
		f.peers[s.Store] = &peer{Store: store}
		f.order = append(f.order, f.peers[s.Store])
	}
	f.peers[s.Store].wants = append(f.peers[s.Store].wants, want{p, s})
}

func (f *fetch) findLocal(p *piece) ([]sorter.File, error) {
	files := make([]sorter.File, p.source.Files)
	for i := range files {
		var err error
		if files[i], err = find(f.Dirs, fileID(f.Job, p.source.Attempt, p.feed.Edge, i), p.feed.Parts); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (f *fetch) finish(p *piece, files []sorter.File) {
	p.files, p.done = files, true
	f.done++
}

func (f *fetch) complain(trouble protocol.Trouble, wants []want, err error) {
	c := protocol.Complaint{Trouble: trouble}
	for _, w := range wants {
		c.Tasks = append(c.Tasks, w.source.Attempt)
	}
	c.Cause = fmt.Sprintf("fetch the output of %s: %v", c.Tasks[0], err)
	f.Complain(c)
}

// startVisits goes to the peers that are due, those that have not failed first: a
// store that does not answer must not keep the others waiting.
func (f *fetch) startVisits(ctx context.Context, wg *sync.WaitGroup) {
	for _, failing := range []bool{false, true} {
		for _, p := range f.order {
			if f.visiting == f.Settings.Parallel {
				return
			}
			if p.visiting || len(p.wants) == 0 || p.tries > 0 != failing || time.Now().Before(p.due) {
				continue
			}
			p.wants = slices.DeleteFunc(p.wants, want.stale)
			if len(p.wants) == 0 {
				continue
			}
			p.visiting = true
			f.visiting++
			v := visit{peer: p, store: p.Store, wants: slices.Clone(p.wants), singly: p.singly, began: time.Now()}
			wg.Go(func() { f.visits <- f.client.visit(ctx, v) })
		}
	}
}

// endVisit takes what a visit brought. It returns only this side's errors.
func (f *fetch) endVisit(v visit) error {
	p := v.peer
	p.visiting = false
	f.visiting--
	if v.diskErr != nil {
		return v.diskErr
	}
	for i, files := range v.got {
		if !v.wants[i].stale() {
			f.finish(v.wants[i].piece, files)
		}
	}
	p.wants = slices.DeleteFunc(p.wants, want.stale)
	if len(v.got) > 0 {
		p.reached, p.tries = true, 0
	}
	if v.err != nil && len(p.wants) > 0 {
		f.failed(p, v)
	}
	return nil
}

// failed decides when to try a peer again, and whether to complain of it.
func (f *fetch) failed(p *peer, v visit) {
	if p.tries == 0 {
		p.since = v.began
		if len(v.got) > 0 {
			p.since = time.Now()
		}
	}
	p.tries++
	p.due = time.Now().Add(min(time.Duration(p.tries)*100*time.Millisecond, time.Second))
	err := fmt.Errorf("%s: %w", p.Addr, v.err)
	switch {
	case errors.Is(v.err, errBadFile) && !p.singly:
		p.singly, p.due = true, time.Time{}
	case errors.Is(v.err, errBadFile):
		if p.tries > 2 {
			f.complain(protocol.Gone, p.wants[:1], err)
			p.wants, p.due = p.wants[1:], time.Time{}
		}
	case time.Since(p.since) >= f.Settings.Retry:
		f.complain(f.trouble(v.err), p.wants, err)
		p.since = time.Now()
	}
}

func (f *fetch) trouble(err error) protocol.Trouble {
	switch {
	case errors.Is(err, errBusy):
		return protocol.Busy
	case errors.Is(err, errUnknownJob):
		return protocol.Gone
	}
	failing := 0
	for _, p := range f.order {
		if p.Node == f.Node {
			continue
		}
		if p.reached {
			return protocol.Unreachable
		}
		if p.tries > 0 {
			failing++
		}
	}
	if failing < 2 {
		return protocol.Unreachable
	}
	return protocol.Isolated
}
