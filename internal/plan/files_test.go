package plan

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/split"
)

func reading(paths ...string) *Plan {
	p := new(Plan)
	for _, path := range paths {
		p.Maps = append(p.Maps, Map{Splits: []Split{{Split: split.Split{Path: path, Length: 1}}}})
	}
	return p
}

func TestLocalPathWarnings(t *testing.T) {
	p := reading("hdfs://nn/a", "", "viewfs://file/b")
	if p.Output = "hdfs://nn/file:"; p.LocalPathWarnings() != nil {
		t.Errorf("got %q", p.LocalPathWarnings())
	}
	p = reading("hdfs://nn/a", "file:/b", "file:/c")
	p.Output = "file:/out"
	if got := p.LocalPathWarnings(); len(got) != 2 || !strings.HasPrefix(got[0], "input file:/b ") || !strings.HasPrefix(got[1], "output file:/out ") {
		t.Errorf("got %q", got)
	}
}

func TestEncodingWarnings(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "export.txt")
	for content, want := range map[string]bool{
		"\xff\xfea\x00b\x00":                     true,
		"\xfe\xff\x00a\x00b":                     true,
		"\xff\xfe\xe5\x65\x2c\x67\x9e\x8a\n\x00": true, // Japanese
		"\xff\xfe\x81\x13\x92\x07":               false,
		"\xef\xbb\xbfa\n":                        false,
		"a\x00b\x00":                             false,
		"\xff":                                   false,
	} {
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		got := reading(filepath.Join(dir, "missing"), path).EncodingWarnings(t.Context(), fsys.New(nil))
		if len(got) > 0 != want || want && !strings.Contains(got[0], path) {
			t.Errorf("%q: got %q", content, got)
		}
	}
}
