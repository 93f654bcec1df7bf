package commit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/files/s3"
)

// A storeFolder is an output folder in an object store. Tasks leave their files as
// uploads that are pending at their final names (see s3.Stage), and the job's claim
// is a claim.Lock in the folder. Completing an upload does the work of a rename:
//
//	          a new folder                         a folder that is replaced
//	prepare   Prepared, then complete the uploads  check the uploads
//	seal      write _SUCCESS                       Decided, then remove the old _SUCCESS and the old files,
//	                                               complete the uploads, and write _SUCCESS
//
// The _SUCCESS bears the job's mark. A job that writes none seals by the phase Done.
// A new folder can be undone until it is sealed. One that is replaced loses its old data
// once it is Decided, so from then on whoever takes the claim finishes the commit.
//
// A master can stall between a look at its claim and a request, so each request is
// harmless from an old one. It can complete only the winners' uploads, which its successor
// either completes too or has aborted. Even _SUCCESS is an upload, which is noted
// before the last look, so a successor aborts it before it asks whether the folder is sealed.
type storeFolder struct{ place }

// A storeManifest is all that a commit changes. A later release may have to finish it.
type storeManifest struct {
	Uploads []*s3.Upload `json:"uploads"`
	Old     []string     `json:"old,omitempty"` // what to remove
	Mark    bool         `json:"mark,omitempty"`
}

// The folders in the job's own, besides its attempts'.
const (
	addedDir = "added" // what committers add to a folder that is replaced
	sealsDir = "seals" // the notes of each master's _SUCCESS
)

// A lockedFolder is a storeFolder whose bucket is open.
type lockedFolder struct {
	claim.Lock
	dir string
}

func (f storeFolder) open(ctx context.Context) (lockedFolder, error) {
	bucket, dir, err := s3.Of(ctx, f.fs, f.URI)
	if err == nil && bucket == nil {
		err = errors.New("it is in a bucket for the job's client, and not here")
	}
	return lockedFolder{
		claim.Lock{Bucket: bucket, Dir: path.Join(dir, claim.LockDir), Job: f.job, Master: f.master},
		dir,
	}, err
}

// with calls step with the open folder, and names the folder in its error.
func (f storeFolder) with(ctx context.Context, step func(lockedFolder) error) error {
	l, err := f.open(ctx)
	if err != nil {
		return f.fail(err)
	}
	return f.fail(step(l))
}

func (f storeFolder) attemptDir(a plan.Attempt) string {
	return fsys.Join(f.URI, claim.LockDir, f.job, a.String())
}

// stageAttempt makes an attempt's folder an s3.Stage, if it is a storeFolder's.
func stageAttempt(ctx context.Context, dir string) (context.Context, *s3.Stage) {
	_, _, name := fsys.Split(dir)
	root, ok := strings.CutSuffix(path.Dir(path.Dir(name)), "/"+claim.LockDir)
	if !ok {
		return ctx, nil
	}
	return s3.WithStage(ctx, dir, func(name string) string {
		_, rest, _ := strings.Cut(name, "/") // after the part's number
		return path.Join(root, cmp.Or(rest, name))
	})
}

func (f storeFolder) target() string {
	if f.Replace {
		return fsys.Join(f.URI, claim.LockDir, f.job, addedDir)
	}
	return f.URI
}

func (f storeFolder) claim(ctx context.Context, owner claim.Owner) error {
	l, err := f.open(ctx)
	if err == nil {
		err = l.Create(ctx, owner, f.Replace)
	}
	if err == nil && !f.Replace {
		if err = l.checkNew(ctx); err != nil {
			_ = l.Release(context.WithoutCancel(ctx)) // err is the news
		}
	}
	return f.claimError(err)
}

// checkNew notices a job that came and went since the folder was inspected.
func (l lockedFolder) checkNew(ctx context.Context) error {
	entries, err := l.Bucket.List(ctx, l.dir)
	if len(entries) > 1 {
		return fs.ErrExist
	}
	return err
}

func (f storeFolder) take(ctx context.Context) (sealed bool, _ error) {
	err := f.with(ctx, func(l lockedFolder) error {
		r, err := l.settle(ctx)
		if err == nil && r.Phase == claim.Aborted {
			return claim.ErrLost
		}
		sealed = err == nil && r.Phase == claim.Done
		return err
	})
	return sealed, err
}

// settle takes the claim, and ends a seal that an earlier try had begun.
func (l lockedFolder) settle(ctx context.Context) (*claim.Record, error) {
	r, err := l.Take(ctx)
	if err != nil || r.Phase != claim.Prepared && r.Phase != claim.Decided {
		return r, err
	}
	if err := l.abortSeals(ctx); err != nil {
		return nil, err
	}
	switch sealed, err := claim.Marked(ctx, l.Bucket, l.dir, l.Job); {
	case err != nil:
		return nil, err
	case sealed:
		r.Phase = claim.Done
		return r, nil
	case r.Phase == claim.Prepared:
		return r, nil
	}
	m, err := l.manifest(ctx, r)
	if err == nil {
		err = l.replace(ctx, m)
	}
	r.Phase = claim.Done
	return r, err
}

// abortSeals keeps the masters up to this one from completing a _SUCCESS.
func (l lockedFolder) abortSeals(ctx context.Context) error {
	notes, err := l.Bucket.Tree(ctx, l.Own(sealsDir))
	if err != nil {
		return err
	}
	notes = slices.DeleteFunc(notes, func(note s3.Object) bool {
		master, _ := strconv.Atoi(path.Base(path.Dir(note.Path)))
		return master > l.Master
	})
	return l.Bucket.Remove(ctx, s3.Paths(notes)...)
}

func (l lockedFolder) manifest(ctx context.Context, r *claim.Record) (*storeManifest, error) {
	m := new(storeManifest)
	if r.Manifest == "" {
		return m, nil
	}
	if err := l.ReadManifest(ctx, r, m); err != nil {
		return nil, err
	}
	names := slices.Clone(m.Old)
	for _, u := range m.Uploads {
		names = append(names, u.Path, cmp.Or(u.Note, u.Path))
	}
	for _, name := range names {
		if !strings.HasPrefix(name, l.dir+"/") || slices.Contains(strings.Split(name, "/"), "..") {
			return nil, fmt.Errorf("its manifest names %q, which is outside it", name)
		}
	}
	return m, nil
}

func (f storeFolder) prepare(ctx context.Context, files map[string]move) error {
	m := &storeManifest{Mark: f.mark}
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		m.Uploads = append(m.Uploads, files[name].Upload)
	}
	return f.with(ctx, func(l lockedFolder) error {
		if err := l.Advance(ctx, claim.Prepared, m); err != nil {
			return err
		}
		err := s3.Each(ctx, names, func(ctx context.Context, name string) (err error) {
			if f.Replace {
				err = l.Bucket.Check(ctx, files[name].Upload)
			} else {
				err = l.Bucket.Complete(ctx, files[name].Upload, true)
			}
			if errors.Is(err, s3.ErrNoUpload) {
				return fmt.Errorf("%s, which task %s wrote, is gone: something aborted its upload while the job ran",
					name, files[name].attempt)
			}
			return err
		})
		if _, takeErr := l.Take(ctx); errors.Is(takeErr, claim.ErrLost) { // which explains any other error
			return takeErr
		}
		return err
	})
}

func (f storeFolder) seal(ctx context.Context) error {
	return f.with(ctx, func(l lockedFolder) error {
		r, err := l.Take(ctx)
		if err != nil {
			return err
		}
		m, err := l.manifest(ctx, r)
		switch {
		case err != nil:
			return err
		case !f.Replace:
			return l.finish(ctx, m)
		}
		if err := l.decide(ctx, m); err != nil {
			return err
		}
		return l.replace(ctx, m)
	})
}

// decide adds to m what committers wrote and what must go, and passes the point of no return.
func (l lockedFolder) decide(ctx context.Context, m *storeManifest) error {
	_, added := s3.WithStage(ctx, l.Bucket.URI(l.Own(addedDir)), func(name string) string {
		return path.Join(l.dir, name)
	})
	if err := added.Adopt(ctx, l.Bucket); err != nil {
		return err
	}
	byPath := map[string]*s3.Upload{}
	for _, u := range slices.Concat(m.Uploads, slices.Collect(maps.Values(added.Uploads()))) {
		byPath[u.Path] = u
	}
	m.Uploads = slices.Collect(maps.Values(byPath))
	objects, err := l.Bucket.Tree(ctx, l.dir)
	if err != nil {
		return err
	}
	// A name that is used again is never removed, so no repeat of this commit can remove a new file.
	kept := map[string]bool{path.Join(l.dir, claim.Success): true, l.dir + "/": true}
	for _, name := range append(slices.Collect(maps.Keys(byPath)), l.Dir) {
		kept[name] = true
		for dir := path.Dir(name); len(dir) > len(l.dir); dir = path.Dir(dir) {
			kept[dir+"/"] = true
		}
	}
	m.Old = slices.DeleteFunc(s3.Paths(objects), func(name string) bool {
		return kept[name] || strings.HasPrefix(name, l.Dir+"/")
	})
	return l.Advance(ctx, claim.Decided, m)
}

// replace carries out a commit that is Decided. It may be repeated.
func (l lockedFolder) replace(ctx context.Context, m *storeManifest) error {
	err := l.removeOld(ctx, m)
	if err == nil {
		err = s3.Each(ctx, m.Uploads, func(ctx context.Context, u *s3.Upload) error {
			return l.Bucket.Complete(ctx, u, false)
		})
	}
	if err == nil {
		err = l.finish(ctx, m)
	}
	if err != nil && !errors.Is(err, claim.ErrLost) {
		return fmt.Errorf("%w; replacing it has begun and cannot be undone, and the next job that writes it will finish that",
			err)
	}
	return err
}

func (l lockedFolder) removeOld(ctx context.Context, m *storeManifest) error {
	if err := l.Bucket.Delete(ctx, path.Join(l.dir, claim.Success)); err != nil {
		return err
	}
	_, err := l.Take(ctx)
	if errors.Is(err, claim.ErrLost) {
		return errors.Join(err, l.restoreMark(ctx, m))
	}
	if err != nil {
		return err
	}
	return l.Bucket.Remove(ctx, m.Old...)
}

// restoreMark is for a master that was replaced while it removed the old _SUCCESS. That is the one
// request that can hit a successor's work, since the new has the same name and even the same ETag.
func (l lockedFolder) restoreMark(ctx context.Context, m *storeManifest) error {
	r, err := l.Read(ctx)
	switch {
	case err != nil || !m.Mark:
		return err
	case r == nil:
	case r.Owner.Job != l.Job && r.Phase == claim.Decided, len(m.Uploads) == 0: // nothing would show that it is whole
		return nil
	}
	for _, u := range m.Uploads {
		if completed, err := l.Bucket.Completed(ctx, u); !completed {
			return err
		}
	}
	w, err := l.Bucket.CreateWith(ctx, path.Join(l.dir, claim.Success), s3.Options{Mark: l.Job})
	if err != nil {
		return err
	}
	return w.Close()
}

// finish seals a folder whose files are all in place.
func (l lockedFolder) finish(ctx context.Context, m *storeManifest) error {
	if !m.Mark {
		if len(m.Uploads) == 0 {
			if err := l.Bucket.Keep(ctx, l.dir); err != nil {
				return err
			}
		}
		return l.Advance(ctx, claim.Done, nil)
	}
	note := s3.NoteIn(l.Own(sealsDir, strconv.Itoa(l.Master)))
	u, err := l.Bucket.Begin(ctx, s3.Upload{Path: path.Join(l.dir, claim.Success), Mark: l.Job, Note: note}, nil)
	if err != nil {
		return err
	}
	etag, partErr := l.Bucket.PutPart(ctx, u, 1, nil)
	u.Parts = []string{etag}
	if _, err := l.Take(ctx); err != nil || partErr != nil {
		_ = l.Bucket.Remove(ctx, note) // a successor may have cleaned up before it was written
		return cmp.Or(err, partErr)
	}
	return l.Bucket.Complete(ctx, u, false)
}

func (f storeFolder) cleanUp(ctx context.Context) error {
	return f.with(ctx, func(l lockedFolder) error {
		r, err := l.Take(ctx)
		if errors.Is(err, claim.ErrLost) {
			return l.Release(ctx)
		}
		if err != nil {
			return err
		}
		return l.cleanUp(ctx, r)
	})
}

func (l lockedFolder) cleanUp(ctx context.Context, r *claim.Record) error {
	m, err := l.manifest(ctx, r)
	if err != nil {
		return err
	}
	var spent []string // Release would ask after the upload of each
	for _, u := range m.Uploads {
		spent = append(spent, u.Note)
	}
	if err := l.Bucket.Delete(ctx, spent...); err != nil {
		return err
	}
	return l.Release(ctx)
}

func (f storeFolder) abort(ctx context.Context) error {
	return f.with(ctx, func(l lockedFolder) error {
		r, err := l.settle(ctx)
		if err == nil && r.Phase == claim.Done {
			return l.cleanUp(ctx, r)
		}
		if err == nil {
			err = l.undo(ctx, r)
		}
		if err != nil && !errors.Is(err, claim.ErrLost) {
			return err
		}
		return l.Release(ctx)
	})
}

// undo removes the files of a new folder that have been completed.
func (l lockedFolder) undo(ctx context.Context, r *claim.Record) error {
	if err := l.Advance(ctx, claim.Aborted, nil); err != nil || r.Replace {
		return err
	}
	m, err := l.manifest(ctx, r)
	if err != nil {
		return err
	}
	return s3.Each(ctx, m.Uploads, l.Bucket.Withdraw)
}

// abortUploads aborts the winners' uploads, whose notes are gone if another tool has removed the folder.
func (f storeFolder) abortUploads(ctx context.Context, winners []Winner, folder int) error {
	var files []File
	for _, w := range winners {
		files = append(files, w.Files...)
	}
	files = slices.DeleteFunc(files, func(file File) bool { return file.Folder != folder })
	if len(files) == 0 {
		return nil
	}
	return f.with(ctx, func(l lockedFolder) error {
		if r, err := l.Read(ctx); err != nil || r != nil && r.Owner.Job == l.Job { // its holder may yet need them
			return err
		}
		return s3.Each(ctx, files, func(ctx context.Context, file File) error { return l.Bucket.Abort(ctx, file.Upload) })
	})
}

// clearStore aborts the job that has claimed a folder in a bucket, if that job is dead.
func (in Inspector) clearStore(ctx context.Context, planned plan.Folder) error {
	f := storeFolder{place{Folder: planned, fs: in.FS}}
	l, err := f.open(ctx)
	if err != nil {
		return f.fail(err)
	}
	// A claim is made before all else, so what was there before none was found belongs to no job.
	strays, err := l.Bucket.Tree(ctx, l.Dir)
	if err != nil || len(strays) == 0 {
		return f.fail(err)
	}
	r, err := l.Read(ctx)
	if err != nil {
		return f.fail(err)
	}
	if r == nil {
		return f.fail(l.RemoveStrays(ctx, strays))
	}
	remove := f.URI
	if r.Replace && r.Phase != claim.Decided { // the rest is the old data, and whole
		remove = fsys.Join(f.URI, claim.Temporary)
	}
	if err := in.refuseLiving(ctx, f.URI, remove, r.Owner); err != nil {
		return err
	}
	f.job, f.master = r.Owner.Job, r.Master+1
	if err := f.abort(ctx); err != nil {
		return fmt.Errorf("clear away what %s left: %w", r.Owner, err)
	}
	return nil
}
