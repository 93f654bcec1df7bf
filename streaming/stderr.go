package streaming

import (
	"os"
	"strings"

	"github.com/gomr-project/gomr/internal/base/chunked"
	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/task"
)

// reports is what a program has said in lines such as reporter:counter:GROUP,NAME,AMOUNT.
type reports struct {
	counts map[[2]string]int64 // by group and name
	status *string
}

// report acts on the counters and status lines in a program's standard error, and logs the rest.
//
// All of that is progress while the program runs. Afterwards it is not, or a child that chatters could keep the task
// alive for ever. Counting is progress too, so the reports are then held back until the stream ends.
func (c *command) report(env *task.Env, p *process) {
	var log []byte
	said := reports{counts: map[[2]string]int64{}}
	defer said.apply(env)
	lines := chunked.NewLines(chunked.NewReader(p.stderr, 0, 0), "")
	for {
		line, err := lines.NextUpTo(1 << 20)
		if err == nil && !said.add(line, c.reportPrefix) {
			log = append(append(log, line...), '\n')
		}
		if err == nil && strings.Contains(lines.Window(), "\n") {
			continue // more lines are at hand
		}
		if !p.exited.Load() {
			env.Progress()
			said.apply(env)
		}
		_, _ = os.Stderr.Write(log) // The task's log is the only place to tell of a failure.
		log = log[:0]
		if err != nil {
			return
		}
	}
}

// add reports whether line is a well-formed report.
func (r *reports) add(line, prefix string) bool {
	report, ok := strings.CutPrefix(line, prefix)
	if !ok {
		return false
	}
	switch kind, text, _ := strings.Cut(report, ":"); kind {
	case "status":
		r.status = new(strings.Clone(java.Trim(text)))
		return true
	case "counter":
		group, rest, _ := strings.Cut(strings.TrimRight(java.Trim(java.Decode(text)), ","), ",")
		name, amount, _ := strings.Cut(rest, ",")
		if n, err := java.ParseLong(amount); err == nil {
			r.counts[[2]string{group, name}] += n
			return true
		}
	}
	return false
}

// apply passes the reports on to the task, and forgets them.
func (r *reports) apply(env *task.Env) {
	for id, n := range r.counts {
		env.Counter(strings.Clone(id[0]), strings.Clone(id[1])).Add(n)
	}
	clear(r.counts)
	if r.status != nil {
		env.SetStatus(*r.status)
		r.status = nil
	}
}
