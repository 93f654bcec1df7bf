package datanode

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"net"

	library "github.com/colinmarc/hdfs/v2"
	"google.golang.org/protobuf/encoding/protodelim"
	"google.golang.org/protobuf/proto"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
	"github.com/gomr-project/gomr/internal/hadoop/rpc"
)

var errDataEnded = errors.New("the DataNode sent no more data")

// openReplica has the library open a replica from start on, over a connection that is already authenticated.
//
// The library's block reader can be reached only through its client, whose own
// NameNode connection fails with tokens, privacy and failover. So it is given a
// NameNode at the other end of a pipe, to which the replica is a plain file of
// one endless block on one node: the DataNode says where the data ends. That also
// serves for a block of a striped group, and for a file that is encrypted or being written.
func openReplica(
	node *pb.Datanode, access *pb.BlockAccess, start int64, dataNode net.Conn,
) (*library.FileReader, error) {
	endless := proto.CloneOf(access.GetBlock())
	endless.Length = math.MaxInt64
	replica := &pb.LocatedBlock{
		Block:   endless,
		Offset:  new(int64(0)),
		Corrupt: new(false),
		Nodes:   []*pb.Datanode{node},
		Token:   access.GetToken(),
	}
	ours, theirs := net.Pipe()
	defer ours.Close()
	go serveReplica(ours, replica)

	client, err := library.NewClient(library.ClientOptions{
		Addresses:        []string{"bridge"},
		User:             "gomr",
		NamenodeDialFunc: dialOnce(theirs, net.ErrClosed),
		DatanodeDialFunc: dialOnce(dataNode, errDataEnded), // at the end, it dials again
	})
	if err != nil {
		return nil, err
	}
	defer client.Close() // by then the file has all that it needs from a NameNode
	if _, err := client.ServerDefaults(); err != nil {
		return nil, err
	}
	file, err := client.Open("/replica")
	if err != nil {
		return nil, err
	}
	if _, err := file.Seek(start, io.SeekStart); err != nil { // which is right only before the first read
		return nil, err
	}
	_, err = file.Read(nil) // to fetch the location
	return file, err
}

func dialOnce(c net.Conn, later error) func(context.Context, string, string) (net.Conn, error) {
	return func(context.Context, string, string) (net.Conn, error) {
		first := c
		c = nil
		if first == nil {
			return nil, later
		}
		return first, nil
	}
}

// serveReplica answers the library's calls until the pipe is closed.
func serveReplica(pipe net.Conn, replica *pb.LocatedBlock) {
	defer pipe.Close()
	length := replica.GetBlock().GetLength()
	replies := map[string]proto.Message{
		"getFileInfo": &pb.BridgeStatus{Status: &pb.BridgeStatus_Status{
			Type: pb.FileStatus_FILE, Length: length,
			Name: "-", Owner: "-", Group: "-", Permission: &pb.Permission{Bits: new(uint32(0))}, Modified: 1, Accessed: 1,
		}},
		"getBlockLocations": &pb.BridgeLocations{Locations: &pb.BridgeLocations_Locations{
			Length: length, Blocks: []*pb.LocatedBlock{replica}, UnderConstruction: new(false), LastComplete: true,
		}},
		"getServerDefaults": &pb.BridgeDefaults{
			Defaults: &pb.BridgeDefaults_Defaults{BlockSize: 1, Chunk: 1, Packet: 1, Replication: 1, Buffer: 1},
		},
		"renewLease": new(pb.Empty),
	}

	const preamble = 7
	r := bufio.NewReaderSize(pipe, 512)
	if _, err := r.Discard(preamble); err != nil {
		return
	}
	for {
		var size uint32
		if binary.Read(r, binary.BigEndian, &size) != nil {
			return
		}
		var frame bytes.Buffer
		var call pb.CallHeader
		var method pb.MethodHeader
		if _, err := io.CopyN(&frame, r, int64(size)); err != nil || protodelim.UnmarshalFrom(&frame, &call) != nil {
			return
		}
		if call.GetCallId() < 0 {
			continue // the connection's context
		}
		if protodelim.UnmarshalFrom(&frame, &method) != nil || replies[method.GetMethod()] == nil {
			return
		}
		header := &pb.ReplyHeader{CallId: new(uint32(call.GetCallId())), Status: pb.ReplyHeader_SUCCESS.Enum()}
		reply, err := rpc.NewFrame(header, replies[method.GetMethod()])
		if err == nil {
			_, err = pipe.Write(reply)
		}
		if err != nil {
			return
		}
	}
}
