package hdfs

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

// member returns one block of a striped group, with the nodes that hold it.
func member(group *pb.LocatedBlock, index int, length int64) *pb.LocatedBlock {
	var holders []int
	for i, held := range group.GetIndices() {
		if int(held) == index && i < len(group.GetNodes()) {
			holders = append(holders, i)
		}
	}
	b := pick(group, holders...)
	b.Block = proto.CloneOf(group.GetBlock())
	b.Block.Id, b.Block.Length = new(b.Block.GetId()+int64(index)), length
	if i := bytes.IndexByte(group.GetIndices(), byte(index)); i >= 0 && i < len(group.GetTokens()) {
		// there may be tokens but no nodes
		b.Token = group.GetTokens()[i]
	}
	return b
}

// A groupReader reads a range of a striped block group. It streams from the data
// blocks, and rebuilds the cells of one that is lost from the others.
type groupReader struct {
	ctx      context.Context
	file     *blockMap
	members  []*pb.LocatedBlock
	pos, end int64

	streams []*replicaReader // of the data blocks, opened when first needed
	lost    []error          // why each block is lost
	pieces  [][]byte         // room for rebuilding
	rebuilt []byte           // from pos on
}

func newGroupReader(ctx context.Context, file *blockMap, group *pb.LocatedBlock, start, end int64) *groupReader {
	l := file.layout
	r := &groupReader{
		ctx: ctx, file: file, pos: start, end: end,
		streams: make([]*replicaReader, l.Data), lost: make([]error, l.Blocks()), pieces: make([][]byte, l.Blocks()),
	}
	for i := range l.Blocks() {
		r.members = append(r.members, member(group, i, l.BlockLength(i, group.GetBlock().GetLength())))
	}
	return r
}

func (r *groupReader) open(block int, start, end int64) *replicaReader {
	return &replicaReader{ctx: r.ctx, file: r.file, block: r.members[block], pos: start, end: end}
}

func (r *groupReader) Read(p []byte) (int, error) {
	if r.pos >= r.end {
		return 0, io.EOF
	}
	if len(r.rebuilt) == 0 {
		l := r.file.layout
		block, at := l.Locate(r.pos)
		size := min(l.Cell-at%l.Cell, r.end-r.pos)
		// Do without a suspect if that is possible.
		if r.streams[block] == nil && (!r.suspect(block) || r.rebuild(block, at, size) != nil) {
			r.streams[block] = r.open(block, at, l.BlockLength(block, r.end))
		}
		if stream := r.streams[block]; stream != nil {
			n, err := stream.Read(p[:min(int64(len(p)), size)])
			r.lost[block] = err
			if err == nil {
				r.pos += int64(n)
				return n, nil
			}
			if err := r.rebuild(block, at, size); err != nil {
				return 0, err
			}
		}
	}
	n := copy(p, r.rebuilt)
	r.rebuilt, r.pos = r.rebuilt[n:], r.pos+int64(n)
	return n, nil
}

// suspect reports whether every node of a block has failed before. Waiting for
// it again could cost a timeout for each read.
func (r *groupReader) suspect(block int) bool {
	return !slices.ContainsFunc(r.members[block].GetNodes(), func(n *pb.Datanode) bool { return !r.file.isSuspect(n) })
}

// rebuild computes a piece of a data block from the same piece of as many others as there are data blocks.
func (r *groupReader) rebuild(block int, at, size int64) error {
	coder, err := r.file.coder()
	if err != nil {
		return err
	}
	var trusted, suspects []int
	for i := range r.members {
		r.pieces[i] = r.pieces[i][:0]
		switch {
		case i == block || r.lost[i] != nil && r.members[i].GetBlock().GetLength() > at:
		case r.suspect(i) && r.members[i].GetBlock().GetLength() > at:
			suspects = append(suspects, i)
		default:
			trusted = append(trusted, i)
		}
	}
	candidates := append(trusted, suspects...)
	for need := r.file.layout.Data; need > 0; {
		if len(candidates) < need {
			return fmt.Errorf("more blocks of a striped group are lost than its %d of parity can rebuild: %w",
				r.file.layout.Parity, cmp.Or(cmp.Or(r.lost...), errNoReplica))
		}
		batch := candidates[:need]
		candidates = candidates[need:]
		var wg sync.WaitGroup
		for _, i := range batch {
			wg.Go(func() { r.fetch(i, at, size) })
		}
		wg.Wait()
		for _, i := range batch {
			if len(r.pieces[i]) > 0 {
				need--
			}
		}
	}
	if err := coder.ReconstructData(r.pieces); err != nil {
		return err
	}
	r.rebuilt = r.pieces[block]
	return nil
}

// fetch fills a block's piece, with zeros past the block's end, or leaves it empty.
func (r *groupReader) fetch(block int, at, size int64) {
	piece := slices.Grow(r.pieces[block], int(size))[:size]
	stored := min(max(r.members[block].GetBlock().GetLength()-at, 0), size)
	clear(piece[stored:])
	source := r.open(block, at, at+stored)
	defer source.Close()
	if _, err := io.ReadFull(source, piece[:stored]); err != nil {
		r.lost[block] = err
		return
	}
	r.pieces[block] = piece
}

func (r *groupReader) Close() error {
	for _, s := range r.streams {
		if s != nil {
			s.Close()
		}
	}
	return nil
}
