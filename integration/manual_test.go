package integration

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/testing/testenv"
)

// A block is one of the manual's shell blocks, and what it takes to run it. It
// runs in an empty folder, which is also $WORK.
type block struct {
	page, holding string   // which block
	edits         []string // pairs of what is particular to the reader, or slow, and what stands in for it
	before, after string
	long          bool
}

const (
	counted = `gomr fs -cat 'out/part-*' | grep -x 'be.2'`
	inClone = `cd "$GOMR_SOURCE"; unset GOMR_TEST_CLUSTER GOMR_TEST_LONG`

	// The cluster's user has a keytab, where the reader has a password.
	loggedOut = `kinit() { command kinit -kt "$HADOOP_CONF_DIR/../krb/user.keytab" user; }
		export KRB5CCNAME=FILE:$WORK/tickets; if gomr fs -ls /; then exit 1; fi`
)

var foreignArch = cmp.Or(map[string]string{"arm64": "amd64"}[runtime.GOARCH], "arm64")

var plainBlocks = []block{
	{ // With a C compiler these commands make dynamic programs, each of which must build its static twin.
		page: "README.md", holding: "gomr new", edits: []string{"myjob", `"$WORK/myjob"`},
		before: `unset CGO_ENABLED; export GOBIN=$WORK/bin GOCACHE=$(go env GOCACHE) XDG_CACHE_HOME=$WORK PATH=$WORK/bin:$PATH
			cd "$GOMR_SOURCE"; hash -r`,
		after: `hash -r; gomr example wordcount in out;` + counted + `
			gomr fs -rm -r out; cd "$WORK/myjob"; go run . in out;` + counted,
	},
	{
		page: "docs/clusters.md", holding: "./myjob in", before: "gomr new myjob", after: counted,
		edits: []string{"./myjob", "./myjob -Dgomr.cluster.arch=" + runtime.GOARCH},
	},
	{ // These nodes are of another kind, and their refusal shows what was built and sent.
		page: "docs/clusters.md", holding: "arch=arm64", long: true, before: "gomr new myjob",
		edits: []string{"arm64 in out", foreignArch + " in out 2>said && exit 1"},
		after: "cat said; grep 'Exec format error' said",
	},
	{
		page: "docs/clusters.md", holding: "GOMR_TEST_SCRATCH", before: inClone, after: `grep 'PASS: TestSmoke' "$WORK/said"`,
		edits: []string{
			"/etc/hadoop/conf", "$HADOOP_CONF_DIR", "/user/me", "/data", "./integration",
			`./integration -v -run Smoke | tee "$WORK/said"`,
		},
	},
	{
		page: "docs/schedulers.md", holding: "gomr.run.key", after: counted + "; grep -i succeeded result.json",
		edits: []string{"myjob", "gomr example wordcount", "IN OUT", "in out"}, before: "DAY=1; gomr fs -mkdir out",
	},
	{
		page: "docs/streaming.md", holding: "map.py", after: counted,
		before: `gomr fs -put logs logs
			echo 'for word in open(0).read().split(): print(word)' >map.py
			echo 'from collections import Counter as C
for p in C(open(0).read().split()).items(): print(*p, sep="\t")' >reduce.py`,
	},
	{
		page: "docs/streaming.md", holding: "KeyFieldBased",
		before: `printf 'a\t9\nb\t1\na\t10\n' | gomr fs -put -f - in/2024-01`,
		after:  `[ "$(gomr fs -cat 'out/part-*' | cut -f2 | xargs)" = '10 9 1' ]`,
	},
	{
		page: "docs/migrating.md", holding: "tally.jar", long: true, after: "gomr fs -test -e out-go/_SUCCESS",
		before: `cp -r "$GOMR_SOURCE"/cmd/gomr-migrate/internal/migrate/testdata/jobs/word-count/src .
			javac -d classes -cp "$JARS/*" src/*.java; jar cf tally.jar -C classes .
			go -C "$GOMR_SOURCE" build -o "$PWD/bin/" ./cmd/gomr-migrate; PATH=$PWD/bin:$PATH`,
	},
}

var kerberosBlocks = []block{
	{
		page: "docs/clusters.md", holding: "/data/books", edits: []string{"/etc/hadoop/conf", "$HADOOP_CONF_DIR"},
		before: "gomr fs -put logs /data/books;" + loggedOut, after: "gomr fs -mv counts out;" + counted,
	},
	{
		page:    "docs/clusters.md",
		holding: "KRB5CCNAME",
		edits:   []string{"/tmp", "$WORK"},
		before:  loggedOut,
		after:   "gomr fs -ls /",
	},
}

var startBlock = block{
	page: "docs/clusters.md", holding: "cluster up /tmp/c", edits: []string{"/tmp/c", "$WORK/c"},
	before: inClone + `; trap 'integration/hadoop/cluster down $WORK/c' EXIT`, after: `grep nn2 "$WORK/c/active-hdfs"`,
}

var benchBlock = block{
	page: "docs/performance.md", holding: "./bench", after: `grep '| GNU sort |.*x |' "$WORK/said"`,
	edits:  []string{"./bench", `./bench -only '^TeraSort$' -peers GNU -scale 0.001 -runs 1 | tee "$WORK/said"`},
	before: inClone + `; export GOCACHE=$(go env GOCACHE) XDG_CACHE_HOME=$WORK`,
}

var blocksRunElsewhere = []block{
	{page: "docs/clusters.md", holding: "docker/cluster up"}, // by .ci/run
	{page: "README.md", holding: "make test"},                // by .ci/run
	{page: "README.md", holding: "example wordcount"},        // by package repocheck
}

func TestManual(t *testing.T) { runManual(t, Plain(t), plainBlocks) }

func TestManualBenchmark(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the benchmark needs Linux")
	}
	benchBlock.run(t, &Cluster{})
}

func TestManualHasNoBlockThatIsNotRun(t *testing.T) {
	var run []string
	for _, b := range slices.Concat(plainBlocks, kerberosBlocks, blocksRunElsewhere, []block{startBlock, benchBlock}) {
		run = append(run, b.page+b.text(t))
	}
	run = append(run, "README.md"+readmeFlow(t))
	root := os.DirFS(testenv.Root())
	for _, page := range slices.Concat(must(fs.Glob(root, "*.md"))(t), must(fs.Glob(root, "docs/*.md"))(t)) {
		if _, isGuide := guides[page]; isGuide || page == "docs/commands.md" { // cmd/gomr tests the commands' help
			continue
		}
		for _, m := range fenced(t, page) {
			if language, code := m[1], m[2]; !isOutput(page, language) && !slices.Contains(run, page+code) {
				t.Errorf("%s has a block that nothing runs. Add it to this file, or the page to the guides:\n%s", page, m[0])
			}
		}
	}
}

// isOutput reports whether a block shows what a program writes. The translator's tests check its Go.
func isOutput(page, language string) bool {
	return language == "text" || language == "go" && page == "docs/migrating.md"
}

// runManual runs blocks on a cluster, each with a line of text in logs here and in "in" there.
func runManual(t *testing.T, c *Cluster, blocks []block) {
	c.Own(t) // the blocks name /data and the home folder
	testenv.Need(t, "python3")
	for _, b := range blocks {
		t.Run(strings.ReplaceAll(b.holding, "/", ""), func(t *testing.T) {
			if b.long {
				testenv.Long(t)
			}
			h := c.HDFS(t)
			t.Cleanup(func() {
				for _, name := range []string{"/data", "in", "logs", "out", "out-java", "out-go"} {
					check(t, h.RemoveAll(context.Background(), name))
				}
			})
			b.before = "mkdir logs; echo to be or not to be >logs/2024-01; gomr fs -mkdir -p . /data/other; " +
				"gomr fs -put logs in\n" + b.before
			b.run(t, c, "JARS="+jars(t))
		})
	}
}

func (b block) run(t *testing.T, c *Cluster, env ...string) {
	runScript(t, c, b.before+"\n"+edited(t, b.text(t), b.edits)+b.after, env...)
}

// edited replaces the first of each pair by the second.
func edited(t *testing.T, text string, edits []string) string {
	for edit := range slices.Chunk(edits, 2) {
		if !strings.Contains(text, edit[0]) {
			t.Fatalf("%s is no longer in\n%s", edit[0], text)
		}
		text = strings.ReplaceAll(text, edit[0], edit[1])
	}
	return text
}

func runScript(t *testing.T, c *Cluster, script string, env ...string) {
	testenv.Need(t, "bash")
	cmd := c.Command(t, "bash", "-exo", "pipefail", "-c", script)
	cmd.Dir = t.TempDir()
	path := filepath.Dir(Build(t, "./cmd/gomr")) + ":" + os.Getenv("PATH")
	cmd.Env = slices.Concat(cmd.Env, env, []string{"WORK=" + cmd.Dir, "GOMR_SOURCE=" + testenv.Root(), "PATH=" + path})
	Run(t, cmd).OK(t)
}

func (b block) text(t *testing.T) string {
	found := slices.DeleteFunc(fenced(t, b.page), func(m []string) bool {
		return m[1] != "sh" || !strings.Contains(m[2], b.holding)
	})
	if len(found) != 1 {
		t.Fatalf("%s has %d shell blocks with %s", b.page, len(found), b.holding)
	}
	return found[0][2]
}

// fenced returns each of a page's blocks: the whole, its language and its code.
func fenced(t *testing.T, page string) [][]string {
	text := must(os.ReadFile(filepath.Join(testenv.Root(), page)))(t)
	return regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```").FindAllStringSubmatch(string(text), -1)
}
