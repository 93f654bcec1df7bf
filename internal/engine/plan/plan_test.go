package plan

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/split"
)

func TestGroup(t *testing.T) {
	const mb = 1 << 20
	splits := func(n int, path func(int) string, length int64, hosts ...string) (all []Split) {
		for i := range n {
			s := Split{Split: split.Split{Path: path(i), Start: int64(i), Length: length}}
			if hosts != nil {
				s.Hosts = []string{hosts[i%len(hosts)]}
			}
			all = append(all, s)
		}
		return all
	}
	oneFile, manyFiles := func(int) string { return "f" }, func(i int) string { return fmt.Sprint(i) }
	for about, c := range map[string]struct {
		splits []Split
		want   int
	}{
		"a file of 30 blocks":        {splits(30, oneFile, 32*mb), 4},
		"a file of 400 blocks":       {splits(400, oneFile, 128*mb), 200},
		"blocks on different hosts":  {splits(8, oneFile, 128*mb, "a", "b"), 8},
		"blocks on one host":         {splits(8, oneFile, 128*mb, "a"), 4},
		"small files on many hosts":  {splits(20_000, manyFiles, 10, "a", "b"), 5},
		"lines that each mean a job": {splits(100, oneFile, 20), 100},
		"no input":                   {nil, 0},
	} {
		maps := Group(c.splits, 0, 4)
		var all []Split
		for _, m := range maps {
			all = append(all, m.Splits...)
		}
		inOrder := slices.IsSortedFunc(all, func(a, b Split) int { return int(a.Start - b.Start) })
		if len(maps) != c.want || len(all) != len(c.splits) || !inOrder {
			t.Errorf("%s: %d tasks, want %d; %d splits, in order %v", about, len(maps), c.want, len(all), inOrder)
		}
	}
}

func TestUnmarshalRefusesAnotherVersion(t *testing.T) {
	if err := Unmarshal([]byte("gomr 1\n"), new(Plan)); err == nil || !strings.Contains(err.Error(), "format 1 and") {
		t.Errorf("got %v", err)
	}
}

func TestSetEnv(t *testing.T) {
	for _, name := range []string{"A", "B", "C"} {
		t.Setenv(name, "old")
	}
	c := conf.New()
	c.Set("env", "A=$A:x,y, B={{A}}=")
	c.Set("env.C", "1,D=2")
	SetEnv(c, "env")
	if got := os.ExpandEnv("$A $B $C"); got != "old:x,y old:x,y= 1,D=2" {
		t.Errorf("got %q", got)
	}
}
