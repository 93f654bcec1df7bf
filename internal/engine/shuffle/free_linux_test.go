package shuffle

import (
	"testing"

	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/sorter"
)

func TestDiscardSparesOtherPartitions(t *testing.T) {
	r := newRig(t)
	source := r.publish(0, 0)
	Discard(t.Context(), []string{t.TempDir(), r.dir}, []int{0, 2, 99})
	file, err := find([]string{r.dir}, fileID(job, source.Attempt, 7, 0), plan.Range{End: 3})
	if err != nil {
		t.Fatal(err)
	}
	for part, want := range []bool{false, true, false} {
		readable := false
		if m, err := sorter.Merge(r.sort, []sorter.File{file}, part); err == nil {
			_, _, readable = m.Next()
			m.Close()
		}
		if readable != want {
			t.Errorf("partition %d: readable is %v", part, readable)
		}
	}
}
