package master

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/report"
)

// A Journal lets a master's successor keep its finished work. It is a folder
// of numbered files, each renamed into place whole.
type Journal struct {
	FS  *fsys.Namespace
	Dir string

	written int
}

type entry struct {
	Records []*Record
	// Commit says that every task is settled and files may have been moved.
	Commit bool
	// Abort says why the job is being undone. Its finished work may be gone.
	Abort  *report.Failure
	Killed bool
}

// read returns all entries as one. A task's later record replaces its earlier.
func (j *Journal) read(ctx context.Context) (all entry, err error) {
	if j == nil {
		return all, nil
	}
	files, err := j.FS.List(ctx, j.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return all, err
	}
	for _, f := range files {
		if strings.HasSuffix(f.Path, ".tmp") {
			continue
		}
		var e entry
		data, err := j.FS.ReadFile(ctx, f.Path)
		if err == nil {
			err = plan.Unmarshal(data, &e)
		}
		if err != nil {
			return all, fmt.Errorf("read the last master's journal %s: %w", f.Path, err)
		}
		all = entry{
			append(all.Records, e.Records...),
			all.Commit || e.Commit,
			cmp.Or(all.Abort, e.Abort),
			all.Killed || e.Killed,
		}
	}
	return all, nil
}

// save writes e, with the records that are not yet in the journal.
func (m *Master) save(ctx context.Context, e entry) error {
	m.mu.Lock()
	e.Records = m.book.unsaved
	m.mu.Unlock()
	j := m.Journal
	if j == nil || len(e.Records) == 0 && !e.Commit && e.Abort == nil {
		return nil
	}
	j.written++
	name := fsys.Join(j.Dir, fmt.Sprintf("%04d-%08d", m.Number, j.written))
	data, err := plan.Marshal(e)
	if err == nil {
		err = j.FS.WriteFile(ctx, name+".tmp", data)
	}
	if err == nil {
		err = j.FS.Rename(ctx, name+".tmp", name)
	}
	if err != nil {
		return fmt.Errorf("write the master's journal: %w", err)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.book.unsaved = m.book.unsaved[len(e.Records):]
	return nil
}

// keepJournal saves more seldom as the job ages, so that what a successor must
// redo stays a small part of the whole, and the files few.
func (m *Master) keepJournal(ctx context.Context, stop <-chan struct{}) {
	for {
		select {
		case <-stop:
			return
		case <-time.After(min(time.Second+time.Since(m.start)/50, time.Minute)):
			_ = m.save(ctx, entry{}) // the records stay for the next try, and the last one must succeed
		}
	}
}
