package gomr_test

import (
	"io"
	"strconv"
	"testing"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// repeated is an input of that many records, and its reader.
type repeated int

func (repeated) Splits(*task.Env, []string) ([]split.Split, error) {
	return make([]split.Split, 1), nil
}
func (r repeated) Open(*task.Env, split.Split) (format.Reader[int, string], error) { return &r, nil }
func (repeated) Progress() float64                                                 { return 0 }
func (repeated) Close() error                                                      { return nil }

var someWords = func() (words []string) {
	for i := range 1000 {
		words = append(words, strconv.Itoa(i*i))
	}
	return words
}()

func (r *repeated) Read() (int, string, error) {
	*r--
	if *r < 0 {
		return 0, "", io.EOF
	}
	return int(*r), someWords[int(*r)%len(someWords)], nil
}

// hotPaths are whole jobs, from Read to Write, by the way that they take through the engine.
var hotPaths = map[string]func(*gomr.Reducer[string, int64]){
	"fold":    func(r *gomr.Reducer[string, int64]) { r.Fold = func(a, b int64) int64 { return a + b } },
	"combine": func(r *gomr.Reducer[string, int64]) { r.Combine = total },
	"group":   func(*gomr.Reducer[string, int64]) {},
	"sort":    func(r *gomr.Reducer[string, int64]) { r.Partition = func(string, int64, int) int { return 1 } },
}

func total(t *gomr.Task[string, int64], word string, values *gomr.Values[string, int64]) error {
	var sum int64
	for n := range values.All() {
		sum += n
	}
	t.Emit(word, sum)
	return nil
}

func runRecords(t testing.TB, n int, change func(*gomr.Reducer[string, int64])) {
	job := define(func(bool) *gomr.Job {
		r := gomr.Reduce(total, format.Discard[string, int64]{})
		change(r)
		return gomr.NewJob(gomr.Map(repeated(n), func(t *gomr.Task[string, int64], i int, line string) error {
			for word := range gomr.Fields(line) {
				t.Emit(word, int64(i))
			}
			return nil
		}), r, "")
	})
	if _, err := job.Run(t.Context(), client("gomr.local.in-process=true", "mapreduce.job.reduces=2"), true); err != nil {
		t.Fatal(err)
	}
}

func BenchmarkRecord(b *testing.B) {
	for name, change := range hotPaths {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			runRecords(b, b.N, change)
		})
	}
}

func TestRecordsAllocateNothing(t *testing.T) {
	const records = 500_000
	for name, change := range hotPaths {
		if n := testing.AllocsPerRun(1, func() { runRecords(t, records, change) }); n > records/20 {
			t.Errorf("%s: %.0f allocations for %d records", name, n, records)
		}
	}
}
