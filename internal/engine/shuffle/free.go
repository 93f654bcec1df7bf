package shuffle

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/sorter"
)

// Remove removes all that was published in dir, as far as it can.
func Remove(dir string) { remove(dir, func(string) bool { return true }) }

// Free removes what some attempts published in dirs, as far as it can.
func Free(dirs []string, job string, attempts []plan.Attempt) {
	freed := map[string]bool{}
	for _, a := range attempts {
		freed[a.ID(job)] = true
	}
	for _, dir := range dirs {
		remove(dir, func(id string) bool { return freed[id[:max(strings.LastIndex(id, "_"), 0)]] })
	}
}

// remove uses every core: freeing a gigabyte of cached pages takes one a quarter of a second.
func remove(dir string, chosen func(id string) bool) {
	folders, _ := os.ReadDir(filepath.Join(dir, "output"))
	var g errgroup.Group
	g.SetLimit(runtime.GOMAXPROCS(0))
	for _, f := range folders {
		if chosen(f.Name()) {
			g.Go(func() error { return os.RemoveAll(filepath.Join(dir, "output", f.Name())) })
		}
	}
	_ = g.Wait()
}

// Discard frees the room that some partitions take in every file that was published in
// dirs, as far as it can. The other partitions stay where they are.
func Discard(ctx context.Context, dirs []string, parts []int) {
	for _, dir := range dirs {
		folders, _ := os.ReadDir(filepath.Join(dir, "output"))
		for _, f := range folders {
			if ctx.Err() != nil {
				return
			}
			discard(filepath.Join(dir, "output", f.Name()), parts)
		}
	}
}

func discard(folder string, parts []int) {
	index, err := os.Open(filepath.Join(folder, indexName))
	if err != nil {
		return
	}
	defer index.Close()
	file := sorter.File{Name: filepath.Join(folder, dataName)}
	for _, part := range parts {
		segments, _ := readRows(index, plan.Range{Start: part, End: part + 1}) // it may be half written
		file.Segments = append(file.Segments, segments...)
	}
	sorter.Discard(file)
}
