package java

import "slices"

// A PriorityQueue is a java.util.PriorityQueue. It breaks ties, and lists its
// elements, exactly as Java's binary heap does.
type PriorityQueue[T any] struct {
	heap    []T
	compare func(a, b T) int
}

// NewPriorityQueue returns a queue of the given elements whose head is the least.
func NewPriorityQueue[T any](compare func(a, b T) int, elements ...T) *PriorityQueue[T] {
	q := &PriorityQueue[T]{slices.Clone(elements), compare}
	for i := len(elements)/2 - 1; i >= 0; i-- {
		q.down(i, q.heap[i])
	}
	return q
}

// Len returns the number of elements.
func (q *PriorityQueue[T]) Len() int { return len(q.heap) }

// Slice returns a copy of the elements in the heap's order.
func (q *PriorityQueue[T]) Slice() []T { return slices.Clone(q.heap) }

// Clear removes every element.
func (q *PriorityQueue[T]) Clear() { q.heap = nil }

// Add adds the elements in turn.
func (q *PriorityQueue[T]) Add(elements ...T) {
	for _, v := range elements {
		q.heap = append(q.heap, v)
		q.up(len(q.heap)-1, v)
	}
}

// Peek returns the least element, or nil.
func (q *PriorityQueue[T]) Peek() *T { return Peek(q.heap, 0) }

// Poll removes and returns the least element, or nil.
func (q *PriorityQueue[T]) Poll() *T {
	head := q.Peek()
	if head != nil {
		q.removeAt(0)
	}
	return head
}

// RemoveFunc removes the first element that matches, and reports whether one did.
func (q *PriorityQueue[T]) RemoveFunc(match func(T) bool) bool {
	i := slices.IndexFunc(q.heap, match)
	if i >= 0 {
		q.removeAt(i)
	}
	return i >= 0
}

func (q *PriorityQueue[T]) removeAt(i int) {
	last := RemoveAt(&q.heap, len(q.heap)-1)
	if i < len(q.heap) && q.down(i, last) == i {
		q.up(i, last)
	}
}

func (q *PriorityQueue[T]) up(i int, v T) {
	for ; i > 0 && q.compare(v, q.heap[(i-1)/2]) < 0; i = (i - 1) / 2 {
		q.heap[i] = q.heap[(i-1)/2]
	}
	q.heap[i] = v
}

// down sinks v from i, and returns where it settles.
func (q *PriorityQueue[T]) down(i int, v T) int {
	for child := 2*i + 1; child < len(q.heap); child = 2*i + 1 {
		if child+1 < len(q.heap) && q.compare(q.heap[child], q.heap[child+1]) > 0 {
			child++
		}
		if q.compare(v, q.heap[child]) <= 0 {
			break
		}
		q.heap[i], i = q.heap[child], child
	}
	q.heap[i] = v
	return i
}
