//go:build unix

package worker

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// usage returns the CPU time of this process and its finished children, and its
// own peak memory in bytes.
func usage() (cpu time.Duration, peak int64) {
	for _, who := range []int{syscall.RUSAGE_CHILDREN, syscall.RUSAGE_SELF} {
		var u syscall.Rusage
		_ = syscall.Getrusage(who, &u) // fails only on bad arguments
		cpu += time.Duration(u.Utime.Nano() + u.Stime.Nano())
		peak = int64(u.Maxrss) //nolint:unconvert // int32 on some systems
	}
	if runtime.GOOS != "darwin" {
		peak <<= 10
	}
	return cpu, peak
}

// ownGroup lets a child be killed with its descendants, and keeps Ctrl-C from
// it: its parent decides what that means.
func ownGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func killGroup(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) }
