package sorter

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"unsafe"

	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/base/scan"
)

// A tag is a key as a table compares it:
//
//	short  lo, hi  up to 15 bytes, little-endian; len+1 in hi's top byte
//	long   lo      a hash of the key
//	       hi      longMark and the key's length
//
// No key has the zero tag.
type tag struct{ lo, hi uint64 }

const (
	maxShort = 15
	longMark = 0xff << 56

	// maxTableKey is the longest key that is worth hashing.
	maxTableKey = 2 << 10
)

// shortMasks[n] keeps the first n bytes of a tag.
var shortMasks = func() (m [maxShort + 1]tag) {
	for n := range m {
		m[n] = tag{1<<(8*n) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return m
}()

// loadable reports whether key is short, and the 16 bytes at its start lie in
// one page, so that reading them cannot fault.
func loadable(key string) bool {
	const page = 4096
	return uint(len(key)-1) < maxShort && uintptr(unsafe.Pointer(unsafe.StringData(key)))%page <= page-16
}

// load returns the tag of a loadable key. Keys' lengths are unpredictable, so it
// does not branch on them: it reads 16 bytes and masks them.
//
//go:norace
//go:nocheckptr
func load(key string) tag {
	p, mask := (*[16]byte)(unsafe.Pointer(unsafe.StringData(key))), &shortMasks[len(key)&maxShort]
	return tag{
		binary.LittleEndian.Uint64(p[:]) & mask.lo,
		binary.LittleEndian.Uint64(p[8:])&mask.hi | uint64(len(key)+1)<<56,
	}
}

// tagOf returns the tag of any key.
func tagOf(key string) tag {
	if len(key) > maxShort {
		return tag{hashLong(key), longMark | uint64(len(key))}
	}
	var b [16]byte
	b[maxShort] = byte(copy(b[:], key) + 1)
	return tag{scan.Word(alias.String(b[:])), scan.Word(alias.String(b[8:]))}
}

func (t tag) long() bool { return t.hi >= longMark }

// longLen returns the length of a long key, or 0.
func (t tag) longLen() int {
	if t.long() {
		return int(t.hi &^ longMark)
	}
	return 0
}

// wordAt is scan.Word with no check of bounds.
func wordAt(p unsafe.Pointer, i int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(p, i))[:])
}

// seeds keep an input from choosing keys that collide. Nothing that a table
// yields depends on them.
var seeds = [2]uint64{rand.Uint64(), rand.Uint64()}

func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a^seeds[0], b^seeds[1])
	return hi ^ lo
}

func hashLong(key string) uint64 {
	h := uint64(len(key))
	for s := key; len(s) > 16; s = s[16:] {
		h = mix(scan.Word(s), scan.Word(s[8:])^h)
	}
	return mix(scan.Word(key[len(key)-16:]), scan.Word(key[len(key)-8:])^h)
}
