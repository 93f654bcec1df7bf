package prove

import (
	"maps"
	"testing"
)

func TestCountersAreSummedOverTasks(t *testing.T) {
	const task = "INFO - Final Counters: 5\n\tFile System Counters\n\t\tFILE: Number of bytes read=9\n" +
		"\tMap-Reduce Framework\n\t\tMap input records=2\n\t\tSpilled Records=4\n\tJob$Kind\n\t\ta=b=3\n\t\tnone=0\n"
	got := parseCounters(task + "java.io.IOException\n\tat Job.main\n" + task)
	want := counters{"Map-Reduce Framework: Map input records": 4, "Job$Kind: a=b": 6}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	const difference = "counter Job$Kind: a=b is 6 in Java, and 0 in the port\n"
	if got := want.differences(counters{"Map-Reduce Framework: Map input records": 4}); got != difference {
		t.Errorf("got %q", got)
	}
}
