package gomr

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"iter"
	"slices"

	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/engine/sorter"
	"github.com/gomr-project/gomr/task"
)

// Values is one group's values. They can be read once, and a loop that stops
// early can be resumed. They end early if the attempt has failed.
type Values[K, V any] struct {
	layout *layout[K, V]
	env    *task.Env
	source sorter.Source
	same   func(a, b K) bool // nil if keys group when their bytes are equal
	read   *int64

	open    bool   // the group may have more values
	sortKey string // of the pack in hand, which may begin the next group
	packKey string // its key, for decodeKey
	pack    string // its values
	at      int    // of the first that is unread
	quick   int    // the layout's intSize, once one of them has been read
	decoded K      // its key, if same is set
	lastKey string // of the last value read, for decodeKey
	current bool   // decoded is that key, and may be handed out
	begun   bool
	drained bool
}

// Next returns the next value, or false after the last.
func (v *Values[K, V]) Next() (value V, ok bool) {
	if !v.More() {
		return value, false
	}
	raw := v.skip()
	if v.layout.mode == carried {
		_, raw = sorter.CutValue(raw)
	}
	v.atPack()
	v.quick = v.layout.intSize
	if v.layout.textValue {
		return alias.Cast[V](raw), true
	}
	value, err := v.layout.values.Decode(raw)
	if err != nil {
		v.fail(err)
	}
	return value, err == nil
}

// skip passes over the pack's next value, and returns its bytes.
func (v *Values[K, V]) skip() string {
	raw, rest := sorter.CutValue(v.pack[v.at:])
	v.at = len(v.pack) - len(rest)
	*v.read++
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
			switch at := v.at; { // integers are decoded here, in the caller's loop
			case v.quick == 4 && at < len(v.pack):
				value, v.at = alias.Cast[V](binary.BigEndian.Uint32([]byte(v.pack[at+1:at+5]))), at+5
				*v.read++
			case v.quick == 8 && at < len(v.pack):
				value, v.at = alias.Cast[V](binary.BigEndian.Uint64([]byte(v.pack[at+1:at+9]))), at+9
				*v.read++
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

// Pairs is All with each value's own key.
func (v *Values[K, V]) Pairs() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for {
			if value, ok := v.Next(); !ok || !yield(v.Key(), value) {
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

// Groups is a reducer's input: each key and its values, in order.
type Groups[K, V any] struct {
	values Values[K, V]

	// The rest is for reducers only, not combiners.
	attempt *attempt.Attempt
	merger  *sorter.Merger
	first   string // the current group's key, for decodeKey
	start   int64  // values read before it
	hotMin  int64  // a group must be larger to be among the hottest
}

func newGroups[K, V any](l *layout[K, V], env *task.Env, same func(a, b K) bool, read *int64) *Groups[K, V] {
	if same == nil && l.mode == compared {
		same = func(a, b K) bool { return l.compare(a, b) == 0 }
	}
	return &Groups[K, V]{values: Values[K, V]{layout: l, env: env, same: same, read: read}}
}

func (g *Groups[K, V]) reset(source sorter.Source) {
	v := &g.values
	v.source, v.pack, v.open, v.begun, v.drained = source, "", false, false, false
}

// Next skips what is left of the current group and returns the next, or false
// after the last.
func (g *Groups[K, V]) Next() (key K, values *Values[K, V], ok bool) {
	v := &g.values
	for v.More() {
		v.skip()
	}
	if !v.begun && !v.drained {
		v.load()
	}
	if a := g.attempt; a != nil {
		if size := *v.read - g.start; size > g.hotMin {
			g.noteHot(size)
		}
		if a.WantsProgress() {
			a.SetProgress(g.merger.Progress())
		}
		g.first, g.start = v.packKey, *v.read
		if !v.drained {
			a.Groups++
		}
	}
	if v.drained || v.env.Err() != nil {
		v.begun = false // there is no current key
		return key, nil, false
	}
	v.open = true
	v.atPack()
	key = v.Key()
	return key, v, v.open
}

// All yields the groups that have not been read.
func (g *Groups[K, V]) All() iter.Seq2[K, *Values[K, V]] {
	return func(yield func(K, *Values[K, V]) bool) {
		for {
			if key, values, ok := g.Next(); !ok || !yield(key, values) {
				return
			}
		}
	}
}

func (g *Groups[K, V]) noteHot(size int64) {
	const keep = 3
	hot := append(g.attempt.HotKeys, report.HotKey{Key: g.keyText(g.first), Records: size})
	slices.SortStableFunc(hot, func(a, b report.HotKey) int { return cmp.Compare(b.Records, a.Records) })
	if len(hot) >= keep {
		hot, g.hotMin = hot[:keep], hot[keep-1].Records
	}
	g.attempt.HotKeys = hot
}

// keyText prints a key for a message. The user's String method may be what is broken.
func (g *Groups[K, V]) keyText(encoded string) (text string) {
	_ = attempt.Guard(func() error {
		key, err := g.values.layout.decodeKey(encoded)
		text = report.Clip(string(g.values.layout.keys.AppendText(nil, key)), 200)
		return err
	})
	return text
}

// guard runs the code that reads g, and adds the current key to its failure.
func (g *Groups[K, V]) guard(f func() error) error {
	err := attempt.Guard(f)
	if err = cmp.Or(g.values.env.Err(), err); err == nil {
		return nil
	}
	return g.locate(err)
}

func (g *Groups[K, V]) locate(err error) error {
	if !g.values.begun && g.values.env.Err() == nil || g.values.lastKey == "" && !g.values.layout.textKey {
		return err
	}
	return &attempt.InputError{Input: fmt.Sprintf("key %q", g.keyText(g.values.lastKey)), Err: err}
}
