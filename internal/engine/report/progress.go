package report

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/gomr-project/gomr/internal/base/meter"
	"github.com/gomr-project/gomr/task"
)

// A Printer shows a job's progress: one line that is redrawn on a terminal, and
// otherwise a line for each step forward.
type Printer struct {
	w       io.Writer
	width   int // 0 unless w is a terminal
	drawn   bool
	last    string
	waiting string
	retried bool
	at      time.Time
	pace    pace
}

// NewPrinter returns a Printer that writes to w.
func NewPrinter(w io.Writer) *Printer {
	p := &Printer{w: w}
	if f, ok := w.(*os.File); ok && os.Getenv("TERM") != "dumb" {
		p.width, _, _ = term.GetSize(int(f.Fd())) // fails for all but terminals
	}
	return p
}

// Printf prints a line above the progress line.
func (p *Printer) Printf(format string, args ...any) {
	p.clear()
	fmt.Fprintln(p.w, Printable(fmt.Sprintf(format, args...)))
}

func (p *Printer) clear() {
	if p.drawn {
		fmt.Fprint(p.w, "\r\x1b[K")
		p.drawn = false
	}
}

// Update shows a running job's status.
func (p *Printer) Update(s *Status) {
	if s.Waiting != p.waiting && s.Waiting != "" {
		p.Printf("Waiting: %s", s.Waiting)
	}
	p.waiting = s.Waiting
	if s.Retried != nil && !p.retried && s.State == Running {
		p.retried = true
		p.Printf("Warning: %v", s.Retried)
	}
	line := s.line(p.pace.left(s))
	switch percent := s.percent(); {
	case p.width > 0:
		p.clear()
		fmt.Fprintf(p.w, "%.*s", p.width-1, line)
		p.drawn = true
	case s.State == Running && percent != p.last && time.Since(p.at) >= time.Second:
		p.last, p.at = percent, time.Now()
		p.Printf("%s", line)
	}
}

// End shows a finished job's status, but for its Failure.
func (p *Printer) End(s *Status) {
	p.clear()
	if s.State != Succeeded || s.Unread != "" {
		return
	}
	p.Printf("%s", s.percent())
	p.Printf("%s", s.Counters) // before the outcome, which they would push off the screen
	p.Printf("Job %s completed successfully in %s", s.ID, s.Now.Sub(s.Start).Round(time.Millisecond))
	for _, f := range s.Skipped {
		p.Printf("Left out: %s", f.Error())
	}
	if unread := s.Counters.Get(meter.Group, meter.UnreadInput); unread > 0 {
		p.Printf("Warning: the job's commands ended with %s of their input unread", Bytes(unread))
	}
	for _, advice := range s.Advice {
		p.Printf("Advice: %s", advice)
	}
}

func (s *Status) mapping() bool { return s.Maps.Done < s.Maps.Total }

func (s *Status) percent() string {
	if s.Stages != nil {
		return s.stagesDone()
	}
	return fmt.Sprintf("map %d%% reduce %d%%", int(100*s.Maps.Progress), int(100*s.Reduces.Progress))
}

// stagesDone sums up a flow: how many stages are done, and which are running.
func (s *Status) stagesDone() string {
	done, running := 0, ""
	for i, st := range s.Stages {
		if st.Running > 0 {
			running += fmt.Sprintf("  stage %d (%s) %d%%", i+1, st.Name, int(100*st.Progress))
		} else if st.Done == st.Total {
			done++
		}
	}
	return fmt.Sprintf("%d of %d stages done%s", done, len(s.Stages), Printable(running))
}

// line sums up a running job, whose present phase has that long left, if not 0.
func (s *Status) line(left time.Duration) string {
	if s.State == Waiting {
		return "waiting for the job's master to start"
	}
	if s.Maps.Total+s.Reduces.Total == 0 { // only the ResourceManager could be asked
		return fmt.Sprintf("%d%% done", int(100*s.Progress))
	}
	if s.Stages != nil {
		return s.stagesDone()
	}
	parts := []string{
		s.percent(),
		fmt.Sprintf("%d/%d maps, %d/%d reduces", s.Maps.Done, s.Maps.Total, s.Reduces.Done, s.Reduces.Total),
	}
	if read := s.Counters.Get(task.InputGroup, "BYTES_READ"); read > 0 && s.mapping() {
		parts = append(parts, Bytes(int64(float64(read)/s.Now.Sub(s.Start).Seconds()))+"/s")
	}
	if left > 0 {
		what := "left"
		if s.mapping() && s.Reduces.Total > 0 { // nothing tells yet how long reducing will take
			what = "of mapping left"
		}
		parts = append(parts, fmt.Sprintf("about %s %s", max(left.Round(time.Second), time.Second), what))
	}
	return strings.Join(parts, "  ")
}

// Bytes returns a size as people write it, in powers of 1024.
func Bytes(n int64) string {
	size, unit := float64(n), 0
	for ; size >= 1024 && unit < 5; unit++ {
		size /= 1024
	}
	return fmt.Sprintf("%.*f %s", min(unit, 1), size, [...]string{"B", "KB", "MB", "GB", "TB", "PB"}[unit])
}
