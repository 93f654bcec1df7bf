// Package ranges reads many ranges of one file, as the columns of a row group are,
// in few requests and bounded memory.
package ranges

import (
	"cmp"
	"io"
	"slices"

	"golang.org/x/sync/errgroup"
)

const (
	budget   = 64 << 20 // is shared by the ranges of one Fetch
	minShare = 64 << 10 // is what each range gets at least
	maxGap   = 8 << 10  // between ranges that are read as one
	maxRun   = 8 << 20  // A request is not lengthened past this, so that several run at once.
	parallel = 4
)

// A Range is some bytes of a file, which are read in order.
type Range struct {
	Start, Length int64

	file   io.ReaderAt
	window []byte // fetched, and not yet taken
	taken  int64
	step   int64 // how much to fetch at a time
	own    []byte
}

// A Fetcher reads ranges of a file.
type Fetcher struct {
	File   io.ReaderAt
	buffer []byte
}

// A run is one request, for the beginnings of some ranges.
type run struct {
	start, end int64
	ranges     []*Range
}

// Fetch reads the ranges, which must lie within the file, or as much of each as the
// budget allows. The ranges of the call before can then no longer be read.
func (f *Fetcher) Fetch(ranges []*Range) error {
	runs, total := plan(ranges)
	f.buffer = slices.Grow(f.buffer[:0], int(total))
	free := f.buffer[:total]
	var requests errgroup.Group
	requests.SetLimit(parallel)
	for _, run := range runs {
		data := free[:run.end-run.start]
		free = free[len(data):]
		for _, r := range run.ranges {
			r.file, r.taken = f.File, 0
			r.window = data[r.Start-run.start:][:min(r.Length, r.step)]
		}
		requests.Go(func() error { return ReadFull(f.File, data, run.start) })
	}
	return requests.Wait()
}

func plan(ranges []*Range) (runs []run, total int64) {
	left := int64(budget)
	for i, r := range slices.SortedFunc(slices.Values(ranges), byLength) { // Short ranges leave their share to long ones.
		r.step = max(left/int64(len(ranges)-i), minShare)
		left -= min(r.Length, r.step)
	}
	for _, r := range slices.SortedFunc(slices.Values(ranges), byStart) {
		end := r.Start + min(r.Length, r.step)
		if n := len(runs); n == 0 || r.Start > runs[n-1].end+maxGap || runs[n-1].end-runs[n-1].start > maxRun {
			runs = append(runs, run{start: r.Start, end: r.Start})
		}
		last := &runs[len(runs)-1]
		total += max(end-last.end, 0)
		last.end, last.ranges = max(last.end, end), append(last.ranges, r)
	}
	return runs, total
}

func byLength(a, b *Range) int { return cmp.Compare(a.Length, b.Length) }
func byStart(a, b *Range) int  { return cmp.Compare(a.Start, b.Start) }

// ReadFull fills p from an offset. The file's end is io.ErrUnexpectedEOF.
func ReadFull(file io.ReaderAt, p []byte, offset int64) error {
	if len(p) == 0 {
		return nil
	}
	n, err := file.ReadAt(p, offset)
	switch {
	case n == len(p):
		return nil
	case err == nil || err == io.EOF:
		return io.ErrUnexpectedEOF
	}
	return err
}

// Offset returns where the next byte is in the file.
func (r *Range) Offset() int64 { return r.Start + r.taken }

// Left returns how many bytes have not been taken.
func (r *Range) Left() int64 { return r.Length - r.taken }

// Peek returns the next n bytes, or all that are left if those are fewer. They are
// good until the next call.
func (r *Range) Peek(n int) ([]byte, error) {
	n = int(min(int64(n), r.Left()))
	if have := len(r.window); have < n {
		size := int(min(max(int64(n), r.step), r.Left()))
		r.own = slices.Grow(r.own[:0], size)[:size]
		copy(r.own, r.window)
		if err := ReadFull(r.file, r.own[have:], r.Offset()+int64(have)); err != nil {
			return nil, err
		}
		r.window = r.own
	}
	return r.window[:n], nil
}

// Take is like Peek, but moves past the bytes, which must all be there.
func (r *Range) Take(n int) ([]byte, error) {
	if n < 0 || int64(n) > r.Left() {
		return nil, io.ErrUnexpectedEOF
	}
	data, err := r.Peek(n)
	if err != nil {
		return nil, err
	}
	r.window, r.taken = r.window[n:], r.taken+int64(n)
	return data, nil
}
