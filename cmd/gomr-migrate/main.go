// Gomr-migrate translates the Java source of a MapReduce job into a Go module. It is
// a program of its own because its parser needs cgo; "gomr migrate" runs it.
package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/migrate"
	"github.com/gomr-project/gomr/internal/base/release"
)

var errNeedsEdits = errors.New("needs edits")

type options struct {
	out, main string
	report    bool
}

func main() {
	var o options
	cmd := &cobra.Command{
		Use:         "gomr-migrate SRC... -o DIR",
		Annotations: map[string]string{cobra.CommandDisplayNameAnnotation: "gomr migrate"},
		Long: `Translate a job's Java source, as files or folders, into a Go module with the
same command line.

The exit status is 0 if the translation is whole. It is 3 if places are marked
for editing: each is listed, and panics if it is reached.`,
		Example: `  gomr migrate src -o wordcount
  gomr migrate src --main org.example.Rank -o rank
  gomr migrate --report src`,
		Args:          cobra.MinimumNArgs(1),
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(cmd *cobra.Command, args []string) error {
			return o.run(cmd.OutOrStdout(), cmd.ErrOrStderr(), args)
		},
	}
	cmd.Flags().StringVarP(&o.out, "output", "o", "", "the new or empty `folder` to write the module in")
	cmd.Flags().StringVar(&o.main, "main", "", "the `class` (or its file) to start from, if several have a main method")
	cmd.Flags().BoolVar(&o.report, "report", false, "list the jobs and what stands in each one's way, and write nothing")
	if err := cmd.Execute(); errors.Is(err, errNeedsEdits) {
		os.Exit(3)
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "gomr migrate:", err)
		os.Exit(1)
	}
}

func (o options) run(stdout, stderr io.Writer, sources []string) error {
	if o.report == (o.out != "") {
		return errors.New("give either -o DIR or --report")
	}
	tree, err := migrate.Load(sources...)
	if err != nil {
		return err
	}
	all := tree.Mains()
	mains := slices.DeleteFunc(slices.Clone(all), func(m migrate.Main) bool {
		class := "." + strings.ReplaceAll(m.Class, "$", ".")
		named := strings.HasSuffix(class, "."+strings.ReplaceAll(o.main, "$", ".")) ||
			strings.HasSuffix("/"+m.File, "/"+filepath.ToSlash(o.main))
		return o.main != "" && !named
	})
	switch {
	case len(all) == 0:
		return errors.New("no class has a main method; add the source of the job's driver")
	case len(mains) == 0:
		return fmt.Errorf("%s has no main method; these do:%s", o.main, list(all))
	case o.report:
		report(stdout, tree, mains)
		return nil
	case len(mains) > 1:
		return fmt.Errorf("several classes have a main method; name one with --main:%s", list(mains))
	}
	if entries, _ := os.ReadDir(o.out); len(entries) > 0 {
		return fmt.Errorf("%s is not empty; name a new folder, so that no edits are lost", o.out)
	}
	result := tree.Translate(mains[0])
	if err := o.write(stderr, result); err != nil {
		return err
	}
	for _, note := range result.Notes {
		fmt.Fprintln(stderr, "note:", note)
	}
	for _, obstacle := range result.Obstacles {
		fmt.Fprintln(stderr, obstacle)
	}
	if len(result.Obstacles) > 0 {
		fmt.Fprintf(stderr, "%s needs edits. Search %s for TODO(migrate).\n", mains[0].Class, o.out)
		return errNeedsEdits
	}
	fmt.Fprintf(stderr, "%s is translated whole. Build it with: go -C %s build\n", mains[0].Class, o.out)
	return nil
}

func list(mains []migrate.Main) (text string) {
	for _, m := range mains {
		text += fmt.Sprintf("\n  %s (%s)", m.Class, m.File)
	}
	return text
}

func report(w io.Writer, tree *migrate.Tree, mains []migrate.Main) {
	jobs, whole := 0, 0
	for _, m := range mains {
		result, verdict := tree.Translate(m), "needs edits"
		if !result.Submits {
			fmt.Fprintf(w, "%-12s%s (%s)\n", "no job", m.Class, m.File)
			continue
		}
		jobs++
		if len(result.Obstacles) == 0 {
			whole, verdict = whole+1, "whole"
		}
		fmt.Fprintf(w, "%-12s%s (%s)\n", verdict, m.Class, m.File)
		for _, obstacle := range result.Obstacles {
			fmt.Fprintln(w, "   ", obstacle)
		}
	}
	fmt.Fprintf(w, "%d of %d jobs translate whole\n", whole, jobs)
}

func (o options) write(stderr io.Writer, result *migrate.Result) error {
	module, err := release.ModuleFiles(o.out)
	if err != nil { // the translation is worth having all the same
		fmt.Fprintf(stderr, "note: %v, or add to go.mod: replace %s => CLONE\n", err, release.Module)
		module = map[string][]byte{
			"go.mod": []byte("module example.com/job\n\ngo 1.26.0\n\nrequire " + release.Module + " v0.0.0\n"),
		}
	}
	maps.Copy(result.Files, module)
	if err := os.MkdirAll(o.out, 0o777); err != nil {
		return err
	}
	for name, text := range result.Files {
		if err := os.WriteFile(filepath.Join(o.out, name), text, 0o666); err != nil {
			return err
		}
	}
	return nil
}
