package flow_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/flow"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/files/memfs"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

type (
	numbers = gomr.Task[int64, int64]
	values  = gomr.Values[int64, int64]
)

func parse(t *numbers, key, value string) error {
	k, keyErr := strconv.ParseInt(key, 10, 64)
	v, valueErr := strconv.ParseInt(value, 10, 64)
	t.Emit(k, v)
	return errors.Join(keyErr, valueErr)
}

// run runs a flow in memory, and returns the files afterwards and the job's page.
func run[P any](
	t *testing.T, def *gomr.Def[P], params P, files map[string]string, settings ...string,
) (after map[string]string, page string, err error) {
	disk, c := memfs.New(), conf.New()
	defer disk.Discard()
	defaults := []string{
		"fs.defaultFS=" + disk.URI(), "gomr.local.in-process=true", "gomr.local.workers=2", "mapreduce.task.io.sort.mb=1",
		"mapreduce.map.maxattempts=1", "mapreduce.reduce.maxattempts=1",
	}
	for _, s := range append(defaults, settings...) {
		key, value, _ := strings.Cut(s, "=")
		c.Set(key, value)
	}
	for name, data := range files {
		if err := fsys.New(c).WriteFile(t.Context(), name, []byte(data)); err != nil {
			t.Fatal(err)
		}
	}
	r, err := def.Start(t.Context(), &gomr.Client{Conf: c}, params)
	if err != nil {
		return disk.Files(), "", err
	}
	_, err = r.Wait(t.Context())
	var b strings.Builder
	err = errors.Join(err, r.WriteReport(&b))
	return disk.Files(), b.String(), err
}

// folder returns a folder's files joined, in the order of their names.
func folder(files map[string]string, dir string) string {
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if strings.HasPrefix(name, "/"+dir+"/") {
			b.WriteString(files[name])
		}
	}
	return b.String()
}

var defined int

// define returns a flow of the records in the folder "in".
func define(build func(f *flow.Flow, in data)) *gomr.Def[bool] {
	defined++
	return flow.Define(fmt.Sprint("test ", defined), func(f *flow.Flow, _ bool) error {
		build(f, flow.Read(f, format.KeyValueText{}, parse, "in"))
		return nil
	})
}

// input returns ten files of the records key(i), i.
func input(n int, key func(int) int) map[string]string {
	files := map[string]string{}
	for part := range 10 {
		var text []byte
		for i := part * n / 10; i < (part+1)*n/10; i++ {
			text = fmt.Appendf(text, "%d\t%d\n", key(i), i)
		}
		files[fmt.Sprint("in/", part)] = string(text)
	}
	return files
}

func TestSortOrdersAcrossFiles(t *testing.T) {
	const n = 20_000
	sorted := define(func(_ *flow.Flow, in data) {
		flow.Sort(in, func(k *writable.Key, key, _ int64) { k.Int64Desc(key) }).Write(nil, "out")
	})
	got, _, err := run(t, sorted, true, input(n, func(i int) int { return i * 7919 % 1000 }), "gomr.flow.task.bytes=50000")
	var want []pair
	for i := range int64(n) {
		want = append(want, pair{i * 7919 % 1000, i})
	}
	slices.SortStableFunc(want, func(a, b pair) int { return int(b.Key - a.Key) })
	if err != nil || folder(got, "out") != strings.Join(text(want), "") {
		t.Fatalf("the records are not in order; %v", err)
	}
	for name, part := range got {
		if strings.HasPrefix(name, "/out/") && strings.Count(part, "\n") > n/4 {
			t.Errorf("%s has %d of the %d records", name, strings.Count(part, "\n"), n)
		}
	}
}

func TestValuesKeepTheOrderOfTheInput(t *testing.T) {
	def := define(func(f *flow.Flow, in data) {
		late := flow.Read(f, format.KeyValueText{}, parse, "late")
		flow.Reduce(in.Union(flow.Fold(late, flow.Sum)), func(t *gomr.Task[int64, bool], key int64, vs *values) error {
			t.Emit(key, slices.IsSorted(slices.Collect(vs.All())))
			return nil
		}).Write(nil, "out")
	})
	files := input(1000, func(int) int { return 1 })
	files["late"] = "1\t5000\n"
	if got, _, err := run(t, def, true, files, "gomr.map.task.bytes=1"); err != nil || folder(got, "out") != "1\ttrue\n" {
		t.Errorf("got %q, %v", folder(got, "out"), err)
	}
}

// The hot key's values on the left do not fit in the memory for holding them.
func TestHotKeyIsCutUp(t *testing.T) {
	const n = 100_000
	for _, c := range []struct{ taskBytes, note string }{{"100000", "cut up among"}, {"1g", "tasks is 1,"}} {
		def := define(func(f *flow.Flow, in data) {
			rates := flow.Read(f, format.KeyValueText{}, parse, "rates")
			products := flow.Join(in, rates, func(t *numbers, _, a, b int64) error {
				t.Emit(b, a)
				return nil
			})
			flow.Fold(products, flow.Sum).Write(nil, "out")
		})
		files := input(n, func(int) int { return 7 })
		files["rates"] = "7\t1\n7\t2\n8\t3\n"
		got, page, err := run(t, def, true, files,
			"gomr.flow.broadcast.bytes=0", "gomr.map.task.bytes=1", "gomr.flow.task.bytes="+c.taskBytes)
		lines := slices.Sorted(strings.Lines(folder(got, "out")))
		if want := text([]pair{{1, n * (n - 1) / 2}, {2, n * (n - 1) / 2}}); err != nil || !slices.Equal(lines, want) {
			t.Errorf("got %q, %v", lines, err)
		}
		if !strings.Contains(page, c.note) {
			t.Errorf("the page does not say %q", c.note)
		}
	}
}

func TestSmallSideIsBroadcast(t *testing.T) {
	def := define(func(f *flow.Flow, in data) {
		flow.SemiJoin(in, flow.Read(f, format.KeyValueText{}, parse, "wanted")).Write(nil, "out")
	})
	files := input(1000, func(i int) int { return i })
	files["wanted"] = "3\t0\n3\t0\n"
	got, page, err := run(t, def, true, files)
	if err != nil || folder(got, "out") != "3\t3\n" || !strings.Contains(page, "broadcasts its right side") {
		t.Errorf("got %q, %v", folder(got, "out"), err)
	}
}

func TestCollectionIsComputedOnceAndStepsShareNoValue(t *testing.T) {
	var mu sync.Mutex
	calls := 0
	def := define(func(_ *flow.Flow, in data) {
		lists := flow.Map(in, func(t *gomr.Task[int64, []int64], key, value int64) error {
			mu.Lock()
			defer mu.Unlock()
			calls++
			t.Emit(key, []int64{value})
			return nil
		})
		ones := flow.Map(lists, func(t *numbers, _ int64, list []int64) error {
			list[0] = -1
			t.Emit(0, 1)
			return nil
		})
		spoilt := flow.Fold(ones, flow.Sum)
		flow.Lookup(lists, spoilt, func(t *numbers, key int64, list []int64, count *flow.Table[int64, int64]) error {
			n, _ := count.Get(0)
			t.Emit(key, list[0]*n)
			return nil
		}).Write(nil, "out")
	})
	got, _, err := run(t, def, true, map[string]string{"in": "1\t2\n3\t4\n"})
	if err != nil || folder(got, "out") != "1\t4\n3\t8\n" || calls != 2 {
		t.Errorf("got %q, %v, after %d calls", folder(got, "out"), err, calls)
	}
}

func halving(in data, each func(*task.Env) error) data {
	return in.Iterate(100, flow.Until("test", "odd"), func(last data) data {
		return flow.Reduce(last, func(t *numbers, key int64, vs *values) error {
			v, _ := vs.Next()
			if v > 1 {
				t.Counter("test", "odd").Add(1)
			}
			t.Emit(key, (v+1)/2)
			return each(t.Env)
		})
	})
}

// Every round's output is freed, and then all that is left is lost, so the loop
// must be rebuilt from its first stage.
func TestLoopEndsByItsCounterAndIsRebuilt(t *testing.T) {
	scratch, rounds, most := t.TempDir(), 0, 0
	def := define(func(_ *flow.Flow, in data) {
		halving(in, func(*task.Env) error {
			rounds++
			files, _ := filepath.Glob(scratch + "/*/output/*")
			most = max(most, len(files))
			if rounds == 9 {
				for _, name := range files {
					os.RemoveAll(name)
				}
				return errors.New("the node is lost")
			}
			return nil
		}).Write(nil, "out")
	})
	got, page, err := run(t, def, true, map[string]string{"in": "1\t1024\n"},
		"gomr.local.dir="+scratch, "mapreduce.reduce.maxattempts=2", "gomr.local.workers=2")
	if err != nil || folder(got, "out") != "1\t1\n" || rounds != 11+9 {
		t.Errorf("got %q, %v, after %d rounds", folder(got, "out"), err, rounds)
	}
	if !strings.Contains(page, "round 11") || strings.Contains(page, "round 12") || most > 8 {
		t.Errorf("the loop did not have 11 rounds, or kept %d files", most)
	}
}

func TestFailureNamesTheStageAndTheLine(t *testing.T) {
	for want, build := range map[string]func(data) data{
		`stage \d \(fold, map, write\).*\n +cause: +flow_test.go:\d+: no\n +input: +key "1"`: func(in data) data {
			return flow.Map(flow.Fold(in, flow.Sum), func(*numbers, int64, int64) error { return errors.New("no") })
		},
		`stage 1 \(read in, filter, write\).*\n +cause: +panic: .*divide by zero\n` +
			` +input: .*/in, record at byte 0\n +at: +flow_test\.`: func(in data) data {
			return in.Filter(func(key, _ int64) bool { return 1/(key-1) > 0 })
		},
		`flow_test.go:\d+: .* has the key 1 twice`: func(in data) data {
			return flow.Lookup(in, in.Union(in), func(*numbers, int64, int64, *flow.Table[int64, int64]) error { return nil })
		},
	} {
		def := define(func(_ *flow.Flow, in data) {
			flow.Fold(in, flow.Sum).Write(nil, "first")
			build(in).Write(nil, "out")
		})
		got, _, err := run(t, def, true, map[string]string{"in": "1\t2\n"})
		if !regexp.MustCompile(want).MatchString(fmt.Sprint(err)) || len(got) != 1 {
			t.Errorf("got %v\nwant %s, and no files but the input: %v", err, want, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	type opaque struct{ hidden func() }
	makeOpaque := func(in data) flow.Data[int64, opaque] {
		return flow.Map(in, func(t *gomr.Task[int64, opaque], key, _ int64) error {
			t.Emit(key, opaque{hidden: nil})
			return nil
		})
	}
	same := func(d data) data { return d }
	for want, build := range map[string]func(*flow.Flow, data){
		"cannot be shuffled": func(_ *flow.Flow, in data) { flow.Distinct(makeOpaque(in)) },
		"must be kept between stages": func(_ *flow.Flow, in data) {
			makeOpaque(in).Iterate(2, nil, func(d flow.Data[int64, opaque]) flow.Data[int64, opaque] { return d })
		},
		"in one place": func(_ *flow.Flow, in data) {
			in.Write(nil, "out")
			in.Write(nil, "out/inner")
		},
		"name an output folder": func(_ *flow.Flow, in data) { in.Write(nil, "") },
		"no cycles": func(_ *flow.Flow, in data) {
			var later data
			in.Union(later)
		},
		"inside another": func(_ *flow.Flow, in data) {
			in.Iterate(2, nil, func(d data) data { return d.Iterate(2, nil, same) })
		},
		"outside its loop": func(_ *flow.Flow, in data) {
			var inner data
			in.Iterate(2, nil, func(d data) data {
				inner = d
				return d
			})
			inner.Write(nil, "out")
		},
		"a loop cannot write": func(_ *flow.Flow, in data) {
			in.Iterate(2, nil, func(d data) data {
				d.Write(nil, "out")
				return d
			})
		},
		"no input paths": func(f *flow.Flow, _ data) { flow.Read(f, format.KeyValueText{}, parse) },
		"cannot keep -1": func(_ *flow.Flow, in data) { flow.Top(in, -1, descending) },
	} {
		_, _, err := run(t, define(build), true, map[string]string{"in": ""})
		if !regexp.MustCompile(`flow_test.go:\d+: .*`+want).MatchString(fmt.Sprint(err)) ||
			errors.As(err, new(*gomr.JobError)) {
			t.Errorf("got %v, want %q before the flow starts", err, want)
		}
	}
}

func TestExplainRunsNothing(t *testing.T) {
	def := define(func(f *flow.Flow, in data) {
		f.Prepare = func(*task.Env) error { return fs.ErrInvalid }
		halving(in, nil).Write(nil, "out")
	})
	if got, _, err := run(t, def, true, map[string]string{"in": "1\t2\n"}, "gomr.explain=true"); len(got) != 1 ||
		!errors.Is(err, gomr.ErrExplained) {
		t.Errorf("got %v and %v", got, err)
	}
}

func TestAStepMayChangeItsRecord(t *testing.T) {
	grow := func(t *numbers, key int64, list []int64) error {
		list[0]++
		t.Emit(key, list[0])
		return nil
	}
	type lists = flow.Data[int64, []int64]
	for name, step := range map[string]func(lists, data) data{
		"map": func(d lists, _ data) data { return flow.Map(d, grow) },
		"lookup": func(d lists, in data) data {
			return flow.Lookup(d, in, func(t *numbers, key int64, list []int64, _ *flow.Table[int64, int64]) error {
				return grow(t, key, list)
			})
		},
		"left join": func(d lists, in data) data {
			return flow.LeftJoin(d, in, func(t *numbers, key int64, list []int64, _ *int64) error { return grow(t, key, list) })
		},
	} {
		def := define(func(f *flow.Flow, in data) {
			twice := flow.Read(f, format.Text{}, func(t *gomr.Task[int64, []int64], _ int64, _ string) error {
				list := []int64{5}
				t.Emit(7, list)
				t.Emit(7, list)
				return nil
			}, "in")
			step(twice, in).Write(nil, "out")
		})
		files, _, err := run(t, def, true, map[string]string{"in/a": "1\t1\n"})
		if got := folder(files, "out"); got != "7\t6\n7\t6\n" || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}
