package sorter

// A cell is a key's latest values, in its slot. With the tag it fills a cache line.
type cell struct {
	n      uint8
	values [47]byte
}

func (c *cell) String() string { return view(c.values[:c.n]) }

// A grouper gathers each key's values in a hash table, so that what is sorted
// is packs and not single records.
type grouper struct {
	batch
	ends   [batchSize]int // of each record's value in values
	values []byte
	table  table[cell]

	full func(key string, c *cell) // must leave the cell at most half full
	out  func(key, values string)  // takes a value that no cell can hold
	room func()                    // must drain the table
}

// add adds a record whose key is at most maxTableKey bytes.
func (g *grouper) add(key, value string) {
	var t tag
	if len(key) <= maxShort {
		t = loadShort(key)
		t.hi |= uint64(len(key)+1) << 56
	} else {
		t = g.longTag(key)
	}
	g.values = append(appendUvarint(g.values, len(value)), value...)
	i, home := g.n&(batchSize-1), t.home(len(g.table.slots))
	g.tags[i], g.homes[i], g.ends[i] = t, home, len(g.values)
	prefetch(g.table.address(home))
	if g.n++; g.n == batchSize {
		g.lookUp()
	}
}

func (g *grouper) lookUp() {
	if g.n == 0 {
		return
	}
	for !g.table.prepare(&g.batch) {
		g.room()
	}
	slots, start := g.table.slots, 0
	for i, t := range g.tags[:g.n] {
		s := &slots[g.homes[i]]
		if s.tag != t || t.long() {
			s, _ = g.table.find(&g.batch, i)
		}
		c, value := &s.value, g.values[start:g.ends[i]]
		start = g.ends[i]
		if int(c.n)+len(value) > len(c.values) && !g.overflow(s, value) {
			continue
		}
		c.n += uint8(copy(c.values[c.n:], value))
	}
	g.reset()
	g.values = g.values[:0]
}

// overflow reports whether it made room for value. If not, it passed it on.
func (g *grouper) overflow(s *slot[cell], value []byte) bool {
	key, c := g.table.keyOf(s), &s.value
	if c.n > 0 {
		g.full(key, c)
	}
	if int(c.n)+len(value) <= len(c.values) {
		return true
	}
	if c.n > 0 {
		g.out(key, c.String())
		c.n = 0
	}
	if len(value) <= len(c.values) {
		return true
	}
	g.out(key, view(value))
	return false
}
