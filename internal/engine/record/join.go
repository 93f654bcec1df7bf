package record

import (
	"strings"

	"github.com/gomr-project/gomr/internal/engine/sorter"
)

// CoGroup calls f for each key of either side, in order. One of its Values may be empty.
func CoGroup[K, A, B any](
	left *Groups[K, A], right *Groups[K, B], f func(K, *Values[K, A], *Values[K, B]) error,
) error {
	env := left.values.env
	compare := left.values.layout.byteOrder(env.Fail)
	if compare == nil {
		compare = strings.Compare
	}
	noA := &Values[K, A]{layout: left.values.layout, env: env}
	noB := &Values[K, B]{layout: right.values.layout, env: env}
	keyA, as, moreA := left.Next()
	keyB, bs, moreB := right.Next()
	for (moreA || moreB) && env.Err() == nil {
		order := -1
		if !moreA {
			order = 1
		} else if moreB {
			order = compare(as.sortKey, bs.sortKey)
		}
		var err error
		switch {
		case order < 0:
			noB.lastKey = as.lastKey
			err = f(keyA, as, noB)
		case order > 0:
			noA.lastKey = bs.lastKey
			if err := f(keyB, noA, bs); err != nil {
				return right.locate(err)
			}
		default:
			err = f(keyA, as, bs)
		}
		if err != nil {
			return left.locate(err)
		}
		if order <= 0 {
			keyA, as, moreA = left.Next()
		}
		if order >= 0 {
			keyB, bs, moreB = right.Next()
		}
	}
	return nil
}

// A Held is a group's values, kept so that they can be read many times. Past some
// megabytes they go to disk.
type Held[K, V any] struct {
	sorting *sorter.Config
	from    *Values[K, V]
	raw     []string
	files   []sorter.File // of the values after those
}

// NewHeld returns a Held that keeps about sorting.Memory bytes in memory.
func NewHeld[K, V any](sorting *sorter.Config) *Held[K, V] { return &Held[K, V]{sorting: sorting} }

// Fill replaces what is held with the values that have not been read.
func (h *Held[K, V]) Fill(values *Values[K, V]) (err error) {
	for _, f := range h.files {
		if err := h.sorting.Disk.Remove(f.Name); err != nil {
			return err
		}
	}
	clear(h.raw)
	h.from, h.raw, h.files = values, h.raw[:0], nil
	const perValue = 16
	for size := 0; size < h.sorting.Memory && values.More(); {
		raw := values.skip()
		h.raw = append(h.raw, raw)
		size += len(raw) + perValue
	}
	if !values.More() {
		return nil
	}
	rest := sorter.NewCollector(h.sorting, sorter.Options{Parts: 1})
	for values.More() {
		rest.Add(0, "", values.skip())
	}
	h.files, err = rest.Finish()
	return err
}

// Each calls f with a new copy of each value.
func (h *Held[K, V]) Each(f func(V) error) error {
	for _, raw := range h.raw {
		if err := h.call(f, raw); err != nil {
			return err
		}
	}
	if h.files == nil {
		return nil
	}
	m, err := sorter.Merge(h.sorting, h.files, 0)
	if err != nil {
		return err
	}
	defer m.Close()
	for _, values, ok := m.Next(); ok && h.from.env.Err() == nil; _, values, ok = m.Next() {
		raw, _ := sorter.CutValue(values)
		if err := h.call(f, raw); err != nil {
			return err
		}
	}
	return m.Err()
}

func (h *Held[K, V]) call(f func(V) error, raw string) error {
	value, err := h.from.layout.decodeValue(raw)
	if err != nil {
		return err
	}
	return f(value)
}
