package sorter

import "github.com/gomr-project/gomr/internal/engine/tally"

// A Folder reduces each key's values to one, in a hash table.
type Folder[V any] struct {
	// Add adds a record. It is a field so that it can be a task's Emit itself:
	// one more call for each record would show.
	Add func(key string, v V)

	records, keyBytes int64 // since the last call of Counts, but for the records in the batch

	FoldOptions[V]
	batch
	values [batchSize]V
	table  table[V]
	fold   func() // foldBatch, bound once
}

// FoldOptions says what a Folder does. Its values must hold no pointers.
type FoldOptions[V any] struct {
	Fold func(V, V) V

	// Out gets each key and its folded value when the table is full, and on
	// Flush. The key is good only during the call.
	Out func(key string, v V)

	// Added goes up with each record at once, to show that the task lives.
	Added *tally.Counter

	// Guard runs the code that calls Fold. It must keep a panic from reaching the
	// caller of Add, who might recover and go on without those records.
	Guard func(func())
}

// NewFolder returns a Folder whose table takes about c.Memory bytes.
//
//go:noinline // or calls in the copy of Add would not be inlined
func NewFolder[V any](c *Config, o FoldOptions[V]) *Folder[V] {
	f := &Folder[V]{table: newTable[V](c.Arena, c.Memory), FoldOptions: o}
	f.fold = f.foldBatch
	f.Add = func(key string, v V) {
		f.Added.Add(1)
		if !loadable(key) {
			f.addRare(key, v)
			return
		}
		i := f.n & (batchSize - 1)
		f.tags[i], f.values[i] = load(key), v
		f.keyBytes += int64(1 + len(key))
		if f.n = i + 1; f.n == batchSize {
			f.endBatch()
		}
	}
	return f
}

func (f *Folder[V]) addRare(key string, v V) {
	f.keyBytes += int64(TextSize(key))
	if len(key) > maxTableKey {
		f.records++
		f.Out(key, v)
		return
	}
	f.setKey(key)
	f.values[f.n] = v
	f.n++
	if f.n == batchSize {
		f.endBatch()
	}
}

func (f *Folder[V]) endBatch() {
	f.records += int64(f.n)
	f.Guard(f.fold)
	f.reset()
}

func (f *Folder[V]) foldBatch() {
	for !f.table.prepare(&f.batch) {
		f.drain()
	}
	for i, t := range f.tags[:f.n] {
		s, found := f.table.at(f.guesses[i]), true
		if s.tag != t || t.long() {
			s, found = f.table.find(&f.batch, i)
		}
		if found {
			s.value = f.Fold(s.value, f.values[i])
		} else {
			s.value = f.values[i]
		}
	}
}

func (f *Folder[V]) drain() {
	f.table.drain(func(s *slot[V]) { f.Out(f.table.keyOf(s), s.value) })
}

// Counts returns how many records have been added since the last call, and the
// size of their keys as Hadoop's Texts.
func (f *Folder[V]) Counts() (records, keyBytes int64) {
	records, keyBytes = f.records+int64(f.n), f.keyBytes
	f.records, f.keyBytes = -int64(f.n), 0 // the batch's are added when it ends
	return records, keyBytes
}

// Flush passes on everything that was added.
func (f *Folder[V]) Flush() {
	if f.n > 0 {
		f.endBatch()
	}
	f.drain()
}

// Release frees the table, and drops what was not flushed.
func (f *Folder[V]) Release() {
	f.reset()
	f.table.release()
}
