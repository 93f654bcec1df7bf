package java

import "slices"

// Sort is Collections.sort. It is stable, and asks compare the questions that
// Java's TimSort asks, so ties fall as they do in Java even if compare never
// answers 0, as many hand-written comparators do not.
func Sort[T any](list []T, compare func(a, b T) int) {
	s := timSort[T]{list: list, compare: compare, gallop: minGallop}
	minRun, odd := len(list), 0
	for ; minRun >= 32; minRun >>= 1 {
		odd |= minRun & 1
	}
	for start := 0; start < len(list); {
		rest := list[start:]
		n := s.ascend(rest)
		for ; n < min(minRun+odd, len(rest)); n++ {
			s.insert(rest[:n+1])
		}
		s.runs = append(s.runs, run{start, n})
		s.collapse(false)
		start += n
	}
	s.collapse(true)
}

// minGallop is how many elements in a row one run must give before a merge
// starts to search it instead.
const minGallop = 7

type timSort[T any] struct {
	list    []T
	compare func(a, b T) int
	runs    []run // sorted stretches that wait to be merged
	gallop  int
}

type run struct{ start, n int }

// ascend returns the length of the run that s starts with, reversed if need be.
func (t *timSort[T]) ascend(s []T) int {
	if len(s) == 1 {
		return 1
	}
	n, falling := 2, t.compare(s[1], s[0]) < 0
	for n < len(s) && t.compare(s[n], s[n-1]) < 0 == falling {
		n++
	}
	if falling {
		slices.Reverse(s[:n])
	}
	return n
}

// insert moves the last element of s to its place among the others.
func (t *timSort[T]) insert(s []T) {
	v, low := s[len(s)-1], 0
	for high := len(s) - 1; low < high; {
		if mid := (low + high) / 2; t.compare(v, s[mid]) < 0 {
			high = mid
		} else {
			low = mid + 1
		}
	}
	copy(s[low+1:], s[low:])
	s[low] = v
}

// collapse merges runs until their lengths fall fast enough, or all of them.
func (t *timSort[T]) collapse(all bool) {
	for len(t.runs) > 1 {
		r, i := t.runs, len(t.runs)-2
		if all || i > 0 && r[i-1].n <= r[i].n+r[i+1].n || i > 1 && r[i-2].n <= r[i-1].n+r[i].n {
			if i > 0 && r[i-1].n < r[i+1].n {
				i--
			}
		} else if r[i].n > r[i+1].n {
			return
		}
		t.merge(t.list[r[i].start:r[i+1].start+r[i+1].n], r[i].n)
		r[i].n += r[i+1].n
		t.runs = slices.Delete(r, i+1, i+2)
	}
}

// search returns how many elements of s come before some key, probing from one
// end at distances that double. Before says whether an element does.
func search[T any](s []T, fromEnd bool, before func(T) bool) int {
	low, high := 0, len(s)
	for step := 0; step < len(s); step = 2*step + 1 {
		i := step
		if fromEnd {
			i = len(s) - 1 - step
		}
		is := before(s[i])
		if is {
			low = i + 1
		} else {
			high = i
		}
		if is == fromEnd {
			break
		}
	}
	for low < high {
		if mid := (low + high) / 2; before(s[mid]) {
			low = mid + 1
		} else {
			high = mid
		}
	}
	return low
}

func (t *timSort[T]) countUpTo(key T, s []T, fromEnd bool) int {
	return search(s, fromEnd, func(v T) bool { return t.compare(key, v) >= 0 })
}

func (t *timSort[T]) countBelow(key T, s []T, fromEnd bool) int {
	return search(s, fromEnd, func(v T) bool { return t.compare(key, v) > 0 })
}

// merge joins the sorted runs s[:mid] and s[mid:].
func (t *timSort[T]) merge(s []T, mid int) {
	start := t.countUpTo(s[mid], s[:mid], false)
	if start == mid {
		return
	}
	end := mid + t.countBelow(s[mid-1], s[mid:], true)
	if end == mid {
		return
	}
	m := merger[T]{timSort: t, out: s[start:end], from: [2][]T{s[start:mid], s[mid:end]}}
	if m.backward = mid-start > end-mid; m.backward {
		m.short = 1
	}
	m.from[m.short] = slices.Clone(m.from[m.short])
	m.run()
}

// A merger fills out from two runs, starting at the end where the shorter lay.
// The first element is known to come from the longer run, and the last from the
// shorter.
type merger[T any] struct {
	*timSort[T]
	out      []T
	from     [2][]T
	short    int
	backward bool
}

func (m *merger[T]) head(i int) T {
	if m.backward {
		return m.from[i][len(m.from[i])-1]
	}
	return m.from[i][0]
}

// take moves n elements of run i out, and reports whether there is more to decide.
func (m *merger[T]) take(i, n int) bool {
	s := m.from[i]
	if m.backward {
		copy(m.out[len(m.out)-n:], s[len(s)-n:])
		m.from[i], m.out = s[:len(s)-n], m.out[:len(m.out)-n]
	} else {
		copy(m.out, s[:n])
		m.from[i], m.out = s[n:], m.out[n:]
	}
	return len(m.from[m.short]) > 1 && len(m.from[1-m.short]) > 0
}

func (m *merger[T]) run() {
	for more := m.take(1-m.short, 1); more; {
		more = m.alternate() && m.leap()
	}
	m.gallop = max(m.gallop, 1)
	if len(m.from[m.short]) == 0 {
		panic(NewException("IllegalArgumentException", "Comparison method violates its general contract!"))
	}
	m.take(1-m.short, len(m.from[1-m.short]))
	m.take(m.short, len(m.from[m.short]))
}

// alternate takes one element at a time until one run keeps winning.
func (m *merger[T]) alternate() bool {
	var wins [2]int
	for {
		i := m.short
		if m.compare(m.head(1), m.head(0)) < 0 {
			i = 1 - i
		}
		if !m.take(i, 1) {
			return false
		}
		wins[i], wins[1-i] = wins[i]+1, 0
		if wins[i] >= m.gallop {
			return true
		}
	}
}

// leap takes whole stretches for as long as they are long.
func (m *merger[T]) leap() bool {
	for longest := minGallop; longest >= minGallop; m.gallop-- {
		longest = 0
		for i, count := range []func(T, []T, bool) int{m.countUpTo, m.countBelow} {
			n := count(m.head(1-i), m.from[i], m.backward)
			if m.backward {
				n = len(m.from[i]) - n
			}
			if !m.take(i, n) || !m.take(1-i, 1) {
				return false
			}
			longest = max(longest, n)
		}
	}
	m.gallop = max(m.gallop, 0) + 2
	return true
}
