// Package join joins inputs that are sorted and partitioned alike, as it reads
// them. The rest of the job, and of its arguments, is that of package sort.
package join

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/examples/sort"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/writable"
)

// Options is the parameters of [Job].
type Options struct {
	sort.Options
	Op string // inner, outer or override
}

// Job writes each key with a tuple of its values, one from each input.
var Job = gomr.Define("join", func(c *conf.Config, o Options) (*gomr.Job, error) {
	each, err := format.InputForClass(o.InFormat)
	if err != nil {
		return nil, err
	}
	switch o.Op {
	case "inner", "outer":
		return sort.NewJob(c, format.Untyped(format.Join[any, any]{Input: each, Outer: o.Op == "outer"}), o.Options)
	case "override":
		return sort.NewJob(c, format.Override[any, any]{Input: each}, o.Options)
	}
	return nil, fmt.Errorf("-joinOp is %q: use inner, outer or override", o.Op)
})

// Parse reads the arguments of Hadoop's Join.
func Parse(args []string) (o Options, err error) {
	o.Op = "inner"
	if i := slices.Index(args, "-joinOp"); i >= 0 && i+1 < len(args) {
		o.Op, args = args[i+1], slices.Concat(args[:i], args[i+2:])
	}
	o.Options, err = sort.ParseMany(args)
	o.Value = cmp.Or(o.Value, writable.ClassOf(writable.Tuple[any]{}))
	return o, err
}
