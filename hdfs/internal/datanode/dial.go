// Package datanode speaks HDFS's data transfer protocol: it reads a replica,
// through github.com/colinmarc/hdfs, and writes a block through a pipeline of its
// own. Which node to use, and what to do when one fails, is for the caller.
//
// An operation is a version (2 bytes), a code (1 byte) and a delimited protobuf
// message, answered by a delimited OpReply. Data then flows in packets.
package datanode

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"sync"
	"time"

	"google.golang.org/protobuf/encoding/protodelim"
	"google.golang.org/protobuf/proto"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
	"github.com/gomr-project/gomr/internal/hadoop/sasl"
)

const (
	version = 28

	opWrite         = 80
	opRead          = 81
	opChecksum      = 85
	opTransfer      = 86
	opGroupChecksum = 90

	statusSuccess     = 0
	statusAccessToken = 5
	statusChecksumOK  = 6
	statusRestart     = 8
)

var (
	// ErrToken means that a block's token was refused, usually for its age.
	ErrToken = errors.New("block access token refused")
	// ErrRestarting means that a node has left a pipeline, and said that it will be back.
	ErrRestarting = errors.New("it is restarting")
	// ErrChecksum means that a replica is damaged.
	ErrChecksum = errors.New("checksum mismatch")
)

// A Dialer connects to DataNodes. It is safe for concurrent use.
type Dialer struct {
	Client      string // the name that holds the NameNode's leases
	UseHostname bool
	Unverified  bool          // reads do not check checksums
	Timeout     time.Duration // for a silent node; 0 is none
	// Protection is set where DataNodes authenticate by SASL.
	Protection *sasl.Policy
	// Key returns the key that encrypts every transfer, or nil if the cluster has none.
	Key func(ctx context.Context, stale *pb.TransferKey) (*pb.TransferKey, error)

	mu   sync.Mutex
	idle map[*conn]*time.Timer
}

// Addr returns the address at which d reaches a node's port.
func (d *Dialer) Addr(node *pb.Datanode, port uint32) string {
	host := node.GetId().GetIp()
	if d.UseHostname {
		host = node.GetId().GetHost()
	}
	return net.JoinHostPort(host, strconv.Itoa(int(port)))
}

func (d *Dialer) transferAddr(node *pb.Datanode) string {
	return d.Addr(node, node.GetId().GetTransferPort())
}

func (d *Dialer) header(b *pb.Block, token *pb.Token) *pb.OpHeader {
	return &pb.OpHeader{Access: &pb.BlockAccess{Block: b, Token: token}, Client: d.Client}
}

// A conn is a connection that fails when its peer is silent for too long, or its context ends.
type conn struct {
	addr    string
	socket  net.Conn
	timeout time.Duration
	r       *bufio.Reader // r and w are above any encryption
	w       io.Writer
	unwatch func() bool
}

// wire is a conn's socket, with deadlines.
type wire struct{ *conn }

func (c *conn) deadline() time.Time {
	if c.timeout == 0 {
		return time.Time{}
	}
	return time.Now().Add(c.timeout)
}

func (c wire) Read(p []byte) (int, error) {
	if err := c.socket.SetReadDeadline(c.deadline()); err != nil {
		return 0, err
	}
	n, err := c.socket.Read(p)
	if errors.Is(err, io.EOF) { // which must never pass for the end of a file
		err = errors.New("the DataNode closed the connection")
	}
	return n, err
}

func (c wire) Write(p []byte) (int, error) {
	if err := c.socket.SetWriteDeadline(c.deadline()); err != nil {
		return 0, err
	}
	return c.socket.Write(p)
}

func (c *conn) watch(ctx context.Context) {
	c.unwatch = context.AfterFunc(ctx, func() { c.socket.Close() })
}

func (c *conn) close() {
	c.unwatch()
	c.socket.Close()
}

// dial connects to the first of a chain of nodes. Each further one earns it more time.
func (d *Dialer) dial(ctx context.Context, node *pb.Datanode, token *pb.Token, chain int) (*conn, error) {
	var stale *pb.TransferKey
	for {
		key, err := d.Key(ctx, stale)
		if err != nil {
			return nil, err
		}
		c := &conn{addr: d.transferAddr(node)}
		if d.Timeout > 0 {
			c.timeout = d.Timeout + time.Duration(chain)*5*time.Second
		}
		if c.socket, err = (&net.Dialer{Timeout: min(d.Timeout, 20*time.Second)}).DialContext(ctx, "tcp",
			c.addr); err != nil {
			return nil, err
		}
		c.watch(ctx)
		c.r, c.w = bufio.NewReader(wire{c}), wire{c}
		if err = d.secure(c, node, token, key); err == nil {
			return c, nil
		}
		c.close()
		if !errors.Is(err, errUnknownKey) || stale != nil {
			return nil, err
		}
		stale = key
	}
}

// A DataNode waits four seconds for another operation on a connection.
const (
	keepAlive = 3 * time.Second
	maxIdle   = 32
)

func (d *Dialer) keep(c *conn) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !c.unwatch() || len(d.idle) >= maxIdle {
		c.close()
		return
	}
	if d.idle == nil {
		d.idle = map[*conn]*time.Timer{}
	}
	d.idle[c] = time.AfterFunc(keepAlive, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.idle, c)
		c.close()
	})
}

func (d *Dialer) reuse(ctx context.Context, node *pb.Datanode) *conn {
	addr := d.transferAddr(node)
	d.mu.Lock()
	defer d.mu.Unlock()
	for c, expiry := range d.idle {
		if c.addr == addr && expiry.Stop() {
			delete(d.idle, c)
			c.watch(ctx)
			return c
		}
	}
	return nil
}

func (c *conn) send(prefix []byte, m proto.Message) error {
	buf := bytes.NewBuffer(prefix)
	if _, err := protodelim.MarshalTo(buf, m); err != nil {
		return err
	}
	_, err := c.w.Write(buf.Bytes())
	return err
}

// do starts an operation. If the node refuses, it returns the reply as well as an error.
func (c *conn) do(op byte, m proto.Message) (*pb.OpReply, error) {
	if err := c.send([]byte{0, version, op}, m); err != nil {
		return nil, err
	}
	reply := new(pb.OpReply)
	if err := protodelim.UnmarshalFrom(c.r, reply); err != nil {
		return nil, err
	}
	switch reply.GetStatus() {
	case statusSuccess:
		return reply, nil
	case statusAccessToken:
		return reply, ErrToken
	}
	return reply, fmt.Errorf("refused with status %d: %s", reply.GetStatus(), reply.GetMessage())
}

// once carries out an operation that has no data.
func (d *Dialer) once(
	ctx context.Context, node *pb.Datanode, token *pb.Token, chain int, op byte, m proto.Message,
) (*pb.OpReply, error) {
	c, err := d.dial(ctx, node, token, chain)
	if err != nil {
		return nil, d.blame(node, err)
	}
	defer c.close()
	reply, err := c.do(op, m)
	return reply, d.blame(node, err)
}

// A NodeError is a failure that a node is taken to have caused.
type NodeError struct {
	Node *pb.Datanode
	addr string
	err  error
}

func (e *NodeError) Error() string { return fmt.Sprintf("DataNode %s: %v", e.addr, e.err) }
func (e *NodeError) Unwrap() error { return e.err }

func (d *Dialer) blame(node *pb.Datanode, err error) error {
	if err == nil {
		return nil
	}
	return &NodeError{node, d.transferAddr(node), err}
}

// Checksum asks the i'th node of a block for the digest of the block's
// checksums. For a striped group, policy is its erasure coding.
func (d *Dialer) Checksum(
	ctx context.Context, b *pb.LocatedBlock, i int, policy *pb.ErasurePolicy, options *pb.ChecksumOptions,
) (*pb.BlockChecksum, error) {
	access := &pb.BlockAccess{Block: b.GetBlock(), Token: b.GetToken()}
	var op byte = opChecksum
	var m proto.Message = &pb.ChecksumOp{Access: access, Options: options}
	if policy != nil {
		group := &pb.GroupChecksumOp{
			Access: access, Nodes: &pb.GroupChecksumOp_Nodes{Nodes: b.GetNodes()}, Tokens: b.GetTokens(),
			Policy: policy, Length: new(b.GetBlock().GetLength()), Options: options,
		}
		for _, index := range b.GetIndices() {
			group.Indices = append(group.Indices, uint32(index))
		}
		op, m = opGroupChecksum, group
	}
	reply, err := d.once(ctx, b.GetNodes()[i], b.GetToken(), 1, op, m)
	return reply.GetChecksum(), err
}

// Transfer has source copy what it holds of a block under construction to the block's i'th node.
func (d *Dialer) Transfer(ctx context.Context, b *pb.LocatedBlock, source *pb.Datanode, i int) error {
	const bytesPerStep = 12 << 20 // the reply comes only when the copy is done
	_, err := d.once(ctx, source, b.GetToken(), 2+int(b.GetBlock().GetLength()/bytesPerStep), opTransfer, &pb.TransferOp{
		Header: d.header(b.GetBlock(), b.GetToken()), Targets: b.GetNodes()[i : i+1],
		TargetStorageTypes: b.GetStorageTypes()[i : i+1], TargetStorageIds: b.GetStorageIds()[i : i+1],
	})
	return err
}
