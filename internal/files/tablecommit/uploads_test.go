package tablecommit

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/testing/storetest"
)

// A storeRig is a table in a bucket. Master 1 reaches it through a proxy.
type storeRig struct {
	rig
	proxy *storetest.Proxy
	store *storetest.Store
	dir   string
}

var tables atomic.Int64

func newStoreRig(t *testing.T, s *storetest.Store, files ...string) *storeRig {
	r := &storeRig{proxy: s.Proxy(), store: s, dir: fmt.Sprint("/t", tables.Add(1))}
	r.rig = rig{T: t, ns: s.FS(), root: s.URI(r.dir)}
	for _, name := range files {
		s.Put(map[string]string{r.dir + "/" + name: ""})
	}
	return r
}

func (r *storeRig) first(id string) Job {
	j := r.job(id, 1)
	j.FS = r.proxy.FS("fs.s3a.retry.limit=0")
	return j
}

// start writes each file twice, as a task that was retried does.
func (r *storeRig) start(id string, partitions ...string) *Manifest {
	j, m := r.first(id), new(Manifest)
	r.must(r.job(id, 0).Claim(r.Context(), claim.Owner{Job: id}))
	for _, p := range partitions {
		var f File
		for _, attempt := range []string{"lost" + p, "a" + p} {
			ctx, describe := j.Stage(r.Context(), attempt, p)
			r.must(j.FS.WriteFile(ctx, fsys.Join(j.AttemptDir(attempt), id), nil))
			f = describe(id, 0)
		}
		m.Changes = append(m.Changes, Change{Partition: p, Files: []File{f}})
	}
	return m
}

func (r *storeRig) files(hidden bool) (names []string) {
	for name := range r.store.Files(r.dir) {
		if !strings.HasSuffix(name, "/") && (hidden || !strings.Contains(name, Folder)) {
			names = append(names, name[1:])
		}
	}
	return slices.Sorted(slices.Values(names))
}

// The first master dies before each of its writes in turn. A successor follows it, or else the next job.
func TestStoreMasterDiesAtEachStep(t *testing.T) {
	storetest.Each(t, func(t *testing.T, store *storetest.Store) {
		t.Parallel()
		stride := 5
		if os.Getenv("GOMR_TEST_LONG") != "" {
			stride = 1
		}
		for i, s := range scenarios {
			before, after := slices.Sorted(slices.Values(s.before)), slices.Sorted(slices.Values(s.after))
			for n, died := 2*i%stride, true; died && !t.Failed(); n += stride {
				r := newStoreRig(t, store, s.before...)
				m := r.start("j", s.written...)
				s.adjust(m)
				var writes atomic.Int64
				r.proxy.Set(func(w http.ResponseWriter, request *http.Request, store http.Handler) {
					if request.Method != http.MethodGet && request.Method != http.MethodHead && writes.Add(1) > int64(n/2) {
						storetest.Refuse(w, http.StatusInternalServerError, "InternalError")
						return
					}
					store.ServeHTTP(w, request)
				})
				first := r.first("j")
				died = r.commit(first, m) != nil || first.Leave(t.Context()) != nil
				r.proxy.Set(nil)
				seen := r.files(false)
				pending := Pending(t.Context(), r.ns, r.root, func(string) bool { return true })
				if pending == nil && !slices.Equal(seen, before) && !slices.Equal(seen, after) {
					t.Errorf("a reader takes %v for the table", seen)
				}
				want := after
				if _, _, err := r.job("j", 2).Take(t.Context()); err == nil && n%2 == 0 {
					if err := first.Commit(t.Context()); !errors.Is(err, claim.ErrLost) {
						t.Errorf("the old master's commit gave %v", err)
					}
					r.must(first.Leave(t.Context()))
					r.must(r.commit(r.job("j", 2), m))
					r.must(r.job("j", 2).Leave(t.Context()))
				} else {
					dead := claim.WithJudge(t.Context(), func(context.Context, claim.Owner) bool { return true })
					r.must(r.job("next", 0).Recover(dead))
					if pending == nil {
						want = seen
					}
				}
				if got, left := r.files(true), r.proxy.Leftovers(); !slices.Equal(got, want) || len(left) > 0 {
					t.Errorf("scenario %d, step %d: the table holds %v and the uploads %v, want %v", i, n, got, left, want)
				}
			}
		}
	})
}

func TestStoreRivals(t *testing.T) {
	storetest.Each(t, func(t *testing.T, store *storetest.Store) {
		r := newStoreRig(t, store, "d=1/old")
		a, b, c := r.start("a", "d=1"), r.start("b", "d=1"), r.start("c", "d=2")
		r.must(r.commit(r.job("a", 1), a))
		r.must(r.job("a", 1).Leave(t.Context()))
		if err := r.commit(r.job("b", 1), b); err == nil || !strings.Contains(err.Error(), "was written by a while") {
			t.Errorf("the second job on a partition got %v", err)
		}
		r.must(r.commit(r.job("c", 1), c))
		r.must(errors.Join(r.job("b", 1).Leave(t.Context()), r.job("c", 1).Leave(t.Context())))
		if got, left := r.files(true), r.proxy.Leftovers(); !slices.Equal(got, []string{"d=1/a", "d=2/c"}) || len(left) > 0 {
			t.Errorf("the table holds %v and the uploads %v", got, left)
		}
	})
}
