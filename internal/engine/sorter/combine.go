package sorter

// A cellCombiner runs a Collector's combiner on one cell of its hash table.
type cellCombiner struct {
	col         *Collector
	key, values string // the one pack that it yields as a Source
	cell        *cell
	spilled     bool // output has left the cell, so what follows must too
	part        int

	toCell, toDone func(key, value string) // bound once: this is a hot path
}

func (c *cellCombiner) init(col *Collector) {
	c.col, c.toCell = col, c.emit
	c.toDone = func(key, value string) { col.done.add(c.part, key, value) }
}

func (c *cellCombiner) Next() (key, values string, ok bool) {
	values, c.values = c.values, ""
	return c.key, values, values != ""
}

func (c *cellCombiner) run(key, values string, emit func(key, value string)) {
	c.key, c.values = c.col.copier.copy(key, values)
	if c.col.err == nil {
		c.col.fail(c.col.Combine(c, emit))
	}
}

// inPlace replaces a cell's values with the combiner's output.
func (c *cellCombiner) inPlace(key string, cell *cell) {
	c.cell, c.spilled = cell, false
	c.run(key, c.col.group.take(cell), c.toCell)
}

// last sends the combiner's output for a cell to be spilled.
func (c *cellCombiner) last(key, values string) {
	c.part = c.col.Partition(key)
	c.run(key, values, c.toDone)
}

func (c *cellCombiner) emit(key, value string) {
	g, cell := c.col.group, c.cell
	if key != c.key {
		c.col.done.add(c.col.Partition(c.key), key, value)
		return
	}
	if n := uvarintLen(len(value)) + len(value); !c.spilled && cell.used()+n <= cell.size()/2 {
		appendValue(g.table.arena[:cell.at()], value)
		cell.cursor = cell.plus(n)
		return
	}
	// The output does not shrink, or is too large to gain from a cell. It goes
	// to raw, which is not being drained now, and is combined again from there.
	if values := g.take(cell); values != "" {
		c.col.pass(key, values)
	}
	c.spilled = true
	c.col.passed++
	c.col.raw.add(c.col.Partition(key), key, value)
}
