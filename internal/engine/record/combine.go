package record

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/gomr-project/gomr/internal/engine/sorter"
)

// combiner returns the Shuffle's combiner in its general form.
func (s *Shuffle[K, V]) combiner() func(*Task[K, V], *Groups[K, V]) error {
	if s.Combine != nil {
		return s.Combine
	}
	return FoldGroups[K](s.Fold)
}

// FoldGroups returns the reducer that emits each key with its values folded.
func FoldGroups[K, V any](fold func(V, V) V) func(*Task[K, V], *Groups[K, V]) error {
	return func(t *Task[K, V], groups *Groups[K, V]) error {
		for key, values, ok := groups.Next(); ok; key, values, ok = groups.Next() {
			total, ok := values.Next()
			for value := range values.All() {
				total = fold(total, value)
			}
			if ok {
				t.Emit(key, total)
			}
		}
		return nil
	}
}

type combineFunc = func(in sorter.Source, emit func(key, value string)) error

// A combining is one call of a combiner. Its Emit may fill a buffer and so
// start another, which is why there can be several.
type combining[K, V any] struct {
	task   Task[K, V]
	groups *Groups[K, V]
	emit   func(key, value string)
	call   func() error
}

func newCombining[K, V any](a Edges, s *Shuffle[K, V]) *combining[K, V] {
	env, t := a.Env(), a.Tally()
	combine, out := s.combiner(), mustLayout(s)
	c := &combining[K, V]{groups: newGroups(mustLayout(s), env, nil, &t.CombineIn)}
	c.task = Task[K, V]{Env: env, emit: func(key K, value V) {
		k, v, _, err := out.encode(&key, &value)
		if err != nil {
			env.Fail(err)
			return
		}
		t.CombineOut.Add(1)
		c.emit(k, v)
	}}
	c.call = func() error { return combine(&c.task, c.groups) }
	return c
}

func newCombiner[K, V any](a Edges, s *Shuffle[K, V]) combineFunc {
	var stack []*combining[K, V]
	depth := 0
	return func(in sorter.Source, emit func(key, value string)) error {
		if depth == len(stack) {
			stack = append(stack, newCombining(a, s))
		}
		c := stack[depth]
		c.emit = emit
		c.groups.reset(in)
		depth++
		err := c.groups.Guard(c.call)
		depth--
		if err != nil {
			return fmt.Errorf("combiner: %w", err)
		}
		return nil
	}
}

// repeat returns a combiner that feeds combine its own output, n times in all.
func repeat(n int, combine combineFunc) combineFunc {
	if n == 1 {
		return combine
	}
	rest := repeat(n-1, combine)
	return func(in sorter.Source, emit func(key, value string)) error {
		var between packs
		err := combine(in, func(key, value string) {
			values := append(binary.AppendUvarint(nil, uint64(len(value))), value...)
			between = append(between, [2]string{strings.Clone(key), string(values)})
		})
		if err != nil {
			return err
		}
		return rest(&between, emit)
	}
}

// packs is a sorter.Source of keys and their values.
type packs [][2]string

func (p *packs) Next() (key, values string, ok bool) {
	if len(*p) == 0 {
		return "", "", false
	}
	first := (*p)[0]
	*p = (*p)[1:]
	return first[0], first[1], true
}
