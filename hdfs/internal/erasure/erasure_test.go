package erasure

import (
	"bytes"
	"encoding/hex"
	"math/bits"
	"slices"
	"testing"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

// The parity is what Hadoop 3.4.2's raw encoders give for the same cells.
func TestCodesMatchHadoop(t *testing.T) {
	for id, want := range map[uint32]struct{ name, parity string }{
		1: {"RS-6-3-1024k", "a5b54a65072a49255b4fce1e"},
		2: {"RS-3-2-1024k", "7be2517b27672915"},
		3: {"RS-LEGACY-6-3-1024k", "860547ea8dc1b0f11c35e46a"},
		4: {"XOR-2-1-1024k", "2bfd276d"},
		5: {"RS-10-4-1024k", "16e551734a6188580e006aea8df5f32e"},
	} {
		policy := &pb.ErasurePolicy{Id: &id}
		l, err := New(policy)
		if err != nil || Name(policy) != want.name {
			t.Fatalf("policy %d is %s: %v", id, Name(policy), err)
		}
		coder, err := l.Coder()
		if err != nil {
			t.Fatal(err)
		}
		cells := make([][]byte, l.Blocks())
		for i := range cells {
			for j := range 4 {
				cells[i] = append(cells[i], byte(37*i*i+101*j+7))
			}
		}
		err = coder.Encode(cells)
		if got := hex.EncodeToString(bytes.Join(cells[l.Data:], nil)); err != nil || got != want.parity {
			t.Errorf("%s: parity %s, %v", want.name, got, err)
		}

		for lost := range uint(1) << l.Blocks() {
			if bits.OnesCount(lost) != l.Parity {
				continue
			}
			rest := slices.Clone(cells)
			for i := range rest {
				if lost>>i&1 != 0 {
					rest[i] = nil
				}
			}
			if err := coder.ReconstructData(rest); err != nil || !slices.EqualFunc(rest[:l.Data], cells[:l.Data], bytes.Equal) {
				t.Fatalf("%s without blocks %b: %v", want.name, lost, err)
			}
		}
	}
}

func TestBlockLengthsFollowLocate(t *testing.T) {
	l := Layout{Data: 3, Parity: 2, Cell: 4}
	lengths := make([]int64, l.Data)
	for offset := range int64(40) {
		block, at := l.Locate(offset)
		if at != lengths[block] {
			t.Fatalf("byte %d is at %d of a block of %d", offset, at, lengths[block])
		}
		lengths[block]++
		for i, want := range append(slices.Clone(lengths), lengths[0], lengths[0]) {
			if got := l.BlockLength(i, offset+1); got != want {
				t.Fatalf("block %d of %d bytes: %d, want %d", i, offset+1, got, want)
			}
		}
	}
}
