package plan

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/conf"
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
const MaxReduces = 100_000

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

// ReadSettings reads and checks the engine's settings.
func ReadSettings(c *conf.Config, local bool) (Settings, error) {
	r := &Reader{Config: c}
	s := Settings{
		Reduces:       r.Int("mapreduce.job.reduces", 1, 0, MaxReduces),
		MergeWidth:    min(r.Int("mapreduce.task.io.sort.factor", 512, 2, math.MaxInt32), 512), // each is an open file
		CombinePasses: r.Int("gomr.combine.passes", 1, 0, 10),
		Encrypt:       c.Bool("mapreduce.job.encrypted-intermediate-data", false),
		Timeout:       time.Duration(r.Int("mapreduce.task.timeout", 600_000, 0, math.MaxInt)) * time.Millisecond,
		NodeFailures:  r.Int("mapreduce.job.maxtaskfailures.per.tracker", 3, 1, math.MaxInt32),
		Reuse:         c.Bool("gomr.worker.reuse", true),
		MarkSuccess:   c.Bool("mapreduce.fileoutputcommitter.marksuccessfuljobs", true),
		Profile:       c.Bool("mapreduce.task.profile", false),
		Basename:      c.Get("mapreduce.output.basename", "part"),
	}
	if c.Bool("mapreduce.map.output.compress", false) {
		s.MapCodec = strings.TrimSpace(c.Get("mapreduce.map.output.compress.codec", codec.Deflate.Class()))
		if z, err := codec.ForClass(s.MapCodec); err != nil {
			return s, fmt.Errorf("mapreduce.map.output.compress.codec: %w", err)
		} else if !z.Writes() {
			s.MapCodec = codec.LZ4.Class() // for a cluster's default of LZO; only gomr reads map output
		}
	}
	sortMB := r.Int("mapreduce.task.io.sort.mb", 100, 1, 2047)
	for kind, who := range [...]string{MapTask: "mapper", ReduceTask: "reducer"} {
		prefix := "mapreduce." + Kind(kind).String() + "."
		memory := max(r.Int(prefix+"memory.mb", -1, -1, math.MaxInt32), ProcessMB)
		s.Phases[kind] = Phase{
			MemoryMB: memory,
			Cores:    r.Int(prefix+"cpu.vcores", 1, 1, math.MaxInt16),
			// A map may hold nearly three times this, and the rest is the user's.
			SortBytes:     min(sortMB, memory/6) << 20,
			OldAPI:        !c.Bool("mapred."+who+".new-api", true),
			Attempts:      r.Int(prefix+"maxattempts", 4, 1, 100),
			FailedPercent: r.Int(prefix+"failures.maxpercent", 0, 0, 100),
			Limit:         max(r.Int("mapreduce.job.running."+Kind(kind).String()+".limit", 0, math.MinInt32, math.MaxInt32), 0),
			Speculate:     c.Bool(prefix+"speculative", !local), // one machine has no faster node
		}
	}
	var err error
	if s.TaskBytes, err = c.Bytes("gomr.map.task.bytes", 0); err == nil && s.TaskBytes < 0 {
		err = fmt.Errorf("gomr.map.task.bytes is %d: it cannot be negative", s.TaskBytes)
	}
	s.TaskBytes = min(s.TaskBytes, 1<<40)
	return s, cmp.Or(r.Bad, err, c.Err())
}
