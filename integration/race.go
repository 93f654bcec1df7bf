package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
)

// race reports whether the tests were built with -race. If so, the programs
// that they build are too, so that the detector watches masters and workers.
var race = func() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}()

// raceFlags build a static program with the detector, which needs cgo.
var raceFlags = []string{"-race", "-tags=netgo,osusergo", "-ldflags=-linkmode=external -extldflags=-static"}

// watchRaces has the programs that start from now on write their reports in
// dir: a retry would hide a container's. The function that it returns prints
// the reports, and says if there were any.
func watchRaces(dir string) (found func() bool) {
	prefix := filepath.Join(dir, "race")
	if race {
		os.Setenv("GORACE", "atexit_sleep_ms=0 log_path="+prefix)
	}
	return func() bool {
		reports, _ := filepath.Glob(prefix + ".*")
		for _, name := range reports {
			text, _ := os.ReadFile(name)
			fmt.Printf("%s:\n%s", name, text)
		}
		return len(reports) > 0
	}
}
