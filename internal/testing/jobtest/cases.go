package jobtest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

type (
	emitter  = func(output string, columns ...any)
	numbers  = gomr.Task[string, int64]
	reducer  = gomr.Reducer[string, int64]
	buildJob = func(c *conf.Config, dir, out string) (*gomr.Job, error)
)

// byKey yields each key's numbers in the order of the input, keys sorted.
func byKey(yield func(string, []int64) bool) {
	groups := map[string][]int64{}
	for _, r := range rows {
		groups[r.Key] = append(groups[r.Key], r.N)
	}
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		if !yield(key, groups[key]) {
			return
		}
	}
}

func total(ns []int64) (sum int64) {
	for _, n := range ns {
		sum += n
	}
	return sum
}

func plain(t *numbers, r row) { t.Emit(r.Key, r.N) }

func sum(t *numbers, key string, values *gomr.Values[string, int64]) error {
	t.Emit(key, total(slices.Collect(values.All())))
	return nil
}

func add(a, b int64) int64 { return a + b }

// sums is the job that adds up each key's numbers, with a change to its Reducer.
func sums(change func(*reducer) error) buildJob {
	return func(_ *conf.Config, dir, out string) (*gomr.Job, error) {
		r := gomr.Reduce(sum, nil)
		return gomr.NewJob(lines(dir, plain), r, out), change(r)
	}
}

func wantSums(emit emitter) {
	for key, ns := range byKey {
		emit("part", key, total(ns))
	}
}

// wantLists is each key's numbers in the order of the input.
func wantLists(emit emitter) {
	for key, ns := range byKey {
		emit("part", key, ns)
	}
}

func list[K any](t *gomr.Task[string, string], key string, values *gomr.Values[K, int64]) {
	t.Emit(key, fmt.Sprint(slices.Collect(values.All())))
}

// backwards is a Writable with its own encoding, order, hash and text.
type backwards struct{ key string }

func (b *backwards) EncodeWritable(e *writable.Encoder) { e.UTF(b.key) }
func (b *backwards) DecodeWritable(d *writable.Decoder) { b.key = d.UTF() }
func (b *backwards) Compare(other backwards) int        { return strings.Compare(other.key, b.key) }
func (b *backwards) HashCode() int32                    { return 0 }
func (b *backwards) String() string                     { return b.key }

var (
	negatives = gomr.Named[string, int64]("negative", nil)
	sections  = gomr.Named[string, int64]("sections", nil)
)

// Cases is the table.
var Cases = []Case{
	{Name: "fold", want: wantSums, build: sums(func(r *reducer) error { r.Fold = add; return nil })},
	{Name: "combine", want: wantSums, build: sums(func(r *reducer) error { r.Combine = sum; return nil })},
	{Name: "combine task and binary partitioner", want: wantSums, build: sums(func(r *reducer) error {
		r.Partition = gomr.BinaryPartitioner[string, int64](0, -2)
		r.CombineTask = func(t *numbers, groups *gomr.Groups[string, int64]) error {
			var held []row
			for key, values := range groups.All() {
				held = append(held, row{key, total(slices.Collect(values.All()))})
			}
			for _, r := range slices.Backward(held) { // in any order
				plain(t, r)
			}
			return nil
		}
		return nil
	})},
	{Name: "key fields", want: wantSums, build: sums(func(r *reducer) error {
		var partErr, orderErr error
		r.Partition, partErr = gomr.KeyFieldPartitioner[int64]("-k1,1", ".")
		r.SortKey, orderErr = gomr.KeyFieldOrder("-k1,1r -k2", ".")
		r.Fold = add
		return cmp.Or(partErr, orderErr)
	})},
	{
		Name:          "total order",
		FollowsSplits: true,
		ordered:       true,
		want:          wantSums,
		build:         sums(func(r *reducer) error { r.TotalOrder = &gomr.Sampling{Samples: 500}; return nil }),
	},
	{Name: "in-mapper combining", want: wantLists, build: func(_ *conf.Config, dir, out string) (*gomr.Job, error) {
		scratch := make([]int64, 1) // Emit must copy it
		m := lines(dir, func(t *gomr.Task[string, []int64], r row) { scratch[0] = r.N; t.Emit(r.Key, scratch) })
		return gomr.NewJob(gomr.InMapper(m, func(a, b []int64) []int64 { return append(a, b...) }),
			gomr.Reduce(func(t *gomr.Task[string, string], key string, values *gomr.Values[string, []int64]) error {
				t.Emit(key, fmt.Sprint(slices.Concat(slices.Collect(values.All())...)))
				return nil
			}, nil), out), nil
	}},
	{Name: "order of values", want: wantLists, build: func(_ *conf.Config, dir, out string) (*gomr.Job, error) {
		return gomr.NewJob(lines(dir, plain),
			gomr.Reduce(func(t *gomr.Task[string, string], key string, values *gomr.Values[string, int64]) error {
				list(t, key, values)
				return nil
			}, nil), out), nil
	}},
	{
		Name: "own Writable", ordered: true,
		build: func(_ *conf.Config, dir, out string) (*gomr.Job, error) {
			return gomr.NewJob(lines(dir, func(t *gomr.Task[backwards, int64], r row) { t.Emit(backwards{r.Key}, r.N) }),
				gomr.Reduce(func(t *gomr.Task[string, string], key backwards, values *gomr.Values[backwards, int64]) error {
					list(t, key.key, values)
					return nil
				}, nil), out), nil
		},
		want: func(emit emitter) {
			groups := maps.Collect(byKey)
			for _, key := range slices.Backward(slices.Sorted(maps.Keys(groups))) {
				emit("part", key, groups[key])
			}
		},
	},
	{
		Name: "secondary sort",
		build: func(_ *conf.Config, dir, out string) (*gomr.Job, error) {
			r := gomr.Reduce(func(t *gomr.Task[string, string], first row, values *gomr.Values[row, writable.Null]) error {
				var top []int64
				for key := range values.Pairs() {
					if top = append(top, key.N); len(top) == 3 {
						break // the rest are skipped
					}
				}
				t.Emit(first.Key, fmt.Sprint(top))
				return nil
			}, nil)
			r.SortKey = func(k *writable.Key, r row) { k.Text(r.Key); k.Int64Desc(r.N) }
			r.SameGroup = func(a, b row) bool { return a.Key == b.Key }
			r.Partition = func(r row, _ writable.Null, n int) int { return gomr.HashPartition(writable.HashBytes(r.Key), n) }
			return gomr.NewJob(lines(dir, func(t *gomr.Task[row, writable.Null], r row) {
				t.Emit(r, writable.Null{})
			}), r, out), nil
		},
		want: func(emit emitter) {
			for key, ns := range byKey {
				slices.SortFunc(ns, func(a, b int64) int { return cmp.Compare(b, a) })
				emit("part", key, ns[:min(3, len(ns))])
			}
		},
	},
	{
		Name: "reduce-side join",
		build: func(_ *conf.Config, dir, out string) (*gomr.Job, error) {
			names := gomr.Map(format.KeyValueText{}, func(t *gomr.Task[string, row], key, name string) error {
				t.Emit(key, row{Key: name})
				return nil
			}, fsys.Join(dir, "names"))
			join := gomr.Reduce(func(t *numbers, _ string, values *gomr.Values[string, row]) error {
				if name, _ := values.Next(); name.Key != "" { // the first mapper's values come first
					for r := range values.All() {
						t.Emit(name.Key, r.N)
					}
				}
				return nil
			}, nil)
			return gomr.NewJob(gomr.Union(names, lines(dir, func(t *gomr.Task[string, row], r row) {
				t.Emit(r.Key, row{N: r.N})
			})), join, out), nil
		},
		want: func(emit emitter) {
			for _, r := range rows {
				if name := map[string]string{"a.0": "zero", "b.é1": "one"}[r.Key]; name != "" {
					emit("part", name, r.N)
				}
			}
		},
	},
	{
		Name: "map-side join",
		build: func(_ *conf.Config, dir, out string) (*gomr.Job, error) {
			return gomr.NewMapJob(gomr.Map(format.Join[string, string]{Input: format.KeyValueText{}},
				func(t *gomr.Task[string, string], key string, joined writable.Tuple[string]) error {
					t.Emit(key, fmt.Sprint(joined))
					return nil
				}, fsys.Join(dir, "names"), fsys.Join(dir, "ages")), nil, out), nil
		},
		want: func(emit emitter) {
			emit("part", "a.0", "[zero,7]")
			emit("part", "z", "[nobody,9]")
		},
	},
	{
		Name: "named and lazy outputs", FollowsSplits: true,
		build: func(_ *conf.Config, dir, out string) (*gomr.Job, error) {
			job := gomr.NewJob(lines(dir, func(t *numbers, r row) {
				plain(t, r)
				if r.N < -990 {
					negatives.Emit(t.Env, r.Key, r.N)
				}
			}), gomr.Reduce(func(t *numbers, key string, values *gomr.Values[string, int64]) error {
				sections.EmitTo(t.Env, "by letter/"+key[:1], key, total(slices.Collect(values.All())))
				return nil
			}, format.Lazy(format.TextOutput[string, int64]{})), out)
			job.Sides = []gomr.AnySide{negatives, sections}
			return job, nil
		},
		want: func(emit emitter) {
			for key, ns := range byKey {
				emit("by letter/"+key[:1], key, total(ns))
			}
			for _, r := range rows {
				if r.N < -990 {
					emit("negative", r.Key, r.N)
				}
			}
		},
	},
	{
		Name: "chain, cache and counters", FollowsSplits: true,
		build: func(c *conf.Config, dir, out string) (*gomr.Job, error) {
			c.Set("mapreduce.job.cache.files", fsys.Join(dir, "prefix.txt#prefix"))
			c.Set("mapreduce.job.cache.archives", fsys.Join(dir, "pack.zip"))
			m := gomr.MapTask(format.KeyValueText{},
				func(t *gomr.Task[string, string], records *gomr.Records[string, string]) error {
					prefix, err1 := os.ReadFile(t.CachePath("prefix"))
					suffix, err2 := os.ReadFile(t.CachePath("pack.zip/inner/suffix"))
					t.SetStatus("reading " + t.Split().Path)
					for key := range records.All() {
						t.Emit(string(prefix)+key+string(suffix), t.Split().Path)
					}
					return errors.Join(err1, err2)
				}, fsys.Join(dir, "in"))
			job := gomr.NewMapJob(gomr.Chain(m, func(t *gomr.Task[string, string], key, path string) error {
				t.Counter("rows", path[len(path)-6:]).Add(1)
				t.Emit(key, t.Conf().Get("prepared", "no"))
				return nil
			}), nil, out)
			job.OldAPI, job.Prepare = true, func(env *task.Env) error { env.Conf().Set("prepared", "yes"); return nil }
			return job, nil
		},
		want: func(emit emitter) {
			for _, r := range rows {
				emit("part", "<"+r.Key+">", "yes")
			}
		},
		check: func(r *gomr.Result) error {
			if want := (map[string]int64{"file 0": 5000, "file 1": 45_000, "file 2": 10_000}); !maps.Equal(r.Counters["rows"],
				want) {
				return fmt.Errorf("counters are %v, want %v", r.Counters["rows"], want)
			}
			return nil
		},
	},
	{
		Name: "own formats and committer",
		build: func(c *conf.Config, _, out string) (*gomr.Job, error) {
			r := gomr.ReduceTask(func(t *gomr.Task[int32, string], groups *gomr.Groups[int32, float64]) error {
				printed := gomr.Pipe(t, func(t *gomr.Task[int32, string], key int32, mean float64) error {
					t.Emit(key, fmt.Sprint(mean))
					return nil
				})
				for key, values := range groups.All() {
					all := slices.Collect(values.All())
					printed.Emit(key, (all[0]+all[len(all)-1])/2)
				}
				return nil
			}, receipts[int32, string]{})
			return gomr.NewJob(gomr.Map(counting{To: 1000, Parts: 7}, func(
				t *gomr.Task[int32, float64], n int64, _ writable.Null,
			) error {
				t.Emit(int32(n%10)-5, float64(n))
				return nil
			}), r, out), nil
		},
		want: func(emit emitter) {
			for digit := range 10 {
				emit("part", digit-5, 495+digit)
			}
			emit("receipt", "every reducer committed")
		},
	},
}
