package java

import "slices"

// A legacyTable lays out its entries as java.util.Hashtable does: an odd number of
// buckets, each new entry first in its chain, and the last bucket yielded first.
type legacyTable[K, V any] struct {
	hash    func(K) int32
	equal   func(a, b K) bool
	buckets []*Entry[K, V]
	size    int
}

// NewHashtable is like [NewHashMap], but has the order of a java.util.Hashtable.
func NewHashtable[K, V any](hash func(K) int32, equal func(a, b K) bool) *Map[K, V] {
	return &Map[K, V]{table: &legacyTable[K, V]{hash: hash, equal: equal, buckets: make([]*Entry[K, V], 11)}}
}

func (t *legacyTable[K, V]) bucket(hash uint32) int { return int(hash<<1>>1) % len(t.buckets) }

func (t *legacyTable[K, V]) find(key K) *Entry[K, V] {
	hash := uint32(t.hash(key))
	e := t.buckets[t.bucket(hash)]
	for e != nil && (e.hash != hash || !t.equal(e.Key, key)) {
		e = e.next
	}
	return e
}

func (t *legacyTable[K, V]) push(e *Entry[K, V]) {
	head := &t.buckets[t.bucket(e.hash)]
	e.next, *head = *head, e
}

func (t *legacyTable[K, V]) insert(key K, _ bool) (*Entry[K, V], bool) {
	if e := t.find(key); e != nil {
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
	e := &Entry[K, V]{Key: key, hash: uint32(t.hash(key))}
	t.push(e)
	t.size++
	return e, true
}

func (t *legacyTable[K, V]) remove(e *Entry[K, V], _ bool) {
	link := &t.buckets[t.bucket(e.hash)]
	for *link != e {
		link = &(*link).next
	}
	*link = e.next
	t.size--
}

func (t *legacyTable[K, V]) after(e *Entry[K, V]) *Entry[K, V] {
	i := len(t.buckets)
	if e != nil {
		i, e = t.bucket(e.hash), e.next
	}
	for ; e == nil && i > 0; i-- {
		e = t.buckets[i-1]
	}
	return e
}

func (t *legacyTable[K, V]) clear() {
	clear(t.buckets)
	t.size = 0
}

func (t *legacyTable[K, V]) prepare()   {}
func (t *legacyTable[K, V]) expect(int) {}

func (t *legacyTable[K, V]) functions() (func(K) int32, func(a, b K) bool) { return t.hash, t.equal }
func (t *hashTable[K, V]) functions() (func(K) int32, func(a, b K) bool)   { return t.hash, t.equal }
