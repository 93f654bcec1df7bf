package hadoop

import (
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/java"
)

// A ControlledJob is a job that a [JobControl] starts once others have succeeded.
type ControlledJob struct {
	Job   *Job
	After []*ControlledJob

	def              *gomr.Def[gomr.Paths]
	ended, succeeded bool
}

// NewControlledJob returns a job that waits for those given.
func NewControlledJob(job *Job, def *gomr.Def[gomr.Paths], after ...*ControlledJob) *ControlledJob {
	return &ControlledJob{Job: job, def: def, After: after}
}

// SetJob replaces the job.
func (j *ControlledJob) SetJob(job *Job, def *gomr.Def[gomr.Paths]) { j.Job, j.def = job, def }

// String returns the job's name.
func (j *ControlledJob) String() string { return j.Job.Conf.Get("mapreduce.job.name", "") }

// advance starts j if its time has come, and notes if it has ended.
func (j *ControlledJob) advance() {
	switch {
	case j.ended:
	case slices.ContainsFunc(j.After, func(other *ControlledJob) bool { return other.ended && !other.succeeded }):
		j.ended = true
	case j.Job.run != nil:
		j.ended = j.Job.IsComplete()
		j.succeeded = j.ended && j.Job.Wait()
	case !slices.ContainsFunc(j.After, func(other *ControlledJob) bool { return !other.ended }):
		j.Job.Submit(j.def)
	}
}

// A JobControl runs jobs in the order of their dependencies. It is safe for
// concurrent use.
type JobControl struct {
	mu      sync.Mutex
	jobs    []*ControlledJob
	stopped bool
}

// Add adds jobs.
func (c *JobControl) Add(jobs ...*ControlledJob) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.jobs = append(c.jobs, jobs...)
}

// Run starts each job when it can, until [JobControl.Stop] is called.
func (c *JobControl) Run() {
	for c.step() {
		time.Sleep(20 * time.Millisecond)
	}
}

func (c *JobControl) step() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, j := range c.jobs {
		if e := java.Try(j.advance, "Exception"); e != nil {
			fmt.Fprintln(os.Stderr, e)
			j.ended = true
		}
	}
	return !c.stopped
}

// Stop makes Run return.
func (c *JobControl) Stop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stopped = true
}

// Succeeded returns the jobs that have ended well.
func (c *JobControl) Succeeded() []*ControlledJob { return c.finished(true) }

// Failed returns the jobs that have failed, and those that waited for one that did.
func (c *JobControl) Failed() []*ControlledJob { return c.finished(false) }

func (c *JobControl) finished(succeeded bool) []*ControlledJob {
	c.mu.Lock()
	defer c.mu.Unlock()
	return java.Filter(c.jobs, func(j *ControlledJob) bool { return j.ended && j.succeeded == succeeded })
}

// AllFinished reports whether every job has ended.
func (c *JobControl) AllFinished() bool {
	time.Sleep(time.Millisecond) // drivers spin on this
	c.mu.Lock()
	defer c.mu.Unlock()
	return !slices.ContainsFunc(c.jobs, func(j *ControlledJob) bool { return !j.ended })
}
