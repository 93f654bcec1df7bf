package sorter

import (
	"strconv"
	"testing"
)

// Progress is that of the records that the caller has had, and not of those that are merged ahead.
func TestProgressOfAMergeThatRunsAhead(t *testing.T) {
	c := &Config{Disk: Dir(t.Context(), t.TempDir()), Memory: 1 << 20, Width: 4}
	col := NewCollector(c, Options{Parts: 1})
	defer col.Release()
	for i := range 100 {
		col.Add(0, strconv.Itoa(i), "value")
	}
	files, err := col.Finish()
	if err != nil {
		t.Fatal(err)
	}
	m, err := Merge(c, files, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	m.RunAhead()
	for range m.ahead.full { // it is closed once all is merged
	}
	if got := m.Progress(); got != 0 {
		t.Errorf("the progress is %v before the first record", got)
	}
}
