package sorter

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/engine/failure"
)

// A buffer holds packs until it is full, and then hands them to drain in order.
// Packs grow from the front of its memory and arrivals from the back; an entry
// for each must fit between them, for sorting.
type buffer struct {
	size, parts int
	lender      *Arena
	compare     func(a, b string) int
	drain       func(arena string, parts [][]entry) error
	fail        func(error) // takes drain's result

	block
	closed bool // discard what is added

	// If spare is set, a full buffer swaps its memory with that one's, which is sorted
	// and drained in the background while this fills again. Only one is drained at a
	// time, and in the same order, so nothing shows but the speed.
	spare    *buffer
	draining chan error // has the spare's result, if it is at work
}

// A block is a buffer's memory, and what is in it.
type block struct {
	use      use
	mem      []byte
	mapped   bool      // mem came from borrow
	end      int       // of the packs
	arrivals []arrival // all of mem; the last n are in use, newest first
	n        int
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
	if b.spare != nil && b.mapped && b.n > 0 {
		b.handOver()
	} else {
		b.flush()
	}
	if b.closed {
		return false
	}
	if need <= len(b.mem) {
		return true
	}
	b.dropBlock()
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

// handOver starts to drain what the buffer holds, and leaves it empty.
func (b *buffer) handOver() {
	b.wait()
	if b.closed {
		return
	}
	full, result := b.spare, make(chan error, 1)
	b.block, full.block = full.block, b.block
	b.end, b.n, b.draining = 0, 0, result
	go func() {
		result <- failure.Guard(func() error { return full.drain(alias.String(full.mem[:full.end]), full.sort()) })
	}()
}

// wait waits for the spare to be drained.
func (b *buffer) wait() {
	if b.draining != nil {
		b.fail(<-b.draining)
		b.draining = nil
	}
}

// flush drains and empties the buffer.
func (b *buffer) flush() {
	b.wait()
	if b.n > 0 && !b.closed {
		b.fail(b.drain(alias.String(b.mem[:b.end]), b.sort()))
	}
	b.end, b.n = 0, 0
	if !b.mapped {
		b.dropBlock()
	}
}

func (b *buffer) dropBlock() {
	if b.mapped {
		b.lender.giveBack(b.use, b.mem)
	}
	b.block = block{use: b.use}
}

func (b *buffer) release() {
	b.wait()
	b.dropBlock()
	if b.spare != nil {
		b.spare.dropBlock()
	}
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
