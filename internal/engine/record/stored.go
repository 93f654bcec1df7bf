package record

import (
	"encoding/binary"
	"fmt"

	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/engine/sorter"
	"github.com/gomr-project/gomr/writable"
)

// A Store keeps records between stages, in the order in which they came. To the
// sorter they are a few long values of one key, each a run of
//
//	uvarint(len(key)) key uvarint(len(value)) value
//
// Every collection of a flow may be stored, so this type is compiled for each pair
// of types in a program. That is why it shares no generic code with a Shuffle.
type Store[K, V any] struct {
	keys   *writable.Codec[K]
	values *writable.Codec[V]
}

// NewStore returns a Store, or an error if the types cannot be encoded.
func NewStore[K, V any]() (Store[K, V], error) {
	keys, err := writable.For[K]()
	if err != nil {
		return Store[K, V]{}, fmt.Errorf("the key: %w", err)
	}
	values, err := writable.For[V]()
	if err != nil {
		return Store[K, V]{}, fmt.Errorf("the value: %w", err)
	}
	return Store[K, V]{keys, values}, nil
}

// Collect returns the function that writes a record to one of the stage's outputs,
// and one to call after the last.
func (s Store[K, V]) Collect(a Edges, output int) (emit func(K, V), flush func()) {
	w := &runWriter{Edges: a, collector: a.Collect(output, nil, sorter.Options{})}
	var buf []byte
	emit = func(key K, value V) {
		var err error
		buf, err = s.keys.Append(buf[:0], key)
		keyLen := len(buf)
		if err == nil {
			buf, err = s.values.Append(buf, value)
		}
		if err != nil {
			a.Env().Fail(err)
			return
		}
		w.add(buf[:keyLen], buf[keyLen:])
	}
	return emit, w.flush
}

// Each calls f with each record of one of the stage's inputs.
func (s Store[K, V]) Each(a Edges, input int, f func(K, V)) error {
	return eachStored(a, input, func(k, v string) error {
		key, err := s.keys.Decode(k)
		if err != nil {
			return err
		}
		value, err := s.values.Decode(v)
		if err != nil {
			return err
		}
		f(key, value)
		return nil
	})
}

// A runWriter gathers a Store's encoded records into runs.
type runWriter struct {
	Edges
	collector *sorter.Collector
	run       []byte
}

func (w *runWriter) add(key, value []byte) {
	const runBytes = 16 << 10
	t := w.Tally()
	t.MapOut.Add(1)
	t.MapBytes.Add(int64(len(key) + len(value)))
	w.run = append(binary.AppendUvarint(w.run, uint64(len(key))), key...)
	w.run = append(binary.AppendUvarint(w.run, uint64(len(value))), value...)
	if len(w.run) >= runBytes {
		w.flush()
	}
}

func (w *runWriter) flush() {
	if len(w.run) > 0 {
		w.collector.Add(0, "", alias.String(w.run))
		w.run = w.run[:0]
	}
}

func eachStored(a Edges, input int, f func(key, value string) error) error {
	m, err := a.Merge(input, 0, nil)
	if err != nil {
		return err
	}
	env, t := a.Env(), a.Tally()
	for _, pack, ok := m.Next(); ok && env.Err() == nil; _, pack, ok = m.Next() {
		t.Progress.Set(m.Progress())
		for run, _ := sorter.CutValue(pack); run != "" && env.Err() == nil; {
			var key, value string
			key, run = sorter.CutValue(run)
			value, run = sorter.CutValue(run)
			t.ReduceIn.Add(1)
			if err := f(key, value); err != nil {
				return err
			}
		}
	}
	return m.Err()
}
