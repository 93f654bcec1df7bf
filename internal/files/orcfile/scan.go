package orcfile

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/gomr-project/gomr/internal/files/ranges"
	"github.com/gomr-project/gomr/internal/files/row"
)

// Scan implements [row.File]. A stripe belongs to the range that holds its middle.
func (f *File) Scan(start, end int64, use *row.Selection, filter *row.Filter) (row.Scanner, error) {
	s := &scanner{File: f, fetcher: ranges.Fetcher{File: f.data}, columns: map[int64]*column{}}
	s.root = s.pick(f.root, use, "")
	var statistics [][]byte
	for _, stripe := range f.stripes {
		if middle := (stripe.offset + stripe.end) / 2; middle < start || middle >= end || stripe.rows == 0 {
			continue
		}
		if filter != nil && statistics == nil {
			m, err := f.readMessage(f.statistics.Start, f.statistics.Length)
			if err != nil {
				return nil, fmt.Errorf("the ORC statistics at byte %d: %w", f.statistics.Start, err)
			}
			statistics = m.all(metadataStripes)
		}
		bounds := func(column []int) row.Bounds { return f.bounds(statistics[stripe.index], column) }
		if len(statistics) == len(f.stripes) && filter.Excludes(f.root.Type, bounds) {
			s.skipped += stripe.rows
			continue
		}
		s.stripes, s.total = append(s.stripes, stripe), s.total+stripe.rows
	}
	return s, nil
}

type scanner struct {
	*File
	fetcher ranges.Fetcher
	root    *column
	columns map[int64]*column // those that are selected, by number
	stripes []stripe          // those not yet begun

	offset               int64
	zone                 *time.Location // of the stripe's writer
	batch, budget        int            // the rows in a batch, and how many more values it may have
	left                 int64          // rows in the stripe
	done, total, skipped int64
}

func (s *scanner) pick(n *node, use *row.Selection, path string) *column {
	c := &column{node: n, scanner: s, path: path[:min(len(path), 200)], parts: make([]*column, len(n.children))}
	s.columns[int64(n.id)] = c
	for i, child := range n.children {
		switch {
		case use.Part(i) == nil:
		case path == "":
			c.parts[i] = s.pick(child, use.Part(i), child.name)
		default:
			c.parts[i] = s.pick(child, use.Part(i), c.path+"."+child.name)
		}
	}
	return c
}

func (s *scanner) Position() row.Position {
	return row.Position{Offset: s.offset, Progress: float64(s.done) / float64(max(s.total, 1)), Skipped: s.skipped}
}

func (s *scanner) Next(v *row.Vector) error {
	if s.left == 0 && len(s.stripes) == 0 {
		return io.EOF
	}
	if err := s.next(v); err != nil {
		return fmt.Errorf("the ORC stripe at byte %d: %w", s.offset, err)
	}
	return nil
}

func (s *scanner) next(v *row.Vector) error {
	if s.left == 0 {
		if err := s.startStripe(); err != nil {
			return err
		}
	}
	rows := int(min(s.left, int64(s.batch)))
	s.budget = row.MaxValues + rows*len(s.columns)
	s.left -= int64(rows)
	s.done += int64(rows)
	return s.root.read(v, rows)
}

func (s *scanner) startStripe() error {
	stripe := s.stripes[0]
	s.stripes, s.offset, s.left = s.stripes[1:], stripe.offset, stripe.rows
	tail, err := s.readMessage(stripe.footerAt, stripe.end-stripe.footerAt)
	if err != nil {
		return fmt.Errorf("its footer: %w", err)
	}
	wanted, err := s.placeStreams(stripe, tail)
	if err != nil {
		return fmt.Errorf("its footer: %w", err)
	}
	if err := s.fetcher.Fetch(wanted); err != nil {
		return err
	}
	var size int64
	for _, r := range wanted {
		size += 4 * r.Length // once decompressed, at a guess
	}
	encodings := tail.all(tailEncodings)
	s.zone = nil
	for _, n := range s.File.root.walk(nil) {
		c := s.columns[int64(n.id)]
		if c == nil {
			continue
		}
		if n.id >= len(encodings) {
			return errors.New("its footer lacks a column")
		}
		if err := c.start(encodings[n.id], tail.text(tailZone)); err != nil {
			return fmt.Errorf("column %s: %w", c.path, err)
		}
		if n.id < len(s.counts) {
			size += min(s.counts[n.id]/max(s.rows, 1), row.MaxValues) * min(stripe.rows, 1<<32)
		}
	}
	s.batch = row.BatchRows(stripe.rows, len(s.columns), size)
	return nil
}

// placeStreams finds the streams of the selected columns, which lie one after another.
func (s *scanner) placeStreams(stripe stripe, tail message) ([]*ranges.Range, error) {
	for _, c := range s.columns {
		for i := range c.streams {
			c.streams[i] = stream{inflater: &s.inflater, buffer: c.streams[i].buffer}
		}
	}
	var wanted []*ranges.Range
	at := stripe.offset
	for _, data := range tail.all(tailStreams) {
		m, err := parseMessage(data)
		if err != nil {
			return nil, err
		}
		kind, length, c := m.size(streamKind), m.size(streamLength), s.columns[m.size(streamColumn)]
		if length > stripe.footerAt-at {
			return nil, errors.New("it puts a stream outside the stripe")
		}
		if c != nil && kind < streamKinds && length > 0 {
			r := &c.streams[kind].stored
			if r.Length > 0 {
				return nil, fmt.Errorf("it gives column %s a stream twice", c.path)
			}
			r.Start, r.Length = at, length
			wanted = append(wanted, r)
		}
		at += length
	}
	return wanted, nil
}
