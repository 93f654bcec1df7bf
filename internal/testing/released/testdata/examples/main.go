// This program runs the last release's examples, which the test copies beside it.
package main

import (
	"context"
	"io"

	"old/examples/grep"
	"old/examples/inmapper"
	_ "old/examples/join"
	"old/examples/multifilewc"
	_ "old/examples/pi"
	"old/examples/secondarysort"
	_ "old/examples/terasort"
	"old/examples/urls"
	"old/examples/wordcount"
	_ "old/examples/wordstats"

	"github.com/gomr-project/gomr"
)

func main() {
	gomr.MainFunc(func(ctx context.Context, c *gomr.Client, args []string) error {
		for _, run := range []struct {
			name, in string
			job      *gomr.Def[gomr.Paths]
		}{
			{"wordcount", "text", wordcount.Job},
			{"multifilewc", "text", multifilewc.Job},
			{"inmapper", "text", inmapper.PerTask},
			{"secondarysort", "pairs", secondarysort.Job},
			{"urls", "urls", urls.Job},
		} {
			if _, err := run.job.Run(ctx, c, gomr.Paths{In: []string{run.in}, Out: args[0] + "/" + run.name}); err != nil {
				return err
			}
		}
		return grep.Run(ctx, c, []string{"text", args[0] + "/grep", `w\d`}, io.Discard)
	})
}
