//go:build cgo

package migrate

import (
	"archive/zip"
	"encoding/json"
	"flag"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/base/release"
	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/java"
)

var recordJobs = flag.Bool("record", false, "run the jobs in testdata with Hadoop, and keep their output")

// A testJob is a folder of testdata/jobs: src/, in/, job.json, and in want/ the files
// that Hadoop's local runner wrote for it. "go test -run TestJobs -record" renews those.
type testJob struct {
	Main       string
	Args       []string
	NeedsEdits string `json:"needs_edits"`
	Cluster    bool   // the local runner cannot give want/
}

func testEnvironment() []string {
	return append(os.Environ(), "TZ=UTC", "LC_ALL=C.UTF-8", "HADOOP_CONF_DIR=", "GOWORK=off", "GOFLAGS=-mod=mod")
}

func runCommand(t *testing.T, dir string, args ...string) {
	t.Helper()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, testEnvironment()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", args[0], err, out[max(0, len(out)-2000):])
	}
}

func readTree(dir string) map[string]string {
	files := map[string]string{}
	java.Check(fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && !strings.HasSuffix(name, ".crc") && !strings.HasPrefix(name, "in/") {
			files[name] = string(java.Must(os.ReadFile(filepath.Join(dir, name))))
		}
		return err
	}))
	return files
}

func writeTree[T string | []byte](dir string, files map[string]T) {
	for name, text := range files {
		java.Check(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		java.Check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
}

// runJob runs a command beside a copy of a folder of inputs, and returns what it wrote.
func runJob(t *testing.T, in string, command ...string) map[string]string {
	t.Helper()
	work := t.TempDir()
	java.Check(os.CopyFS(filepath.Join(work, "in"), os.DirFS(in)))
	runCommand(t, work, command...)
	return readTree(work)
}

// build vets and builds a translation, and returns the program.
func build(t *testing.T, files map[string][]byte) string {
	t.Helper()
	dir := t.TempDir()
	writeTree(dir, files)
	mod := string(java.Must(os.ReadFile(filepath.Join(testenv.Root(), "go.mod"))))
	writeTree(dir, map[string]string{
		"go.mod": strings.Replace(mod, release.Module, "job", 1) + "require " + release.Module + " v0.0.0\nreplace " +
			release.Module +
			" => " + testenv.Root() + "\n",
		"go.sum": string(java.Must(os.ReadFile(filepath.Join(testenv.Root(), "go.sum")))),
	})
	runCommand(t, dir, "go", "vet", "./...")
	runCommand(t, dir, "go", "build", "-ldflags=-s -w", "-o", "job")
	return filepath.Join(dir, "job")
}

func compareTrees(t *testing.T, got, want map[string]string) {
	t.Helper()
	if a, b := slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)); !slices.Equal(a, b) {
		t.Fatalf("got %q, want %q", a, b)
	}
	for name := range want {
		a, b := strings.Split(got[name]+"\nEND", "\n"), strings.Split(want[name]+"\nEND", "\n")
		for i := range min(len(a), len(b)) {
			if a[i] != b[i] {
				t.Errorf("%s:%d\n got  %q\n want %q", name, i+1, a[i], b[i])
			}
		}
	}
}

func hadoopCommand(t *testing.T, classes string, args ...string) []string {
	return append([]string{
		"java",
		"-XX:TieredStopAtLevel=1",
		"-cp",
		classes + string(os.PathListSeparator) + filepath.Join(testenv.Jars(t), "*"),
	}, args...)
}

// compileJava compiles the sources in a folder, and returns the folder of the classes.
func compileJava(t *testing.T, dir string) string {
	classes := t.TempDir()
	sources := slices.DeleteFunc(slices.Collect(maps.Keys(readTree(dir))), func(name string) bool {
		return filepath.Ext(name) != ".java"
	})
	runCommand(t, dir, append([]string{
		"javac", "-nowarn", "-proc:none", "-d", classes, "-cp", filepath.Join(testenv.Jars(t), "*"),
	}, sources...)...)
	return classes
}

func TestJobs(t *testing.T) {
	testenv.Need(t, "go")
	for _, path := range java.Must(filepath.Glob("testdata/jobs/*/job.json")) {
		dir := filepath.Dir(path)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			var job testJob
			java.Check(json.Unmarshal(java.Must(os.ReadFile(path)), &job))
			in, want := filepath.Join(dir, "in"), filepath.Join(dir, "want")
			if *recordJobs && job.NeedsEdits == "" && !job.Cluster {
				classes := compileJava(t, filepath.Join(dir, "src"))
				java.Check(os.RemoveAll(want))
				writeTree(want, runJob(t, in, append(hadoopCommand(t, classes, job.Main), job.Args...)...))
			}
			tree := java.Must(Load(filepath.Join(dir, "src")))
			r := tree.Translate(tree.Mains()[0])
			if len(r.Obstacles) > 0 != (job.NeedsEdits != "") {
				t.Fatalf("obstacles: %v; expected: %q", r.Obstacles, job.NeedsEdits)
			}
			program := build(t, r.Files)
			if job.NeedsEdits == "" { // a partial translation must build too
				compareTrees(t, runJob(t, in, append([]string{program}, job.Args...)...), readTree(want))
			}
		})
	}
}

func TestHadoopExamples(t *testing.T) {
	testenv.Java(t)
	testenv.Need(t, "mvn")
	dir := t.TempDir()
	runCommand(t, dir, "mvn", "-q", "-B", "dependency:copy", "-DoutputDirectory=.",
		"-Dartifact=org.apache.hadoop:hadoop-mapreduce-examples:3.4.2:jar:sources")
	jar := java.Must(zip.OpenReader(java.Must(filepath.Glob(filepath.Join(dir, "*.jar")))[0]))
	defer jar.Close()
	java.Check(os.CopyFS(filepath.Join(dir, "src"), java.Must(fs.Sub(jar, "org"))))
	writeTree(filepath.Join(dir, "in"), map[string]string{
		"a": "3 20\n-7 5 1000\n3 -2\n\n41\n",
		"b": "3 20 é😀\n12 0 twelve\n",
	})
	tree := java.Must(Load(filepath.Join(dir, "src")))
	for _, name := range []string{"WordCount", "WordMean", "WordMedian", "WordStandardDeviation", "SecondarySort"} {
		t.Run(name, func(t *testing.T) {
			class := "org.apache.hadoop.examples." + name
			r := tree.Translate(tree.Mains()[slices.IndexFunc(tree.Mains(), func(m Main) bool { return m.Class == class })])
			if r.Obstacles != nil {
				t.Fatal(r.Obstacles)
			}
			// Three of them print their result.
			run := func(command ...string) map[string]string {
				const script = `"$@" in out >log && { grep '^The ' log >result; rm log; }`
				return runJob(t, filepath.Join(dir, "in"), append([]string{"sh", "-c", script, "sh"}, command...)...)
			}
			compareTrees(t, run(build(t, r.Files)), run(hadoopCommand(t, dir, class)...))
		})
	}
}

func TestBadSyntax(t *testing.T) {
	dir := t.TempDir()
	writeTree(dir, map[string]string{"M.java": "class M { public static void main(String[] args) {\nint x = ;\n} }"})
	tree := java.Must(Load(dir))
	found := tree.Translate(tree.Mains()[0]).Obstacles
	if !slices.ContainsFunc(found, func(f Finding) bool {
		return f.Line == 2 && strings.Contains(f.Hint, "not valid Java")
	}) {
		t.Errorf("got %v", found)
	}
}

// FuzzTranslate checks that no source makes the translator panic or hang.
func FuzzTranslate(f *testing.F) {
	for _, seed := range []string{
		"class M extends M {",
		"class M<T extends T> { M<M<T>> m = new M<>();",
		"enum M { A; int x = x;",
	} {
		f.Add(seed + " static void main(String[] a) { new M().m.m.m.toString(); for (;;) break x; } }")
	}
	f.Fuzz(func(t *testing.T, source string) {
		dir := t.TempDir()
		writeTree(dir, map[string]string{"M.java": source})
		if tree, err := Load(dir); err == nil && len(tree.Mains()) > 0 {
			tree.Translate(tree.Mains()[0])
		}
	})
}

// TestReleasedPrograms runs what the first release's translator wrote for some of the jobs.
func TestReleasedPrograms(t *testing.T) {
	testenv.Need(t, "go")
	for _, program := range java.Must(os.ReadDir("testdata/released")) {
		t.Run(program.Name(), func(t *testing.T) {
			t.Parallel()
			files := map[string][]byte{}
			for name, text := range readTree(filepath.Join("testdata/released", program.Name())) {
				files[strings.TrimSuffix(name, ".txt")] = []byte(text)
			}
			dir := filepath.Join("testdata/jobs", program.Name())
			var job testJob
			java.Check(json.Unmarshal(java.Must(os.ReadFile(filepath.Join(dir, "job.json"))), &job))
			got := runJob(t, filepath.Join(dir, "in"), append([]string{build(t, files)}, job.Args...)...)
			compareTrees(t, got, readTree(filepath.Join(dir, "want")))
		})
	}
}
