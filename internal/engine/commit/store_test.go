package commit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/minio/minio-go/v7"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/testing/storetest"
	"github.com/gomr-project/gomr/task"
)

// A storeRig is a job in a bucket, whose tasks have written their files for master 1.
// That master and the tasks reach the store through a proxy.
type storeRig struct {
	*testing.T
	store   *storetest.Store
	proxy   *storetest.Proxy
	direct  *fsys.Namespace
	proxied *fsys.Namespace
	dir     string
	plan    *plan.Job
	winners []Winner

	before, after map[string]string
}

var folders atomic.Int64

func newStoreRig(t *testing.T, s *storetest.Store, replace, mark bool) *storeRig {
	r := &storeRig{T: t, store: s, proxy: s.Proxy(), direct: s.FS(), dir: fmt.Sprint("/out", folders.Add(1))}
	r.proxied = r.proxy.FS("fs.s3a.retry.limit=0")
	r.before, r.after = map[string]string{}, map[string]string{"/part-0": "part-0 by 1", "/sub/x": "sub/x by 1"}
	if replace {
		r.before = map[string]string{"/part-0": "old", "/gone/y": "old", "/_SUCCESS": ""}
	}
	if mark {
		r.after["/_SUCCESS"] = ""
	}
	for name, data := range r.before {
		s.Put(map[string]string{r.dir + name: data})
	}
	folder, err := Inspector{r.direct, judge(Alive)}.Inspect(t.Context(), s.URI(r.dir), replace)
	r.must(err)
	r.plan = &plan.Job{ID: "job_1", Conf: conf.New(), Folders: []plan.Folder{folder}}
	r.plan.Settings.MarkSuccess = mark
	r.must(r.master(0).Claim(t.Context(), claim.Owner{Job: "job_1"}))
	r.must(r.master(1).Take(t.Context()))
	_, err = r.attempt(0, "part-0") // it is not chosen, and never hears of that
	r.must(err)
	winner, err := r.attempt(1, "part-0", "sub/x")
	r.must(err)
	r.winners = []Winner{winner}
	return r
}

func (r *storeRig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *storeRig) master(number int) *Job {
	ns := r.direct
	if number == 1 {
		ns = r.proxied
	}
	return NewJob(task.New(r.Context(), r.plan.Conf, ns), r.plan, nil, number)
}

func (r *storeRig) attempt(n int, names ...string) (Winner, error) {
	id := plan.Attempt{N: n}
	t, ctx := NewTask(r.Context(), r.master(1).AttemptDirs(id))
	for _, name := range names {
		if err := r.proxied.WriteFile(ctx, fsys.Join(t.PartDir(0, 0), name), fmt.Append(nil, name, " by ", n)); err != nil {
			return Winner{}, err
		}
	}
	if err := t.Finish(ctx, r.proxied); err != nil {
		return Winner{}, err
	}
	message, err := t.Commit(task.New(ctx, r.plan.Conf, r.proxied))
	return Winner{id, message}, err
}

func (r *storeRig) commit(j *Job) error {
	return j.Commit(r.Context(), r.winners, func(Progress) error { return nil })
}

// visible returns the files that a reader would take for data.
func (r *storeRig) visible() map[string]string {
	files := r.store.Files(r.dir)
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasPrefix(name, "/_temporary/") })
	return files
}

// wantOnly checks that the folder holds these files, and no other object or upload.
func (r *storeRig) wantOnly(want map[string]string) {
	r.Helper()
	pending := r.store.Pending(r.dir+"/part-0", r.dir+"/sub/x", r.dir+"/_SUCCESS")
	if got := r.store.Files(r.dir); !maps.Equal(got, want) || len(pending) > 0 {
		r.Errorf("the folder holds %v and the uploads %v, want %v", got, pending, want)
	}
}

// checkReader sees that a folder which is neither the old nor the new has no _SUCCESS, and is refused as input.
func (r *storeRig) checkReader() {
	r.Helper()
	got := r.visible()
	if maps.Equal(got, r.after) || len(got) > 0 && maps.Equal(got, r.before) {
		return
	}
	_, marked := got["/_SUCCESS"]
	if err := claim.RefuseUnfinished(r.Context(), r.direct, r.store.URI(r.dir)); err == nil || marked {
		r.Errorf("a reader takes %v for whole", got)
	}
}

func writes(r *http.Request) bool { return r.Method != http.MethodGet && r.Method != http.MethodHead }

// stall runs f, and holds back its requests from the nth that writes. It returns once that has
// happened, with the function that lets them go on and waits for f, or else nil when f has ended.
func (r *storeRig) stall(n int, f func()) (resume func()) {
	stalled, release, ended := make(chan struct{}), make(chan struct{}), make(chan struct{})
	var count atomic.Int64
	var passing sync.RWMutex
	r.proxy.Set(func(w http.ResponseWriter, request *http.Request, store http.Handler) {
		body, _ := io.ReadAll(request.Body)
		request.Body = io.NopCloser(bytes.NewReader(body))
		passing.RLock()
		if writes(request) && count.Add(1) == int64(n)+1 {
			close(stalled)
		}
		held := count.Load() > int64(n)
		if held {
			passing.RUnlock()
			<-release
		} else {
			defer passing.RUnlock()
		}
		store.ServeHTTP(w, request)
	})
	go func() {
		defer close(ended)
		f()
	}()
	select {
	case <-ended:
		return nil
	case <-stalled:
	}
	passing.Lock() // the requests that got through have been answered
	defer passing.Unlock()
	return func() {
		close(release)
		<-ended
	}
}

// eachMode runs a test for new and replaced folders, and in a long run also without _SUCCESS.
func eachMode(t *testing.T, test func(t *testing.T, rig func() *storeRig)) {
	storetest.Each(t, func(t *testing.T, s *storetest.Store) {
		t.Parallel()
		for _, mode := range []struct{ replace, mark bool }{{false, true}, {true, true}, {false, false}, {true, false}} {
			if mode.mark || isLong() {
				t.Run(fmt.Sprintf("%+v", mode), func(t *testing.T) {
					test(t, func() *storeRig { return newStoreRig(t, s, mode.replace, mode.mark) })
				})
			}
		}
	})
}

func isLong() bool { return os.Getenv("GOMR_TEST_LONG") != "" }

// The first master stops before each write of its commit in turn, which is all that its death
// is to the store. Somebody follows it. Then it wakes, makes that write, and goes on.
func TestStoreMasterStopsAtEachStep(t *testing.T) {
	followers := []func(r *storeRig, done bool){
		func(r *storeRig, done bool) {
			second := r.master(2)
			second.Resume(Progress{Begun: true, Done: done})
			if !done {
				r.must(second.Take(r.Context()))
			}
			r.must(r.commit(second))
			r.wantOnly(r.after)
		},
		func(r *storeRig, _ bool) { r.must(r.master(2).Abort(r.Context(), nil)) },
		func(r *storeRig, _ bool) {
			_, err := Inspector{r.direct, judge(Dead)}.Inspect(r.Context(), r.store.URI(r.dir), true)
			r.must(err)
		},
	}
	eachMode(t, func(t *testing.T, rig func() *storeRig) {
		for n := 0; !t.Failed(); n++ {
			for i, follow := range followers {
				if i != n%len(followers) && !isLong() {
					continue
				}
				r := rig()
				first := r.master(1)
				var done, succeeded atomic.Bool
				resume := r.stall(n, func() {
					err := first.Commit(r.Context(), r.winners, func(p Progress) error {
						done.Store(p.Done)
						return nil
					})
					succeeded.Store(err == nil)
					if err != nil {
						_ = first.Abort(r.Context(), nil)
					}
				})
				if resume == nil {
					r.wantOnly(r.after)
					if copies := r.proxy.Counts()["COPY"]; copies > 0 || n < 5 {
						t.Errorf("%d writes, %d of them copies", n, copies)
					}
					return
				}
				r.checkReader()
				want := r.before
				if done.Load() || !maps.Equal(r.visible(), r.before) && r.plan.Folders[0].Replace {
					want = r.after
				}
				follow(r, done.Load())
				if maps.Equal(r.visible(), r.after) {
					want = r.after
				}
				r.wantOnly(want)
				resume()
				if succeeded.Load() && !maps.Equal(want, r.after) {
					t.Error("the old master thinks that it has committed")
				}
				r.wantOnly(want)
				if t.Failed() {
					t.Logf("at write %d, with follower %d", n, i)
					return
				}
			}
		}
	})
}

// One request fails, before or after it has taken effect.
func TestStoreCommitIsWholeOrUndone(t *testing.T) {
	eachMode(t, func(t *testing.T, rig func() *storeRig) {
		stride := 5
		if isLong() {
			stride = 1
		}
		for n := 0; !t.Failed(); n += stride {
			r := rig()
			var count atomic.Int64
			r.proxy.Set(func(w http.ResponseWriter, request *http.Request, store http.Handler) {
				if !writes(request) && !isLong() || count.Add(1) != int64(n/2+1) {
					store.ServeHTTP(w, request)
					return
				}
				if n%2 == 1 {
					store.ServeHTTP(httptest.NewRecorder(), request)
				}
				storetest.Refuse(w, http.StatusInternalServerError, "InternalError")
			})
			first := r.master(1)
			if err := r.commit(first); err != nil {
				r.must(first.Abort(t.Context(), nil))
				r.wantOnly(r.before)
			} else if got := r.visible(); !maps.Equal(got, r.after) {
				t.Errorf("the job succeeded with %v", got)
			}
			if count.Load() <= int64(n/2) {
				return
			}
			if t.Failed() {
				t.Logf("at fault %d", n)
			}
		}
	})
}

func TestStoreTaskDiesAtEachStep(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *storetest.Store) {
		for n, died := 0, true; died; n++ {
			for _, commits := range []bool{true, false} {
				r := newStoreRig(t, s, false, true)
				var count atomic.Int64
				r.proxy.Set(func(w http.ResponseWriter, request *http.Request, store http.Handler) {
					if count.Add(1) > int64(n) {
						storetest.Refuse(w, http.StatusInternalServerError, "InternalError")
					} else {
						store.ServeHTTP(w, request)
					}
				})
				_, err := r.attempt(2, "part-0")
				died = err != nil
				if commits {
					r.must(r.commit(r.master(2)))
					r.wantOnly(r.after)
				} else {
					r.must(r.master(2).Abort(t.Context(), nil))
					r.wantOnly(r.before)
				}
			}
		}
	})
}

func TestStoreFolderHasOneOwner(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *storetest.Store) {
		ctx, ns := t.Context(), s.FS()
		claimAs := func(job, dir string, replace bool) error {
			p := &plan.Job{ID: job, Conf: conf.New(), Folders: []plan.Folder{{URI: s.URI(dir), Store: true, Replace: replace}}}
			return NewJob(task.New(ctx, p.Conf, ns), p, nil, 0).Claim(ctx, claim.Owner{Job: job})
		}
		for round := range 2 {
			errs := make([]error, 4)
			var wg sync.WaitGroup
			for i := range errs {
				wg.Go(func() { errs[i] = claimAs(fmt.Sprint("job_", i), fmt.Sprint("/race", round), round%2 == 1 && i%2 == 1) })
			}
			wg.Wait()
			if errs = slices.DeleteFunc(errs, func(err error) bool { return errors.Is(err, fs.ErrExist) }); len(errs) != 1 ||
				errs[0] != nil {
				t.Errorf("besides the losers: %v", errs)
			}
		}
		r := newStoreRig(t, s, false, true)
		if _, err := (Inspector{ns, judge(Alive)}).Inspect(ctx, s.URI(r.dir), true); !errors.Is(err, fs.ErrExist) {
			t.Errorf("a folder that is being written gave %v", err)
		}
		r.must(r.commit(r.master(1)))
		if err := claimAs("job_late", r.dir, false); !errors.Is(err, fs.ErrExist) {
			t.Errorf("a job that had found no folder got %v", err)
		}
		r.wantOnly(r.after)
	})
}

func TestStoreFolderIsRemovedByAnotherTool(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *storetest.Store) {
		r := newStoreRig(t, s, false, true)
		for name := range s.Files(r.dir) {
			r.must(s.Client.RemoveObject(context.Background(), s.Bucket, r.dir[1:]+name, minio.RemoveObjectOptions{}))
		}
		theirs := map[string]string{"/sub/x": "theirs"}
		s.Put(map[string]string{r.dir + "/sub/x": "theirs"})
		first := r.master(1)
		if err := r.commit(first); !errors.Is(err, claim.ErrLost) {
			t.Errorf("the commit gave %v", err)
		}
		r.must(first.Abort(t.Context(), nil))
		if got, pending := s.Files(r.dir), s.Pending(r.dir+"/sub/x"); !maps.Equal(got, theirs) || len(pending) > 0 {
			t.Errorf("the folder holds %v and the uploads %v", got, pending)
		}
	})
}

func TestAbortedUploadFailsTheCommit(t *testing.T) {
	eachMode(t, func(t *testing.T, rig func() *storeRig) {
		r := rig()
		u := r.winners[0].Files[1].Upload
		r.must(r.store.Client.AbortMultipartUpload(t.Context(), r.store.Bucket, u.Path[1:], u.ID))
		if err := r.commit(r.master(1)); err == nil || !strings.Contains(err.Error(), "sub/x, which task m_000000_1 wrote") {
			t.Errorf("the commit gave %v", err)
		}
		r.must(r.master(1).Abort(t.Context(), nil))
		r.wantOnly(r.before)
	})
}

func TestStoreMustHeedConditions(t *testing.T) {
	careless := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPut {
			storetest.Refuse(w, http.StatusNotFound, "NoSuchKey")
		}
	}))
	defer careless.Close()
	store := storetest.Store{Endpoint: careless.URL, Bucket: "bucket"}
	p := &plan.Job{ID: "job_1", Conf: store.Conf(), Folders: []plan.Folder{{URI: store.URI("/out"), Store: true}}}
	err := NewJob(task.New(t.Context(), p.Conf, fsys.New(p.Conf)), p, nil, 0).Claim(t.Context(), claim.Owner{})
	if err == nil || !strings.Contains(err.Error(), "ignores If-None-Match") {
		t.Errorf("got %v", err)
	}
}
