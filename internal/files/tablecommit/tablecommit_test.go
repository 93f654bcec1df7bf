package tablecommit

import (
	"context"
	"errors"
	"maps"
	"strings"
	"sync"
	"testing"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/files/memfs"
)

type rig struct {
	*testing.T
	disk       *memfs.Disk
	ns         *fsys.Namespace
	root       string
	registered bool
}

func newRig(t *testing.T, files ...string) *rig {
	r := &rig{T: t, disk: memfs.New(), ns: fsys.New(nil)}
	t.Cleanup(r.disk.Discard)
	r.root = r.disk.URI() + "/t"
	for _, name := range files {
		r.must(r.ns.WriteFile(t.Context(), fsys.Join(r.root, name), nil))
	}
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) job(id string, master int) Job {
	return Job{r.ns, r.root, id, master, func(context.Context, *Manifest) error {
		r.registered = true
		return nil
	}}
}

// start claims the table and writes a file, named after the job, for each partition.
func (r *rig) start(id string, partitions ...string) *Manifest {
	r.must(r.job(id, 0).Claim(r.Context(), claim.Owner{Job: id}))
	m := new(Manifest)
	for _, p := range partitions {
		f := File{Attempt: "a" + p, Name: id}
		r.must(r.ns.WriteFile(r.Context(), fsys.Join(r.job(id, 0).AttemptDir(f.Attempt), f.Name), nil))
		m.Changes = append(m.Changes, Change{Partition: p, Files: []File{f}})
	}
	return m
}

// commit does what a master does.
func (r *rig) commit(j Job, m *Manifest) error {
	state, _, err := j.Take(r.Context())
	if err == nil && (state == Running || state == Intending) {
		err = j.Prepare(r.Context(), m)
	}
	if err == nil {
		err = j.Commit(r.Context())
	}
	return err
}

func (r *rig) has(hidden bool, names ...string) bool {
	got, want := r.disk.Files(), map[string]string{}
	maps.DeleteFunc(got, func(name, _ string) bool { return !hidden && strings.Contains(name, Folder) })
	for _, name := range names {
		want["/t/"+name] = ""
	}
	return maps.Equal(got, want)
}

var scenarios = []struct {
	before, written, after []string
	adjust                 func(*Manifest)
}{
	{
		[]string{"d=1/old", "d=2/old", "d=4/old"}, []string{"d=1", "d=3"}, []string{"d=1/j", "d=3/j", "d=4/old"},
		func(m *Manifest) { m.Changes = append(m.Changes, Change{Partition: "d=2"}) },
	},
	{
		[]string{"d=1/old"}, []string{"d=1", "d=2"}, []string{"d=1/old", "d=1/j", "d=2/j"},
		func(m *Manifest) { m.Append = true },
	},
	{[]string{"a", "b"}, []string{""}, []string{"j"}, func(m *Manifest) { m.Changes[0].Old = []string{"a", "b"} }},
}

// eachStop stops the first master at each of its operations in turn.
func eachStop(t *testing.T, then func(r *rig, m *Manifest, before, after []string)) {
	for _, s := range scenarios {
		for n, stopped := 0, true; stopped && !t.Failed(); n++ {
			r := newRig(t, s.before...)
			m := r.start("j", s.written...)
			m.Table = "db.t"
			s.adjust(m)
			var mu sync.Mutex
			left := n
			r.disk.Fault = func(string, string) error {
				mu.Lock()
				defer mu.Unlock()
				left--
				if left < 0 {
					return errors.New("injected fault")
				}
				return nil
			}
			stopped = r.commit(r.job("j", 1), m) != nil
			r.disk.Fault = nil
			pending := Pending(t.Context(), r.ns, r.root, func(string) bool { return true })
			if pending == nil && !r.has(false, s.before...) && !r.has(false, s.after...) {
				t.Errorf("after %d operations a reader takes %v for the table", n, r.disk.Files())
			}
			then(r, m, s.before, s.after)
		}
	}
}

func TestSuccessorFinishesAndOldMasterIsFenced(t *testing.T) {
	eachStop(t, func(r *rig, m *Manifest, _, after []string) {
		_, _, err := r.job("j", 2).Take(t.Context())
		r.must(err)
		taken := r.disk.Files()
		if err := r.commit(r.job("j", 1), m); !errors.Is(err, claim.ErrLost) {
			t.Errorf("the old master's commit gave %v", err)
		}
		if r.job("j", 1).finish(t.Context(), (renames{r.job("j", 1)}), m) == nil {
			t.Error("the old master went on with its commit")
		}
		r.must(r.job("j", 1).Leave(t.Context()))
		if !maps.Equal(taken, r.disk.Files()) {
			t.Errorf("the old master changed %v to %v", taken, r.disk.Files())
		}
		r.must(r.commit(r.job("j", 2), m))
		r.must(r.job("j", 2).Leave(t.Context()))
		if !r.has(true, after...) || !r.registered {
			t.Errorf("the files are %v", r.disk.Files())
		}
	})
}

func TestNextRunFinishesOrUndoes(t *testing.T) {
	eachStop(t, func(r *rig, _ *Manifest, before, after []string) {
		state, _, err := readState(t.Context(), r.ns, (renames{r.job("j", 1)}).own())
		r.must(err)
		left := r.disk.Files()
		r.must(r.job("", 0).Recover(t.Context()))
		if !maps.Equal(left, r.disk.Files()) {
			t.Error("a job that may be alive was disturbed")
		}
		r.must(r.job("", 0).Recover(claim.WithJudge(t.Context(), func(context.Context, claim.Owner) bool { return true })))
		want, decided := before, state == Decided || state == Done
		if decided {
			want = after
		}
		if !r.has(true, want...) || r.registered != decided {
			t.Errorf("from the state %q the files are %v", state, r.disk.Files())
		}
	})
}

func TestOfRivalsJustOneCommits(t *testing.T) {
	for round := range 20 {
		r := newRig(t)
		manifests := map[string]*Manifest{"a": r.start("a", "d=1"), "b": r.start("b", "d=1"), "c": r.start("c", "d=2")}
		var group sync.WaitGroup
		for id, m := range manifests {
			group.Go(func() {
				err := errors.Join(r.commit(r.job(id, 1), m), r.job(id, 1).Leave(t.Context()))
				if err != nil && !strings.Contains(err.Error(), "written by") {
					t.Error(err)
				}
			})
			if round%2 == 0 {
				group.Wait()
			}
		}
		group.Wait()
		if !r.has(false, "d=1/a", "d=2/c") && !r.has(false, "d=1/b", "d=2/c") {
			t.Fatalf("the files are %v", r.disk.Files())
		}
	}
}

func TestLaterRivalIsToldWhoWon(t *testing.T) {
	r := newRig(t)
	a, b := r.start("a", "d=1"), r.start("b", "d=1")
	r.must(errors.Join(r.commit(r.job("b", 1), b), r.job("b", 1).Leave(t.Context())))
	if err := r.commit(r.job("a", 1), a); err == nil || !strings.Contains(err.Error(), "d=1 was written by b") {
		t.Errorf("got %v", err)
	}
}

func TestPatternsSeeAPendingCommit(t *testing.T) {
	r := newRig(t)
	j := r.job("j", 0)
	r.must(j.Prepare(t.Context(), r.start("j", "d=1/h=2")))
	r.must(renames{j}.advance(t.Context(), Intending, Decided))
	for pattern, refused := range map[string]bool{
		"d=1": true, "*/*/part-*": true, "d={1,5}/h=2": true, "d=2": false, "d=*/h=3": false,
	} {
		if err := PendingAt(t.Context(), r.ns, r.root+"/"+pattern); (err != nil) != refused {
			t.Errorf("%s gave %v", pattern, err)
		}
	}
}
