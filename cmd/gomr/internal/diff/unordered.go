package diff

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/internal/engine/sorter"
	"github.com/gomr-project/gomr/internal/files/dump"
	"github.com/gomr-project/gomr/writable"
)

// unordered sorts each side on the local disk, and walks the two together.
func (c *comparison) unordered(files [2]map[string]string) error {
	dir, err := os.MkdirTemp("", "gomr-diff-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	config := &sorter.Config{Disk: sorter.Dir(c.ctx, dir), Memory: cmp.Or(c.Memory, 64<<20), Width: 64}
	var sides [2]cursor
	for i := range sides {
		if sides[i].Merger, err = c.sort(config, files[i]); err != nil {
			return err
		}
		defer sides[i].Close()
		sides[i].advance()
	}
	for a, b := &sides[0], &sides[1]; (a.more || b.more) && !c.done() && a.Err() == nil && b.Err() == nil; {
		switch both := a.more && b.more; {
		case both &&
			(a.key == b.key || c.Tolerance > 0 && a.record != b.record && near(a.kind(), a.record, b.record, c.Tolerance)):
			a.advance()
			b.advance()
		case !b.more || both && a.key < b.key:
			c.report("< %s\n", show(a.record, 0))
			a.advance()
		default:
			c.report("> %s\n", show(b.record, 0))
			b.advance()
		}
	}
	return cmp.Or(sides[0].Err(), sides[1].Err())
}

func (c *comparison) sort(config *sorter.Config, files map[string]string) (*sorter.Merger, error) {
	collector := sorter.NewCollector(config, sorter.Options{Parts: 1})
	defer collector.Release()
	var key writable.Key
	for _, name := range slices.Sorted(maps.Keys(files)) {
		for r, err := range c.records(files[name]) {
			if err != nil {
				return nil, err
			}
			key.Reset(key.Bytes()[:0])
			c.sortKey(&key, r)
			if r.Kind != "text" {
				r.Text = r.Kind + ": " + r.Text
			}
			collector.Add(0, string(key.Bytes()), content(r))
		}
	}
	runs, err := collector.Finish()
	if err == nil {
		runs, err = sorter.Narrow(config, runs, config.Width)
	}
	if err != nil {
		return nil, err
	}
	return sorter.Merge(config, runs, 0)
}

// sortKey orders records so that those which may match are neighbours.
func (c *comparison) sortKey(key *writable.Key, r dump.Record) {
	rest, found := "", []number(nil)
	if c.Tolerance > 0 {
		rest, found = numbers(r.Kind, content(r))
	}
	if found == nil {
		key.Text(r.Key)
		key.Text(r.Value)
	} else {
		key.Text("")
		key.Text(rest)
	}
	key.Text(r.Kind)
	for _, n := range found {
		key.Float64(n.value)
	}
	for _, n := range found { // a float64 cannot tell large integers apart
		key.Text(n.whole)
	}
}

// A cursor is at one record of a sorted side.
type cursor struct {
	*sorter.Merger
	key, record, rest string
	more              bool
}

func (c *cursor) advance() {
	if c.rest == "" {
		c.key, c.rest, c.more = c.Next()
	}
	if c.more {
		c.record, c.rest = sorter.CutValue(c.rest)
	}
}

// kind returns the start of the kind that a binary file's record is shown with.
func (c *cursor) kind() string {
	kind, _, _ := strings.Cut(c.record, ": ")
	return kind
}
