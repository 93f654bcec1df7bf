package java

import (
	"fmt"
	"slices"
	"strings"
)

// At is List.get. It differs from list[i] only in the class that it throws.
func At[T any](list []T, i int) T { return list[checkIndex(i, len(list))] }

// RemoveAt is List.remove(index).
func RemoveAt[T any](list *[]T, i int) T {
	v := At(*list, i)
	if i == 0 { // a queue's head goes in constant time
		*list = (*list)[1:]
	} else {
		*list = slices.Delete(*list, i, i+1)
	}
	return v
}

// RemoveFunc removes the first element that matches, and reports whether one did.
func RemoveFunc[T any](list *[]T, match func(T) bool) bool {
	i := slices.IndexFunc(*list, match)
	if i >= 0 {
		RemoveAt(list, i)
	}
	return i >= 0
}

// Peek returns list[i], or nil if there is no such element.
func Peek[T any](list []T, i int) *T {
	if i < 0 || i >= len(list) {
		return nil
	}
	return new(list[i])
}

// Poll removes and returns list[i], or nil if there is no such element.
func Poll[T any](list *[]T, i int) *T {
	if i < 0 || i >= len(*list) {
		return nil
	}
	return new(RemoveAt(list, i))
}

// Element returns *p, or throws NoSuchElementException if p is nil.
func Element[T any](p *T) T {
	if p == nil {
		panic(NewException("NoSuchElementException", ""))
	}
	return *p
}

// Max is Collections.max: the first of the greatest elements.
func Max[T any](list []T, compare func(a, b T) int) T {
	Element(Peek(list, 0))
	return slices.MaxFunc(list, compare)
}

// Min is Collections.min: the first of the least elements.
func Min[T any](list []T, compare func(a, b T) int) T {
	Element(Peek(list, 0))
	return slices.MinFunc(list, compare)
}

// BinarySearch is Arrays.binarySearch: an index of key, or -1 less the place
// where it belongs.
func BinarySearch[T any](list []T, key T, compare func(a, b T) int) int {
	low, high := 0, len(list)-1
	for low <= high {
		mid := (low + high) / 2
		switch order := compare(list[mid], key); {
		case order < 0:
			low = mid + 1
		case order > 0:
			high = mid - 1
		default:
			return mid
		}
	}
	return -low - 1
}

// CopyRange is Arrays.copyOfRange, which pads with a given value.
func CopyRange[T any](list []T, from, to int, padding T) []T {
	if from > to {
		panic(NewException("IllegalArgumentException", "range ends before it starts"))
	}
	part := make([]T, to-from)
	Fill(part[copy(part, list[from:]):], padding)
	return part
}

// Slice is list[from:to], but never reaches past the length into spare capacity.
func Slice[T any](list []T, from, to int) []T { return slices.Clip(list)[from:to:to] }

// SubList is List.subList. It shares the list's elements, but not changes of its length.
func SubList[T any](list []T, from, to int) []T {
	switch {
	case from < 0 || to > len(list):
		panic(NewException("IndexOutOfBoundsException", "range outside the list"))
	case from > to:
		panic(NewException("IllegalArgumentException", fmt.Sprintf("fromIndex(%d) > toIndex(%d)", from, to)))
	}
	return list[from:to:to]
}

// ToArray is Collection.toArray: it copies a list into array, or into a new one if
// that is too short.
func ToArray[T any](list, array []T) []T {
	if len(list) > len(array) {
		return slices.Clone(list)
	}
	if n := copy(array, list); n < len(array) {
		clear(array[n : n+1])
	}
	return array
}

// Fill is Arrays.fill.
func Fill[T any](list []T, v T) {
	for i := range list {
		list[i] = v
	}
}

// Grid is Java's new T[rows][columns].
func Grid[T any](rows, columns int) [][]T {
	grid := make([][]T, rows)
	for i := range grid {
		grid[i] = make([]T, columns)
	}
	return grid
}

// Apply returns f of each element.
func Apply[T, U any](list []T, f func(T) U) []U {
	results := make([]U, len(list))
	for i, v := range list {
		results[i] = f(v)
	}
	return results
}

// ListString is a collection's toString, given its elements': [a, b].
func ListString(elements []string) string { return "[" + strings.Join(elements, ", ") + "]" }

// MapString is Map.toString: {a=1, b=2}.
func MapString[K, V any](m *Map[K, V], key func(K) string, value func(V) string) string {
	if m == nil {
		return "null"
	}
	entries := make([]string, 0, m.Len())
	for k, v := range m.All() {
		entries = append(entries, key(k)+"="+value(v))
	}
	return "{" + strings.Join(entries, ", ") + "}"
}

// EntryString is Map.Entry.toString: a=1.
func EntryString[K, V any](e *Entry[K, V], key func(K) string, value func(V) string) string {
	return key(e.Key) + "=" + value(e.Value)
}

// Reversed returns the opposite order.
func Reversed[T any](compare func(a, b T) int) func(a, b T) int {
	return func(a, b T) int { return compare(b, a) }
}

// Comparing is Comparator.comparing: it orders values by a key.
func Comparing[T, K any](key func(T) K, compare func(a, b K) int) func(a, b T) int {
	return func(a, b T) int { return compare(key(a), key(b)) }
}

// ThenComparing is Comparator.thenComparing: second breaks the ties of first.
func ThenComparing[T any](first, second func(a, b T) int) func(a, b T) int {
	return func(a, b T) int {
		if order := first(a, b); order != 0 {
			return order
		}
		return second(a, b)
	}
}

// SetAt is List.set.
func SetAt[T any](list []T, i int, v T) (old T) {
	old = At(list, i)
	list[i] = v
	return old
}

// CopyOf is Arrays.copyOf, which pads with a given value.
func CopyOf[T any](list []T, length int, padding T) []T {
	return CopyRange(list, 0, ArrayLength(length), padding)
}

// InsertAt is List.add and addAll at an index. It returns the longer list.
func InsertAt[T any](list []T, i int, elements ...T) []T {
	return slices.Insert(list, checkIndex(i, len(list)+1), elements...)
}
