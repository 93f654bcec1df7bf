package planner

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/format/jsonl"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/schedule"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/table"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

type ownFormat struct{ format.Text }

// slotsOnly is a Site of which only the size is asked.
type slotsOnly struct {
	Site
	n     int
	local bool
}

func (s slotsOnly) Local() bool                                       { return s.local }
func (s slotsOnly) Slots(context.Context, plan.Settings) (int, error) { return s.n, nil }

func TestCutInput(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"in", "in.gz", "in.bz2"} {
		if err := os.WriteFile(filepath.Join(dir, name), make([]byte, 4<<20), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for name, line := range map[string]string{"rows": "{\"n\":1}\n", "t/rows": "{\"n\":1}\n", "csv/rows": "n\n"} {
		text := strings.Repeat(line, 4<<20/len(line))
		if err := fsys.New(nil).WriteFile(t.Context(), filepath.Join(dir, name), []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	type row struct{ N int64 }
	rows := func(f format.Input[writable.Null, row]) Input { return Input{Format: f, ByRecord: true} }
	plain := Input{Format: format.Text{}, ByRecord: true}
	for about, c := range map[string]struct {
		in         Input
		file       string
		key, value string
		inexact    bool
		site       slotsOnly
		want       int
	}{
		"idle slots":          {in: plain, site: slotsOnly{n: 2}, want: 16},
		"a large cluster":     {in: plain, site: slotsOnly{n: 2000}, want: 64},
		"a large machine":     {in: plain, site: slotsOnly{n: 64, local: true}, want: 512},
		"one slot":            {in: plain, site: slotsOnly{n: 1}, want: 1},
		"an inexact combiner": {in: plain, inexact: true, site: slotsOnly{n: 64}, want: 4},
		"a compressed file":   {in: plain, file: "in.gz", site: slotsOnly{n: 2}, want: 1},
		"bzip2":               {in: plain, file: "in.bz2", site: slotsOnly{n: 2}, want: 1},
		"a limit on lines": {
			in: plain, key: "mapreduce.input.linerecordreader.line.maxlength", value: "30", site: slotsOnly{n: 2}, want: 1,
		},
		"a migrated job":            {in: plain, key: "gomr.map.keep-splits", value: "true", site: slotsOnly{n: 2}, want: 1},
		"the site's limit":          {in: plain, key: "mapreduce.job.max.map", value: "4", site: slotsOnly{n: 64}, want: 3},
		"the limit, reached":        {in: plain, key: "mapreduce.job.max.map", value: "1", site: slotsOnly{n: 64}, want: 1},
		"a mapper of whole tasks":   {in: Input{Format: format.Text{}}, site: slotsOnly{n: 2}, want: 1},
		"the user's format":         {in: Input{Format: ownFormat{}, ByRecord: true}, site: slotsOnly{n: 2}, want: 1},
		"JSON lines":                {in: rows(jsonl.Input[row]{}), file: "rows", site: slotsOnly{n: 2}, want: 16},
		"bad records that are kept": {in: rows(jsonl.Input[row]{MaxBad: 0.1}), file: "rows", site: slotsOnly{n: 2}, want: 1},
		"a table": {
			in:   rows(table.Input[row]{Format: jsonl.Input[row]{}}),
			file: "t",
			site: slotsOnly{n: 2},
			want: 16,
		},
		"a table whose format keeps bad records": {
			in: rows(table.Input[row]{Format: jsonl.Input[row]{MaxBad: 0.1}}), file: "t", site: slotsOnly{n: 2}, want: 1,
		},
		"a table of CSV": {
			in: rows(table.Input[row]{Format: format.CSVOf[row]{}}), file: "csv", site: slotsOnly{n: 2}, want: 1,
		},
		"maps that may fail": {
			in: plain, key: "mapreduce.map.failures.maxpercent", value: "10", site: slotsOnly{n: 2}, want: 1,
		},
	} {
		t.Run(about, func(t *testing.T) {
			settings := conf.New()
			if c.key != "" {
				settings.Set(c.key, c.value)
			}
			how, err := plan.ReadSettings(settings, c.site.local)
			if err != nil {
				t.Fatal(err)
			}
			c.in.Paths = []string{filepath.Join(dir, cmp.Or(c.file, "in"))}
			prog := &Program{Sources: []Source{{Inputs: []Input{c.in}, Shuffled: true, Inexact: c.inexact}}}
			p := &plan.Plan{Job: plan.Job{Settings: how}}
			if err := prog.cutInput(task.New(t.Context(), settings, fsys.New(settings)), p, c.site); err != nil {
				t.Fatal(err)
			}
			count, next := 0, int64(0)
			for _, task := range p.Maps[0] {
				for _, s := range task.Splits {
					if s.Start != next {
						t.Fatalf("a piece starts at %d, and the last ended at %d", s.Start, next)
					}
					if shown := s.Shown(); shown.Start != 0 || shown.Length != 4<<20 {
						t.Fatalf("the mapper is shown %s", shown)
					}
					count++
					next += s.Length
				}
			}
			if count != c.want || next != 4<<20 {
				t.Errorf("%d splits that end at %d, want %d", count, next, c.want)
			}
		})
	}
}

// TestSlowWorkFillsTheSlots gives the scheduler tasks whose time follows their bytes.
func TestSlowWorkFillsTheSlots(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, slots := range []int{3, 16, 64, 2000} {
		for _, files := range []int{1, 7, 300, 300 * 2000 / 64, slots + 1, 2*slots + 1, 4*slots + 1} {
			for _, combined := range []bool{false, true} {
				// A file is a block or less, and the input is at least a few of the smallest pieces for each slot.
				size := max(int64(slots)*(1<<20+rng.Int64N(200<<20))/int64(files), 1)
				splits := equalFiles(files, size)
				pieces := refine(splits, minClusterPiece, slots, 1<<30)
				took := makespan(t, plan.Group(pieces, 0, width(pieces, slots, combined)), slots)
				ideal := time.Duration(int64(files) * size / int64(slots))
				if ratio := float64(took) / float64(ideal); ratio > 1.3 {
					t.Errorf("%d files of %d bytes on %d slots, combined %v: %.2f times the ideal",
						files, size, slots, combined, ratio)
				}
			}
		}
	}
}

func equalFiles(n int, size int64) (splits []plan.Split) {
	const block = 128 << 20
	for i := range n {
		for start := int64(0); start < size; start += block {
			s := split.Split{Path: fmt.Sprint(i), Start: start, Length: min(block, size-start), Divisible: true}
			splits = append(splits, plan.Split{Split: s})
		}
	}
	return splits
}

// makespan runs tasks on a node for each slot, at a nanosecond a byte.
func makespan(t *testing.T, tasks []plan.Task, slots int) (now time.Duration) {
	type ending struct {
		at      time.Duration
		attempt plan.Attempt
	}
	var running []ending // the soonest first
	how, err := plan.ReadSettings(conf.New(), true)
	if err != nil {
		t.Fatal(err)
	}
	s := schedule.New(schedule.Config{Settings: how, Nodes: slots})
	done := 0
	step := func(e schedule.Event) {
		for _, a := range s.Step(now, e) {
			if start, ok := a.(schedule.Start); ok {
				end := ending{now + time.Duration(tasks[start.Attempt.Task].Length()), start.Attempt}
				i, _ := slices.BinarySearchFunc(running, end, func(a, b ending) int { return cmp.Compare(a.at, b.at) })
				running = slices.Insert(running, i, end)
			}
		}
	}
	step(schedule.Planned{Stages: []schedule.Stage{{Hosts: make([][]string, len(tasks))}}})
	for i := range slots {
		id := fmt.Sprint(i)
		step(schedule.Launched{Worker: schedule.Worker{ID: id, Node: id, Runs: [2]bool{true, true}, Free: true}})
		step(schedule.Joined{Worker: id})
	}
	for ; len(running) > 0; done++ {
		first := running[0]
		now, running = first.at, running[1:]
		step(schedule.Finished{Attempt: first.attempt})
		step(schedule.Committed{Attempt: first.attempt})
	}
	if done != len(tasks) {
		t.Fatalf("%d of %d tasks ran", done, len(tasks))
	}
	return now
}
