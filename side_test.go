package gomr_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/task"
)

// A stamp is a value that its Writable does not restore: that drops the zone.
type stamp struct {
	At    time.Time
	Marks []int32
}

// watchedOutput prints its records, and counts its open files.
type watchedOutput struct{ open, most *atomic.Int32 }

type watchedWriter struct {
	watchedOutput
	file io.WriteCloser
}

func (o watchedOutput) Create(env *task.Env, path string) (format.Writer[int32, stamp], error) {
	o.most.Store(max(o.most.Load(), o.open.Add(1)))
	f, err := format.Create(env, path)
	return watchedWriter{o, f}, err
}

func (w watchedWriter) Write(key int32, s stamp) error {
	_, err := fmt.Fprintln(w.file, key, s.At.Format("15Z07"), s.Marks)
	return err
}

func (w watchedWriter) Close() error {
	w.open.Add(-1)
	return w.file.Close()
}

const scatteredFiles = 400

var (
	watched   = watchedOutput{new(atomic.Int32), new(atomic.Int32)}
	scattered = gomr.Named("scattered", watched)
)

// fanOut writes three records to each of many files, in turns.
var fanOut = gomr.Define("fan out", func(_ *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	write := func(t *gomr.Task[string, string], _ int64, _ string) error {
		marks := []int32{0} // is reused, as a caller may
		for turn := range int32(3) {
			for file := range int32(scatteredFiles) {
				marks[0] = file
				at := time.Unix(0, 0).UTC()
				if turn == 1 {
					at = at.In(time.FixedZone("east", 3600))
				}
				scattered.EmitTo(t.Env, fmt.Sprint("by/", file), turn, stamp{at, marks})
			}
		}
		scattered.Close(t.Env, "by/0")
		scattered.Close(t.Env, fmt.Sprint("by/", scatteredFiles-1))
		return nil
	}
	job := gomr.NewMapJob(gomr.Map(format.Text{}, write, p.In...), nil, p.Out)
	job.Sides = []gomr.AnySide{scattered}
	return job, nil
})

func TestManyNamedOutputsKeepFewOpen(t *testing.T) {
	in, out := filepath.Join(t.TempDir(), "in"), filepath.Join(t.TempDir(), "out")
	if err := os.WriteFile(in, []byte("once\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	c := client("gomr.local.in-process=true")
	if _, err := fanOut.Run(t.Context(), c, gomr.Paths{In: []string{in}, Out: out}); err != nil {
		t.Fatal(err)
	}
	if most := watched.most.Load(); most > 128 {
		t.Errorf("%d files were open at once", most)
	}
	for file := range scatteredFiles {
		got, err := os.ReadFile(filepath.Join(out, "by", fmt.Sprint(file, "-m-00000")))
		want := strings.ReplaceAll("0 00Z [N]\n1 01+01 [N]\n2 00Z [N]\n", "N", fmt.Sprint(file))
		if err != nil || string(got) != want {
			t.Fatalf("file %d holds %q, want %q: %v", file, got, want, err)
		}
	}
}
