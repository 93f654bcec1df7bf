package record

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/gomr-project/gomr/internal/engine/sorter"
	"github.com/gomr-project/gomr/internal/engine/tally"
	"github.com/gomr-project/gomr/task"
)

// A loopback is a task that merges what it has collected.
type loopback struct {
	env       *task.Env
	tally     tally.Tally
	sorting   sorter.Config
	collector *sorter.Collector
}

func (l *loopback) Env() *task.Env      { return l.env }
func (l *loopback) Tally() *tally.Tally { return &l.tally }

func (l *loopback) Collect(_ int, compare func(a, b string) int, o sorter.Options) *sorter.Collector {
	l.sorting.Compare, o.Parts = compare, 1
	l.collector = sorter.NewCollector(&l.sorting, o)
	return l.collector
}

func (l *loopback) Merge(_, part int, _ func(a, b string) int) (*sorter.Merger, error) {
	files, err := l.collector.Finish()
	if err != nil {
		return nil, err
	}
	return sorter.Merge(&l.sorting, files, part)
}

// shuffled passes three records through s, and returns the groups and how many bytes were counted.
func shuffled(t *testing.T, s textShuffle) (groups string, size int64) {
	l := &loopback{env: task.New(t.Context(), nil, nil)}
	l.sorting = sorter.Config{Disk: sorter.Dir(t.Context(), t.TempDir()), Memory: 1 << 20, Width: 4}
	c := NewCollector(l, &s, Target{Parts: 1, Passes: 1})
	defer l.collector.Release()
	defer c.Release()
	for i, key := range []string{"be", "at", "be"} {
		c.Emit(key, int32(i+1))
	}
	c.EndSplit()
	c.Flush()
	g, err := NewGroups(l, &s, 0, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer g.merger.Close()
	for key, values, ok := g.Next(); ok; key, values, ok = g.Next() {
		groups += fmt.Sprint(key, slices.Collect(values.All()))
	}
	return groups, l.tally.MapBytes.Value()
}

func TestEveryCollectorGivesTheSameRecordsAndSizes(t *testing.T) {
	sum := func(a, b int32) int32 { return a + b }
	for name, plain := range everyMode {
		folded, combined := plain, plain
		folded.Fold, combined.Combine = sum, FoldGroups[string](sum)
		for i, s := range []textShuffle{plain, folded, combined} {
			want := []string{"at[2]be[1 3]", "at[2]be[4]", "at[2]be[4]"}[i]
			if got, size := shuffled(t, s); got != want || size != 3*7 { // a Text of two letters and an IntWritable take 7
				t.Errorf("%s %d: got %s and %d bytes, want %s", name, i, got, size, want)
			}
		}
	}
}

func TestOnlyNumbersHaveAFixedFoldedSize(t *testing.T) {
	type numbers struct {
		A int32
		B float64
	}
	type mixed struct {
		A int64
		B string
	}
	for typ, want := range map[reflect.Type]int{reflect.TypeFor[numbers](): 12, reflect.TypeFor[mixed](): -1} {
		if got := foldedSize(typ); got != want {
			t.Errorf("%v: got %d, want %d", typ, got, want)
		}
	}
}

// The planner refuses such a job by its lack of inputs.
func TestAMissingMapperHasNoInputs(t *testing.T) {
	if got := (*Mapper[string, int32])(nil).Inputs(); got != nil {
		t.Errorf("got %v", got)
	}
}
