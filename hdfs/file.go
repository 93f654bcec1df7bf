package hdfs

import (
	"bytes"
	"context"
	"crypto/cipher"
	"errors"
	"io"
	"io/fs"

	"github.com/gomr-project/gomr/internal/hadoop/rpc"
)

// A File is open for reading. It has the length that it had when it was opened.
// Only ReadAt and Close may be called concurrently.
//
// Every byte is checked against its checksum. When a replica is damaged or out
// of reach, reading goes on from another, or from parity.
type File struct {
	name   string
	ctx    context.Context
	cancel context.CancelCauseFunc
	blocks *blockMap
	cipher *fileCipher
	cursor cursor
}

// Open opens a file for reading. The context covers the File's whole life.
func (c *Client) Open(ctx context.Context, name string) (*File, error) {
	blocks, encryption, err := c.openBlocks(ctx, name)
	if err != nil {
		return nil, pathError("open", name, err)
	}
	f := &File{name: name, blocks: blocks}
	if f.cipher, err = c.cipherFor(ctx, encryption); err != nil {
		return nil, pathError("open", name, err)
	}
	f.ctx, f.cancel = context.WithCancelCause(ctx)
	f.cursor = cursor{file: f, end: blocks.size}
	return f, nil
}

// ReadFile returns a file's contents.
func (c *Client) ReadFile(ctx context.Context, name string) ([]byte, error) {
	f, err := c.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	buf := bytes.NewBuffer(make([]byte, 0, min(f.Size(), 64<<20)+bytes.MinRead))
	_, err = buf.ReadFrom(f)
	return buf.Bytes(), err
}

// Name returns the name that was given to Open.
func (f *File) Name() string { return f.name }

// Size returns the file's length, with all that its writer had flushed.
func (f *File) Size() int64 { return f.blocks.size }

// Stat describes what is now at the file's name.
func (f *File) Stat() (fs.FileInfo, error) {
	info, err := f.blocks.client.Stat(f.ctx, f.name)
	if err != nil {
		return nil, err
	}
	return info, nil
}

// Read implements io.Reader. A buffer of 64 KiB or more saves a copy.
func (f *File) Read(p []byte) (int, error) { return f.cursor.Read(p) }

// ReadAt implements io.ReaderAt. It fetches only the bytes asked for.
func (f *File) ReadAt(p []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, pathError("read", f.name, fs.ErrInvalid)
	}
	c := cursor{file: f, pos: offset, end: offset + min(int64(len(p)), f.Size()-offset)}
	defer c.drop()
	n, err := io.ReadFull(&c, p)
	if errors.Is(err, io.ErrUnexpectedEOF) && c.pos >= c.end {
		err = io.EOF
	}
	return n, err
}

// Seek implements io.Seeker.
func (f *File) Seek(offset int64, whence int) (int64, error) {
	c := &f.cursor
	switch whence {
	case io.SeekStart:
	case io.SeekCurrent:
		offset += c.pos
	case io.SeekEnd:
		offset += f.Size()
	default:
		offset = -1
	}
	if offset < 0 {
		return c.pos, pathError("seek", f.name, fs.ErrInvalid)
	}
	const inFlight = 128 << 10 // so near that it has probably been sent already
	if gap := offset - c.pos; c.source != nil && gap > 0 && gap <= inFlight {
		_, _ = io.CopyN(io.Discard, c, gap) // on failure, reopen below
	}
	if offset != c.pos {
		c.drop()
		c.pos = offset
	}
	return offset, nil
}

// Close implements io.Closer.
func (f *File) Close() error {
	f.cancel(fs.ErrClosed) // which closes its connections
	return nil
}

// A cursor reads a range of a file, one block at a time.
type cursor struct {
	file     *File
	pos, end int64
	source   io.ReadCloser // the rest of the current block
	keys     cipher.Stream
}

// When every replica of a block has failed, a cursor asks the NameNode anew: at
// once, as for expired tokens, and then after pauses, as for restarting nodes.
const readRounds = 8

func (c *cursor) Read(p []byte) (int, error) {
	f := c.file
	for failures := 0; ; {
		if f.ctx.Err() != nil {
			return 0, pathError("read", f.name, context.Cause(f.ctx))
		}
		if c.pos >= c.end {
			return 0, io.EOF
		}
		if len(p) == 0 {
			return 0, nil
		}
		if c.source == nil {
			if err := c.open(failures > 0); err != nil {
				return 0, pathError("read", f.name, err)
			}
		}
		n, err := c.source.Read(p)
		if n > 0 {
			if c.keys != nil {
				c.keys.XORKeyStream(p[:n], p[:n])
			}
			c.pos += int64(n)
			return n, nil
		}
		c.drop()
		if err == io.EOF { //nolint:errorlint // only the block's true end
			continue
		}
		failures++
		if failures == readRounds {
			return 0, pathError("read", f.name, err)
		} else if failures > 1 {
			_ = rpc.Backoff(f.ctx, 5+failures) // the loop's top reports a cancellation
		}
	}
}

func (c *cursor) open(refresh bool) error {
	f := c.file
	b, err := f.blocks.at(f.ctx, c.pos, refresh)
	if err != nil {
		return err
	}
	start, end := c.pos-b.GetOffset(), min(c.end-b.GetOffset(), b.GetBlock().GetLength())
	if f.blocks.layout != nil {
		c.source = newGroupReader(f.ctx, f.blocks, b, start, end)
	} else {
		c.source = &replicaReader{ctx: f.ctx, file: f.blocks, block: b, pos: start, end: end}
	}
	if f.cipher != nil {
		c.keys = f.cipher.at(c.pos)
	}
	return nil
}

func (c *cursor) drop() {
	if c.source != nil {
		c.source.Close()
		c.source = nil
	}
}
