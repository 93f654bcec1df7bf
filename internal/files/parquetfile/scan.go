package parquetfile

import (
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gomr-project/gomr/internal/files/ranges"
	"github.com/gomr-project/gomr/internal/files/row"
)

// Scan implements [row.File]. A row group belongs to the range that holds its middle.
func (f *File) Scan(start, end int64, use *row.Selection, filter *row.Filter) (row.Scanner, error) {
	s := &scanner{fetcher: ranges.Fetcher{File: f.data}}
	s.root = s.pick(f.root, use, true)
	for i := range f.groups {
		g := &f.groups[i]
		var length int64
		for _, c := range g.Chunks {
			length += c.Meta.StoredSize
		}
		switch middle := min(g.Chunks[0].Meta.start()+length/2, f.size-1); {
		case middle < start || middle >= end:
		case filter.Excludes(f.root.Type, func(column []int) row.Bounds { return f.bounds(g, column) }):
			s.skipped += g.Rows
		default:
			s.groups = append(s.groups, g)
			s.total += g.Rows
		}
	}
	return s, nil
}

func (f *File) bounds(g *group, column []int) row.Bounds {
	n := f.root
	for _, i := range column {
		n = n.children[i]
	}
	s := &g.Chunks[n.chunk].Meta.Statistics
	b := row.Bounds{NoNulls: s.Nulls.Valid && s.Nulls.V == 0, AllNull: s.Nulls.Valid && s.Nulls.V == g.Rows}
	least, most := s.Min, s.Max
	isBytes := n.physical == format.ByteArray || n.physical == format.FixedLenByteArray
	if len(most) == 0 && !isBytes && !n.Type.Unsigned { // The older fields were always compared with a sign.
		least, most = s.SignedMin, s.SignedMax
	}
	if len(most) == 0 || n.physical == format.Int96 || n.Type.Kind == row.Null || len(least) == 0 && n.Type.Wide {
		return b
	}
	bounds := &row.Vector{Len: 2}
	for _, stored := range [][]byte{least, most} {
		if n.physical == format.ByteArray {
			bounds.Strings = append(bounds.Strings, string(stored))
			continue
		}
		if value := (plain{node: n, data: stored}); value.read(bounds, 1) != nil ||
			len(value.data) > 0 && n.physical != format.Boolean {
			return b
		}
	}
	if n.oldZone == nil || bounds.Ints[0] >= 0 { // Mending the calendar may change the order of old times.
		b.Range = bounds
	}
	return b
}

// A reader reads the selected part of a node.
type reader struct {
	*node
	parts  []*reader // nil where a child is not selected
	column *column   // of a leaf
	guide  *column   // of the first selected leaf below, whose levels also describe this node
}

type scanner struct {
	fetcher ranges.Fetcher
	root    *reader
	columns []*column
	groups  []*group // those not yet begun

	offset               int64
	batch, elements      int
	left                 int64 // rows in the group
	done, total, skipped int64
}

func (s *scanner) pick(n *node, use *row.Selection, isRoot bool) *reader {
	r := &reader{node: n, parts: make([]*reader, len(n.children))}
	if n.chunk >= 0 {
		r.column = &column{node: n, elements: &s.elements}
		r.guide = r.column
		s.columns = append(s.columns, r.column)
	}
	pickChild := func(i int, use *row.Selection) {
		r.parts[i] = s.pick(n.children[i], use, false)
		if r.guide == nil {
			r.guide = r.parts[i].guide
		}
	}
	for i := range n.children {
		if use.Part(i) != nil {
			pickChild(i, use.Part(i))
		}
	}
	for i := 0; r.guide == nil && !isRoot && i < len(n.children); i++ { // No field is wanted, but the nulls are.
		pickChild(i, nil)
	}
	if r.guide != nil && !isRoot && n.chunk < 0 {
		r.guide.keepsLevels = true
	}
	return r
}

func (s *scanner) Position() row.Position {
	return row.Position{Offset: s.offset, Progress: float64(s.done) / float64(max(s.total, 1)), Skipped: s.skipped}
}

func (s *scanner) Next(v *row.Vector) error {
	if s.left == 0 && len(s.groups) == 0 {
		return io.EOF
	}
	if err := s.next(v); err != nil {
		return fmt.Errorf("the Parquet row group at byte %d: %w", s.offset, err)
	}
	return nil
}

func (s *scanner) next(v *row.Vector) error {
	if s.left == 0 {
		if err := s.startGroup(); err != nil {
			return err
		}
	}
	v.Len, s.elements = int(min(s.left, int64(s.batch))), 0
	if err := s.root.readParts(v, v.Len); err != nil {
		return err
	}
	s.left -= int64(v.Len)
	s.done += int64(v.Len)
	for _, c := range s.columns {
		if s.left == 0 && c.unread() > 0 {
			return fmt.Errorf("column %s has %d more values than there are rows", c.path, c.unread())
		}
	}
	return s.root.checkParts(v)
}

func (s *scanner) startGroup() error {
	g := s.groups[0]
	s.groups, s.offset, s.left = s.groups[1:], g.Chunks[0].Meta.start(), g.Rows
	chunks := make([]*ranges.Range, len(s.columns))
	var size int64
	for i, c := range s.columns {
		meta := &g.Chunks[c.chunk].Meta
		chunks[i] = c.start(meta)
		size += min(max(meta.Size, meta.Values), 1<<40)
	}
	s.batch = row.BatchRows(g.Rows, len(s.columns), size)
	return s.fetcher.Fetch(chunks)
}

func (r *reader) readParts(v *row.Vector, rows int) error {
	for i, part := range r.parts {
		if part == nil {
			continue
		}
		if err := part.read(v.Child(i), rows); err != nil {
			return err
		}
	}
	return nil
}

// read fills v with the node's entries in the next rows.
func (r *reader) read(v *row.Vector, rows int) error {
	if r.column != nil {
		return r.column.read(v, rows)
	}
	if err := r.readParts(v, rows); err != nil || r.guide == nil {
		return err
	}
	if err := r.countEntries(v, r.guide.repetitions, r.guide.definitions); err != nil {
		return err
	}
	return r.checkParts(v)
}

// countEntries finds the nulls of a node, and the lengths of a list or a map.
func (n *node) countEntries(v *row.Vector, repetitions, definitions []int32) error {
	repeats := n.Type.Kind == row.List || n.Type.Kind == row.Map
	for i, definition := range definitions {
		var repetition int32
		if len(repetitions) > 0 {
			repetition = repetitions[i]
		}
		switch {
		case repeats && repetition == n.depth+1:
			if len(v.Ints) == 0 {
				return fmt.Errorf("column %s continues a list that has not begun", n.path)
			}
			v.Ints[len(v.Ints)-1]++
		case repetition > n.depth || definition < n.reached:
		case definition < n.present:
			v.AddNull()
		case !repeats:
			v.Len++
		case definition > n.present:
			v.AddInt(1)
		default:
			v.AddInt(0)
		}
	}
	return nil
}

// checkParts makes sure that all leaves tell of the same entries.
func (r *reader) checkParts(v *row.Vector) error {
	want := v.Values()
	if r.Type.Kind != row.Struct {
		want = 0
		for _, length := range v.Ints {
			want += int(length)
		}
	}
	for i, part := range r.parts {
		if part == nil {
			continue
		}
		for part.guide == nil && v.Child(i).Len < want { // A group with no leaf holds nothing.
			v.Child(i).AddNull()
		}
		if got := v.Child(i).Len; got != want {
			return fmt.Errorf("column %s has %d values where its neighbours have %d", part.path, got, want)
		}
	}
	return nil
}
