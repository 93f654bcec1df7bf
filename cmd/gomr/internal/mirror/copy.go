package mirror

import (
	"bytes"
	"cmp"
	"context"
	"crypto/md5"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/gomr-project/gomr/cmd/gomr/internal/volume"
	"github.com/gomr-project/gomr/hdfs"
	"github.com/gomr-project/gomr/internal/files/s3"
)

// A step is a file, or one piece of it. Any process can take it, and more than once.
type step struct {
	File  *pair
	Piece int
}

func (s step) size() int64 {
	if s.File.Pieces == nil {
		return s.File.From.Size
	}
	_, length := s.File.piece(s.Piece)
	return length
}

func (m *mirror) take(ctx context.Context, s step) error {
	p := s.File
	if p.Pieces != nil {
		return m.copyPiece(ctx, p, s.Piece)
	}
	if err := m.compare(ctx, p); err != nil {
		return err
	}
	if p.Verdict == same {
		return m.update(ctx, p)
	}
	if err := m.copyWhole(ctx, p); err != nil {
		return err
	}
	m.copied.Add(1)
	m.bytes.Add(p.From.Size)
	m.say("copy", p.Name)
	return nil
}

// What a run has not finished lies beside its file, under a hidden name that no job reads.
const leftoverSuffix = ".gomr-sync"

func isLeftover(base string) bool {
	return strings.HasPrefix(base, ".") && strings.HasSuffix(base, leftoverSuffix) || s3.IsNote(base)
}

func shortHash(values ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, values...))
	return hex.EncodeToString(sum[:8])
}

// leftoverPrefix has a hash for the file's name, which may be as long as a name can be.
func leftoverPrefix(file string) string { return "." + shortHash(path.Base(file)) + "." }

func leftover(file, which string) string {
	return path.Join(path.Dir(file), leftoverPrefix(file)+which+leftoverSuffix)
}

var (
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	buffers    = sync.Pool{New: func() any { return new([512 << 10]byte) }}
)

// pump copies a range of a side's file to w, within the limit on bandwidth.
func (m *mirror) pump(ctx context.Context, w io.Writer, s *side, name string, e *entry, start, length int64) error {
	r, err := s.open(ctx, name, e, start, length)
	if err != nil {
		return err
	}
	defer r.Close()
	whole := buffers.Get().(*[512 << 10]byte)
	defer buffers.Put(whole)
	buffer := whole[:]
	if m.limiter != nil {
		buffer = whole[:burst]
	}
	for length > 0 {
		n, err := io.ReadFull(r, buffer[:min(int64(len(buffer)), length)])
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) && s.bucket == nil {
			return s.changed(name)
		}
		if err == nil && m.limiter != nil {
			err = m.limiter.WaitN(ctx, n)
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if _, err := w.Write(buffer[:n]); err != nil {
			return err
		}
		m.tick()
		length -= int64(n)
	}
	return nil
}

// send copies a range of the source to w, and returns its CRC-32C. It fails unless the
// file has stayed as it was listed.
func (m *mirror) send(ctx context.Context, w io.Writer, p *pair, start, length int64) ([]byte, error) {
	m.awaitRest(p.From)
	crc := crc32.New(castagnoli)
	writers := []io.Writer{w, crc}
	var digest hash.Hash
	if p.From.MD5 != "" && length == p.From.Size {
		digest = md5.New()
		writers = append(writers, digest)
	}
	if err := m.pump(ctx, io.MultiWriter(writers...), m.from, p.Name, p.From, start, length); err != nil {
		return nil, err
	}
	if digest != nil && hex.EncodeToString(digest.Sum(nil)) != p.From.MD5 {
		return nil, fmt.Errorf("%s arrived with an MD5 that is not its own", m.from.uri(p.Name))
	}
	if m.from.bucket != nil { // each request has seen to it
		return crc.Sum(nil), nil
	}
	return crc.Sum(nil), m.checkAtRest(ctx, p)
}

// awaitRest waits until a change to a file would give it another time. Otherwise one that
// came just after the copy could never be noticed.
func (m *mirror) awaitRest(e *entry) {
	tick := 20 * time.Millisecond
	if m.from.bucket != nil {
		tick = time.Second
	}
	if wait := time.Until(e.Time.Add(tick)); wait <= tick {
		time.Sleep(wait)
	}
}

func (m *mirror) checkAtRest(ctx context.Context, p *pair) error {
	now, err := m.from.stat(ctx, p.Name)
	if err == nil && (now == nil || !now.isAsListed(p.From)) {
		return m.from.changed(p.Name)
	}
	return err
}

// compare settles a verdict that is unsure.
func (m *mirror) compare(ctx context.Context, p *pair) error {
	if p.Verdict != unsure {
		return nil
	}
	p.Verdict = differs
	m.awaitRest(p.From)
	if sum := m.from.storedCRC(ctx, m.from.path(p.Name)); sum != nil &&
		bytes.Equal(sum, m.to.storedCRC(ctx, m.to.path(p.Name))) {
		p.Verdict = same
		return nil
	}
	newHash := sha256.New
	if p.From.MD5 != "" || p.To.MD5 != "" {
		newHash = md5.New
	}
	var sums []string
	for s, e := range map[*side]*entry{m.from: p.From, m.to: p.To} {
		sum := e.MD5
		if sum == "" {
			h := newHash()
			if err := m.pump(ctx, h, s, p.Name, e, 0, e.Size); err != nil && s == m.from {
				return err
			} else if err != nil { // a damaged copy is made again
				return ctx.Err()
			}
			sum = hex.EncodeToString(h.Sum(nil))
		}
		sums = append(sums, sum)
	}
	if sums[0] == sums[1] {
		p.Verdict = same
	}
	return nil
}

// storedCRC returns the CRC-32C that DataNodes have of a file, or nil. That of an
// encrypted file is not the CRC of its contents, so only a match means anything.
func (s *side) storedCRC(ctx context.Context, path string) []byte {
	h, ok := s.Volume.(volume.HDFS)
	if !ok {
		return nil
	}
	sum, err := h.Checksum(ctx, path)
	if err != nil || sum.Algorithm != "COMPOSITE-CRC32C" {
		return nil
	}
	return sum.Sum
}

func (m *mirror) copyWhole(ctx context.Context, p *pair) error {
	if err := m.from.describe(ctx, p.Name, p.From); err != nil {
		return err
	}
	if m.to.bucket != nil {
		return m.upload(ctx, p)
	}
	temporary, err := m.writeAside(ctx, p, 0, p.From.Size)
	if err != nil {
		return err
	}
	if err := m.putInPlace(ctx, p, temporary); err != nil {
		m.discard(ctx, temporary)
		return err
	}
	return nil
}

// upload needs no temporary name, and the store checks the MD5 of each request.
func (m *mirror) upload(ctx context.Context, p *pair) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	target := m.to.path(p.Name)
	w, err := m.to.bucket.CreateWith(ctx, target, s3.Options{
		Metadata: m.Preserve.of(p.From).metadata(),
		Note:     note(target, rand.Text()),
	})
	if err != nil {
		return err
	}
	if _, err = m.send(ctx, w, p, 0, p.From.Size); err != nil {
		cancel()
	}
	closeErr := w.Close()
	return cmp.Or(err, closeErr)
}

func note(file, which string) string {
	return path.Join(path.Dir(file), leftoverPrefix(file)+which+s3.NoteSuffix)
}

// createOptions keeps a file private until it has the mode that it is to get.
func (m *mirror) createOptions(p *pair) hdfs.CreateOptions {
	if p.To != nil && !p.To.Link || m.keepsMode(p.From) {
		return hdfs.CreateOptions{Exclusive: true, Perm: 0o600}
	}
	return hdfs.CreateOptions{Exclusive: true}
}

// writeAside copies a range into a new file beside the target, checks it, and returns its path.
func (m *mirror) writeAside(ctx context.Context, p *pair, start, length int64) (string, error) {
	temporary := leftover(m.to.path(p.Name), rand.Text())
	w, err := m.to.Create(ctx, temporary, m.createOptions(p))
	if err != nil {
		return "", fmt.Errorf("write %s: %w", m.to.uri(p.Name), err)
	}
	crc, err := m.send(ctx, w, p, start, length)
	if f, ok := w.(*os.File); ok && err == nil && p.To != nil {
		err = f.Sync() // or a crash could leave neither file
	}
	closeErr := w.Close()
	if err = cmp.Or(err, closeErr); err == nil {
		err = m.verify(ctx, p, temporary, 0, length, crc)
	}
	if err != nil {
		m.discard(ctx, temporary)
		return "", err
	}
	return temporary, nil
}

func (m *mirror) discard(ctx context.Context, temporary string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	_ = m.to.removeLeftover(ctx, temporary) // or the next run does
}

// verify asks the DataNodes for the checksum of what was written, or else reads it back.
func (m *mirror) verify(ctx context.Context, p *pair, written string, start, length int64, want []byte) error {
	if length == 0 || bytes.Equal(m.to.storedCRC(ctx, written), want) {
		return nil
	}
	r, err := (&side{Volume: m.to.Volume, root: written}).open(ctx, "", nil, start, length)
	if err != nil {
		return err
	}
	defer r.Close()
	buffer := buffers.Get().(*[512 << 10]byte)
	defer buffers.Put(buffer)
	crc := crc32.New(castagnoli)
	n, err := io.CopyBuffer(crc, r, buffer[:])
	if err == nil && (n != length || !bytes.Equal(crc.Sum(nil), want)) {
		return fmt.Errorf("what was written for %s does not have the checksum of its source", m.to.uri(p.Name))
	}
	return err
}

// putInPlace gives a finished copy its attributes and its name. It admits no more people
// than the file that it replaces.
func (m *mirror) putInPlace(ctx context.Context, p *pair, temporary string) error {
	target, wanted := m.to.path(p.Name), m.Preserve.of(p.From)
	if p.To != nil && !p.To.Link && !wanted.HasMode {
		old, err := m.to.Stat(ctx, target)
		if errors.Is(err, fs.ErrNotExist) { // a _SUCCESS that was taken away
			wanted.Mode, wanted.HasMode, err = p.To.Mode, true, nil
		} else if err == nil {
			err = volume.InheritAccess(ctx, m.to.Volume, temporary, target, old)
		}
		if err != nil {
			return err
		}
	}
	if err := m.to.set(ctx, temporary, wanted); err != nil {
		return fmt.Errorf("preserve the attributes of %s: %w", m.from.uri(p.Name), err)
	}
	return m.to.Replace(ctx, temporary, target)
}
