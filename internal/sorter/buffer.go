package sorter

import (
	"cmp"
	"slices"
	"unsafe"
)

// A buffer holds packs until it is full, and then hands them to drain in order.
// Packs grow from the front of its memory and entries from the back; as many
// entries again must fit between them, for sorting.
type buffer struct {
	size, parts int
	compare     func(a, b string) int
	drain       func(arena string, parts [][]entry) error
	fail        func(error) // takes drain's result

	mem     []byte
	mapped  bool    // mem came from borrow
	arena   []byte  // the packs: a prefix of mem
	entries []entry // all of mem; the last n are in use, newest first
	n       int
	closed  bool // discard what is added
}

// add adds a record.
func (b *buffer) add(part int, key, value string) {
	if b.reserve(part, key, len(value)) {
		b.arena = appendRecord(b.arena, key, value)
	}
}

// addPack adds a key with several values.
func (b *buffer) addPack(part int, key, values string) {
	if b.reserve(part, key, len(values)) {
		b.arena = appendPack(b.arena, key, values)
	}
}

// reserve makes room for a pack at the end of the arena, and adds its entry.
func (b *buffer) reserve(part int, key string, values int) bool {
	const lengths = 16 // three uvarints at most
	need := len(key) + values + lengths + 3*entrySize
	if len(b.arena)+2*entrySize*b.n+need > len(b.mem) && !b.makeRoom(need) {
		return false
	}
	b.n++
	b.entries[len(b.entries)-b.n] = entry{loadPrefix(key), uint32(len(b.arena)), uint32(part)}
	return true
}

func (b *buffer) makeRoom(need int) bool {
	if b.flush(); b.closed {
		return false
	}
	if need <= len(b.mem) {
		return true
	}
	b.release()
	// A record larger than the buffer gets a buffer to itself. A user's
	// comparison may keep the keys that it sees, so they must be the collector's.
	size := (max(need, b.size) + entrySize - 1) &^ (entrySize - 1)
	if b.mapped = b.compare == nil && need <= b.size; b.mapped {
		b.mem = borrow(size)
	} else {
		b.mem = make([]byte, size)
	}
	b.arena, b.entries = b.mem[:0], cast[entry](b.mem)
	return true
}

// flush drains and empties the buffer.
func (b *buffer) flush() {
	if b.n > 0 && !b.closed {
		b.fail(b.drain(view(b.arena), b.sort()))
	}
	b.arena, b.n = b.arena[:0], 0
	if !b.mapped {
		b.release()
	}
}

func (b *buffer) release() {
	if b.mapped {
		giveBack(b.mem)
	}
	b.mem, b.arena, b.entries, b.n, b.mapped = nil, nil, nil, 0, false
}

// sort returns each partition's entries in order.
func (b *buffer) sort() [][]entry {
	added := b.entries[len(b.entries)-b.n:]
	sorted := b.entries[len(b.entries)-2*b.n:][:b.n]
	next := make([]int, b.parts+1)
	for i := range added {
		next[added[i].part+1]++
	}
	parts := make([][]entry, b.parts)
	for p := range parts {
		next[p+1] += next[p]
		parts[p] = sorted[next[p]:next[p+1]]
	}
	for _, e := range slices.Backward(added) {
		sorted[next[e.part]] = e
		next[e.part]++
	}
	arena := view(b.arena)
	for _, entries := range parts {
		if b.compare == nil {
			radixSort(arena, entries, added[:len(entries)], 0)
			continue
		}
		slices.SortFunc(entries, func(x, y entry) int {
			p, _, _ := cutPack(arena[x.offset:])
			q, _, _ := cutPack(arena[y.offset:])
			return cmp.Or(b.compare(p, q), cmp.Compare(x.offset, y.offset))
		})
	}
	return parts
}

// lookAhead prefetches the bytes at skip in the pack some way after entries[i].
// Sorted order is random order in memory.
func lookAhead(arena string, entries []entry, i, skip int) {
	const distance = 12
	if i += distance; i < len(entries) {
		prefetch(uintptr(unsafe.Pointer(unsafe.StringData(arena))) + uintptr(entries[i].offset) + uintptr(skip))
	}
}

// sortedPacks is a Source of copies of a buffer's packs.
type sortedPacks struct {
	arena   string
	entries []entry
	copier  *copier
}

func (s *sortedPacks) Next() (key, values string, ok bool) {
	if len(s.entries) == 0 {
		return "", "", false
	}
	lookAhead(s.arena, s.entries, 0, 0)
	pack := s.arena[s.entries[0].offset:]
	s.entries = s.entries[1:]
	_, _, size := cutPack(pack)
	key, values, _ = cutPack(s.copier.copy(pack[:size]))
	return key, values, true
}
