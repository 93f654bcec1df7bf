package plan

import (
	"fmt"

	"github.com/gomr-project/gomr/conf"
)

// unhonoured lists the settings that change a Java job's result and not ours,
// each with the value that asks for nothing, and what takes its place. A job
// that honours one itself unsets it.
var unhonoured = [][3]string{
	{"mapreduce.job.map.class", "", "the job's Mapper"},
	{"mapreduce.job.reduce.class", "", "the job's Reducer"},
	{"mapreduce.job.combine.class", "", "Reducer.Combine"},
	{"mapreduce.job.inputformat.class", "", "the format given to Map"},
	{"mapreduce.job.outputformat.class", "", "the format given to Reduce"},
	{"mapreduce.job.partitioner.class", "", "Reducer.Partition"},
	{"mapreduce.job.output.key.comparator.class", "", "Reducer.SortKey"},
	{"mapreduce.job.output.group.comparator.class", "", "Reducer.SameGroup"},
	{"mapreduce.job.combiner.group.comparator.class", "", "Reducer.CombineTask"},
	{"mapreduce.input.pathFilter.class", "", "split.Files.Filter"},
	{"mapreduce.map.skip.maxrecords", "0", "skipping bad records in the mapper"},
	{"mapreduce.reduce.skip.maxgroups", "0", "skipping bad groups in the reducer"},
	{"mapreduce.job.end-notification.url", "", "Run.Wait"},
	{"tmpjars", "", "Go imports, since no JVM runs"},
}

// Warnings returns a line for each setting in c that is not honoured.
func Warnings(c *conf.Config) []string {
	var warnings []string
	for _, u := range unhonoured {
		if c.Get(u[0], u[1]) != u[1] {
			warnings = append(warnings, fmt.Sprintf("%s is set, and has no effect on this job: its place is taken by %s", u[0], u[2]))
		}
	}
	return warnings
}
