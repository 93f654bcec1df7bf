package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/migrate"
)

// report lists the jobs that some main methods submit, and those of the tools that none of them runs.
func report(w io.Writer, tree *migrate.Tree, mains, tools []migrate.Main) {
	line := func(verdict string, m migrate.Main) { fmt.Fprintf(w, "%-12s%s (%s)\n", verdict, m.Class, m.File) }
	jobs, whole := 0, 0
	for _, m := range mains {
		result := tree.Translate(m)
		switch {
		case result.Drivers == nil:
			line("no job", m)
			continue
		case len(result.Obstacles) == 0:
			line("whole", m)
			whole++
		default:
			line("needs edits", m)
		}
		jobs++
		for _, obstacle := range result.Obstacles {
			fmt.Fprintln(w, "   ", obstacle)
		}
		tools = slices.DeleteFunc(tools, func(tool migrate.Main) bool { return slices.Contains(result.Drivers, tool.Class) })
	}
	for _, tool := range tools {
		line("no main", tool)
		fmt.Fprintln(w, "    add a main method that passes this class to ToolRunner.run")
	}
	fmt.Fprintf(w, "%d of %d jobs translate whole\n", whole, jobs+len(tools))
}
