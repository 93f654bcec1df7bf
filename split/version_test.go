package split_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/format"
	ft "github.com/gomr-project/gomr/internal/testing/formattest"
	"github.com/gomr-project/gomr/split"
)

func TestInputThatChanges(t *testing.T) {
	old := strings.Repeat("old\n", 1000)
	then := time.Now().Add(-time.Hour)
	rewrite := func(text string) func(string) error {
		return func(path string) error { return os.WriteFile(path, []byte(text), 0o666) }
	}
	for name, tc := range map[string]struct {
		change func(path string) error
		want   string
	}{
		"appended to": {rewrite(old + "more\n"), ""},
		"longer":      {rewrite(strings.Repeat("newer\n", 1000)), "was rewritten"},
		"shorter":     {rewrite("old\n"), "shrank"},
		"edited":      {rewrite(old[:2000] + "new\n" + old[2004:]), "was rewritten"},
		"renamed over, with the same size and time": {func(path string) error {
			other := ft.File(t, "other", strings.Repeat("new\n", 1000))
			return errors.Join(os.Chtimes(other, then, then), os.Rename(other, path))
		}, "was re"},
	} {
		t.Run(name, func(t *testing.T) {
			env, path := ft.Env(t, "fs.local.block.size=1000"), ft.File(t, "data", old)
			err := os.Chtimes(path, then, then)
			splits, listErr := format.Text{}.Splits(env, []string{path})
			if err := errors.Join(err, listErr, tc.change(path)); err != nil {
				t.Fatal(err)
			}
			records, err := ft.ReadSplits(env, format.Text{}, splits...)
			if tc.want != "" {
				ft.WantError(t, err, path, tc.want)
			} else if err != nil || len(records) < 1000 {
				t.Errorf("got %d records and %v", len(records), err)
			}
		})
	}
}

func TestInputRewrittenWhileOpen(t *testing.T) {
	env, path := ft.Env(t), ft.File(t, "data", "old")
	splits, err := split.Files{}.Splits(env, []string{path})
	if err != nil {
		t.Fatal(err)
	}
	f, err := split.Open(env, splits[0])
	if err := errors.Join(err, os.WriteFile(path, []byte("newer"), 0o666)); err != nil {
		t.Fatal(err)
	}
	ft.WantError(t, f.Close(), path, "was rewritten")
}

func TestDanglingLinks(t *testing.T) {
	dir := filepath.Dir(ft.File(t, "monday", "a"))
	if err := os.Symlink("gone", filepath.Join(dir, ".#lock")); err != nil {
		t.Skip(err)
	}
	if _, err := (split.Files{}).List(ft.Env(t), []string{dir}); err != nil {
		t.Errorf("a hidden link: %v", err)
	}
	if err := os.Symlink("gone", filepath.Join(dir, "tuesday")); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{dir, dir + "/*day", dir + "/*/part", dir + "/tuesday"} {
		_, err := split.Files{}.List(ft.Env(t), []string{path})
		ft.WantError(t, err, "tuesday")
	}
	if _, err := (split.Files{}).List(ft.Env(t), []string{dir + "/m*"}); err != nil {
		t.Errorf("a link that the pattern leaves out: %v", err)
	}
}

func TestPathFilterIsRefused(t *testing.T) {
	_, err := split.Files{}.List(ft.Env(t, "mapreduce.input.pathFilter.class=a.B"), []string{ft.File(t, "a", "")})
	ft.WantError(t, err, "pathFilter", "split.Files.Filter")
}
