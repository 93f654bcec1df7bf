package fileops

import (
	"context"
	"errors"
	"io/fs"
	"sync/atomic"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
)

func TestEachStopsAfterAFailure(t *testing.T) {
	broken := errors.New("broken")
	items := make([]int, 10*parallel)
	items[0] = 1
	var calls atomic.Int32
	err := Each(t.Context(), items, func(ctx context.Context, item int) error {
		calls.Add(1)
		if item == 1 {
			return broken
		}
		<-ctx.Done()
		return nil
	})
	if !errors.Is(err, broken) || calls.Load() > parallel {
		t.Errorf("got %v after %d calls", err, calls.Load())
	}
}

// A mounts has one mount point, /data, which leads to the root of a bin.
type mounts struct{ fsys.FS }

func (mounts) Target(path string) (string, bool) { return "bin://b/gone", path == "/data" }

// A bin has a trash, which takes nothing.
type bin struct{ fsys.FS }

func (bin) Trash(_ context.Context, path string) (string, error) {
	if path == "/missing" {
		return "", fs.ErrNotExist
	}
	return "", errors.New("no room for " + path)
}

func init() {
	for scheme, f := range map[string]fsys.FS{"mounts": mounts{}, "bin": bin{}} {
		fsys.Register(scheme, func(context.Context, *conf.Config, string) (fsys.FS, error) { return f, nil })
	}
}

func TestTrashFollowsMountPoints(t *testing.T) {
	ns := fsys.New(nil)
	if err := Trash(t.Context(), ns, "mounts://m/data"); err == nil || err.Error() != "no room for /gone" {
		t.Errorf("through a mount point: got %v", err)
	}
	for _, uri := range []string{"mounts://m/other", "bin://b/missing"} {
		if err := Trash(t.Context(), ns, uri); err != nil {
			t.Errorf("%s: %v", uri, err)
		}
	}
}

func TestAMissingFolderIsEmptyButCannotBeSynced(t *testing.T) {
	ns, missing := fsys.New(nil), t.TempDir()+"/missing"
	if entries, err := List(t.Context(), ns, missing); entries != nil || err != nil {
		t.Errorf("List gives %v, %v", entries, err)
	}
	if err := Sync(t.Context(), ns, missing); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("Sync gives %v", err)
	}
}
