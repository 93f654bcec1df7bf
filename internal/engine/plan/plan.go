// Package plan describes a job as plain data. The client makes a Plan once;
// every master and worker of the job follows it.
package plan

import (
	"fmt"
	"strings"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/split"
)

// A Plan is a Job and its map tasks.
type Plan struct {
	Job
	Maps []Map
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
	Output   string   // a full URI, or empty
	Cuts     []string // a total order's sort keys: partition i starts at Cuts[i-1]
	Cache    []CacheFile
}

// SetID gives the job its ID, once its runner has one.
func (j *Job) SetID(id string) {
	j.ID = id
	j.Conf.Set("mapreduce.job.id", id)
}

// A CacheFile is a file or archive of the distributed cache.
type CacheFile struct {
	URI     string
	Link    string // its name in a task's folder
	Archive bool
}

// A Map is one map task: splits that are read in turn and commit together.
type Map struct {
	Splits []Split
	Hosts  []string
}

// Length returns the sum of the splits' lengths.
func (m Map) Length() int64 {
	var n int64
	for _, s := range m.Splits {
		n += s.Length
	}
	return n
}

// A Split is a split and its place in the job.
type Split struct {
	split.Split
	Mapper int // which of the job's mappers reads it
	Number int // Hadoop's task number for it, as in part-m-00003
}

// Length returns the size of the job's input.
func (p *Plan) Length() int64 {
	var n int64
	for _, m := range p.Maps {
		n += m.Length()
	}
	return n
}

// A Kind is a kind of task.
type Kind uint8

// The kinds, in the order in which they run.
const (
	MapTask Kind = iota
	ReduceTask
)

func (k Kind) String() string { return [...]string{"map", "reduce"}[k] }

// An Attempt names one try at a task.
type Attempt struct {
	Kind Kind
	Task int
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
