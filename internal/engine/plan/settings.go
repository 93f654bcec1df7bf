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
	Reuse         bool
	MarkSuccess   bool
	Profile       bool
	Basename      string
}

// Phase is the settings that maps and reducers each have.
type Phase struct {
	MemoryMB, Cores int
	SortBytes       int
	OldAPI          bool
	Attempts        int
	FailedPercent   int
	Limit           int // of attempts at once; 0 for none
	Speculate       bool
}

// ProcessMB is the container memory that one Go process needs to pass YARN's
// virtual-memory check: the runtime alone maps 1.2 GiB, of the 2.1 allowed.
const ProcessMB = 1024

// MaxReduces bounds mapreduce.job.reduces.
const MaxReduces = settings.MaxReduces

// A Reader reads numbers from a configuration and remembers the first bad one.
type Reader struct {
	*conf.Config
	Bad error
}

// Int returns a setting that must lie between lo and hi.
func (r *Reader) Int(key string, def, lo, hi int) int {
	n, err := r.Config.Int(key, def)
	if err == nil && (n < lo || n > hi) {
		err = fmt.Errorf("%s is %d: set it between %d and %d", key, n, lo, hi)
	}
	r.Bad = cmp.Or(r.Bad, err)
	if err != nil {
		return def
	}
	return n
}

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
		Reuse:         settings.WorkerReuse.Get(c),
		MarkSuccess:   settings.MarkSuccess.Get(c),
		Profile:       settings.Profile.Get(c),
		Basename:      settings.Basename.Get(c),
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
	return Phase{
		MemoryMB: memory,
		Cores:    settings.Cores[kind].Get(c),
		// A map may hold nearly three times this, and the rest is the user's.
		SortBytes:     min(settings.SortMB.Get(c), memory/6) << 20,
		OldAPI:        !newAPI.Get(c),
		Attempts:      settings.MaxAttempts[kind].Get(c),
		FailedPercent: settings.FailedPercent[kind].Get(c),
		Limit:         max(settings.RunningLimit[kind].Get(c), 0),
		Speculate:     settings.Speculative[kind].Or(!local).Get(c), // one machine has no faster node
	}
}
