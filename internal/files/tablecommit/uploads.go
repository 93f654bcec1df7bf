package tablecommit

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/paths"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/files/s3"
)

// uploads is the medium of an object store. The job's claim is a claim.Lock in the folder
// <job>_0, whose phase is the State. Each file is an upload that is pending in its partition,
// and <job>.work holds their notes.
//
// To apply a change, it removes all of the old objects and then completes the uploads, so
// a partition is never mixed. A new file's name is like no other, so a step that an old
// master makes late cannot touch one.
type uploads struct {
	Job
	lock claim.Lock
	root string // the table's path in the bucket
}

func lockIn(b *s3.Bucket, root, job string, master int) claim.Lock {
	return claim.Lock{Bucket: b, Dir: path.Join(root, Folder, claim.Folder(job, 0)), Job: job, Master: master}
}

var states = map[claim.Phase]State{claim.Prepared: Intending, claim.Decided: Decided, claim.Done: Done}

func (u uploads) claim(ctx context.Context, owner claim.Owner) error {
	err := u.lock.Create(ctx, owner, false)
	if errors.Is(err, fs.ErrExist) {
		return ErrTwice
	}
	return err
}

func (u uploads) take(ctx context.Context) (State, *Manifest, error) {
	r, err := u.lock.Take(ctx)
	if err != nil {
		return Running, nil, err
	}
	if r.Phase == claim.Aborted {
		return Running, nil, claim.ErrLost
	}
	m, err := u.manifest(ctx, r)
	return states[r.Phase], m, err
}

// manifest returns nil for a job that has no intent.
func (u uploads) manifest(ctx context.Context, r *claim.Record) (*Manifest, error) {
	if states[r.Phase] == Running {
		return nil, nil
	}
	m := new(Manifest)
	if err := u.lock.ReadManifest(ctx, r, m); err != nil {
		return nil, err
	}
	if err := m.check(u.lock.Bucket.URI(u.lock.Own(r.Manifest))); err != nil {
		return nil, err
	}
	for _, c := range m.Changes {
		names := slices.Clone(c.Objects)
		for _, f := range c.Files {
			names = append(names, cmp.Or(f.Upload, new(s3.Upload)).Path)
		}
		for _, name := range names {
			if !paths.Within(path.Clean(name), u.root) {
				return nil, fmt.Errorf("the manifest of %s names %q, which is outside the table", r.Owner, name)
			}
		}
	}
	return m, nil
}

func (u uploads) readWriter(ctx context.Context) (w writer, held bool, _ error) {
	r, err := u.lock.Read(ctx)
	if r == nil {
		return w, false, err
	}
	w = writer{Owner: r.Owner, job: u.lock.Job, state: states[r.Phase]}
	w.manifest, err = u.manifest(ctx, r)
	if errors.Is(err, fs.ErrNotExist) { // it is leaving
		w.state, err = Done, nil
	}
	return w, true, err
}

func (u uploads) intend(ctx context.Context, m *Manifest) error {
	err := s3.Each(ctx, files(m), func(ctx context.Context, f File) error {
		if f.Upload == nil {
			return fmt.Errorf("%s wrote %s by other means than its Env's files", f.Attempt, f.Name)
		}
		if err := u.lock.Bucket.Check(ctx, f.Upload); err != nil {
			return fmt.Errorf("a file that %s wrote is gone: %w", f.Attempt, err)
		}
		return nil
	})
	if err == nil && !m.Append {
		err = s3.Each(ctx, indexes(m.Changes), func(ctx context.Context, i int) error {
			return u.listOld(ctx, &m.Changes[i])
		})
	}
	if err != nil {
		return err
	}
	return u.lock.Advance(ctx, claim.Prepared, m)
}

func files(m *Manifest) (all []File) {
	for _, c := range m.Changes {
		all = append(all, c.Files...)
	}
	return all
}

func (u uploads) listOld(ctx context.Context, c *Change) error {
	dir := path.Join(u.root, c.Partition)
	objects, err := u.lock.Bucket.Tree(ctx, dir)
	old := map[string]bool{}
	for _, name := range c.Old {
		old[name] = true
	}
	c.Objects = slices.DeleteFunc(s3.Paths(objects), func(name string) bool {
		first, _, _ := strings.Cut(strings.TrimPrefix(name[len(dir):], "/"), "/")
		return first == "" || c.Partition == "" && !old[first]
	})
	return err
}

func (u uploads) advance(ctx context.Context, _, to State) error {
	if to == Decided {
		return u.lock.Advance(ctx, claim.Decided, nil)
	}
	return u.lock.Advance(ctx, claim.Done, nil)
}

func (u uploads) apply(ctx context.Context, m *Manifest) error {
	b := u.lock.Bucket
	var old, emptied []string
	for _, c := range m.Changes {
		old = append(old, c.Objects...)
		if len(c.Files) == 0 {
			emptied = append(emptied, path.Join(u.root, c.Partition))
		}
	}
	if err := s3.Each(ctx, emptied, b.Keep); err != nil {
		return err
	}
	if err := b.Remove(ctx, old...); err != nil {
		return err
	}
	err := s3.Each(ctx, files(m), func(ctx context.Context, f File) error { return b.Complete(ctx, f.Upload, false) })
	_, takeErr := u.lock.Take(ctx)
	return cmp.Or(takeErr, err)
}

func (u uploads) publish(ctx context.Context, m *Manifest, name string) error {
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return u.FS.WriteFile(ctx, name, data)
}

func (u uploads) leave(ctx context.Context) error {
	r, err := u.lock.Take(ctx)
	switch {
	case err != nil:
	case r.Phase == claim.Decided:
		return nil
	case r.Phase != claim.Done:
		err = u.lock.Advance(ctx, claim.Aborted, nil)
	}
	if err != nil && !errors.Is(err, claim.ErrLost) {
		return err
	}
	if superseded, err := u.lock.Superseded(ctx); superseded || err != nil {
		return err
	}
	// The claim goes last, so that whoever finds this job dead finishes the rest.
	if err := u.removeAll(ctx, func(name string) bool { return strings.Contains(name, ".") }); err != nil {
		return err
	}
	return u.lock.Release(ctx)
}

// sweep removes the folders of jobs that have no claim. A job makes its claim first, and it never moves.
func (u uploads) sweep(ctx context.Context, entries []fsys.Info) {
	for _, e := range entries {
		job := jobOf(e.Name())
		if job == "" {
			continue
		}
		if r, err := lockIn(u.lock.Bucket, u.root, job, 0).Read(ctx); r == nil && err == nil {
			_ = u.FS.RemoveAll(ctx, e.Path) // the next job tries again
		}
	}
}
