package planner

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/task"
)

type ownFormat struct{ format.Text }

func TestRefine(t *testing.T) {
	name := filepath.Join(t.TempDir(), "in")
	if err := os.WriteFile(name, make([]byte, 16<<20), 0o666); err != nil {
		t.Fatal(err)
	}
	plain := Input{Format: format.Text{}, ByRecord: true}
	for about, c := range map[string]struct {
		in          Input
		setting     string
		slots, want int
	}{
		"idle slots":        {plain, "", 2, 8},
		"very many":         {plain, "", 2000, 16},
		"one slot":          {plain, "", 1, 1},
		"a migrated job":    {plain, "gomr.map.keep-splits", 2, 1},
		"a whole task":      {Input{Format: format.Text{}}, "", 2, 1},
		"the user's format": {Input{Format: ownFormat{}, ByRecord: true}, "", 2, 1},
	} {
		settings := conf.New()
		if c.setting != "" {
			settings.Set(c.setting, "true")
		}
		env := task.New(t.Context(), settings, fsys.New(settings))
		c.in.Paths = []string{name}
		source := Source{Inputs: []Input{c.in}}
		splits, err := source.splits(env)
		if err == nil {
			splits, err = source.refine(env, splits, c.slots)
		}
		if err != nil || len(splits) != c.want {
			t.Errorf("%s: %d splits, want %d: %v", about, len(splits), c.want, err)
		}
	}
}
