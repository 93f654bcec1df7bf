package javalang

// An Entry is one key of a [Table] and its value. Assigning Value changes the map.
type Entry[K, V any] struct {
	Key   K
	Value V

	hash         uint32
	next         *Entry[K, V] // in its bucket
	older, newer *Entry[K, V] // in a LinkedHashMap
	node         *treeNode[K, V]
}

// A Table lays out the entries of a java.util.Map, and so decides their order.
type Table[K, V any] interface {
	// Find returns key's entry, or nil.
	Find(key K) *Entry[K, V]
	// Insert finds or adds a key. Computed is set for Java's compute and merge.
	Insert(key K, computed bool) (e *Entry[K, V], added bool)
	// Remove deletes an entry. Iterating is set for Java's Iterator.remove.
	Remove(e *Entry[K, V], iterating bool)
	// After returns the entry that follows e, or the first if e is nil.
	After(e *Entry[K, V]) *Entry[K, V]
	// Prepare grows the table as Java's compute and merge do before they look.
	Prepare()
	// Expect makes room for n entries as Java's putAll does.
	Expect(n int)
	// Clear removes every entry.
	Clear()
}
