package report

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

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
	at      time.Time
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
	line := s.Line()
	switch percent := s.percent(); {
	case p.width > 0:
		p.clear()
		fmt.Fprint(p.w, line[:min(len(line), p.width-1)])
		p.drawn = true
	case s.State == Running && percent != p.last && time.Since(p.at) >= time.Second:
		p.last, p.at = percent, time.Now()
		p.Printf("%s", line)
	}
}

// End shows a finished job's status, but for its Failure.
func (p *Printer) End(s *Status) {
	p.clear()
	if s.State != Succeeded {
		return
	}
	p.Printf("%s", s.percent())
	p.Printf("Job %s completed successfully in %s", s.ID, s.Now.Sub(s.Start).Round(time.Millisecond))
	p.Printf("%s", s.Counters)
	for _, f := range s.Skipped {
		p.Printf("Left out: %s", f.Error())
	}
	for _, advice := range s.Advice {
		p.Printf("Advice: %s", advice)
	}
}

func (s *Status) percent() string {
	return fmt.Sprintf("map %d%% reduce %d%%", int(100*s.Maps.Progress), int(100*s.Reduces.Progress))
}

// Line sums up a running job.
func (s *Status) Line() string {
	if s.State == Waiting {
		return "waiting for the job's master to start"
	}
	if s.Maps.Total+s.Reduces.Total == 0 { // only the ResourceManager could be asked
		return fmt.Sprintf("%d%% done", int(100*s.Progress))
	}
	parts := []string{s.percent(), fmt.Sprintf("%d/%d maps, %d/%d reduces", s.Maps.Done, s.Maps.Total, s.Reduces.Done, s.Reduces.Total)}
	age := s.Now.Sub(s.Start)
	if read := s.Counters.Get(task.InputGroup, "BYTES_READ"); read > 0 && s.Maps.Done < s.Maps.Total {
		parts = append(parts, Bytes(int64(float64(read)/age.Seconds()))+"/s")
	}
	if s.Progress > 0.02 && s.Progress < 1 {
		left := time.Duration(float64(age) * (1 - s.Progress) / s.Progress)
		parts = append(parts, fmt.Sprintf("about %s left", max(left.Round(time.Second), time.Second)))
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
