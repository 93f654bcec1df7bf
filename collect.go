package gomr

import (
	"encoding/binary"
	"fmt"
	"sort"

	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/sorter"
)

// A collector takes a map task's typed records to the sorter.
type collector[K, V any] struct {
	emit     func(K, V)
	endSplit func()
	flush    func()
	release  func()
}

// maxFoldValue is the largest value that is folded in a hash table's slot.
const maxFoldValue = 256

func newCollector[K, V any](a *attempt.Attempt, r *Reducer[K, V]) collector[K, V] {
	l := mustLayout(r)
	a.Sort.Compare = mustLayout(r).byteOrder(a.Env.Fail)
	byKey, byRecord := partitioners(a, r)
	options := sorter.Options{Partition: byKey}
	passes := a.Job.Settings.CombinePasses
	if r.Fold != nil && passes > 0 && byKey != nil && isFlat[V]() && sizeOf[V]() <= maxFoldValue {
		return newFolder(a, r, a.Collect(options))
	}
	if combine := r.combiner(); combine != nil && passes > 0 {
		options.Combine, options.Cheap = repeat(passes, newCombiner(a, r, combine)), r.CombineTask == nil
	}
	c := a.Collect(options)
	emit := func(key K, value V) {
		k, v, size, err := l.encode(&key, &value)
		part := 0
		if err == nil && byRecord != nil {
			part, err = byRecord(key, value, k)
		}
		if err != nil {
			a.Env.Fail(err)
			return
		}
		a.MapOut++
		a.MapBytes += int64(size)
		c.Add(part, k, v)
	}
	switch { // the commonest cases need no codec
	case !l.textKey || byRecord != nil:
	case l.textValue:
		emit = func(key K, value V) {
			k, v := alias.Cast[string](key), alias.Cast[string](value)
			a.MapOut++
			a.MapBytes += int64(sorter.TextSize(k) + sorter.TextSize(v))
			c.Add(0, k, v)
		}
	case l.intSize > 0:
		size := l.intSize
		emit = func(key K, value V) {
			k := alias.Cast[string](key)
			a.MapOut++
			a.MapBytes += int64(sorter.TextSize(k) + size)
			if size == 4 {
				c.AddInt(k, uint64(alias.Cast[uint32](value))<<32, 4)
			} else {
				c.AddInt(k, alias.Cast[uint64](value), 8)
			}
		}
	}
	return collector[K, V]{emit: emit, endSplit: c.EndSplit, flush: func() {}, release: func() {}}
}

// mustLayout is for a Reducer that has passed its check.
func mustLayout[K, V any](r *Reducer[K, V]) *layout[K, V] {
	l, err := newLayout(r)
	if err != nil {
		panic(err)
	}
	return l
}

// partitioners returns one of two functions. If the sorter's key is enough, it
// is byKey, which the sorter calls once for many records.
func partitioners[K, V any](a *attempt.Attempt, r *Reducer[K, V]) (byKey func(string) int, byRecord func(K, V, string) (int, error)) {
	l, n, cuts := mustLayout(r), a.Job.Settings.Reduces, a.Job.Cuts
	hash := func(key K) int { return HashPartition(l.keys.Hash(key), n) }
	switch order := l.byteOrder(a.Env.Fail); {
	case n == 1:
		byKey = func(string) int { return 0 }
	case r.Partition != nil:
		return nil, func(key K, value V, _ string) (int, error) {
			part := r.Partition(key, value, n)
			if part < 0 || part >= n {
				return 0, fmt.Errorf("illegal partition %d for key %q: it must be from 0 to %d",
					part, l.keys.AppendText(nil, key), n-1)
			}
			return part, nil
		}
	case r.TotalOrder != nil && order != nil:
		byKey = func(key string) int {
			return sort.Search(len(cuts), func(i int) bool { return order(cuts[i], key) > 0 })
		}
	case r.TotalOrder != nil:
		byKey = func(key string) int { return sort.Search(len(cuts), func(i int) bool { return cuts[i] > key }) }
	case l.mode != invertible:
		return nil, func(key K, _ V, _ string) (int, error) { return hash(key), nil }
	default:
		byKey = func(s string) int {
			key, err := l.decodeKey(s)
			a.Env.Fail(err)
			return hash(key)
		}
	}
	if l.mode != invertible { // equal sort keys may stand for different keys
		place := byKey
		return nil, func(_ K, _ V, sortKey string) (int, error) { return place(sortKey), nil }
	}
	return byKey, nil
}

// newFolder returns a collector that folds in a hash table.
func newFolder[K, V any](a *attempt.Attempt, r *Reducer[K, V], c *sorter.Collector) collector[K, V] {
	l, valueSize := mustLayout(r), wireSize[V]()
	var outBuf []byte
	o := sorter.FoldOptions[V]{
		Fold:  r.Fold,
		Added: &a.MapOut,
		Out: func(key string, value V) {
			var err error
			outBuf, err = l.values.Append(outBuf[:0], value)
			a.Env.Fail(err)
			a.CombineOut++
			c.AddCombined(key, alias.String(outBuf))
		},
		Guard: func(f func()) { a.Env.Fail(attempt.Guard(func() error { f(); return nil })) },
	}
	f := sorter.NewFolder(a.Sort.Memory, o)
	emit := func(key K, value V) {
		k, size, err := l.encodeKey(&key)
		if valueSize < 0 && err == nil {
			l.valBuf, err = l.values.Append(l.valBuf[:0], value)
		}
		if err != nil {
			a.Env.Fail(err)
			return
		}
		a.MapBytes += int64(size + max(valueSize, len(l.valBuf)))
		f.Add(k, value)
	}
	settle := func() { a.CombineIn = a.MapOut }
	if l.textKey && valueSize >= 0 { // the commonest case needs no encoding at all
		emit = any(f.Add).(func(K, V))
		settle = func() { a.CombineIn, a.MapBytes = a.MapOut, f.KeyBytes+a.MapOut*int64(valueSize) }
	}
	return collector[K, V]{emit: emit, endSplit: settle, flush: f.Flush, release: f.Release}
}

// combiner returns the Reducer's combiner in its general form, or nil.
func (r *Reducer[K, V]) combiner() func(*Task[K, V], *Groups[K, V]) error {
	switch {
	case r.Combine != nil:
		return eachGroup(r.Combine)
	case r.Fold == nil:
		return r.CombineTask
	}
	return eachGroup(func(t *Task[K, V], key K, values *Values[K, V]) error {
		total, ok := values.Next()
		for value := range values.All() {
			total = r.Fold(total, value)
		}
		if ok {
			t.Emit(key, total)
		}
		return nil
	})
}

type combineFunc = func(in sorter.Source, emit func(key, value string)) error

// A combining is one call of a combiner. Its Emit may fill a buffer and so
// start another, which is why there can be several.
type combining[K, V any] struct {
	task   Task[K, V]
	groups *Groups[K, V]
	emit   func(key, value string)
	call   func() error
}

func newCombiner[K, V any](a *attempt.Attempt, r *Reducer[K, V], f func(*Task[K, V], *Groups[K, V]) error) combineFunc {
	var stack []*combining[K, V]
	depth := 0
	return func(in sorter.Source, emit func(key, value string)) error {
		if depth == len(stack) {
			c, out := &combining[K, V]{groups: newGroups(mustLayout(r), a.Env, nil, &a.CombineIn)}, mustLayout(r)
			c.task = Task[K, V]{Env: a.Env, emit: func(key K, value V) {
				k, v, _, err := out.encode(&key, &value)
				a.Env.Fail(err)
				if err == nil {
					a.CombineOut++
					c.emit(k, v)
				}
			}}
			c.call = func() error { return f(&c.task, c.groups) }
			stack = append(stack, c)
		}
		c := stack[depth]
		c.emit = emit
		c.groups.reset(in)
		depth++
		err := c.groups.guard(c.call)
		depth--
		if err != nil {
			return fmt.Errorf("combiner: %w", err)
		}
		return nil
	}
}

// repeat returns a combiner that feeds combine its own output, n times in all.
func repeat(n int, combine combineFunc) combineFunc {
	if n == 1 {
		return combine
	}
	rest := repeat(n-1, combine)
	return func(in sorter.Source, emit func(key, value string)) error {
		var between packs
		err := combine(in, func(key, value string) {
			between = append(between, [2]string{
				string([]byte(key)),
				string(append(binary.AppendUvarint(nil, uint64(len(value))), value...)),
			})
		})
		if err != nil {
			return err
		}
		return rest(&between, emit)
	}
}

type packs [][2]string

func (p *packs) Next() (key, values string, ok bool) {
	if len(*p) == 0 {
		return "", "", false
	}
	first := (*p)[0]
	*p = (*p)[1:]
	return first[0], first[1], true
}
