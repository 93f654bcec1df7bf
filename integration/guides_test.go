package integration

import (
	"context"
	"fmt"
	"strings"
	"testing"
)

const tutorial = "docs/tutorial.md"

// TestTutorial follows the page. It saves each Go block under the name in its first line,
// runs each shell block, and compares what that printed with the text after it, in any order.
func TestTutorial(t *testing.T) {
	c := Plain(t)
	c.Own(t) // it writes in the home folder
	h := c.HDFS(t)
	t.Cleanup(func() {
		for _, name := range []string{"sales", "revenue", "sales.csv", "shops.csv"} {
			check(t, h.RemoveAll(context.Background(), name))
		}
	})
	script := "gomr fs -mkdir -p .; cluster=$HADOOP_CONF_DIR; unset HADOOP_CONF_DIR\n"
	for _, m := range fenced(t, tutorial) {
		switch language, code := m[1], m[2]; language {
		case "go":
			name, _, _ := strings.Cut(strings.TrimPrefix(code, "// "), "\n")
			script += fmt.Sprintf("cat >%s <<'BLOCK'\n%sBLOCK\n", name, code)
		case "sh":
			script += fmt.Sprintf("{\n%s} >\"$WORK/said\"\n", strings.ReplaceAll(code, "/etc/hadoop/conf", "$cluster"))
		default:
			script += fmt.Sprintf("sort \"$WORK/said\" | diff - <(sort <<'BLOCK'\n%sBLOCK\n)\n", code)
		}
	}
	runScript(t, c, script)
}
