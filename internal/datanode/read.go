package datanode

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"net"

	"google.golang.org/protobuf/proto"

	"github.com/gomr-project/gomr/internal/pb"
)

// A Reader reads a range of one replica. It returns only bytes whose checksums hold.
type Reader struct {
	dialer *Dialer
	node   *pb.Datanode
	conn   *conn // nil once it is given up
	table  *crc32.Table
	chunk  int

	pos, end int64 // of what the caller has yet to get
	next     int64 // the offset of the next packet
	scratch  []byte
	rest     []byte // in scratch: verified, from pos on
	sums     []byte
}

// Read opens the bytes from start up to end of a node's replica.
func (d *Dialer) Read(ctx context.Context, node *pb.Datanode, b *pb.Block, token *pb.Token, start, end int64) (*Reader, error) {
	op := &pb.ReadOp{Header: d.header(b, token), Offset: &start, Length: new(end - start)}
	r := &Reader{dialer: d, node: node, pos: start, end: end}
	if r.conn = d.reuse(ctx, node); r.conn != nil && r.open(op) == nil {
		return r, nil
	}
	var err error
	if r.conn, err = d.dial(ctx, node, token, 0); err == nil {
		err = r.open(op)
	}
	if err != nil {
		return nil, d.blame(node, err)
	}
	return r, nil
}

func (r *Reader) open(op *pb.ReadOp) error {
	reply, err := r.conn.do(opRead, op)
	if err == nil {
		spec := reply.GetRead().GetChecksum()
		r.chunk, r.next = int(spec.GetChunk()), reply.GetRead().GetOffset()
		r.table, err = crcTable(spec.GetType())
	}
	if err == nil && (r.chunk <= 0 || r.next > r.pos) {
		err = errors.New("malformed reply to a read")
	}
	if err != nil {
		r.Close()
	}
	return err
}

func (r *Reader) Read(p []byte) (int, error) {
	if r.pos == r.end {
		return 0, io.EOF
	}
	for len(r.rest) == 0 {
		if r.conn == nil {
			return 0, net.ErrClosed
		}
		direct, err := r.readPacket(p)
		if err != nil {
			r.Close()
			return 0, r.dialer.blame(r.node, err)
		}
		if r.next >= r.end {
			r.finish()
		}
		if direct > 0 {
			r.pos += int64(direct)
			return direct, nil
		}
	}
	n := copy(p, r.rest)
	r.rest, r.pos = r.rest[n:], r.pos+int64(n)
	return n, nil
}

// readPacket reads the next packet straight into p if it fits there whole, and
// returns its length. Otherwise it leaves what is wanted of it in r.rest.
func (r *Reader) readPacket(p []byte) (int, error) {
	size, err := r.readHeader()
	if err != nil {
		return 0, err
	}
	if size == 0 {
		return 0, fmt.Errorf("the replica ends at %d, before %d", r.next, r.end)
	}
	start := r.next
	r.next += int64(size)
	direct := start == r.pos && r.next <= r.end && size <= len(p)
	if !direct {
		r.scratch = resize(r.scratch, size)
		p = r.scratch
	}
	data := p[:size]
	if _, err := io.ReadFull(r.conn.r, data); err != nil {
		return 0, err
	}
	for at, sums := 0, r.sums; len(sums) > 0 && !r.dialer.Unverified; at, sums = at+r.chunk, sums[crcLen:] {
		if crc32.Checksum(data[at:min(at+r.chunk, size)], r.table) != binary.BigEndian.Uint32(sums) {
			return 0, fmt.Errorf("%w at offset %d of the block", ErrChecksum, start+int64(at))
		}
	}
	if direct {
		return size, nil
	}
	r.rest = data[min(r.pos, r.next)-start : min(r.end, r.next)-start]
	return 0, nil
}

// readHeader reads a packet up to its data, and returns the data's length.
func (r *Reader) readHeader() (int, error) {
	lengths, err := r.conn.r.Peek(6)
	if err != nil {
		return 0, err
	}
	total, headerLen := binary.BigEndian.Uint32(lengths), int(binary.BigEndian.Uint16(lengths[4:]))
	raw, err := r.conn.r.Peek(6 + headerLen)
	if err != nil {
		return 0, err
	}
	var header pb.PacketHeader
	if err := proto.Unmarshal(raw[6:], &header); err != nil {
		return 0, err
	}
	size, sums := int(header.GetLength()), 0
	if r.table != nil {
		sums = (size + r.chunk - 1) / r.chunk * crcLen
	}
	if size < 0 || total > maxPacket || int(total) != 4+sums+size || size > 0 && header.GetOffset() != r.next {
		return 0, errors.New("malformed packet")
	}
	if _, err := r.conn.r.Discard(len(raw)); err != nil {
		return 0, err
	}
	r.sums = resize(r.sums, sums)
	_, err = io.ReadFull(r.conn.r, r.sums)
	return size, err
}

// finish reads the closing packet, and keeps the connection for another read.
func (r *Reader) finish() {
	if size, err := r.readHeader(); err == nil && size == 0 && r.conn.send(nil, &pb.OpReply{Status: new(int32(statusChecksumOK))}) == nil {
		r.dialer.keep(r.conn)
		r.conn = nil
	}
	r.Close()
}

// Close implements io.Closer.
func (r *Reader) Close() error {
	if r.conn != nil {
		r.conn.close()
		r.conn = nil
	}
	return nil
}
