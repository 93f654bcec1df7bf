package record

import (
	"encoding/binary"
	"iter"

	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/engine/sorter"
	"github.com/gomr-project/gomr/internal/engine/tally"
	"github.com/gomr-project/gomr/task"
)

// Values is one group's values, and the cursor of the [Groups] that it belongs to.
//
// The sorter yields packs: a key, and one or more values. A group is a run of packs,
// and only the pack after it shows where it ends. So the invariant is that the pack
// in hand belongs to the current group while open is set, and otherwise is the first
// of the next, unless the source is drained. With the packs a:[1 2], a:[3] and b:[4]:
//
//	call          pack in hand   at   open
//	Groups.Next   a:[1 2]        0    true    returns a
//	Next, twice   a:[1 2]        2    true    returns 1 and 2
//	Next          a:[3]          1    true    loads a pack that joins; returns 3
//	Next          b:[4]          0    false   loads one that does not; returns false
//	Groups.Next   b:[4]          0    true    returns b, and loads nothing
//
// Key must go on returning a in the fourth row, which is why lastKey is kept apart
// from packKey.
type Values[K, V any] struct {
	layout *layout[K, V]
	env    *task.Env
	source sorter.Source
	same   func(a, b K) bool // nil if keys group when their bytes are equal
	read   *tally.Counter

	open    bool   // the group may have more values
	sortKey string // of the pack in hand, which may begin the next group
	packKey string // its key, for decodeKey
	pack    string // its values
	at      int    // of the first that is unread
	quick   int    // the layout's intSize, once one of them has been read
	decoded K      // its key, if same is set
	lastKey string // of the last value read, for decodeKey
	current bool   // decoded is that key, and may be handed out
	begun   bool   // a pack has been loaded, so the next may join it
	drained bool   // the source has ended, or the attempt has failed
}

// Next returns the next value, or false after the last.
func (v *Values[K, V]) Next() (value V, ok bool) {
	if !v.More() {
		return value, false
	}
	raw := v.skip()
	v.atPack()
	v.quick = v.layout.intSize
	if v.layout.textValue {
		return alias.Cast[V](raw), true
	}
	value, err := v.layout.decodeValue(raw)
	if err != nil {
		v.fail(err)
	}
	return value, err == nil
}

// skip passes over the pack's next value, and returns its bytes.
func (v *Values[K, V]) skip() string {
	raw, rest := sorter.CutValue(v.pack[v.at:])
	v.at = len(v.pack) - len(rest)
	v.read.Add(1)
	return raw
}

// atPack makes Key return the key of the pack in hand.
func (v *Values[K, V]) atPack() {
	v.lastKey, v.current = v.packKey, v.same != nil && v.layout.frozenKey
}

// More reports whether Next has a value to return.
func (v *Values[K, V]) More() bool { return v.open && (v.at < len(v.pack) || v.load()) }

// Key returns the key of the value that was read last, or before that the
// group's first key. Keys differ within a group only in a secondary sort.
func (v *Values[K, V]) Key() K {
	if v.current {
		return v.decoded
	}
	key, err := v.layout.decodeKey(v.lastKey)
	if err != nil {
		v.fail(err)
	}
	return key
}

// All yields the values that have not been read.
func (v *Values[K, V]) All() iter.Seq[V] {
	return func(yield func(V) bool) {
		for {
			var value V
			var ok bool
			at := v.at
			switch { // integers are decoded here, in the caller's loop
			case v.quick == 4 && at < len(v.pack):
				value, v.at = alias.Cast[V](binary.BigEndian.Uint32([]byte(v.pack[at+1:at+5]))), at+5
				v.read.Add(1)
			case v.quick == 8 && at < len(v.pack):
				value, v.at = alias.Cast[V](binary.BigEndian.Uint64([]byte(v.pack[at+1:at+9]))), at+9
				v.read.Add(1)
			default:
				if value, ok = v.Next(); !ok {
					return
				}
			}
			if !yield(value) {
				return
			}
		}
	}
}

func (v *Values[K, V]) fail(err error) {
	v.env.Fail(err)
	v.open, v.pack, v.drained = false, "", true
}

// load takes the next pack in hand, and reports whether it is the group's.
func (v *Values[K, V]) load() bool {
	key, pack, ok := v.source.Next()
	if !ok || v.env.Err() != nil {
		v.open, v.drained = false, true
		return false
	}
	joins := v.same == nil && v.begun && key == v.sortKey
	v.sortKey, v.packKey, v.pack = key, v.layout.keyBytes(key, pack), pack
	v.at, v.quick, v.current = 0, 0, false
	if v.same != nil {
		next, err := v.layout.decodeKey(v.packKey)
		if err != nil {
			v.fail(err)
			return false
		}
		joins = v.begun && v.same(v.decoded, next)
		v.decoded = next
	}
	v.begun, v.open = true, joins
	return joins
}
