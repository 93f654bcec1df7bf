package main

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
)

// A share is rank that flows to a node, or the node's own links.
type share struct {
	Rank  int64
	Links string
}

// pageRank is one round, in whole numbers so that sums are exact.
var pageRank = gomr.Define("pagerank", func(_ *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	return gomr.NewJob(gomr.Map(format.Text{}, spread, p.In...), gomr.Reduce(gather, nil), p.Out), nil
})

func spread(t *gomr.Task[int64, share], _ int64, line string) error {
	f := columns(line)
	node, nodeErr := strconv.ParseInt(f[0], 10, 64)
	rank, rankErr := strconv.ParseInt(f[1], 10, 64)
	t.Emit(node, share{Links: f[2]})
	rank /= int64(strings.Count(f[2], ",") + 1)
	for link := range strings.SplitSeq(f[2], ",") {
		to, err := strconv.ParseInt(link, 10, 64)
		if err != nil {
			return err
		}
		t.Emit(to, share{Rank: rank})
	}
	return cmp.Or(nodeErr, rankErr)
}

func gather(t *gomr.Task[int64, share], node int64, shares *gomr.Values[int64, share]) error {
	var all share
	for s := range shares.All() {
		all.Rank, all.Links = all.Rank+s.Rank, cmp.Or(all.Links, s.Links)
	}
	all.Rank = 150_000 + all.Rank*85/100
	t.Emit(node, all)
	return nil
}
