// Package scan reads text many bytes at a time: it finds words, separators and digits.
package scan

import (
	"iter"
	"math/bits"
)

// Fields yields each run of bytes between spaces, tabs, line feeds, carriage
// returns and form feeds.
//
// Testing byte by byte mispredicts a branch at each end of each word. Here a
// bit mask marks the blanks, and the words are read off its edges. With one call
// of yield, the compiler puts the caller's loop body in its place.
func Fields(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for s := s; s != ""; {
			starts, ends, overhang, next := edges(s)
			for ; ends != 0; starts, ends = starts&(starts-1), ends&(ends-1) {
				if !yield(s[bits.TrailingZeros64(starts) : bits.TrailingZeros64(ends)+overhang]) {
					return
				}
			}
			s = s[next:]
		}
	}
}

// edges marks the starts and ends of the whole words in the first 64 bytes of s,
// and returns where to go on. If one word takes them all, it ends overhang bytes
// after its mark.
func edges(s string) (starts, ends uint64, overhang, next int) {
	blank := blanks(s[:min(len(s), 64)])
	if blank == 0 {
		for next = 64; next < len(s) && isBlank[s[next]] == 0; {
			next++
		}
		return 1, 1, next, next
	}
	after := blank<<1 | 1 // marks what follows a blank
	return ^blank & after, blank &^ after, 0, min(bits.Len64(blank), len(s))
}

var isBlank = [256]uint8{' ': 1, '\t': 1, '\n': 1, '\r': 1, '\f': 1}

// blanksPortable sets bit i if s[i] is a blank or i is past the end. s has 1 to
// 64 bytes.
func blanksPortable(s string) uint64 {
	mask := ^uint64(0)
	for i := len(s) - 1; i >= 0; i-- {
		mask = mask<<1 | uint64(isBlank[s[i]])
	}
	return mask
}
