package gomrtest_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/format/avro"
	"github.com/gomr-project/gomr/format/parquet"
	"github.com/gomr-project/gomr/gomrtest"
	"github.com/gomr-project/gomr/writable"
)

type task = gomr.Task[string, int32]

func words(t *task, _ int64, line string) error {
	for word := range gomr.Fields(line) {
		t.Emit(word, 1)
	}
	return nil
}

func sum(t *task, word string, counts *gomr.Values[string, int32]) error {
	var total int32
	for n := range counts.All() {
		total += n
	}
	t.Emit(word, total)
	return nil
}

// count is no combiner: it counts its own output as 1.
func count(t *task, word string, counts *gomr.Values[string, int32]) error {
	t.Emit(word, int32(len(slices.Collect(counts.All()))))
	return nil
}

var job = gomr.Define("flawed", func(_ *conf.Config, flaw string) (*gomr.Job, error) {
	m, r := gomr.Map(format.Text{}, words, "in"), gomr.Reduce(sum, nil)
	switch flaw {
	case "combiner":
		r.Combine = count
	case "one split": // it skips a header in every split
		m = gomr.MapTask(format.Text{}, func(t *task, lines *gomr.Records[int64, string]) error {
			lines.Next()
			for _, line := range lines.All() {
				t.Emit(line, 1)
			}
			return nil
		}, "in")
	case "one reducer": // it counts keys
		r = gomr.ReduceTask(func(t *task, groups *gomr.Groups[string, int32]) error {
			var n int32
			for range groups.All() {
				n++
			}
			t.Emit("keys", n)
			return nil
		}, nil)
	}
	return gomr.NewJob(m, r, "out"), nil
})

var files = gomrtest.Files{"in": "a b a\nb c\na\nc a\n"}

// A spy is a test that notes its failure.
type spy struct {
	testing.TB
	failure string
}

func (s *spy) Fatalf(format string, args ...any) {
	s.failure = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func TestRunFindsWrongAssumptions(t *testing.T) {
	for flaw, want := range map[string]string{
		"none":        "",
		"combiner":    "on its own output",
		"one split":   "several splits",
		"one reducer": "3 reducers",
	} {
		s, done := &spy{TB: t}, make(chan struct{})
		go func() {
			defer close(done)
			gomrtest.Run(s, job, flaw, files)
		}()
		<-done
		if !strings.Contains(s.failure, want) || want == "" && s.failure != "" {
			t.Errorf("flaw %s: got %q, want %q", flaw, s.failure, want)
		}
	}
	one := gomrtest.Run(t, job, "one reducer", files, "mapreduce.job.reduces=1")
	if got := one.Files; got["out/part-r-00000"] != "keys\t3\n" || len(got) != 1 {
		t.Errorf("got %q", got)
	}
}

func TestFunctions(t *testing.T) {
	type pairs = []gomrtest.Pair[string, int32]
	if got := gomrtest.Map(t, words, 0, "b a"); !slices.Equal(got, pairs{{"b", 1}, {"a", 1}}) {
		t.Errorf("Map gave %v", got)
	}
	if got := gomrtest.Reduce(t, sum, "a", []int32{1, 2}); !slices.Equal(got, pairs{{"a", 3}}) {
		t.Errorf("Reduce gave %v", got)
	}
}

type sale struct {
	Shop  string
	Cents int64
}

// Each output has a random sync mark or statistics, so only its records can be compared.
var convert = gomr.Define("convert", func(_ *conf.Config, to string) (*gomr.Job, error) {
	outputs := map[string]format.Output[writable.Null, sale]{
		"avro": avro.Output[sale]{}, "parquet": parquet.Output[sale]{},
		"sequence": format.SequenceFileOutput[writable.Null, sale]{},
	}
	return gomr.NewJob(gomr.Map(parquet.Input[sale]{}, func(t *gomr.Task[string, sale], _ writable.Null, s sale) error {
		t.Emit(s.Shop, s)
		return nil
	}, "in"), gomr.Reduce(func(t *gomr.Task[writable.Null, sale], _ string, sales *gomr.Values[string, sale]) error {
		for s := range sales.All() {
			t.Emit(writable.Null{}, s)
		}
		return nil
	}, outputs[to]), "out"), nil
})

func TestBinaryFiles(t *testing.T) {
	want := []gomrtest.Pair[writable.Null, sale]{{Value: sale{"a", 1}}, {Value: sale{"b", 2}}, {Value: sale{"c", 3}}}
	files := gomrtest.Files{"in": gomrtest.Write(t, parquet.Output[sale]{}, want)}
	for name, in := range map[string]format.Input[writable.Null, sale]{
		"avro": avro.Input[sale]{}, "parquet": parquet.Input[sale]{}, "sequence": format.SequenceFile[writable.Null, sale]{},
	} {
		if got := gomrtest.Read(t, in, gomrtest.Run(t, convert, name, files).Files, "out"); !slices.Equal(got, want) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
