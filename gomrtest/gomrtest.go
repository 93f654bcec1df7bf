// Package gomrtest tests mappers, reducers and whole jobs in memory. They run on
// gomr's own engine, in the test's process, so a debugger can follow them and no
// TestMain is needed.
//
// [Map] and [Reduce] call one function, and [Run] runs a job. [Write] and [Read]
// make its input and take its output apart, where those are not text.
package gomrtest

import (
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/internal/base/meter"
	"github.com/gomr-project/gomr/internal/files/dump"
	"github.com/gomr-project/gomr/internal/files/memfs"
	"github.com/gomr-project/gomr/task"
)

// Files is the contents of files by their names, which are relative and use slashes.
type Files map[string]string

// A Result is what a job did.
type Result struct {
	Files    Files // those that it wrote, but for _SUCCESS
	Counters task.Counters
}

// Lines returns the lines of all the text files in a folder, in the order of their names.
func (r *Result) Lines(dir string) []string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(r.Files)) {
		if path.Dir(name) != path.Clean(dir) {
			continue
		}
		for line := range strings.Lines(r.Files[name]) {
			lines = append(lines, strings.TrimSuffix(line, "\n"))
		}
	}
	return lines
}

// A variation is settings that a cluster might choose, and a correct job does not notice.
type variation struct {
	about    string
	settings []string
	unless   string // the key that turns it off, if the test sets it
}

func variations(files Files) []variation {
	largest := 0
	for _, data := range files {
		largest = max(largest, len(data))
	}
	return []variation{
		{
			"with several splits to a file",
			[]string{fmt.Sprint("fs.local.block.size=", largest/5+1), "gomr.map.task.bytes=1"},
			"gomr.map.task.bytes",
		},
		{
			"with 3 reducers",
			[]string{"mapreduce.job.reduces=3", "gomr.flow.task.bytes=1", "gomr.flow.broadcast.bytes=0"},
			"mapreduce.job.reduces",
		},
		{"when the combiner does not run", []string{"gomr.combine.passes=0"}, "gomr.combine.passes"},
		{"when the combiner runs again on its own output", []string{"gomr.combine.passes=2"}, "gomr.combine.passes"},
	}
}

// Run runs a job on a file system that holds only files, with settings of the
// form "key=value", and fails the test if the job fails.
//
// It then runs the job again as a cluster might: with each file cut into several
// splits, with 3 reducers, with no combining, and with more. If that changes the
// records in any output, in whatever order and part, the test fails. To spare a
// job one of those, give the setting: gomr.map.task.bytes=0,
// mapreduce.job.reduces=1 or gomr.combine.passes=1.
func Run[P any](t testing.TB, job *gomr.Def[P], params P, files Files, settings ...string) *Result {
	t.Helper()
	result, want, err := run(t.Context(), job, params, files, settings)
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range variations(files) {
		if slices.ContainsFunc(settings, func(s string) bool { return strings.HasPrefix(s, v.unless+"=") }) {
			continue
		}
		_, got, err := run(t.Context(), job, params, files, slices.Concat(settings, v.settings))
		if err != nil {
			t.Fatalf("%s: %v", v.about, err)
		}
		if i := firstDifference(got, want); i >= 0 {
			t.Fatalf("the output changes %s:\n got %s\nwant %s\nIf that is meant, set %s.",
				v.about, at(got, i), at(want, i), v.unless)
		}
	}
	return result
}

func firstDifference(a, b []string) int {
	for i := range max(len(a), len(b)) {
		if i >= min(len(a), len(b)) || a[i] != b[i] {
			return i
		}
	}
	return -1
}

func at(records []string, i int) string {
	if i >= len(records) {
		return "no more records"
	}
	return fmt.Sprintf("%.400q", records[i])
}

// partNumber also matches the attempt that follows it in the name of a table's file.
var partNumber = regexp.MustCompile(`(-[mr])?-\d{5,}(-\w+_\d+-\d{5,})?`)

// run runs a job once. It also returns the records that it wrote, sorted, each
// after the name of its output.
func run[P any](
	ctx context.Context, job *gomr.Def[P], params P, files Files, settings []string,
) (*Result, []string, error) {
	disk := memfs.New()
	defer disk.Discard()
	env, err := newEnv(ctx, disk, files, append([]string{
		"gomr.local.in-process=true",
		"mapreduce.map.maxattempts=1",
		"mapreduce.reduce.maxattempts=1",
	}, settings...))
	if err != nil {
		return nil, nil, err
	}
	given := disk.Files()
	done, err := job.Run(ctx, &gomr.Client{Conf: env.Conf()}, params)
	if err != nil {
		return nil, nil, err
	}
	result, records := &Result{Files{}, done.Counters}, []string{}
	written := disk.Files()
	for _, name := range slices.Sorted(maps.Keys(written)) {
		if _, ok := given[name]; ok || path.Base(name) == "_SUCCESS" {
			continue
		}
		result.Files[name[1:]] = written[name]
		if path.Base(name) == "index" { // a MapFile's depends on how the keys were dealt out
			continue
		}
		if strings.Contains(name, "/"+meter.BadFolder+"/") { // Its files name their splits, and a counter has their sum.
			continue
		}
		for _, record := range recordsOf(env, name, written[name]) {
			records = append(records, partNumber.ReplaceAllString(name[1:], "")+": "+record)
		}
	}
	slices.Sort(records)
	return result, records, nil
}

// recordsOf returns a file's records as text, or its bytes if no format reads it.
func recordsOf(env *task.Env, name, data string) (records []string) {
	for r, err := range dump.Records(env.Context(), env.FS(), name) {
		if err != nil {
			return []string{data}
		}
		records = append(records, r.Text)
	}
	return records
}
