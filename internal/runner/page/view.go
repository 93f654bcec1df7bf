package page

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/task"
)

// A view is a Status laid out for the template. Positions are in percent.
type view struct {
	*report.Status
	Refresh  bool
	Elapsed  time.Duration
	Figures  []figure
	Graph    *graph
	Nodes    []node
	Skew     []skew
	Active   []report.Attempt
	Failures []report.Attempt
	Groups   []group
}

type figure struct{ Name, Value string }

type node struct {
	Name  string
	Lanes [][]bar
}

type bar struct {
	report.Attempt
	Class       string
	Left, Width float64
	Took        time.Duration
}

type skew struct {
	Kind         string
	Median, Most int64
	Columns      []column
}

type column struct {
	report.Attempt
	Height float64
	Hot    bool
}

type group struct {
	Name string
	Rows [][2]string
}

// maxRows bounds each list, and the columns of a chart.
const maxRows = 100

func newView(s *report.Status, live bool) *view {
	v := &view{Status: s, Refresh: live && !s.State.Done(), Elapsed: s.Now.Sub(s.Start), Graph: newGraph(s)}
	count := func(name string) int64 { return s.Counters.Get(task.TaskGroup, name) }
	written := count("REDUCE_OUTPUT_RECORDS")
	if s.Reduces.Total == 0 {
		written = count("MAP_OUTPUT_RECORDS")
	}
	v.Figures = []figure{
		{"Elapsed", duration(v.Elapsed)},
		{"Read", report.Bytes(s.Counters.Get(task.InputGroup, "BYTES_READ"))},
		{"Records in", number(count("MAP_INPUT_RECORDS"))},
		{"Shuffled", report.Bytes(count("REDUCE_SHUFFLE_BYTES"))},
		{"Records out", number(written)},
		{"Written", report.Bytes(s.Counters.Get(task.OutputGroup, "BYTES_WRITTEN"))},
	}
	attempts := slices.SortedStableFunc(slices.Values(s.Attempts), func(a, b report.Attempt) int {
		return a.Start.Compare(b.Start)
	})
	v.layOutTimeline(attempts)
	if v.Graph == nil { // a flow's tasks differ by stage, and each stage shows its own skew
		v.layOutSkew("Maps", "m", attempts)
		v.layOutSkew("Reducers", "r", attempts)
	}
	for _, a := range attempts {
		if a.Failure != nil && len(v.Failures) < maxRows {
			v.Failures = append(v.Failures, a)
		}
		if a.End.IsZero() && len(v.Active) < maxRows {
			v.Active = append(v.Active, a)
		}
	}
	for g, counters := range s.Counters.Titled() {
		v.Groups = append(v.Groups, group{Name: g})
		for name, n := range counters {
			last := &v.Groups[len(v.Groups)-1]
			last.Rows = append(last.Rows, [2]string{name, number(n)})
		}
	}
	return v
}

// layOutTimeline puts each attempt in the first lane of its node that is free.
func (v *view) layOutTimeline(attempts []report.Attempt) {
	nodes := map[string][][]bar{}
	scale := 100 / float64(max(v.Elapsed, 1))
	for _, a := range attempts {
		if a.End.IsZero() {
			a.End = v.Now
		}
		b := bar{
			a,
			a.Name[:1] + " " + strings.ReplaceAll(a.State, " ", "-"),
			float64(a.Start.Sub(v.Start)) * scale,
			float64(a.End.Sub(a.Start)) * scale,
			a.End.Sub(a.Start),
		}
		lanes := nodes[a.Node]
		i := slices.IndexFunc(lanes, func(lane []bar) bool { return !lane[len(lane)-1].End.After(a.Start) })
		if i < 0 {
			i, lanes = len(lanes), append(lanes, nil)
		}
		lanes[i] = append(lanes[i], b)
		nodes[a.Node] = lanes
	}
	for _, name := range slices.Sorted(maps.Keys(nodes)) {
		v.Nodes = append(v.Nodes, node{name, nodes[name]})
	}
}

func (v *view) layOutSkew(kind, prefix string, attempts []report.Attempt) {
	var done []report.Attempt
	for _, a := range attempts {
		if strings.HasPrefix(a.Name, prefix) && (a.State == "succeeded" || a.End.IsZero()) {
			done = append(done, a)
		}
	}
	if len(done) < 2 {
		return
	}
	slices.SortStableFunc(done, func(a, b report.Attempt) int { return cmp.Compare(b.Records, a.Records) })
	s := skew{Kind: kind, Median: done[len(done)/2].Records, Most: done[0].Records}
	n := min(len(done), maxRows)
	for i := range n {
		a := done[i*len(done)/n]
		s.Columns = append(s.Columns, column{
			a,
			100 * float64(a.Records) / float64(max(s.Most, 1)),
			!a.End.IsZero() && a.Records > 3*s.Median+1000,
		})
	}
	v.Skew = append(v.Skew, s)
}

// number groups digits by threes.
func number(n int64) string {
	s := strconv.FormatInt(n, 10)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

func duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return d.Round(time.Millisecond).String()
	case d < time.Minute:
		return d.Round(100 * time.Millisecond).String()
	}
	return d.Round(time.Second).String()
}
