// Package plan describes a job as plain data. The client makes a Plan once;
// every master and worker of the job follows it.
package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/split"
)

// A Plan is a Job and the tasks that read its input.
type Plan struct {
	Job
	Maps     [][]Task // for each stage that reads input; a plain job has one
	Shuffles bool     // it may have more stages than those
}

// A Job is what every worker needs.
type Job struct {
	ID   string // job_1700000000000_0007
	Name string

	// A worker calls the function defined as Def with Given and Params, and
	// checks that the result has the client's Fingerprint.
	Def         string
	Given       *conf.Config
	Params      []byte
	Fingerprint string

	Conf     *conf.Config // the settings that tasks see
	Settings Settings
	Folders  []Folder // of its outputs
	Cuts     []string // a total order's encoded keys: partition i starts at Cuts[i-1]
	Cache    []CacheFile
	Slots    int // how many tasks could run at once when it was planned
}

// A Folder is an output folder.
type Folder struct {
	URI     string
	Replace bool // it exists, and the job's files are to take its place
	Store   bool // it is in an object store
}

// SetID gives the job its ID, once its runner has one.
func (j *Job) SetID(id string) {
	j.ID = id
	settings.JobID.Set(j.Conf, id)
}

// A CacheFile is a file or archive of the distributed cache.
type CacheFile struct {
	URI     string
	Link    string // its name in a task's folder
	Archive bool
}

// A Split is a split and its place in the job.
type Split struct {
	split.Split
	Mapper int // which of the job's mappers reads it
	Number int // Hadoop's task number for it, as in part-m-00003

	UncutStart, UncutLength int64 // of Hadoop's split, if this is a piece of one
}

// Shown returns the split that the mapper is told of, which is always Hadoop's.
func (s Split) Shown() split.Split {
	if s.UncutLength > 0 {
		s.Start, s.Length = s.UncutStart, s.UncutLength
	}
	return s.Split
}

// Length returns the size of the job's input.
func (p *Plan) Length() int64 {
	var n int64
	for _, t := range slices.Concat(p.Maps...) {
		n += t.Length()
	}
	return n
}

// A Kind is a kind of task.
type Kind uint8

// The kinds.
const (
	MapTask    Kind = iota // reads splits of the job's input
	ReduceTask             // reads what other tasks wrote
)

func (k Kind) String() string { return [...]string{"map", "reduce"}[k] }

// An Attempt names one try at a task.
type Attempt struct {
	Kind Kind
	Task int // counts the job's tasks of that kind, through all its stages
	N    int
}

// AttemptsPerMaster spaces out the attempt numbers of a job's successive
// masters. A NodeManager caches map output by name, so none may be used twice.
const AttemptsPerMaster = 1000

// String returns the end of Hadoop's name for the attempt: m_000003_0.
func (a Attempt) String() string { return fmt.Sprintf("%.1s_%06d_%d", a.Kind, a.Task, a.N) }

// ID returns Hadoop's name for the attempt in a job.
func (a Attempt) ID(job string) string {
	return fmt.Sprintf("attempt_%s_%s", strings.TrimPrefix(job, "job_"), a)
}

// TaskID returns Hadoop's name for the attempt's task in a job.
func (a Attempt) TaskID(job string) string {
	return fmt.Sprintf("task_%s_%.1s_%06d", strings.TrimPrefix(job, "job_"), a.Kind, a.Task)
}
