// Package erasure is the arithmetic of HDFS's striped files.
//
// A block group's bytes are cut into cells, which go to its data blocks in
// turn. Each row of cells is a stripe, and has parity cells as long as its
// first. Under a policy with 3 data blocks and 2 of parity:
//
//	block     0  1  2  3  4
//	stripe 0  a  b  c  p  q
//	stripe 1  d  e     r  s
package erasure

import (
	"fmt"
	"strings"

	"github.com/klauspost/reedsolomon"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

// A Layout is the shape of a policy's block groups.
type Layout struct {
	Data, Parity int
	Cell         int64
	codec        string
}

// builtIn holds Hadoop's own policies, of which the NameNode sends only the id.
var builtIn = map[uint32]Layout{
	1: {6, 3, 1 << 20, "rs"},
	2: {3, 2, 1 << 20, "rs"},
	3: {6, 3, 1 << 20, "rs-legacy"},
	4: {2, 1, 1 << 20, "xor"},
	5: {10, 4, 1 << 20, "rs"},
}

// Name returns a policy's name, or "" for nil.
func Name(p *pb.ErasurePolicy) string {
	if l, ok := builtIn[p.GetId()]; ok {
		return fmt.Sprintf("%s-%d-%d-%dk", strings.ToUpper(l.codec), l.Data, l.Parity, l.Cell>>10)
	}
	return p.GetName()
}

const (
	maxBlocks = 16 // a block's index is four bits of its id
	maxCell   = 64 << 20
)

// New returns the layout of a policy.
func New(p *pb.ErasurePolicy) (Layout, error) {
	if l, ok := builtIn[p.GetId()]; ok {
		return l, nil
	}
	s := p.GetSchema()
	l := Layout{int(s.GetDataUnits()), int(s.GetParityUnits()), int64(p.GetCellSize()), s.GetCodec()}
	if l.Data < 1 || l.Parity < 1 || l.Blocks() > maxBlocks || l.Cell < 1 || l.Cell > maxCell {
		return l, fmt.Errorf("cannot use the erasure coding policy %q", p.GetName())
	}
	return l, nil
}

// Blocks returns the number of blocks in a group.
func (l Layout) Blocks() int { return l.Data + l.Parity }

// Stripe returns the number of data bytes in a full stripe.
func (l Layout) Stripe() int64 { return l.Cell * int64(l.Data) }

// Locate returns the block that holds a byte of a group, and its offset there.
func (l Layout) Locate(offset int64) (block int, at int64) {
	return int(offset % l.Stripe() / l.Cell), offset/l.Stripe()*l.Cell + offset%l.Cell
}

// BlockLength returns the length of a block in a group of groupLength bytes.
func (l Layout) BlockLength(block int, groupLength int64) int64 {
	if block >= l.Data {
		block = 0
	}
	return groupLength/l.Stripe()*l.Cell + min(max(groupLength%l.Stripe()-int64(block)*l.Cell, 0), l.Cell)
}

// A Coder works on equal pieces of a group's blocks.
type Coder interface {
	// Encode fills in the parity pieces.
	Encode(pieces [][]byte) error
	// ReconstructData fills in the data pieces that are empty.
	ReconstructData(pieces [][]byte) error
}

// Coder returns the policy's code.
func (l Layout) Coder() (Coder, error) {
	var matrix reedsolomon.Option
	switch l.codec {
	case "rs":
		matrix = reedsolomon.WithCauchyMatrix()
	case "rs-legacy":
		matrix = reedsolomon.WithCustomMatrix(l.polynomialMatrix())
	case "xor":
		matrix = reedsolomon.WithFastOneParityMatrix()
	default:
		return nil, fmt.Errorf("the erasure codec %q is not rs, rs-legacy or xor", l.codec)
	}
	return reedsolomon.New(l.Data, l.Parity, matrix)
}

// polynomialMatrix returns the parity rows of rs-legacy, whose parity is the
// remainder of data(x)·x^m by g(x) = (x+1)(x+2)(x+4)…, of degree m.
func (l Layout) polynomialMatrix() [][]byte {
	g := []byte{1} // lowest power first
	for root := byte(1); len(g) <= l.Parity; root = multiply(root, 2) {
		next := append([]byte{0}, g...)
		for i, c := range g {
			next[i] ^= multiply(c, root)
		}
		g = next
	}
	rows := make([][]byte, l.Parity)
	remainder := g[:l.Parity] // of x^m
	for range l.Data {
		top := remainder[l.Parity-1]
		next := append([]byte{0}, remainder[:l.Parity-1]...)
		for i := range rows {
			rows[i] = append(rows[i], remainder[i])
			next[i] ^= multiply(top, g[i])
		}
		remainder = next
	}
	return rows
}

// multiply works in GF(256), modulo x^8+x^4+x^3+x^2+1.
func multiply(a, b byte) (product byte) {
	for ; b != 0; b >>= 1 {
		product ^= a * (b & 1)
		a = a<<1 ^ 0x1d*(a>>7)
	}
	return product
}
