package sorter

import (
	"math/bits"
	"unsafe"

	"github.com/gomr-project/gomr/internal/base/scan"
)

// An entry stands for a pack while it is sorted.
type entry struct {
	prefix         uint64 // some bytes of the key: see loadPrefix
	offset, length uint32 // of the key in the arena
}

const (
	entrySize = 16
	prefixLen = 8
)

// loadPrefix returns the first eight bytes of key, big-endian, padded with zeros.
func loadPrefix(key string) uint64 {
	if len(key) >= prefixLen {
		return bits.ReverseBytes64(scan.Word(key))
	}
	return shortPrefix(key)
}

func shortPrefix(key string) uint64 {
	if loadable(key) {
		return bits.ReverseBytes64(load(key).lo)
	}
	return bits.ReverseBytes64(tagOf(key).lo)
}

func (e entry) key(arena string) string { return arena[e.offset:][:e.length] }

// prefixAt is loadPrefix of the key from depth on. It reads past the key's end.
func (e entry) prefixAt(arena string, depth int) uint64 {
	return bits.ReverseBytes64(scan.Word(arena[int(e.offset)+depth:]) & shortMasks[min(int(e.length)-depth,
		prefixLen)&maxShort].lo)
}

func (e entry) values(arena string) string {
	values, _ := CutValue(arena[e.offset+e.length:])
	return values
}

// stretch is how many entries lookAhead serves.
const stretch = 16

// lookAhead prefetches two bytes, at skip and span further, of the keys in the
// second stretch of entries. Sorted order is random order in memory.
func lookAhead(arena string, entries []entry, skip, span int) {
	if len(entries) > stretch {
		prefetch(address(arena)+uintptr(skip), &entries[stretch].offset, min(len(entries)-stretch, stretch), entrySize, span)
	}
}

// commonLen returns how many bytes a and b share at their start.
func commonLen(a, b string) int {
	n := min(len(a), len(b))
	if n < 8 {
		return min(bits.LeadingZeros64(loadPrefix(a)^loadPrefix(b))/8, n)
	}
	p, q := unsafe.Pointer(unsafe.StringData(a)), unsafe.Pointer(unsafe.StringData(b))
	differ := func(i int) uint64 { return wordAt(p, i) ^ wordAt(q, i) }
	i := 0
	for i+24 < n && differ(i)|differ(i+8)|differ(i+16) == 0 {
		i += 24
	}
	for ; i+8 < n; i += 8 {
		if d := differ(i); d != 0 {
			return i + bits.TrailingZeros64(d)/8
		}
	}
	return n - 8 + bits.TrailingZeros64(differ(n-8))/8 // the last word overlaps
}
