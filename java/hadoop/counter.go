package hadoop

import (
	"maps"
	"os"
	"slices"

	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/task"
)

// A Counter is one of a job's counters.
type Counter struct {
	Name  string
	Value int64
}

// A CounterGroup is a group of a job's counters.
type CounterGroup struct {
	Name   string
	Values map[string]int64
}

// CounterGroups returns the groups in the order of their names.
func CounterGroups(c task.Counters) []CounterGroup {
	return java.Apply(slices.SortedFunc(maps.Keys(c), java.Compare), func(name string) CounterGroup {
		return CounterGroup{name, c[name]}
	})
}

// Counters returns the group's counters in the order of their names.
func (g CounterGroup) Counters() []Counter {
	return java.Apply(slices.SortedFunc(maps.Keys(g.Values), java.Compare), func(name string) Counter {
		return Counter{name, g.Values[name]}
	})
}

// GroupName returns the present name of a group of counters. Hadoop still answers to two older ones.
func GroupName(name string) string {
	switch name {
	case "org.apache.hadoop.mapred.Task$Counter":
		return "org.apache.hadoop.mapreduce.TaskCounter"
	case "org.apache.hadoop.mapred.JobInProgress$Counter":
		return "org.apache.hadoop.mapreduce.JobCounter"
	}
	return name
}

// recordCounters adds a job's counters to the file from which "gomr migrate --prove" reads
// them, if it runs this program.
func recordCounters(c task.Counters) {
	if name := os.Getenv("GOMR_COUNTERS_FILE"); name != "" {
		w := java.Create(name, true)
		w.Println(c.String())
		w.Close()
	}
}
