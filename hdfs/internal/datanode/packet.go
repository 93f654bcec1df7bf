package datanode

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

// A packet carries part of a block, with a CRC for each chunk of it:
//
//	length(4)  headerLength(2)  PacketHeader  CRCs  data
//
// The length counts itself, the CRCs and the data. A packet starts at the start
// of a chunk, or else ends within the same chunk. An empty one ends the block.
const (
	maxHeader    = 40
	crcLen       = 4
	heartbeatSeq = -1
)

// The kinds of CRC.
const (
	NoCRC  = 0
	CRC32  = 1
	CRC32C = 2
)

func crcTable(kind int32) (*crc32.Table, error) {
	switch kind {
	case NoCRC:
		return nil, nil
	case CRC32:
		return crc32.IEEETable, nil
	case CRC32C:
		return crc32.MakeTable(crc32.Castagnoli), nil
	}
	return nil, fmt.Errorf("unknown checksum type %d", kind)
}

// packetData is four times Java's default, which saves the DataNodes work.
const packetData = 256 << 10

// An outgoing packet is built from its data backwards, so that nothing is copied.
type packet struct {
	buf        []byte // room for all that precedes the data, then the data
	dataStart  int
	wire       []byte // the part of buf to send, once sealed
	seq, end   int64  // end is the offset after its data
	last, sync bool
}

var packets = sync.Pool{New: func() any { return new(packet) }}

func newPacket(room, chunk int) *packet {
	p := packets.Get().(*packet)
	start := maxHeader + (room/chunk+1)*crcLen
	*p = packet{buf: resize(p.buf, start+room)[:start], dataStart: start}
	return p
}

func (p *packet) data() []byte { return p.buf[p.dataStart:] }

func (p *packet) seal(table *crc32.Table, chunk int) error {
	data, start := p.data(), p.dataStart
	if table != nil {
		start -= (len(data) + chunk - 1) / chunk * crcLen
		for at, i := start, 0; i < len(data); at, i = at+crcLen, i+chunk {
			binary.BigEndian.PutUint32(p.buf[at:], crc32.Checksum(data[i:min(i+chunk, len(data))], table))
		}
	}
	header, err := proto.Marshal(&pb.PacketHeader{
		Offset: new(p.end - int64(len(data))), Sequence: &p.seq, Last: &p.last, Length: new(int32(len(data))), Sync: p.sync,
	})
	p.wire = p.buf[start-len(header)-6:]
	binary.BigEndian.PutUint32(p.wire, uint32(4+len(p.buf)-start))
	binary.BigEndian.PutUint16(p.wire[4:], uint16(len(header)))
	copy(p.wire[6:], header)
	return err
}
