//go:build linux

package gomr_test

import (
	"fmt"
	"os"
	"os/exec"
	sig "os/signal"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/internal/testing/jobtest"
)

func eventually(t *testing.T, what string, ok func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !ok(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until ", what)
		}
	}
}

func TestNoWorkerOutlivesItsClient(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGHUP, syscall.SIGKILL} {
		if sig.Ignored(signal) { // as under nohup, and then the client ignores it too
			continue
		}
		dir, scratch := input(t), t.TempDir()
		cmd := exec.Command(os.Args[0], "-Dtest.trouble=wait", "-Dtest.when=r_000000", "-Dtest.gate="+dir+"/gate",
			"-Dgomr.local.dir="+scratch, dir+"/in", dir+"/out")
		cmd.Env = append(os.Environ(), "GOMR_TEST_CLIENT=1", "HADOOP_CONF_DIR=")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		var worker int
		eventually(t, "a reducer runs", func() bool {
			text, _ := os.ReadFile(dir + "/gate/r_000000_0")
			_, err := fmt.Sscan(string(text), &worker)
			return err == nil
		})
		if err := cmd.Process.Signal(signal); err != nil || cmd.Wait() == nil {
			t.Fatalf("%v: the client did not fail; %v", signal, err)
		}
		eventually(t, "the worker and its files are gone", func() bool {
			stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", worker))
			left, _ := os.ReadDir(scratch)
			return (err != nil || strings.Contains(string(stat), ") Z ")) && len(left) == 0
		})
		gone := dir + "/out"
		if signal == syscall.SIGKILL {
			gone += "/_SUCCESS"
		}
		if _, err := os.Stat(gone); err == nil {
			t.Errorf("%v left %s", signal, gone)
		}
		// What a dead job leaves is no obstacle to the next.
		paths := gomr.Paths{In: []string{dir + "/in"}, Out: dir + "/out"}
		if _, err := jobtest.Trouble.Run(t.Context(), client(), paths); err != nil {
			t.Errorf("after %v: %v", signal, err)
		}
	}
}
