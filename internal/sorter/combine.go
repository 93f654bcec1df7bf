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

func (c *cellCombiner) run(key string, cell *cell, emit func(key, value string)) {
	c.key, c.values = c.col.copier.copy(key), c.col.copier.copy(cell.String())
	c.cell, c.spilled, cell.n = cell, false, 0
	if c.col.err == nil {
		c.col.fail(c.col.Combine(c, emit))
	}
}

// inPlace replaces a cell's values with the combiner's output.
func (c *cellCombiner) inPlace(key string, cell *cell) { c.run(key, cell, c.toCell) }

// last sends the combiner's output for a cell to be spilled.
func (c *cellCombiner) last(key string, cell *cell) {
	c.part = c.col.Partition(key)
	c.run(key, cell, c.toDone)
}

func (c *cellCombiner) emit(key, value string) {
	cell := c.cell
	if key != c.key {
		c.col.done.add(c.col.Partition(c.key), key, value)
		return
	}
	if n := int(cell.n); !c.spilled && n+1+len(value) <= len(cell.values)/2 {
		cell.values[n] = byte(len(value))
		cell.n += uint8(1 + copy(cell.values[n+1:], value))
		return
	}
	// The output does not shrink, or is too large to gain from a cell. It goes
	// to raw, which is not being drained now, and is combined again from there.
	if cell.n > 0 {
		c.col.pass(key, cell.String())
	}
	c.spilled, cell.n = true, 0
	c.col.passed++
	c.col.raw.add(c.col.Partition(key), key, value)
}
