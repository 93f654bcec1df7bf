package datanode

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"net"
	"slices"
	"strconv"
	"sync"
	"time"

	"google.golang.org/protobuf/encoding/protodelim"
	"google.golang.org/protobuf/proto"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

// window is how many packets may await their acknowledgement: as many bytes as in Java.
const window = 20

// A Pipeline writes one block through a chain of DataNodes. It keeps each packet
// until all of them have it, so that it can go on through another chain.
// Only one goroutine may use it.
type Pipeline struct {
	// Recover is called when the chain breaks, with a *NodeError. It must
	// call Connect with success, or fail.
	Recover func(error) error

	dialer    *Dialer
	checksum  *pb.ChecksumSpec
	table     *crc32.Table
	blockSize int64

	filling *packet
	length  int64 // including filling
	seq     int64
	closing bool
	link    *link

	mu      sync.Mutex
	changed sync.Cond
	unacked []*packet
	spent   []*packet // acknowledged; the writing goroutine recycles them
	acked   int64
}

// A link is one connection to a chain.
type link struct {
	*conn
	nodes     []*pb.Datanode
	done      chan struct{} // closed when no more acknowledgements will be read
	err       error         // why; guarded by the Pipeline's mu
	writing   sync.Mutex
	heartbeat *time.Timer
}

// NewPipeline returns a pipeline for a block that holds length bytes so far.
func (d *Dialer) NewPipeline(checksum *pb.ChecksumSpec, blockSize, length int64) (*Pipeline, error) {
	table, err := crcTable(checksum.GetType())
	p := &Pipeline{dialer: d, checksum: checksum, table: table, blockSize: blockSize, length: length, acked: length}
	p.changed.L = &p.mu
	return p, err
}

// Len returns the length of the block, with all that has been written.
func (p *Pipeline) Len() int64 { return p.length }

// Acked returns the length that every node is known to hold.
func (p *Pipeline) Acked() int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.acked
}

// RecoveryStage returns the stage at which to connect after a break.
func (p *Pipeline) RecoveryStage() pb.WriteOp_Stage {
	if p.closing {
		return pb.WriteOp_CLOSE_RECOVERY
	}
	return pb.WriteOp_STREAMING_RECOVERY
}

// Connect opens the chain of b's nodes, in place of any other. Except at the
// stage of creation, their replicas move to a new generation.
func (p *Pipeline) Connect(ctx context.Context, b *pb.LocatedBlock, stage pb.WriteOp_Stage, generation uint64) error {
	p.Abort()
	nodes := b.GetNodes()
	if len(nodes) == 0 || len(b.GetStorageTypes()) != len(nodes) || len(b.GetStorageIds()) != len(nodes) {
		return errors.New("the NameNode named no DataNodes for a block")
	}
	c, err := p.dialer.dial(ctx, nodes[0], b.GetToken(), len(nodes))
	if err != nil {
		return p.dialer.blame(nodes[0], err)
	}
	sent := p.length
	if p.filling != nil {
		sent -= int64(len(p.filling.data()))
	}
	block := proto.CloneOf(b.GetBlock())
	block.Length = p.blockSize // the space to reserve
	reply, err := c.do(opWrite, &pb.WriteOp{
		Header: p.dialer.header(block, b.GetToken()), Targets: nodes[1:], Stage: &stage,
		PipelineSize: new(uint32(len(nodes))),
		MinBytes:     new(p.Acked()), MaxBytes: &sent, Generation: &generation, Checksum: p.checksum,
		StorageType: b.GetStorageTypes()[0], TargetStorageTypes: b.GetStorageTypes()[1:],
		StorageId: b.GetStorageIds()[0], TargetStorageIds: b.GetStorageIds()[1:],
	})
	if err != nil {
		c.close()
		return p.dialer.blame(nodes[max(indexOfAddr(nodes, reply.GetFirstBadLink()), 0)], err)
	}

	l := &link{conn: c, nodes: slices.Clone(nodes), done: make(chan struct{})}
	p.link = l
	if stage == pb.WriteOp_CLOSE_RECOVERY { // the nodes have finalized the block
		p.unacked = nil
		close(l.done)
		return nil
	}
	l.writing.Lock()
	l.heartbeat = time.AfterFunc(p.heartbeatInterval(), func() { p.beat(l) })
	l.writing.Unlock()
	go p.readAcks(l)
	return nil
}

// indexOfAddr finds a node by the address at which its predecessor failed to reach it.
func indexOfAddr(nodes []*pb.Datanode, addr string) int {
	return slices.IndexFunc(nodes, func(n *pb.Datanode) bool {
		port := ":" + strconv.Itoa(int(n.GetId().GetTransferPort()))
		return addr == n.GetId().GetIp()+port || addr == n.GetId().GetHost()+port
	})
}

func (p *Pipeline) heartbeatInterval() time.Duration {
	const longest = 30 * time.Second // half of a DataNode's default timeout
	if half := p.dialer.Timeout / 2; half > 0 {
		return min(half, longest)
	}
	return longest
}

// beat keeps an idle chain open.
func (p *Pipeline) beat(l *link) {
	beat := newPacket(0, 1)
	beat.seq = heartbeatSeq
	if beat.seal(nil, 1) == nil {
		p.transmit(l, beat)
	}
}

// transmit sends a packet. A failure shows up where the acknowledgements are
// read, which may know better which node is to blame.
func (p *Pipeline) transmit(l *link, pkt *packet) {
	l.writing.Lock()
	defer l.writing.Unlock()
	if _, err := l.w.Write(pkt.wire); err != nil {
		time.AfterFunc(time.Second, l.close)
	} else if pkt.last {
		l.heartbeat.Stop()
	} else {
		l.heartbeat.Reset(p.heartbeatInterval())
	}
}

func (p *Pipeline) readAcks(l *link) {
	defer close(l.done)
	for last := false; !last; {
		var ack pb.PacketAck
		err := p.dialer.blame(l.nodes[0], protodelim.UnmarshalFrom(l.r, &ack))
		p.mu.Lock()
		if err == nil {
			last, err = p.acknowledge(l, &ack)
		}
		l.err = err
		p.changed.Broadcast()
		p.mu.Unlock()
		if err != nil {
			l.close()
			return
		}
	}
}

func (p *Pipeline) acknowledge(l *link, ack *pb.PacketAck) (last bool, err error) {
	statuses := ack.GetStatuses()
	for i := min(len(statuses), len(l.nodes)) - 1; i >= 0; i-- {
		if statuses[i] == statusRestart {
			return false, p.dialer.blame(l.nodes[i], ErrRestarting)
		}
		if statuses[i] != statusSuccess {
			return false, p.dialer.blame(l.nodes[i], fmt.Errorf("failed in mid-block with status %d", statuses[i]))
		}
	}
	if ack.GetSequence() == heartbeatSeq {
		return false, nil
	}
	if len(p.unacked) == 0 || ack.GetSequence() != p.unacked[0].seq || len(statuses) != len(l.nodes) {
		return false, p.dialer.blame(l.nodes[0], fmt.Errorf("malformed acknowledgement of packet %d", ack.GetSequence()))
	}
	pkt := p.unacked[0]
	p.unacked, p.spent, p.acked = p.unacked[1:], append(p.spent, pkt), pkt.end
	return pkt.last, nil
}

// await waits until at most n packets are unacknowledged, recovering as often as it takes.
func (p *Pipeline) await(n int) error {
	for {
		l := p.link
		if l == nil {
			return net.ErrClosed
		}
		p.mu.Lock()
		for l.err == nil && len(p.unacked) > n {
			p.changed.Wait()
		}
		err := l.err
		for _, pkt := range p.spent {
			packets.Put(pkt)
		}
		p.spent = p.spent[:0]
		p.mu.Unlock()
		if err == nil {
			return nil
		}

		p.Abort()
		if err := p.Recover(err); err != nil {
			p.Abort()
			return err
		}
		p.mu.Lock()
		again := slices.Clone(p.unacked)
		p.mu.Unlock()
		for _, pkt := range again {
			p.transmit(p.link, pkt)
		}
	}
}

// room returns how much the packet that starts at offset may hold.
func (p *Pipeline) room(offset int64) int {
	chunk := int64(p.checksum.GetChunk())
	if partial := offset % chunk; partial != 0 {
		return int(chunk - partial)
	}
	return int(max(packetData/chunk, 1) * chunk)
}

// Write adds data to the block. The caller sees to it that the block does not overflow.
func (p *Pipeline) Write(data []byte) (int, error) {
	for done := 0; done < len(data); {
		if p.filling == nil {
			p.filling = newPacket(p.room(p.length), int(p.checksum.GetChunk()))
		}
		held := len(p.filling.data())
		free := p.room(p.length-int64(held)) - held
		n := min(free, len(data)-done)
		p.filling.buf = append(p.filling.buf, data[done:done+n]...)
		p.length += int64(n)
		done += n
		if n == free {
			if err := p.send(false, false); err != nil {
				return done, err
			}
		}
	}
	return len(data), nil
}

// send sends the packet that is being filled, or an empty one.
func (p *Pipeline) send(last, toDisk bool) error {
	if err := p.await(window - 1); err != nil {
		return err
	}
	pkt := p.filling
	if pkt == nil {
		pkt = newPacket(0, 1)
	}
	pkt.seq, pkt.end, pkt.last, pkt.sync = p.seq, p.length, last, toDisk
	if err := pkt.seal(p.table, int(p.checksum.GetChunk())); err != nil {
		return err
	}
	p.filling, p.closing = nil, last
	p.seq++
	p.mu.Lock()
	p.unacked = append(p.unacked, pkt)
	p.mu.Unlock()
	p.transmit(p.link, pkt)
	return nil
}

// Flush returns once every node has all that was written: on its disk, if toDisk is set.
func (p *Pipeline) Flush(toDisk bool) error {
	if p.filling != nil || toDisk {
		if err := p.send(false, toDisk); err != nil {
			return err
		}
	}
	return p.await(0)
}

// Close returns once every node has finalized the block.
func (p *Pipeline) Close() error {
	defer p.Abort()
	// Only when all else is acknowledged can a break be mended by finalizing.
	if err := p.Flush(false); err != nil {
		return err
	}
	if err := p.send(true, false); err != nil {
		return err
	}
	return p.await(0)
}

// Abort drops the connection.
func (p *Pipeline) Abort() {
	if l := p.link; l != nil {
		p.link = nil
		l.close()
		<-l.done
		if l.heartbeat != nil {
			l.heartbeat.Stop()
		}
	}
}
