package hdfs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/gomr-project/gomr/hdfs/internal/datanode"
	"github.com/gomr-project/gomr/hdfs/internal/erasure"
	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

// A stripedGroup writes each of its blocks to one node. It goes on without the
// blocks that fail, up to as many as it has of parity; HDFS rebuilds them later.
type stripedGroup struct {
	w       *Writer
	layout  erasure.Layout
	coder   erasure.Coder
	located *pb.LocatedBlock
	members []*groupMember
	stripe  []byte // the data of the stripe that is being filled
	parity  [][]byte
	length  int64
}

type groupMember struct {
	located  *pb.LocatedBlock
	pipeline *datanode.Pipeline // connected when its first cell is written
	err      error
}

func (w *Writer) newGroup() (blockWriter, error) {
	layout, err := erasure.New(w.status.GetErasure())
	if err != nil {
		return nil, err
	}
	if w.status.GetBlockSize()%layout.Cell != 0 || layout.Cell%int64(w.client.checksum.GetChunk()) != 0 {
		return nil, fmt.Errorf("under %s, dfs.blocksize must be a multiple of the cell size, %d, "+
			"and that of dfs.bytes-per-checksum", erasure.Name(w.status.GetErasure()), layout.Cell)
	}
	g := &stripedGroup{w: w, layout: layout, parity: make([][]byte, layout.Parity)}
	if g.coder, err = layout.Coder(); err != nil {
		return nil, err
	}
	if g.located, err = w.allocate(); err != nil && len(w.excluded) > 0 {
		w.excluded = nil // they may have recovered
		g.located, err = w.allocate()
	}
	if err != nil {
		return nil, err
	}
	for i := range layout.Blocks() {
		m := &groupMember{located: member(g.located, i, 0)}
		if len(m.located.GetNodes()) == 0 {
			m.err = errors.New("the cluster has too few DataNodes for the erasure coding policy")
		}
		g.members = append(g.members, m)
	}
	return g, nil
}

func (g *stripedGroup) room() int64 { return g.w.status.GetBlockSize()*int64(g.layout.Data) - g.length }

func (g *stripedGroup) write(p []byte) error {
	for len(p) > 0 {
		n := min(len(p), int(g.layout.Stripe())-len(g.stripe))
		g.stripe, p = append(g.stripe, p[:n]...), p[n:]
		g.length += int64(n)
		if len(g.stripe) == int(g.layout.Stripe()) {
			if err := g.writeStripe(); err != nil {
				return err
			}
		}
	}
	return nil
}

// writeStripe sends the stripe, which may be short, and its parity.
func (g *stripedGroup) writeStripe() error {
	length := int64(len(g.stripe))
	width := int(min(length, g.layout.Cell))
	// For the parity, short cells count as padded with zeros.
	g.stripe = append(g.stripe, make([]byte, width*g.layout.Data-len(g.stripe))...)
	cells := slices.Collect(slices.Chunk(g.stripe, width))
	for i := range g.parity {
		g.parity[i] = slices.Grow(g.parity[i][:0], width)[:width]
	}
	cells = append(cells, g.parity...)
	if err := g.coder.Encode(cells); err != nil {
		return err
	}
	g.stripe = g.stripe[:0]
	return g.each(func(i int, m *groupMember) (err error) {
		cell := cells[i][:g.layout.BlockLength(i, length)]
		if len(cell) == 0 {
			return nil
		}
		if m.pipeline == nil {
			if m.pipeline, err = g.w.client.dataNodes.NewPipeline(g.w.client.checksum, g.w.status.GetBlockSize(),
				0); err != nil {
				return err
			}
			m.pipeline.Recover = func(err error) error { return err }
			if err := m.pipeline.Connect(g.w.ctx, m.located, pb.WriteOp_CREATE, 0); err != nil {
				return err
			}
		}
		_, err = m.pipeline.Write(cell)
		return err
	})
}

// each calls f for all healthy members at once. It fails when too few are left.
func (g *stripedGroup) each(f func(int, *groupMember) error) error {
	var wg sync.WaitGroup
	for i, m := range g.members {
		if m.err == nil {
			wg.Go(func() { m.err = f(i, m) })
		}
	}
	wg.Wait()
	if lost := g.lost(); len(lost) > g.layout.Parity {
		return fmt.Errorf("%d blocks of a striped group have failed, and it has only %d of parity: %w",
			len(lost), g.layout.Parity, cmp.Or(lost...))
	}
	return nil
}

// eachOpen is like each, for the members that have been given data.
func (g *stripedGroup) eachOpen(f func(int, *groupMember) error) error {
	return g.each(func(i int, m *groupMember) error {
		if m.pipeline == nil {
			return nil
		}
		return f(i, m)
	})
}

func (g *stripedGroup) lost() (errs []error) {
	for _, m := range g.members {
		if m.err != nil {
			errs = append(errs, m.err)
		}
	}
	return errs
}

func (g *stripedGroup) finish() (*pb.Block, error) {
	if len(g.stripe) > 0 {
		if err := g.writeStripe(); err != nil {
			return nil, err
		}
	}
	if err := g.eachOpen(func(_ int, m *groupMember) error { return m.pipeline.Flush(false) }); err != nil {
		return nil, err
	}
	g.located.Block.Length = g.length
	if slices.ContainsFunc(g.members, func(m *groupMember) bool { return m.err != nil && m.pipeline != nil }) {
		if err := g.leaveBehind(); err != nil {
			return nil, err
		}
	}
	err := g.eachOpen(func(_ int, m *groupMember) error { return m.pipeline.Close() })
	for _, m := range g.members {
		if m.err != nil {
			g.w.excluded.add(m.located.GetNodes()...)
		}
	}
	return g.located.GetBlock(), err
}

// leaveBehind moves the healthy blocks to a new generation, so that what the
// failed nodes hold is known to be stale if they return.
func (g *stripedGroup) leaveBehind() error {
	next, err := g.w.newGeneration(g.located.GetBlock())
	if err != nil {
		return err
	}
	generation := next.GetBlock().GetGeneration()
	err = g.eachOpen(func(i int, m *groupMember) error {
		m.located.Token = member(next, i, 0).GetToken()
		return m.pipeline.Connect(g.w.ctx, m.located, pb.WriteOp_STREAMING_RECOVERY, generation)
	})
	if err != nil {
		return err
	}
	req := &pb.UpdatePipelineRequest{
		Client: g.w.client.dataNodes.Client,
		Old:    proto.CloneOf(g.located.GetBlock()),
		New:    g.located.GetBlock(),
	}
	req.New.Generation = &generation
	null, zero := new("null"), new(uint32(0))
	for _, m := range g.members {
		node, storage := &pb.DatanodeId{
			Ip:           null,
			Host:         null,
			Uuid:         null,
			TransferPort: zero,
			InfoPort:     zero,
			IpcPort:      zero,
		}, ""
		if m.err == nil && m.pipeline != nil {
			node, storage = m.located.GetNodes()[0].GetId(), m.located.GetStorageIds()[0]
		}
		req.Nodes, req.StorageIds = append(req.Nodes, node), append(req.StorageIds, storage)
	}
	return g.w.client.call(g.w.ctx, "updatePipeline", req, nil)
}
