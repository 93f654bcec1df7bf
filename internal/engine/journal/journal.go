// Package journal lets a master's successor keep its finished work.
//
// A journal is a folder of numbered files, each renamed into place whole. It lies
// in a claim (see package claim), so once a successor has taken it, the old master
// can neither begin a commit nor an abort that the successor does not hear of.
package journal

import (
	"cmp"
	"context"
	"fmt"
	"regexp"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/files/claim"
)

// A Journal is one master's view of a job's journal. A nil Journal keeps nothing.
type Journal struct {
	FS     *fsys.Namespace
	Dir    string
	Job    string
	Master int // 0 is the client

	written int
}

// An Entry is news for a successor.
type Entry struct {
	Records []*Record // in the order in which their tasks were settled
	Restart bool      // earlier Records do not count
	Commit  commit.Progress
	Abort   *report.Failure // why the job is being undone; its finished work may be gone
	Killed  bool
}

func (j *Journal) own() string { return fsys.Join(j.Dir, claim.Folder(j.Job, j.Master)) }

// Create makes an empty journal.
func (j *Journal) Create(ctx context.Context) error {
	return j.FS.WriteFile(ctx, fsys.Join(j.own(), claim.Token), nil)
}

var entryName = regexp.MustCompile(`^\d+-\d+$`)

// Take fences out earlier masters, and returns all of their entries as one.
func (j *Journal) Take(ctx context.Context) (all Entry, err error) {
	if j == nil {
		return all, nil
	}
	if err := claim.Take(ctx, j.FS, j.Dir, j.Job, j.Master); err != nil {
		return all, fmt.Errorf("the job's journal, %s: %w", j.Dir, err)
	}
	if j.Master == 1 {
		return all, nil
	}
	files, err := j.FS.List(ctx, j.own())
	if err != nil {
		return all, err
	}
	for _, f := range files {
		if !entryName.MatchString(f.Name()) {
			continue
		}
		e, err := j.read(ctx, f.Path)
		if err != nil {
			return all, fmt.Errorf("read the last master's journal %s: %w", f.Path, err)
		}
		all.add(e)
	}
	return all, nil
}

func (j *Journal) read(ctx context.Context, name string) (e Entry, err error) {
	data, err := j.FS.ReadFile(ctx, name)
	if err != nil {
		return e, err
	}
	err = plan.Unmarshal(data, &e)
	return e, err
}

func (e *Entry) add(later Entry) {
	if later.Restart {
		e.Records = nil
	}
	e.Records = append(e.Records, later.Records...)
	if later.Commit.Begun {
		e.Commit = later.Commit
	}
	e.Abort = cmp.Or(e.Abort, later.Abort)
	e.Killed = e.Killed || later.Killed
}

// Append writes an entry. If it returns nil, every successor will read it.
func (j *Journal) Append(ctx context.Context, e Entry) error {
	if j == nil {
		return nil
	}
	if err := j.append(ctx, e); err != nil {
		return fmt.Errorf("write the master's journal: %w", err)
	}
	return nil
}

func (j *Journal) append(ctx context.Context, e Entry) error {
	data, err := plan.Marshal(e)
	if err != nil {
		return err
	}
	j.written++
	name := fsys.Join(j.own(), fmt.Sprintf("%08d-%08d", j.Master, j.written))
	err = j.FS.WriteFile(ctx, name+".tmp", data)
	if err == nil {
		err = j.FS.Rename(ctx, name+".tmp", name)
	}
	// Writing makes the folder anew if a successor has taken it, but not the token.
	if lost := claim.Hold(ctx, j.FS, j.own()); lost != nil {
		return lost
	}
	return err
}
