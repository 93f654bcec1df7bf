// Package sorter puts records in order within a memory budget.
//
// A record is a key and a value, both bytes. Keys order bytewise unless a
// comparison is given, and records with equal keys keep the order in which they
// were added. A map task's records pass through up to three stages:
//
//	Folder or grouper   a hash table that gathers each key's values
//	buffer              radix-sorted and spilled to a File when full
//	Narrow              merges Files until few are left
//
// A reducer narrows the Files of all maps and reads them through a [Merger].
// What is spilled and combined when depends only on the records and the
// [Config], so a repeated attempt writes the same records.
package sorter

import (
	"crypto/cipher"
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/gomr-project/gomr/codec"
)

// MaxRecord is the largest key and value, together, that can be sorted.
const MaxRecord = 1 << 30

// Config is what the map and reduce sides of a job must agree on.
type Config struct {
	Disk    Disk
	Arena   *Arena
	Memory  int                   // bytes for sorting, or for a merge's blocks
	Width   int                   // most Files in one merge; at least 2
	Compare func(a, b string) int // nil for bytewise order
	Codec   *codec.Codec          // nil for no compression
	Cipher  cipher.AEAD           // nil for no encryption; takes no nonce

	// Cached is how many bytes the task can expect the kernel to keep in memory for
	// it, or 0 for any number. Past that, a Collector compresses what it spills, and
	// a Merger has the kernel drop what it has read.
	Cached int64
}

// plainBytes returns how much more may be written uncompressed, after some has been.
func (c *Config) plainBytes(written int64) int64 {
	if c.Cached == 0 {
		return math.MaxInt64
	}
	return c.Cached - written
}

// A Source yields packs in key order. A pack is a key and one or more of its
// values, which [CutValue] takes apart. Consecutive packs may have equal keys.
// The strings are never overwritten.
type Source interface {
	Next() (key, values string, ok bool)
}

// In memory and on disk, a pack is
//
//	uvarint(len(key)) key uvarint(len(values)) values
//
// where values is one or more of uvarint(len(value)) value.

// CutValue returns the first of a pack's values and the rest.
func CutValue(values string) (value, rest string) {
	n, i := uvarint(values)
	return values[i : i+n], values[i+n:]
}

// cutPack returns the pack at the start of s, and what follows it.
func cutPack(s string) (key, values, rest string) {
	key, s = CutValue(s)
	values, rest = CutValue(s)
	return key, values, rest
}

// uvarint is binary.Uvarint for a string that we wrote.
func uvarint(s string) (n, size int) {
	for {
		b := s[size]
		n |= int(b&0x7f) << (7 * size & 63)
		size++
		if b < 0x80 {
			return n, size
		}
	}
}

func putUvarint(b []byte, n int) int { return binary.PutUvarint(b, uint64(n)) }

func appendUvarint(b []byte, n int) []byte { return binary.AppendUvarint(b, uint64(n)) }

func uvarintLen(n int) int {
	size := 1
	for ; n >= 0x80; n >>= 7 {
		size++
	}
	return size
}

// appendValue undoes CutValue.
func appendValue(b []byte, value string) []byte {
	return append(appendUvarint(b, len(value)), value...)
}

// TextSize returns the size of s as Hadoop's Text.
func TextSize(s string) int {
	if len(s) < 128 {
		return 1 + len(s)
	}
	return 1 + (bits.Len(uint(len(s)))+7)/8 + len(s)
}
