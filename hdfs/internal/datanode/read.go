package datanode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"time"

	library "github.com/colinmarc/hdfs/v2"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

// minRead is the smallest buffer to hand the library. With one under a chunk,
// it loses the end of the last packet.
const minRead = 64 << 10

var scratches = sync.Pool{New: func() any { return new([minRead]byte) }}

// A Reader reads a range of one replica. It returns only bytes whose checksums
// hold. After an error it is closed.
type Reader struct {
	ctx      context.Context
	dialer   *Dialer
	node     *pb.Datanode
	header   *pb.OpHeader
	pos, end int64 // of what has yet to be fetched

	conn    *lentConn // nil once it is given up
	file    *library.FileReader
	untried bool // conn is from an earlier read, and the node may have closed it since
	scratch *[minRead]byte
	rest    []byte // in scratch
}

// Read opens the bytes from start up to end of a node's replica.
func (d *Dialer) Read(
	ctx context.Context, node *pb.Datanode, b *pb.Block, token *pb.Token, start, end int64,
) (*Reader, error) {
	r := &Reader{ctx: ctx, dialer: d, node: node, header: d.header(b, token), pos: start, end: end}
	if err := r.open(d.reuse(ctx, node)); err != nil {
		return nil, d.blame(node, err)
	}
	return r, nil
}

// open starts reading over an idle connection, or a new one if that is nil.
func (r *Reader) open(c *conn) (err error) {
	r.untried = c != nil
	if c == nil {
		if c, err = r.dialer.dial(r.ctx, r.node, r.header.GetAccess().GetToken(), 0); err != nil {
			return err
		}
	}
	op := &pb.ReadOp{
		Header:    r.header,
		Offset:    new(r.pos),
		Length:    new(r.end - r.pos),
		Checksums: new(!r.dialer.Unverified),
	}
	r.conn = &lentConn{Conn: c.socket, conn: c, op: op}
	if r.file, err = openReplica(r.node, r.header.GetAccess(), r.pos, r.conn); err != nil {
		r.hangUp()
	}
	return err
}

func (r *Reader) Read(p []byte) (int, error) {
	if len(r.rest) == 0 {
		if len(p) >= minRead {
			return r.fetch(p)
		}
		n, err := r.fetch(r.buffer())
		if err != nil {
			return 0, err
		}
		r.rest = r.scratch[:n]
	}
	n := copy(p, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}

func (r *Reader) buffer() []byte {
	if r.scratch == nil {
		r.scratch = scratches.Get().(*[minRead]byte)
	}
	return r.scratch[:]
}

func (r *Reader) fetch(p []byte) (int, error) {
	if r.pos == r.end {
		return 0, io.EOF
	} else if r.conn == nil {
		return 0, net.ErrClosed
	}
	n, err := r.read(p)
	if err != nil {
		stale := r.untried && r.conn.err != nil
		r.hangUp()
		if stale {
			if err = r.open(nil); err == nil {
				return r.fetch(p)
			}
		}
		return 0, r.dialer.blame(r.node, err)
	}
	r.untried = false
	n = int(min(int64(n), r.end-r.pos)) // a DataNode sends whole chunks
	r.pos += int64(n)
	if r.pos == r.end {
		r.finish()
	}
	return n, nil
}

func (r *Reader) read(p []byte) (n int, err error) {
	defer func() {
		if v := recover(); v != nil { // the library trusts the lengths in a packet
			n, err = 0, fmt.Errorf("malformed packet: %v", v)
		}
	}()
	switch n, err = r.file.Read(p); {
	case r.conn.err != nil: // the library returns a cut packet's bytes unchecked, and no error
		return 0, r.conn.err
	case err == nil:
		return n, nil
	case strings.Contains(err.Error(), "invalid checksum"):
		return 0, fmt.Errorf("%w near offset %d of the block", ErrChecksum, r.pos)
	case strings.Contains(err.Error(), "ERROR_ACCESS_TOKEN"):
		return 0, ErrToken
	}
	return 0, err
}

// finish reads the empty packet that ends the data, and keeps the connection for another read.
func (r *Reader) finish() {
	c := r.conn.conn
	if _, err := r.read(make([]byte, 1024)); errors.Is(err, errDataEnded) &&
		c.send(nil, &pb.OpReply{Status: new(int32(statusChecksumOK))}) == nil {
		r.dialer.keep(c)
		r.conn = nil
	}
	r.hangUp()
}

func (r *Reader) hangUp() {
	if r.conn != nil {
		r.conn.conn.close()
		r.conn = nil
	}
}

// Close implements io.Closer.
func (r *Reader) Close() error {
	r.hangUp()
	if r.scratch != nil {
		scratches.Put(r.scratch)
		r.scratch, r.rest = nil, nil
	}
	return nil
}

// A lentConn is a conn as the library sees it. Closing and deadlines stay with its owner.
type lentConn struct {
	net.Conn
	conn *conn
	op   *pb.ReadOp
	err  error // the first failure
}

func (l *lentConn) Close() error                { return nil }
func (l *lentConn) SetDeadline(time.Time) error { return nil }

func (l *lentConn) Read(p []byte) (int, error) {
	n, err := l.conn.r.Read(p)
	l.err = cmp.Or(l.err, err)
	return n, err
}

// Write sends op in place of the library's one request, which could only ask
// for all the rest of a block, with checksums.
func (l *lentConn) Write(request []byte) (int, error) {
	l.err = l.conn.send([]byte{0, version, opRead}, l.op)
	return len(request), l.err
}
