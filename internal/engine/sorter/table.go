package sorter

import (
	"encoding/binary"
	"unsafe"

	"github.com/gomr-project/gomr/internal/base/alias"
)

// batchSize is how many keys are looked up together, so that their cache misses
// overlap.
const batchSize = 256

// A batch is keys that wait to be looked up.
type batch struct {
	n        int
	tags     [batchSize]tag
	guesses  [batchSize]uint32 // the offset of each key's likely slot
	longAt   [batchSize]uint32 // where each long key is in longKeys
	longKeys []byte
}

// setKey makes key, which need not be loadable, the batch's next.
func (b *batch) setKey(key string) {
	b.tags[b.n] = tagOf(key)
	if len(key) > maxShort {
		b.longAt[b.n] = uint32(len(b.longKeys))
		b.longKeys = append(b.longKeys, key...)
	}
}

func (b *batch) longKey(i int) string {
	return alias.String(b.longKeys[b.longAt[i]:][:b.tags[i].longLen()])
}

func (b *batch) reset() { b.n, b.longKeys = 0, b.longKeys[:0] }

// A slot is a key and its value. The bytes of a long key follow it.
type slot[V any] struct {
	tag
	value V
}

func (s *slot[V]) size() int { return (int(unsafe.Sizeof(*s)) + s.longLen() + 7) &^ 7 }

func (s *slot[V]) longKey() string {
	return unsafe.String((*byte)(unsafe.Add(unsafe.Pointer(s), unsafe.Sizeof(*s))), s.longLen())
}

// A table maps keys to values that hold no pointers.
//
// Slots lie back to back in the order in which their keys first came, so the
// frequent keys share a few pages. Scattered by their hashes they would each
// take a page, and most look-ups would miss the TLB. What is scattered is a
// small index, probed linearly, whose words are
//
//	26 bits  a slot's offset, in units of 8 bytes; 0 for none
//	 6 bits  of its key's hash
type table[V any] struct {
	lender      *Arena
	limit       int    // bytes of arena and index in use
	arena       []byte // a blank slot, the slots, unused bytes, and those from take
	front, back int    // the bounds of the unused bytes
	reserved    int    // of them, for the current batch's slots
	indexMem    []byte
	index       []uint32 // a prefix of indexMem; its length is a power of two
	used        int
	keyBuf      [16]byte
}

const (
	hashBits = 6
	hashMask = 1<<hashBits - 1
	maxTable = 8 << (32 - hashBits)
	minTable = 2 * batchSize * maxTableKey // holds any batch
	minIndex = 16 * batchSize
)

func newTable[V any](lender *Arena, memory int) table[V] {
	return table[V]{lender: lender, limit: min(max(memory, minTable), maxTable) &^ 63}
}

// hash returns 32 bits. The high ones pick a place in the index, and the low ones
// are stored there.
func (t tag) hash() uint32 { return uint32(mix(t.lo, t.hi) >> 32) }

// home returns the first word to try, of n. The index has one more.
func home(hash uint32, n int) uint32 { return uint32(uint64(hash) * uint64(n) >> 32) }

// guess fills in guesses from the first two words that a search would try.
// Frequent keys came early, and so are mostly in the first.
func (b *batch) guess(index []uint32) {
	var hashes, homes [batchSize]uint32
	for i := range b.tags[:b.n] {
		hashes[i] = b.tags[i].hash()
		homes[i] = 4 * home(hashes[i], len(index)-1)
	}
	base := unsafe.Pointer(&index[0])
	prefetch(uintptr(base), &homes[0], b.n, 4, 0)
	for i, hash := range hashes[:b.n] {
		words := (*[2]uint32)(unsafe.Add(base, homes[i]))
		w, next := words[0], words[1]
		if (w^hash)&hashMask != 0 { // compiles to a conditional move
			w = next
		}
		b.guesses[i] = w >> hashBits * 8
	}
}

func (t *table[V]) at(offset uint32) *slot[V] {
	return (*slot[V])(unsafe.Add(unsafe.Pointer(unsafe.SliceData(t.arena)), offset))
}

func (t *table[V]) slotSize() int { return new(slot[V]).size() }

// prepare makes room for a batch's keys, and guesses their slots. It reports
// false if the table must be drained first.
func (t *table[V]) prepare(b *batch) bool {
	if t.arena == nil {
		t.arena, t.indexMem = t.lender.borrow(forSlots, t.limit), t.lender.borrow(forIndex, t.limit)
		t.empty()
	}
	words := len(t.index)
	if t.used+b.n > words/2 {
		words *= 2
	}
	t.reserved = b.n*(t.slotSize()+7) + len(b.longKeys) + 4*words
	if t.reserved > t.back-t.front {
		return false
	}
	if words > len(t.index) {
		t.reindex(words)
	}
	b.guess(t.index)
	prefetch(address(alias.String(t.arena)), &b.guesses[0], b.n, 4, t.slotSize()+len(b.longKeys)/b.n-1)
	return true
}

func (t *table[V]) empty() {
	t.front, t.back, t.used = t.slotSize(), len(t.arena), 0
	clear(t.arena[:t.front])
	t.reindex(minIndex)
}

func (t *table[V]) reindex(words int) {
	t.index = alias.Slice[uint32](t.indexMem)[:words]
	clear(t.index)
	index := t.index
	var homes, ws [batchSize]uint32
	for at := t.slotSize(); at < t.front; {
		n := 0
		for ; n < batchSize && at < t.front; n++ {
			s := t.at(uint32(at))
			hash := s.hash()
			homes[n], ws[n] = 4*home(hash, words-1), uint32(at/8)<<hashBits|hash&hashMask
			at += s.size()
		}
		prefetch(address(alias.String(t.indexMem)), &homes[0], n, 4, 0)
		for i, w := range ws[:n] {
			j := int(homes[i] / 4)
			for index[j] != 0 {
				j = (j + 1) & (words - 1)
			}
			index[j] = w
		}
	}
}

// find returns the slot of a prepared batch's key i. For a new key it adds one,
// whose value the caller must set.
func (t *table[V]) find(b *batch, i int) (s *slot[V], found bool) {
	want, key := b.tags[i], ""
	if want.long() {
		key = b.longKey(i)
		if s = t.at(b.guesses[i]); s.tag == want && s.longKey() == key {
			return s, true
		}
	}
	hash := want.hash()
	j, low := home(hash, len(t.index)-1), hash&hashMask
	for ; t.index[j] != 0; j = (j + 1) & uint32(len(t.index)-1) {
		if w := t.index[j]; w&hashMask == low {
			if s = t.at(w >> hashBits * 8); s.tag == want && (key == "" || s.longKey() == key) {
				return s, true
			}
		}
	}
	t.index[j] = uint32(t.front/8)<<hashBits | low
	s = t.at(uint32(t.front))
	s.tag = want
	if key != "" {
		copy(t.arena[t.front+int(unsafe.Sizeof(*s)):], key)
	}
	t.front += s.size()
	t.used++
	return s, false
}

// take returns the offset of n bytes of the arena that are the caller's until
// the table is drained, or 0 if it cannot spare them.
func (t *table[V]) take(n int) uint32 {
	if n > t.back-t.front-t.reserved {
		return 0
	}
	t.back -= n
	return uint32(t.back)
}

// keyOf returns a slot's key, which is good until the next call.
func (t *table[V]) keyOf(s *slot[V]) string {
	if s.long() {
		return s.longKey()
	}
	binary.LittleEndian.PutUint64(t.keyBuf[:], s.lo)
	binary.LittleEndian.PutUint64(t.keyBuf[8:], s.hi)
	return alias.String(t.keyBuf[:s.hi>>56-1])
}

// drain calls f for each key and empties the table.
func (t *table[V]) drain(f func(*slot[V])) {
	if t.used == 0 {
		return
	}
	for at := t.slotSize(); at < t.front; {
		s := t.at(uint32(at))
		at += s.size()
		f(s)
	}
	t.empty()
}

func (t *table[V]) release() {
	t.lender.giveBack(forSlots, t.arena)
	t.lender.giveBack(forIndex, t.indexMem)
	*t = table[V]{lender: t.lender, limit: t.limit}
}
