// Gomr-migrate translates the Java source of a MapReduce job into a Go module. It is
// a program of its own because its parser needs cgo; "gomr migrate" runs it.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/migrate"
	"github.com/gomr-project/gomr/internal/base/release"
)

// An exitStatus ends the program with nothing more to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

const (
	needsEdits exitStatus = 3
	orderOnly  exitStatus = 4
	differs    exitStatus = 5
)

type options struct {
	out, main      string
	report         bool
	jar, classPath string // for a proof
	launcherQueue  string
	jobArgs        []string
}

func main() {
	var o options
	cmd := &cobra.Command{
		Use:         "gomr-migrate SRC... -o DIR",
		Annotations: map[string]string{cobra.CommandDisplayNameAnnotation: "gomr migrate"},
		Long: `Translate a job's Java source, as files or folders, into a Go module with the
same command line.

The exit status is 0 if the translation is whole. It is 3 if places are marked
for editing: each is listed, and panics if it is reached.

With --prove, the Java and the port both run on your input, and their outputs
and counters are compared. Write {out} in the job's arguments for its output
folder: each run gets a scratch folder there. A port that DIR already holds is
proved as it stands. The status is 4 if only the order of a key's values makes a
difference, and 5 if the port differs.`,
		Example: `  gomr migrate src -o wordcount
  gomr migrate src --main org.example.Rank -o rank
  gomr migrate --report src
  gomr migrate src -o rank --prove rank.jar -- in {out}`,
		Args:          cobra.MinimumNArgs(1),
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 && o.jar != "" {
				args, o.jobArgs = args[:dash], args[dash:]
			}
			return o.run(cmd.Context(), cmd.OutOrStdout(), cmd.ErrOrStderr(), args)
		},
	}
	cmd.Flags().StringVarP(&o.out, "output", "o", "", "the new or empty `folder` to write the module in")
	cmd.Flags().StringVar(&o.main, "main", "", "the `class` (or its file) to start from, if several have a main method")
	cmd.Flags().BoolVar(&o.report, "report", false, "list the jobs and what stands in each one's way, and write nothing")
	cmd.Flags().StringVar(&o.jar, "prove", "", "run the job's `jar` and the port with the arguments after --, and compare")
	cmd.Flags().StringVar(&o.classPath, "classpath", "",
		"Hadoop's class `path`, for a proof without a cluster (default: what \"hadoop classpath\" prints)")
	cmd.Flags().StringVar(&o.launcherQueue, "launcher-queue", "",
		"the `queue` for the Java driver, if it blocks its own job in a proof on a cluster")
	err := cmd.Execute()
	if status, ok := errors.AsType[exitStatus](err); ok {
		os.Exit(int(status))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "gomr migrate:", err)
		os.Exit(1)
	}
}

func (o options) run(ctx context.Context, stdout, stderr io.Writer, sources []string) error {
	if o.report == (o.out != "") {
		return errors.New("give either -o DIR or --report")
	}
	if o.report && o.jar != "" || len(sources) == 0 {
		return errors.New("a proof needs the source and a folder: gomr migrate SRC -o DIR --prove JOB.jar -- ARGS")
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
	case o.report && o.main == "":
		report(stdout, tree, all, tree.Tools())
		return nil
	case len(all) == 0:
		return errors.New("no class has a main method; add the source of the job's driver")
	case len(mains) == 0:
		return fmt.Errorf("%s has no main method; these do:%s", o.main, list(all))
	case o.report:
		report(stdout, tree, mains, nil)
		return nil
	case len(mains) > 1:
		return fmt.Errorf("several classes have a main method; name one with --main:%s", list(mains))
	}
	_, err = os.Stat(filepath.Join(o.out, "go.mod"))
	if ported := err == nil; !ported || o.jar == "" {
		if err := o.translate(stderr, tree, mains[0]); err != nil || o.jar == "" {
			return err
		}
	}
	return o.prove(ctx, stdout, mains[0])
}

func (o options) translate(stderr io.Writer, tree *migrate.Tree, main migrate.Main) error {
	if entries, _ := os.ReadDir(o.out); len(entries) > 0 {
		return fmt.Errorf("%s is not empty; name a new folder, so that no edits are lost", o.out)
	}
	result := tree.Translate(main)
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
		fmt.Fprintf(stderr, "%s needs edits. Search %s for TODO(migrate).\n", main.Class, o.out)
		return needsEdits
	}
	fmt.Fprintf(stderr, "%s is translated whole. Build it with: go -C %s build\n", main.Class, o.out)
	return nil
}

func list(mains []migrate.Main) (text string) {
	for _, m := range mains {
		text += fmt.Sprintf("\n  %s (%s)", m.Class, m.File)
	}
	return text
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
	for name, text := range result.Files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(o.out, name)), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(o.out, name), text, 0o666); err != nil {
			return err
		}
	}
	return trimRequirements(o.out)
}

var requirement = regexp.MustCompile(`(?m)^\t(\S+) v\S+.*\n`)

// trimRequirements cuts go.mod down to the modules that the job imports. Only the Go tool can tell which those are, so
// without it, or without those modules at hand, the file keeps all of gomr's.
func trimRequirements(dir string) error {
	list := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}")
	list.Dir, list.Env = dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off", "GOTOOLCHAIN=local")
	out, err := list.Output()
	if err != nil {
		return nil
	}
	name := filepath.Join(dir, "go.mod")
	mod, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	imported := strings.Fields(string(out))
	mod = requirement.ReplaceAllFunc(mod, func(line []byte) []byte {
		path, version := strings.Fields(string(line))[0], strings.Fields(string(line))[1]
		if !slices.Contains(imported, path) {
			return nil
		}
		return fmt.Appendf(nil, "\t%s %s // indirect\n", path, version)
	})
	return os.WriteFile(name, mod, 0o666)
}
