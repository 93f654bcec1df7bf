package commit

import (
	"os"
	"testing"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/plan"
)

func TestOverlapThroughALink(t *testing.T) {
	dir := t.TempDir()
	if err := os.Symlink(dir, dir+"/link"); err != nil {
		t.Skip(err)
	}
	folder := func(name string) plan.Folder { return plan.Folder{URI: "file:" + dir + name} }
	for other, want := range map[string]bool{"/link/out": true, "/link/out/inner": true, "/link/outer": false} {
		if got := (Inspector{FS: fsys.New(nil)}).Overlap(t.Context(), folder("/out"), folder(other)); got != want {
			t.Errorf("%s: got %t", other, got)
		}
	}
}
