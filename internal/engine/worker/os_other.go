//go:build !unix

package worker

import (
	"os"
	"os/exec"
	"time"
)

func usage() (cpu time.Duration, peak int64) { return 0, 0 }

func ownGroup(*exec.Cmd) {}

func killGroup(leader *os.Process) { _ = leader.Kill() }
