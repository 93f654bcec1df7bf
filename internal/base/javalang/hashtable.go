package javalang

import (
	"cmp"
	"math/bits"
)

// A HashTable lays out its entries as java.util.HashMap does, so that it
// yields them in the same order: bucket by bucket, along each bucket's chain.
//
// Java turns a chain of more than eight into a tree, and then keeps the root
// first in the chain and each new entry behind its parent. The trees here
// serve only to reproduce that.
type HashTable[K, V any] struct {
	Hash    func(K) int32
	Equal   func(a, b K) bool
	buckets []*Entry[K, V]
	trees   map[int]*tree[K, V] // by bucket
	initial int                 // number of buckets to start with
	size    int
}

const (
	maxChain       = 8  // a longer chain becomes a tree
	minTree        = 7  // a smaller part of a split tree becomes a chain
	minTreeBuckets = 64 // a smaller table grows instead
)

func (t *HashTable[K, V]) spread(key K) uint32 {
	h := uint32(t.Hash(key))
	return h ^ h>>16
}

func (t *HashTable[K, V]) bucket(hash uint32) int { return int(hash) & (len(t.buckets) - 1) }

func (t *HashTable[K, V]) full() bool { return t.size > len(t.buckets)*3/4 }

// Find implements [Table].
func (t *HashTable[K, V]) Find(key K) *Entry[K, V] {
	if t.size == 0 {
		return nil
	}
	return t.findHashed(key, t.spread(key))
}

func (t *HashTable[K, V]) findHashed(key K, hash uint32) *Entry[K, V] {
	e := t.buckets[t.bucket(hash)]
	for e != nil && (e.hash != hash || !t.Equal(key, e.Key)) {
		e = e.next
	}
	return e
}

// Prepare grows the table as Java's compute and merge do before they look.
func (t *HashTable[K, V]) Prepare() {
	if t.buckets == nil || t.full() {
		t.grow()
	}
}

// Insert implements [Table].
func (t *HashTable[K, V]) Insert(key K, computed bool) (e *Entry[K, V], added bool) {
	if t.buckets == nil {
		t.grow()
	}
	hash := t.spread(key)
	if e := t.findHashed(key, hash); e != nil {
		return e, false
	}
	e = &Entry[K, V]{Key: key, hash: hash}
	i := t.bucket(hash)
	if tr := t.trees[i]; tr != nil {
		parent := plant(tr, e)
		e.next, parent.next = parent.next, e
		t.rootFirst(i)
	} else {
		n, tail := 1, &t.buckets[i]
		for ; *tail != nil; tail = &(*tail).next {
			n++
		}
		if computed { // Java adds these at the head, and counts the chain one longer
			tail, n = &t.buckets[i], n+1
		}
		e.next, *tail = *tail, e
		if n > maxChain && len(t.buckets) < minTreeBuckets {
			t.grow()
		} else if n > maxChain {
			t.treeify(i)
		}
	}
	t.size++
	if !computed && t.full() {
		t.grow()
	}
	return e, true
}

// Remove implements [Table].
func (t *HashTable[K, V]) Remove(e *Entry[K, V], iterating bool) {
	i := t.bucket(e.hash)
	t.unlink(i, e)
	t.size--
	tr := t.trees[i]
	if tr == nil {
		return
	}
	l, r := tr.root.child[Left], tr.root.child[Right]
	if t.buckets[i] == nil || !iterating && (l == nil || r == nil || l.child[Left] == nil) {
		delete(t.trees, i)
		return
	}
	tr.remove(e.node)
	if !iterating {
		t.rootFirst(i)
	}
}

func (t *HashTable[K, V]) unlink(i int, e *Entry[K, V]) {
	link := &t.buckets[i]
	for *link != e {
		link = &(*link).next
	}
	*link = e.next
}

// Clear implements [Table].
func (t *HashTable[K, V]) Clear() {
	clear(t.buckets)
	t.trees, t.size = nil, 0
}

// After implements [Table].
func (t *HashTable[K, V]) After(e *Entry[K, V]) *Entry[K, V] {
	i := 0
	if e != nil {
		if e.next != nil {
			return e.next
		}
		i = t.bucket(e.hash) + 1
	}
	for ; i < len(t.buckets); i++ {
		if t.buckets[i] != nil {
			return t.buckets[i]
		}
	}
	return nil
}

// Expect makes room for n entries as Java's putAll does.
func (t *HashTable[K, V]) Expect(n int) {
	if t.buckets == nil {
		t.initial = max(t.initial, powerOfTwo(int(float32(n)/0.75+1)))
		return
	}
	for n > len(t.buckets)*3/4 {
		t.grow()
	}
}

// SetCapacity gives a new table Java's initial capacity.
func (t *HashTable[K, V]) SetCapacity(n int) { t.initial = powerOfTwo(n) }

func powerOfTwo(n int) int { return 1 << bits.Len(uint(max(n, 1)-1)) }

// grow doubles the table, splitting each chain in two without reordering it.
func (t *HashTable[K, V]) grow() {
	old, trees := t.buckets, t.trees
	t.buckets, t.trees = make([]*Entry[K, V], cmp.Or(2*len(old), t.initial, 16)), nil
	for i, e := range old {
		tails := [2]**Entry[K, V]{&t.buckets[i], &t.buckets[i+len(old)]}
		var counts [2]int
		for ; e != nil; e = e.next {
			half := t.bucket(e.hash) / len(old)
			*tails[half], tails[half] = e, &e.next
			counts[half]++
		}
		for half, n := range counts {
			*tails[half] = nil
			j := i + half*len(old)
			switch {
			case n < minTree || trees[i] == nil:
			case counts[1-half] == 0:
				t.setTree(j, trees[i])
			default:
				t.treeify(j)
			}
		}
	}
}

func (t *HashTable[K, V]) setTree(i int, tr *tree[K, V]) {
	if t.trees == nil {
		t.trees = make(map[int]*tree[K, V])
	}
	t.trees[i] = tr
}

func (t *HashTable[K, V]) treeify(i int) {
	tr := new(tree[K, V])
	for e := t.buckets[i]; e != nil; e = e.next {
		plant(tr, e)
	}
	t.setTree(i, tr)
	t.rootFirst(i)
}

func (t *HashTable[K, V]) rootFirst(i int) {
	root := t.trees[i].root.entry
	t.unlink(i, root)
	root.next, t.buckets[i] = t.buckets[i], root
}

// plant adds e to a bucket's tree, and returns the entry that it was hung on.
func plant[K, V any](tr *tree[K, V], e *Entry[K, V]) *Entry[K, V] {
	var parent *treeNode[K, V]
	side := Left
	for n := tr.root; n != nil; n = n.child[side] {
		parent, side = n, Left
		order := cmp.Compare(int32(e.hash), int32(n.entry.hash))
		if order > 0 || order == 0 && naturalOrder(e.Key, n.entry.Key) > 0 {
			side = Right
		}
	}
	tr.insert(e, parent, side)
	if parent == nil {
		return nil
	}
	return parent.entry
}

// naturalOrder orders keys whose hashes are equal. For a type with no order
// Java uses addresses, so any answer will do.
func naturalOrder(a, b any) int {
	switch a := a.(type) {
	case string:
		b, _ := b.(string)
		return Compare(a, b)
	case int64:
		b, _ := b.(int64)
		return cmp.Compare(a, b)
	case float64:
		b, _ := b.(float64)
		return cmp.Compare(a, b)
	}
	return 0
}

// A LinkedTable is a HashTable that yields entries in the order of insertion.
// It is ready once Clear has been called.
type LinkedTable[K, V any] struct {
	HashTable[K, V]
	ring Entry[K, V] // stands before the oldest entry and after the newest
}

// Insert implements [Table].
func (t *LinkedTable[K, V]) Insert(key K, computed bool) (*Entry[K, V], bool) {
	e, added := t.HashTable.Insert(key, computed)
	if added {
		e.older, e.newer = t.ring.older, &t.ring
		e.older.newer, t.ring.older = e, e
	}
	return e, added
}

// Remove implements [Table].
func (t *LinkedTable[K, V]) Remove(e *Entry[K, V], iterating bool) {
	t.HashTable.Remove(e, iterating)
	e.older.newer, e.newer.older = e.newer, e.older
}

// Clear implements [Table].
func (t *LinkedTable[K, V]) Clear() {
	t.HashTable.Clear()
	t.ring.older, t.ring.newer = &t.ring, &t.ring
}

// After implements [Table].
func (t *LinkedTable[K, V]) After(e *Entry[K, V]) *Entry[K, V] {
	if e = cmp.Or(e, &t.ring).newer; e == &t.ring {
		return nil
	}
	return e
}
