package s3

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync"
	"syscall"

	"github.com/minio/minio-go/v7"

	"github.com/gomr-project/gomr/fsys"
)

// Read fetches an object in chunks, each by a request of its own. They start small and
// double, so that a look at a header is cheap. At full size several are on their way.
const (
	firstChunk  = 128 << 10
	fullChunk   = 4 << 20
	chunksAhead = 4
)

var chunkBuffers = sync.Pool{New: func() any { return new([fullChunk]byte) }}

type rangeKey struct{}

// WithRange tells the files that are opened with the context which bytes will be read. They
// run ahead at full speed within those, and fetch little beyond them.
func WithRange(ctx context.Context, start, end int64) context.Context {
	return context.WithValue(ctx, rangeKey{}, [2]int64{start, end})
}

// Open implements fsys.FS. The File keeps to the object that it first saw: a read fails
// with [ErrChanged] once that is replaced or removed.
func (b *Bucket) Open(ctx context.Context, name string) (fsys.File, error) {
	if err := b.refuseStaged(ctx, "open", name); err != nil {
		return nil, err
	}
	o, err := b.Head(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err = b.Stat(ctx, name); err == nil {
			err = b.fail("open", name, syscall.EISDIR)
		}
	}
	if err != nil {
		return nil, err
	}
	return b.OpenObject(ctx, o), nil
}

// OpenObject is Open for an object that has been listed.
func (b *Bucket) OpenObject(ctx context.Context, o Object) fsys.File {
	f := &file{bucket: b, object: o}
	f.wanted, _ = ctx.Value(rangeKey{}).([2]int64)
	f.ctx, f.cancel = context.WithCancel(ctx)
	return f
}

type file struct {
	ctx    context.Context
	cancel func()
	bucket *Bucket
	object Object
	wanted [2]int64

	offset   int64
	chunks   []*chunk // adjacent, in order
	lastSize int64    // of the chunk that was last asked for, or 0 after a jump
}

type chunk struct {
	start  int64
	data   []byte
	err    error
	ready  chan struct{}
	cancel func()
}

func (c *chunk) end() int64 { return c.start + int64(len(c.data)) }

func (f *file) Read(p []byte) (int, error) {
	if f.offset >= f.object.Size {
		return 0, io.EOF
	}
	for len(f.chunks) > 0 && (f.offset < f.chunks[0].start || f.offset >= f.chunks[0].end()) {
		if len(f.chunks) == 1 && f.offset != f.chunks[0].end() {
			f.lastSize = 0
		}
		f.dropChunk()
	}
	f.runAhead()
	c := f.chunks[0]
	<-c.ready
	if c.err != nil {
		return 0, c.err
	}
	n := copy(p, c.data[f.offset-c.start:])
	f.offset += int64(n)
	return n, nil
}

// runAhead asks for the chunk at the offset, and for those after it that are likely to be read.
func (f *file) runAhead() {
	for len(f.chunks) < chunksAhead {
		start := f.offset
		if len(f.chunks) > 0 {
			start = f.chunks[len(f.chunks)-1].end()
		}
		size := min(max(2*f.lastSize, firstChunk), fullChunk)
		switch {
		case start >= f.object.Size:
			return
		case start >= f.wanted[0]-firstChunk && start < f.wanted[1]:
			size = min(fullChunk, f.wanted[1]-start+firstChunk) // the last record ends a little further on
			f.lastSize = 0
		case len(f.chunks) > 0 && f.lastSize < fullChunk:
			return
		default:
			f.lastSize = size
		}
		f.chunks = append(f.chunks, f.fetchChunk(start, min(size, f.object.Size-start)))
	}
}

func (f *file) fetchChunk(start, size int64) *chunk {
	ctx, cancel := context.WithCancel(f.ctx)
	c := &chunk{start: start, ready: make(chan struct{}), cancel: cancel}
	if size > fullChunk/4 {
		c.data = chunkBuffers.Get().(*[fullChunk]byte)[:size]
	} else {
		c.data = make([]byte, size)
	}
	go func() {
		defer close(c.ready)
		c.err = f.fetch(ctx, c.data, start)
	}()
	return c
}

func (f *file) dropChunk() {
	c := f.chunks[0]
	f.chunks[0], f.chunks = nil, f.chunks[1:]
	c.cancel()
	<-c.ready
	if cap(c.data) == fullChunk {
		chunkBuffers.Put((*[fullChunk]byte)(c.data[:fullChunk]))
	}
}

// fetch fills p. After a broken connection it goes on from the last byte that came.
func (f *file) fetch(ctx context.Context, p []byte, offset int64) error {
	for len(p) > 0 {
		var n int
		err := f.bucket.retry(ctx, func(c *client) (err error) {
			if n, err = f.get(ctx, c, p, offset); n > 0 {
				return nil
			}
			return err
		})
		if errors.Is(err, ErrChanged) || errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%w while it was being read", ErrChanged)
		}
		if err != nil {
			return f.bucket.fail("read", f.object.Path, err)
		}
		p, offset = p[n:], offset+int64(n)
	}
	return nil
}

func (f *file) get(ctx context.Context, c *client, p []byte, offset int64) (int, error) {
	options := minio.GetObjectOptions{ServerSideEncryption: f.bucket.customerKey()}
	options.Set("If-Match", `"`+f.object.ETag+`"`)
	options.Set("Range", fmt.Sprintf("bytes=%d-%d", offset, offset+int64(len(p))-1))
	body, got, _, err := c.GetObject(ctx, f.bucket.name, keyOf(f.object.Path), options)
	if minio.ToErrorResponse(err).Code == "InvalidRange" { // it has shrunk
		return 0, ErrChanged
	}
	if err != nil {
		return 0, err
	}
	defer body.Close()
	switch {
	case got.ETag != f.object.ETag:
		return 0, ErrChanged
	case got.Size != int64(len(p)):
		return 0, fmt.Errorf("the store sent %d bytes for a range of %d", got.Size, len(p))
	}
	return io.ReadFull(body, p)
}

func (f *file) ReadAt(p []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, f.bucket.fail("read", f.object.Path, fs.ErrInvalid)
	}
	n := int(min(int64(len(p)), max(f.object.Size-offset, 0)))
	if err := f.fetch(f.ctx, p[:n], offset); err != nil {
		return 0, err
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

func (f *file) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekCurrent:
		offset += f.offset
	case io.SeekEnd:
		offset += f.object.Size
	}
	if offset < 0 {
		return 0, f.bucket.fail("seek", f.object.Path, fs.ErrInvalid)
	}
	f.offset = offset
	return offset, nil
}

func (f *file) Close() error {
	f.cancel()
	for len(f.chunks) > 0 {
		f.dropChunk()
	}
	return nil
}
