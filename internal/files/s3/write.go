package s3

import (
	"bytes"
	"cmp"
	"context"
	"crypto/md5"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/minio/minio-go/v7"
	"golang.org/x/sync/errgroup"

	"github.com/gomr-project/gomr/internal/base/settings"
)

// Options say how an object is made.
type Options struct {
	Exclusive bool              // fail with fs.ErrExist if the key has an object
	Metadata  map[string]string // kept with the object
	Mark      string            // its [Object.Mark]; by default a random one
	Note      string            // where its [Upload] is noted while it is written, if it needs one
}

// markName is the metadata by which a writer knows its own object, when the answer to a
// conditional write has been lost and its repeat is refused.
const markName = "Gomr-Mark"

// Mark returns what tells this write of the object from any other. It needs [Bucket.Head].
func (o Object) Mark() string { return o.Metadata[markName] }

func (b *Bucket) putOptions(mark string, metadata map[string]string) minio.PutObjectOptions {
	o := b.template
	o.UserMetadata = map[string]string{markName: mark}
	maps.Copy(o.UserMetadata, metadata)
	maps.Copy(o.UserMetadata, b.template.UserMetadata)
	return o
}

func contentMD5(data []byte) string {
	sum := md5.Sum(data)
	return base64.StdEncoding.EncodeToString(sum[:])
}

// The conditions of PutIf that are no ETag.
const (
	Always = ""
	Absent = "*"
)

// PutIf writes an object in one request, if the key is Absent or has the object of that
// ETag, and returns the new ETag. Otherwise it fails with [ErrChanged].
//
// MinIO takes any ETag for a key that is absent.
func (b *Bucket) PutIf(ctx context.Context, name string, data []byte, condition string) (etag string, _ error) {
	return b.put(ctx, name, data, condition, Options{})
}

func (b *Bucket) put(
	ctx context.Context, name string, data []byte, condition string, o Options,
) (etag string, _ error) {
	mark, sum := cmp.Or(o.Mark, rand.Text()), contentMD5(data)
	options := b.putOptions(mark, o.Metadata)
	if condition == Absent {
		options.SetMatchETagExcept("*")
	} else if condition != Always {
		options.SetMatchETag(condition)
	}
	tries := 0
	err := b.retry(ctx, func(c *client) error {
		tries++
		info, err := c.PutObject(ctx, b.name, keyOf(name), bytes.NewReader(data), int64(len(data)), sum, "", options)
		etag = info.ETag
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = ErrChanged
	}
	if errors.Is(err, ErrChanged) && tries > 1 {
		switch o, headErr := b.Head(ctx, name); {
		case o.Mark() == mark:
			return o.ETag, nil
		case headErr != nil && !errors.Is(headErr, fs.ErrNotExist):
			return "", headErr
		}
	}
	return etag, b.fail("write", name, err)
}

// Get returns a small object and its ETag, as one state of it.
func (b *Bucket) Get(ctx context.Context, name string) (data []byte, etag string, _ error) {
	options := minio.GetObjectOptions{ServerSideEncryption: b.customerKey()}
	err := b.retry(ctx, func(c *client) error {
		body, info, _, err := c.GetObject(ctx, b.name, keyOf(name), options)
		if err != nil {
			return err
		}
		defer body.Close()
		etag = info.ETag
		data, err = io.ReadAll(body)
		return err
	})
	return data, etag, b.fail("read", name, err)
}

// Create implements fsys.FS. The object appears whole when the writer is closed, or
// below a [Stage] when its upload is completed.
func (b *Bucket) Create(ctx context.Context, name string) (io.WriteCloser, error) {
	return b.CreateWith(ctx, name, Options{})
}

// CreateWith is Create with options. If ctx ends before Close, nothing is written.
func (b *Bucket) CreateWith(ctx context.Context, name string, o Options) (io.WriteCloser, error) {
	if name == "/" {
		return nil, b.fail("create", name, syscall.EISDIR)
	}
	w := &writer{bucket: b, name: name, options: o, ctx: ctx, stage: b.stageOf(ctx, name)}
	w.sending, w.sendCtx = errgroup.WithContext(ctx)
	return w, nil
}

// A writer holds one part in memory, besides those that are on their way.
type writer struct {
	bucket  *Bucket
	name    string
	options Options
	ctx     context.Context
	stage   *Stage

	buffer  []byte
	upload  *Upload // nil until there is a part to send
	sending *errgroup.Group
	sendCtx context.Context
	mu      sync.Mutex // guards upload.Parts
	err     error
	closed  bool
}

// MaxParts is the most that an upload may have.
const MaxParts = 10_000

// partSize doubles after each fifth of the parts, so that memory grows only with a file
// that needs it: from 8 MB, they hold 496 GB.
func (w *writer) partSize() int {
	size := int(settings.S3PartSize.Get(w.bucket.conf))
	if w.upload != nil {
		size <<= len(w.upload.Parts) / (MaxParts / 5)
	}
	return size
}

var partBuffers sync.Pool // of *[]byte

// smallFile is the most that a writer holds without taking a whole part's buffer.
const smallFile = 256 << 10

func (w *writer) Write(p []byte) (n int, _ error) {
	if w.closed {
		return 0, w.bucket.fail("write", w.name, fs.ErrClosed)
	}
	for n < len(p) && w.err == nil {
		if len(w.buffer) == cap(w.buffer) {
			w.makeRoom(len(p) - n)
		}
		copied := copy(w.buffer[len(w.buffer):cap(w.buffer)], p[n:])
		w.buffer = w.buffer[:len(w.buffer)+copied]
		n += copied
	}
	return n, w.err
}

func (w *writer) makeRoom(more int) {
	if len(w.buffer) == w.partSize() {
		w.err = w.sendPart()
	}
	if w.upload == nil && len(w.buffer)+more <= smallFile {
		w.buffer = slices.Grow(w.buffer, more)
		return
	}
	whole, _ := partBuffers.Get().(*[]byte)
	if whole == nil || cap(*whole) != w.partSize() {
		whole = new(make([]byte, 0, w.partSize()))
	}
	w.buffer = append((*whole)[:0], w.buffer...)
}

// recycle is only for data that the store has taken: after a failure the transport may still be reading it.
func recycle(data []byte) {
	if cap(data) > 2*smallFile {
		partBuffers.Put(&data)
	}
}

// sendPart starts the buffer on its way.
func (w *writer) sendPart() error {
	data := w.buffer
	w.buffer = nil
	if w.upload == nil {
		var err error
		if w.upload, err = w.begin(); err != nil {
			return err
		}
	}
	if len(w.upload.Parts) == MaxParts {
		return w.bucket.fail("write", w.name, fmt.Errorf("it needs more than %d parts: raise %s",
			MaxParts, settings.S3PartSize.Key))
	}
	if err := context.Cause(w.sendCtx); err != nil {
		return err
	}
	select {
	case w.bucket.partSlots <- struct{}{}:
	case <-w.sendCtx.Done():
		return context.Cause(w.sendCtx)
	}
	w.mu.Lock()
	w.upload.Parts = append(w.upload.Parts, "")
	w.mu.Unlock()
	w.upload.Size += int64(len(data))
	number := len(w.upload.Parts)
	w.sending.Go(func() error {
		defer func() { <-w.bucket.partSlots }()
		etag, err := w.bucket.PutPart(w.sendCtx, w.upload, number, data)
		if err != nil {
			return err
		}
		recycle(data)
		w.mu.Lock()
		defer w.mu.Unlock()
		w.upload.Parts[number-1] = etag
		return nil
	})
	return nil
}

func (w *writer) begin() (*Upload, error) {
	if w.stage != nil {
		return w.stage.begin(w.ctx, w.bucket, w.name)
	}
	return w.bucket.Begin(w.ctx, Upload{Path: w.name, Mark: w.options.Mark, Note: w.options.Note}, w.options.Metadata)
}

// cleanUpTime bounds the abort of an upload whose context has ended.
const cleanUpTime = 10 * time.Second

func (w *writer) Close() error {
	if w.closed {
		return w.bucket.fail("close", w.name, fs.ErrClosed)
	}
	w.closed = true
	if w.err == nil && w.upload == nil && w.stage == nil {
		return w.putWhole()
	}
	if w.err == nil {
		w.err = w.sendPart()
	}
	sendErr := w.sending.Wait()
	err := cmp.Or(w.err, sendErr, context.Cause(w.ctx))
	switch {
	case err == nil && w.stage != nil:
		w.stage.add(w.name, w.upload)
	case err == nil:
		err = w.bucket.Complete(w.ctx, w.upload, w.options.Exclusive)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(w.ctx), cleanUpTime)
	defer cancel()
	ended := err == nil || w.upload != nil && w.bucket.Abort(ctx, w.upload) == nil
	if ended && w.options.Note != "" {
		_ = w.bucket.Delete(ctx, w.options.Note) // it is only untidy
	}
	return err
}

func (w *writer) putWhole() error {
	condition := Always
	if w.options.Exclusive {
		condition = Absent
	}
	_, err := w.bucket.put(w.ctx, w.name, w.buffer, condition, w.options)
	if errors.Is(err, ErrChanged) {
		return w.bucket.fail("create", w.name, fs.ErrExist)
	}
	if err == nil {
		recycle(w.buffer)
	}
	w.buffer = nil
	return err
}
