package writable

import "encoding/binary"

// HashBytes is WritableComparator.hashBytes, the hash of Text and BytesWritable.
func HashBytes(s string) int32 {
	// The hash is the bytes as digits in base 31. Eight are summed at once: in
	// pairs, in 16-bit lanes, and then in fours, in 32-bit lanes.
	const (
		p2, p4, p8 = 31 * 31, 31 * 31 * 31 * 31, 31 * 31 * 31 * 31 * 31 * 31 * 31 * 31
		bytes      = 0x00ff00ff00ff00ff
		halves     = 0x0000ffff0000ffff
		signs      = 0x8080808080808080 // flipping them adds 128 to each of Java's signed bytes
		excess     = 128 * (p8 - 1) / 30
	)
	h := uint64(1)
	for ; len(s) >= 8; s = s[8:] {
		w := binary.LittleEndian.Uint64([]byte(s[:8])) ^ signs
		w = w&bytes*31 + w>>8&bytes
		w = w&halves*p2 + w>>16&halves
		h = h*p8 + (w*p4 + w>>32 - excess)
	}
	for i := range len(s) {
		h = 31*h + uint64(int8(s[i]))
	}
	return int32(h)
}
