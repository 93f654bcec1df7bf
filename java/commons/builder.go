package commons

import (
	"cmp"

	"github.com/gomr-project/gomr/java"
)

// A Hasher is a HashCodeBuilder.
type Hasher struct{ Total, multiplier int32 }

// NewHasher returns a Hasher with a first value and a multiplier, which must be odd.
func NewHasher(initial, multiplier int32) *Hasher {
	require(initial%2 != 0 && multiplier%2 != 0, "HashCodeBuilder requires odd numbers")
	return &Hasher{initial, multiplier}
}

// Add takes the hash of a field into account, and returns h.
func (h *Hasher) Add(hash int32) *Hasher {
	h.Total = h.Total*h.multiplier + hash
	return h
}

// Equals is EqualsBuilder.append. It returns so far, which says whether all pairs were equal.
func Equals[T any](soFar *bool, a, b T, equal func(a, b T) bool) *bool {
	*soFar = *soFar && equal(a, b)
	return soFar
}

// Chain is ComparisonChain.compare: the order so far, or if that is 0, the sign of the order of a and b.
func Chain[T any](order int, a, b T, compare func(a, b T) int) int {
	if order != 0 {
		return order
	}
	return cmp.Compare(compare(a, b), 0)
}

// A MapBuilder is an ImmutableMap.Builder.
type MapBuilder[K, V any] struct {
	keys   []K
	values []V
}

// Put adds an entry, and returns b.
func (b *MapBuilder[K, V]) Put(key K, value V) *MapBuilder[K, V] {
	b.keys, b.values = append(b.keys, key), append(b.values, value)
	return b
}

// Build puts the entries in an empty map, and returns it. No key may come twice.
func (b *MapBuilder[K, V]) Build(m *java.Map[K, V]) *java.Map[K, V] {
	for i, key := range b.keys {
		require(!m.Has(key), "Multiple entries with same key")
		m.Put(key, b.values[i])
	}
	return m
}
