package sorter

import (
	"encoding/binary"
	"unsafe"

	"github.com/gomr-project/gomr/internal/base/alias"
)

// A cell is a key's latest values. At first they lie in the cell itself, which
// with the tag fills a cache line. A frequent key moves them to ever larger
// parts of the table's arena.
type cell struct {
	first [40]byte
	cursor
}

// A cursor is where a cell's next value goes. It is one word, since each store
// counts while the values' stores wait for memory:
//
//	 8 bits  how often the cell has filled up
//	 8 bits  how often it has moved
//	16 bits  bytes of room
//	32 bits  offset in the arena
type cursor uint64

const (
	maxMoves        = 3
	oneFill  cursor = 1 << 56
)

func newCursor(at uint32, moves int) cursor {
	c := cursor(moves)<<48 | cursor(at)
	return c | cursor(c.size())<<32
}

func (c cursor) at() int    { return int(uint32(c)) }
func (c cursor) room() int  { return int(uint16(c >> 32)) }
func (c cursor) moves() int { return int(uint8(c >> 48)) }
func (c cursor) fills() int { return int(c >> 56) }
func (c cursor) size() int  { return len(cell{}.first) << (2 * c.moves() & 63) }
func (c cursor) used() int  { return c.size() - c.room() }

// plus returns c after n more bytes, or fewer if n is negative.
func (c cursor) plus(n int) cursor { return c + cursor(n) - cursor(n)<<32 }

// batchBytes is the size of values that ends a batch early.
const batchBytes = 32 * batchSize

// A grouper gathers each key's values in a hash table, so that what is sorted
// is packs and not single records. [Collector.Add] fills its batch.
type grouper struct {
	batch
	values [batchBytes + maxTableKey + 16]byte // as in a pack
	starts [batchSize + 1]uint16               // of each record's value, and the next
	table  table[cell]

	combine func(key string, c *cell) // if set, leaves the cell at most half full
	out     func(key, values string)  // takes what a cell cannot keep
	room    func()                    // must drain the table
}

// endRecord counts a record whose tag and value are in place, the value up to
// end. It reports whether the batch is full.
func (g *grouper) endRecord(end int) bool {
	g.n++
	g.starts[g.n] = uint16(end)
	return g.n == batchSize || end > batchBytes
}

func (g *grouper) lookUp() {
	if g.n == 0 {
		return
	}
	for !g.table.prepare(&g.batch) {
		g.room()
	}
	for i := g.appendGuessed(0); i < g.n; i = g.appendGuessed(i + 1) {
		at := g.table.front
		s, found := g.table.find(&g.batch, i)
		if !found {
			s.value.cursor = newCursor(uint32(at)+uint32(unsafe.Offsetof(s.value)), 0)
		}
		value := alias.String(g.values[g.starts[i]:g.starts[i+1]])
		if c := &s.value; len(value) <= c.room() || g.overflow(s, value) {
			c.cursor = c.plus(copy(g.table.arena[c.at():], value))
		}
	}
	g.reset()
}

// appendGuessed appends values to their cells, from record i up to the first
// that needs more work, whose number it returns. It calls nothing, so that its
// variables stay in registers.
func (g *grouper) appendGuessed(i int) int {
	arena := unsafe.Pointer(&g.table.arena[0])
	for n := min(g.n, batchSize); uint(i) < uint(n); i++ {
		s := (*slot[cell])(unsafe.Add(arena, g.guesses[i]))
		c, size := s.value.cursor, int(g.starts[i+1]-g.starts[i])
		if s.tag != g.tags[i] || s.long() || size > c.room() {
			break
		}
		// Whole words are copied. The excess lands on the cursor, which is written
		// after, or on the slack that move adds.
		from, to := unsafe.Add(unsafe.Pointer(&g.values), g.starts[i]), unsafe.Add(arena, c.at())
		for j := 0; j < size; j += 8 {
			binary.LittleEndian.PutUint64((*[8]byte)(unsafe.Add(to, j))[:], wordAt(from, j))
		}
		s.value.cursor = c.plus(size)
	}
	return i
}

// valuesOf returns a cell's values, which are good until it changes.
func (g *grouper) valuesOf(c *cell) string {
	return alias.String(g.table.arena[c.at()-c.used() : c.at()])
}

// take is valuesOf, but empties the cell.
func (g *grouper) take(c *cell) string {
	values := g.valuesOf(c)
	c.cursor = c.plus(-len(values))
	return values
}

// overflow reports whether it made room for value. If not, it passed it on.
func (g *grouper) overflow(s *slot[cell], value string) bool {
	c := &s.value
	// Where values can be combined, a key must show that it is worth more memory.
	const fillsPerMove = 16
	c.cursor += oneFill
	if (g.combine == nil || c.fills()%fillsPerMove == 0 || 2*len(value) > c.size()) && g.move(c, len(value)) {
		return true
	}
	key := g.table.keyOf(s)
	if g.combine != nil && c.used() > 0 {
		g.combine(key, c)
	}
	if len(value) > c.room() && c.used() > 0 {
		g.out(key, g.take(c))
	}
	if len(value) > c.room() {
		g.out(key, value)
		return false
	}
	return true
}

// move takes a cell's values to where n bytes more fit, if it can.
func (g *grouper) move(c *cell, n int) bool {
	const slack = 8
	for moves := c.moves() + 1; moves <= maxMoves; moves++ {
		if size := newCursor(0, moves).size(); size >= c.used()+n {
			at := g.table.take(size + slack)
			if at != 0 {
				c.cursor = newCursor(at, moves).plus(copy(g.table.arena[at:], g.valuesOf(c)))
			}
			return at != 0
		}
	}
	return false
}
