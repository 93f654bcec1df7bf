package record

import (
	"math/bits"

	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/engine/sorter"
)

// A Table is all of a sorted edge in memory, for finding a key's values. They stay
// encoded, which takes least room and gives each reader a copy of its own.
type Table[K, V any] struct {
	layout *layout[K, V]
	byKey  map[string]string

	// Keys that are 64-bit integers need no encoding. Most of those that are looked
	// for are often absent, and a bit for each hash tells that from within the cache.
	byInt  map[int64]string
	filter []uint64
	shift  int
}

// Hashable reports whether equal keys have equal bytes, as a Table needs.
func (s *Shuffle[K, V]) Hashable() bool {
	l, err := newLayout(s)
	return err == nil && l.mode != compared
}

// LoadTable reads some partitions of one of a stage's inputs.
func LoadTable[K, V any](a Edges, s *Shuffle[K, V], input, parts int) (*Table[K, V], error) {
	t := &Table[K, V]{layout: mustLayout(s)}
	add := func(key, values string) error {
		t.byKey[key] = values
		return nil
	}
	if _, isInt := any(new(K)).(*int64); isInt {
		t.byInt = map[int64]string{}
		add = func(key, values string) error {
			n, err := t.layout.decodeKey(key)
			t.byInt[alias.Cast[int64](n)] = values
			return err
		}
	} else {
		t.byKey = map[string]string{}
	}
	for part := range parts {
		m, err := a.Merge(input, part, nil)
		if err != nil {
			return nil, err
		}
		if err := eachKey(m, add); err != nil {
			return nil, err
		}
	}
	t.fillFilter()
	return t, a.Env().Err()
}

// eachKey calls f with each key and all of its values.
func eachKey(m *sorter.Merger, f func(key, values string) error) error {
	key, values, ok := m.Next()
	for ok {
		var joined []byte
		nextKey, next, more := m.Next()
		for ; more && nextKey == key; nextKey, next, more = m.Next() {
			if joined == nil {
				joined = []byte(values)
			}
			joined = append(joined, next...)
			values = alias.String(joined)
		}
		if err := f(key, values); err != nil {
			return err
		}
		key, values, ok = nextKey, next, more
	}
	return m.Err()
}

func (t *Table[K, V]) fillFilter() {
	const bitsPerKey = 16
	size := max(bits.Len(uint(bitsPerKey*len(t.byInt))), 7) - 1
	t.filter, t.shift = make([]uint64, 1<<size/64), 64-size
	for key := range t.byInt {
		bit := t.bit(key)
		t.filter[bit/64] |= 1 << (bit % 64)
	}
}

func (t *Table[K, V]) bit(key int64) uint64 { return uint64(key) * golden >> (t.shift & 63) }

// Find returns a key's values, for Cut, or "" if it has none.
func (t *Table[K, V]) Find(key K) (string, error) {
	if t.byInt != nil {
		n := alias.Cast[int64](key)
		if bit := t.bit(n); t.filter[bit/64]&(1<<(bit%64)) == 0 {
			return "", nil
		}
		return t.byInt[n], nil
	}
	return t.findEncoded(key)
}

func (t *Table[K, V]) findEncoded(key K) (string, error) {
	sortKey, _, err := t.layout.encodeKey(&key)
	return t.byKey[sortKey], err
}

// Cut returns the first of some values that Find returned, and the rest.
func (t *Table[K, V]) Cut(values string) (value V, rest string, err error) {
	raw, rest := sorter.CutValue(values)
	value, err = t.layout.decodeValue(raw)
	return value, rest, err
}
