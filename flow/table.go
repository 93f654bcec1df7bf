package flow

import (
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"sync"

	"github.com/gomr-project/gomr/internal/base/gotype"
	"github.com/gomr-project/gomr/writable"
)

// A Table is a small collection in memory, with one value for each key. Keys are
// equal if they would be in a [Join]. A worker's tasks share the table, so its values
// must not be changed.
type Table[K comparable, V any] struct {
	records []Pair[K, V]
	find    func(K) (index int, ok bool)
}

func newTable[K comparable, V any](records []Pair[K, V]) (*Table[K, V], error) {
	t := &Table[K, V]{records: records}
	keys, err := writable.For[K]()
	if err != nil || keys.Order() == writable.Unordered || equalsAsKey(reflect.TypeFor[K]()) {
		t.find = hashIndex(records)
	} else {
		t.find = sortedIndex(records, keys)
	}
	for i, p := range records {
		if found, ok := t.find(p.Key); ok && found != i {
			return nil, fmt.Errorf("the collection to look up in has the key %v twice: Fold it first, or use a Join", p.Key)
		}
	}
	return t, nil
}

// equalsAsKey reports whether == says of a type what a shuffle would. It does not of
// a decimal's scales, a time's zones, a NaN, or two pointers to equal values.
func equalsAsKey(t reflect.Type) bool {
	return gotype.Walk(t, func(p gotype.Part) error {
		kind := p.Type.Kind()
		exact := kind <= reflect.Uintptr || kind == reflect.String || kind == reflect.Array || kind == reflect.Struct
		ownOrder := gotype.HasMethod(p.Type, "SortKey") || gotype.HasMethod(p.Type, "Compare")
		if !exact || ownOrder || p.Field.Tag.Get("writable") == "-" {
			return errors.ErrUnsupported
		}
		return nil
	}) == nil
}

func hashIndex[K comparable, V any](records []Pair[K, V]) func(K) (int, bool) {
	index := make(map[K]int, len(records))
	for i, p := range records {
		index[p.Key] = i
	}
	return func(key K) (int, bool) {
		i, ok := index[key]
		return i, ok
	}
}

func sortedIndex[K, V any](records []Pair[K, V], keys *writable.Codec[K]) func(K) (int, bool) {
	compare := func(i int, key K) int { return keys.Compare(records[i].Key, key) }
	order := make([]int, len(records))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return compare(i, records[j].Key) })
	var mu sync.Mutex // a Codec is for one goroutine at a time
	return func(key K) (int, bool) {
		mu.Lock()
		defer mu.Unlock()
		at, ok := slices.BinarySearchFunc(order, key, compare)
		if !ok {
			return 0, false
		}
		return order[at], true
	}
}

// Get returns a key's value, if it has one.
func (t *Table[K, V]) Get(key K) (value V, ok bool) {
	i, ok := t.find(key)
	if ok {
		value = t.records[i].Value
	}
	return value, ok
}

// Len returns the number of records.
func (t *Table[K, V]) Len() int { return len(t.records) }

// All yields the records, in the same order in every task.
func (t *Table[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for _, p := range t.records {
			if !yield(p.Key, p.Value) {
				return
			}
		}
	}
}
