package page

import (
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/engine/report"
)

func TestStagesLieBelowWhatTheyRead(t *testing.T) {
	g := newGraph(&report.Status{Stages: []report.Stage{{}, {}, {}, {Parents: []int{0, 1}}, {Parents: []int{3, 2}}}})
	for i, row := range []int{0, 0, 1, 1, 2} {
		if got := g.Boxes[i].Y / (boxHeight + gapY); got != row {
			t.Errorf("stage %d is in row %d, want %d", i+1, got, row)
		}
	}
	if len(g.Edges) != 4 || g.Boxes[2].X == g.Boxes[3].X {
		t.Errorf("%d edges, and boxes %+v", len(g.Edges), g.Boxes)
	}
}

func TestLongLoopShowsItsLatestStagesAsText(t *testing.T) {
	s := &report.Status{Stages: make([]report.Stage, 1000)}
	for i := range s.Stages[1:] {
		s.Stages[i+1] = report.Stage{Name: "<b>read</b>", Parents: []int{i}}
	}
	var b strings.Builder
	if err := Write(&b, s, false); err != nil {
		t.Fatal(err)
	}
	page := b.String()
	if strings.Count(page, `class="stage"`) != maxRows || strings.Contains(page, "<b>read") {
		t.Errorf("the page has %d bytes, and too many stages or a name as markup", len(page))
	}
}
