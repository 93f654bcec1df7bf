package javalang

// A tree is a red-black tree of entries, balanced as in Cormen et al. Java's
// trees are too, so it has their shape, on which a HashMap's order depends.
type tree[K, V any] struct {
	root *treeNode[K, V]
}

type treeNode[K, V any] struct {
	entry  *Entry[K, V]
	parent *treeNode[K, V]
	child  [2]*treeNode[K, V] // by side
	red    bool
}

// The sides of a tree: lesser keys are to the left.
const Left, Right = 0, 1

func (n *treeNode[K, V]) isRed() bool { return n != nil && n.red }

// side says which child of its parent n is.
func (n *treeNode[K, V]) side() int {
	if n.parent.child[Left] == n {
		return Left
	}
	return Right
}

// end returns the outermost node on one side of n.
func (n *treeNode[K, V]) end(side int) *treeNode[K, V] {
	for n != nil && n.child[side] != nil {
		n = n.child[side]
	}
	return n
}

// step returns n's neighbour in order.
func (n *treeNode[K, V]) step(side int) *treeNode[K, V] {
	if n.child[side] != nil {
		return n.child[side].end(1 - side)
	}
	for n.parent != nil && n.side() == side {
		n = n.parent
	}
	return n.parent
}

// replace puts m, which may be nil, where n hangs.
func (t *tree[K, V]) replace(n, m *treeNode[K, V]) {
	if n.parent == nil {
		t.root = m
	} else {
		n.parent.child[n.side()] = m
	}
	if m != nil {
		m.parent = n.parent
	}
}

// rotate moves n down to the given side.
func (t *tree[K, V]) rotate(n *treeNode[K, V], side int) {
	up := n.child[1-side]
	n.child[1-side] = up.child[side]
	if up.child[side] != nil {
		up.child[side].parent = n
	}
	t.replace(n, up)
	up.child[side], n.parent = n, up
}

// insert hangs e on a free side of parent, which is nil in an empty tree.
func (t *tree[K, V]) insert(e *Entry[K, V], parent *treeNode[K, V], side int) {
	n := &treeNode[K, V]{entry: e, parent: parent, red: true}
	e.node = n
	if parent == nil {
		t.root = n
	} else {
		parent.child[side] = n
	}
	for n.parent.isRed() {
		parent, side := n.parent, n.parent.side()
		grand := parent.parent
		if uncle := grand.child[1-side]; uncle.isRed() {
			parent.red, uncle.red, grand.red = false, false, true
			n = grand
			continue
		}
		if n.side() != side {
			t.rotate(parent, side)
			n, parent = parent, n
		}
		parent.red, grand.red = false, true
		t.rotate(grand, 1-side)
	}
	t.root.red = false
}

// remove deletes n's entry. If n has two children, it stays in the tree and
// takes over its successor's entry.
func (t *tree[K, V]) remove(n *treeNode[K, V]) {
	if n.child[Left] != nil && n.child[Right] != nil {
		next := n.step(Right)
		n.entry, next.entry.node = next.entry, n
		n = next
	}
	for _, child := range n.child {
		if child != nil { // an only child is red, under a black parent
			t.replace(n, child)
			child.red = false
			return
		}
	}
	t.rebalance(n)
	t.replace(n, nil)
}

// rebalance makes up for the black node that the paths through n will lose.
func (t *tree[K, V]) rebalance(n *treeNode[K, V]) {
	for n != t.root && !n.red {
		parent, side := n.parent, n.side()
		sibling := parent.child[1-side]
		if sibling.red {
			sibling.red, parent.red = false, true
			t.rotate(parent, side)
			sibling = parent.child[1-side]
		}
		if !sibling.child[Left].isRed() && !sibling.child[Right].isRed() {
			sibling.red, n = true, parent
			continue
		}
		if !sibling.child[1-side].isRed() {
			sibling.child[side].red, sibling.red = false, true
			t.rotate(sibling, 1-side)
			sibling = parent.child[1-side]
		}
		sibling.red, parent.red, sibling.child[1-side].red = parent.red, false, false
		t.rotate(parent, side)
		n = t.root
	}
	n.red = false
}
