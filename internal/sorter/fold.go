package sorter

// A Folder reduces each key's values to one, in a hash table.
type Folder[V any] struct {
	batch
	values [batchSize]V
	table  table[V]
	fold   func(V, V) V
	out    func(key string, v V)
}

// NewFolder returns a Folder for values that hold no pointers. It calls out
// with each key and its folded value when its table has filled memory bytes,
// and on Flush. The key is good only during the call.
func NewFolder[V any](memory int, fold func(V, V) V, out func(key string, v V)) *Folder[V] {
	return &Folder[V]{table: table[V]{limit: memory}, fold: fold, out: out}
}

// Add adds a record.
func (f *Folder[V]) Add(key string, v V) {
	var t tag
	switch {
	case len(key) <= maxShort:
		t = loadShort(key)
		t.hi |= uint64(len(key)+1) << 56
	case len(key) <= maxTableKey:
		t = f.longTag(key)
	default:
		f.out(key, v)
		return
	}
	i, home := f.n&(batchSize-1), t.home(len(f.table.slots))
	f.tags[i], f.homes[i], f.values[i] = t, home, v
	prefetch(f.table.address(home))
	if f.n++; f.n == batchSize {
		f.lookUp()
	}
}

func (f *Folder[V]) lookUp() {
	for !f.table.prepare(&f.batch) {
		f.drain()
	}
	slots := f.table.slots
	for i, t := range f.tags[:f.n] {
		s, found := &slots[f.homes[i]], true
		if s.tag != t || t.long() {
			s, found = f.table.find(&f.batch, i)
		}
		if found {
			s.value = f.fold(s.value, f.values[i])
		} else {
			s.value = f.values[i]
		}
	}
	f.reset()
}

func (f *Folder[V]) drain() {
	f.table.drain(func(s *slot[V]) { f.out(f.table.keyOf(s), s.value) })
}

// Flush passes on everything that was added.
func (f *Folder[V]) Flush() {
	if f.n > 0 {
		f.lookUp()
	}
	f.drain()
}

// Release frees the table, and drops what was not flushed.
func (f *Folder[V]) Release() {
	f.reset()
	f.table.release()
}
