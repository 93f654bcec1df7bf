package settings

import "time"

var faults = &Group{
	title:    "Faults",
	intro:    "[Faults](faults.md) says what happens after each kind of failure.",
	everyJob: true,
}

// The settings of the section "Faults".
var (
	MaxAttempts = perKind("mapreduce.KIND.maxattempts", func(key string) *Setting[int] {
		return faults.integer(key, 4, 1, 100,
			"How often a task is tried.").common()
	})
	FailedPercent = perKind("mapreduce.KIND.failures.maxpercent", func(key string) *Setting[int] {
		return faults.integer(key, 0, 0, 100,
			"The share of the tasks that may fail for good without failing the job.")
	})
	Speculative = perKind("mapreduce.KIND.speculative", func(key string) *Setting[bool] {
		return faults.boolean(key, true,
			"Start a copy of a slow task.").shown("true on YARN")
	})
	TaskTimeout = faults.duration("mapreduce.task.timeout", 10*time.Minute, 0,
		"How long a task may do nothing, or 0 for ever.").common()
	NodeFailures = faults.integer("mapreduce.job.maxtaskfailures.per.tracker", 3, 1, maxInt,
		"After this many failures, a node gets no more work.")
	FetchRetryTimeout = faults.duration("mapreduce.reduce.shuffle.fetch.retry.timeout-ms", 30*time.Second,
		time.Millisecond,
		"How long a reducer tries to fetch a map's output before that counts as lost.")
	FetchReadTimeout = faults.duration("mapreduce.reduce.shuffle.read.timeout", 3*time.Minute, time.Millisecond,
		"How long a fetch may be silent.")
	MasterAttempts = faults.integer("mapreduce.am.max-attempts", 2, 1, 100,
		"How many masters a job on YARN may have, one after another.")
)
