package sorter

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// A tag is a key as a table holds it. A key of up to 15 bytes is there whole,
// so that finding it costs one cache miss:
//
//	short  lo, hi  the bytes, little-endian; len+1 in hi's top byte
//	long   lo      a hash of the key
//	       hi      longMark, and the key's offset in a byte slice of keys
//
// A zero hi marks a free slot.
type tag struct{ lo, hi uint64 }

const (
	maxShort = 15
	longMark = 0xff << 56
)

// shortMasks[n] keeps the first n bytes of a tag.
var shortMasks = func() (m [maxShort + 1]tag) {
	for n := range m {
		m[n] = tag{1<<(8*n) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return m
}()

// loadShort returns the bytes of a short key. Keys' lengths are unpredictable,
// so it does not branch on them: it reads 16 bytes and masks them, which is
// safe as long as they lie in one page.
//
//go:norace
//go:nocheckptr
func loadShort(key string) tag {
	const page = 4096
	p := (*[16]byte)(unsafe.Pointer(unsafe.StringData(key)))
	if len(key) == 0 || uintptr(unsafe.Pointer(p))%page > page-16 {
		var padded [16]byte
		copy(padded[:], key)
		p = &padded
	}
	mask := &shortMasks[len(key)&maxShort]
	return tag{binary.LittleEndian.Uint64(p[:]) & mask.lo, binary.LittleEndian.Uint64(p[8:]) & mask.hi}
}

func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a^0xa0761d6478bd642f, b^0xe7037ed1a0b428db)
	return hi ^ lo
}

// hashLong has no random seed, unlike hash/maphash: a table's order must be the
// same in every attempt.
func hashLong(key string) uint64 {
	word := func(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s[:8])) }
	h := uint64(len(key))
	for s := key; len(s) > 16; s = s[16:] {
		h = mix(word(s), word(s[8:])^h)
	}
	return mix(word(key[len(key)-16:]), word(key[len(key)-8:])^h)
}

func (t tag) long() bool { return t.hi >= longMark }

// home returns the first slot to try, of n.
func (t tag) home(n int) int {
	hi := min(t.hi, longMark) // a long key's offset is no part of it
	i, _ := bits.Mul64(mix(t.lo, hi)*0x9e3779b97f4a7c15, uint64(n))
	return int(i)
}

// key returns the tag's key, using buf if it is short.
func (t tag) key(buf *[16]byte, longKeys []byte) string {
	if t.long() {
		key, _ := CutValue(view(longKeys[t.hi&^longMark:]))
		return key
	}
	binary.LittleEndian.PutUint64(buf[:], t.lo)
	binary.LittleEndian.PutUint64(buf[8:], t.hi)
	return view(buf[:t.hi>>56-1])
}

// batchSize is how many keys are looked up together. Each one's slot is
// prefetched when it joins, so the cache miss passes while the mapper works.
const batchSize = 128

// A batch is keys that wait to be looked up.
type batch struct {
	n        int
	tags     [batchSize]tag
	homes    [batchSize]int
	longKeys []byte
}

// maxTableKey is the longest key that is worth hashing.
const maxTableKey = 2 << 10

func (b *batch) longTag(key string) tag {
	t := tag{hashLong(key), longMark | uint64(len(b.longKeys))}
	b.longKeys = append(appendUvarint(b.longKeys, len(key)), key...)
	return t
}

func (b *batch) reset() { b.n, b.longKeys = 0, b.longKeys[:0] }

type slot[V any] struct {
	tag
	value V
}

// A table maps keys to values that hold no pointers, by linear probing.
type table[V any] struct {
	limit    int // bytes of slots; long keys may take half as many again
	mem      []byte
	slots    []slot[V]
	used     int
	longKeys []byte
	keyBuf   [16]byte
}

// address returns where slot i is, or would be.
func (t *table[V]) address(i int) uintptr {
	return uintptr(unsafe.Pointer(unsafe.SliceData(t.slots))) + uintptr(i)*unsafe.Sizeof(t.slots[0])
}

// prepare readies the table for a batch's keys. It reports false if the table
// must be drained first.
func (t *table[V]) prepare(b *batch) bool {
	if len(b.longKeys) > cap(t.longKeys)-len(t.longKeys) {
		if t.longKeys != nil {
			return false
		}
		t.longKeys = alloc(max(t.limit/2, 2*batchSize*maxTableKey))[:0]
	}
	need := t.used + b.n
	if need > len(t.slots)/2 && t.grow() {
		for i, tag := range b.tags[:b.n] {
			b.homes[i] = tag.home(len(t.slots))
		}
	}
	return need <= len(t.slots)*3/4
}

// grow enlarges the table, if its limit allows.
func (t *table[V]) grow() bool {
	const first = 8 * batchSize
	size := int(unsafe.Sizeof(slot[V]{}))
	n := max(t.limit/size, first)
	if len(t.slots) == n {
		return false
	}
	for n/2 >= max(first, len(t.slots)*3/2) { // the steps end exactly at the limit
		n /= 2
	}
	mem := alloc(n * size)
	slots := cast[slot[V]](mem)
	for i := range t.slots {
		if s := &t.slots[i]; s.hi != 0 {
			j := s.home(n)
			for slots[j].hi != 0 {
				if j++; j == n {
					j = 0
				}
			}
			slots[j] = *s
		}
	}
	free(t.mem)
	t.mem, t.slots = mem, slots
	return true
}

// find returns the slot of a prepared batch's key i. It claims a zeroed slot
// for a new key.
func (t *table[V]) find(b *batch, i int) (s *slot[V], found bool) {
	want := b.tags[i]
	for j := b.homes[i]; ; j++ {
		if j == len(t.slots) {
			j = 0
		}
		switch s = &t.slots[j]; {
		case s.hi == 0:
			if want.long() {
				key := want.key(nil, b.longKeys)
				want.hi = longMark | uint64(len(t.longKeys))
				t.longKeys = append(appendUvarint(t.longKeys, len(key)), key...)
			}
			s.tag = want
			t.used++
			return s, false
		case s.lo != want.lo:
		case s.hi == want.hi && !want.long(), want.long() && s.long() && s.key(nil, t.longKeys) == want.key(nil, b.longKeys):
			// Moving it home keeps frequent keys where the first probe finds them.
			home := &t.slots[b.homes[i]]
			*home, *s = *s, *home
			return home, true
		}
	}
}

// keyOf returns a slot's key, which is good until the next call.
func (t *table[V]) keyOf(s *slot[V]) string { return s.key(&t.keyBuf, t.longKeys) }

// drain calls f for each key and empties the table.
func (t *table[V]) drain(f func(*slot[V])) {
	if t.used == 0 {
		return
	}
	for i := range t.slots {
		if s := &t.slots[i]; s.hi != 0 {
			f(s)
			*s = slot[V]{}
		}
	}
	t.used, t.longKeys = 0, t.longKeys[:0]
}

func (t *table[V]) release() {
	free(t.mem)
	free(t.longKeys)
	*t = table[V]{limit: t.limit}
}
