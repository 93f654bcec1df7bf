package java

import (
	"iter"
	"slices"
	"strings"
)

// A Stream is a java.util.stream.Stream of objects or primitives. Like Java's it is lazy: each element goes through all
// the steps before the next is touched, and none is touched once the result is known. It can be used once.
type Stream[T any] struct {
	all  iter.Seq[T]
	size int64 // if it is known without running the steps, or else -1
	used bool
}

// StreamOf returns a stream of a list's elements.
func StreamOf[T any](list []T) *Stream[T] {
	return &Stream[T]{all: slices.Values(list), size: int64(len(list))}
}

// StreamSeq returns a stream of what a sequence yields.
func StreamSeq[T any](all iter.Seq[T]) *Stream[T] { return &Stream[T]{all: all, size: -1} }

// Interval is range, or rangeClosed if closed is set.
func Interval[T int32 | int64](start, end T, closed bool) *Stream[T] {
	last := closed && start <= end
	s := StreamSeq(func(yield func(T) bool) {
		for n := start; n < end; n++ {
			if !yield(n) {
				return
			}
		}
		if last {
			yield(end)
		}
	})
	s.size = int64(max(start, end)) - int64(start)
	if last {
		s.size++
	}
	return s
}

// All uses the stream up, and returns its elements.
func (s *Stream[T]) All() iter.Seq[T] {
	if s.used {
		panic(NewException("IllegalStateException", "stream has already been operated upon or closed"))
	}
	s.used = true
	return s.all
}

// through returns the stream of what take yields for each element. Take reports whether to go on.
func through[T, U any](s *Stream[T], size int64, take func(v T, yield func(U) bool) bool) *Stream[U] {
	all := s.All()
	return &Stream[U]{size: size, all: func(yield func(U) bool) {
		all(func(v T) bool { return take(v, yield) })
	}}
}

// MapStream is map, and its kin for primitives.
func MapStream[T, U any](s *Stream[T], f func(T) U) *Stream[U] {
	return through(s, s.size, func(v T, yield func(U) bool) bool { return yield(f(v)) })
}

// FlatMap is flatMap.
func FlatMap[T, U any](s *Stream[T], f func(T) *Stream[U]) *Stream[U] {
	return through(s, -1, func(v T, yield func(U) bool) bool {
		inner := f(v)
		return inner == nil || !inner.Any(func(u U) bool { return !yield(u) })
	})
}

// Filter keeps the elements that pass a test.
func (s *Stream[T]) Filter(test func(T) bool) *Stream[T] {
	return through(s, -1, func(v T, yield func(T) bool) bool { return !test(v) || yield(v) })
}

// TakeWhile ends before the first element that fails a test.
func (s *Stream[T]) TakeWhile(test func(T) bool) *Stream[T] {
	return through(s, -1, func(v T, yield func(T) bool) bool { return test(v) && yield(v) })
}

// Peek calls f for each element that passes.
func (s *Stream[T]) Peek(f func(T)) *Stream[T] {
	return MapStream(s, func(v T) T {
		f(v)
		return v
	})
}

// Distinct keeps the first of equal elements.
func (s *Stream[T]) Distinct(hash func(T) int32, equal func(a, b T) bool) *Stream[T] {
	return s.Filter(NewHashSet(hash, equal).Add)
}

// Sorted reads all the elements when the first is asked for.
func (s *Stream[T]) Sorted(compare func(a, b T) int) *Stream[T] {
	all := s.All()
	return &Stream[T]{size: s.size, all: func(yield func(T) bool) {
		slices.Values(Sorted(slices.Collect(all), compare))(yield)
	}}
}

// Limit keeps the first n elements.
func (s *Stream[T]) Limit(n int64) *Stream[T] {
	if checkCount(n) == 0 {
		s.All()
		return StreamOf([]T{})
	}
	return through(s, min(s.size, n), func(v T, yield func(T) bool) bool {
		n--
		return yield(v) && n > 0
	})
}

// Skip drops the first n elements.
func (s *Stream[T]) Skip(n int64) *Stream[T] {
	size := min(s.size, max(s.size-checkCount(n), 0))
	return through(s, size, func(v T, yield func(T) bool) bool {
		n--
		return n >= 0 || yield(v)
	})
}

func checkCount(n int64) int64 {
	if n < 0 {
		panic(NewException("IllegalArgumentException", FormatInt(n)))
	}
	return n
}

// Concat returns the elements of s, and then those of other.
func (s *Stream[T]) Concat(other *Stream[T]) *Stream[T] {
	parts := []iter.Seq[T]{s.All(), other.All()}
	both := StreamSeq(func(yield func(T) bool) {
		for _, part := range parts {
			for v := range part {
				if !yield(v) {
					return
				}
			}
		}
	})
	if s.size >= 0 && other.size >= 0 {
		both.size = s.size + other.size
	}
	return both
}

// Slice returns the elements in a new slice.
func (s *Stream[T]) Slice() []T { return slices.AppendSeq([]T{}, s.All()) }

// Iterator returns an iterator that reads each element when it is asked about.
func (s *Stream[T]) Iterator() *Iterator[T] {
	pull, _ := iter.Pull(s.All()) // Java's iterators are never closed either
	var next T
	ready := false
	more := func() bool {
		if !ready {
			next, ready = pull()
		}
		return ready
	}
	return NewIterator(more, func() T {
		ready = false
		return next
	})
}

// Count returns the number of elements. As in Java, it runs no step if it can tell without.
func (s *Stream[T]) Count() (n int64) {
	all := s.All()
	if s.size >= 0 {
		return s.size
	}
	for range all {
		n++
	}
	return n
}

// First returns the first element, or nil.
func (s *Stream[T]) First() *T {
	for v := range s.All() {
		return &v
	}
	return nil
}

// Any is anyMatch.
func (s *Stream[T]) Any(test func(T) bool) bool { return s.Filter(test).First() != nil }

// ForEach calls f for each element.
func (s *Stream[T]) ForEach(f func(T)) {
	for v := range s.All() {
		f(v)
	}
}

// Fold joins each element in turn to a start value.
func (s *Stream[T]) Fold(result T, join func(a, b T) T) T {
	s.ForEach(func(v T) { result = join(result, v) })
	return result
}

// Reduce joins the elements, or returns nil if there are none.
func (s *Stream[T]) Reduce(join func(a, b T) T) (result *T) {
	for v := range s.All() {
		if result == nil {
			result = new(v)
		} else {
			*result = join(*result, v)
		}
	}
	return result
}

// Min returns the first of the least elements, or nil.
func (s *Stream[T]) Min(compare func(a, b T) int) *T {
	return s.Reduce(func(a, b T) T { return Or(Ptr(a, compare(a, b) <= 0), b) })
}

// Max returns the first of the greatest elements, or nil.
func (s *Stream[T]) Max(compare func(a, b T) int) *T {
	return s.Reduce(func(a, b T) T { return Or(Ptr(a, compare(a, b) >= 0), b) })
}

// Mean is average. Integers are added up as longs.
func Mean[T int32 | int64 | float64](s *Stream[T]) *float64 {
	list := s.Slice()
	if doubles, ok := any(list).([]float64); ok {
		return Average(doubles)
	}
	sum := Sum(Apply(list, func(n T) int64 { return int64(n) }))
	return Ptr(float64(sum)/float64(len(list)), len(list) > 0)
}

// Joining is Collectors.joining.
func Joining[T any](s *Stream[T], text func(T) string, separator, prefix, suffix string) string {
	return Rejoin(prefix + strings.Join(MapStream(s, text).Slice(), separator) + suffix)
}

// Group is Collectors.groupingBy. It fills a map, in which add joins each element to its key's value.
func Group[T, K, V any](s *Stream[T], into *Map[K, V], key func(T) K, add func(V, T) V) *Map[K, V] {
	for v := range s.All() {
		k := key(v)
		if unbox(k) == nil {
			panic(NewException("NullPointerException", "element cannot be mapped to a null key"))
		}
		into.Compute(k, func(_ K, old *V) V { return add(OrZero(old), v) })
	}
	return into
}

// Append is Collectors.toList, for [Group].
func Append[T any](list []T, v T) []T { return append(list, v) }

// Count is Collectors.counting, for [Group].
func Count[T any](n int64, _ T) int64 { return n + 1 }

// ToMap is Collectors.toMap.
func ToMap[T, K, V any](s *Stream[T], into *Map[K, V], key func(T) K, value func(T) V, merge func(V, V) V) *Map[K, V] {
	for v := range s.All() {
		into.Merge(key(v), value(v), merge)
	}
	return into
}

// Summing is Collectors.summingInt and summingLong, for [Group].
func Summing[T any, N int32 | int64](f func(T) N) func(N, T) N {
	return func(sum N, v T) N { return sum + f(v) }
}

// ToUniqueMap is Collectors.toMap without a way to merge, which throws if two elements have one key.
func ToUniqueMap[T, K, V any](s *Stream[T], into *Map[K, V], key func(T) K, value func(T) V) *Map[K, V] {
	for v := range s.All() {
		throwUnless(into.PutIfAbsent(key(v), value(v)) == nil, "IllegalStateException", "Duplicate key")
	}
	return into
}
