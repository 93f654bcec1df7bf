package jobtest

import (
	"fmt"
	"strings"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/writable"
)

// A Load is records that strain a task's memory.
type Load struct {
	Records, Keys int64
	ValueSize     int // of a text value; 0 for the number 1, which is folded if Fold is set
	Fold          bool
	Out           string
}

// Large sorts a Load. It counts the keys and values that come back in order, in
// the counters of group "large".
var Large = gomr.Define("large", func(_ *conf.Config, l Load) (*gomr.Job, error) {
	if l.ValueSize > 0 {
		text := strings.Repeat("x", l.ValueSize)
		return large(l, text, nil, func(v string) int64 { return int64(len(v) / l.ValueSize) }), nil
	}
	fold := add
	if !l.Fold {
		fold = nil
	}
	return large(l, 1, fold, func(n int64) int64 { return n }), nil
})

func large[V any](l Load, value V, fold func(V, V) V, weigh func(V) int64) *gomr.Job {
	m := gomr.Map(counting{l.Records, 2}, func(t *gomr.Task[int64, V], n int64, _ writable.Null) error {
		t.Emit(n%l.Keys*0x1e3779b97f4a7c15, value) // odd, so no two keys meet
		return nil
	})
	r := gomr.ReduceTask(func(t *numbers, groups *gomr.Groups[int64, V]) error {
		keys, values, last := t.Counter("large", "keys"), t.Counter("large", "values"), int64(0)
		for key, group := range groups.All() {
			keys.Add(1)
			if keys.Value() > 1 && key <= last {
				return fmt.Errorf("key %d follows %d", key, last)
			}
			var n int64
			for v := range group.All() {
				n += weigh(v)
			}
			values.Add(n)
			last = key
		}
		return nil
	}, nil)
	r.Fold = fold
	return gomr.NewJob(m, r, l.Out)
}
