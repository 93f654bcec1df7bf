package record

import (
	"reflect"

	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/engine/failure"
	"github.com/gomr-project/gomr/internal/engine/sorter"
	"github.com/gomr-project/gomr/internal/engine/tally"
	"github.com/gomr-project/gomr/task"
)

// Edges is the part of an attempt that sorts records, and merges other tasks'.
type Edges interface {
	Env() *task.Env
	Tally() *tally.Tally
	Collect(output int, compare func(a, b string) int, o sorter.Options) *sorter.Collector
	Merge(input, part int, compare func(a, b string) int) (*sorter.Merger, error)
}

// A Collector takes a task's typed records to the sorter. Emit runs for every
// record of the job, so it is chosen once, for the types and the Shuffle, from
// these, fastest first:
//
//	fold      V holds no pointers, and Fold joins values in a hash table, never encoded
//	text      K is string, and V is string or an integer: their bytes need no codec
//	general   both are encoded, and perhaps partitioned, record by record
//
// Whichever it is, the sorter gets the same bytes and the counters the same values.
// For ("be", int32(1)) that is the key "be" and the value 00 00 00 01, and 7 bytes
// are counted, as Java's Text and IntWritable would take.
type Collector[K, V any] struct {
	Emit     func(K, V)
	EndSplit func() // marks the end of a split's records
	Flush    func() // marks the end of all
	Release  func()
}

// maxFoldValue is the largest value that is folded in a hash table's slot.
const maxFoldValue = 256

// NewCollector returns the Collector of one of a stage's outputs.
func NewCollector[K, V any](a Edges, s *Shuffle[K, V], to Target) Collector[K, V] {
	if !s.Combines() || to.Passes == 0 {
		return NewPlainCollector(a, s, to)
	}
	place := s.partitioner(to, a.Env().Fail)
	if s.Fold != nil && place.byKey != nil && isFlat[V]() && sizeOf[V]() <= maxFoldValue {
		order := mustLayout(s).byteOrder(a.Env().Fail)
		return newFolder(a, s, a.Collect(to.Output, order, sorter.Options{Partition: place.byKey}))
	}
	options := sorter.Options{Combine: repeat(to.Passes, newCombiner(a, s)), Cheap: s.Cheap || s.Combine == nil}
	return newEncoder(a, s, to, place, options)
}

// NewPlainCollector returns a Collector that does not combine. It needs neither a
// Flush nor a Release.
func NewPlainCollector[K, V any](a Edges, s *Shuffle[K, V], to Target) Collector[K, V] {
	return newEncoder(a, s, to, s.partitioner(to, a.Env().Fail), sorter.Options{})
}

// newEncoder returns a Collector that gives the sorter each record as bytes.
func newEncoder[K, V any](
	a Edges, s *Shuffle[K, V], to Target, place partitioner[K, V], options sorter.Options,
) Collector[K, V] {
	env, l := a.Env(), mustLayout(s)
	options.Partition = place.byKey
	c := a.Collect(to.Output, mustLayout(s).byteOrder(env.Fail), options)
	collector := Collector[K, V]{EndSplit: c.EndSplit, Flush: func() {}, Release: func() {}}
	plainKey := l.textKey && place.byRecord == nil
	switch {
	case plainKey && l.textValue:
		collector.Emit = emitTexts[K, V](c, a.Tally())
	case plainKey && l.intSize > 0:
		collector.Emit = emitTextAndInt[K, V](c, a.Tally(), l.intSize)
	default:
		collector.Emit = emitEncoded(c, a.Tally(), l, place, env)
	}
	return collector
}

//go:noinline // or calls in the copy of its result would not be inlined
func emitTexts[K, V any](c *sorter.Collector, t *tally.Tally) func(K, V) {
	return func(key K, value V) {
		k, v := alias.Cast[string](key), alias.Cast[string](value)
		t.MapOut.Add(1)
		t.MapBytes.Add(int64(sorter.TextSize(k) + sorter.TextSize(v)))
		c.Add(0, k, v)
	}
}

//go:noinline // as for emitTexts
func emitTextAndInt[K, V any](c *sorter.Collector, t *tally.Tally, size int) func(K, V) {
	return func(key K, value V) {
		k := alias.Cast[string](key)
		t.MapOut.Add(1)
		t.MapBytes.Add(int64(sorter.TextSize(k) + size))
		if size == 4 {
			c.AddInt(k, uint64(alias.Cast[uint32](value))<<32, 4)
		} else {
			c.AddInt(k, alias.Cast[uint64](value), 8)
		}
	}
}

//go:noinline // as for emitTexts
func emitEncoded[K, V any](
	c *sorter.Collector, t *tally.Tally, l *layout[K, V], place partitioner[K, V], env *task.Env,
) func(K, V) {
	return func(key K, value V) {
		k, v, size, err := l.encode(&key, &value)
		part := 0
		if err == nil && place.byRecord != nil {
			part, err = place.byRecord(key, value, k)
		}
		if err != nil {
			env.Fail(err)
			return
		}
		t.MapOut.Add(1)
		t.MapBytes.Add(int64(size))
		c.Add(part, k, v)
	}
}

// newFolder returns a Collector that folds in a hash table.
func newFolder[K, V any](a Edges, s *Shuffle[K, V], c *sorter.Collector) Collector[K, V] {
	env, t := a.Env(), a.Tally()
	l, valueSize := mustLayout(s), foldedSize(reflect.TypeFor[V]())
	var encoded []byte
	f := sorter.NewFolder(c.Config(), sorter.FoldOptions[V]{
		Fold:  s.Fold,
		Added: &t.MapOut,
		Out: func(key string, value V) {
			var err error
			encoded, err = l.values.Append(encoded[:0], value)
			env.Fail(err)
			t.CombineOut.Add(1)
			c.AddCombined(key, alias.String(encoded))
		},
		Guard: func(fold func()) {
			env.Fail(failure.Guard(func() error {
				fold()
				return nil
			}))
		},
	})
	// What every record would add to is counted only at the end of a split.
	plain := l.textKey && valueSize >= 0
	settle := func() {
		records, keyBytes := f.Counts()
		t.CombineIn.Add(records)
		if plain {
			t.MapBytes.Add(keyBytes + records*int64(valueSize))
		}
	}
	flush := func() {
		settle()
		f.Flush()
	}
	collector := Collector[K, V]{EndSplit: settle, Flush: flush, Release: f.Release}
	if plain { // the commonest case needs no encoding at all
		collector.Emit = any(f.Add).(func(K, V))
		return collector
	}
	collector.Emit = func(key K, value V) {
		k, size, err := l.encodeKey(&key)
		if valueSize < 0 && err == nil {
			l.valBuf, err = l.values.Append(l.valBuf[:0], value)
		}
		if err != nil {
			env.Fail(err)
			return
		}
		t.MapBytes.Add(int64(size + max(valueSize, len(l.valBuf))))
		f.Add(k, value)
	}
	return collector
}
