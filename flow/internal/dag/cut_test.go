package dag

import (
	"math/rand/v2"
	"testing"

	"github.com/gomr-project/gomr/internal/engine/plan"
)

// However a join's inputs are cut into tasks, each pair of segments of one partition meets exactly once.
func TestEveryPairMeetsOnce(t *testing.T) {
	const parts, writers = 8, 4
	random, shared := rand.New(rand.NewPCG(1, 1)), 0
	for range 500 {
		inputs := [][]plan.Written{make([]plan.Written, writers), make([]plan.Written, writers)}
		for _, in := range inputs {
			hot := random.IntN(2 * parts)
			for w := range in {
				for part := range parts {
					size := random.Int64N(10)
					if part == hot {
						size *= 1000
					}
					in[w].Sizes = append(in[w].Sizes, size)
				}
			}
		}
		splits := [2]bool{random.IntN(2) == 0, random.IntN(2) == 0}
		tasks, shares := cutByParts(inputs, parts, splits, 1+random.Int64N(300))
		shared += shares
		met := map[[3]int]int{}
		for _, task := range tasks {
			for side, read := range task.Reads {
				if !splits[side] && read.Writers.Len() < writers {
					t.Fatalf("a side that must stay whole is read as %+v", read)
				}
			}
			left, right := task.Reads[0], task.Reads[1]
			for part := left.Parts.Start; part < left.Parts.End; part++ {
				for a := left.Writers.Start; a < left.Writers.End; a++ {
					for b := right.Writers.Start; b < right.Writers.End; b++ {
						met[[3]int{part, a, b}]++
					}
				}
			}
		}
		for pair, n := range met {
			if n != 1 || len(met) != parts*writers*writers {
				t.Fatalf("%d pairs meet, %v of them %d times, in %+v", len(met), pair, n, tasks)
			}
		}
	}
	if shared == 0 {
		t.Error("no hot partition was shared out")
	}
}
