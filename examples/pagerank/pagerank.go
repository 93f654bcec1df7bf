// Package pagerank ranks the pages of a graph. It shows a loop, and a collection
// from outside it that every round joins.
package pagerank

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/flow"
	"github.com/gomr-project/gomr/format"
)

// Params names the graph and the output.
type Params struct {
	Rounds  int
	In, Out string
}

// Parse reads the command line.
func Parse(args []string) (Params, error) {
	const usage = gomr.UsageError("ROUNDS IN OUT")
	if len(args) != 3 {
		return Params{}, usage
	}
	rounds, err := strconv.Atoi(args[0])
	if err != nil {
		return Params{}, fmt.Errorf("ROUNDS must be a number: %w", usage)
	}
	return Params{rounds, args[1], args[2]}, nil
}

type (
	// Ranks are in millionths, so that their sums are exact.
	ranks    = flow.Data[int64, int64]
	rankTask = gomr.Task[int64, int64]
)

type page struct {
	Rank  int64
	Links []int64
}

// Flow reads lines of a page's number, its first rank and the pages that it links
// to, such as "1<tab>1000000<tab>2,3". It writes each page's number and rank.
var Flow = flow.Define("pagerank", func(f *flow.Flow, p Params) error {
	pages := flow.Read(f, format.Text{}, parse, p.In)
	flow.Map(pages, firstRank).Iterate(p.Rounds, nil, func(last ranks) ranks {
		shares := flow.Join(pages, last, spread)
		return flow.Map(flow.Fold(shares, flow.Sum), damp)
	}).Write(nil, p.Out)
	return nil
})

func parse(t *gomr.Task[int64, page], _ int64, line string) error {
	var numbers []int64
	for field := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == '\t' || r == ',' }) {
		n, err := strconv.ParseInt(field, 10, 64)
		if err != nil {
			return err
		}
		numbers = append(numbers, n)
	}
	switch len(numbers) {
	case 0:
	case 1:
		return fmt.Errorf("page %d has no rank", numbers[0])
	default:
		t.Emit(numbers[0], page{numbers[1], numbers[2:]})
	}
	return nil
}

func firstRank(t *rankTask, id int64, p page) error {
	t.Emit(id, p.Rank)
	return nil
}

func spread(t *rankTask, id int64, p page, rank int64) error {
	t.Emit(id, 0) // so that a page with no links to it stays
	for _, to := range p.Links {
		t.Emit(to, rank/int64(len(p.Links)))
	}
	return nil
}

func damp(t *rankTask, id, sum int64) error {
	t.Emit(id, 150_000+sum*85/100)
	return nil
}
