package java

import (
	"iter"
	"slices"

	"github.com/gomr-project/gomr/internal/base/javalang"
)

// A Set is a java.util.Set that yields its elements in Java's order. Make one
// with [NewHashSet], [NewLinkedHashSet] or [NewTreeSet].
type Set[T any] struct {
	m *Map[T, struct{}]
}

// NewHashSet returns an empty java.util.HashSet. See [NewHashMap].
func NewHashSet[T any](hash func(T) int32, equal func(a, b T) bool) *Set[T] {
	return &Set[T]{NewHashMap[T, struct{}](hash, equal)}
}

// NewLinkedHashSet is like [NewHashSet], but keeps the order of insertion.
func NewLinkedHashSet[T any](hash func(T) int32, equal func(a, b T) bool) *Set[T] {
	return &Set[T]{NewLinkedHashMap[T, struct{}](hash, equal)}
}

// NewTreeSet returns an empty java.util.TreeSet with the given order.
func NewTreeSet[T any](compare func(a, b T) int) *Set[T] {
	return &Set[T]{NewTreeMap[T, struct{}](compare)}
}

// Map returns the map whose keys are s's elements. It shares s's storage, and
// has the methods that navigate a TreeSet.
func (s *Set[T]) Map() *Map[T, struct{}] { return s.m }

// WithCapacity is like [Map.WithCapacity].
func (s *Set[T]) WithCapacity(n int) *Set[T] {
	s.m.WithCapacity(n)
	return s
}

// From fills a new set as Java's copying constructor does, and returns it.
func (s *Set[T]) From(elements []T) *Set[T] {
	s.WithCapacity(max(int(float32(len(elements))/0.75)+1, 16)).AddAll(elements)
	return s
}

// Add adds v and reports whether it was absent.
func (s *Set[T]) Add(v T) bool {
	_, added := s.m.insert(v, false)
	return added
}

// AddAll adds the elements and reports whether any was absent.
func (s *Set[T]) AddAll(elements []T) bool {
	before := s.Len()
	for _, v := range elements {
		s.Add(v)
	}
	return s.Len() != before
}

// Has reports whether s holds v.
func (s *Set[T]) Has(v T) bool { return s.m.Has(v) }

// Remove removes v and reports whether it was present.
func (s *Set[T]) Remove(v T) bool { return s.m.Remove(v) != nil }

// RemoveIf removes the elements that match, and reports whether any did.
func (s *Set[T]) RemoveIf(match func(T) bool) bool { return s.Iterator().RemoveIf(match) }

// Len returns the number of elements.
func (s *Set[T]) Len() int { return s.m.Len() }

// Clear removes every element.
func (s *Set[T]) Clear() { s.m.Clear() }

// All yields the elements in Java's order.
func (s *Set[T]) All() iter.Seq[T] { return s.m.Keys() }

// Slice returns the elements in Java's order.
func (s *Set[T]) Slice() []T { return slices.AppendSeq(make([]T, 0, s.Len()), s.All()) }

// Iterator returns an iterator over the elements.
func (s *Set[T]) Iterator() *Iterator[T] { return s.m.KeyIterator() }

// Descending returns a copy of a TreeSet in the opposite order.
func (s *Set[T]) Descending() *Set[T] { return &Set[T]{s.m.Descending()} }

// With adds the elements, and returns s.
func (s *Set[T]) With(elements []T) *Set[T] {
	s.AddAll(elements)
	return s
}

// KeySet returns a copy of m's keys, in their order.
func (m *Map[K, V]) KeySet() *Set[K] {
	switch t := m.table.(type) {
	case *javalang.TreeTable[K, V]:
		return NewTreeSet(t.Compare).With(slices.Collect(m.Keys()))
	case *javalang.HashTable[K, V]:
		return NewLinkedHashSet(t.Hash, t.Equal).With(slices.Collect(m.Keys()))
	case *javalang.LegacyTable[K, V]:
		return NewLinkedHashSet(t.Hash, t.Equal).With(slices.Collect(m.Keys()))
	case *javalang.LinkedTable[K, V]:
		return NewLinkedHashSet(t.Hash, t.Equal).With(slices.Collect(m.Keys()))
	}
	panic("unreachable")
}

// SetOf returns a Go set of the elements.
func SetOf[T comparable](elements []T) map[T]bool {
	set := make(map[T]bool, len(elements))
	for _, v := range elements {
		set[v] = true
	}
	return set
}

// SetAdd adds v to a Go set, and reports whether it was absent.
func SetAdd[T comparable](set map[T]bool, v T) bool {
	absent := !set[v]
	set[v] = true
	return absent
}
