//go:build unix

package split_test

import (
	"os"
	"syscall"
	"testing"

	ft "github.com/gomr-project/gomr/internal/testing/formattest"
	"github.com/gomr-project/gomr/split"
)

func TestPipesAreRefused(t *testing.T) {
	dir, env := t.TempDir(), ft.Env(t)
	if err := syscall.Mkfifo(dir+"/pipe", 0o600); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{dir, dir + "/pipe"} {
		_, err := split.Files{}.List(env, []string{path})
		ft.WantError(t, err, dir+"/pipe", "is a pipe")
	}
	if files, err := (split.Files{}).List(env, []string{os.DevNull}); err != nil || len(files) != 1 {
		t.Errorf("%s: %v, %v", os.DevNull, files, err)
	}
}
