package hadoop

import (
	"encoding/binary"
	"math/bits"

	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/writable"
)

// The hash functions of a [BloomFilter].
const (
	JenkinsHash = 0
	MurmurHash  = 1
)

// A BloomFilter is Hadoop's class of that name. The zero value is only for reading into.
type BloomFilter struct {
	size, hashes int32
	function     int8
	bits         []byte
}

// NewBloomFilter returns an empty filter of size bits, which sets so many of them for each key.
func NewBloomFilter(size, hashes, function int32) *BloomFilter {
	if size <= 0 || hashes <= 0 || function != JenkinsHash && function != MurmurHash {
		panic(java.NewException("IllegalArgumentException", "bad size or hash function for a Bloom filter"))
	}
	return &BloomFilter{size, hashes, int8(function), make([]byte, (int(size)+7)/8)}
}

// positions returns a key's bits. Each hash is the seed of the next.
func (f *BloomFilter) positions(key []byte) []int32 {
	java.NotNull(f.bits)
	if len(key) == 0 {
		panic(java.NewException("IllegalArgumentException", "specified buffer has zero length"))
	}
	hash, function := uint32(0), jenkins
	if f.function == MurmurHash {
		function = murmur
	}
	positions := make([]int32, f.hashes)
	for i := range positions {
		hash = function(key, hash)
		positions[i] = java.Abs(int32(hash) % f.size)
	}
	return positions
}

// Add adds a key.
func (f *BloomFilter) Add(key []byte) {
	for _, i := range f.positions(key) {
		f.bits[i/8] |= 1 << (i % 8)
	}
}

// MayHave is membershipTest.
func (f *BloomFilter) MayHave(key []byte) bool {
	for _, i := range f.positions(key) {
		if f.bits[i/8]&(1<<(i%8)) == 0 {
			return false
		}
	}
	return true
}

// Or adds the keys of another filter.
func (f *BloomFilter) Or(other *BloomFilter) {
	if other == nil || other.size != f.size || other.hashes != f.hashes {
		panic(java.NewException("IllegalArgumentException", "filters cannot be or-ed"))
	}
	for i, b := range other.bits {
		f.bits[i] |= b
	}
}

// JavaClass returns the name of BloomFilter.
func (*BloomFilter) JavaClass() string { return "org.apache.hadoop.util.bloom.BloomFilter" }

// A filter is written as
//
//	int32(-1)  int32 hashes  int8 function  int32 size  the bits, lowest first
const bloomVersion, bloomHeader = -1, 13

// EncodeWritable implements [writable.Writable].
func (f *BloomFilter) EncodeWritable(e *writable.Encoder) {
	e.Int32(bloomVersion)
	e.Int32(f.hashes)
	e.Int8(f.function)
	e.Int32(f.size)
	e.Raw(string(f.bits))
}

func (f *BloomFilter) decodeHeader(d *writable.Decoder) {
	version, hashes, function, size := d.Int32(), d.Int32(), d.Int8(), d.Int32()
	if version != bloomVersion {
		panic(java.NewException("IOException", "unsupported version of a Bloom filter"))
	}
	*f = *NewBloomFilter(size, hashes, int32(function))
}

// DecodeWritable implements [writable.Writable].
func (f *BloomFilter) DecodeWritable(d *writable.Decoder) {
	f.decodeHeader(d)
	copy(f.bits, d.Raw(len(f.bits)))
}

// Save is write, to a stream.
func (f *BloomFilter) Save(w *java.Writer) { w.Put(encode(f)...) }

// Load is readFields, from a stream.
func (f *BloomFilter) Load(r *java.Reader) {
	var header [bloomHeader]byte
	r.ReadFully(header[:])
	var d writable.Decoder
	d.Reset(string(header[:]))
	f.decodeHeader(&d)
	r.ReadFully(f.bits)
}

// murmur is Hadoop's MurmurHash2, which takes the last bytes as signed, and in reverse.
func murmur(key []byte, seed uint32) uint32 {
	const m = 0x5bd1e995
	h := seed ^ uint32(len(key))
	for ; len(key) >= 4; key = key[4:] {
		k := binary.LittleEndian.Uint32(key) * m
		h = h*m ^ (k^k>>24)*m
	}
	for i, b := range key {
		h ^= uint32(int8(b)) << (8 * (len(key) - 1 - i))
	}
	if len(key) > 0 {
		h *= m
	}
	h = (h ^ h>>13) * m
	return h ^ h>>15
}

// jenkins is the hashlittle of Bob Jenkins's lookup3, for a key that is not empty.
func jenkins(key []byte, seed uint32) uint32 {
	start := 0xdeadbeef + uint32(len(key)) + seed
	v := [3]uint32{start, start, start}
	for {
		var block [12]byte
		key = key[copy(block[:], key):]
		for i := range v {
			v[i] += binary.LittleEndian.Uint32(block[4*i:])
		}
		if len(key) == 0 {
			break
		}
		for i, turn := range [...]int{4, 6, 8, 16, 19, 4} {
			a, b, c := &v[i%3], &v[(i+1)%3], &v[(i+2)%3]
			*a = (*a - *c) ^ bits.RotateLeft32(*c, turn)
			*c += *b
		}
	}
	for i, turn := range [...]int{14, 11, 25, 16, 4, 14, 24} {
		a, b := &v[(i+2)%3], v[(i+1)%3]
		*a = (*a ^ b) - bits.RotateLeft32(b, turn)
	}
	return v[2]
}
