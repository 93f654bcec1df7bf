package page

import (
	"fmt"
	"time"

	"github.com/gomr-project/gomr/internal/engine/report"
)

// A graph is a flow's stages laid out in rows, each below the stages that it
// reads. Sizes are in pixels.
type graph struct {
	Width, Height int
	Hidden        int // early stages that are left out
	Boxes         []box
	Edges         []string // SVG paths
}

type box struct {
	report.Stage
	Number int
	X, Y   int
	Took   time.Duration
	Skew   float64 // how many times the mean the busiest task read
}

const (
	boxWidth, boxHeight = 330, 170
	gapX, gapY          = 24, 36
)

func newGraph(s *report.Status) *graph {
	if len(s.Stages) == 0 {
		return nil
	}
	g := &graph{Hidden: max(len(s.Stages)-maxRows, 0)}
	for i, st := range s.Stages[g.Hidden:] {
		g.Boxes = append(g.Boxes, newBox(st, g.Hidden+i+1, s.Now))
	}
	g.place(g.rows())
	for _, to := range g.Boxes {
		for _, parent := range g.parents(to) {
			g.Edges = append(g.Edges, curve(g.Boxes[parent], to))
		}
	}
	return g
}

func newBox(st report.Stage, number int, now time.Time) box {
	b := box{Stage: st, Number: number}
	if !st.End.IsZero() {
		now = st.End
	}
	if !st.Start.IsZero() {
		b.Took = now.Sub(st.Start)
	}
	if st.Total > 1 && st.Done == st.Total && st.RecordsIn > 0 {
		b.Skew = float64(st.MostRecords) * float64(st.Total) / float64(st.RecordsIn)
	}
	return b
}

// parents returns the indexes of the boxes that b reads.
func (g *graph) parents(b box) []int {
	var shown []int
	for _, parent := range b.Parents {
		if g.Hidden <= parent && parent < b.Number-1 {
			shown = append(shown, parent-g.Hidden)
		}
	}
	return shown
}

// rows returns the row of each box. A stage lies just above the first that reads
// it, which keeps edges short.
func (g *graph) rows() []int {
	rows := make([]int, len(g.Boxes))
	for i, b := range g.Boxes {
		for _, parent := range g.parents(b) {
			rows[i] = max(rows[i], rows[parent]+1)
		}
	}
	lowest := map[int]int{}
	for i := len(rows) - 1; i >= 0; i-- {
		if row, read := lowest[i]; read {
			rows[i] = row
		}
		for _, parent := range g.parents(g.Boxes[i]) {
			if row, read := lowest[parent]; !read || rows[i]-1 < row {
				lowest[parent] = rows[i] - 1
			}
		}
	}
	return rows
}

// place centres the boxes of each row.
func (g *graph) place(rows []int) {
	counts, widest := map[int]int{}, 0
	for _, row := range rows {
		counts[row]++
		widest = max(widest, counts[row])
	}
	g.Width = widest*(boxWidth+gapX) - gapX
	placed := map[int]int{}
	for i, row := range rows {
		b := &g.Boxes[i]
		b.X = (widest - counts[row] + 2*placed[row]) * (boxWidth + gapX) / 2
		b.Y = row * (boxHeight + gapY)
		placed[row]++
		g.Height = max(g.Height, b.Y+boxHeight)
	}
}

func curve(from, to box) string {
	x1, y1 := from.X+boxWidth/2, from.Y+boxHeight
	x2, y2 := to.X+boxWidth/2, to.Y
	return fmt.Sprintf("M%d %dC%d %d %d %d %d %d", x1, y1, x1, y1+gapY, x2, y2-gapY, x2, y2)
}
