package sorter

import "math"

// A code places a key relative to a base, a key that does not come after it:
// offset-value coding. Keys are read as chunks of six bytes,
// and a code tells the first chunk that differs from the base's:
//
//	13 bits  its number, counted down: a key that stays with the base longer is smaller
//	48 bits  its bytes, padded with zeros
//	 3 bits  how many bytes it has
//
// Unequal codes with one base order as their keys do, and the larger is also its
// key's code with the other key as the base. So what keys share at their start,
// as URLs do, is compared once and not in every match:
//
//	base  orange|-apple|-1
//	a     orange|-apple|-2    chunk 2, "-2"
//	b     orange|-berry|-1    chunk 1, "-berry"
//
// a stays with the base longer, so it comes first, and b differs from it in the
// same chunk.
type code uint64

const (
	sameKey   code = 0 // as the base
	undecided code = chunkLen
	exhausted code = math.MaxUint64

	chunkLen  = 6
	maxChunks = 1<<13 - 1
	maxCoded  = maxChunks * chunkLen // keys that share this much with the base are undecided
)

// codeOf returns the code of a key that shares exactly n bytes with its base.
func codeOf(key string, n int) code {
	switch {
	case n >= maxCoded:
		return undecided
	case n == len(key):
		return sameKey
	}
	chunk := uint(n) / chunkLen
	key = key[chunk*chunkLen:]
	return code(maxChunks-chunk)<<51 | code(loadPrefix(key)>>16<<3) | code(min(len(key), chunkLen))
}

// ends reports whether the code tells all the rest of its key.
func (c code) ends() bool { return c&7 < chunkLen }
