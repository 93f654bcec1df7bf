package flow

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/flow/internal/dag"
	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/base/gotype"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/record"
	"github.com/gomr-project/gomr/writable"
)

// Top returns the first n records of d by the bytes that order adds, in that order.
// Which of equal records come first is not defined. Each task keeps only its own first n,
// which must fit in memory.
func Top[K, V any](d Data[K, V], n int, order func(*writable.Key, K, V)) Data[K, V] {
	d.use().flow.refuseNegative(n)
	candidates := stream(d, "top", func(r *run, _ plan.Step, emit func(string, Pair[K, V])) func(K, V) {
		best := &best[K, V]{n: n, order: order, copy: gotype.Copier[Pair[K, V]]()}
		r.atEnd(func() error {
			best.prune()
			for _, c := range best.records {
				emit(c.Key, c.Value)
			}
			return nil
		})
		return best.add
	})
	how := new(record.Shuffle[string, Pair[K, V]])
	return group(candidates, dag.Node{Name: "top", Single: true}, how, firstRecords[K, V](n))
}

// best keeps a task's first n records, and up to as many that it has yet to weigh.
type best[K, V any] struct {
	n       int
	order   func(*writable.Key, K, V)
	copy    func(Pair[K, V]) Pair[K, V]
	key     writable.Key
	records []Pair[string, Pair[K, V]]
	full    bool // records[n-1] is the one to beat
}

func (b *best[K, V]) add(key K, value V) {
	b.key.Reset(b.key.Bytes()[:0])
	b.order(&b.key, key, value)
	if b.n == 0 || b.full && alias.String(b.key.Bytes()) >= b.records[b.n-1].Key {
		return
	}
	b.records = append(b.records, Pair[string, Pair[K, V]]{string(b.key.Bytes()), b.copy(Pair[K, V]{key, value})})
	if len(b.records)/2 >= b.n {
		b.prune()
	}
}

func (b *best[K, V]) prune() {
	slices.SortStableFunc(b.records, func(x, y Pair[string, Pair[K, V]]) int { return strings.Compare(x.Key, y.Key) })
	b.full = len(b.records) >= b.n
	b.records = b.records[:min(len(b.records), b.n)]
}

// firstRecords emits up to n of a partition's records, which are sorted by their keys.
func firstRecords[K, V any](n int) groupsFunc[string, Pair[K, V], K, V] {
	return func(t *record.Task[K, V], groups *record.Groups[string, Pair[K, V]]) error {
		left := n
		for _, values, ok := groups.Next(); ok && left > 0; _, values, ok = groups.Next() {
			for p, ok := values.Next(); ok && left > 0; p, ok = values.Next() {
				t.Emit(p.Key, p.Value)
				left--
			}
		}
		return nil
	}
}

// TopPerKey returns each key's first n values by the bytes that order adds, in that order.
// Which of equal values come first is not defined.
func TopPerKey[K, V any](d Data[K, V], n int, order func(*writable.Key, V)) Data[K, V] {
	d.use().flow.refuseNegative(n)
	first := func(t *gomr.Task[K, V], key K, values *gomr.Values[K, V]) error {
		for range n {
			value, ok := values.Next()
			if !ok {
				break
			}
			t.Emit(key, value)
		}
		return nil
	}
	return group(d, dag.Node{Name: "top per key"}, &record.Shuffle[K, V]{ValueOrder: order}, eachGroup(first))
}

func (f *Flow) refuseNegative(n int) {
	if n < 0 {
		f.refuse(fmt.Errorf("it cannot keep %d records", n))
	}
}

// Sort returns d in the order of the bytes that order adds. If the result is written,
// perhaps after a [Map], its files are in that order from the first to the last.
//
// A sample of the records is cut into equal ranges, and each record is given the
// number of its range. The engine then makes tasks of neighbouring ranges.
func Sort[K, V any](d Data[K, V], order func(*writable.Key, K, V)) Data[K, V] {
	keyed := stream(d, "", func(_ *run, _ plan.Step, emit func(string, Pair[K, V])) func(K, V) {
		var k writable.Key
		return func(key K, value V) {
			k.Reset(k.Bytes()[:0])
			order(&k, key, value)
			emit(string(k.Bytes()), Pair[K, V]{key, value})
		}
	})
	samples := stream(keyed, "sample", sample[Pair[K, V]])
	cuts := group(samples, dag.Node{Name: "cut into ranges", Single: true}, new(record.Shuffle[string, int64]), cutRanges)
	ranged := Lookup(keyed, cuts, func(
		t *gomr.Task[string, Pair[K, V]], key string, p Pair[K, V], cuts *Table[int, string],
	) error {
		i := sort.Search(cuts.Len(), func(i int) bool { return cuts.records[i].Value > key })
		t.Emit(string(binary.BigEndian.AppendUint16(nil, uint16(i)))+key, p)
		return nil
	})
	how := &record.Shuffle[string, Pair[K, V]]{Partition: func(key string, _ Pair[K, V], n int) int {
		return int(binary.BigEndian.Uint16([]byte(key[:2]))) * n / ranges
	}}
	return group(ranged, dag.Node{Name: "sort"}, how, firstRecords[K, V](math.MaxInt))
}

const (
	// ranges is at least as many as an edge has partitions.
	ranges = 1024
	// samplesPerTask bounds a task's sample.
	samplesPerTask = 1024
	// sampleBytes bounds a sampled key. Its start still cuts the keys in two.
	sampleBytes = 256
)

// sample emits evenly spaced keys of a task's records, each with the number that it stands for.
func sample[V any](r *run, _ plan.Step, emit func(string, int64)) func(string, V) {
	var keys []string
	seen, stride := int64(0), int64(1)
	r.atEnd(func() error {
		for _, key := range keys {
			emit(key, stride)
		}
		return nil
	})
	return func(key string, _ V) {
		if seen%stride == 0 {
			keys = append(keys, strings.Clone(key[:min(len(key), sampleBytes)]))
		}
		seen++
		if len(keys) == samplesPerTask {
			for i := range samplesPerTask / 2 {
				keys[i] = keys[2*i]
			}
			keys, stride = keys[:samplesPerTask/2], 2*stride
		}
	}
}

// cutRanges emits the key at which each range but the first begins. To bound its
// memory, it joins neighbouring samples as they come.
func cutRanges(t *record.Task[int, string], groups *record.Groups[string, int64]) error {
	var marks []Pair[string, int64] // a key, and the weight of those before it
	total, step := int64(0), int64(1)
	for key, weights, ok := groups.Next(); ok; key, weights, ok = groups.Next() {
		if len(marks) == 0 || total-marks[len(marks)-1].Value >= step {
			marks = append(marks, Pair[string, int64]{strings.Clone(key), total})
		}
		for weight := range weights.All() {
			total += weight
		}
		step = max(total/(16*ranges), 1)
	}
	for i := 1; i < ranges && len(marks) > 0; i++ {
		j := sort.Search(len(marks)-1, func(j int) bool { return marks[j].Value*ranges >= int64(i)*total })
		t.Emit(i, marks[j].Key)
	}
	return nil
}
