package integration

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/testenv"
)

// TestManual runs each of the manual's shell blocks that uses a cluster. Those
// that start one, or run these tests or the benchmark, are left out.
func TestManual(t *testing.T) {
	c := Plain(t)
	c.Own(t) // the blocks name /data and the home folder
	testenv.Need(t, "bash", "python3")
	const counted = `gomr fs -cat 'out/part-*' | grep -x 'be.2'`
	for _, tc := range []struct {
		page, holding string // which block
		before, after string
		long          bool
	}{
		{page: "clusters", holding: "/data/books", before: "gomr fs -put logs /data/books", after: "gomr fs -mv counts out;" + counted},
		{page: "clusters", holding: "./myjob", before: "gomr new myjob", after: counted},
		{
			page: "hdfs", holding: "gomr fs", before: "gomr fs -put logs/2024-01 /data/a; gomr fs -put logs out; gomr fs -mv out/2024-01 out/part-0",
			after: "gomr fs -cat /data/logs/2024-01 /data/other/a; complete -p gomr",
		},
		{
			page: "streaming", holding: "map.py", after: counted,
			before: `gomr fs -put logs logs
				echo 'for word in open(0).read().split(): print(word)' >map.py
				echo 'import collections; [print(*pair, sep="\t") for pair in collections.Counter(open(0).read().split()).items()]' >reduce.py`,
		},
		{
			page: "streaming", holding: "KeyFieldBased", before: `printf 'a\t9\nb\t1\na\t10\n' | gomr fs -put -f - in/2024-01`,
			after: `[ "$(gomr fs -cat 'out/part-*' | cut -f2 | xargs)" = '10 9 1' ]`,
		},
		{
			page: "migrating", holding: "tally.jar", long: true, after: "gomr fs -test -e out-go/_SUCCESS",
			before: `cp -r "$GOMR_SOURCE"/internal/migrate/testdata/jobs/word-count/src .
				javac -d classes -cp "$JARS/*" src/*.java; jar cf tally.jar -C classes .
				go -C "$GOMR_SOURCE" build -o "$PWD/bin/" ./cmd/gomr-migrate; PATH=$PWD/bin:$PATH`,
		},
	} {
		t.Run(tc.page, func(t *testing.T) {
			if tc.long {
				testenv.Long(t)
			}
			h := c.HDFS(t)
			t.Cleanup(func() {
				for _, name := range []string{"/data", "in", "logs", "out", "out-java", "out-go"} {
					check(t, h.RemoveAll(context.Background(), name))
				}
			})
			const setUp = `mkdir logs; echo to be or not to be >logs/2024-01; gomr fs -mkdir -p . /data/other; gomr fs -put logs in`
			cmd := c.Command(t, "bash", "-exc", strings.Join([]string{setUp, tc.before, shellBlock(t, tc.page, tc.holding), tc.after}, "\n"))
			cmd.Dir = t.TempDir()
			cmd.Env = append(cmd.Env, "GOMR_SOURCE="+testenv.Root(), "JARS="+jars(t), "PATH="+filepath.Dir(Build(t, "./cmd/gomr"))+":"+os.Getenv("PATH"))
			Run(t, cmd).OK(t)
		})
	}
}

// shellBlock returns a page's first block that holds some text, without what is
// particular to the reader's cluster.
func shellBlock(t *testing.T, page, holding string) string {
	text := must(os.ReadFile(filepath.Join(testenv.Root(), "docs", page+".md")))(t)
	for _, m := range regexp.MustCompile("(?ms)^```sh\n(.*?)^```").FindAllStringSubmatch(string(text), -1) {
		if strings.Contains(m[1], holding) {
			block := regexp.MustCompile(`(?m)^(export HADOOP_CONF_DIR|kinit|.*gomr.cluster.arch).*`).ReplaceAllString(m[1], "")
			return strings.NewReplacer("hdfs://other/data", "/data/other", " ./myjob ", " ./myjob -Dgomr.cluster.arch="+runtime.GOARCH+" ").Replace(block)
		}
	}
	t.Fatalf("docs/%s.md has no block with %s", page, holding)
	return ""
}
