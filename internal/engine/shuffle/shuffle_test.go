package shuffle

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/sorter"
)

// The integration tests fetch from real NodeManagers. This is a worker's server.
func TestFetch(t *testing.T) {
	const job, maps = "job_1_0001", 2*batchSize + 3
	dir, secret := t.TempDir(), protocol.NewSecret()
	c := &sorter.Config{Disk: sorter.Dir(t.Context(), dir), Memory: 1 << 16, Width: 200}
	port, server, err := Serve([]string{t.TempDir(), dir}, secret)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	as := &protocol.Assignment{
		Attempt: plan.Attempt{Kind: plan.ReduceTask, Task: 1},
		Stores:  []protocol.Store{{Node: "far", Addr: fmt.Sprint("127.0.0.1:", port), Worker: true}},
	}
	var want []string
	for i := range maps {
		col := sorter.NewCollector(c, sorter.Options{Parts: 2})
		col.Add(0, "other", "")
		col.Add(1, "key", fmt.Sprint(i))
		files, err := col.Finish()
		if err := errors.Join(err, Publish(dir, job, plan.Attempt{Task: i}, files)); err != nil {
			t.Fatal(err)
		}
		as.Sources, want = append(as.Sources,
			protocol.Source{Attempt: plan.Attempt{Task: i}, Files: 1}), append(want, fmt.Sprint(i))
	}
	f := &Fetcher{
		Job:         job,
		Secret:      secret,
		Disk:        c.Disk,
		Parallel:    2,
		Retry:       time.Millisecond,
		ReadTimeout: time.Minute,
		Progress:    func(float64) {},
	}
	files, err := f.Fetch(t.Context(), as)
	if err != nil {
		t.Fatal(err)
	}
	m, err := sorter.Merge(c, files, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	var got []string
	for _, values, ok := m.Next(); ok; _, values, ok = m.Next() {
		value, _ := sorter.CutValue(values)
		got = append(got, value)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, m.Err())
	}

	lost, cut := plan.Attempt{Task: 60}, plan.Attempt{Task: 70}
	if err := errors.Join(os.RemoveAll(filepath.Join(dir, "output", fileID(job, lost, 0))),
		os.Truncate(filepath.Join(dir, "output", fileID(job, cut, 0), dataName), 25)); err != nil {
		t.Fatal(err)
	}
	_, err = f.Fetch(t.Context(), as)
	if e, ok := errors.AsType[*MissingError](err); !ok || len(e.Maps) < 2 ||
		!slices.Equal(e.Maps[:2], []plan.Attempt{lost, cut}) {
		t.Errorf("got %#v, want maps 60 and 70 missing", err)
	}
	f.Secret = protocol.NewSecret()
	if _, err = f.Fetch(t.Context(), as); !errors.As(err, new(*MissingError)) ||
		len(err.(*MissingError).Maps) != maps { //nolint:errorlint // it is not wrapped
		t.Errorf("another secret gave %v", err)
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
