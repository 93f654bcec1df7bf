// Jobs holds the benchmark's jobs that are not among gomr's examples, written as
// plainly as a user would write them. Each has its twin in ../java.
//
//	jobs [generic options] NAME IN... OUT
package main

import (
	"context"

	"github.com/gomr-project/gomr"
)

var jobs = map[string]*gomr.Def[gomr.Paths]{
	"combine": withCombiner, "plain": withoutCombiner, "join": join, "bursts": bursts,
	"pack": pack, "resort": resort, "sleep": slowCount,
}

func main() {
	gomr.MainFunc(func(ctx context.Context, c *gomr.Client, args []string) error {
		if len(args) < 3 || jobs[args[0]] == nil {
			return gomr.UsageError("<name> <in>... <out>")
		}
		job, in, out := jobs[args[0]], args[1:len(args)-1], args[len(args)-1]
		_, err := job.Run(ctx, c, gomr.Paths{In: in, Out: out})
		return err
	})
}
