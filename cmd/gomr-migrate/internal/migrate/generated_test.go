//go:build cgo

package migrate

import (
	"cmp"
	"crypto/sha256"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/java"
)

var (
	firstSeed = flag.Int("seed", 0, "the first seed of the generated jobs and programs")
	seedCount = flag.Int("jobs", 200, "how many jobs, and how many programs, to generate")
	keepIn    = flag.String("keep", "", "a folder for the source of generated programs that differ or are marked")
	cacheIn   = flag.String("cache", "", "a folder that keeps Hadoop's output for generated jobs from run to run")
)

// batchSize is how many generated classes share a JVM and a Go binary.
const batchSize = 1000

// A generated is the classes of some seeds that translate whole.
type generated struct {
	names    []string
	sources  map[string]string
	programs batch
	dir      string // a copy of testdata/generated
}

// inBatches translates what each seed makes of a symbol of the grammar, and has those that are whole compared.
func inBatches(t *testing.T, symbol string, compare func(*testing.T, generated)) {
	testenv.Java(t)
	testenv.Need(t, "go")
	t.Parallel()
	g, end := readGrammar("testdata/jobs.grammar"), *firstSeed+*seedCount
	for from := *firstSeed; from < end; from += batchSize {
		to := min(from+batchSize, end)
		t.Run(fmt.Sprintf("%d-%d", from, to-1), func(t *testing.T) { compare(t, generate(t, g, symbol, from, to)) })
	}
}

func generate(t *testing.T, g grammar, symbol string, from, to int) generated {
	whole := generated{sources: map[string]string{}, programs: batch{}, dir: t.TempDir()}
	java.Check(os.CopyFS(whole.dir, os.DirFS("testdata/generated")))
	// These hide the jars' files, which Hadoop would seek, parse and write several times for each job. Its code has the
	// defaults that the local runner needs.
	for name := range strings.FieldsSeq("core-default hdfs-default hdfs-rbf-default mapred-default yarn-default " +
		"hdfs-site hdfs-rbf-site yarn-site") {
		writeTree(whole.dir, map[string]string{name + ".xml": "<configuration/>"})
	}
	marks := map[string]int{}
	for seed := from; seed < to; seed++ {
		name := fmt.Sprint(strings.ToUpper(symbol[:1]), symbol[1:], seed)
		source := g.class(symbol, seed, name)
		if *recordJobs {
			whole.names, whole.sources[name] = append(whole.names, name), source
			continue
		}
		r := translateSource(name, source)
		for _, o := range r.Obstacles {
			marks[o.Hint]++
			keep(name, source)
			if strings.Contains(o.Hint, "translator") || strings.Contains(o.Hint, "that compiles") {
				t.Errorf("%v", o)
			}
		}
		if r.Obstacles == nil {
			whole.names = append(whole.names, name)
			whole.programs[name], whole.sources[name] = r.Files, source
		}
	}
	for _, hint := range slices.Sorted(maps.Keys(marks)) {
		t.Logf("%d times: %s", marks[hint], hint)
	}
	t.Logf("%d of %d are whole", len(whole.names), to-from)
	if len(whole.names) < (to-from)*8/10 {
		t.Error("too many are marked")
	}
	return whole
}

// runJava compiles some of the classes, and runs a class of testdata/generated beside them.
func (g generated) runJava(t *testing.T, names []string, command ...string) {
	for _, name := range names {
		writeTree(g.dir, map[string]string{name + ".java": g.sources[name]})
	}
	// The options save time. Strings are then joined as for Java 8, with no code to generate as the job runs.
	jars := java.Must(filepath.Glob(filepath.Join(testenv.Jars(t), "hadoop-[acm]*")))
	separator := string(os.PathListSeparator)
	classes := compileJava(t, g.dir, "-g:none", "-XDstringConcat=inline", "-cp", strings.Join(jars, separator))
	options := []string{
		"-Xms512m", "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote", "-XX:ActiveProcessorCount=1",
		"-Djava.util.concurrent.ForkJoinPool.common.parallelism=0",
	}
	runCommand(t, g.dir, hadoopCommand(t, classes+separator+g.dir, append(options, command...)...)...)
}

// build returns the program of the translations. Their Java may test a thing twice, which is no fault of theirs.
func (g generated) build(t *testing.T) string { return g.programs.build(t, "-bools=false") }

// each runs a test for each class, and keeps the source of those that fail.
func (g generated) each(t *testing.T, test func(t *testing.T, name string)) {
	for _, name := range g.names {
		if !t.Run(name, func(t *testing.T) { test(t, name) }) {
			keep(name, g.sources[name])
		}
	}
}

// TestGeneratedJobs combines Java's idioms at random into jobs. Each must give Hadoop's output, or be marked.
// With -record, it only fills the cache.
func TestGeneratedJobs(t *testing.T) {
	inBatches(t, "job", func(t *testing.T, g generated) {
		wanted := g.hadoopOutputs(t)
		if *recordJobs {
			return
		}
		// A file beside Hadoop's output says that the very same Go has agreed with it, on the very same gomr.
		gomr, agreed := buildIDs(t), map[string]string{}
		g.names = slices.DeleteFunc(g.names, func(name string) bool {
			agreed[name] = fmt.Sprintf("%s-%x", wanted[name], sha256.Sum256(fmt.Appendf(gomr, "%s", g.programs[name])))
			_, err := os.Stat(agreed[name])
			return err == nil
		})
		maps.DeleteFunc(g.programs, func(name string, _ map[string][]byte) bool { return !slices.Contains(g.names, name) })
		t.Logf("%d have agreed before", len(agreed)-len(g.names))
		program := g.build(t)
		g.each(t, func(t *testing.T, name string) {
			runCommand(t, g.dir, "env", "HADOOP_CONF_DIR=gomr", "GOMAXPROCS=1", "GOGC=off", program, name, "in", "go/"+name)
			compareTrees(t, readTree(filepath.Join(g.dir, "go", name)), readTree(wanted[name]))
			if !t.Failed() {
				java.Check(os.WriteFile(agreed[name], nil, 0o666))
			}
		})
	})
}

// buildIDs returns what changes with any code that the generated jobs import.
func buildIDs(t *testing.T) []byte {
	list := exec.Command("go", "list", "-deps", "-export", "-f", "{{.BuildID}}", "./java/hadoop")
	list.Dir = testenv.Root()
	ids, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	return ids
}

// hadoopOutputs returns the folder of Hadoop's output for each job. It runs those that the cache lacks.
func (g generated) hadoopOutputs(t *testing.T) map[string]string {
	cache := java.Must(filepath.Abs(cmp.Or(*cacheIn, t.TempDir())))
	input := readTree(filepath.Join(g.dir, "in"))
	outputs := map[string]string{}
	var missing, args []string
	for _, name := range g.names {
		key := sha256.Sum256(fmt.Append(nil, input, g.sources[name]))
		outputs[name] = filepath.Join(cache, fmt.Sprintf("%x", key))
		if _, err := os.Stat(filepath.Join(outputs[name], "_SUCCESS")); err != nil {
			java.Check(os.RemoveAll(outputs[name]))
			missing = append(missing, name)
			args = append(args, name, outputs[name])
		}
	}
	if missing != nil {
		g.runJava(t, missing, append([]string{"-Dhadoop.tmp.dir=" + t.TempDir(), "RunJobs"}, args...)...)
	}
	return outputs
}

// TestGeneratedPrograms has the same idioms where no catch is around them. For each line of the input, a program must
// print what Java prints, or fail if Java does.
func TestGeneratedPrograms(t *testing.T) {
	inBatches(t, "program", func(t *testing.T, g generated) {
		g.runJava(t, g.names, append([]string{"RunPrograms"}, g.names...)...)
		program := g.build(t)
		wanted := readTree(filepath.Join(g.dir, "java"))
		lines := readTree(filepath.Join(g.dir, "in"))["lines.txt"]
		g.each(t, func(t *testing.T, name string) {
			got := ""
			for line := range strings.Lines(lines) {
				got += printed(program, name, strings.TrimSuffix(line, "\n"))
			}
			compareTrees(t, map[string]string{name: got}, map[string]string{name: wanted[name]})
		})
	})
}

// printed returns what a command prints, and a last line if it fails.
func printed(command ...string) string {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = testEnvironment()
	out, err := cmd.Output()
	if err != nil {
		return string(out) + "failed\n"
	}
	return string(out)
}

func keep(name, source string) {
	if *keepIn != "" {
		writeTree(*keepIn, map[string]string{name + ".java": source})
	}
}
