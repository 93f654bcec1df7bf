package fsshell

import (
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
	for _, step := range []struct{ line, want string }{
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
	} {
		var out strings.Builder
		code := Run(t.Context(), conf.New(), strings.Fields(step.line), Streams{In: strings.NewReader("in"), Out: &out, Err: &out})
		if out.String() != step.want || (code != 0) != strings.Contains(step.want, "`") {
			t.Errorf("%s: exit %d, %q", step.line, code, out.String())
		}
	}
	if entries, _ := os.ReadDir("d"); len(entries) != 2 {
		t.Errorf("a stale .crc file or a temporary one is left: %v", entries)
	}
}
