package claim

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/files/memfs"
)

// A folder is an output folder in memory.
type folder struct {
	*memfs.Disk
	t         *testing.T
	ns        *fsys.Namespace
	dir, temp string
}

// newFolder returns an output with these empty files under its _temporary.
func newFolder(t *testing.T, files ...string) *folder {
	f := &folder{Disk: memfs.New(), t: t, ns: fsys.New(nil)}
	t.Cleanup(f.Discard)
	f.dir = fsys.Join(f.URI(), "out")
	f.temp = fsys.Join(f.dir, Temporary)
	for _, name := range files {
		f.write(name, "")
	}
	return f
}

func (f *folder) write(name, text string) {
	if err := f.ns.WriteFile(f.t.Context(), fsys.Join(f.temp, name), []byte(text)); err != nil {
		f.t.Fatal(err)
	}
}

// holder returns the name of the folder that has the token.
func (f *folder) holder() string {
	c, err := Find(f.t.Context(), f.ns, f.dir)
	if err != nil {
		f.t.Fatal(err)
	}
	if c == nil {
		return ""
	}
	return strings.TrimPrefix(c.Folder, f.temp+"/")
}

// A raced is a file system on which something happens just before the first operation of a kind.
type raced struct {
	fsys.FS
	before map[string]func()
}

func (r raced) race(op string) {
	if f := r.before[op]; f != nil {
		delete(r.before, op)
		f()
	}
}

func (r raced) Stat(ctx context.Context, path string) (fsys.Info, error) {
	r.race("stat")
	return r.FS.Stat(ctx, path)
}

func (r raced) Rename(ctx context.Context, from, to string) error {
	r.race("rename")
	return r.FS.Rename(ctx, from, to)
}

var racing raced

func init() {
	fsys.Register("raced", func(context.Context, *conf.Config, string) (fsys.FS, error) { return racing, nil })
}

// takeOverDuring has master 2 take the claim just before the first operation of a kind.
func (f *folder) takeOverDuring(op string) {
	disk, _, _ := f.ns.Resolve(f.t.Context(), f.dir) // it has been written to
	f.dir, f.temp = "raced://r/out", "raced://r/out/"+Temporary
	racing = raced{disk, map[string]func(){op: func() {
		if err := Take(f.t.Context(), f.ns, f.temp, "job_1", 2); err != nil {
			f.t.Error(err)
		}
	}}}
}

func TestTake(t *testing.T) {
	for _, c := range []struct {
		name   string
		files  []string
		want   error
		holder string
	}{
		{"from the client", []string{"job_1_0/_TOKEN"}, nil, "job_1_2"},
		{"again", []string{"job_1_2/_TOKEN"}, nil, "job_1_2"},
		{"past a folder that a stray writer made", []string{"job_1_0/part", "job_1_1/_TOKEN"}, nil, "job_1_2"},
		{"from a later master", []string{"job_1_1/part", "job_1_3/_TOKEN"}, ErrLost, "job_1_3"},
		{"from another job", []string{"job_7_0/_TOKEN"}, ErrLost, "job_7_0"},
		{"from nobody", nil, ErrLost, ""},
		{"from one of Hadoop's own folders", []string{"0/_TOKEN"}, ErrLost, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFolder(t, c.files...)
			if err := Take(t.Context(), f.ns, f.temp, "job_1", 2); !errors.Is(err, c.want) {
				t.Errorf("got %v, want %v", err, c.want)
			}
			if got := f.holder(); got != c.holder {
				t.Errorf("%q has the token, want %q", got, c.holder)
			}
			if err := Hold(t.Context(), f.ns, fsys.Join(f.temp, Folder("job_1", 2))); !errors.Is(err, c.want) {
				t.Errorf("Hold gives %v, want %v", err, c.want)
			}
		})
	}
}

func TestFindFollowsATakeover(t *testing.T) {
	f := newFolder(t, "job_1_1/_TOKEN")
	f.takeOverDuring("stat")
	if got := f.holder(); got != "job_1_2" {
		t.Errorf("%q has the token", got)
	}
}

func TestTheLaterMasterWinsARace(t *testing.T) {
	for master, want := range map[int]error{1: ErrLost, 3: nil} {
		f := newFolder(t, "job_1_0/_TOKEN")
		f.takeOverDuring("rename")
		if err := Take(t.Context(), f.ns, f.temp, "job_1", master); !errors.Is(err, want) {
			t.Errorf("master %d got %v, want %v", master, err, want)
		}
		if got := f.holder(); got != Folder("job_1", max(master, 2)) {
			t.Errorf("after master %d, %q has the token", master, got)
		}
	}
}

func TestAFaultIsNotTakenForAFreeFolder(t *testing.T) {
	broken := errors.New("broken")
	for _, op := range []string{"list", "stat"} {
		f := newFolder(t, "job_1_0/_TOKEN")
		f.Fault = func(called, _ string) error {
			if called == op {
				return broken
			}
			return nil
		}
		for _, err := range []error{RefuseUnfinished(t.Context(), f.ns, f.dir), Take(t.Context(), f.ns, f.temp, "job_1", 1)} {
			if !errors.Is(err, broken) {
				t.Errorf("%s: got %v", op, err)
			}
		}
	}
}

func TestUnfinishedInputNamesItsOwner(t *testing.T) {
	for owner, want := range map[string]string{
		`{"job": "job_1", "pid": 7, "host": "h"}`: "job_1 (process 7 on h) is writing",
		`{"job": "job_1", "user": "ann"}`:         "job_1 (of user ann) is writing",
		`{"job":`:                                 "job_1 is writing",
	} {
		f := newFolder(t, "job_1_0/_TOKEN")
		f.write("job_1_0/_OWNER", owner)
		if err := RefuseUnfinished(t.Context(), f.ns, f.dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnOwnerLivesUnlessKnownDead(t *testing.T) {
	if IsDead(t.Context(), Owner{}) || (Owner{}).Overdue() || (Owner{Claimed: time.Now()}).Overdue() {
		t.Error("an owner of whom nothing is known was given up")
	}
	old := Owner{Claimed: time.Now().Add(-2 * time.Hour)}
	if !IsDead(WithJudge(t.Context(), func(_ context.Context, o Owner) bool { return o.Overdue() }), old) {
		t.Error("the judge was not heard")
	}
}
