package gomrtest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/files/memfs"
	"github.com/gomr-project/gomr/task"
)

// Write returns the content of a file that holds records in some format, such as
// Parquet, to be one of a job's [Files].
func Write[K, V any](t testing.TB, out format.Output[K, V], records []Pair[K, V], settings ...string) string {
	t.Helper()
	disk := memfs.New()
	defer disk.Discard()
	env, err := newEnv(t.Context(), disk, nil, settings)
	var w format.Writer[K, V]
	if err == nil {
		w, err = out.Create(env, "part")
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range records {
		if err == nil {
			err = w.Write(r.Key, r.Value)
		}
	}
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	contents := slices.Collect(maps.Values(disk.Files()))
	if len(contents) != 1 {
		t.Fatalf("%T wrote %d files, not one", out, len(contents))
	}
	return contents[0]
}

// Read returns the records that a format finds at a path among files, such as
// a job's output folder in its [Result].
func Read[K, V any](t testing.TB, in format.Input[K, V], files Files, path string, settings ...string) []Pair[K, V] {
	t.Helper()
	disk := memfs.New()
	defer disk.Discard()
	env, err := newEnv(t.Context(), disk, files, settings)
	if err != nil {
		t.Fatal(err)
	}
	splits, err := in.Splits(env, []string{path})
	if err != nil {
		t.Fatal(err)
	}
	var records []Pair[K, V]
	for _, s := range splits {
		r, err := in.Open(env, s)
		if err != nil {
			t.Fatal(err)
		}
		key, value, err := r.Read()
		for ; err == nil; key, value, err = r.Read() {
			records = append(records, Pair[K, V]{key, value})
		}
		if closeErr := r.Close(); err != io.EOF || closeErr != nil {
			t.Fatal(errors.Join(err, closeErr))
		}
	}
	return records
}

// newEnv puts files on disk, and makes it the default file system.
func newEnv(ctx context.Context, disk *memfs.Disk, files Files, settings []string) (*task.Env, error) {
	c := conf.New()
	c.Set("fs.defaultFS", disk.URI())
	for _, s := range settings {
		key, value, ok := strings.Cut(s, "=")
		if !ok {
			return nil, fmt.Errorf("setting %q is not key=value", s)
		}
		c.Set(key, value)
	}
	ns := fsys.New(c)
	for name, data := range files {
		if err := ns.WriteFile(ctx, name, []byte(data)); err != nil {
			return nil, err
		}
	}
	return task.New(ctx, c, ns), nil
}
