package mirror

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gomr-project/gomr/cmd/gomr/internal/volume"
	"github.com/gomr-project/gomr/hdfs"
	"github.com/gomr-project/gomr/internal/files/s3"
)

// pieces says how a big file is cut. The pieces are copied at once, by any tasks, and
// those that are finished outlast an interruption. They are named for the source's size
// and time, so a later run takes them up only if the source is as it was.
type pieces struct {
	ID     string
	Size   int64 // of each but the last
	Count  int
	Upload *s3.Upload // for a bucket
}

func (p *pair) piece(i int) (start, length int64) {
	start = int64(i) * p.Pieces.Size
	return start, min(p.Pieces.Size, p.From.Size-start)
}

// A joiner is how one kind of target takes a file in pieces.
type joiner interface {
	// begin returns the pieces that an earlier run has finished, given the target's leftovers.
	begin(ctx context.Context, p *pair, leftovers map[string]int64) (done map[int]bool, err error)
	put(ctx context.Context, p *pair, i int) error
	// join makes the file of its pieces, or fails if one is missing.
	join(ctx context.Context, p *pair) error
}

func (m *mirror) joiner() joiner {
	switch v := m.to.Volume.(type) {
	case volume.Bucket:
		return bucketJoiner{m}
	case volume.HDFS:
		return hdfsJoiner{m, v.Client}
	}
	return localJoiner{m}
}

// errUncut is begin's answer where a file can only be written whole.
var errUncut = errors.New("it cannot be joined from pieces")

// cut returns the steps of a plan, and notes which of its files go in pieces.
func (m *mirror) cut(ctx context.Context, p *plan) (steps []step) {
	if m.single {
		if err := m.to.mkdir(ctx, "..", false, false); err != nil {
			m.fail(err)
			return nil
		}
	}
	var mu sync.Mutex
	each(ctx, m, p.files, func(ctx context.Context, f *pair) error {
		own, err := m.stepsOf(ctx, f, p.target.leftovers)
		mu.Lock()
		defer mu.Unlock()
		steps = append(steps, own...)
		if f.Pieces != nil && err == nil {
			p.cut = append(p.cut, f)
		}
		return err
	})
	slices.SortStableFunc(steps, func(a, b step) int { return strings.Compare(a.File.Name, b.File.Name) })
	return steps
}

func (m *mirror) stepsOf(ctx context.Context, f *pair, leftovers map[string]int64) (steps []step, _ error) {
	if f.Verdict != differs || f.From.Size <= m.PieceSize {
		return []step{{File: f}}, nil
	}
	if err := m.from.describe(ctx, f.Name, f.From); err != nil {
		return nil, err
	}
	part := partSize(f.From.Size, m.PieceSize)
	size := max(m.PieceSize/part, 1) * part
	f.Pieces = &pieces{
		ID:    shortHash(m.from.uri(f.Name), f.From.Size, f.From.Modified.UnixNano(), f.From.ETag, size, m.Preserve),
		Size:  size,
		Count: int((f.From.Size + size - 1) / size),
	}
	done, err := m.joiner().begin(ctx, f, leftovers)
	if errors.Is(err, errUncut) {
		f.Pieces = nil
		return []step{{File: f}}, nil
	}
	for i := 0; i < f.Pieces.Count && err == nil; i++ {
		if !done[i] {
			steps = append(steps, step{f, i})
		}
	}
	return steps, err
}

// partSize returns the size of an upload's parts. On every target, a piece is a whole number of them.
func partSize(file, piece int64) int64 {
	const megabyte = 1 << 20
	needed := (file/s3.MaxParts/megabyte + 1) * megabyte
	return max(min(piece, 8*megabyte), needed)
}

func (m *mirror) copyPiece(ctx context.Context, p *pair, i int) error {
	if err := m.joiner().put(ctx, p, i); err != nil {
		m.broken.Store(p.Name, true)
		return err
	}
	_, length := p.piece(i)
	m.bytes.Add(length)
	return nil
}

func (m *mirror) join(ctx context.Context, p *pair) error {
	if _, reported := m.broken.Load(p.Name); reported {
		return nil
	}
	if err := m.checkAtRest(ctx, p); err != nil {
		return err
	}
	if err := m.joiner().join(ctx, p); err != nil {
		return err
	}
	m.copied.Add(1)
	m.say("copy", p.Name)
	return nil
}

func (m *mirror) piecePath(p *pair, i int) string {
	return leftover(m.to.path(p.Name), p.Pieces.ID+"."+strconv.Itoa(i))
}

// A localJoiner writes all pieces into one file, and an empty file for each that is finished.
type localJoiner struct{ *mirror }

func (j localJoiner) data(p *pair) string { return leftover(j.to.path(p.Name), p.Pieces.ID) }

func (j localJoiner) begin(ctx context.Context, p *pair, leftovers map[string]int64) (map[int]bool, error) {
	done := map[int]bool{}
	_, begun := leftovers[j.data(p)]
	for i := range p.Pieces.Count {
		if _, done[i] = leftovers[j.piecePath(p, i)]; done[i] && !begun {
			done[i] = false
			j.discard(ctx, j.piecePath(p, i))
		}
	}
	if begun {
		return done, nil
	}
	w, err := j.to.Create(ctx, j.data(p), j.createOptions(p))
	if err != nil {
		return nil, err
	}
	return done, w.Close()
}

func (j localJoiner) put(ctx context.Context, p *pair, i int) error {
	f, err := os.OpenFile(volume.Native(j.data(p)), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	start, length := p.piece(i)
	crc, err := j.send(ctx, io.NewOffsetWriter(f, start), p, start, length)
	if err == nil {
		err = f.Sync()
	}
	if err := errors.Join(err, f.Close()); err != nil {
		return err
	}
	if err := j.verify(ctx, p, j.data(p), start, length, crc); err != nil {
		return err
	}
	return os.WriteFile(volume.Native(j.piecePath(p, i)), nil, 0o600)
}

func (j localJoiner) join(ctx context.Context, p *pair) error {
	for i := range p.Pieces.Count {
		if _, err := j.to.Stat(ctx, j.piecePath(p, i)); err != nil {
			return fmt.Errorf("a piece of %s is gone: %w", j.to.uri(p.Name), err)
		}
	}
	if err := j.putInPlace(ctx, p, j.data(p)); err != nil {
		return err
	}
	for i := range p.Pieces.Count {
		j.discard(ctx, j.piecePath(p, i))
	}
	return nil
}

// An hdfsJoiner writes a file for each piece, and has the NameNode move their blocks to the first.
type hdfsJoiner struct {
	*mirror
	client *hdfs.Client
}

func (j hdfsJoiner) begin(ctx context.Context, p *pair, leftovers map[string]int64) (map[int]bool, error) {
	dir, err := j.client.Stat(ctx, path.Dir(j.to.path(p.Name)))
	if err != nil {
		return nil, err
	}
	if dir.Encrypted() || dir.ErasurePolicy() != "" {
		return nil, errUncut
	}
	done := map[int]bool{}
	joined := leftovers[j.piecePath(p, 0)] == p.From.Size
	for i := range p.Pieces.Count {
		_, length := p.piece(i)
		done[i] = joined || leftovers[j.piecePath(p, i)] == length
	}
	return done, nil
}

func (j hdfsJoiner) put(ctx context.Context, p *pair, i int) error {
	start, length := p.piece(i)
	temporary, err := j.writeAside(ctx, p, start, length)
	if err != nil {
		return err
	}
	return j.client.Replace(ctx, temporary, j.piecePath(p, i))
}

func (j hdfsJoiner) join(ctx context.Context, p *pair) error {
	var paths []string
	for i := range p.Pieces.Count {
		paths = append(paths, j.piecePath(p, i))
	}
	first, err := j.client.Stat(ctx, paths[0])
	if err == nil && first.Size() != p.From.Size {
		if err := j.client.Concat(ctx, paths[0], paths[1:]...); err != nil {
			return err
		}
		first, err = j.client.Stat(ctx, paths[0])
	}
	if err != nil {
		return err
	}
	if first.Size() != p.From.Size {
		return fmt.Errorf("the pieces of %s have %d bytes, not %d", j.to.uri(p.Name), first.Size(), p.From.Size)
	}
	return j.putInPlace(ctx, p, paths[0])
}

// A bucketJoiner sends the pieces as the parts of one upload.
type bucketJoiner struct{ *mirror }

// parts returns the numbers of a piece's parts, and the size of all but the file's last.
func (j bucketJoiner) parts(p *pair, i int) (first, last int, size int64) {
	size = partSize(p.From.Size, j.PieceSize)
	start, length := p.piece(i)
	return int(start/size) + 1, int((start+length-1)/size) + 1, size
}

func (j bucketJoiner) begin(ctx context.Context, p *pair, leftovers map[string]int64) (map[int]bool, error) {
	b, target := j.to.bucket, j.to.path(p.Name)
	name := note(target, p.Pieces.ID)
	if _, begun := leftovers[name]; begun {
		if done, err := j.resume(ctx, p, name); err != nil || done != nil {
			return done, err
		}
		if err := b.Remove(ctx, name); err != nil {
			return nil, err
		}
	}
	var err error
	p.Pieces.Upload, err = b.Begin(ctx, s3.Upload{Path: target, Note: name}, j.Preserve.of(p.From).metadata())
	return nil, err
}

// resume returns nil if the upload of a note has no part to go on from.
func (j bucketJoiner) resume(ctx context.Context, p *pair, note string) (map[int]bool, error) {
	u, err := j.to.bucket.ReadNote(ctx, note)
	if err != nil || u.ID == "" || u.Path != j.to.path(p.Name) {
		return nil, ignore(err, fs.ErrNotExist)
	}
	stored, err := j.to.bucket.Parts(ctx, u)
	if len(stored) == 0 {
		return nil, ignore(err, s3.ErrNoUpload)
	}
	p.Pieces.Upload = u
	done := map[int]bool{}
	for i := range p.Pieces.Count {
		first, last, _ := j.parts(p, i)
		done[i] = true
		for number := first; number <= last; number++ {
			done[i] = done[i] && stored[number].Size > 0
		}
	}
	return done, nil
}

func ignore(err, harmless error) error {
	if errors.Is(err, harmless) {
		return nil
	}
	return err
}

func (j bucketJoiner) put(ctx context.Context, p *pair, i int) error {
	first, _, size := j.parts(p, i)
	start, length := p.piece(i)
	w := &partWriter{buffer: make([]byte, 0, min(size, length)), number: first}
	w.send = func(number int, data []byte) error {
		_, err := j.to.bucket.PutPart(ctx, p.Pieces.Upload, number, data)
		return err
	}
	if _, err := j.send(ctx, w, p, start, length); err != nil {
		return err
	}
	return w.flush() // the last part says that the piece is finished, so it follows the check of the source
}

// A partWriter sends a full buffer when more is written.
type partWriter struct {
	buffer []byte
	number int
	send   func(number int, data []byte) error
}

func (w *partWriter) Write(p []byte) (n int, _ error) {
	for n < len(p) {
		if len(w.buffer) == cap(w.buffer) {
			if err := w.flush(); err != nil {
				return n, err
			}
		}
		copied := copy(w.buffer[len(w.buffer):cap(w.buffer)], p[n:])
		w.buffer = w.buffer[:len(w.buffer)+copied]
		n += copied
	}
	return n, nil
}

func (w *partWriter) flush() error {
	err := w.send(w.number, w.buffer)
	w.buffer = w.buffer[:0]
	w.number++
	return err
}

func (j bucketJoiner) join(ctx context.Context, p *pair) error {
	u := p.Pieces.Upload
	stored, err := j.to.bucket.Parts(ctx, u)
	if err != nil {
		return err
	}
	for number := 1; number <= len(stored); number++ {
		u.Parts = append(u.Parts, stored[number].ETag)
		u.Size += stored[number].Size
	}
	if u.Size != p.From.Size {
		return fmt.Errorf("the parts of %s have %d bytes, not %d", j.to.uri(p.Name), u.Size, p.From.Size)
	}
	if err := j.to.bucket.Complete(ctx, u, false); err != nil {
		return err
	}
	return j.to.bucket.Delete(ctx, u.Note)
}
