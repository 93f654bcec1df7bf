package fsshell

import (
	"errors"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/conf"
)

// The texts are those of Hadoop's TraditionalBinaryPrefix.
func TestHuman(t *testing.T) {
	for n, want := range map[int64]string{
		1023: "1023", 1024: "1 K", 1280: "1.3 K", 1048524: "1023.9 K", 1048575: "1.0 M",
		3<<30 + 1: "3.0 G", 5 << 40: "5 T", -1536: "-1.5 K", math.MaxInt64: "8.0 E",
	} {
		if got := human(n); got != want {
			t.Errorf("%d: %s, want %s", n, got, want)
		}
	}
}

// Package integration compares the commands with Hadoop's. These are the cases that must lose no local data.
func TestLocalFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	runSteps(t, []step{
		{"-mkdir -p d/e", ""},
		{"-put - d/a", ""},
		{"-get -crc d/a d/b", ""},
		{"-ls -C d", "d/a\nd/b\nd/e\n"},
		{"-cp -f d/a d/a", ""},
		{"-moveFromLocal -f d/a d/a", "moveFromLocal: `d/a' to `d/a': are identical\n"},
		{"-cp -f -d d/a d/a", "cp: `d/a' to `d/a': are identical\n"},
		{"-appendToFile d/a d/a", "appendToFile: `d/a' to `d/a': are identical\n"},
		{"-appendToFile d/a missing d/b", "appendToFile: `missing': No such file or directory\n"},
		{"-getmerge -nl d d/b", ""},
		{"-cat d/?", "inin\nin\ncat: `d/e': Is a directory\n"},
		{"-rm -r d/e", "Deleted d/e\n"},
	})
	if entries, _ := os.ReadDir("d"); len(entries) != 2 {
		t.Errorf("a stale .crc file or a temporary one is left: %v", entries)
	}
}

func TestLinksLoseNoData(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.Symlink("d/a", "link"), os.Symlink("d", "alias")); err != nil {
		t.Skip(err)
	}
	runSteps(t, []step{
		{"-mkdir d", ""},
		{"-put - d/a", ""},
		{"-cp -f -d d/a link", "cp: `d/a' to `link': are identical\n"},
		{"-moveFromLocal -f d/a alias/a", "moveFromLocal: `d/a' to `alias/a': are identical\n"},
		{"-appendToFile d/a link", "appendToFile: `d/a' to `link': are identical\n"},
		{"-getmerge -nl d link", ""},
		{"-cat d/a", "in\n"},
		{"-cp -f d/a link", ""},
		{"-put -f - link", ""},
		{"-cat d/a link", "in\nin"},
	})
}

type step struct{ line, want string }

// runSteps gives each command "in" as its input. One that should fail says so with a `.
func runSteps(t *testing.T, steps []step) {
	t.Helper()
	for _, s := range steps {
		var out strings.Builder
		code := Run(t.Context(), conf.New(), strings.Fields(s.line),
			Streams{In: strings.NewReader("in"), Out: &out, Err: &out})
		if out.String() != s.want || (code != 0) != strings.Contains(s.want, "`") {
			t.Errorf("%s: exit %d, %q", s.line, code, out.String())
		}
	}
}
