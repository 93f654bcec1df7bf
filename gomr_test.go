package gomr_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/files/memfs"
	"github.com/gomr-project/gomr/internal/testing/jobtest"
	"github.com/gomr-project/gomr/internal/testing/testenv"
)

func TestMain(m *testing.M) {
	gomr.Init()
	if os.Getenv("GOMR_TEST_CLIENT") != "" {
		gomr.Main(jobtest.Trouble)
	}
	os.Exit(m.Run())
}

func client(settings ...string) *gomr.Client {
	c := conf.New()
	for _, s := range settings {
		key, value, _ := strings.Cut(s, "=")
		c.Set(key, value)
	}
	return &gomr.Client{Conf: c}
}

// input returns a local folder that holds jobtest's input.
func input(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := jobtest.WriteInput(t.Context(), fsys.New(nil), dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

// inMemory returns a client whose files, jobtest's input among them, are in memory.
func inMemory(t *testing.T, settings ...string) (*gomr.Client, *memfs.Disk) {
	t.Helper()
	disk := memfs.New()
	t.Cleanup(disk.Discard)
	c := client(append(settings, "fs.defaultFS="+disk.URI(), "gomr.local.in-process=true")...)
	if err := jobtest.WriteInput(t.Context(), fsys.New(c.Conf), "/"); err != nil {
		t.Fatal(err)
	}
	return c, disk
}

func TestOneAnswer(t *testing.T) {
	dir := input(t)
	memory, _ := inMemory(t, "mapreduce.job.reduces=3")
	for _, c := range jobtest.Cases {
		t.Run(c.Name, func(t *testing.T) {
			want, err := c.Run(t.Context(), memory, "/")
			if err != nil {
				t.Fatal("in memory: ", err)
			}
			if got, err := c.Run(t.Context(), client("mapreduce.job.reduces=3"), dir); err != nil || !maps.Equal(got, want) {
				t.Errorf("in worker processes the files differ; error %v", err)
			}
		})
	}
}

func TestTuningChangesNothing(t *testing.T) {
	for i, c := range jobtest.Cases {
		t.Run(c.Name, func(t *testing.T) {
			plain, _ := inMemory(t, "mapreduce.job.reduces=2")
			want, err := c.Run(t.Context(), plain, "/")
			if err != nil {
				t.Fatal(err)
			}
			for seed := range testenv.Rounds(3) {
				rng := rand.New(rand.NewPCG(seed, uint64(i)))
				settings := []string{
					"mapreduce.job.reduces=2",
					fmt.Sprint("mapreduce.task.io.sort.mb=", 1+rng.IntN(2)),
					fmt.Sprint("mapreduce.task.io.sort.factor=", 2+rng.IntN(4)),
					fmt.Sprint("fs.local.block.size=", 30_000<<rng.IntN(7)),
					fmt.Sprint("gomr.map.task.bytes=", 1<<rng.IntN(24)),
					fmt.Sprint("gomr.local.workers=", 1+rng.IntN(4)),
					fmt.Sprint("gomr.combine.passes=", rng.IntN(3)),
					fmt.Sprint("gomr.worker.reuse=", rng.IntN(2) == 0),
					fmt.Sprint("mapreduce.map.output.compress=", rng.IntN(2) == 0),
					fmt.Sprint("mapreduce.job.encrypted-intermediate-data=", rng.IntN(2) == 0),
				}
				tuned, _ := inMemory(t, settings...)
				// Files that mappers write, and sampled ranges, follow the splits.
				if got, err := c.Run(t.Context(), tuned, "/"); err != nil || !maps.Equal(got, want) && !c.FollowsSplits {
					t.Errorf("%v changed the output; error %v", settings, err)
				}
			}
		})
	}
}
