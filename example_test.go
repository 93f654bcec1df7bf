package gomr_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/writable"
)

// workspace returns the paths of a job on a new file that holds text.
func workspace(text string) (p gomr.Paths, remove func()) {
	dir, err := os.MkdirTemp("", "example")
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "in"), []byte(text), 0o666)
	}
	if err != nil {
		log.Fatal(err)
	}
	return gomr.Paths{In: []string{filepath.Join(dir, "in")}, Out: filepath.Join(dir, "out")}, func() { os.RemoveAll(dir) }
}

func runAndPrint(job *gomr.Def[gomr.Paths], text string) {
	paths, remove := workspace(text)
	defer remove()
	if _, err := job.Run(context.Background(), &gomr.Client{Conf: conf.New()}, paths); err != nil {
		log.Fatal(err)
	}
	out, _ := os.ReadFile(filepath.Join(paths.Out, "part-r-00000"))
	fmt.Printf("%s", out)
}

var wordCount = gomr.Define("example word count", func(_ *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	words := gomr.Map(format.Text{}, func(t *gomr.Task[string, int32], _ int64, line string) error {
		for word := range gomr.Fields(line) {
			t.Emit(word, 1)
		}
		return nil
	}, p.In...)
	sum := gomr.Reduce(func(t *gomr.Task[string, int32], word string, counts *gomr.Values[string, int32]) error {
		var total int32
		for n := range counts.All() {
			total += n
		}
		t.Emit(word, total)
		return nil
	}, nil)
	sum.Fold = func(a, b int32) int32 { return a + b }
	return gomr.NewJob(words, sum, p.Out), nil
})

func Example() {
	runAndPrint(wordCount, "to be or\nnot to be\n")
	// Output:
	// be	2
	// not	1
	// or	1
	// to	2
}

// A struct sorts by its fields in order, so readings come by station and then by year.
type reading struct {
	Station string
	Year    int32
}

var yearsByStation = gomr.Define("example secondary sort", func(_ *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	parse := gomr.Map(format.KeyValueText{}, func(t *gomr.Task[reading, writable.Null], station, year string) error {
		n, err := strconv.ParseInt(year, 10, 32)
		t.Emit(reading{station, int32(n)}, writable.Null{})
		return err
	}, p.In...)
	list := gomr.Reduce(func(
		t *gomr.Task[string, string], first reading, values *gomr.Values[reading, writable.Null],
	) error {
		var years []int32
		for r := range values.Pairs() {
			years = append(years, r.Year)
		}
		t.Emit(first.Station, fmt.Sprint(years))
		return nil
	}, nil)
	list.SameGroup = func(a, b reading) bool { return a.Station == b.Station }
	list.Partition = func(r reading, _ writable.Null, n int) int {
		return gomr.HashPartition(writable.HashBytes(r.Station), n)
	}
	return gomr.NewJob(parse, list, p.Out), nil
})

func ExampleReducer_secondarySort() {
	runAndPrint(yearsByStation, "oslo\t1990\nlima\t2001\noslo\t1987\n")
	// Output:
	// lima	[2001]
	// oslo	[1987 1990]
}

var halve = gomr.Define("example halve", func(_ *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	return gomr.NewMapJob(gomr.Map(format.Text{}, func(t *gomr.Task[int, writable.Null], _ int64, line string) error {
		n, err := strconv.Atoi(line)
		if n%2 == 0 {
			n /= 2
			t.Counter("halve", "changed").Add(1)
		}
		t.Emit(n, writable.Null{})
		return err
	}, p.In...), nil, p.Out), nil
})

// A driver repeats a job until a counter settles.
func ExampleDef_Run() {
	paths, remove := workspace("12\n40\n")
	defer remove()
	for round, changed := 1, int64(1); changed > 0; round++ {
		result, err := halve.Run(context.Background(), &gomr.Client{Conf: conf.New()}, paths)
		if err != nil {
			log.Fatal(err)
		}
		changed = result.Counters.Get("halve", "changed")
		fmt.Println("round", round, "changed", changed)
		paths = gomr.Paths{In: []string{paths.Out}, Out: paths.Out + "+"}
	}
	// Output:
	// round 1 changed 2
	// round 2 changed 2
	// round 3 changed 1
	// round 4 changed 0
}

// A service starts a job, and looks in on it.
func ExampleDef_Start() {
	paths, remove := workspace("to be\n")
	defer remove()
	run, err := wordCount.Start(context.Background(), &gomr.Client{Conf: conf.New()}, paths)
	if err != nil {
		log.Fatal(err)
	}
	<-run.Done()
	status := run.Status()
	fmt.Println(status.State, status.Maps.Done, status.Progress)
	// Output: succeeded 1 1
}
