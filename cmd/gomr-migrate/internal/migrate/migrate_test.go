//go:build cgo

package migrate

import (
	"archive/zip"
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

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

func readJob(dir string) (job testJob) {
	java.Check(json.Unmarshal(java.Must(os.ReadFile(filepath.Join(dir, "job.json"))), &job))
	return job
}

func TestJobs(t *testing.T) {
	testenv.Need(t, "go")
	t.Parallel()
	programs, marked, whole := batch{}, batch{}, map[string]string{}
	for _, dir := range java.Must(filepath.Glob("testdata/jobs/*")) {
		if !chosen(filepath.Base(dir)) {
			continue
		}
		job, want := readJob(dir), filepath.Join(dir, "want")
		if *recordJobs && job.NeedsEdits == "" && !job.Cluster {
			command := append(hadoopCommand(t, compileJava(t, filepath.Join(dir, "src")), job.Main), job.Args...)
			java.Check(os.RemoveAll(want))
			writeTree(want, runJob(t, filepath.Join(dir, "in"), command...))
		}
		tree := java.Must(Load(filepath.Join(dir, "src")))
		r := tree.Translate(tree.Mains()[0])
		if len(r.Obstacles) > 0 != (job.NeedsEdits != "") || r.Drivers == nil {
			t.Errorf("%s: the drivers are %v, with the obstacles %v; expected: %q", dir, r.Drivers, r.Obstacles, job.NeedsEdits)
		}
		if r.Obstacles == nil {
			checkStyle(t, dir, r.Files)
			programs[packageName(dir)], whole[packageName(dir)] = r.Files, dir
		} else {
			marked[packageName(dir)] = r.Files
		}
	}
	// What the first release's translator wrote for some of the jobs must still build, and run.
	for _, dir := range java.Must(filepath.Glob("testdata/released/*")) {
		if !chosen(filepath.Base(dir)) {
			continue
		}
		name := packageName(dir) + "released"
		programs[name], whole[name] = map[string][]byte{}, filepath.Join("testdata/jobs", filepath.Base(dir))
		for file, text := range readTree(dir) {
			programs[name][strings.TrimSuffix(file, ".txt")] = []byte(text)
		}
	}
	if len(marked) > 0 {
		marked.build(t) // a partial translation must build too
	}
	program := programs.build(t)
	for name, dir := range whole {
		t.Run(strings.TrimPrefix(name, "job"), func(t *testing.T) {
			got := runJob(t, filepath.Join(dir, "in"), append([]string{program, name}, readJob(dir).Args...)...)
			compareTrees(t, got, readTree(filepath.Join(dir, "want")))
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
			compareTrees(t, run(batch{"example": r.Files}.build(t), "example"), run(hadoopCommand(t, dir, class)...))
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
