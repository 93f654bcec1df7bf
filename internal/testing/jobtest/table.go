// Package jobtest holds the jobs that tests run in memory, on this machine and on
// YARN: a table with one job for each feature, and jobs that go wrong on purpose.
package jobtest

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/commit"
)

// A row is one line of the input: a key, a tab and a number.
type row struct {
	Key string
	N   int64
}

// rows is the input, which lies in order in three files.
var rows = func() []row {
	rng := rand.New(rand.NewPCG(7, 7))
	all := make([]row, 60_000)
	for i := range all {
		k := rng.IntN(1 + rng.IntN(400))
		all[i] = row{fmt.Sprintf("%c.%s%d", 'a'+k%5, strings.Repeat("é", k%20), k), rng.Int64N(2000) - 1000}
	}
	return all
}()

// lines returns a Mapper that parses rows for f.
func lines[K, V any](dir string, f func(*gomr.Task[K, V], row)) *gomr.Mapper[K, V] {
	return gomr.Map(format.KeyValueText{}, func(t *gomr.Task[K, V], key, value string) error {
		n, err := strconv.ParseInt(value, 10, 64)
		f(t, row{key, n})
		return err
	}, fsys.Join(dir, "in"))
}

// WriteInput fills dir with what the table's jobs read.
func WriteInput(ctx context.Context, ns *fsys.Namespace, dir string) error {
	var errs []error
	for i, part := range [][]row{rows[:5000], rows[5000:50_000], rows[50_000:]} {
		var text []byte
		for _, r := range part {
			text = fmt.Appendf(text, "%s\t%d\n", r.Key, r.N)
		}
		errs = append(errs, ns.WriteFile(ctx, fsys.Join(dir, "in", fmt.Sprint("file ", i)), text))
	}
	var archive bytes.Buffer
	z := zip.NewWriter(&archive)
	w, _ := z.Create("inner/suffix")
	fmt.Fprint(w, ">")
	return errors.Join(append(errs, z.Close(),
		ns.WriteFile(ctx, fsys.Join(dir, "pack.zip"), archive.Bytes()),
		ns.WriteFile(ctx, fsys.Join(dir, "prefix.txt"), []byte("<")),
		ns.WriteFile(ctx, fsys.Join(dir, "ages"), []byte("a.0\t7\nc\t8\nz\t9\n")),
		ns.WriteFile(ctx, fsys.Join(dir, "names"), []byte("a.0\tzero\nb.é1\tone\nz\tnobody\n")),
	)...)
}

// A Case is a job, and a plain Go model of what it writes.
type Case struct {
	Name          string
	FollowsSplits bool // which file a record is in depends on the splits
	ordered       bool // its parts follow one another in order
	build         func(c *conf.Config, dir, out string) (*gomr.Job, error)
	want          func(emit func(output string, columns ...any))
	check         func(*gomr.Result) error
}

type params struct{ Name, Dir, Out string }

var tableJob = gomr.Define("table", func(c *conf.Config, p params) (*gomr.Job, error) {
	return Cases[slices.IndexFunc(Cases, func(c Case) bool { return c.Name == p.Name })].build(c, p.Dir, p.Out)
})

var partNumber = regexp.MustCompile(`(-[mr])?-\d{5}$`)

// Run runs the job on dir's input, and checks its output against the model. It
// returns the output's files, and removes them.
func (c Case) Run(ctx context.Context, client *gomr.Client, dir string) (map[string]string, error) {
	out := fsys.Join(dir, "out "+c.Name)
	result, err := tableJob.Run(ctx, client, params{c.Name, dir, out})
	if err == nil && c.check != nil {
		err = c.check(result)
	}
	if err != nil {
		return nil, err
	}
	ns := fsys.New(client.Conf)
	defer ns.Close()
	files, err := ReadAll(ctx, ns, out)
	if err != nil {
		return nil, err
	}
	got, want := map[string][]string{}, map[string][]string{"_SUCCESS": nil}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		output := partNumber.ReplaceAllString(name, "")
		got[output] = slices.AppendSeq(got[output], strings.Lines(files[name]))
	}
	c.want(func(output string, columns ...any) {
		want[output] = append(want[output],
			strings.TrimSuffix(fmt.Sprintf(strings.Repeat("%v\t", len(columns)), columns...), "\t")+"\n")
	})
	if a, b := slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)); !slices.Equal(a, b) {
		return nil, fmt.Errorf("the outputs are %q, want %q", a, b)
	}
	for output := range want {
		if !c.ordered {
			slices.Sort(got[output])
			slices.Sort(want[output])
		}
		if g, w := got[output], want[output]; !slices.Equal(g, w) {
			return nil, fmt.Errorf("%s has %d lines, from %.100q; want %d, from %.100q",
				output, len(g), g[:min(2, len(g))], len(w), w[:min(2, len(w))])
		}
	}
	return files, ns.RemoveAll(ctx, out)
}

// ReadAll returns the files below dir by their relative names.
func ReadAll(ctx context.Context, ns *fsys.Namespace, dir string) (map[string]string, error) {
	names, err := commit.List(ctx, ns, dir)
	files := map[string]string{}
	for name := range names {
		data, readErr := ns.ReadFile(ctx, fsys.Join(dir, name))
		files[name], err = string(data), errors.Join(err, readErr)
	}
	return files, err
}
