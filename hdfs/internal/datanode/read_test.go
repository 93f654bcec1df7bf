package datanode

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"net"
	"testing"

	"google.golang.org/protobuf/encoding/protodelim"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

const testChunk = 512

// reply returns what a DataNode sends for all of a replica.
func reply(t *testing.T, replica []byte) []byte {
	// A status of 0, then field 4: CRC32 over chunks of 512, from offset 0.
	out := protowire.AppendBytes(nil, []byte{8, 0, 34, 9, 10, 5, 8, 1, 16, 0x80, 4, 16, 0})
	for offset, last := 0, false; !last; {
		p := newPacket(4*testChunk, testChunk)
		p.buf = append(p.buf, replica[offset:min(offset+4*testChunk, len(replica))]...)
		offset, last = offset+len(p.data()), len(p.data()) == 0
		p.end, p.last = int64(offset), last
		if err := p.seal(crc32.IEEETable, testChunk); err != nil {
			t.Fatal(err)
		}
		out = append(out, p.wire...)
	}
	return out
}

// readFrom reads from a node that sends some bytes and hangs up.
func readFrom(t *testing.T, sent []byte, start, end int64, bufferSize int) ([]byte, error) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	go func() {
		if c, err := l.Accept(); err == nil {
			defer c.Close()
			request := bufio.NewReader(c)
			if _, err := request.Discard(3); err == nil && protodelim.UnmarshalFrom(request, new(pb.ReadOp)) == nil {
				_, _ = c.Write(sent) // the reader shows what arrived
			}
		}
	}()
	d := &Dialer{Key: func(context.Context, *pb.TransferKey) (*pb.TransferKey, error) { return nil, nil }}
	zero, none := new(uint32(0)), new("")
	node := &pb.Datanode{Id: &pb.DatanodeId{
		Ip: new("127.0.0.1"), Host: none, Uuid: none, TransferPort: new(uint32(l.Addr().(*net.TCPAddr).Port)), InfoPort: zero,
		IpcPort: zero,
	}}
	token := &pb.Token{Identifier: []byte{}, Password: []byte{}, Kind: none, Service: none}
	r, err := d.Read(t.Context(), node, &pb.Block{Pool: "p", Id: new(int64(1)), Generation: new(uint64(1))}, token, start,
		end)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	var got bytes.Buffer
	_, err = io.CopyBuffer(struct{ io.Writer }{&got}, r, make([]byte, bufferSize))
	return got.Bytes(), err
}

func testReplica() []byte {
	replica := make([]byte, 5000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(replica) // it cannot fail
	return replica
}

// Left to itself, the library loses the end of a replica to small reads.
func TestSmallReads(t *testing.T) {
	replica := testReplica()
	for _, size := range []int{1, 100, testChunk, minRead} {
		if got, err := readFrom(t, reply(t, replica), 7, 4990, size); err != nil || !bytes.Equal(got, replica[7:4990]) {
			t.Errorf("by %d: %d bytes, %v", size, len(got), err)
		}
	}
}

// Left to itself, the library returns the bytes of a cut packet unchecked, and takes a hang-up for the end.
func TestDamageIsNeverData(t *testing.T) {
	replica := testReplica()
	whole := reply(t, replica)
	for at := 100; at < len(whole)-100; at += 97 {
		changed := bytes.Clone(whole)
		changed[at]++
		for _, sent := range [][]byte{whole[:at], changed[:at+1]} {
			if got, err := readFrom(t, sent, 0, 5000, minRead); err == nil || errors.Is(err, io.EOF) ||
				!bytes.HasPrefix(replica, got) {
				t.Fatalf("cut at %d: %d bytes, %v", at, len(got), err)
			}
		}
		if got, err := readFrom(t, changed, 0, 5000, minRead); !bytes.HasPrefix(replica, got) ||
			err == nil && len(got) < len(replica) {
			t.Fatalf("changed at %d: %d bytes, %v", at, len(got), err)
		}
	}
	if _, err := readFrom(t, reply(t, replica[:4096]), 0, 5000, minRead); !errors.Is(err, errDataEnded) {
		t.Errorf("a short replica: %v", err)
	}
}
