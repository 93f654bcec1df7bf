// Package scan finds the words of a line, 64 bytes at a time.
package scan

import "math/bits"

// Fields calls yield with each run of bytes between spaces, tabs, line feeds,
// carriage returns and form feeds.
//
// Testing byte by byte mispredicts a branch at each end of each word. Here a
// bit mask marks the blanks, and the words are read off its edges.
func Fields(s string, yield func(string) bool) {
	open := -1 // the start of a word that runs on from the previous 64 bytes
	for base := 0; base < len(s); base += 64 {
		blank := blanks(s[base:min(base+64, len(s))])
		after := blank << 1 // marks what follows a blank
		if open < 0 {
			after |= 1
		}
		starts, ends := ^blank&after, blank&^after
		if open >= 0 && ends != 0 {
			if !yield(s[open : base+bits.TrailingZeros64(ends)]) {
				return
			}
			open, ends = -1, ends&(ends-1)
		}
		for ; ends != 0; starts, ends = starts&(starts-1), ends&(ends-1) {
			if !yield(s[base+bits.TrailingZeros64(starts) : base+bits.TrailingZeros64(ends)]) {
				return
			}
		}
		if starts != 0 {
			open = base + bits.TrailingZeros64(starts)
		}
	}
	if open >= 0 {
		yield(s[open:])
	}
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
