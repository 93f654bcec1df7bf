package task

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
)

// The groups of built-in counters. Their counters have Hadoop's names, such as
// MAP_INPUT_RECORDS in [TaskGroup].
const (
	FileSystemGroup = "org.apache.hadoop.mapreduce.FileSystemCounter"
	JobGroup        = "org.apache.hadoop.mapreduce.JobCounter"
	TaskGroup       = "org.apache.hadoop.mapreduce.TaskCounter"
	InputGroup      = "org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter"
	OutputGroup     = "org.apache.hadoop.mapreduce.lib.output.FileOutputFormatCounter"
)

// Counters holds values by group and then by name.
type Counters map[string]map[string]int64

// Get returns a counter's value, or 0 if it was never used.
func (c Counters) Get(group, name string) int64 { return c[group][name] }

// Add adds n to a counter.
func (c Counters) Add(group, name string, n int64) {
	if c[group] == nil {
		c[group] = map[string]int64{}
	}
	c[group][name] += n
}

// Merge adds every counter of other.
func (c Counters) Merge(other Counters) {
	for group, values := range other {
		for name, n := range values {
			c.Add(group, name, n)
		}
	}
}

// String lays the counters out as Hadoop's client does, with its titles and in
// its order, so that scripts which read that output keep working.
func (c Counters) String() string {
	total := 0
	for _, values := range c {
		total += len(values)
	}
	var b strings.Builder
	fmt.Fprintf(&b, "Counters: %d", total)
	for group, counters := range c.Titled() {
		fmt.Fprintf(&b, "\n\t%s", group)
		for name, n := range counters {
			fmt.Fprintf(&b, "\n\t\t%s=%d", name, n)
		}
	}
	return b.String()
}

// Titled yields each group and its counters, by the titles that Hadoop shows
// and in its order.
func (c Counters) Titled() iter.Seq2[string, iter.Seq2[string, int64]] {
	return func(yield func(string, iter.Seq2[string, int64]) bool) {
		for _, group := range inOrder(c, groupTitles) {
			counters := func(yield func(string, int64) bool) {
				for _, name := range inOrder(c[group], counterTitles[group]) {
					if !yield(counterTitle(group, name), c[group][name]) {
						return
					}
				}
			}
			if !yield(title(groupTitles, group), counters) {
				return
			}
		}
	}
}

// titles pairs names with what Hadoop prints for them, in its order.
type titles [][2]string

func (t titles) index(name string) int {
	return slices.IndexFunc(t, func(p [2]string) bool { return p[0] == name })
}

func title(t titles, name string) string {
	if i := t.index(name); i >= 0 {
		return t[i][1]
	}
	return name
}

func counterTitle(group, name string) string {
	if scheme, what, ok := strings.Cut(name, "_"); ok && group == FileSystemGroup {
		return scheme + ": " + title(fileSystemTitles, what)
	}
	return title(counterTitles[group], name)
}

// inOrder returns m's keys: those with a title first, then the rest by name.
func inOrder[V any](m map[string]V, t titles) []string {
	return slices.SortedFunc(maps.Keys(m), func(a, b string) int {
		return cmp.Or(cmp.Compare(uint(t.index(a)), uint(t.index(b))), cmp.Compare(a, b))
	})
}

var groupTitles = titles{
	{FileSystemGroup, "File System Counters"},
	{JobGroup, "Job Counters "},
	{TaskGroup, "Map-Reduce Framework"},
	{InputGroup, "File Input Format Counters "},
	{OutputGroup, "File Output Format Counters "},
}

var fileSystemTitles = titles{
	{"BYTES_READ", "Number of bytes read"},
	{"BYTES_WRITTEN", "Number of bytes written"},
	{"READ_OPS", "Number of read operations"},
	{"LARGE_READ_OPS", "Number of large read operations"},
	{"WRITE_OPS", "Number of write operations"},
}

var counterTitles = map[string]titles{
	JobGroup: {
		{"NUM_FAILED_MAPS", "Failed map tasks"},
		{"NUM_FAILED_REDUCES", "Failed reduce tasks"},
		{"NUM_KILLED_MAPS", "Killed map tasks"},
		{"NUM_KILLED_REDUCES", "Killed reduce tasks"},
		{"TOTAL_LAUNCHED_MAPS", "Launched map tasks"},
		{"TOTAL_LAUNCHED_REDUCES", "Launched reduce tasks"},
		{"OTHER_LOCAL_MAPS", "Other local map tasks"},
		{"DATA_LOCAL_MAPS", "Data-local map tasks"},
		{"RACK_LOCAL_MAPS", "Rack-local map tasks"},
		{"MILLIS_MAPS", "Total time spent by all map tasks (ms)"},
		{"MILLIS_REDUCES", "Total time spent by all reduce tasks (ms)"},
	},
	TaskGroup: {
		{"MAP_INPUT_RECORDS", "Map input records"},
		{"MAP_OUTPUT_RECORDS", "Map output records"},
		{"MAP_OUTPUT_BYTES", "Map output bytes"},
		{"MAP_OUTPUT_MATERIALIZED_BYTES", "Map output materialized bytes"},
		{"SPLIT_RAW_BYTES", "Input split bytes"},
		{"COMBINE_INPUT_RECORDS", "Combine input records"},
		{"COMBINE_OUTPUT_RECORDS", "Combine output records"},
		{"REDUCE_INPUT_GROUPS", "Reduce input groups"},
		{"REDUCE_SHUFFLE_BYTES", "Reduce shuffle bytes"},
		{"REDUCE_INPUT_RECORDS", "Reduce input records"},
		{"REDUCE_OUTPUT_RECORDS", "Reduce output records"},
		{"SPILLED_RECORDS", "Spilled Records"},
		{"SHUFFLED_MAPS", "Shuffled Maps "},
		{"FAILED_SHUFFLE", "Failed Shuffles"},
		{"MERGED_MAP_OUTPUTS", "Merged Map outputs"},
		{"GC_TIME_MILLIS", "GC time elapsed (ms)"},
		{"CPU_MILLISECONDS", "CPU time spent (ms)"},
		{"PHYSICAL_MEMORY_BYTES", "Physical memory (bytes) snapshot"},
		{"VIRTUAL_MEMORY_BYTES", "Virtual memory (bytes) snapshot"},
		{"COMMITTED_HEAP_BYTES", "Total committed heap usage (bytes)"},
		{"MAP_PHYSICAL_MEMORY_BYTES_MAX", "Peak Map Physical memory (bytes)"},
		{"REDUCE_PHYSICAL_MEMORY_BYTES_MAX", "Peak Reduce Physical memory (bytes)"},
	},
	InputGroup:  {{"BYTES_READ", "Bytes Read"}},
	OutputGroup: {{"BYTES_WRITTEN", "Bytes Written"}},
}
