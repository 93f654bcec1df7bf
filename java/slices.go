package java

import "slices"

// These functions work on whole slices. See [Stream] for what must be lazy.

// Number is the set of Java's numeric types.
type Number interface{ Integer | float32 | float64 }

// ForEach calls f for each element.
func ForEach[T any](list []T, f func(T)) {
	for _, v := range list {
		f(v)
	}
}

// Filter returns the elements that pass a test.
func Filter[T any](list []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), Not(test))
}

// Not returns the opposite of a test.
func Not[T any](test func(T) bool) func(T) bool {
	return func(v T) bool { return !test(v) }
}

// In returns a test of whether a value is in a list.
func In[T any](list []T, equal func(a, b T) bool) func(T) bool {
	list = slices.Clone(list)
	return func(v T) bool { return slices.ContainsFunc(list, func(e T) bool { return equal(v, e) }) }
}

// Sorted returns a sorted copy of a list. See [Sort].
func Sorted[T any](list []T, compare func(a, b T) int) []T {
	list = slices.Clone(list)
	Sort(list, compare)
	return list
}

// Least returns the first of the least elements, or nil if there are none.
func Least[T any](list []T, compare func(a, b T) int) *T {
	if len(list) == 0 {
		return nil
	}
	return new(slices.MinFunc(list, compare))
}

// Reduce joins each element in turn to a start value.
func Reduce[T any](list []T, result T, join func(a, b T) T) T {
	for _, v := range list {
		result = join(result, v)
	}
	return result
}

// Sum adds up numbers. Like Java's streams, it makes up for the rounding of doubles.
func Sum[T Number](list []T) T {
	var sum, lost, plain T
	for _, v := range list {
		step := v - lost
		next := sum + step
		sum, lost, plain = next, next-sum-step, plain+v
	}
	sum -= lost
	if sum != sum { //nolint:staticcheck // NaN, from an infinite sum
		return plain
	}
	return sum
}

// Average returns the mean, or nil if there are no numbers.
func Average[T Number](list []T) *float64 {
	return Ptr(Sum(Apply(list, func(v T) float64 { return float64(v) }))/float64(len(list)), len(list) > 0)
}

// Range returns the integers from start up to end.
func Range(start, end int32) (list []int32) {
	for i := start; i < end; i++ {
		list = append(list, i)
	}
	return list
}

// StackTop returns the index of a stack's last element, or throws EmptyStackException.
func StackTop[T any](stack []T) int {
	if len(stack) == 0 {
		panic(NewException("EmptyStackException", ""))
	}
	return len(stack) - 1
}
