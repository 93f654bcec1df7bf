package main

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/writable"
)

// columns returns a line's first four fields.
func columns(line string) (f [4]string) {
	for i := range f {
		f[i], line, _ = strings.Cut(line, "\t")
	}
	return f
}

// A row is a user or a visit, or both joined.
type row struct {
	Name, Country, URL string
	Size               int64
}

// join gives each user's last URL in the alphabet, and the bytes of all visits.
var join = gomr.Define("join", func(_ *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	users := gomr.Map(format.Text{}, func(t *gomr.Task[int64, row], _ int64, line string) error {
		f := columns(line)
		id, err := strconv.ParseInt(f[0], 10, 64)
		t.Emit(id, row{Name: f[1], Country: f[2]})
		return err
	}, p.In[0])
	visits := gomr.Map(format.Text{}, func(t *gomr.Task[int64, row], _ int64, line string) error {
		f := columns(line)
		id, idErr := strconv.ParseInt(f[2], 10, 64)
		size, sizeErr := strconv.ParseInt(f[3], 10, 64)
		t.Emit(id, row{URL: f[0], Size: size})
		return cmp.Or(idErr, sizeErr)
	}, p.In[1:]...)
	merge := gomr.Reduce(func(t *gomr.Task[int64, row], id int64, rows *gomr.Values[int64, row]) error {
		var all row
		for r := range rows.All() {
			if r.Name != "" {
				all.Name, all.Country = r.Name, r.Country
			}
			all.URL, all.Size = max(all.URL, r.URL), all.Size+r.Size
		}
		t.Emit(id, all)
		return nil
	}, nil)
	return gomr.NewJob(gomr.Union(users, visits), merge, p.Out), nil
})

type hit struct {
	URL  string
	Time int64
}

// bursts counts each URL's visits that follow half an hour without one.
var bursts = gomr.Define("bursts", func(_ *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	hits := gomr.Map(format.Text{}, func(t *gomr.Task[hit, writable.Null], _ int64, line string) error {
		f := columns(line)
		time, err := strconv.ParseInt(f[1], 10, 64)
		t.Emit(hit{f[0], time}, writable.Null{})
		return err
	}, p.In...)
	count := gomr.Reduce(func(t *gomr.Task[string, int64], first hit, hits *gomr.Values[hit, writable.Null]) error {
		var bursts, last int64
		for h := range hits.Pairs() {
			if h.Time-last > 1800 {
				bursts++
			}
			last = h.Time
		}
		t.Emit(first.URL, bursts)
		return nil
	}, nil)
	count.Partition = func(h hit, _ writable.Null, n int) int { return gomr.HashPartition(writable.HashBytes(h.URL), n) }
	count.SameGroup = func(a, b hit) bool { return a.URL == b.URL }
	return gomr.NewJob(hits, count, p.Out), nil
})
