package java

import (
	"iter"

	"github.com/gomr-project/gomr/internal/base/javalang"
)

// A Map is a java.util.Map that yields its entries in Java's order. Make one
// with [NewHashMap], [NewLinkedHashMap] or [NewTreeMap]. A Go map is the better
// choice wherever order cannot reach the output.
//
// Methods that return null in Java for a missing entry return a nil pointer,
// and otherwise a pointer to a copy.
type Map[K, V any] struct {
	table   javalang.Table[K, V]
	size    int
	changes int // counts insertions and removals, to catch one during a loop

	// inRange is set in a part of a TreeMap. It reports whether a key may be a bound of a part of that.
	inRange func(key K, inclusive bool) bool
}

// An Entry is one key of a [Map] and its value, in the fields Key and Value. Assigning Value changes the map.
type Entry[K, V any] javalang.Entry[K, V]

// KeyOrNil returns e's key, or nil if e is nil.
func (e *Entry[K, V]) KeyOrNil() *K { return (*javalang.Entry[K, V])(e).KeyOrNil() }

// NewHashMap returns an empty java.util.HashMap whose keys have the given
// hashCode and equals, such as [HashCode] and [Same] for strings.
func NewHashMap[K, V any](hash func(K) int32, equal func(a, b K) bool) *Map[K, V] {
	return &Map[K, V]{table: &javalang.HashTable[K, V]{Hash: hash, Equal: equal}}
}

// NewLinkedHashMap is like [NewHashMap], but keeps the order of insertion.
func NewLinkedHashMap[K, V any](hash func(K) int32, equal func(a, b K) bool) *Map[K, V] {
	t := &javalang.LinkedTable[K, V]{HashTable: javalang.HashTable[K, V]{Hash: hash, Equal: equal}}
	t.Clear()
	return &Map[K, V]{table: t}
}

// NewHashtable is like [NewHashMap], but has the order of a java.util.Hashtable.
func NewHashtable[K, V any](hash func(K) int32, equal func(a, b K) bool) *Map[K, V] {
	return &Map[K, V]{table: javalang.NewLegacyTable[K, V](hash, equal)}
}

// Same reports whether a == b.
func Same[T comparable](a, b T) bool { return a == b }

// WithCapacity gives a new hash map Java's initial capacity, which bears on its
// order, and returns it.
func (m *Map[K, V]) WithCapacity(n int) *Map[K, V] {
	if t, ok := m.table.(*javalang.HashTable[K, V]); ok {
		t.SetCapacity(n)
	}
	return m
}

// Len returns the number of entries.
func (m *Map[K, V]) Len() int { return m.size }

// Has reports whether m holds key.
func (m *Map[K, V]) Has(key K) bool { return m.table.Find(key) != nil }

// Lookup returns key's value, and whether there is one.
func (m *Map[K, V]) Lookup(key K) (value V, ok bool) {
	if e := m.table.Find(key); e != nil {
		return e.Value, true
	}
	return value, false
}

// GetOr returns key's value, or def.
func (m *Map[K, V]) GetOr(key K, def V) V {
	if e := m.table.Find(key); e != nil {
		return e.Value
	}
	return def
}

func (m *Map[K, V]) insert(key K, computed bool) (*javalang.Entry[K, V], bool) {
	e, added := m.table.Insert(key, computed)
	if added {
		m.size++
		m.changes++
	}
	return e, added
}

func (m *Map[K, V]) remove(e *javalang.Entry[K, V], iterating bool) {
	m.table.Remove(e, iterating)
	m.size--
	m.changes++
}

// Put sets key's value.
func (m *Map[K, V]) Put(key K, value V) {
	e, _ := m.insert(key, false)
	e.Value = value
}

// Swap sets key's value and returns the old one, or nil.
func (m *Map[K, V]) Swap(key K, value V) *V {
	e, added := m.insert(key, false)
	e.Value, value = value, e.Value
	if added {
		return nil
	}
	return &value
}

// PutIfAbsent sets key's value if it has none. It returns the old one, or nil.
func (m *Map[K, V]) PutIfAbsent(key K, value V) *V {
	e, added := m.insert(key, false)
	if added {
		e.Value = value
		return nil
	}
	return new(e.Value)
}

// PutAll copies the entries of other into m, and returns m.
func (m *Map[K, V]) PutAll(other *Map[K, V]) *Map[K, V] {
	if other.size > 0 {
		m.table.Expect(other.size)
	}
	for k, v := range other.All() {
		m.Put(k, v)
	}
	return m
}

// ComputeIfAbsent returns key's value, which it first sets to create(key) if
// there is none.
func (m *Map[K, V]) ComputeIfAbsent(key K, create func(K) V) V {
	m.table.Prepare()
	e := m.table.Find(key)
	if e == nil {
		value := create(key)
		e, _ = m.insert(key, true)
		e.Value = value
	}
	return e.Value
}

// ComputeIfPresent sets key's value to update(key, old), if it has one.
func (m *Map[K, V]) ComputeIfPresent(key K, update func(K, V) V) {
	if e := m.table.Find(key); e != nil {
		e.Value = update(key, e.Value)
	}
}

// Compute sets key's value to update(key, old), where old may be nil, and
// returns it.
func (m *Map[K, V]) Compute(key K, update func(K, *V) V) V {
	m.table.Prepare()
	value := update(key, Ptr(m.Lookup(key)))
	e, _ := m.insert(key, true)
	e.Value = value
	return value
}

// Merge sets key's value to value, or to merge(old, value) if it has one, and
// returns the result.
func (m *Map[K, V]) Merge(key K, value V, merge func(V, V) V) V {
	m.table.Prepare()
	e, added := m.insert(key, true)
	if !added {
		value = merge(e.Value, value)
	}
	e.Value = value
	return value
}

// Remove deletes key and returns its value, or nil.
func (m *Map[K, V]) Remove(key K) *V {
	e := m.table.Find(key)
	if e == nil {
		return nil
	}
	m.remove(e, false)
	return &e.Value
}

// Clear removes every entry.
func (m *Map[K, V]) Clear() {
	m.table.Clear()
	m.size = 0
	m.changes++
}

// Entries yields the entries in Java's order. Adding or removing one during
// the loop throws ConcurrentModificationException.
func (m *Map[K, V]) Entries() iter.Seq[*Entry[K, V]] {
	return func(yield func(*Entry[K, V]) bool) {
		changes := m.changes
		for e := m.table.After(nil); e != nil; {
			m.checkUnchanged(changes)
			next := m.table.After(e)
			if !yield((*Entry[K, V])(e)) {
				return
			}
			e = next
		}
	}
}

func (m *Map[K, V]) checkUnchanged(changes int) {
	if m.changes != changes {
		panic(&Exception{Class: "ConcurrentModificationException"})
	}
}

// All yields the keys and values in the order of [Map.Entries].
func (m *Map[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		m.Entries()(func(e *Entry[K, V]) bool { return yield(e.Key, e.Value) })
	}
}

// Keys yields the keys in the order of [Map.Entries].
func (m *Map[K, V]) Keys() iter.Seq[K] {
	return func(yield func(K) bool) {
		m.Entries()(func(e *Entry[K, V]) bool { return yield(e.Key) })
	}
}

// Values yields the values in the order of [Map.Entries].
func (m *Map[K, V]) Values() iter.Seq[V] {
	return func(yield func(V) bool) {
		m.Entries()(func(e *Entry[K, V]) bool { return yield(e.Value) })
	}
}

// With is Put, but returns m.
func (m *Map[K, V]) With(key K, value V) *Map[K, V] {
	m.Put(key, value)
	return m
}
