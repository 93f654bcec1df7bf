package javalang

import "slices"

// A LegacyTable lays out its entries as java.util.Hashtable does: an odd number of
// buckets, each new entry first in its chain, and the last bucket yielded first.
type LegacyTable[K, V any] struct {
	Hash    func(K) int32
	Equal   func(a, b K) bool
	buckets []*Entry[K, V]
	size    int
}

// NewLegacyTable returns an empty table whose keys have the given hashCode and equals.
func NewLegacyTable[K, V any](hash func(K) int32, equal func(a, b K) bool) *LegacyTable[K, V] {
	return &LegacyTable[K, V]{Hash: hash, Equal: equal, buckets: make([]*Entry[K, V], 11)}
}

func (t *LegacyTable[K, V]) bucket(hash uint32) int { return int(hash<<1>>1) % len(t.buckets) }

// Find implements [Table].
func (t *LegacyTable[K, V]) Find(key K) *Entry[K, V] {
	hash := uint32(t.Hash(key))
	e := t.buckets[t.bucket(hash)]
	for e != nil && (e.hash != hash || !t.Equal(e.Key, key)) {
		e = e.next
	}
	return e
}

func (t *LegacyTable[K, V]) push(e *Entry[K, V]) {
	head := &t.buckets[t.bucket(e.hash)]
	e.next, *head = *head, e
}

// Insert implements [Table].
func (t *LegacyTable[K, V]) Insert(key K, _ bool) (*Entry[K, V], bool) {
	if e := t.Find(key); e != nil {
		return e, false
	}
	if old := t.buckets; t.size >= len(old)*3/4 {
		t.buckets = make([]*Entry[K, V], 2*len(old)+1)
		for _, e := range slices.Backward(old) {
			for e != nil {
				next := e.next
				t.push(e)
				e = next
			}
		}
	}
	e := &Entry[K, V]{Key: key, hash: uint32(t.Hash(key))}
	t.push(e)
	t.size++
	return e, true
}

// Remove implements [Table].
func (t *LegacyTable[K, V]) Remove(e *Entry[K, V], _ bool) {
	link := &t.buckets[t.bucket(e.hash)]
	for *link != e {
		link = &(*link).next
	}
	*link = e.next
	t.size--
}

// After implements [Table].
func (t *LegacyTable[K, V]) After(e *Entry[K, V]) *Entry[K, V] {
	i := len(t.buckets)
	if e != nil {
		i, e = t.bucket(e.hash), e.next
	}
	for ; e == nil && i > 0; i-- {
		e = t.buckets[i-1]
	}
	return e
}

// Clear implements [Table].
func (t *LegacyTable[K, V]) Clear() {
	clear(t.buckets)
	t.size = 0
}

// Prepare implements [Table].
func (t *LegacyTable[K, V]) Prepare() {}

// Expect implements [Table].
func (t *LegacyTable[K, V]) Expect(int) {}
