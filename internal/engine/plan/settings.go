package plan

import (
	"cmp"
	"fmt"
	"time"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
)

// Settings is what the engine takes from a job's configuration. The client
// reads it, so a bad value stops the job before it starts.
type Settings struct {
	Reduces int
	Phases  [2]Phase // by Kind

	TaskBytes     int64
	MergeWidth    int
	CombinePasses int
	MapCodec      string // a Java class name, or empty
	Encrypt       bool
	Timeout       time.Duration
	NodeFailures  int
	Fetch         Fetch
	Reuse         bool
	WholeGroups   bool
	MarkSuccess   bool
	Profile       bool
	Basename      string
}

// Phase is the settings that maps and reducers each have.
type Phase struct {
	MemoryMB, Cores int
	Workers         int // in one container, among which those are divided
	SortBytes       int
	OldAPI          bool
	Attempts        int
	FailedPercent   int
	Limit           int // of attempts at once; 0 for none
	Speculate       bool
}

// Fetch is how a task fetches what other tasks wrote.
type Fetch struct {
	Parallel    int           // servers at once
	Retry       time.Duration // how long a server may fail before the task complains
	ReadTimeout time.Duration
	SlowStart   float64 // the share of the maps that must be done before reducers start
}

// ProcessMB is the container memory that one Go process needs to pass YARN's
// virtual-memory check: the runtime alone maps 1.2 GiB, of the 2.1 allowed.
const ProcessMB = 1024

// MaxReduces bounds mapreduce.job.reduces.
const MaxReduces = settings.MaxReduces

// maxMergeWidth bounds the files in one merge, since each is open.
const maxMergeWidth = 512

// ReadSettings checks a job's configuration, and reads the engine's settings from it.
func ReadSettings(c *conf.Config, local bool) (Settings, error) {
	if _, err := settings.Check(c); err != nil {
		return Settings{}, err
	}
	s := Settings{
		Reduces:       settings.Reduces.Get(c),
		Phases:        [2]Phase{readPhase(c, MapTask, local), readPhase(c, ReduceTask, local)},
		TaskBytes:     min(settings.TaskBytes.Get(c), 1<<40),
		MergeWidth:    min(settings.SortFactor.Get(c), maxMergeWidth),
		CombinePasses: settings.CombinePasses.Get(c),
		Encrypt:       settings.EncryptIntermediate.Get(c),
		Timeout:       settings.TaskTimeout.Get(c),
		NodeFailures:  settings.NodeFailures.Get(c),
		Fetch: Fetch{
			Parallel:    min(settings.ParallelCopies.Get(c), 100),
			Retry:       settings.FetchRetryTimeout.Get(c),
			ReadTimeout: settings.FetchReadTimeout.Get(c),
			SlowStart:   settings.SlowStart.Get(c),
		},
		Reuse:       settings.WorkerReuse.Get(c),
		WholeGroups: settings.WholeGroups.Get(c),
		MarkSuccess: settings.MarkSuccess.Get(c),
		Profile:     settings.Profile.Get(c),
		Basename:    settings.Basename.Get(c),
	}
	if settings.CompressMapOutput.Get(c) {
		s.MapCodec = settings.MapOutputCodec.Get(c)
		z, err := codec.ForClass(s.MapCodec)
		if err != nil {
			return s, fmt.Errorf("%s: %w", settings.MapOutputCodec.Key, err)
		}
		if !z.Writes() {
			s.MapCodec = codec.LZ4.Class() // for a cluster's default of LZO; only gomr reads map output
		}
	}
	return s, c.Err()
}

func readPhase(c *conf.Config, kind Kind, local bool) Phase {
	newAPI := settings.NewMapperAPI
	if kind == ReduceTask {
		newAPI = settings.NewReducerAPI
	}
	memory := max(settings.MemoryMB[kind].Get(c), ProcessMB)
	cores := settings.Cores[kind].Get(c)
	// A map may hold over three times its sort buffer, and the rest is the user's.
	const sortShare = 6
	sortMB := min(settings.SortMB.Get(c), memory/sortShare)
	workers := min(cmp.Or(settings.ContainerWorkers.Get(c), cores), memory/max(ProcessMB, sortShare*sortMB))
	if local { // each worker is a task's whole container
		workers = 1
	}
	return Phase{
		MemoryMB:      memory,
		Cores:         cores,
		Workers:       workers,
		SortBytes:     sortMB << 20,
		OldAPI:        !newAPI.Get(c),
		Attempts:      settings.MaxAttempts[kind].Get(c),
		FailedPercent: settings.FailedPercent[kind].Get(c),
		Limit:         max(settings.RunningLimit[kind].Get(c), 0),
		Speculate:     settings.Speculative[kind].Or(!local).Get(c), // one machine has no faster node
	}
}
