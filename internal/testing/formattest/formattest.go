// Package formattest holds what the tests of the data formats share.
package formattest

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// A Record is a key and a value.
type Record[K, V any] struct {
	Key   K
	Value V
}

// Env returns a task's surroundings with some key=value settings.
func Env(t testing.TB, settings ...string) *task.Env {
	c := conf.New()
	for _, s := range settings {
		key, value, _ := strings.Cut(s, "=")
		c.Set(key, value)
	}
	return task.New(t.Context(), c, fsys.New(c))
}

// File writes a file in a new folder, and returns its path.
func File(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// Content returns what a file holds.
func Content(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// ReadSplits returns the records of some splits, up to the first error.
func ReadSplits[K, V any](
	env *task.Env, in format.Input[K, V], splits ...split.Split,
) (records []Record[K, V], err error) {
	for _, s := range splits {
		r, err := in.Open(env, s)
		if err != nil {
			return records, err
		}
		for err == nil {
			var record Record[K, V]
			if record.Key, record.Value, err = r.Read(); err == nil {
				records = append(records, record)
			}
			if p := r.Progress(); p < 0 || p > 1 {
				err = errors.New("progress is out of range")
			}
		}
		if closeErr := r.Close(); err != io.EOF || closeErr != nil {
			return records, errors.Join(err, closeErr)
		}
	}
	return records, nil
}

// Read returns the records in some paths, up to the first error.
func Read[K, V any](env *task.Env, in format.Input[K, V], paths ...string) ([]Record[K, V], error) {
	splits, err := in.Splits(env, paths)
	if err != nil {
		return nil, err
	}
	return ReadSplits(env, in, splits...)
}

// Values returns the records' values.
func Values[K, V any](records []Record[K, V]) (values []V) {
	for _, r := range records {
		values = append(values, r.Value)
	}
	return values
}

// Write writes records as one part.
func Write[K, V any](t testing.TB, env *task.Env, out format.Output[K, V], path string, records []Record[K, V]) {
	t.Helper()
	w, err := out.Create(env, path)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range records {
		err = errors.Join(err, w.Write(r.Key, r.Value))
	}
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
}

// Cut returns the splits of a file that is cut at some rising offsets.
func Cut(path string, size int64, cuts ...int64) (splits []split.Split) {
	var start int64
	for _, end := range append(cuts, size) {
		splits = append(splits, split.Split{Path: path, Start: start, Length: end - start})
		start = end
	}
	return splits
}

// EveryCut checks that a file gives the wanted records when it is whole, when it
// is cut in two at each offset, and when it is cut at all offsets at once.
func EveryCut[K, V any](t *testing.T, env *task.Env, in format.Input[K, V], path string, want []Record[K, V]) {
	t.Helper()
	content := Content(t, path)
	size := int64(len(content))
	check := func(cuts ...int64) {
		t.Helper()
		got, err := ReadSplits(env, in, Cut(path, size, cuts...)...)
		if err != nil || len(got)+len(want) > 0 && !reflect.DeepEqual(got, want) {
			t.Fatalf("%.200q cut at %v:\ngot  %.50v, %v\nwant %.50v", content, cuts[:min(len(cuts), 3)], got, err, want)
		}
	}
	check()
	var all []int64
	for at := int64(1); at < size; at++ {
		check(at)
		all = append(all, at)
	}
	check(all...)
}

// EveryTruncation checks that each prefix of a file fails with its name, unless
// whole says that a prefix with so many records is a sound file.
func EveryTruncation[K, V any](
	t *testing.T, in format.Input[K, V], path string, whole func(prefix string, records int) bool,
) {
	t.Helper()
	content, env := Content(t, path), Env(t)
	short := File(t, filepath.Base(path), "")
	for n := range len(content) {
		if err := os.WriteFile(short, []byte(content[:n]), 0o666); err != nil {
			t.Fatal(err)
		}
		got, err := Read(env, in, short)
		if err == nil && !whole(content[:n], len(got)) || err != nil && !strings.Contains(err.Error(), filepath.Base(path)) {
			t.Fatalf("%d of %d bytes: %d records, error %v", n, len(content), len(got), err)
		}
	}
}

// WantError checks that err mentions all of some phrases.
func WantError(t testing.TB, err error, phrases ...string) {
	t.Helper()
	for _, p := range phrases {
		if err == nil || !strings.Contains(err.Error(), p) {
			t.Errorf("got the error %v, want one with %q", err, p)
		}
	}
}
