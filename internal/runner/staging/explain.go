package staging

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/yarn"
)

// MasterLimit is the CapacityScheduler's phrase for a queue whose masters have
// taken their share.
const MasterLimit = "AM resource limit exceeded"

var timestamp = regexp.MustCompile(`\[[^\]]*\d\d:\d\d:\d\d[^\]]*\] ?`)

// WhyWaiting says why an application's master has not started.
func WhyWaiting(r yarn.Report, nodes int) string {
	switch text := r.Diagnostics; {
	case strings.Contains(text, MasterLimit):
		return fmt.Sprintf("the masters in queue %s have taken their share of it "+
			"(yarn.scheduler.capacity.maximum-am-resource-percent): wait for one to end, or use another queue", r.Queue)
	case nodes == 0:
		return "the cluster has no running NodeManager"
	case strings.Contains(text, "launched, waiting for AM container to Register"),
		strings.Contains(text, "assigned a container"):
		return "the master's node is fetching its files"
	case strings.Contains(text, "waiting for resources to be assigned"), strings.Contains(text, "Skipping AM assignment"),
		text == "":
		return fmt.Sprintf("queue %s is full, or no node has room for the master", r.Queue)
	default:
		return fmt.Sprintf("in queue %s: %s", r.Queue, report.Clip(timestamp.ReplaceAllString(text, ""), 300))
	}
}

// ContainerFailure picks the cause and the process's last words out of a
// NodeManager's diagnostics.
func ContainerFailure(diagnostics string) (cause, stderr string) {
	if marks := stderrMark.FindAllStringIndex(diagnostics, -1); marks != nil {
		stderr, _, _ = strings.Cut(diagnostics[marks[len(marks)-1][1]:], "For more detailed output")
		diagnostics = diagnostics[:marks[0][0]]
	}
	var lines []string
	for line := range strings.Lines(timestamp.ReplaceAllString(diagnostics, "")) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "Dump of the process-tree") || strings.HasPrefix(line, "For more detailed output") {
			break
		}
		if line != "" && !noise.MatchString(line) && len(lines) < 5 {
			lines = append(lines, report.Clip(strings.TrimSuffix(line, " Error file: prelaunch.err."), 400))
		}
	}
	return cmp.Or(strings.Join(lines, "\n"), "its container ended"), stderr
}

var stderrMark = regexp.MustCompile(`bytes of \S*stderr :\n`)

var noise = regexp.MustCompile(
	`^(at |Last \d+|Error files: |Container id:|Exit code:|Exception from container-launch|Stack trace:|\.\.\. \d+ more)`)

// LogsCommand returns the command that prints an application's logs, or one container's.
func LogsCommand(id yarn.ApplicationID, container string) string {
	if container == "" {
		return "gomr job logs " + id.JobID()
	}
	return fmt.Sprintf("gomr job logs %s --container %s", id.JobID(), container)
}
