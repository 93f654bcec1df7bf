package flow

import (
	"errors"
	"fmt"

	"github.com/gomr-project/gomr/flow/internal/dag"
	"github.com/gomr-project/gomr/task"
)

// Iterate applies step to d, and to what comes of that, until done accepts a round's
// counters or there have been most rounds. A nil done accepts none.
//
// step is called once, to build the graph of a round. It may use collections from
// outside the loop, which are computed and shuffled only once. done runs in the
// master, and may depend on nothing but the counters.
func (d Data[K, V]) Iterate(most int, done func(task.Counters) bool, step func(Data[K, V]) Data[K, V]) Data[K, V] {
	in, f := d.use(), d.flow
	switch {
	case f.loop != nil:
		f.refuse(errors.New("a loop cannot be inside another"))
		return d
	case most < 1:
		f.refuse(fmt.Errorf("a loop has at least one round, not %d", most))
	}
	loop := &dag.Loop{Most: most, Done: done}
	f.loop = loop
	last := add[K, V](f, dag.Node{Kind: dag.Round}, op[K, V]{}, in)
	result := step(last).Union() // which is in the loop, even if step returns a collection from outside
	f.loop = nil
	return add[K, V](f, dag.Node{Kind: dag.Exit, Loop: loop}, op[K, V]{}, result.use())
}

// Until is for [Data.Iterate]. It accepts a round that leaves a counter at zero.
func Until(group, name string) func(task.Counters) bool {
	return func(c task.Counters) bool { return c.Get(group, name) == 0 }
}
