// Package attempt runs one attempt at a task. It works on bytes, and leaves
// records and their types to the job's [Code].
package attempt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/meter"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/engine/shuffle"
	"github.com/gomr-project/gomr/internal/engine/sorter"
	"github.com/gomr-project/gomr/task"
)

// Code is a job's typed functions.
type Code interface {
	// Map runs the mappers over a.Splits. If the job has reducers, it sends
	// their output to a.Collect.
	Map(a *Attempt) error
	// Reduce runs the reducer over a.Merge.
	Reduce(a *Attempt) error
	// Committers returns those among the job's outputs.
	Committers() []format.Committer
}

// A Builder makes a job's Code anew in this process.
type Builder func(*plan.Job) (Code, error)

// A Host is what a worker offers its attempts.
type Host struct {
	Job      *plan.Job
	FS       *fsys.Namespace
	Secret   protocol.Secret
	Node     string
	Dirs     []string // for spills and map output
	CacheDir string
}

// An Attempt is used by the goroutine that runs it, but for Report.
type Attempt struct {
	*Host
	*protocol.Assignment
	Env *task.Env
	Tallies
	Sort sorter.Config

	HotKeys []report.HotKey // a reducer's Code fills this in

	gauge
	stepStart, stepSize float64 // the current step's part of the whole
	meter, diskMeter    meter.Meter
	committers          map[string]format.Committer
	collector           *sorter.Collector
	merger              *sorter.Merger
}

// New prepares an attempt, which stops early if ctx ends.
func New(ctx context.Context, h *Host, as *protocol.Assignment) *Attempt {
	a := &Attempt{Host: h, Assignment: as, committers: map[string]format.Committer{}}
	c := h.Job.Conf.Clone()
	c.Set("mapreduce.task.ismap", strconv.FormatBool(as.Attempt.Kind == plan.MapTask))
	c.Set("gomr.task.attempt.id", as.Attempt.ID(h.Job.ID))
	c.Set("gomr.task.cache.dir", h.CacheDir)
	a.identify(c, as.Attempt.Task)
	a.Env = task.New(meter.With(ctx, &a.meter), c, h.FS)
	context.AfterFunc(ctx, func() { a.Env.Fail(context.Cause(ctx)) })
	return a
}

// identify gives c the names of this attempt at the task of that number.
func (a *Attempt) identify(c *conf.Config, number int) {
	id := a.Attempt
	id.Task = number
	c.Set("mapreduce.task.partition", strconv.Itoa(number))
	c.Set("mapreduce.task.id", id.TaskID(a.Job.ID))
	c.Set("mapreduce.task.attempt.id", id.ID(a.Job.ID))
	if a.Dir != "" { // in one folder, a split's file could replace another's unnoticed
		c.Set("mapreduce.task.output.dir", fsys.Join(a.Dir, strconv.Itoa(number)))
	}
}

// Run does the attempt's work, short of committing it.
func (a *Attempt) Run(code Code) (result protocol.Result, err error) {
	// A retry gets another disk, if the node has one.
	dir := a.Dirs[(a.Attempt.Task+a.Attempt.N)%len(a.Dirs)]
	scratch, err := os.MkdirTemp(dir, a.Attempt.String()+".")
	if err != nil {
		return result, fmt.Errorf("local disk: %w", err)
	}
	defer os.RemoveAll(scratch)
	if err := a.configure(scratch); err != nil {
		return result, err
	}
	defer a.release()

	run := code.Map
	if a.Attempt.Kind == plan.ReduceTask {
		run = code.Reduce
	}
	err = Guard(func() error {
		if err := cmp.Or(run(a), a.Env.Err()); err != nil || a.collector == nil {
			return err
		}
		return a.publish(dir, &result)
	})
	if a.merger != nil && a.merger.Err() != nil { // whatever the reducer made of an input cut short
		err = a.merger.Err()
	}
	// A stopped attempt's input ends early, which its code may take for the end.
	if err = cmp.Or(err, a.Env.Err(), a.Env.Conf().Err(), context.Cause(a.Env.Context())); err != nil {
		return result, a.blameMap(err)
	}
	result.HotKeys = a.HotKeys
	if a.Dir != "" {
		result.Outputs, err = commit.List(a.Env.Context(), a.FS, a.Dir)
	}
	return result, err
}

func (a *Attempt) configure(scratch string) (err error) {
	s := a.Job.Settings
	a.Sort = sorter.Config{
		Disk:   sorter.Dir(meter.With(a.Env.Context(), &a.diskMeter), scratch),
		Memory: s.Phases[a.Attempt.Kind].SortBytes,
		Width:  s.MergeWidth,
	}
	if s.Encrypt {
		a.Sort.Cipher = a.Secret.Cipher()
	}
	if s.MapCodec != "" {
		a.Sort.Codec, err = codec.ForClass(s.MapCodec)
	}
	return err
}

func (a *Attempt) release() {
	if a.collector != nil {
		a.collector.Release()
	}
	if a.merger != nil {
		a.merger.Close()
	}
}

// EachSplit yields a map task's splits, each with the surroundings that it
// would have as a Hadoop task of its own.
func (a *Attempt) EachSplit() iter.Seq2[plan.Split, *task.Env] {
	return func(yield func(plan.Split, *task.Env) bool) {
		total := float64(plan.Map{Splits: a.Splits}.Length() + int64(len(a.Splits)))
		for _, s := range a.Splits {
			a.stepStart, a.stepSize = a.stepStart+a.stepSize, float64(s.Length+1)/total
			c := a.Env.Conf().Clone()
			a.identify(c, s.Number)
			c.SetLiteral("mapreduce.map.input.file", s.Path)
			c.Set("mapreduce.map.input.start", strconv.FormatInt(s.Start, 10))
			c.Set("mapreduce.map.input.length", strconv.FormatInt(s.Length, 10))
			if !yield(s, task.With(a.Env.Context(), a.Env, c)) {
				return
			}
			a.Env.Fail(c.Err())
			a.Env.Progress()
		}
	}
}

// Collect returns the Collector of a map task's output. Call it once.
func (a *Attempt) Collect(o sorter.Options) *sorter.Collector {
	o.Parts, o.Fail = a.Job.Settings.Reduces, a.Env.Fail
	a.collector = sorter.NewCollector(&a.Sort, o)
	return a.collector
}

func (a *Attempt) publish(dir string, result *protocol.Result) error {
	files, err := a.collector.Finish()
	if err != nil {
		return err
	}
	size := a.Env.Counter(task.TaskGroup, "MAP_OUTPUT_MATERIALIZED_BYTES")
	for _, f := range files {
		last := f.Segments[len(f.Segments)-1]
		size.Add(last.Offset + last.Length)
	}
	result.Files, result.Spills = len(files), a.collector.Spills()
	return shuffle.Publish(dir, a.Job.ID, a.Attempt, files)
}

// fetchShare is the part of a reducer's progress that fetching stands for.
const fetchShare = 0.2

// Merge fetches a reducer's input and returns it in order. Call it once.
func (a *Attempt) Merge() (*sorter.Merger, error) {
	r := &plan.Reader{Config: a.Env.Conf()}
	millis := func(key string, def int) time.Duration {
		return time.Duration(r.Int("mapreduce.reduce.shuffle."+key, def, 1, 1<<31-1)) * time.Millisecond
	}
	f := &shuffle.Fetcher{
		Job: a.Job.ID, Secret: a.Secret, Node: a.Node, Dirs: a.Dirs, Disk: a.Sort.Disk,
		Parallel:    min(r.Int("mapreduce.reduce.shuffle.parallelcopies", 5, 1, 1<<31-1), 100),
		Retry:       millis("fetch.retry.timeout-ms", 30_000),
		ReadTimeout: millis("read.timeout", 180_000),
		Progress:    func(share float64) { a.set(share * fetchShare); a.Env.Progress() },
	}
	if r.Bad != nil {
		return nil, r.Bad
	}
	files, err := f.Fetch(a.Env.Context(), a.Assignment)
	if err != nil {
		return nil, err
	}
	size := a.Env.Counter(task.TaskGroup, "REDUCE_SHUFFLE_BYTES")
	for _, f := range files {
		size.Add(f.Segments[0].Length)
	}
	a.Env.Counter(task.TaskGroup, "SHUFFLED_MAPS").Add(int64(len(a.Sources)))
	a.Env.Counter(task.TaskGroup, "MERGED_MAP_OUTPUTS").Add(int64(len(a.Sources)))
	if files, err = sorter.Narrow(&a.Sort, files, a.Sort.Width); err != nil {
		return nil, err
	}
	a.stepStart, a.stepSize = fetchShare, 1-fetchShare
	a.merger, err = sorter.Merge(&a.Sort, files, 0)
	return a.merger, err
}

// blameMap turns damage in a map's output into a reason to run that map again.
func (a *Attempt) blameMap(err error) error {
	if e, ok := errors.AsType[*sorter.ReadError](err); ok && !e.File.Temp && a.Env.Context().Err() == nil {
		return &shuffle.MissingError{Maps: []plan.Attempt{a.Sources[e.File.Origin].Attempt}, Err: e}
	}
	return err
}

// PartPath returns where a task writes the output of that base name: such as
// base-r-00003, or part-00003 for the main output, "", of an old-API job.
func (a *Attempt) PartPath(env *task.Env, base string) (string, error) {
	name := fmt.Sprintf("%s-%.1s-%05d", cmp.Or(base, a.Job.Settings.Basename), a.Attempt.Kind, env.Partition())
	if base == "" && a.Job.Settings.Phases[a.Attempt.Kind].OldAPI {
		name = fmt.Sprintf("part-%05d", env.Partition())
	}
	if a.Dir == "" {
		return name, nil
	}
	path := fsys.Join(env.OutputDir(), name)
	if scheme, _, _ := fsys.Split(name); scheme != "" || strings.HasPrefix(name, "/") ||
		!strings.HasPrefix(path, env.OutputDir()+"/") {
		return "", fmt.Errorf("output name %q leads outside the job's output folder: use a relative name", base)
	}
	return path, nil
}

// Uses notes that the attempt writes to the format.Output of that name.
func (a *Attempt) Uses(name string, output any) {
	if c, ok := output.(format.Committer); ok {
		a.committers[name] = c
	}
}

// Commit commits the attempt's outputs that ask for it.
func (a *Attempt) Commit() error {
	for _, name := range slices.Sorted(maps.Keys(a.committers)) {
		if err := Guard(func() error { return a.committers[name].CommitTask(a.Env) }); err != nil {
			return fmt.Errorf("commit the task: %w", err)
		}
	}
	return nil
}

// Abort undoes what it can of an attempt that will not commit.
func (a *Attempt) Abort() error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(a.Env.Context()), time.Minute)
	defer cancel()
	var errs []error
	for _, c := range a.committers {
		errs = append(errs, Guard(func() error { return c.AbortTask(task.With(ctx, a.Env, a.Env.Conf())) }))
	}
	if a.Dir != "" {
		errs = append(errs, a.FS.RemoveAll(ctx, a.Dir))
	}
	return errors.Join(errs...)
}
