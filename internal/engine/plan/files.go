package plan

import (
	"fmt"
	"slices"
	"strings"
)

// LocalPathWarnings returns a line for the input and for the output of a job on
// YARN, if they are local files. Hadoop allows that, since the nodes may all
// mount the folder, but it is more often a mistake.
func (p *Plan) LocalPathWarnings() (warnings []string) {
	const why = "%s %s is a local path, and the job runs on YARN: every node must have it on a shared disk; " +
		"otherwise use HDFS, or -jt local"
	isLocal := func(uri string) bool { return strings.HasPrefix(uri, "file:") }
	for _, m := range slices.Concat(p.Maps...) {
		if i := slices.IndexFunc(m.Splits, func(s Split) bool { return isLocal(s.Path) }); i >= 0 {
			warnings = append(warnings, fmt.Sprintf(why, "input", m.Splits[i].Path))
			break
		}
	}
	for _, f := range p.Folders {
		if isLocal(f.URI) {
			warnings = append(warnings, fmt.Sprintf(why, "output", f.URI))
		}
	}
	return warnings
}
