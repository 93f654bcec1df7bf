package claim

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/internal/files/s3"
)

// A Lock is one master's hold on a claim in an object store, which has no rename. Below Dir are
//
//	_CLAIM                    a Record, made only if it is absent, and changed only if it is as it was read
//	<job>/_TOKEN              written once, by the client, and removed before all else
//	<job>/_MANIFEST.<master>  what that master means to commit
//	<job>/...                 the notes of the job's uploads
//
// A new master takes the claim by writing its number into the Record, after which every
// change by the old one fails. MinIO would let a master that has slept through the end of
// its job write the Record anew, but never the token, so a Record counts only beside that.
type Lock struct {
	Bucket *s3.Bucket
	Dir    string
	Job    string
	Master int
}

const (
	recordName    = "_CLAIM"
	recordVersion = 1
)

// A Record is a claim in an object store. A later release may have to finish its commit.
type Record struct {
	Version  int    `json:"version"`
	Owner    Owner  `json:"owner"`
	Master   int    `json:"master"`
	Replace  bool   `json:"replace,omitempty"` // the folder has the data of an earlier job
	Phase    Phase  `json:"phase,omitempty"`
	Manifest string `json:"manifest,omitempty"` // its name in the job's folder

	etag string
}

// A Phase is how far a commit has come.
type Phase string

// The phases, in their order. A job is Aborted in place of Decided or Done.
const (
	Running  Phase = ""
	Prepared Phase = "prepared"
	Decided  Phase = "decided" // there is no going back
	Done     Phase = "done"
	Aborted  Phase = "aborted"
)

// Own returns a path in the job's folder.
func (l Lock) Own(name ...string) string { return path.Join(l.Dir, l.Job, path.Join(name...)) }

// Read returns the claim on the Lock's Dir, whichever job's it is, or nil if there is none.
func (l Lock) Read(ctx context.Context) (*Record, error) {
	name := path.Join(l.Dir, recordName)
	data, etag, err := l.Bucket.Get(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	r := &Record{etag: etag}
	if err := json.Unmarshal(data, r); err != nil {
		return nil, fmt.Errorf("read %s: %w", l.Bucket.URI(name), err)
	}
	if r.Version != recordVersion {
		return nil, fmt.Errorf("%s is in format %d and this gomr reads format %d: use a newer gomr",
			l.Bucket.URI(name), r.Version, recordVersion)
	}
	if !fs.ValidPath(r.Owner.Job) || r.Owner.Job == "." || r.Manifest != "" && !fs.ValidPath(r.Manifest) {
		return nil, fmt.Errorf("%s names a folder outside its own: remove it", l.Bucket.URI(name))
	}
	return r, nil
}

func (l Lock) write(ctx context.Context, r *Record, condition string) error {
	r.Version, r.Master = recordVersion, l.Master
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	r.etag, err = l.Bucket.PutIf(ctx, path.Join(l.Dir, recordName), data, condition)
	return err
}

// Create makes the claim, or fails with fs.ErrExist if there is one.
func (l Lock) Create(ctx context.Context, owner Owner, replace bool) error {
	if err := l.Bucket.CheckFolder(ctx, l.Dir); err != nil {
		return err
	}
	owner.Job = l.Job
	err := l.write(ctx, &Record{Owner: owner, Replace: replace}, s3.Absent)
	if errors.Is(err, s3.ErrChanged) {
		return fs.ErrExist
	}
	if err == nil {
		err = l.writeToken(ctx)
	}
	if err != nil {
		_ = l.Release(context.WithoutCancel(ctx)) // err is the news
	}
	return err
}

// writeToken also sees that the store heeds both kinds of condition, since some ignore them.
func (l Lock) writeToken(ctx context.Context) error {
	if _, err := l.Bucket.PutIf(ctx, l.Own(Token), nil, s3.Always); err != nil {
		return err
	}
	const wrongETag = "00000000000000000000000000000000"
	for _, condition := range []string{s3.Absent, wrongETag} {
		switch _, err := l.Bucket.PutIf(ctx, l.Own(Token), nil, condition); {
		case err == nil:
			return errors.New("the store ignores If-None-Match or If-Match on a write, so it cannot keep two jobs apart: " +
				"write to HDFS, and copy with gomr sync")
		case !errors.Is(err, s3.ErrChanged):
			return err
		}
	}
	return nil
}

// Take makes the claim this master's, if it is not yet, and returns it. It returns ErrLost if
// a later master or another job has it, or nobody does.
func (l Lock) Take(ctx context.Context) (*Record, error) { return l.change(ctx, func(*Record) {}) }

// Advance is Take, and also moves the commit on. Unless it is nil, the manifest is stored
// first, and takes the place of any earlier one.
func (l Lock) Advance(ctx context.Context, to Phase, manifest any) error {
	var name string
	if manifest != nil {
		// An old master may write at any time, so no name is used by two.
		name = "_MANIFEST." + strconv.Itoa(l.Master)
		data, err := json.Marshal(manifest)
		if err != nil {
			return err
		}
		if _, err := l.Bucket.PutIf(ctx, l.Own(name), data, s3.Always); err != nil {
			return err
		}
	}
	r, err := l.change(ctx, func(r *Record) {
		if r.Phase != Done && r.Phase != Aborted {
			r.Phase, r.Manifest = to, cmp.Or(name, r.Manifest)
		}
	})
	if err == nil && r.Phase != to {
		return ErrLost
	}
	return err
}

func (l Lock) change(ctx context.Context, edit func(*Record)) (*Record, error) {
	for {
		r, err := l.Read(ctx)
		if err != nil {
			return nil, err
		}
		if r == nil || r.Owner.Job != l.Job || r.Master > l.Master {
			return nil, ErrLost
		}
		before := *r
		edit(r)
		if *r != before || r.Master != l.Master {
			err = l.write(ctx, r, r.etag)
		}
		switch {
		case errors.Is(err, s3.ErrChanged):
		case err != nil:
			return nil, err
		default:
			return r, l.checkToken(ctx)
		}
	}
}

func (l Lock) checkToken(ctx context.Context) error {
	_, err := l.Bucket.Head(ctx, l.Own(Token))
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := l.Release(ctx); err != nil { // the job has ended, and its Record is void
		return err
	}
	return ErrLost
}

// ReadManifest decodes the manifest that a Record names.
func (l Lock) ReadManifest(ctx context.Context, r *Record, manifest any) error {
	data, _, err := l.Bucket.Get(ctx, l.Own(r.Manifest))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, manifest); err != nil {
		return fmt.Errorf("read %s: %w", l.Bucket.URI(l.Own(r.Manifest)), err)
	}
	return nil
}

// Superseded reports whether a later master of the job has the claim, and with it the job's uploads.
func (l Lock) Superseded(ctx context.Context) (bool, error) {
	r, err := l.Read(ctx)
	return r != nil && r.Owner.Job == l.Job && r.Master > l.Master, err
}

// Release aborts the job's pending uploads, and removes its folder and its claim. It
// does nothing for a master that is superseded, and leaves another job's claim.
func (l Lock) Release(ctx context.Context) error {
	if superseded, err := l.Superseded(ctx); superseded || err != nil {
		return err
	}
	if err := l.Bucket.Delete(ctx, l.Own(Token)); err != nil {
		return err
	}
	if err := l.Bucket.RemoveAll(ctx, l.Own()); err != nil {
		return err
	}
	if r, err := l.Read(ctx); r == nil || r.Owner.Job != l.Job {
		return err
	}
	return l.Bucket.Delete(ctx, path.Join(l.Dir, recordName))
}

// RemoveStrays removes objects that were listed below Dir before it was found to have no claim.
func (l Lock) RemoveStrays(ctx context.Context, strays []s3.Object) error {
	names := slices.DeleteFunc(s3.Paths(strays), func(name string) bool {
		return name == path.Join(l.Dir, recordName) || strings.HasSuffix(name, "/") // these may be a new job's by now
	})
	return l.Bucket.Remove(ctx, names...)
}

// LockDir is where in an output folder its Lock is.
const LockDir = Temporary + "/_gomr"

// Marked reports whether a folder has the _SUCCESS that a job wrote.
func Marked(ctx context.Context, b *s3.Bucket, dir, job string) (bool, error) {
	o, err := b.Head(ctx, path.Join(dir, Success))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return o.Mark() == job, err
}

// lockedBy returns the job because of which a folder in a bucket is not whole, or nil.
func lockedBy(ctx context.Context, b *s3.Bucket, dir string) (*Claim, error) {
	r, err := Lock{Bucket: b, Dir: path.Join(dir, LockDir)}.Read(ctx)
	if r == nil || r.Phase == Done || r.Replace && r.Phase != Decided {
		return nil, err
	}
	if sealed, err := Marked(ctx, b, dir, r.Owner.Job); sealed || err != nil {
		return nil, err
	}
	return &Claim{Owner: r.Owner}, nil
}
