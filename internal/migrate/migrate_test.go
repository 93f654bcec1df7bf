//go:build cgo

package migrate

import (
	"archive/zip"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/testenv"
	"github.com/gomr-project/gomr/java"
)

// A testJob is a folder of testdata/jobs: src/, in/, job.json, and in want/ the files
// that Hadoop's local runner wrote for it. "go test -run TestJobs -record" renews those.
type testJob struct {
	Main       string
	Args       []string
	NeedsEdits string `json:"needs_edits"`
	Cluster    bool   // the local runner cannot give want/
}

func runCommand(t *testing.T, dir string, args ...string) {
	t.Helper()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "TZ=UTC", "LC_ALL=C.UTF-8", "HADOOP_CONF_DIR=", "GOWORK=off", "GOFLAGS=-mod=mod")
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
func build(t *testing.T, r *Result) string {
	t.Helper()
	dir := t.TempDir()
	writeTree(dir, r.Files)
	mod := string(java.Must(os.ReadFile(filepath.Join(testenv.Root(), "go.mod"))))
	writeTree(dir, map[string]string{
		"go.mod": strings.Replace(mod, modulePath, "job", 1) + "require " + modulePath + " v0.0.0\nreplace " + modulePath + " => " + testenv.Root() + "\n",
		"go.sum": string(java.Must(os.ReadFile(filepath.Join(testenv.Root(), "go.sum")))),
	})
	runCommand(t, dir, "go", "vet")
	runCommand(t, dir, "go", "build", "-ldflags=-s -w", "-o", "job")
	return filepath.Join(dir, "job")
}

func compareTrees(t *testing.T, got, want map[string]string) {
	t.Helper()
	if a, b := slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)); !slices.Equal(a, b) {
		t.Fatalf("wrote %q, want %q", a, b)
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

func hadoopCommand(t *testing.T, classes, main string) []string {
	return []string{"java", "-cp", classes + string(os.PathListSeparator) + filepath.Join(testenv.Jars(t), "*"), main}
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
				classes := t.TempDir()
				runCommand(t, filepath.Join(dir, "src"), append([]string{"javac", "-nowarn", "-d", classes, "-cp", filepath.Join(testenv.Jars(t), "*")},
					slices.Collect(maps.Keys(readTree(filepath.Join(dir, "src"))))...)...)
				java.Check(os.RemoveAll(want))
				writeTree(want, runJob(t, in, append(hadoopCommand(t, classes, job.Main), job.Args...)...))
			}
			tree := java.Must(Load(filepath.Join(dir, "src")))
			r := tree.Translate(tree.Mains()[0])
			if len(r.Obstacles) > 0 != (job.NeedsEdits != "") {
				t.Fatalf("obstacles: %v; expected: %q", r.Obstacles, job.NeedsEdits)
			}
			if program := build(t, r); job.NeedsEdits == "" { // a partial translation must build too
				compareTrees(t, runJob(t, in, append([]string{program}, job.Args...)...), readTree(want))
			}
		})
	}
}

func TestHadoopExamples(t *testing.T) {
	testenv.Java(t)
	testenv.Need(t, "mvn")
	dir := t.TempDir()
	runCommand(t, dir, "mvn", "-q", "-B", "dependency:copy", "-DoutputDirectory=.", "-Dartifact=org.apache.hadoop:hadoop-mapreduce-examples:3.4.2:jar:sources")
	jar := java.Must(zip.OpenReader(java.Must(filepath.Glob(filepath.Join(dir, "*.jar")))[0]))
	defer jar.Close()
	java.Check(os.CopyFS(filepath.Join(dir, "src"), java.Must(fs.Sub(jar, "org"))))
	writeTree(filepath.Join(dir, "in"), map[string]string{"a": "3 20\n-7 5 1000\n3 -2\n\n41\n", "b": "3 20 é😀\n12 0 twelve\n"})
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
				return runJob(t, filepath.Join(dir, "in"), append([]string{"sh", "-c", `"$@" in out >log && { grep '^The ' log >result; rm log; }`, "sh"}, command...)...)
			}
			compareTrees(t, run(build(t, r)), run(hadoopCommand(t, dir, class)...))
		})
	}
}

func translateSource(t testing.TB, source string) []Finding {
	dir := t.TempDir()
	writeTree(dir, map[string]string{"M.java": source})
	tree, err := Load(dir)
	if err != nil || len(tree.Mains()) == 0 {
		return nil
	}
	return tree.Translate(tree.Mains()[0]).Obstacles
}

// TestMarks has code whose meaning cannot be kept, which must be reported at its line.
func TestMarks(t *testing.T) {
	for code, want := range map[string]string{
		`if (args[0] == "x") return;`:                   "equals is probably meant",
		`args[0].split("\\p{InGreek}");`:                "InGreek",
		`new java.text.DecimalFormat("0.0E0");`:         "exponent",
		`Class.forName(args[0]);`:                       "Class.forName(String) has no translation",
		`System.out.println(String.format("%tY", 1L));`: "%t",
		`int x = ;`: "not valid Java",
		`System.out.println(new String(args[0].getBytes("GBK")));`:                         "getBytes",
		`java.util.Set.of("a", "b").forEach(s -> System.out.println(s));`:                  "order",
		`new org.apache.hadoop.conf.Configuration().addResource("mine.xml");`:              "class path",
		`java.util.List<String> l = new java.util.ArrayList<>(); l.subList(0, 0).clear();`: "view",
	} {
		found := translateSource(t, "class M { public static void main(String[] args) {\n"+code+"\n} }")
		if !slices.ContainsFunc(found, func(f Finding) bool { return f.Line == 2 && strings.Contains(f.Hint, want) }) {
			t.Errorf("%s\n got %v, want %q", code, found, want)
		}
	}
}

// FuzzTranslate checks that no source makes the translator panic or hang.
func FuzzTranslate(f *testing.F) {
	for _, seed := range []string{"class M extends M {", "class M<T extends T> { M<M<T>> m = new M<>();", "enum M { A; int x = x;"} {
		f.Add(seed + " static void main(String[] a) { new M().m.m.m.toString(); for (;;) break x; } }")
	}
	f.Fuzz(func(t *testing.T, source string) { translateSource(t, source) })
}
