package local

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"

	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/files/claim"
)

// owner describes this process as the one that runs a job. What the system does
// not tell stays empty.
func owner(job string) claim.Owner {
	o := claim.Owner{Job: job, PID: os.Getpid()}
	o.Host, _ = os.Hostname()
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	o.Boot = strings.TrimSpace(string(boot))
	o.Space, _ = os.Readlink("/proc/self/ns/pid")
	o.Started, _ = startOf(o.PID)
	return o
}

// startOf returns when a process started, in Linux's terms, and whether it has
// exited without being waited for.
func startOf(pid int) (started string, zombie bool) {
	const state, startTime = 0, 19 // among the fields after the command's name
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := strings.Fields(string(stat[strings.LastIndex(string(stat), ")")+1:]))
	if len(fields) <= startTime {
		return "", false
	}
	return fields[startTime], fields[state] == "Z"
}

// Judge says whether a local job lives. It can tell only on the job's own machine.
func Judge(o claim.Owner) commit.Life {
	here := owner("")
	switch {
	case o.PID <= 0 || o.Host != here.Host || o.Host == "":
		return commit.Unknown
	case o.Boot != here.Boot && (o.Host == "localhost" || o.Boot == "" || here.Boot == ""):
		return commit.Unknown // it may be another machine
	case o.Boot != here.Boot:
		return commit.Dead
	case o.Space != here.Space:
		return commit.Unknown
	}
	if started, zombie := startOf(o.PID); started != "" && (zombie || started != o.Started) {
		return commit.Dead
	}
	p, err := os.FindProcess(o.PID)
	if err != nil { // only Windows looks
		return commit.Dead
	}
	defer p.Release() //nolint:errcheck // it frees a handle
	if errors.Is(p.Signal(syscall.Signal(0)), os.ErrProcessDone) {
		return commit.Dead
	}
	return commit.Alive
}
