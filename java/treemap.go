package java

import "github.com/gomr-project/gomr/internal/base/javalang"

// NewTreeMap returns an empty java.util.TreeMap with the given order, such as
// [Compare] for strings.
func NewTreeMap[K, V any](compare func(a, b K) int) *Map[K, V] {
	return &Map[K, V]{table: &javalang.TreeTable[K, V]{Compare: compare}}
}

func (m *Map[K, V]) sorted() *javalang.TreeTable[K, V] { return m.table.(*javalang.TreeTable[K, V]) }

// end returns the least or the greatest entry itself, or nil.
func (m *Map[K, V]) end(side int) *javalang.Entry[K, V] { return m.sorted().End(side) }

// snapshot returns a copy of e, which may be nil.
func snapshot[K, V any](e *javalang.Entry[K, V]) *Entry[K, V] {
	if e == nil {
		return nil
	}
	return &Entry[K, V]{Key: e.Key, Value: e.Value}
}

// First returns a copy of a TreeMap's least entry, or nil.
func (m *Map[K, V]) First() *Entry[K, V] { return snapshot(m.end(javalang.Left)) }

// Last returns a copy of a TreeMap's greatest entry, or nil.
func (m *Map[K, V]) Last() *Entry[K, V] { return snapshot(m.end(javalang.Right)) }

// FirstKey returns a TreeMap's least key, or throws NoSuchElementException.
func (m *Map[K, V]) FirstKey() K { return Element(m.end(javalang.Left).KeyOrNil()) }

// LastKey returns a TreeMap's greatest key, or throws NoSuchElementException.
func (m *Map[K, V]) LastKey() K { return Element(m.end(javalang.Right).KeyOrNil()) }

// PollFirst removes and returns a TreeMap's least entry, or nil.
func (m *Map[K, V]) PollFirst() *Entry[K, V] { return m.poll(m.end(javalang.Left)) }

// PollLast removes and returns a TreeMap's greatest entry, or nil.
func (m *Map[K, V]) PollLast() *Entry[K, V] { return m.poll(m.end(javalang.Right)) }

func (m *Map[K, V]) poll(e *javalang.Entry[K, V]) *Entry[K, V] {
	if e != nil {
		m.remove(e, false)
	}
	return (*Entry[K, V])(e)
}

// Below returns a TreeMap's greatest entry below key, or at it if orEqual is
// set, or nil.
func (m *Map[K, V]) Below(key K, orEqual bool) *Entry[K, V] {
	return snapshot(m.sorted().Near(key, javalang.Left, orEqual))
}

// Above returns a TreeMap's least entry above key, or at it if orEqual is set,
// or nil.
func (m *Map[K, V]) Above(key K, orEqual bool) *Entry[K, V] {
	return snapshot(m.sorted().Near(key, javalang.Right, orEqual))
}

// Descending returns a copy of a TreeMap in the opposite order.
func (m *Map[K, V]) Descending() *Map[K, V] {
	t := &javalang.TreeTable[K, V]{Compare: Reversed(m.sorted().Compare)}
	for e := range m.Entries() { // without comparing: the order may never say equal
		t.Prepend(&javalang.Entry[K, V]{Key: e.Key, Value: e.Value})
	}
	return &Map[K, V]{table: t, size: m.size}
}

// Head returns a copy of the part of a TreeMap below key, and at it if inclusive.
func (m *Map[K, V]) Head(key K, inclusive bool) *Map[K, V] {
	return m.part(key, javalang.Left, inclusive)
}

// Tail returns a copy of the part of a TreeMap above key, and at it if inclusive.
func (m *Map[K, V]) Tail(key K, inclusive bool) *Map[K, V] {
	return m.part(key, javalang.Right, inclusive)
}

func (m *Map[K, V]) part(key K, side int, inclusive bool) *Map[K, V] {
	compare, outer := m.sorted().Compare, m.inRange
	throwUnless(outer == nil || outer(key, inclusive), "IllegalArgumentException", "key out of range")
	compare(key, key) // throws for null, even in an empty map
	part := NewTreeMap[K, V](compare)
	part.inRange = func(k K, included bool) bool {
		order := compare(k, key)
		inside := order == 0 && (inclusive || !included) || order != 0 && order < 0 == (side == javalang.Left)
		return inside && (outer == nil || outer(k, included))
	}
	for e := m.sorted().Near(key, side, inclusive); e != nil; e = m.sorted().Step(e, side) {
		part.Put(e.Key, e.Value)
	}
	return part
}
