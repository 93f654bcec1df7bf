package plan

import (
	"strings"
	"testing"

	"github.com/gomr-project/gomr/split"
)

func reading(paths ...string) *Plan {
	p := new(Plan)
	for _, path := range paths {
		p.Maps = append(p.Maps, []Task{{Splits: []Split{{Split: split.Split{Path: path, Length: 1}}}}})
	}
	return p
}

func TestLocalPathWarnings(t *testing.T) {
	p := reading("hdfs://nn/a", "", "viewfs://file/b")
	p.Folders = []Folder{{URI: "hdfs://nn/file:"}}
	if p.LocalPathWarnings() != nil {
		t.Errorf("got %q", p.LocalPathWarnings())
	}
	p = reading("hdfs://nn/a", "file:/b", "file:/c")
	p.Folders = []Folder{{URI: "file:/out"}}
	if got := p.LocalPathWarnings(); len(got) != 2 || !strings.HasPrefix(got[0], "input file:/b ") ||
		!strings.HasPrefix(got[1], "output file:/out ") {
		t.Errorf("got %q", got)
	}
}
