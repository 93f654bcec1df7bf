package shuffle

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/sorter"
)

const job = "job_1_0001"

// A rig is a worker's server of some maps' output, and a Fetcher. The integration
// tests fetch from real NodeManagers.
type rig struct {
	*testing.T
	*Fetcher
	dir        string
	sort       *sorter.Config
	stores     []protocol.Store
	updates    chan []protocol.Feed
	complaints chan protocol.Complaint
}

func newRig(t *testing.T) *rig {
	r := &rig{
		T:          t,
		dir:        t.TempDir(),
		updates:    make(chan []protocol.Feed, 1),
		complaints: make(chan protocol.Complaint, 100),
	}
	r.sort = &sorter.Config{Disk: sorter.Dir(t.Context(), r.dir), Memory: 1 << 16, Width: 200}
	r.Fetcher = &Fetcher{
		Job:      job,
		Secret:   protocol.NewSecret(),
		Node:     "here",
		Disk:     r.sort.Disk,
		Settings: plan.Fetch{Parallel: 2, Retry: 200 * time.Millisecond, ReadTimeout: time.Minute},
		Store:    func(i int) protocol.Store { return r.stores[i] },
		Updates:  r.updates,
		Complain: func(c protocol.Complaint) { r.complaints <- c },
		Progress: func(float64) {},
	}
	port, server, err := Serve([]string{t.TempDir(), r.dir}, r.Secret, "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { server.Close() })
	r.stores = []protocol.Store{{Node: "far", Addr: fmt.Sprint("127.0.0.1:", port), Worker: true}}
	return r
}

// publish writes an attempt's output, in which partition p holds the value p:task.
func (r *rig) publish(task, n int) protocol.Source {
	id, col := plan.Attempt{Task: task, N: n}, sorter.NewCollector(r.sort, sorter.Options{Parts: 3})
	for part := range 3 {
		col.Add(part, "key", fmt.Sprint(part, ":", task))
	}
	files, err := col.Finish()
	if err := errors.Join(err, Publish([]string{r.dir}, job, id, 7, files)); err != nil {
		r.Fatal(err)
	}
	return protocol.Source{Attempt: id, Files: 1}
}

func (r *rig) file(task int, name string) string {
	return filepath.Join(r.dir, "output", fileID(job, plan.Attempt{Task: task}, 7, 0), name)
}

// fetch fetches partitions 1 and 2, and checks that they hold each source's value.
// It calls complained for each complaint.
func (r *rig) fetch(sources []protocol.Source, complained func(protocol.Complaint)) {
	r.Helper()
	var fetched []Fetched
	done := make(chan error)
	go func() {
		var err error
		fetched, err = r.Fetch(r.Context(), 0, []protocol.Feed{
			{Edge: 7, Parts: plan.Range{Start: 1, End: 3}, Sources: sources},
		})
		done <- err
	}()
	for fetching := true; fetching; {
		select {
		case c := <-r.complaints:
			complained(c)
		case err := <-done:
			fetching = false
			if err != nil {
				r.Fatal(err)
			}
		}
	}
	for part := range 2 {
		m, err := sorter.Merge(r.sort, fetched[0].Files, part)
		if err != nil {
			r.Fatal(err)
		}
		for task := range sources {
			_, values, _ := m.Next()
			if want := fmt.Sprint(part+1, ":", task); !strings.HasSuffix(values, want) {
				r.Fatalf("got %q, %v; want %q", values, m.Err(), want)
			}
		}
		m.Close()
	}
}

// rerun tells the Fetcher of new attempts at the tasks of a complaint.
func (r *rig) rerun(c protocol.Complaint) {
	feed := protocol.Feed{Edge: 7}
	for _, a := range c.Tasks {
		feed.Sources = append(feed.Sources, r.publish(a.Task, 1))
	}
	r.updates <- []protocol.Feed{feed}
}

func TestFetchKeepsWhatItHasAndWaitsForTheRest(t *testing.T) {
	for _, local := range []bool{false, true} {
		r := newRig(t)
		if local {
			r.Dirs, r.stores[0] = []string{r.dir}, protocol.Store{Node: r.Node}
		}
		var sources []protocol.Source
		for task := range 2*batchSize + 3 {
			sources = append(sources, r.publish(task, 0))
		}
		r.updates <- []protocol.Feed{{Edge: 7, Sources: slices.Clone(sources[5:6])}}
		sources[5] = protocol.Source{Attempt: plan.Attempt{Task: 5}, Pending: true}
		if err := errors.Join(os.Remove(r.file(60, indexName)),
			os.WriteFile(r.file(70, indexName), make([]byte, 80), 0o666)); err != nil {
			t.Fatal(err)
		}
		var gone []int
		r.fetch(sources, func(c protocol.Complaint) {
			if c.Trouble != protocol.Gone || len(c.Tasks) != 1 {
				t.Fatalf("got %+v", c)
			}
			gone = append(gone, c.Tasks[0].Task)
			r.rerun(c)
		})
		if !slices.Equal(gone, []int{60, 70}) {
			t.Errorf("local %v: the maps %v were reported", local, gone)
		}
	}
}

func TestOutputOnADiskThatIsNotOursComesFromTheService(t *testing.T) {
	r := newRig(t)
	r.Dirs, r.stores[0].Node = []string{t.TempDir()}, r.Node
	r.fetch([]protocol.Source{r.publish(0, 0)}, func(c protocol.Complaint) { t.Fatalf("got %+v", c) })
}

func TestTroublesAreToldApart(t *testing.T) {
	answering := func(code int) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }))
		t.Cleanup(server.Close)
		return server.Listener.Addr().String()
	}
	unsigned := answering(http.StatusOK)
	for want, addrs := range map[protocol.Trouble][]string{
		protocol.Busy:        {answering(http.StatusTooManyRequests)},
		protocol.Gone:        {answering(http.StatusUnauthorized)},
		protocol.Unreachable: {unsigned},
		protocol.Isolated:    {unsigned, unsigned},
	} {
		r := newRig(t)
		var sources []protocol.Source
		for task, addr := range addrs {
			sources = append(sources, protocol.Source{Attempt: plan.Attempt{Task: task}, Files: 1, Store: len(r.stores)})
			r.stores = append(r.stores, protocol.Store{Node: fmt.Sprint("sick", task), Addr: addr})
		}
		var got []protocol.Trouble
		rerun := map[plan.Attempt]bool{}
		r.fetch(sources, func(c protocol.Complaint) {
			got = append(got, c.Trouble)
			if !rerun[c.Tasks[0]] {
				rerun[c.Tasks[0]] = true
				r.rerun(c)
			}
		})
		if got[0] != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestFreeRemovesOnlyThoseAttempts(t *testing.T) {
	r := newRig(t)
	r.publish(1, 0)
	r.publish(1, 1)
	r.publish(1, 10)
	Free([]string{r.dir}, job, []plan.Attempt{{Task: 1, N: 1}})
	if left, _ := os.ReadDir(filepath.Join(r.dir, "output")); len(left) != 2 ||
		strings.Contains(fmt.Sprint(left), "_1_7") {
		t.Errorf("%v are left", left)
	}
}

func FuzzReadHeader(f *testing.F) {
	f.Add(appendHeader(nil, "id", 3, sorter.Segment{Length: 1000, Block: 500}))
	f.Add([]byte("HTTP/1.1 500 Internal Server Error\r\n"))
	f.Fuzz(func(t *testing.T, reply []byte) {
		if s, err := readHeader(bufio.NewReader(bytes.NewReader(reply)), "id", 3); err == nil &&
			(s.Length < 0 || s.Block > 2*sorter.MaxRecord) {
			t.Errorf("accepted %+v", s)
		}
	})
}
