package hdfs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/gomr-project/gomr/hdfs/internal/datanode"
	"github.com/gomr-project/gomr/hdfs/internal/erasure"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/internal/hadoop/pb"
	"github.com/gomr-project/gomr/internal/hadoop/rpc"
	"github.com/gomr-project/gomr/security"
)

const (
	wholeFile = math.MaxInt64
	prefetch  = 1 << 30 // how much of a file to locate at a time
)

var (
	errNoReplica = errors.New("no DataNode has it")
	errChanged   = errors.New("the file was replaced or truncated while it was being read")
)

func (c *Client) locate(ctx context.Context, name string, offset, length int64) (*pb.LocatedBlocks, error) {
	if err := checkName(name); err != nil {
		return nil, err
	}
	var reply pb.LocationsReply
	err := c.call(ctx, "getBlockLocations", &pb.LocationsRequest{Path: c.abs(name), Offset: &offset, Length: &length},
		&reply)
	if errors.Is(err, fs.ErrNotExist) && strings.Contains(err.Error(), "Path is not a file") {
		err = syscall.EISDIR
	}
	return reply.GetLocations(), belowFile(err)
}

// A blockMap knows where an open file's blocks are. It is safe for concurrent use.
type blockMap struct {
	client *Client
	name   string
	size   int64
	first  int64           // the id of the first block, which tells this file from a successor
	layout *erasure.Layout // nil if the file is replicated
	coder  func() (erasure.Coder, error)

	mu      sync.Mutex
	known   []*pb.LocatedBlock
	suspect map[string]bool // by UUID: nodes that have failed, to be tried last
}

func (c *Client) openBlocks(ctx context.Context, name string) (*blockMap, *pb.FileEncryption, error) {
	located, err := c.locate(ctx, name, 0, prefetch)
	if err != nil {
		return nil, nil, err
	}
	m := &blockMap{
		client:  c,
		name:    name,
		size:    located.GetFileLength(),
		first:   firstID(located),
		suspect: map[string]bool{},
	}
	if policy := located.GetErasure(); policy != nil {
		layout, err := erasure.New(policy)
		if err != nil {
			return nil, nil, err
		}
		m.layout, m.coder = &layout, sync.OnceValues(layout.Coder)
	}
	// The NameNode does not know how long the block that is being written is. Striped ones cannot be read yet.
	if last := located.GetLast(); last != nil && !located.GetLastComplete() && m.layout == nil {
		visible, err := c.visibleLength(ctx, last)
		if err != nil {
			return nil, nil, err
		}
		m.size = last.GetOffset() + visible
	}
	m.remember(located)
	return m, located.GetEncryption(), nil
}

func firstID(located *pb.LocatedBlocks) int64 {
	if blocks := located.GetBlocks(); len(blocks) > 0 {
		return blocks[0].GetBlock().GetId()
	}
	return located.GetLast().GetBlock().GetId()
}

func (m *blockMap) remember(located *pb.LocatedBlocks) {
	blocks := located.GetBlocks()
	if last := located.GetLast(); last != nil && !located.GetLastComplete() && last.GetOffset() < m.size {
		last.Block.Length = m.size - last.GetOffset()
		blocks = append([]*pb.LocatedBlock{last}, blocks...)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.known = blocks
}

func (m *blockMap) find(offset int64) *pb.LocatedBlock {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, b := range m.known {
		if b.GetOffset() <= offset && offset < b.GetOffset()+b.GetBlock().GetLength() {
			return b
		}
	}
	return nil
}

// at returns the block that holds offset. To refresh is to get new locations and tokens.
func (m *blockMap) at(ctx context.Context, offset int64, refresh bool) (*pb.LocatedBlock, error) {
	for {
		if b := m.find(offset); b != nil && !refresh {
			return b, nil
		}
		located, err := m.client.locate(ctx, m.name, offset, prefetch)
		if err != nil {
			return nil, err
		}
		start, err := m.client.locate(ctx, m.name, 0, 1)
		if err != nil {
			return nil, err
		}
		if firstID(start) != m.first || located.GetLastComplete() && located.GetFileLength() < m.size {
			return nil, errChanged
		}
		m.remember(located)
		refresh = false
	}
}

// visibleLength asks the DataNodes how much of a block they have all received.
func (c *Client) visibleLength(ctx context.Context, b *pb.LocatedBlock) (int64, error) {
	var failure error
	if len(b.GetNodes()) == 0 && b.GetBlock().GetLength() > 0 {
		failure = errNoReplica
	}
	for _, node := range b.GetNodes() {
		dn, err := rpc.New(c.conf, c.id, rpc.Service{
			Name: "DataNode", Protocol: "org.apache.hadoop.hdfs.protocol.ClientDatanodeProtocol",
			Addrs: []string{c.dataNodes.Addr(node, node.GetId().GetIpcPort())},
			Token: func() *security.Token {
				if len(b.GetToken().GetIdentifier()) == 0 {
					return nil
				}
				return auth.TokenOf(b.GetToken())
			},
		})
		if err != nil {
			return 0, err
		}
		var reply pb.ReplicaReply
		err = dn.Call(ctx, "getReplicaVisibleLength", &pb.ReplicaRequest{Block: b.GetBlock()}, &reply)
		dn.Close()
		if err == nil {
			return max(reply.GetLength(), 0), nil
		} else if !rpc.Threw(err, "ReplicaNotFoundException") { // which means that writing has yet to start
			failure = err
		}
	}
	if failure != nil {
		return 0, fmt.Errorf("the file is being written, and the length of its last block is unknown: %w", failure)
	}
	return 0, nil
}

func (m *blockMap) isSuspect(node *pb.Datanode) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.suspect[node.GetId().GetUuid()]
}

// failed notes that the i'th node could not serve b. The NameNode hears of damage, so that it can mend it.
func (m *blockMap) failed(ctx context.Context, b *pb.LocatedBlock, i int, err error) {
	if errors.Is(err, datanode.ErrToken) {
		return
	}
	m.mu.Lock()
	m.suspect[b.GetNodes()[i].GetId().GetUuid()] = true
	m.mu.Unlock()
	if errors.Is(err, datanode.ErrChecksum) {
		report := pick(b, i)
		report.Token = &pb.Token{Identifier: []byte{}, Password: []byte{}, Kind: new(""), Service: new("")}
		// the read does not depend on it
		_ = m.client.call(ctx, "reportBadBlocks", &pb.BadBlocksRequest{Blocks: []*pb.LocatedBlock{report}}, nil)
	}
}

// pick returns b with only some of its nodes.
func pick(b *pb.LocatedBlock, nodes ...int) *pb.LocatedBlock {
	part := &pb.LocatedBlock{Block: b.GetBlock(), Offset: new(b.GetOffset()), Corrupt: new(false), Token: b.GetToken()}
	for _, i := range nodes {
		part.Nodes = append(part.Nodes, b.GetNodes()[i])
		if i < len(b.GetStorageTypes()) && i < len(b.GetStorageIds()) {
			part.StorageTypes = append(part.StorageTypes, b.GetStorageTypes()[i])
			part.StorageIds = append(part.StorageIds, b.GetStorageIds()[i])
		}
	}
	return part
}

// A replicaReader reads a range of a block from each of its nodes in turn, until one serves it to the end.
type replicaReader struct {
	ctx      context.Context
	file     *blockMap
	block    *pb.LocatedBlock
	pos, end int64

	tried   []int // the last is the current one
	current *datanode.Reader
	failure error
}

func (r *replicaReader) Read(p []byte) (int, error) {
	for r.pos < r.end {
		var err error
		if r.current == nil {
			next := r.next()
			if next < 0 {
				return 0, fmt.Errorf("cannot read block blk_%d: %w", r.block.GetBlock().GetId(), cmp.Or(r.failure, errNoReplica))
			}
			r.tried = append(r.tried, next)
			r.current, err = r.file.client.dataNodes.Read(r.ctx, r.block.GetNodes()[next], r.block.GetBlock(),
				r.block.GetToken(), r.pos, r.end)
		}
		if err == nil {
			var n int
			if n, err = r.current.Read(p); err == nil {
				r.pos += int64(n)
				return n, nil
			}
		}
		r.current = nil
		if r.ctx.Err() != nil {
			return 0, context.Cause(r.ctx)
		}
		r.failure = err
		r.file.failed(r.ctx, r.block, r.tried[len(r.tried)-1], err)
	}
	return 0, io.EOF
}

// next returns the nearest node that has not been tried, a suspect only if there is no other, or -1.
func (r *replicaReader) next() int {
	fallback := -1
	for i, node := range r.block.GetNodes() {
		switch {
		case slices.Contains(r.tried, i):
		case !r.file.isSuspect(node):
			return i
		case fallback < 0:
			fallback = i
		}
	}
	return fallback
}

func (r *replicaReader) Close() error {
	if r.current == nil {
		return nil
	}
	return r.current.Close()
}
