package hadoop

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/task"
)

// A Job is one run of a [gomr.Def], which a driver sets up step by step. As in
// Hadoop, all that is set is kept in its configuration, paths included.
type Job struct {
	Conf *conf.Config

	run      *gomr.Run
	ended    bool
	failure  error
	counters task.Counters
}

// NewJob returns a job with a copy of c. The name may be empty.
func NewJob(c *conf.Config, name string) *Job {
	j := &Job{Conf: c.Clone()}
	if name != "" {
		j.Conf.Set("mapreduce.job.name", name)
	}
	return j
}

// JobOf returns a job whose configuration is c itself, as with a JobConf.
func JobOf(c *conf.Config) *Job { return &Job{Conf: c} }

const (
	inputKey  = "mapreduce.input.fileinputformat.inputdir"
	outputKey = "mapreduce.output.fileoutputformat.outputdir"
	inputsKey = "gomr.migrated.inputs"
)

var commas = strings.NewReplacer(`\`, `\\`, ",", `\,`)

// SetInput sets the job's input paths.
func (j *Job) SetInput(paths ...string) {
	fs := FileSystemOf(j.Conf)
	j.Conf.Set(inputKey, strings.Join(java.Apply(paths, func(p string) string {
		return commas.Replace(fs.Qualify(p))
	}), ","))
}

// AddInput adds input paths.
func (j *Job) AddInput(paths ...string) { j.SetInput(append(j.Paths().In, paths...)...) }

// AddInputTo adds a path to one of several inputs. See [Inputs].
func (j *Job) AddInputTo(input, path string) {
	list := j.Conf.Strings(inputsKey)
	path = url.QueryEscape(FileSystemOf(j.Conf).Qualify(path)) + "="
	// As in MultipleInputs, a path that is added twice is read once, by its last mapper.
	list = slices.DeleteFunc(list, func(item string) bool { return strings.HasPrefix(item, path) })
	j.Conf.Set(inputsKey, strings.Join(append(list, path+input), ","))
}

// Inputs returns the paths that [Job.AddInputTo] gave one input.
func Inputs(c *conf.Config, input string) (paths []string) {
	for _, item := range c.Strings(inputsKey) {
		if path, ok := strings.CutSuffix(item, "="+input); ok {
			paths = append(paths, java.Must(url.QueryUnescape(path)))
		}
	}
	return paths
}

// SetOutput sets the job's output folder.
func (j *Job) SetOutput(path string) { j.Conf.Set(outputKey, FileSystemOf(j.Conf).Qualify(path)) }

// SetReducers sets the number of reducers.
func (j *Job) SetReducers(n int32) { j.Conf.Set("mapreduce.job.reduces", strconv.Itoa(int(n))) }

// Paths returns the job's input and output.
func (j *Job) Paths() gomr.Paths {
	p := gomr.Paths{Out: j.Conf.Get(outputKey, "")}
	for m := java.Compile(`(?s)(?:\\.|[^,])+`).Matcher(j.Conf.Get(inputKey, "")); m.Find(); {
		p.In = append(p.In, java.ReplaceAll(m.Group(0), `(?s)\\(.)`, "$1"))
	}
	return p
}

// Submit starts the job, and returns j. It throws IOException if the job is
// refused, as for a missing input.
func (j *Job) Submit(def *gomr.Def[gomr.Paths]) *Job {
	if j.run != nil {
		panic(java.NewException("IllegalStateException", "the job has already been submitted"))
	}
	settings.WholeGroups.Set(j.Conf, false) // Java partitions as it is told
	settings.KeepSplits.Set(j.Conf, true)   // and a mapper's fields last for a split
	j.run = java.Must(def.Start(driver.ctx, &gomr.Client{Conf: j.Conf, Log: os.Stderr}, j.Paths()))
	if strings.HasPrefix(j.run.ID(), "job_local") {
		driver.mu.Lock()
		defer driver.mu.Unlock()
		driver.local = append(driver.local, j.run)
	}
	return j
}

// Run is waitForCompletion: it submits the job if need be, waits for it, and
// reports whether it succeeded. It prints why not.
func (j *Job) Run(def *gomr.Def[gomr.Paths]) bool {
	if j.run == nil {
		j.Submit(def)
	}
	return j.Wait()
}

// RunJob is JobClient.runJob: it throws IOException if the job fails.
func RunJob(c *conf.Config, def *gomr.Def[gomr.Paths]) *Job {
	j := NewJob(c, "")
	if !j.Run(def) {
		panic(java.NewException("IOException", "Job failed!"))
	}
	return j
}

func (j *Job) submitted() *gomr.Run {
	if j.run == nil {
		panic(java.NewException("IllegalStateException", "the job has not been submitted"))
	}
	return j.run
}

// Wait waits for a submitted job, and reports whether it succeeded.
func (j *Job) Wait() bool {
	if j.ended {
		return j.failure == nil
	}
	result, err := j.submitted().Wait(driver.ctx)
	if driver.ctx.Err() != nil {
		j.Kill()
		Exit(130)
	}
	j.ended, j.failure = true, err
	if err == nil {
		j.counters = result.Counters
		recordCounters(j.counters)
		return true
	}
	failure, ok := errors.AsType[*gomr.JobError](err)
	if !ok {
		java.Check(err)
	}
	j.counters = failure.Counters
	fmt.Fprintln(os.Stderr, err)
	return false
}

// Kill ends the job.
func (j *Job) Kill() { java.Check(j.submitted().Kill(context.WithoutCancel(driver.ctx))) }

// IsComplete reports whether the job has ended.
func (j *Job) IsComplete() bool {
	select {
	case <-j.submitted().Done():
	case <-driver.ctx.Done():
	default:
		return false
	}
	j.Wait()
	return true
}

// IsSuccessful reports whether the job has ended well.
func (j *Job) IsSuccessful() bool { return j.IsComplete() && j.Wait() }

// ID returns the job's ID, or "null" before it is submitted.
func (j *Job) ID() string {
	if j.run == nil {
		return "null"
	}
	return j.run.ID()
}

// Status returns the latest news of the job.
func (j *Job) Status() gomr.Status { return j.submitted().Status() }

// Counters returns the job's counters so far.
func (j *Job) Counters() task.Counters {
	if j.IsComplete() {
		return j.counters
	}
	return j.Status().Counters
}
