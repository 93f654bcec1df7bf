package java

// A treeTable keeps its entries sorted by key.
type treeTable[K, V any] struct {
	tree[K, V]
	compare func(a, b K) int
}

// NewTreeMap returns an empty java.util.TreeMap with the given order, such as
// [Compare] for strings.
func NewTreeMap[K, V any](compare func(a, b K) int) *Map[K, V] {
	return &Map[K, V]{table: &treeTable[K, V]{compare: compare}}
}

// search returns the node that holds key and 0, or else the node from which it
// would hang and how key compares with that.
func (t *treeTable[K, V]) search(key K) (n *treeNode[K, V], order int) {
	order = 1
	for next := t.root; next != nil && order != 0; next = n.child[sideOf(order)] {
		n, order = next, t.compare(key, next.entry.Key)
	}
	return n, order
}

func sideOf(order int) int {
	if order < 0 {
		return left
	}
	return right
}

func (t *treeTable[K, V]) find(key K) *Entry[K, V] {
	if n, order := t.search(key); order == 0 {
		return n.entry
	}
	return nil
}

func (t *treeTable[K, V]) insert(key K, _ bool) (*Entry[K, V], bool) {
	n, order := t.search(key)
	if order == 0 {
		return n.entry, false
	}
	e := &Entry[K, V]{Key: key}
	t.tree.insert(e, n, sideOf(order))
	return e, true
}

func (t *treeTable[K, V]) remove(e *Entry[K, V], _ bool) { t.tree.remove(e.node) }
func (t *treeTable[K, V]) clear()                        { t.root = nil }
func (t *treeTable[K, V]) prepare()                      {}
func (t *treeTable[K, V]) expect(int)                    {}

func (t *treeTable[K, V]) after(e *Entry[K, V]) *Entry[K, V] {
	if e == nil {
		return t.root.end(left).held()
	}
	return e.node.step(right).held()
}

func (n *treeNode[K, V]) held() *Entry[K, V] {
	if n == nil {
		return nil
	}
	return n.entry
}

func (m *Map[K, V]) sorted() *treeTable[K, V] { return m.table.(*treeTable[K, V]) }

// end returns the least or the greatest entry itself, or nil.
func (m *Map[K, V]) end(side int) *Entry[K, V] { return m.sorted().root.end(side).held() }

// snapshot returns a copy of e, which may be nil.
func (e *Entry[K, V]) snapshot() *Entry[K, V] {
	if e == nil {
		return nil
	}
	return &Entry[K, V]{Key: e.Key, Value: e.Value}
}

// First returns a copy of a TreeMap's least entry, or nil.
func (m *Map[K, V]) First() *Entry[K, V] { return m.end(left).snapshot() }

// Last returns a copy of a TreeMap's greatest entry, or nil.
func (m *Map[K, V]) Last() *Entry[K, V] { return m.end(right).snapshot() }

// FirstKey returns a TreeMap's least key, or throws NoSuchElementException.
func (m *Map[K, V]) FirstKey() K { return Element(m.end(left).KeyOrNil()) }

// LastKey returns a TreeMap's greatest key, or throws NoSuchElementException.
func (m *Map[K, V]) LastKey() K { return Element(m.end(right).KeyOrNil()) }

// PollFirst removes and returns a TreeMap's least entry, or nil.
func (m *Map[K, V]) PollFirst() *Entry[K, V] { return m.poll(m.end(left)) }

// PollLast removes and returns a TreeMap's greatest entry, or nil.
func (m *Map[K, V]) PollLast() *Entry[K, V] { return m.poll(m.end(right)) }

func (m *Map[K, V]) poll(e *Entry[K, V]) *Entry[K, V] {
	if e != nil {
		m.remove(e, false)
	}
	return e
}

// Below returns a TreeMap's greatest entry below key, or at it if orEqual is
// set, or nil.
func (m *Map[K, V]) Below(key K, orEqual bool) *Entry[K, V] {
	return m.near(key, left, orEqual).snapshot()
}

// Above returns a TreeMap's least entry above key, or at it if orEqual is set,
// or nil.
func (m *Map[K, V]) Above(key K, orEqual bool) *Entry[K, V] {
	return m.near(key, right, orEqual).snapshot()
}

func (m *Map[K, V]) near(key K, side int, orEqual bool) *Entry[K, V] {
	n, order := m.sorted().search(key)
	if n != nil && (order == 0 && !orEqual || order != 0 && sideOf(order) == side) {
		n = n.step(side)
	}
	return n.held()
}

// Descending returns a copy of a TreeMap in the opposite order.
func (m *Map[K, V]) Descending() *Map[K, V] {
	t := &treeTable[K, V]{compare: Reversed(m.sorted().compare)}
	for e := range m.Entries() { // without comparing: the order may never say equal
		t.tree.insert(&Entry[K, V]{Key: e.Key, Value: e.Value}, t.root.end(left), left)
	}
	return &Map[K, V]{table: t, size: m.size}
}

// KeyOrNil returns e's key, or nil if e is nil.
func (e *Entry[K, V]) KeyOrNil() *K {
	if e == nil {
		return nil
	}
	return new(e.Key)
}

// Head returns a copy of the part of a TreeMap below key, and at it if inclusive.
func (m *Map[K, V]) Head(key K, inclusive bool) *Map[K, V] { return m.part(key, left, inclusive) }

// Tail returns a copy of the part of a TreeMap above key, and at it if inclusive.
func (m *Map[K, V]) Tail(key K, inclusive bool) *Map[K, V] { return m.part(key, right, inclusive) }

func (m *Map[K, V]) part(key K, side int, inclusive bool) *Map[K, V] {
	part := NewTreeMap[K, V](m.sorted().compare)
	for e := m.near(key, side, inclusive); e != nil; e = e.node.step(side).held() {
		part.Put(e.Key, e.Value)
	}
	return part
}
