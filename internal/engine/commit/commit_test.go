package commit

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/files/memfs"
	"github.com/gomr-project/gomr/task"
)

var (
	oldFiles = map[string]string{"/out/old": "old"}
	newFiles = map[string]string{
		"/out/part-0":   "part-0",
		"/out/sub/x":    "sub/x",
		"/out/part-1":   "part-1",
		"/out/_SUCCESS": "",
	}
)

// A rig is a job whose tasks have written their files for master 1.
type rig struct {
	*testing.T
	disk    *memfs.Disk
	ns      *fsys.Namespace
	plan    *plan.Job
	winners []Winner
	before  map[string]string
}

func newRig(t *testing.T, replace, mark bool) *rig {
	r := &rig{T: t, disk: memfs.New(), ns: fsys.New(nil), before: map[string]string{}}
	t.Cleanup(r.disk.Discard)
	r.plan = &plan.Job{ID: "job_1", Conf: conf.New(), Folders: []plan.Folder{{URI: r.uri("/out"), Replace: replace}}}
	r.plan.Settings.MarkSuccess = mark
	if replace {
		r.before = oldFiles
		r.must(r.ns.WriteFile(t.Context(), r.uri("/out/old"), []byte("old")))
	}
	r.must(r.master(0).Claim(t.Context(), claim.Owner{Job: "job_1"}))
	r.must(r.master(1).Take(t.Context()))
	r.runTask(0, "part-0", "sub/x")
	r.runTask(1, "part-1")
	return r
}

func (r *rig) uri(path string) string { return r.disk.URI() + path }

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) env() *task.Env { return task.New(r.Context(), r.plan.Conf, r.ns) }

func (r *rig) master(number int) *Job { return NewJob(r.env(), r.plan, nil, number) }

func (r *rig) runTask(number int, names ...string) {
	id := plan.Attempt{Task: number}
	t, ctx := NewTask(r.Context(), r.master(1).AttemptDirs(id))
	for _, name := range names {
		r.must(r.ns.WriteFile(ctx, fsys.Join(t.PartDir(0, number), name), []byte(name)))
	}
	r.must(t.Finish(ctx, r.ns))
	msg, err := t.Commit(r.env())
	r.must(err)
	r.winners = append(r.winners, Winner{id, msg})
}

// commit returns the progress that was saved. The master's journal fails with its disk.
func (r *rig) commit(j *Job) (saved Progress, err error) {
	err = j.Commit(r.Context(), r.winners, func(p Progress) error {
		_, err := r.ns.Stat(r.Context(), r.uri("/"))
		if err == nil {
			saved = p
		}
		return err
	})
	return saved, err
}

// failFrom fails the disk's operations from number n on, or only that one.
func (r *rig) failFrom(n int, once bool) (reached *bool) {
	reached = new(bool)
	r.disk.Fault = func(string, string) error {
		n--
		if n == -1 || n < 0 && !once {
			*reached = true
			return errors.New("injected fault")
		}
		return nil
	}
	return reached
}

// visible returns the files that a reader of /out would take for data.
func (r *rig) visible() map[string]string {
	files := r.disk.Files()
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.Contains(name, "/_temporary/") })
	return files
}

func (r *rig) after() map[string]string {
	want := maps.Clone(newFiles)
	if !r.plan.Settings.MarkSuccess {
		delete(want, "/out/_SUCCESS")
	}
	return want
}

// eachStop stops the first master at each of its operations in turn.
func eachStop(t *testing.T, once bool, f func(r *rig, first *Job, saved Progress, err error)) {
	for mode := range 4 {
		for n, reached := 0, new(true); *reached && !t.Failed(); n++ {
			r := newRig(t, mode&1 != 0, mode&2 != 0)
			reached = r.failFrom(n, once)
			first := r.master(1)
			saved, err := r.commit(first)
			r.disk.Fault = nil
			got := r.visible()
			if r.plan.Folders[0].Replace && len(got) > 0 && !maps.Equal(got, r.before) && !maps.Equal(got, r.after()) {
				t.Errorf("a reader finds %v", got)
			}
			f(r, first, saved, err)
			if t.Failed() {
				t.Logf("replace %v, mark %v, at operation %d", mode&1 != 0, mode&2 != 0, n)
			}
		}
	}
}

func TestSuccessorFinishesAndOldMasterIsFenced(t *testing.T) {
	eachStop(t, false, func(r *rig, first *Job, saved Progress, _ error) {
		second := r.master(2)
		second.Resume(saved)
		if !saved.Done {
			r.must(second.Take(t.Context()))
		}
		taken := r.visible()
		if !saved.Done && !second.Sealed(t.Context()) {
			if _, err := r.commit(r.master(1)); !errors.Is(err, claim.ErrLost) {
				t.Errorf("the old master's commit gave %v", err)
			}
			r.must(first.Abort(t.Context(), nil))
		}
		if !maps.Equal(r.visible(), taken) {
			t.Errorf("the old master changed the output to %v", r.visible())
		}
		_, err := r.commit(second)
		r.must(errors.Join(err, first.Abort(t.Context(), nil)))
		if !maps.Equal(r.disk.Files(), r.after()) {
			t.Errorf("the files are %v", r.disk.Files())
		}
	})
}

func TestCommitIsWholeOrUndone(t *testing.T) {
	eachStop(t, true, func(r *rig, first *Job, _ Progress, err error) {
		got, want := r.visible(), r.after()
		if err != nil {
			r.must(first.Abort(t.Context(), nil))
			got, want = r.disk.Files(), r.before
		}
		if !maps.Equal(got, want) {
			t.Errorf("after %v the files are %v", err, got)
		}
	})
}

func judge(life Life) func(context.Context, claim.Owner) Life {
	return func(context.Context, claim.Owner) Life { return life }
}

func TestDeadJobIsClearedAway(t *testing.T) {
	eachStop(t, false, func(r *rig, _ *Job, _ Progress, _ error) {
		sealed := r.master(1).Sealed(t.Context()) || maps.Equal(r.disk.Files(), r.after())
		f, err := Inspector{r.ns, judge(Dead)}.Inspect(t.Context(), r.uri("/out"), true)
		want := r.before
		if sealed {
			want = r.after()
		}
		if err != nil || !maps.Equal(r.visible(), want) || f.Replace != (len(want) > 0) {
			t.Errorf("got %+v, %v and the files %v", f, err, r.disk.Files())
		}
	})
}

func TestAlreadyExistsSaysWhy(t *testing.T) {
	for want, c := range map[string]struct {
		life      Life
		file      string
		overwrite bool
	}{
		"is being written by job_1: wait":     {Alive, "", true},
		"by job_1 or was abandoned":           {Unknown, "", true},
		"abandoned by job_1, but holds other": {Dead, "/out/notes", false},
		"is complete":                         {Dead, "/other/_SUCCESS", false},
		"has no _SUCCESS":                     {Dead, "/other/part-0", false},
		"written by a job that is not gomr's": {Dead, "/other/_temporary/0/x", false},
		"is a file":                           {Dead, "/other", true},
	} {
		r, dir := newRig(t, false, true), "/out"
		if c.file != "" {
			r.must(r.ns.WriteFile(t.Context(), r.uri(c.file), nil))
			dir = "/" + strings.Split(c.file, "/")[1]
		}
		_, err := Inspector{r.ns, judge(c.life)}.Inspect(t.Context(), r.uri(dir), c.overwrite)
		if !errors.Is(err, fs.ErrExist) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWorkingFolderIsNeverReplaced(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, dir := range []string{".", "..", "/"} {
		_, err := Inspector{fsys.New(conf.New()), judge(Dead)}.Inspect(t.Context(), dir, true)
		if err == nil || !strings.Contains(err.Error(), "working folder") {
			t.Errorf("%s gave %v", dir, err)
		}
	}
}

func TestPartsAreChecked(t *testing.T) {
	const part = "/out/_temporary/job_1_1/m_000001_0/1/part-1"
	for want, damage := range map[string]func(*rig) error{
		"part-1, which task m_000001_0 wrote, is gone": func(r *rig) error {
			return r.ns.RemoveAll(t.Context(), r.uri(part))
		},
		"part-1 has 0 bytes, and task m_000001_0 wrote 6": func(r *rig) error {
			return r.ns.WriteFile(t.Context(), r.uri(part), nil)
		},
		"wrote part-1: put the task's Partition": func(r *rig) error {
			r.runTask(2, "part-1")
			return nil
		},
	} {
		r := newRig(t, false, true)
		r.must(damage(r))
		if _, err := r.commit(r.master(1)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		r.must(r.master(1).Abort(t.Context(), nil))
		if files := r.disk.Files(); len(files) > 0 {
			t.Errorf("the job left %v", files)
		}
	}
}

func TestLoserLeavesNothingInTheWinnersFolder(t *testing.T) {
	r := newRig(t, false, true)
	r.must(r.ns.RemoveAll(t.Context(), r.uri("/out")))
	r.must(r.ns.WriteFile(t.Context(), r.uri("/out/_SUCCESS"), nil))
	r.runTask(2, "part-2")
	if _, err := r.commit(r.master(1)); !errors.Is(err, claim.ErrLost) {
		t.Errorf("got %v", err)
	}
	r.must(r.master(1).Abort(t.Context(), nil))
	if entries, err := r.ns.List(t.Context(), r.uri("/out")); err != nil || len(entries) != 1 {
		t.Errorf("the folder holds %v, %v", entries, err)
	}
}
