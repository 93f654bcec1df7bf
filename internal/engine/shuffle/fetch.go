package shuffle

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/sorter"
)

// A Fetcher gathers one reducer's input.
type Fetcher struct {
	Job    string
	Secret protocol.Secret
	Node   string   // this one
	Dirs   []string // its local dirs
	Disk   sorter.Disk

	Parallel    int           // stores to fetch from at once
	Retry       time.Duration // how long to keep trying a store
	ReadTimeout time.Duration
	Progress    func(share float64)
}

// A MissingError lists maps whose output could not be had.
type MissingError struct {
	Maps []plan.Attempt
	Err  error // the first reason
}

func (e *MissingError) Error() string {
	return fmt.Sprintf("fetch the output of %s: %v", e.Maps[0], e.Err)
}

// batchSize keeps a request line under the NodeManager's 4096 bytes.
const batchSize = 50

type wanted struct {
	id   string
	file *sorter.File
}

// A fetch is one call of Fetch.
type fetch struct {
	*Fetcher
	*protocol.Assignment
	client *http.Client
	key    []byte

	mu          sync.Mutex
	done, total int
	missing     MissingError
}

// Fetch returns the reducer's segments as Files of one partition, in the order
// of a.Sources. Their Origins index that list.
func (f *Fetcher) Fetch(ctx context.Context, a *protocol.Assignment) ([]sorter.File, error) {
	var files []sorter.File
	for origin, s := range a.Sources {
		for range s.Files {
			files = append(files, sorter.File{Origin: origin})
		}
	}
	byStore, next := make([][]wanted, len(a.Stores)), 0
	for _, s := range a.Sources {
		for i := range s.Files {
			byStore[s.Store] = append(byStore[s.Store], wanted{fileID(f.Job, s.Attempt, i), &files[next]})
			next++
		}
	}
	transport := &http.Transport{
		TLSClientConfig:    f.Secret.TLS(),
		DialContext:        (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		DisableCompression: true,
	}
	defer transport.CloseIdleConnections()
	run := &fetch{
		Fetcher:    f,
		Assignment: a,
		client:     &http.Client{Transport: transport},
		key:        f.Secret.ShuffleKey(),
		total:      len(files),
	}

	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(f.Parallel)
	for i := range a.Stores {
		i := (i + a.Attempt.Task) % len(a.Stores) // so that reducers start at different stores
		switch store, wants := a.Stores[i], byStore[i]; {
		case len(wants) == 0:
		case store.Node == f.Node:
			run.local(wants)
		default:
			g.Go(func() error { return run.remote(ctx, store, wants) })
		}
	}
	if err := g.Wait(); err != nil {
		return nil, err
	}
	if run.missing.Err != nil {
		return nil, &run.missing
	}
	return files, nil
}

func (f *fetch) got(w wanted, name string, s sorter.Segment) {
	w.file.Name, w.file.Segments = name, []sorter.Segment{s}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.done++
	f.Progress(float64(f.done) / float64(f.total))
}

func (f *fetch) miss(wants []wanted, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.missing.Err == nil {
		f.missing.Err = err
	}
	for _, w := range wants {
		f.missing.Maps = append(f.missing.Maps, f.Sources[w.file.Origin].Attempt)
	}
}

func (f *fetch) local(wants []wanted) {
	for i, w := range wants {
		if name, s, err := find(f.Dirs, w.id, f.Attempt.Task); err != nil {
			f.miss(wants[i:i+1], err)
		} else {
			f.got(w, name, s)
		}
	}
}

// A spool is the local file that one store's segments are appended to.
type spool struct {
	name string
	w    *bufio.Writer
	size int64
	err  error
}

func (s *spool) Write(p []byte) (n int, err error) {
	n, s.err = s.w.Write(p)
	s.size += int64(n)
	return n, s.err
}

// remote returns only this side's errors; the store's go to miss.
func (f *fetch) remote(ctx context.Context, store protocol.Store, wants []wanted) (err error) {
	name, file, err := f.Disk.Create()
	if err != nil {
		return err
	}
	out := &spool{name: name, w: bufio.NewWriterSize(file, 256<<10)}
	defer func() { err = errors.Join(out.w.Flush(), file.Close(), ctx.Err()) }()

	lastGood, tries := time.Now(), 0
	for batch := batchSize; len(wants) > 0 && out.err == nil && ctx.Err() == nil; {
		n, answered, err := f.request(ctx, store, wants[:min(batch, len(wants))], out)
		wants = wants[n:]
		if n > 0 {
			lastGood, tries = time.Now(), 0
		}
		if err == nil {
			continue
		}
		err = fmt.Errorf("%s: %w", store.Addr, err)
		tries++
		switch {
		case answered && batch > 1: // one bad file fails its whole batch
			batch = 1
		case answered && tries > 2:
			f.miss(wants[:1], err)
			wants = wants[1:]
		case !answered && time.Since(lastGood) >= f.Retry:
			f.miss(wants, err)
			return nil
		default:
			select {
			case <-ctx.Done():
			case <-time.After(min(time.Duration(tries)*100*time.Millisecond, time.Second)):
			}
		}
	}
	return nil
}

// request fetches the first n of wants. If it fails, answered says that the
// store is up, and so the fault lies with a file.
func (f *fetch) request(
	ctx context.Context, store protocol.Store, wants []wanted, out *spool,
) (n int, answered bool, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(f.ReadTimeout, func() {
		cancel(errors.New("silent for mapreduce.reduce.shuffle.read.timeout"))
	})
	defer stall.Stop()

	ids := make([]string, len(wants))
	for i, w := range wants {
		ids[i] = w.id
	}
	scheme := "http://"
	if store.Worker {
		scheme = "https://"
	}
	target := fmt.Sprintf("/mapOutput?job=%s&reduce=%d&map=%s&keepAlive=true",
		f.Job, f.Attempt.Task, strings.Join(ids, ","))
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, scheme+store.Addr+target, nil)
	if err != nil {
		return 0, false, err
	}
	hash := sign(f.key, req.URL.Port()+target)
	req.Header = http.Header{"name": {"mapreduce"}, "version": {"1.0.0"}, "UrlHash": {hash}}
	resp, err := f.client.Do(req)
	if err != nil {
		return 0, false, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		text, _ := io.ReadAll(io.LimitReader(resp.Body, 300))
		return 0, resp.StatusCode == http.StatusInternalServerError, fmt.Errorf("%s: %s", resp.Status, text)
	}
	if !signed(f.key, hash, resp.Header.Get("ReplyHash")) {
		return 0, false, errors.New("the reply is not signed with the job's key")
	}
	body := bufio.NewReaderSize(resp.Body, 64<<10)
	for i, w := range wants {
		s, err := readHeader(body, w.id, f.Attempt.Task)
		s.Offset = out.size
		for left := s.Length; left > 0 && err == nil; left = s.Length - (out.size - s.Offset) {
			stall.Reset(f.ReadTimeout)
			_, err = io.CopyN(out, body, min(left, 1<<20))
		}
		if err != nil {
			return i, ctx.Err() == nil, err
		}
		f.got(w, out.name, s)
	}
	return len(wants), true, nil
}
