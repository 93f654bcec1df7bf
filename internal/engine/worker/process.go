package worker

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"strings"
	"sync"

	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/task"
)

// ballast makes the collector wait for this much more garbage. It is never
// touched, so it takes no real memory. Without it a worker, whose large buffers
// are outside the heap, would collect every 4 MB of input.
var ballast []byte

// environ is the environment before the first task.
var environ = sync.OnceValue(os.Environ)

// measure runs an attempt that has the process to itself.
func (w *worker) measure(a *attempt.Attempt, code attempt.Code) (result protocol.Result, err error) {
	phase := a.Job.Settings.Phases[a.Attempt.Kind]
	if ballast == nil {
		ballast = make([]byte, 24<<20)
	}
	base := environ()
	os.Clearenv() // of the last task's variables
	for _, entry := range base {
		name, value, _ := strings.Cut(entry, "=")
		os.Setenv(name, value)
	}
	plan.SetEnv(a.Job.Conf, "mapreduce.admin.user.env", "mapred.child.env", "mapreduce."+a.Attempt.Kind.String()+".env")
	if os.Getenv("GOMAXPROCS") == "" { // the node's other cores are other containers'
		runtime.GOMAXPROCS(min(phase.Cores+1, runtime.NumCPU()))
	}
	if os.Getenv("GOMEMLIMIT") == "" { // collect harder rather than be killed
		debug.SetMemoryLimit(int64(phase.MemoryMB)<<20*8/10 - 2*int64(phase.SortBytes))
	}
	if a.Job.Settings.Profile {
		stop, startErr := profile(filepath.Join(w.LogDir, a.Attempt.ID(a.Job.ID)))
		if startErr != nil {
			return result, fmt.Errorf("mapreduce.task.profile: %w", startErr)
		}
		defer func() { err = cmp.Or(err, stop()) }()
	}
	before, _ := usage()
	result, err = a.Run(code)
	after, peak := usage()
	result.PeakMemory = peak
	a.Env.Counter(task.TaskGroup, "CPU_MILLISECONDS").Add((after - before).Milliseconds())
	return result, err
}

func profile(prefix string) (stop func() error, err error) {
	cpu, err := os.Create(prefix + ".cpu.pprof")
	if err != nil {
		return nil, err
	}
	if err := pprof.StartCPUProfile(cpu); err != nil {
		return nil, errors.Join(err, cpu.Close())
	}
	return func() error {
		pprof.StopCPUProfile()
		heap, err := os.Create(prefix + ".heap.pprof")
		if err == nil {
			err = errors.Join(pprof.WriteHeapProfile(heap), heap.Close())
		}
		return errors.Join(err, cpu.Close())
	}, nil
}

// markLog notes an attempt's start in the file that standard error goes to, if
// any. The function returns the end of what has been written since.
func markLog(name, attempt string) func() string {
	if name == "" {
		return func() string { return "" }
	}
	fmt.Fprintln(os.Stderr, "gomr: starting", attempt)
	size := func() int64 {
		info, err := os.Stat(name)
		if err != nil {
			return 0
		}
		return info.Size()
	}
	start := size()
	return func() string {
		f, err := os.Open(name)
		if err != nil {
			return ""
		}
		defer f.Close()
		const most = 8 << 10
		tail, _ := io.ReadAll(io.NewSectionReader(f, max(start, size()-most), most))
		return string(tail)
	}
}
