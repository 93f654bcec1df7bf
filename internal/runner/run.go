package runner

import (
	"errors"
	"io"
	"time"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/runner/page"
)

// A job is running on this machine or on YARN.
type job interface {
	Status(detail bool) *report.Status
	Done() <-chan struct{}
	Kill()
	// Leave stops following the job, if it can go on without this process.
	Leave()
	URL() string
}

// A Run is a job that has started. It is safe for concurrent use.
type Run struct {
	job
	ID       string
	Warnings []string
	done     chan struct{}
}

// Done returns a channel that is closed when the job has ended, and all has been said of it.
func (r *Run) Done() <-chan struct{} { return r.done }

// WriteReport writes the job's page, as it is now, as one HTML file.
func (r *Run) WriteReport(w io.Writer) error { return page.Write(w, r.Status(true), false) }

// watch returns a Run that prints the job's progress to the client's log, and
// closes ns when the job ends.
func watch(j job, c Client, ns *fsys.Namespace, warnings []string, outputs func() []string) *Run {
	r := &Run{job: j, ID: j.Status(false).ID, Warnings: warnings, done: make(chan struct{})}
	var ticks <-chan time.Time
	log := io.Discard
	if c.Log != nil {
		log, ticks = c.Log, time.Tick(200*time.Millisecond)
	}
	p := report.NewPrinter(log)
	for _, w := range warnings {
		p.Printf("Warning: %s", w)
	}
	p.Printf("Running job: %s", r.ID)
	go func() {
		defer close(r.done)
		defer ns.Close()
		r.printProgress(p, ticks)
		if err := r.saveReport(settings.ReportFile.Get(c.Conf)); err != nil {
			p.Printf("Warning: %s: %v", settings.ReportFile.Key, err)
		}
		if err := resultOf(r.Status(false), outputs()).save(c.Conf); err != nil {
			p.Printf("Warning: %v", err)
		}
	}()
	return r
}

func (r *Run) printProgress(p *report.Printer, ticks <-chan time.Time) {
	for shown := false; ; {
		select {
		case <-ticks:
			if url := r.URL(); !shown && url != "" {
				shown = true
				p.Printf("The url to track the job: %s", url)
			}
			p.Update(r.Status(false))
		case <-r.job.Done():
			p.End(r.Status(true))
			return
		}
	}
}

func (r *Run) saveReport(name string) error {
	if name == "" {
		return nil
	}
	f, err := page.CreateFile(name)
	if err != nil {
		return err
	}
	err = r.WriteReport(f)
	return errors.Join(err, f.Close())
}
