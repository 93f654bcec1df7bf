package history

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/task"
)

// The integration tests have the real server read a job. These are its limits.
func TestServerLimits(t *testing.T) {
	c := task.Counters{task.TaskGroup: {"MAP_INPUT_RECORDS": 1}}
	for i := range 500 {
		c.Add(fmt.Sprint("a", i%60), fmt.Sprint(i), 1)
	}
	if s := shownCounters(c); len(s) > 120 || s[0][0] != task.TaskGroup {
		t.Errorf("%d counters, from %v", len(s), s[0])
	}
	j := &Job{
		Status: &report.Status{ID: "job_1_0001", Name: "a-b/" + strings.Repeat("é", 100), State: report.Killed},
		User:   "x-y",
		Queue:  "q",
	}
	if name := j.fileName(); !strings.Contains(name, "-x%2Dy-a%2Db%2F"+strings.Repeat("%C3%A9", 7)+"-") {
		t.Errorf("the name is %s", name)
	}
}
