package sorter

import (
	"encoding/binary"
	"fmt"

	"github.com/gomr-project/gomr/internal/base/alias"
)

// Options says how a Collector treats a map task's records.
type Options struct {
	Parts int

	// Partition, if set, places a record by its key alone, and lets records be
	// gathered in a hash table. It must not keep the key. Keys must be equal
	// only if their bytes are.
	Partition func(key string) int

	// Combine, if set, reads sorted packs of one partition and emits records
	// to replace them. They stay in that partition, whatever their keys.
	Combine func(in Source, emit func(key, value string)) error

	// Cheap says that Combine starts fast enough to be called for one key.
	Cheap bool

	// Fail, if set, hears at once of the error that Finish will return.
	// Records added after it are dropped.
	Fail func(error)
}

// A Collector turns a map task's records into sorted Files:
//
//	Add > staged > grouper > raw > Combine > done > Files
//
// Without a combiner there is neither staged nor raw. Each stage holds older
// values than the one before it, so stages are flushed from the right.
type Collector struct {
	Options
	conf *Config

	staged    []byte // the split's output while it is small
	stagedLen int
	staging   bool

	group         *grouper // nil once it has proved useless
	added, passed int      // records into the grouper, and packs out of it
	raw, done     buffer
	next          *buffer // what follows the grouper
	files         []File  // as yet spilled; like spilled, it is the spare's while that drains
	spilled       int64

	intBuf [8]byte
	copier copier
	cell   cellCombiner
	err    error
}

const (
	// smallSplit is the output below which Combine runs once per key and
	// split, as it does in Hadoop: a job with an inexact combiner then gives
	// Hadoop's answer on test data.
	smallSplit = 1 << 20
	// trial is how many records the grouper gets to show that keys repeat.
	trial = 1 << 16
	// maxFiles is how many Files a map task may leave. Leaving a few saves
	// rewriting them; every one costs each reducer a fetch.
	maxFiles = 8
)

// NewCollector returns a Collector that uses c.Memory for sorting, as much again
// while it spills, and about 1.5 times that for its hash table.
func NewCollector(c *Config, o Options) *Collector {
	col := &Collector{Options: o, conf: c, staging: o.Combine != nil}
	col.done = buffer{
		lender:  c.Arena,
		size:    c.Memory,
		parts:   o.Parts,
		compare: c.Compare,
		drain:   col.spill,
		fail:    col.fail,
	}
	col.next = &col.done
	if o.Combine != nil {
		col.done.size /= 2
		col.raw, col.next = col.done, &col.raw
		col.raw.use, col.raw.drain = forRaw, col.combine
		col.cell.init(col)
	}
	if c.Compare == nil { // the user's code runs on one goroutine
		spare := col.done
		spare.use, col.done.spare = forSpare, &spare
	}
	if o.Partition != nil {
		col.group = &grouper{table: newTable[cell](c.Arena, c.Memory*3/2), out: col.pass, room: col.tableFull}
		if o.Cheap {
			col.group.combine = col.cell.inPlace
		}
	}
	return col
}

// Add adds a copy of a record. With Options.Partition, part is ignored.
func (c *Collector) Add(part int, key, value string) {
	switch g := c.group; {
	case c.staging || len(key)+len(value) > maxTableKey:
		c.addRare(part, key, value)
	case g == nil:
		c.next.add(c.place(part, key), key, value)
	default:
		if loadable(key) {
			g.tags[g.n] = load(key)
		} else {
			g.setKey(key)
		}
		if g.endRecord(len(appendValue(g.values[:g.starts[g.n]], value))) {
			c.endBatch()
		}
	}
}

// AddInt is Add, with Options.Partition, for a value that is the first size
// bytes of bits, big-endian. It spares the value two copies.
func (c *Collector) AddInt(key string, bits uint64, size int) {
	g := c.group
	if c.staging || g == nil || !loadable(key) {
		binary.BigEndian.PutUint64(c.intBuf[:], bits)
		c.Add(0, key, alias.String(c.intBuf[:size]))
		return
	}
	i := g.n & (batchSize - 1)
	start := int(g.starts[i])
	g.tags[i], g.values[start] = load(key), byte(size)
	binary.BigEndian.PutUint64(g.values[start+1:start+9], bits)
	if g.endRecord(start + 1 + size) {
		c.endBatch()
	}
}

func (c *Collector) endBatch() {
	c.added += c.group.n
	c.group.lookUp()
	// Where keys seldom repeat, hashing only adds to the sorting. A combiner
	// gains more from a repeat, so it gets a whole table to show some.
	if c.passed > max(c.added/2, batchSize) || c.Combine == nil && c.useless() {
		c.dropGrouper()
	}
}

func (c *Collector) addRare(part int, key, value string) {
	size := len(key) + len(value)
	switch {
	case size > MaxRecord:
		c.fail(fmt.Errorf("a record of %d bytes is past the limit of %d: emit it in pieces", size, MaxRecord))
	case !c.staging:
		c.dropGrouper()
		c.next.add(c.place(part, key), key, value)
	case c.stagedLen+max(size, 1) < smallSplit:
		c.stagedLen += max(size, 1)
		c.staged = appendValue(appendValue(appendUvarint(c.staged, part), key), value)
	default:
		c.staging = false
		c.unstage(c.Add)
		c.Add(part, key, value)
	}
}

// AddCombined adds a record that is to bypass the hash table and the combiner.
// It must not be mixed with Add.
func (c *Collector) AddCombined(key, value string) {
	c.done.add(c.place(0, key), key, value)
}

func (c *Collector) place(part int, key string) int {
	if c.Partition != nil {
		return c.Partition(key)
	}
	return part
}

func (c *Collector) unstage(add func(part int, key, value string)) {
	for s := alias.String(c.staged); s != ""; {
		part, n := uvarint(s)
		key, value, rest := cutPack(s[n:])
		add(part, key, value)
		s = rest
	}
	c.staged, c.stagedLen = c.staged[:0], 0
}

// EndSplit marks the end of a split's records.
func (c *Collector) EndSplit() {
	if len(c.staged) > 0 {
		c.flush()
		c.unstage(func(part int, key, value string) { c.raw.add(c.place(part, key), key, value) })
		c.raw.flush()
	}
	c.staging = c.Combine != nil
}

// useless reports whether too few keys have repeated. Repeats grow with the
// square of the records, so having next to none settles that early.
func (c *Collector) useless() bool {
	repeats := c.added - c.passed - c.group.table.used
	return c.added >= trial && repeats < c.added/3 || c.added >= trial/8 && repeats < c.added/64
}

func (c *Collector) dropGrouper() {
	if c.group != nil {
		c.group.lookUp()
		c.drainTable()
		c.group.table.release()
		c.group = nil
	}
}

func (c *Collector) pass(key, values string) {
	c.passed++
	c.next.addPack(c.Partition(key), key, values)
}

func (c *Collector) tableFull() {
	c.passed += c.group.table.used
	c.drainTable()
}

func (c *Collector) drainTable() {
	t := &c.group.table
	if c.Cheap && t.used > 0 {
		c.raw.flush()
	}
	t.drain(func(s *slot[cell]) {
		key, values := t.keyOf(s), c.group.valuesOf(&s.value)
		switch {
		case values == "":
		case c.Cheap:
			c.cell.last(key, values)
		default:
			c.next.addPack(c.Partition(key), key, values)
		}
	})
}

// flush moves everything but what is staged to done.
func (c *Collector) flush() {
	if c.group != nil {
		c.group.lookUp()
		c.drainTable()
	}
	c.raw.flush()
}

func (c *Collector) combine(arena string, parts [][]entry) error {
	for part, entries := range parts {
		if len(entries) == 0 {
			continue
		}
		emit := func(key, value string) { c.done.add(part, key, value) }
		if err := c.Combine(&sortedPacks{arena, entries, &c.copier}, emit); err != nil {
			return err
		}
	}
	return nil
}

func (c *Collector) spill(arena string, parts [][]entry) error {
	w, err := newWriter(c.conf, c.conf.plainBytes(c.spilled))
	if err != nil {
		return err
	}
	c.spilled += int64(len(arena))
	packs := 0
	for _, entries := range parts {
		packs += len(entries)
	}
	typical := len(arena) / packs
	for _, entries := range parts {
		for i, e := range entries {
			if i%stretch == 0 {
				lookAhead(arena, entries[i:], -1, min(typical, 64))
				if typical > 64 {
					lookAhead(arena, entries[i:], min(typical, 127), 0)
				}
			}
			w.add(e.key(arena), e.values(arena))
		}
		w.endSegment()
	}
	f, err := w.close()
	c.files = append(c.files, f)
	return err
}

func (c *Collector) fail(err error) {
	if err == nil || c.err != nil {
		return
	}
	c.err, c.raw.closed, c.done.closed = err, true, true
	if c.Fail != nil {
		c.Fail(err)
	}
}

// Config returns what the Collector was made with.
func (c *Collector) Config() *Config { return c.conf }

// Spills returns how many times records were written out.
func (c *Collector) Spills() int { return len(c.files) }

// Finish returns the Files that hold the records, oldest first. There are none
// if there were no records.
func (c *Collector) Finish() ([]File, error) {
	c.EndSplit()
	c.flush()
	c.done.flush()
	c.Release()
	if c.err != nil {
		return nil, c.err
	}
	return Narrow(c.conf, c.files, min(maxFiles, c.conf.Width))
}

// Release frees the Collector's memory.
func (c *Collector) Release() {
	if c.group != nil {
		c.group.table.release()
		c.group = nil
	}
	c.raw.release()
	c.done.release()
	c.raw.closed, c.done.closed = true, true
}
