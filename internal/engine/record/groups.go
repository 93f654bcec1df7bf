package record

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gomr-project/gomr/internal/engine/failure"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/engine/sorter"
	"github.com/gomr-project/gomr/internal/engine/tally"
	"github.com/gomr-project/gomr/task"
)

// Groups is a reducer's input: each key and its values, in order.
type Groups[K, V any] struct {
	values Values[K, V]

	// The rest is for reducers only, not combiners.
	tally  *tally.Tally
	merger *sorter.Merger
	first  string // the current group's key, for decodeKey
	start  int64  // values read before it
	hotMin int64  // a group must be larger to be among the hottest
}

func newGroups[K, V any](l *layout[K, V], env *task.Env, same func(a, b K) bool, read *tally.Counter) *Groups[K, V] {
	if same == nil && l.mode == compared {
		same = func(a, b K) bool { return l.compare(a, b) == 0 }
	}
	if l.order != nil {
		same = func(a, b K) bool { return l.keys.Compare(a, b) == 0 }
	}
	return &Groups[K, V]{values: Values[K, V]{layout: l, env: env, same: same, read: read}}
}

// NewGroups returns the groups of one partition of one of a stage's inputs.
func NewGroups[K, V any](a Edges, s *Shuffle[K, V], input, part int) (*Groups[K, V], error) {
	env, t := a.Env(), a.Tally()
	merger, err := a.Merge(input, part, mustLayout(s).byteOrder(env.Fail))
	if err != nil {
		return nil, err
	}
	g := newGroups(mustLayout(s), env, s.SameGroup, &t.ReduceIn)
	g.tally, g.merger, g.start = t, merger, t.ReduceIn.Value()
	g.reset(merger)
	return g, nil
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
	if t := g.tally; t != nil {
		if size := v.read.Value() - g.start; size > g.hotMin {
			g.noteHot(size)
		}
		if t.Progress.Due() {
			t.Progress.Set(g.merger.Progress())
		}
		g.first, g.start = v.packKey, v.read.Value()
		if !v.drained {
			t.Groups.Add(1)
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

func (g *Groups[K, V]) noteHot(size int64) {
	const keep = 3
	hot := append(g.tally.HotKeys, report.HotKey{Key: g.keyText(g.first), Records: size})
	slices.SortStableFunc(hot, func(a, b report.HotKey) int { return cmp.Compare(b.Records, a.Records) })
	if len(hot) >= keep {
		hot, g.hotMin = hot[:keep], hot[keep-1].Records
	}
	g.tally.HotKeys = hot
}

// keyText prints a key for a message. The user's String method may be what is broken.
func (g *Groups[K, V]) keyText(encoded string) (text string) {
	_ = failure.Guard(func() error {
		key, err := g.values.layout.decodeKey(encoded)
		text = report.Clip(string(g.values.layout.keys.AppendText(nil, key)), 200)
		return err
	})
	return text
}

// Guard runs the code that reads g, and adds the current key to its failure.
func (g *Groups[K, V]) Guard(f func() error) error {
	err := failure.Guard(f)
	if err = cmp.Or(g.values.env.Err(), err); err == nil {
		return nil
	}
	return g.locate(err)
}

func (g *Groups[K, V]) locate(err error) error {
	if !g.values.begun && g.values.env.Err() == nil || g.values.lastKey == "" && !g.values.layout.textKey {
		return err
	}
	if _, located := errors.AsType[*failure.InputError](err); located {
		return err
	}
	return &failure.InputError{Input: fmt.Sprintf("key %q", g.keyText(g.values.lastKey)), Err: err}
}

// Err returns the error that ended a reducer's groups early, if its input is damaged.
func (g *Groups[K, V]) Err() error { return g.merger.Err() }
