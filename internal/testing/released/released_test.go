package released

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/format/avro"
	"github.com/gomr-project/gomr/format/parquet"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/task"
)

const commit = "831c4001b2ba86c96311247bd6f3f066f5b5db27"

func newEnv(t *testing.T) *task.Env { return task.New(t.Context(), conf.New(), fsys.New(nil)) }

func checkStored[K any](t *testing.T, in format.Input[K, Sale], folder string) {
	t.Helper()
	env := newEnv(t)
	splits, err := in.Splits(env, []string{"testdata/stored/" + folder})
	if err != nil || len(splits) != 1 {
		t.Fatalf("%s: %d splits: %v", folder, len(splits), err)
	}
	r, err := in.Open(env, splits[0])
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	for _, want := range Sales {
		if _, got, err := r.Read(); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v: %v", folder, got, want, err)
		}
	}
	if _, _, err := r.Read(); err != io.EOF {
		t.Errorf("%s does not end: %v", folder, err)
	}
}

func TestStoredFilesOpen(t *testing.T) {
	checkStored(t, format.SequenceFile[Key, Sale]{}, "sequencefile")
	checkStored(t, format.SequenceFile[Key, Sale]{}, "mapfile")
	checkStored(t, avro.Input[Sale]{}, "avro")
	checkStored(t, parquet.Input[Sale]{}, "parquet")
}

func TestStoredMapFileIsSearched(t *testing.T) {
	m, err := format.OpenMapFile[Key, Sale](newEnv(t), "testdata/stored/mapfile/part-m-00000")
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	for _, want := range Sales {
		if got, ok, err := m.Get(want.Till); !ok || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v: %v", got, want, err)
		}
	}
}

// compare builds the release's examples against it and against this tree, and runs both.
const compare = `
mkdir release old; git -C "$TREE" archive "$COMMIT" | tar -xC release
cp -r release/examples "$TREE/internal/testing/released/testdata/examples/main.go" old; cd old
find . -name '*.go' -exec sed -i.bak 's,"github.com/gomr-project/gomr/examples,"old/examples,' {} +
for source in "$PWD/../release" "$TREE"; do
	cp "$source"/go.{mod,sum} .
	go mod edit -module old -require github.com/gomr-project/gomr@v0.0.0 -replace github.com/gomr-project/gomr="$source"
	go build -o ../program .
	(cd ..; ./program -D mapreduce.job.reduces=3 out; mv out "$(mktemp -d out.XXXX)")
done
cd ..; grep -rq a.example out.*; diff -r out.*`

func TestOldProgramsGiveTheSameResults(t *testing.T) {
	testenv.Need(t, "bash", "git")
	if exec.Command("git", "-C", testenv.Root(), "cat-file", "-e", commit).Run() != nil {
		t.Skip("this clone lacks the last release")
	}
	dir, rng := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	for name, line := range map[string]string{
		"text": "w%d\tw%d é\n", "pairs": "%d %d\n", "urls": "site%d.example\thttp://a.example/%d\n",
	} {
		var text strings.Builder
		for range 20_000 {
			fmt.Fprintf(&text, line, rng.IntN(50), rng.IntN(5000))
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.Command("bash", "-ec", compare)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "TREE="+testenv.Root(), "COMMIT="+commit, "HADOOP_CONF_DIR=")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
