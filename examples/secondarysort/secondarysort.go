// Package secondarysort groups pairs of numbers by the first, and orders each
// group by the second. It shows how to have the shuffle sort a reducer's values:
// put them in the key, and partition and group by the rest of it.
package secondarysort

import (
	"strconv"
	"strings"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/java"
)

// A pair sorts field by field, as any plain struct does.
type pair struct{ First, Second int32 }

// Job reads lines of two numbers. A missing second number is 0.
var Job = gomr.Define("secondary sort", func(_ *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	reduce := gomr.Reduce(list, nil)
	reduce.SameGroup = func(a, b pair) bool { return a.First == b.First }
	reduce.Partition = func(key pair, _ int32, n int) int {
		hash := int64(key.First * 127)
		return int(max(hash, -hash) % int64(n))
	}
	return gomr.NewJob(gomr.Map(format.Text{}, parse, p.In...), reduce, p.Out), nil
})

func parse(t *gomr.Task[pair, int32], _ int64, line string) (err error) {
	var numbers [2]int32
	n := 0
	for word := range gomr.Fields(line) {
		if numbers[n], err = java.ParseInt(word); err != nil {
			return err
		}
		n++
		if n == len(numbers) {
			break
		}
	}
	if n > 0 {
		t.Emit(pair{numbers[0], numbers[1]}, numbers[1])
	}
	return nil
}

var rule = strings.Repeat("-", 48)

// list's values are pointers because text output leaves a nil out, with its tab.
func list(t *gomr.Task[string, *int32], key pair, seconds *gomr.Values[pair, int32]) error {
	t.Emit(rule, nil)
	first, second := strconv.Itoa(int(key.First)), new(int32)
	for *second = range seconds.All() {
		t.Emit(first, second)
	}
	return nil
}
