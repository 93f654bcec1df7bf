package tablecommit

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/files/fileops"
	"github.com/gomr-project/gomr/internal/files/s3"
)

// A writer is a job that has a claim in a table.
type writer struct {
	claim.Owner
	job      string
	state    State
	manifest *Manifest // nil while it is Running
}

func claimFolders(ctx context.Context, ns *fsys.Namespace, root string) (names []string, err error) {
	entries, err := fileops.List(ctx, ns, fsys.Join(root, Folder))
	for _, e := range entries {
		if _, ok := claim.Job(e.Name()); ok && e.IsDir && !strings.Contains(e.Name(), ".") {
			names = append(names, e.Name())
		}
	}
	return names, err
}

// survey returns the jobs that write a table. A takeover between the listing and the
// look inside changes the listing, so it goes on until it has seen every folder.
func survey(ctx context.Context, ns *fsys.Namespace, root string) (writers []writer, _ error) {
	seen := map[string]bool{}
	for {
		names, err := claimFolders(ctx, ns, root)
		names = slices.DeleteFunc(names, func(name string) bool { return seen[name] })
		if err != nil || len(names) == 0 {
			return writers, err
		}
		for _, name := range names {
			seen[name] = true
			w, held, err := readWriter(ctx, ns, root, name)
			if err != nil {
				return nil, err
			}
			if held {
				writers = append(writers, w)
			}
		}
	}
}

// readWriter reads a master's folder, and reports whether it holds a claim.
func readWriter(ctx context.Context, ns *fsys.Namespace, root, name string) (w writer, held bool, err error) {
	w.job = jobOf(name)
	if bucket, path, _ := s3.Of(ctx, ns, root); bucket != nil { // it has just been listed
		return uploads{lock: lockIn(bucket, path, w.job, 0), root: path}.readWriter(ctx)
	}
	folder := fsys.Join(root, Folder, name)
	if w.state, w.manifest, err = readState(ctx, ns, folder); err != nil {
		return w, false, err
	}
	w.Owner = claim.ReadOwner(ctx, ns, folder, w.job)
	held, err = claim.Exists(ctx, ns, fsys.Join(folder, claim.Token))
	return w, held, err
}

// find returns the first of m's partitions that is wanted.
func (m *Manifest) find(wanted func(partition string) bool) (partition string, found bool) {
	if m == nil {
		return "", false
	}
	for _, c := range m.Changes {
		if !c.IsHidden() && wanted(c.Partition) {
			return c.Partition, true
		}
	}
	return "", false
}

// Pending returns an error if a commit to one of the wanted partitions has begun and
// has not ended, so that the partition may be missing or incomplete.
func Pending(ctx context.Context, ns *fsys.Namespace, root string, wanted func(partition string) bool) error {
	writers, err := survey(ctx, ns, root)
	for _, w := range writers {
		if partition, found := w.manifest.find(wanted); found && w.state == Decided {
			return &PendingError{fsys.Join(root, partition), w.Owner}
		}
	}
	return err
}

type checkedKey struct{}

// Checked returns the context of a reader that calls Pending itself, for all its paths at once.
func Checked(ctx context.Context) context.Context { return context.WithValue(ctx, checkedKey{}, true) }

// PendingAt is Pending for a name or a pattern that may lead into a table, such as
// /sales/dt=2024-*/part-*. The table's folder is taken to end before the first = or wildcard.
func PendingAt(ctx context.Context, ns *fsys.Namespace, pattern string) error {
	_, _, name := fsys.Split(pattern)
	at := strings.IndexAny(name, "=*?[{")
	if at < 0 || ctx.Value(checkedKey{}) != nil {
		return nil
	}
	within := name[strings.LastIndex(name[:at], "/")+1:]
	parts := strings.Split(within, "/")
	err := Pending(ctx, ns, strings.TrimSuffix(pattern, within), func(partition string) bool {
		folders := strings.Split(partition, "/")
		n := min(len(folders), len(parts))
		matches, err := doublestar.Match(path.Join(parts[:n]...), path.Join(folders[:n]...))
		return matches || err != nil || partition == ""
	})
	if errors.As(err, new(*PendingError)) {
		return err
	}
	return nil // it may be no table, and no folder that the reader may list
}

// A PendingError names a partition that is being committed.
type PendingError struct {
	Folder string
	Owner  claim.Owner
}

func (e *PendingError) Error() string {
	return fmt.Sprintf("%s is not complete: %s is committing it, or was interrupted; wait for that job, or run it again",
		e.Folder, e.Owner)
}

// patience is how long a job waits for a rival to give way.
const patience = 30 * time.Second

// excludeRivals fails if another job has changed one of m's partitions while this one
// ran, or is about to. Of two that see each other's intent, the greater ID gives way.
func (j Job) excludeRivals(ctx context.Context, m *Manifest) error {
	mine := map[string]bool{}
	for _, c := range m.Changes {
		mine[c.Partition] = true
	}
	isMine := func(partition string) bool { return mine[partition] }
	for start := time.Now(); ; {
		writers, err := survey(ctx, j.FS, j.Root)
		if err != nil {
			return err
		}
		contested := false
		for _, w := range writers {
			partition, found := w.manifest.find(isMine)
			if !found || w.job == j.ID || w.state == Done {
				continue
			}
			if w.state == Decided || w.job < j.ID || time.Since(start) > patience {
				return fmt.Errorf("%s is also being written by %s: wait for that job, and run this one again",
					fsys.Join(j.Root, partition), w.Owner)
			}
			contested = true
		}
		if !contested {
			return j.readNotes(ctx, isMine)
		}
		select {
		case <-time.After(100 * time.Millisecond):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

const after = ".after."

func (j Job) readNotes(ctx context.Context, isMine func(string) bool) error {
	entries, err := fileops.List(ctx, j.FS, j.shared())
	for _, e := range entries {
		other, isNote := strings.CutPrefix(e.Name(), j.ID+after)
		if !isNote {
			continue
		}
		m, err := readManifest(ctx, j.FS, e.Path)
		if err != nil {
			return err
		}
		if partition, found := m.find(isMine); found {
			return fmt.Errorf("%s was written by %s while this job ran: if this job's rows should count, run it again",
				fsys.Join(j.Root, partition), other)
		}
	}
	return err
}

// tellRivals leaves a note for each job that is running, which outlasts this job's manifest.
func (j Job) tellRivals(ctx context.Context, on medium, m *Manifest) error {
	writers, err := survey(ctx, j.FS, j.Root)
	note := &Manifest{Version: version}
	for _, c := range m.Changes {
		note.Changes = append(note.Changes, Change{Partition: c.Partition})
	}
	for _, w := range writers {
		if w.job != j.ID && (w.state == Running || w.state == Intending) {
			if err := on.publish(ctx, note, j.shared(w.job+after+j.ID)); err != nil {
				return err
			}
		}
	}
	return err
}
