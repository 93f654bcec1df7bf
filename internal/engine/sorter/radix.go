package sorter

import (
	"math/bits"
	"strings"
)

// radixSort sorts entries stably by their keys, which agree in their first
// depth bytes; the prefixes start there. It uses scratch, of the same length.
func radixSort(arena string, entries, scratch []entry, depth int) {
	for len(entries) > 1 {
		var differ uint64
		for i := range entries {
			differ |= entries[i].prefix ^ entries[0].prefix
		}
		switch {
		case differ == 0:
			n := sortEnded(entries, scratch, depth+prefixLen)
			entries, scratch = entries[n:], scratch[n:]
			if len(entries) > 1 {
				depth = reload(arena, entries, depth+prefixLen)
			}
		case len(entries) <= 32:
			smallSort(arena, entries, scratch, depth)
			return
		default: // Looping on the largest bucket keeps the recursion shallow.
			lo, hi := distribute(arena, entries, scratch, depth, bits.Len64(differ))
			entries, scratch = entries[lo:hi], scratch[lo:hi]
		}
	}
}

// distribute buckets entries by the bits of their prefixes just below bit top.
// It sorts every bucket but the largest, and returns that one's bounds.
func distribute(arena string, entries, scratch []entry, depth, top int) (lo, hi int) {
	// Buckets cost whether or not they are used, so there are about as many as entries.
	var small [1 << 8]uint32
	ends := small[:1<<min(bits.Len(uint(len(entries))), 8)]
	if len(entries) >= 1<<12 {
		var large [1 << 12]uint32
		ends = large[:]
	}
	scatter(entries, scratch, ends, uint(max(top-bits.Len(uint(len(ends)-1)), 0)))
	copy(entries, scratch)
	start := 0
	for _, end := range ends {
		if from, to := start, int(end); to-from > 1 {
			if to-from > hi-lo {
				from, to, lo, hi = lo, hi, from, to
			}
			radixSort(arena, entries[from:to], scratch[from:to], depth)
		}
		start = int(end)
	}
	return lo, hi
}

// scatter copies entries to scratch, in the order of a digit of their prefixes.
// ends, which comes zeroed, gets the end of each digit's bucket.
//
//go:noinline // its loops keep their variables in registers
func scatter(entries, scratch []entry, ends []uint32, shift uint) {
	mask := uint64(len(ends) - 1)
	for i := range entries {
		ends[entries[i].prefix>>(shift&63)&mask]++
	}
	var sum uint32
	for digit, n := range ends {
		ends[digit], sum = sum, sum+n
	}
	for _, e := range entries {
		next := &ends[e.prefix>>(shift&63)&mask]
		scratch[*next] = e
		*next++
	}
}

// smallSort is an insertion sort by prefix, and then radixSort for the ties.
func smallSort(arena string, entries, scratch []entry, depth int) {
	for i := 1; i < len(entries); i++ {
		e, j := entries[i], i
		for ; j > 0 && entries[j-1].prefix > e.prefix; j-- {
			entries[j] = entries[j-1]
		}
		entries[j] = e
	}
	for start, end := 0, 1; start < len(entries); start, end = end, end+1 {
		for end < len(entries) && entries[end].prefix == entries[start].prefix {
			end++
		}
		if end-start > 1 {
			radixSort(arena, entries[start:end], scratch[start:end], depth)
		}
	}
}

// sortEnded takes keys that agree up to end, once padded with zeros. It moves
// those that go no further to the front, shortest first, and counts them.
func sortEnded(entries, scratch []entry, end int) int {
	rank := func(e entry) int { return min(int(e.length)-end, 1) + prefixLen }
	var ranks uint
	for _, e := range entries {
		ranks |= 1 << rank(e)
	}
	const goesOn = prefixLen + 1
	switch {
	case ranks == 1<<goesOn:
		return 0
	case ranks&(ranks-1) == 0:
		return len(entries)
	}
	var next [goesOn + 2]int
	for _, e := range entries {
		next[rank(e)+1]++
	}
	for r := range goesOn {
		next[r+1] += next[r]
	}
	for _, e := range entries {
		scratch[next[rank(e)]] = e
		next[rank(e)]++
	}
	copy(entries, scratch)
	return next[prefixLen]
}

// reload loads the prefixes of keys that agree up to depth. If they agree
// further, as URLs do, it starts there instead. It returns where it started.
//
// Reading a key may miss the cache, so one pass does both: what the keys share
// only shrinks, and soon settles. Prefixes loaded before that are loaded again.
func reload(arena string, entries []entry, depth int) int {
	const maxSkip = 256 // bounds the comparing that a late, different key undoes
	shared, stale := entries[0].key(arena)[depth:], 0
	shared = shared[:min(len(shared), maxSkip)]
	for i := range entries {
		if i%stretch == 0 {
			lookAhead(arena, entries[i:], depth, min(len(shared), 56)+prefixLen-1)
		}
		e := &entries[i]
		if key := e.key(arena)[depth:]; !strings.HasPrefix(key, shared) {
			shared, stale = shared[:commonLen(shared, key)], i
		}
		e.prefix = e.prefixAt(arena, depth+len(shared))
	}
	depth += len(shared)
	for i := range entries[:stale] {
		entries[i].prefix = entries[i].prefixAt(arena, depth)
	}
	return depth
}
