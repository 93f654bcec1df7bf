package writable

import (
	"math"

	"github.com/gomr-project/gomr/internal/base/scan"
)

// HashBytes is WritableComparator.hashBytes, the hash of Text and BytesWritable.
func HashBytes(s string) int32 {
	// The hash is a one, and then the bytes, as digits in base 31.
	h := uint32(1)
	if len(s) < 8 {
		for i := range len(s) {
			h = 31*h + uint32(int8(s[i]))
		}
		return int32(h)
	}
	word := func(i int) uint64 { return scan.Word(s[i : i+8]) }
	for i := 0; i+8 <= len(s); i += 8 {
		h = h*powers[8] + digits(word(i))
	}
	rest := len(s) % 8 // the last word overlaps, and its other bytes become zeros
	return int32(h*powers[rest] + digits(word(len(s)-8)&^(math.MaxUint64>>(8*rest))))
}

const p2, p4, p8 = 31 * 31, 31 * 31 * 31 * 31, 31 * 31 * 31 * 31 * 31 * 31 * 31 * 31

var powers = [9]uint32{1, 31, p2, 31 * p2, p4, 31 * p4, p2 * p4, 31 * p2 * p4 % (1 << 32), p8 % (1 << 32)}

// digits returns the value of eight signed bytes in base 31, the lowest byte
// first. They are summed in pairs, in 16-bit lanes, and then in fours.
func digits(w uint64) uint32 {
	const (
		bytes  = 0x00ff00ff00ff00ff
		halves = 0x0000ffff0000ffff
		signs  = 0x8080808080808080 // flipping them adds 128 to each byte
		excess = 128 * (p8 - 1) / 30
	)
	w ^= signs
	w = w&bytes*31 + w>>8&bytes
	w = w&halves*p2 + w>>16&halves
	return uint32(w*p4 + w>>32 - excess)
}
