package prove

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// counters are the sums over all of a program's jobs, by "group: name".
type counters map[string]int64

// recordCounters are those of Hadoop's own that depend on the job alone, and not on how it is run.
var recordCounters = []string{"Map input records", "Map output records", "Reduce input groups", "Reduce output records"}

// hadoopGroups are the titles of Hadoop's other groups.
var hadoopGroups = []string{
	"File System Counters", "Job Counters", "Shuffle Errors", "File Input Format Counters", "File Output Format Counters",
}

// parseCounters adds up the counters in a log, which has them as Hadoop prints them: a group after one tab, and its
// counters after two.
func parseCounters(log string) counters {
	sums, group := counters{}, ""
	for line := range strings.Lines(log) {
		text := strings.TrimSpace(line)
		switch i := strings.LastIndexByte(text, '='); {
		case !strings.HasPrefix(line, "\t"):
			group = ""
		case !strings.HasPrefix(line, "\t\t"):
			group = text
		case i > 0 && isCompared(group, text[:i]):
			if n, err := strconv.ParseInt(text[i+1:], 10, 64); err == nil && n != 0 {
				sums[group+": "+text[:i]] += n
			}
		}
	}
	return sums
}

func isCompared(group, name string) bool {
	if group == "Map-Reduce Framework" {
		return slices.Contains(recordCounters, name)
	}
	return group != "" && !slices.Contains(hadoopGroups, group) && !strings.HasPrefix(group, "gomr")
}

// differences returns a line for each counter that the port has another value for.
func (c counters) differences(port counters) (text string) {
	all := maps.Clone(c)
	maps.Copy(all, port)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if c[name] != port[name] {
			text += fmt.Sprintf("counter %s is %d in Java, and %d in the port\n", name, c[name], port[name])
		}
	}
	return text
}
