package java

import (
	"iter"
	"slices"
)

// An Iterator is a java.util.Iterator, for code that a range loop cannot replace.
type Iterator[T any] struct {
	more   func() bool
	next   func() T
	remove func()
}

// NewIterator returns an iterator that calls next for as long as more allows.
func NewIterator[T any](more func() bool, next func() T) *Iterator[T] {
	return &Iterator[T]{more, next, func() { panic(NewException("UnsupportedOperationException", "remove")) }}
}

// Iterate returns an iterator over *list, which its Remove method shortens.
func Iterate[T any](list *[]T) *Iterator[T] {
	i := 0
	return &Iterator[T]{
		more:   func() bool { return i < len(*list) },
		next:   func() T { i++; return (*list)[i-1] },
		remove: func() { i--; *list = slices.Delete(*list, i, i+1) },
	}
}

// Iterator returns an iterator over m's entries.
func (m *Map[K, V]) Iterator() *Iterator[*Entry[K, V]] {
	return iterateMap(m, func(e *Entry[K, V]) *Entry[K, V] { return e })
}

// KeyIterator returns an iterator over m's keys.
func (m *Map[K, V]) KeyIterator() *Iterator[K] {
	return iterateMap(m, func(e *Entry[K, V]) K { return e.Key })
}

// ValueIterator returns an iterator over m's values.
func (m *Map[K, V]) ValueIterator() *Iterator[V] {
	return iterateMap(m, func(e *Entry[K, V]) V { return e.Value })
}

func iterateMap[K, V, T any](m *Map[K, V], pick func(*Entry[K, V]) T) *Iterator[T] {
	var last *Entry[K, V]
	next, changes := m.table.After(nil), m.changes
	return &Iterator[T]{
		more: func() bool { return next != nil },
		next: func() T {
			m.checkUnchanged(changes)
			last, next = next, m.table.After(next)
			return pick(last)
		},
		remove: func() {
			m.remove(last, true)
			changes = m.changes
		},
	}
}

// More is hasNext.
func (it *Iterator[T]) More() bool { return it.more() }

// Next returns the next element, or throws NoSuchElementException.
func (it *Iterator[T]) Next() T {
	if !it.more() {
		panic(NewException("NoSuchElementException", ""))
	}
	return it.next()
}

// Remove removes the element that Next last returned from its collection.
func (it *Iterator[T]) Remove() { it.remove() }

// RemoveIf removes the remaining elements that match, and reports whether any did.
func (it *Iterator[T]) RemoveIf(match func(T) bool) (removed bool) {
	for it.More() {
		if match(it.Next()) {
			it.Remove()
			removed = true
		}
	}
	return removed
}

// All yields the remaining elements.
func (it *Iterator[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for it.More() && yield(it.next()) {
			continue
		}
	}
}
