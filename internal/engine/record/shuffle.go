package record

import (
	"fmt"
	"reflect"
	"sort"
	"strings"

	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/base/gotype"
	"github.com/gomr-project/gomr/internal/base/javalang"
	"github.com/gomr-project/gomr/writable"
)

// A Shuffle says how records are combined, partitioned, ordered and grouped on
// their way to a reducer. The fields are as in gomr.Reducer.
type Shuffle[K, V any] struct {
	Fold    func(V, V) V
	Combine func(*Task[K, V], *Groups[K, V]) error
	Cheap   bool // Combine starts fast enough to be called for one key

	Partition func(key K, value V, n int) int
	Ranged    bool // partition by the Cuts
	SortKey   func(*writable.Key, K)
	Compare   func(a, b K) int
	SameGroup func(a, b K) bool

	KeyClass, ValueClass string

	// ValueOrder, for a flow, sorts each key's values by the bytes that it adds.
	ValueOrder func(*writable.Key, V)
}

// Check refuses types that cannot be sorted.
func (s *Shuffle[K, V]) Check() error {
	_, err := newLayout(s)
	return err
}

// Combines reports whether records are combined before they are written.
func (s *Shuffle[K, V]) Combines() bool { return s.Fold != nil || s.Combine != nil }

// MayBeInexact reports whether what is combined may depend on which records meet
// first. A Fold is associative, but for the rounding of floats.
func (s *Shuffle[K, V]) MayBeInexact() bool {
	return s.Combine != nil || s.Fold != nil && mayHoldFloats(reflect.TypeFor[V]())
}

// KeepsGroups reports whether something keeps each of SameGroup's groups in one partition.
func (s *Shuffle[K, V]) KeepsGroups() bool {
	return s.SameGroup == nil || s.Partition != nil || s.Ranged || gotype.HasMethod(reflect.TypeFor[K](), "HashCode")
}

// A Target is where a Shuffle's records go.
type Target struct {
	Output int // among the stage's
	Parts  int
	Passes int // of the combiner

	Cuts        []string // encoded keys; partition i starts at Cuts[i-1]
	WholeGroups bool     // a cut within one of SameGroup's groups moves to its start
	Scatter     bool     // any good hash will do, where Hadoop's bytes need not be matched
}

// A partitioner has one of two functions. If the sorter's key is enough, it is
// byKey, which the sorter calls once for many records.
type partitioner[K, V any] struct {
	byKey    func(sortKey string) int
	byRecord func(key K, value V, sortKey string) (int, error)
}

func (s *Shuffle[K, V]) partitioner(to Target, fail func(error)) partitioner[K, V] {
	l, n := mustLayout(s), to.Parts
	var byKey func(string) int
	switch {
	case n == 1:
		byKey = func(string) int { return 0 }
	case s.Partition != nil:
		return partitioner[K, V]{byRecord: func(key K, value V, _ string) (int, error) {
			part := s.Partition(key, value, n)
			if part < 0 || part >= n {
				return 0, fmt.Errorf("illegal partition %d for key %q: it must be from 0 to %d",
					part, l.keys.AppendText(nil, key), n-1)
			}
			return part, nil
		}}
	case s.Ranged:
		var keys []K
		keys, byKey = l.ranges(to.Cuts, fail)
		if s.SameGroup != nil && to.WholeGroups {
			return partitioner[K, V]{byRecord: func(key K, _ V, sortKey string) (int, error) {
				part := byKey(sortKey)
				for part < len(keys) && s.SameGroup(key, keys[part]) {
					part++
				}
				return part, nil
			}}
		}
	case to.Scatter && l.mode == compared:
		return partitioner[K, V]{byRecord: func(key K, _ V, _ string) (int, error) {
			return scatter(l.keys.Hash(key), n), nil
		}}
	case to.Scatter && s.ValueOrder != nil:
		return partitioner[K, V]{byRecord: func(key K, _ V, _ string) (int, error) {
			l.keyBuf = l.keys.AppendKey(l.keyBuf[:0], key)
			return scatter(writable.HashBytes(alias.String(l.keyBuf)), n), nil
		}}
	case to.Scatter:
		byKey = func(sortKey string) int { return scatter(writable.HashBytes(sortKey), n) }
	case l.mode != invertible:
		return partitioner[K, V]{byRecord: func(key K, _ V, _ string) (int, error) {
			return javalang.HashPartition(l.keys.Hash(key), n), nil
		}}
	default:
		byKey = func(sortKey string) int {
			key, err := l.decodeKey(sortKey)
			fail(err)
			return javalang.HashPartition(l.keys.Hash(key), n)
		}
	}
	if l.mode != invertible { // equal sort keys may stand for different keys
		return partitioner[K, V]{byRecord: func(_ K, _ V, sortKey string) (int, error) { return byKey(sortKey), nil }}
	}
	return partitioner[K, V]{byKey: byKey}
}

// golden is 2⁶⁴ over the golden ratio, a multiplier that spreads any numbers.
const golden = 0x9e3779b97f4a7c15

// scatter picks one of n partitions. Hadoop's way would crowd hashes that are all
// multiples of one number.
func scatter(hash int32, n int) int {
	mixed := uint64(uint32(hash)) * golden
	return int((mixed >> 32) * uint64(n) >> 32)
}

// ranges decodes the cuts, and returns the function that places a sort key among them.
func (l *layout[K, V]) ranges(cuts []string, fail func(error)) (keys []K, place func(sortKey string) int) {
	var sortKeys []string
	for _, cut := range cuts {
		key, err := l.keys.Decode(cut)
		fail(err)
		sortKey, _, err := l.encodeKey(&key)
		fail(err)
		keys, sortKeys = append(keys, key), append(sortKeys, strings.Clone(sortKey))
	}
	if order := l.byteOrder(fail); order != nil {
		return keys, func(key string) int {
			return sort.Search(len(sortKeys), func(i int) bool { return order(sortKeys[i], key) > 0 })
		}
	}
	return keys, func(key string) int {
		return sort.Search(len(sortKeys), func(i int) bool { return sortKeys[i] > key })
	}
}

// A SampledKey is a key as it is sent, and as it sorts.
type SampledKey struct{ Encoded, Sorted string }

// Sampler returns functions that encode a key and compare two, for choosing cuts.
func (s *Shuffle[K, V]) Sampler(fail func(error)) (encode func(K) SampledKey, compare func(a, b SampledKey) int) {
	l := mustLayout(s)
	encode = func(key K) SampledKey {
		encoded, err := l.keys.Append(nil, key)
		fail(err)
		sortKey, _, err := l.encodeKey(&key)
		fail(err)
		return SampledKey{string(encoded), strings.Clone(sortKey)}
	}
	order := l.byteOrder(fail)
	if order == nil {
		order = strings.Compare
	}
	return encode, func(a, b SampledKey) int { return order(a.Sorted, b.Sorted) }
}

// Quantiles returns the keys that cut a sorted sample into n equal parts.
func Quantiles[T any](sorted []T, n int) []T {
	if len(sorted) == 0 {
		return nil
	}
	cuts := make([]T, n-1)
	for i := range cuts {
		cuts[i] = sorted[min((2*(i+1)*len(sorted)+n)/(2*n), len(sorted)-1)]
	}
	return cuts
}
