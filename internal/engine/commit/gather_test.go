package commit

import (
	"testing"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/task"
)

// Making a part may be costly or visible, so it is done once, however often the output is named.
func TestAHiddenCommitterIsDrawnOutOnce(t *testing.T) {
	parts := 0
	touch := func(*task.Env, string) error {
		parts++
		return nil
	}
	j := &Job{outputs: []Output{{Touch: touch}}, searched: map[int]bool{}}
	if err := j.gather(task.New(t.Context(), nil, fsys.New(nil)), []int{0, 0, 1}); err != nil || parts != 1 {
		t.Errorf("%d parts were made; error %v", parts, err)
	}
}
