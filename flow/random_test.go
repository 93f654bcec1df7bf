package flow_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/flow"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/writable"
)

// A both is one collection twice: as a flow computes it, and as plain Go does.
type both struct {
	data flow.Data[int64, int64]
	want []pair
}

type pair = flow.Pair[int64, int64]

func byKey(records []pair) map[int64][]int64 {
	groups := map[int64][]int64{}
	for _, p := range records {
		groups[p.Key] = append(groups[p.Key], p.Value)
	}
	return groups
}

// fold is a hash of values that depends on their order.
func fold(values []int64) (h int64) {
	for _, v := range values {
		h = (31*h + v + 1) % 1009
	}
	return h
}

// A step is an operator, with its plain meaning as a function of each key's values.
type step struct {
	flow  func(a, b flow.Data[int64, int64]) flow.Data[int64, int64]
	byKey func(key int64, as, bs []int64, emit func(int64, int64))
	whole func(a, b []pair) []pair
}

func crossed(outerLeft, outerRight bool) func(int64, []int64, []int64, func(int64, int64)) {
	return func(key int64, as, bs []int64, emit func(int64, int64)) {
		if len(as) == 0 && outerRight {
			as = []int64{-1}
		} else if len(bs) == 0 && outerLeft {
			bs = []int64{-1}
		}
		for _, a := range as {
			for _, b := range bs {
				emit((key+b+1)%40, (3*a+b+4)%100)
			}
		}
	}
}

func joined(t *numbers, key int64, a, b *int64) error {
	x, y := *cmp.Or(a, new(int64(-1))), *cmp.Or(b, new(int64(-1)))
	t.Emit((key+y+1)%40, (3*x+y+4)%100)
	return nil
}

func kept(ifMatched bool) func(int64, []int64, []int64, func(int64, int64)) {
	return func(key int64, as, bs []int64, emit func(int64, int64)) {
		for _, a := range as {
			if len(bs) > 0 == ifMatched {
				emit(key, a)
			}
		}
	}
}

type data = flow.Data[int64, int64]

func descending(k *writable.Key, key, value int64) {
	k.Int64Desc(value)
	k.Int64(key)
}

func sortedDescending(records []pair) []pair {
	return slices.SortedFunc(slices.Values(records), func(a, b pair) int {
		return cmp.Or(cmp.Compare(b.Value, a.Value), cmp.Compare(a.Key, b.Key))
	})
}

var steps = []step{
	{
		flow: func(a, _ data) data {
			return flow.Map(a, func(t *numbers, key, value int64) error {
				t.Emit(value%30, key)
				return nil
			})
		},
		byKey: func(key int64, as, _ []int64, emit func(int64, int64)) {
			for _, a := range as {
				emit(a%30, key)
			}
		},
	},
	{
		flow: func(a, _ data) data { return a.Filter(func(_, value int64) bool { return value%3 == 0 }) },
		whole: func(a, _ []pair) []pair {
			return slices.DeleteFunc(slices.Clone(a), func(p pair) bool { return p.Value%3 != 0 })
		},
	},
	{
		flow:  func(a, b data) data { return a.Union(b) },
		whole: func(a, b []pair) []pair { return slices.Concat(a, b) },
	},
	{
		flow: func(a, _ data) data { return flow.Fold(a, func(x, y int64) int64 { return max(x, y) }) },
		byKey: func(key int64, as, _ []int64, emit func(int64, int64)) {
			if len(as) > 0 {
				emit(key, slices.Max(as))
			}
		},
	},
	{
		flow: func(a, _ data) data {
			return flow.ReduceInOrder(a, (*writable.Key).Int64, func(t *numbers, key int64, values *values) error {
				t.Emit(key, fold(slices.Collect(values.All())))
				return nil
			})
		},
		byKey: func(key int64, as, _ []int64, emit func(int64, int64)) {
			if len(as) > 0 {
				emit(key, fold(slices.Sorted(slices.Values(as))))
			}
		},
	},
	{
		flow:  func(a, _ data) data { return flow.Distinct(a) },
		whole: func(a, _ []pair) []pair { return slices.Compact(sortedDescending(a)) },
	},
	{
		flow: func(a, b data) data {
			return flow.CoGroup(a, b, func(t *numbers, key int64, as, bs *values) error {
				_, matched := bs.Next() // and the rest stay unread
				if matched {
					t.Emit(as.Key(), int64(len(slices.Collect(as.All()))))
				}
				return nil
			})
		},
		byKey: func(key int64, as, bs []int64, emit func(int64, int64)) {
			if len(bs) > 0 {
				emit(key, int64(len(as)))
			}
		},
	},
	{
		flow: func(a, b data) data {
			return flow.Join(a, b, func(t *numbers, key, a, b int64) error { return joined(t, key, &a, &b) })
		},
		byKey: crossed(false, false),
	},
	{
		flow: func(a, b data) data {
			return flow.LeftJoin(a, b, func(t *numbers, key, a int64, b *int64) error { return joined(t, key, &a, b) })
		},
		byKey: crossed(true, false),
	},
	{flow: func(a, b data) data { return flow.FullJoin(a, b, joined) }, byKey: crossed(true, true)},
	{flow: flow.SemiJoin[int64, int64, int64], byKey: kept(true)},
	{flow: flow.AntiJoin[int64, int64, int64], byKey: kept(false)},
	{
		flow: func(a, b data) data {
			small := flow.Fold(b, flow.Sum)
			return flow.Lookup(a, small, func(t *numbers, key, value int64, sums *flow.Table[int64, int64]) error {
				sum, _ := sums.Get(key)
				t.Emit(key, (value+sum)%100)
				return nil
			})
		},
		byKey: func(key int64, as, bs []int64, emit func(int64, int64)) {
			for _, a := range as {
				for _, b := range bs {
					a += b
				}
				emit(key, a%100)
			}
		},
	},
	{
		flow:  func(a, _ data) data { return flow.Top(a, 25, descending) },
		whole: func(a, _ []pair) []pair { return sortedDescending(a)[:min(len(a), 25)] },
	},
	{
		flow: func(a, _ data) data { return flow.TopPerKey(a, 2, (*writable.Key).Int64) },
		byKey: func(key int64, as, _ []int64, emit func(int64, int64)) {
			for _, a := range slices.Sorted(slices.Values(as))[:min(len(as), 2)] {
				emit(key, a)
			}
		},
	},
	{flow: func(a, _ data) data { return flow.Sort(a, descending) }, whole: func(a, _ []pair) []pair { return a }},
}

func (s step) apply(a, b []pair) (records []pair) {
	if s.whole != nil {
		return s.whole(a, b)
	}
	as, bs := byKey(a), byKey(b)
	keys := maps.Clone(as)
	maps.Copy(keys, bs)
	for key := range keys {
		s.byKey(key, as[key], bs[key], func(key, value int64) { records = append(records, pair{key, value}) })
	}
	return records
}

// tooMany keeps joins of joins small.
const tooMany = 1500

// grow returns a random step of some of the collections, or a loop of two.
func grow(rng *rand.Rand, all []both) both {
	for {
		a, b := all[len(all)-1-rng.IntN(min(len(all), 3))], all[rng.IntN(len(all))]
		first, second, swap := steps[rng.IntN(len(steps))], steps[rng.IntN(len(steps))], rng.IntN(2) == 0
		if rng.IntN(6) > 0 {
			if want := first.apply(a.want, b.want); len(want) < tooMany {
				return both{first.flow(a.data, b.data), want}
			}
			continue
		}
		want, fits := a.want, true
		for round := 0; round < 3 && fits; round++ {
			made := first.apply(want, b.want)
			if swap {
				made = first.apply(b.want, want)
			}
			if fits = len(made) < tooMany; fits {
				want = second.apply(made, want)
				fits = len(want) < tooMany
			}
		}
		if fits {
			return both{a.data.Iterate(3, nil, func(last data) data {
				if swap {
					return second.flow(first.flow(b.data, last), last)
				}
				return second.flow(first.flow(last, b.data), last)
			}), want}
		}
	}
}

// randomInput returns records of which a third have one key.
func randomInput(rng *rand.Rand) (records []pair) {
	for range rng.IntN(120) {
		records = append(records, pair{rng.Int64N(40) * min(rng.Int64N(3), 1), rng.Int64N(100)})
	}
	return records
}

// randomFlow builds the flow of a seed, and returns what its inputs and outputs hold.
func randomFlow(f *flow.Flow, seed uint64) (inputs, outputs [][]pair) {
	rng := rand.New(rand.NewPCG(seed, 0))
	var all []both
	for i := range 1 + rng.IntN(3) {
		inputs = append(inputs, randomInput(rng))
		all = append(all, both{flow.Read(f, format.KeyValueText{}, parse, fmt.Sprint("in", i)), inputs[i]})
	}
	for range 1 + rng.IntN(7) {
		all = append(all, grow(rng, all))
	}
	for i, b := range []both{all[len(all)-1], all[rng.IntN(len(all))]} {
		b.data.Write(nil, fmt.Sprint("out", i))
		outputs = append(outputs, b.want)
	}
	return inputs, outputs
}

var random = flow.Define("random", func(f *flow.Flow, seed uint64) error {
	randomFlow(f, seed)
	return nil
})

func text(records []pair) (lines []string) {
	for _, p := range records {
		lines = append(lines, fmt.Sprintf("%d\t%d\n", p.Key, p.Value))
	}
	return lines
}

func TestRandomFlows(t *testing.T) {
	seeds := uint64(300)
	if testing.Short() {
		seeds = 30
	}
	for seed := range seeds {
		inputs, outputs := randomFlow(new(flow.Flow), seed)
		files := map[string]string{}
		for i, records := range inputs {
			lines := text(records)
			for part := range 3 {
				files[fmt.Sprint("in", i, "/", part)] = strings.Join(lines[part*len(lines)/3:(part+1)*len(lines)/3], "")
			}
		}
		tuning := []string{
			"gomr.map.task.bytes=1",
			fmt.Sprint("gomr.flow.task.bytes=", []int{0, 40, 400}[seed%3]),
			fmt.Sprint("gomr.flow.broadcast.bytes=", []int{1 << 20, 2500, 0, 1500}[seed%4]),
		}
		got, _, err := run(t, random, seed, files, tuning...)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for i, records := range outputs {
			lines := slices.Sorted(strings.Lines(folder(got, fmt.Sprint("out", i))))
			if want := slices.Sorted(slices.Values(text(records))); !slices.Equal(lines, want) {
				t.Fatalf("seed %d: output %d has %d records, want %d", seed, i, len(lines), len(want))
			}
		}
		if seed%5 == 0 { // which stage finishes first must change nothing
			if again, _, err := run(t, random, seed, files, tuning...); err != nil || !maps.Equal(again, got) {
				t.Errorf("seed %d: a second run wrote other files; %v", seed, err)
			}
		}
	}
}
