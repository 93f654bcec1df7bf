package scan

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// A loop over bytes mispredicts a branch wherever a field ends. These functions
// work on words of eight bytes, the first of which is the lowest.

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// Word returns the first eight bytes of s, in one load.
func Word(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s[:8])) }

// shortWord returns s, which has one to eight bytes, with zeros after it.
func shortWord(s string) uint64 {
	last := len(s) - 1
	if last < 3 {
		return uint64(s[0]) | uint64(s[last/2])<<(last/2*8&63) | uint64(s[last])<<(last*8&63)
	}
	return uint64(binary.LittleEndian.Uint32([]byte(s))) |
		uint64(binary.LittleEndian.Uint32([]byte(s[last-3:])))<<((last-3)*8&63)
}

// IsASCII reports whether all the bytes of s are below 128. Its last loads may overlap the ones before.
func IsASCII(s string) bool {
	var all uint64
	switch n := len(s); {
	case n > 32:
		for rest := s; len(rest) > 32; rest = rest[32:] {
			all |= Word(rest) | Word(rest[8:]) | Word(rest[16:]) | Word(rest[24:])
		}
		s = s[n-32:]
		all |= Word(s) | Word(s[8:]) | Word(s[16:]) | Word(s[24:])
	case n > 16:
		all = Word(s) | Word(s[8:]) | Word(s[n-16:]) | Word(s[n-8:])
	case n > 8:
		all = Word(s) | Word(s[n-8:])
	case n > 0:
		all = shortWord(s)
	}
	return all&highBits == 0
}

// ASCIIPrefix returns the length of the longest prefix of s that is ASCII.
func ASCIIPrefix(s string) int {
	i := 0
	for i+8 <= len(s) && Word(s[i:])&highBits == 0 {
		i += 8
	}
	for i < len(s) && s[i] < utf8.RuneSelf {
		i++
	}
	return i
}

// IndexBelow returns the index of the first byte of s that is less than limit, or
// len(s). The limit is at most 128.
func IndexBelow(s string, limit byte) int {
	i := 0
	for ; i+8 <= len(s); i += 8 {
		w := Word(s[i:])
		if below := (w - lowBits*uint64(limit)) &^ w & highBits; below != 0 {
			return i + bits.TrailingZeros64(below)/8
		}
	}
	for i < len(s) && s[i] >= limit {
		i++
	}
	return i
}

// Marks sets bit i if s[i] is c, for the first 128 bytes of s, which is not empty.
func Marks(s string, c byte) (low, high uint64) { return marks(s, c) }

func marksPortable(s string, c byte) (low, high uint64) {
	var marks [2]uint64
	for i := 0; i < min(len(s), 128); i += 8 {
		n := min(len(s)-i, 8)
		w := shortWord(s[i:i+n]) ^ lowBits*uint64(c)
		zeros := highBits &^ (w&^highBits + ^uint64(highBits) | w)
		gathered := zeros * 0x0002040810204081 >> 56 // the eight high bits
		marks[i/64] |= gathered & (1<<n - 1) << (i % 64)
	}
	return marks[0], marks[1]
}

// ParseDigits returns the number that s spells, and whether s is one to sixteen ASCII digits.
func ParseDigits(s string) (int64, bool) {
	switch n := len(s); {
	case n == 0 || n > 16:
		return 0, false
	case n <= 8:
		return parseWord(shortWord(s), n)
	}
	high, highOK := parseWord(Word(s), len(s)-8)
	low, lowOK := parseWord(Word(s[len(s)-8:]), 8)
	return high*1e8 + low, highOK && lowOK
}

// parseWord returns the number that the n lowest bytes of w spell, and whether they are all digits.
func parseWord(w uint64, n int) (int64, bool) {
	w = (w ^ lowBits*'0') << ((8 - n) * 8 & 63)
	ok := (w+lowBits*(0x80-10)|w)&highBits == 0
	w = (w*10 + w>>8) & 0x00FF00FF00FF00FF
	w = (w*100 + w>>16) & 0x0000FFFF0000FFFF
	return int64(uint32(w*10000 + w>>32)), ok
}

// FormatWord returns the digits of a number below 10^8, and how many they are.
func FormatWord(n uint64) (uint64, int) {
	w := n/10000 | n%10000<<32
	high := w * 10486 >> 20 & 0x0000007F0000007F // each half by 100
	w = high | (w-100*high)<<16
	high = w * 103 >> 10 & 0x000F000F000F000F // each quarter by 10
	w = high | (w-10*high)<<8
	zeros := bits.TrailingZeros64(w|1<<56) / 8
	return (w | lowBits*'0') >> (zeros * 8), 8 - zeros
}
