package java

import (
	"iter"
	"slices"

	"github.com/gomr-project/gomr/internal/base/javalang"
)

// An Iterator is a java.util.Iterator, for code that a range loop cannot replace.
type Iterator[T any] struct {
	more   func() bool
	next   func() T
	remove func()

	canRemove bool // Next has been called since the last Remove
}

// NewIterator returns an iterator that calls next for as long as more allows.
func NewIterator[T any](more func() bool, next func() T) *Iterator[T] {
	return &Iterator[T]{more: more, next: next}
}

// Iterate returns an iterator over *list, which its Remove method shortens. Any other change of the list's length makes
// it throw ConcurrentModificationException.
func Iterate[T any](list *[]T) *Iterator[T] {
	return iterate(list, func(i int) bool { return i != len(*list) })
}

func iterate[T any](list *[]T, more func(i int) bool) *Iterator[T] {
	i, size := 0, len(*list)
	check := func() {
		if len(*list) != size {
			panic(NewException("ConcurrentModificationException", ""))
		}
	}
	return &Iterator[T]{
		more: func() bool { return more(i) },
		next: func() T {
			check()
			i++
			return (*list)[i-1]
		},
		remove: func() {
			check()
			i--
			size--
			*list = slices.Delete(*list, i, i+1)
		},
	}
}

// IterateLinked is [Iterate] for a LinkedList, whose iterator ends if the list has shrunk past it.
func IterateLinked[T any](list *[]T) *Iterator[T] {
	return iterate(list, func(i int) bool { return i < len(*list) })
}

// Checked yields the elements of a list that may change during the loop. See [Iterate].
func Checked[T any](list *[]T) iter.Seq[T] { return Iterate(list).All() }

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
	var last *javalang.Entry[K, V]
	next, changes := m.table.After(nil), m.changes
	return &Iterator[T]{
		more: func() bool { return next != nil },
		next: func() T {
			m.checkUnchanged(changes)
			last, next = next, m.table.After(next)
			return pick((*Entry[K, V])(last))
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
	it.canRemove = true
	return it.next()
}

// Remove removes the element that Next last returned from its collection.
func (it *Iterator[T]) Remove() {
	switch {
	case it.remove == nil:
		panic(NewException("UnsupportedOperationException", "remove"))
	case !it.canRemove:
		panic(NewException("IllegalStateException", ""))
	}
	it.canRemove = false
	it.remove()
}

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
