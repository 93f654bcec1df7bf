package commit

import (
	"context"
	"errors"
	"maps"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/files/memfs"
)

// The first master stops at each of its operations in turn. A second finishes the
// job, and then the first wakes up and tries everything.
func TestSuccessorFinishesAndOldMasterIsFenced(t *testing.T) {
	ctx, a, b := t.Context(), plan.Attempt{Task: 0}, plan.Attempt{Task: 1}
	files := Files{a: {"0/part-0", "2/sub/x"}, b: {"1/part-1"}}
	want := map[string]string{"/out/part-0": "part-0", "/out/sub/x": "sub/x", "/out/part-1": "part-1", "/out/_SUCCESS": ""}
	for n := 0; ; n++ {
		disk := memfs.New()
		master := func(number int) Output { return Output{fsys.New(nil), disk.URI() + "/out", "job_1", number} }
		first, second := master(1), master(2)
		err := errors.Join(master(0).Claim(ctx), first.Take(ctx))
		for attempt, names := range files {
			for _, name := range names {
				err = errors.Join(err, first.FS.WriteFile(ctx, fsys.Join(first.AttemptDir(attempt), name), []byte(name[2:])))
			}
		}
		if err != nil {
			t.Fatal(err)
		}
		left := n
		disk.Fault = func(string, string) error {
			left--
			if left < 0 {
				return errors.New("stopped")
			}
			return nil
		}
		if first.Move(ctx, files) == nil {
			_ = first.Seal(ctx, true)
		}
		disk.Fault = nil

		switch err := second.Take(ctx); {
		case errors.Is(err, ErrNotOwner):
			if sealed, err := second.Sealed(ctx, files, true); !sealed {
				t.Fatalf("after %d operations the output is neither ours nor sealed: %v", n, err)
			}
		case err != nil:
			t.Fatal(err)
		default:
			if first.Move(ctx, files) == nil || first.Seal(ctx, true) == nil || first.Abort(ctx, files) != nil {
				t.Errorf("after %d operations the old master could still commit", n)
			}
			if err := errors.Join(second.Move(ctx, files), second.Seal(ctx, true)); err != nil {
				t.Fatal(err)
			}
		}
		if err := errors.Join(second.Tidy(ctx), first.Abort(ctx, files),
			second.Abort(ctx, files)); err != nil || !maps.Equal(disk.Files(), want) {
			t.Errorf("after %d operations the output is %v; error %v", n, disk.Files(), err)
		}
		disk.Discard()
		if left >= 0 {
			break
		}
	}
}

// overtaken is the scheme of a file system in memory on which, just before each
// rename, the second master takes the output.
const overtaken = "overtaken"

type overtakenFS struct {
	fsys.FS
	rival Output
}

func (o overtakenFS) Rename(ctx context.Context, from, to string) error {
	if err := o.rival.Take(ctx); err != nil {
		panic(err)
	}
	return o.FS.Rename(ctx, from, to)
}

func init() {
	fsys.Register(overtaken, func(ctx context.Context, c *conf.Config, disk string) (fsys.FS, error) {
		rival := Output{fsys.New(c), "mem://" + disk + "/out", "job_1", 2}
		inner, _, err := rival.FS.Resolve(ctx, rival.Dir)
		return overtakenFS{inner, rival}, err
	})
}

// The first master sees the token, but its folder is gone when it renames it.
func TestTakeoverThatIsOvertaken(t *testing.T) {
	ctx, disk := t.Context(), memfs.New()
	defer disk.Discard()
	client := Output{fsys.New(nil), disk.URI() + "/out", "job_1", 0}
	if err := client.Claim(ctx); err != nil {
		t.Fatal(err)
	}
	first := Output{client.FS, overtaken + strings.TrimPrefix(client.Dir, "mem"), "job_1", 1}
	if err := first.Take(ctx); !errors.Is(err, ErrNotOwner) {
		t.Errorf("the overtaken master got %v", err)
	}
	want := map[string]string{"/out/_temporary/job_1_2/_TOKEN": ""}
	if err := first.Abort(ctx, nil); err != nil || !maps.Equal(disk.Files(), want) {
		t.Errorf("the output is %v; error %v", disk.Files(), err)
	}
}
