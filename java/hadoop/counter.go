package hadoop

import (
	"maps"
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
