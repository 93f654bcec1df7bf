package s3

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
)

// An Upload is a multipart upload: a file that is stored, and that no reader sees until
// some process completes it. That copies nothing, and happens at most once.
//
// MinIO lists pending uploads only by their exact key, so one whose writer has died could
// never be found. An upload can therefore have a note, which is a small object elsewhere that
// names it. The note is written before the upload is begun and again after, and
// [Bucket.RemoveAll] aborts the upload of each note that it removes. So to remove an attempt's
// folder is to undo the attempt, as it is on any other file system.
type Upload struct {
	Path  string   `json:"path"`
	ID    string   `json:"id,omitempty"`
	Mark  string   `json:"mark,omitempty"` // the [Object.Mark] that it will have
	Note  string   `json:"note,omitempty"`
	Size  int64    `json:"size,omitempty"`
	Parts []string `json:"parts,omitempty"` // their ETags
}

// NoteSuffix ends the name of a note.
const NoteSuffix = ".gomr-upload"

// NoteIn returns a new name for a note in a folder.
func NoteIn(dir string) string { return path.Join(dir, "."+rand.Text()+NoteSuffix) }

// IsNote reports whether a path is that of an upload's note.
func IsNote(name string) bool { return strings.HasSuffix(name, NoteSuffix) }

// Begin begins an upload to u.Path, with u.Note and u.Mark if they are set.
func (b *Bucket) Begin(ctx context.Context, u Upload, metadata map[string]string) (*Upload, error) {
	u.Mark = cmp.Or(u.Mark, rand.Text())
	if err := b.writeNote(ctx, u); err != nil {
		return nil, err
	}
	tries := 0
	err := b.retry(ctx, func(c *client) (err error) {
		if err := ctx.Err(); err != nil {
			return err
		}
		// A request that was given up might begin the upload after its note had been removed.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
		defer cancel()
		tries++
		u.ID, err = c.NewMultipartUpload(ctx, b.name, keyOf(u.Path), b.putOptions(u.Mark, metadata))
		return err
	})
	if err != nil {
		return nil, b.fail("write", u.Path, err)
	}
	if tries > 1 && u.Note != "" { // an earlier try may have begun one too
		if err := b.writeNote(ctx, Upload{Path: u.Path, Note: NoteIn(path.Dir(u.Note))}); err != nil {
			return &u, err
		}
	}
	return &u, b.writeNote(ctx, u)
}

func (b *Bucket) writeNote(ctx context.Context, u Upload) error {
	if u.Note == "" {
		return nil
	}
	data, err := json.Marshal(u)
	if err != nil {
		return err
	}
	_, err = b.PutIf(ctx, u.Note, data, Always)
	return err
}

// ReadNote returns the upload that a note names. Its ID is empty if its writer stopped too soon.
func (b *Bucket) ReadNote(ctx context.Context, note string) (*Upload, error) {
	data, _, err := b.Get(ctx, note)
	if err != nil {
		return nil, err
	}
	var u Upload
	if json.Unmarshal(data, &u) != nil || u.Note != note { // a copy of a note stands for nothing
		return nil, b.fail("read", note, fs.ErrNotExist)
	}
	return &u, nil
}

// PutPart sends the part of that number, from 1, and returns its ETag. The store checks its MD5.
func (b *Bucket) PutPart(ctx context.Context, u *Upload, number int, data []byte) (etag string, _ error) {
	options := minio.PutObjectPartOptions{Md5Base64: contentMD5(data), SSE: b.customerKey(), DisableContentSha256: true}
	err := b.retry(ctx, func(c *client) error {
		part, err := c.PutObjectPart(ctx, b.name, keyOf(u.Path), u.ID, number, bytes.NewReader(data), int64(len(data)),
			options)
		etag = part.ETag
		return err
	})
	return etag, b.fail("write", u.Path, err)
}

// A Part is one that the store has.
type Part struct {
	ETag string
	Size int64
}

// Parts returns the parts of a pending upload by their numbers, or fails with [ErrNoUpload].
func (b *Bucket) Parts(ctx context.Context, u *Upload) (map[int]Part, error) {
	parts := map[int]Part{}
	for page := (minio.ListObjectPartsResult{IsTruncated: true}); page.IsTruncated; {
		after := page.NextPartNumberMarker
		err := b.retry(ctx, func(c *client) (err error) {
			page, err = c.ListObjectParts(ctx, b.name, keyOf(u.Path), u.ID, after, 1000)
			return err
		})
		if err != nil {
			return nil, b.fail("check", u.Path, err)
		}
		for _, p := range page.ObjectParts {
			parts[p.PartNumber] = Part{strings.Trim(p.ETag, `"`), p.Size}
		}
	}
	return parts, nil
}

// Check returns an error unless the upload can be completed.
func (b *Bucket) Check(ctx context.Context, u *Upload) error {
	parts, err := b.Parts(ctx, u)
	if err != nil {
		return err
	}
	for i, etag := range u.Parts {
		if parts[i+1].ETag != etag { // SeaweedFS lists no parts of an upload that it does not know
			return b.fail("check", u.Path, ErrNoUpload)
		}
	}
	return nil
}

// Completed reports whether the upload's key has the object that it became.
func (b *Bucket) Completed(ctx context.Context, u *Upload) (bool, error) {
	o, err := b.Head(ctx, u.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil && o.Mark() == u.Mark && o.Size == u.Size, err
}

// Complete makes the upload show. It may be repeated, which stores answer in different
// ways, so it goes by the object that it then finds.
func (b *Bucket) Complete(ctx context.Context, u *Upload, exclusive bool) error {
	parts := make([]minio.CompletePart, len(u.Parts))
	for i, etag := range u.Parts {
		parts[i] = minio.CompletePart{PartNumber: i + 1, ETag: etag}
	}
	options := minio.PutObjectOptions{ServerSideEncryption: b.customerKey()}
	if exclusive {
		options.SetMatchETagExcept("*")
	}
	err := b.retry(ctx, func(c *client) error {
		_, err := c.CompleteMultipartUpload(ctx, b.name, keyOf(u.Path), u.ID, parts, options)
		return err
	})
	completed, headErr := b.Completed(ctx, u)
	switch {
	case completed || headErr != nil:
		return headErr
	case errors.Is(err, ErrChanged):
		err = fs.ErrExist
	case err == nil:
		err = fmt.Errorf("%w as soon as it was written", ErrChanged)
	}
	return b.fail("complete", u.Path, err)
}

// Abort ends an upload, if it is pending. After that nobody can complete it.
func (b *Bucket) Abort(ctx context.Context, u *Upload) error {
	err := b.retry(ctx, func(c *client) error { return c.AbortMultipartUpload(ctx, b.name, keyOf(u.Path), u.ID) })
	if errors.Is(err, ErrNoUpload) {
		return nil
	}
	return b.fail("abort the upload of", u.Path, err)
}

// Withdraw aborts an upload, or removes the object that it became. It leaves any other object.
func (b *Bucket) Withdraw(ctx context.Context, u *Upload) error {
	if err := b.Abort(ctx, u); err != nil {
		return err
	}
	if completed, err := b.Completed(ctx, u); !completed {
		return err
	}
	return b.Delete(ctx, u.Path)
}

// abortNoted aborts the upload of a note. If the note has no ID, its writer sent no
// part, so the uploads that count are safe from an abort of those that have none.
func (b *Bucket) abortNoted(ctx context.Context, note string) error {
	u, err := b.ReadNote(ctx, note)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case u.ID != "":
		return b.Abort(ctx, u)
	}
	uploads, err := b.Pending(ctx, u.Path)
	if err != nil {
		return err
	}
	for _, other := range uploads {
		parts, err := b.Parts(ctx, other)
		if err == nil && len(parts) == 0 {
			err = b.Abort(ctx, other)
		}
		if err != nil && !errors.Is(err, ErrNoUpload) {
			return err
		}
	}
	return nil
}

// Pending returns the uploads that are pending at exactly this path.
func (b *Bucket) Pending(ctx context.Context, name string) ([]*Upload, error) {
	var uploads []*Upload
	for page := (minio.ListMultipartUploadsResult{IsTruncated: true}); page.IsTruncated; {
		last := page
		err := b.retry(ctx, func(c *client) (err error) {
			page, err = c.ListMultipartUploads(ctx, b.name, keyOf(name), last.NextKeyMarker, last.NextUploadIDMarker, "", 1000)
			return err
		})
		if err != nil {
			return nil, b.fail("list the uploads of", name, err)
		}
		for _, u := range page.Uploads {
			uploads = append(uploads, &Upload{Path: "/" + u.Key, ID: u.UploadID})
		}
	}
	return slices.DeleteFunc(uploads, func(u *Upload) bool { return u.Path != name }), nil
}
