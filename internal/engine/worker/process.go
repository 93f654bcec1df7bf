package worker

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/task"
)

// A process is what a worker that has a process to itself changes in it.
type process struct {
	environ []string // before the first task

	// ballast makes the collector wait for this much more garbage. It is never
	// touched, so it takes no real memory. Without it a worker, whose large buffers
	// are outside the heap, would collect every 4 MB of input.
	ballast []byte

	logDir  string
	sharers int   // of its container, itself included
	peak    int64 // of its memory
}

func newProcess(logDir string, sharers int) *process {
	return &process{environ: os.Environ(), ballast: make([]byte, 24<<20), logDir: logDir, sharers: sharers}
}

// tune gives the process the environment and the limits of a kind of task.
func (p *process) tune(job *plan.Job, kind plan.Kind) {
	os.Clearenv() // of the last task's variables
	for _, entry := range p.environ {
		name, value, _ := strings.Cut(entry, "=")
		os.Setenv(name, value)
	}
	plan.SetEnv(job.Conf, settings.AdminEnv.Key, settings.ChildEnv.Key, settings.TaskEnv[kind].Key)

	// Go's runtime read its variables before the task's were set.
	phase := job.Settings.Phases[kind]
	threads, err := strconv.Atoi(os.Getenv("GOMAXPROCS"))
	if err != nil || threads < 1 { // the node's other cores are other containers'
		threads = min(max(phase.Cores/p.sharers, 1)+1, runtime.NumCPU())
	}
	runtime.GOMAXPROCS(threads)
	limit, ok := parseMemoryLimit(os.Getenv("GOMEMLIMIT"))
	if !ok { // collect harder rather than be killed
		limit = int64(phase.MemoryMB/p.sharers)<<20*8/10 - 3*int64(phase.SortBytes)
	}
	debug.SetMemoryLimit(limit)
}

// parseMemoryLimit reads a value of GOMEMLIMIT.
func parseMemoryLimit(s string) (bytes int64, ok bool) {
	if s == "off" {
		return math.MaxInt64, true
	}
	digits := strings.TrimRight(s, "KMGTiB")
	shift, known := map[string]int{"": 0, "B": 0, "KiB": 10, "MiB": 20, "GiB": 30, "TiB": 40}[s[len(digits):]]
	n, err := strconv.ParseUint(digits, 10, 63-shift)
	return int64(n) << shift, known && err == nil
}

// run runs an attempt, and measures it.
func (p *process) run(a *attempt.Attempt, code attempt.Code) (err error) {
	p.tune(a.Job(), a.Stage().Kind)
	if a.Job().Settings.Profile {
		stop, startErr := profile(filepath.Join(p.logDir, a.Env().AttemptID()))
		if startErr != nil {
			return fmt.Errorf("%s: %w", settings.Profile.Key, startErr)
		}
		defer func() { err = errors.Join(err, stop()) }()
	}
	before, _ := usage()
	err = a.Run(code)
	after, peak := usage()
	p.peak = peak
	a.Env().Counter(task.TaskGroup, "CPU_MILLISECONDS").Add((after - before).Milliseconds())
	return err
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
