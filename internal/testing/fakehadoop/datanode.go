package fakehadoop

import (
	"bufio"
	"encoding/binary"
	"hash/crc32"
	"io"
	"net"
	"slices"
	"sync"
	"testing"

	"google.golang.org/protobuf/encoding/protodelim"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

// A dataNode keeps replicas in memory. It serves one operation to a connection.
type dataNode struct {
	port     uint32
	replicas sync.Map // of []byte, by block ID
}

func newDataNode(t testing.TB) *dataNode {
	d := new(dataNode)
	d.port = uint32(listen(t, d.serve).Port)
	return d
}

// locate says where a block is, with every field that colinmarc/hdfs requires.
func (d *dataNode) locate(b *pb.Block) *pb.LocatedBlock {
	id := &pb.DatanodeId{
		Ip: new("127.0.0.1"), Host: new("localhost"), Uuid: new("fake"),
		TransferPort: &d.port, InfoPort: new(uint32(0)), IpcPort: new(uint32(0)),
	}
	return &pb.LocatedBlock{
		Block:        b,
		Nodes:        []*pb.Datanode{{Id: id}},
		Token:        &pb.Token{Identifier: []byte{}, Password: []byte{}, Kind: new(""), Service: new("")},
		StorageTypes: []int32{1},
		StorageIds:   []string{"disk"},
	}
}

func (d *dataNode) serve(conn net.Conn) {
	const opWrite, opRead = 80, 81
	r := bufio.NewReader(conn)
	var head [3]byte // the version and the operation
	if _, err := io.ReadFull(r, head[:]); err != nil {
		return
	}
	// The client sees a failure as a closed connection.
	switch head[2] {
	case opWrite:
		_ = d.write(r, conn)
	case opRead:
		_ = d.read(r, conn)
	}
}

func (d *dataNode) write(r *bufio.Reader, w io.Writer) error {
	var op pb.WriteOp
	if err := protodelim.UnmarshalFrom(r, &op); err != nil {
		return err
	}
	if _, err := protodelim.MarshalTo(w, &pb.OpReply{Status: new(int32(0))}); err != nil {
		return err
	}
	var replica []byte
	for {
		header, data, err := readPacket(r)
		if err != nil {
			return err
		}
		replica = append(replica, data...)
		d.replicas.Store(op.GetHeader().GetAccess().GetBlock().GetId(), replica)
		_, err = protodelim.MarshalTo(w, &pb.PacketAck{Sequence: header.GetSequence(), Statuses: []int32{0}})
		if err != nil || header.GetLast() {
			return err
		}
	}
}

func readPacket(r io.Reader) (*pb.PacketHeader, []byte, error) {
	var lengths struct {
		Payload uint32 // counts itself
		Header  uint16
	}
	if err := binary.Read(r, binary.BigEndian, &lengths); err != nil {
		return nil, nil, err
	}
	rest := make([]byte, int(lengths.Header)+int(lengths.Payload)-4)
	if _, err := io.ReadFull(r, rest); err != nil {
		return nil, nil, err
	}
	header := new(pb.PacketHeader)
	err := proto.Unmarshal(rest[:lengths.Header], header)
	return header, rest[len(rest)-int(header.GetLength()):], err
}

const chunk = 512

// read sends a replica from its start, which a reader has to allow for.
func (d *dataNode) read(r *bufio.Reader, w io.Writer) error {
	var op pb.ReadOp
	if err := protodelim.UnmarshalFrom(r, &op); err != nil {
		return err
	}
	stored, _ := d.replicas.Load(op.GetHeader().GetAccess().GetBlock().GetId())
	replica, _ := stored.([]byte)
	// A status of 0, then field 4: CRC32 over chunks of 512, from offset 0.
	out := protowire.AppendBytes(nil, []byte{8, 0, 34, 9, 10, 5, 8, 1, 16, 0x80, 4, 16, 0})
	out = appendPacket(out, 0, replica)
	out = appendPacket(out, len(replica), nil)
	_, err := w.Write(out)
	return err
}

func appendPacket(out []byte, offset int, data []byte) []byte {
	header, _ := proto.Marshal(&pb.PacketHeader{ // it has no text to be invalid
		Offset: new(int64(offset)), Sequence: new(int64(0)), Last: new(len(data) == 0), Length: new(int32(len(data))),
	})
	var sums []byte
	for piece := range slices.Chunk(data, chunk) {
		sums = binary.BigEndian.AppendUint32(sums, crc32.ChecksumIEEE(piece))
	}
	out = binary.BigEndian.AppendUint32(out, uint32(4+len(sums)+len(data)))
	out = binary.BigEndian.AppendUint16(out, uint16(len(header)))
	return slices.Concat(out, header, sums, data)
}
