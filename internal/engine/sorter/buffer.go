package sorter

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/gomr-project/gomr/internal/base/alias"
)

// A buffer holds packs until it is full, and then hands them to drain in order.
// Packs grow from the front of its memory and arrivals from the back; an entry
// for each must fit between them, for sorting.
type buffer struct {
	size, parts int
	lender      *Arena
	use         use
	compare     func(a, b string) int
	drain       func(arena string, parts [][]entry) error
	fail        func(error) // takes drain's result

	mem      []byte
	mapped   bool      // mem came from borrow
	end      int       // of the packs
	arrivals []arrival // all of mem; the last n are in use, newest first
	n        int
	closed   bool // discard what is added
}

// An arrival is an entry that is yet to be put in its partition.
type arrival struct {
	entry
	part uint64
}

const (
	arrivalSize = int(unsafe.Sizeof(arrival{}))
	overhead    = arrivalSize + entrySize // of a pack
)

// add adds a record.
func (b *buffer) add(part int, key, value string) {
	to := b.begin(part, key, uvarintLen(len(value))+len(value))
	if to != nil {
		copy(to[putUvarint(to, len(value)):], value)
	}
}

// addPack adds a key with several values.
func (b *buffer) addPack(part int, key, values string) { copy(b.begin(part, key, len(values)), values) }

// begin adds a pack whose values take n bytes, and returns where they go, or nil
// if the buffer is closed.
func (b *buffer) begin(part int, key string, n int) []byte {
	const slack = 32 // two uvarints, and what entry.prefixAt reads past the last key
	need := len(key) + n + slack + overhead
	if b.end+overhead*b.n+need > len(b.mem) && !b.makeRoom(need) {
		return nil
	}
	mem, at := b.mem, b.end
	at += putUvarint(mem[at:], len(key))
	b.n++
	b.arrivals[len(b.arrivals)-b.n] = arrival{entry{loadPrefix(key), uint32(at), uint32(len(key))}, uint64(part)}
	at += copy(mem[at:], key)
	at += putUvarint(mem[at:], n)
	b.end = at + n
	return mem[at:b.end]
}

func (b *buffer) makeRoom(need int) bool {
	b.flush()
	if b.closed {
		return false
	}
	if need <= len(b.mem) {
		return true
	}
	b.release()
	// A record larger than the buffer gets a buffer to itself. A user's
	// comparison may keep the keys that it sees, so they must be the collector's.
	size := (max(need, b.size) + arrivalSize - 1) / arrivalSize * arrivalSize
	if b.mapped = b.compare == nil && need <= b.size; b.mapped {
		b.mem = b.lender.borrow(b.use, size)
	} else {
		b.mem = make([]byte, size)
	}
	b.arrivals = alias.Slice[arrival](b.mem)
	return true
}

// flush drains and empties the buffer.
func (b *buffer) flush() {
	if b.n > 0 && !b.closed {
		b.fail(b.drain(alias.String(b.mem[:b.end]), b.sort()))
	}
	b.end, b.n = 0, 0
	if !b.mapped {
		b.release()
	}
}

func (b *buffer) release() {
	if b.mapped {
		b.lender.giveBack(b.use, b.mem)
	}
	b.mem, b.arrivals, b.end, b.n, b.mapped = nil, nil, 0, 0, false
}

// sort returns each partition's entries in order.
func (b *buffer) sort() [][]entry {
	added, first := b.arrivals[len(b.arrivals)-b.n:], len(b.mem)-b.n*overhead
	both := alias.Slice[entry](b.mem[first:])
	sorted, scratch := both[:b.n], both[b.n:] // the arrivals' memory, once they are read
	next := make([]int, b.parts+1)
	for i := range added {
		next[added[i].part+1]++
	}
	parts := make([][]entry, b.parts)
	for p := range parts {
		next[p+1] += next[p]
		parts[p] = sorted[next[p]:next[p+1]]
	}
	for _, a := range slices.Backward(added) {
		sorted[next[a.part]] = a.entry
		next[a.part]++
	}
	arena := alias.String(b.mem[:first])
	for _, entries := range parts {
		if b.compare == nil {
			radixSort(arena, entries, scratch[:len(entries)], 0)
			continue
		}
		slices.SortFunc(entries, func(x, y entry) int {
			return cmp.Or(b.compare(x.key(arena), y.key(arena)), cmp.Compare(x.offset, y.offset))
		})
	}
	return parts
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
	if len(s.entries)%stretch == 0 {
		lookAhead(s.arena, s.entries, -1, 32)
	}
	e := s.entries[0]
	s.entries = s.entries[1:]
	key, values = s.copier.copy(e.key(s.arena), e.values(s.arena))
	return key, values, true
}
