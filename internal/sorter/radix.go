package sorter

import (
	"encoding/binary"
	"math/bits"
)

// An entry stands for a pack while it is sorted.
type entry struct {
	prefix uint64 // see loadPrefix
	offset uint32 // of the pack in the arena
	part   uint32
}

const (
	entrySize = 16
	prefixLen = 7
	goesOn    = prefixLen + 1 // a prefix's last byte if its key is longer
)

// loadPrefix returns the first seven bytes of key, padded with zeros, and then
// its length, capped at 8. Prefixes order as their keys do, and two equal
// prefixes that do not end in goesOn are two equal keys.
func loadPrefix(key string) uint64 {
	if len(key) > prefixLen {
		return binary.BigEndian.Uint64([]byte(key[:8]))&^0xff | goesOn
	}
	return bits.ReverseBytes64(loadShort(key).lo) | uint64(len(key))
}

// radixSort sorts entries stably by their keys, which agree in their first
// depth bytes; the prefixes start there. It uses scratch, of the same length.
func radixSort(arena string, entries, scratch []entry, depth int) {
	for len(entries) > 1 {
		if len(entries) <= 40 {
			smallSort(arena, entries, depth)
			return
		}
		var differ uint64
		for i := range entries {
			differ |= entries[i].prefix ^ entries[0].prefix
		}
		if differ == 0 {
			if byte(entries[0].prefix) != goesOn {
				return
			}
			depth = reload(arena, entries, depth+prefixLen)
			continue
		}
		// Looping on the largest bucket keeps the recursion shallow.
		lo, hi := distribute(arena, entries, scratch, depth, bits.Len64(differ))
		entries, scratch = entries[lo:hi], scratch[lo:hi]
	}
}

// distribute buckets entries by the bits of their prefixes just below bit top.
// It sorts every bucket but the largest, and returns that one's bounds.
func distribute(arena string, entries, scratch []entry, depth, top int) (lo, hi int) {
	var small [1 << 8]uint32
	counts := small[:]
	if len(entries) >= 1<<12 {
		var large [1 << 12]uint32
		counts = large[:]
	}
	mask := uint64(len(counts) - 1)
	shift := uint(max(top-bits.Len64(mask), 0)) & 63
	for i := range entries {
		counts[entries[i].prefix>>shift&mask]++
	}
	var sum uint32
	for digit, n := range counts {
		counts[digit] = sum
		if int(n) > hi-lo {
			lo, hi = int(sum), int(sum+n)
		}
		sum += n
	}
	for _, e := range entries {
		next := &counts[e.prefix>>shift&mask]
		scratch[*next] = e
		*next++
	}
	copy(entries, scratch)
	var start uint32
	for _, end := range counts {
		if end-start > 1 && int(start) != lo {
			radixSort(arena, entries[start:end], scratch[start:end], depth)
		}
		start = end
	}
	return lo, hi
}

// reload loads the prefixes of keys that agree up to depth. If they agree much
// further, as URLs do, it starts there instead. It returns where it started.
func reload(arena string, entries []entry, depth int) int {
	for {
		shared, _, _ := cutPack(arena[entries[0].offset:])
		shared = shared[depth:]
		for i := range entries {
			if lookAhead(arena, entries, i, 0); depth > 32 {
				lookAhead(arena, entries, i, depth)
			}
			key, _, _ := cutPack(arena[entries[i].offset:])
			key = key[depth:]
			if entries[i].prefix = loadPrefix(key); len(shared) > prefixLen {
				shared = shared[:commonLen(shared, key)]
			}
		}
		if len(shared) <= prefixLen {
			return depth
		}
		depth += len(shared)
	}
}

func commonLen(a, b string) int {
	n, i := min(len(a), len(b)), 0
	if a[:n] == b[:n] {
		return n
	}
	for a[i] == b[i] {
		i++
	}
	return i
}

// smallSort is an insertion sort that reads keys only to break ties.
func smallSort(arena string, entries []entry, depth int) {
	for i := 1; i < len(entries); i++ {
		e, j := entries[i], i
		for ; j > 0; j-- {
			before := entries[j-1]
			if before.prefix < e.prefix || before.prefix == e.prefix &&
				(byte(e.prefix) != goesOn || !keyLess(arena, e, before, depth+prefixLen)) {
				break
			}
			entries[j] = before
		}
		entries[j] = e
	}
}

func keyLess(arena string, a, b entry, depth int) bool {
	x, _, _ := cutPack(arena[a.offset:])
	y, _, _ := cutPack(arena[b.offset:])
	return x[depth:] < y[depth:]
}
