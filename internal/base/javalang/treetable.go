package javalang

import "reflect"

// A TreeTable keeps its entries sorted by key.
type TreeTable[K, V any] struct {
	tree[K, V]
	Compare func(a, b K) int
}

// search returns the node that holds key and 0, or else the node from which it
// would hang and how key compares with that.
func (t *TreeTable[K, V]) search(key K) (n *treeNode[K, V], order int) {
	order = 1
	for next := t.root; next != nil && order != 0; next = n.child[sideOf(order)] {
		n, order = next, t.Compare(key, next.entry.Key)
	}
	return n, order
}

func sideOf(order int) int {
	if order < 0 {
		return Left
	}
	return Right
}

// Find implements [Table].
func (t *TreeTable[K, V]) Find(key K) *Entry[K, V] {
	if t.root == nil && isNull(key) {
		t.Compare(key, key) // Java refuses null even if the map is empty
	}
	if n, order := t.search(key); order == 0 {
		return n.entry
	}
	return nil
}

// Insert implements [Table].
func (t *TreeTable[K, V]) Insert(key K, _ bool) (*Entry[K, V], bool) {
	if t.root == nil {
		t.Compare(key, key) // as in Java, so that a key which cannot be compared throws
	}
	n, order := t.search(key)
	if order == 0 {
		return n.entry, false
	}
	e := &Entry[K, V]{Key: key}
	t.insert(e, n, sideOf(order))
	return e, true
}

// Remove implements [Table].
func (t *TreeTable[K, V]) Remove(e *Entry[K, V], _ bool) { t.remove(e.node) }

// Clear implements [Table].
func (t *TreeTable[K, V]) Clear() { t.root = nil }

// Prepare implements [Table].
func (t *TreeTable[K, V]) Prepare() {}

// Expect implements [Table].
func (t *TreeTable[K, V]) Expect(int) {}

// After implements [Table].
func (t *TreeTable[K, V]) After(e *Entry[K, V]) *Entry[K, V] {
	if e == nil {
		return t.root.end(Left).held()
	}
	return e.node.step(Right).held()
}

func (n *treeNode[K, V]) held() *Entry[K, V] {
	if n == nil {
		return nil
	}
	return n.entry
}

// KeyOrNil returns e's key, or nil if e is nil.
func (e *Entry[K, V]) KeyOrNil() *K {
	if e == nil {
		return nil
	}
	return new(e.Key)
}

// Near returns the closest entry on one side of key, or at it if orEqual is set, or nil.
func (t *TreeTable[K, V]) Near(key K, side int, orEqual bool) *Entry[K, V] {
	n, order := t.search(key)
	if n != nil && (order == 0 && !orEqual || order != 0 && sideOf(order) == side) {
		n = n.step(side)
	}
	return n.held()
}

// End returns the outermost entry on one side, or nil.
func (t *TreeTable[K, V]) End(side int) *Entry[K, V] { return t.root.end(side).held() }

// Step returns e's neighbour on one side, or nil.
func (t *TreeTable[K, V]) Step(e *Entry[K, V], side int) *Entry[K, V] {
	return e.node.step(side).held()
}

// Prepend adds e before all the others, without comparing it.
func (t *TreeTable[K, V]) Prepend(e *Entry[K, V]) { t.insert(e, t.root.end(Left), Left) }

func isNull(key any) bool {
	v := reflect.ValueOf(key)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}
