package sequencefile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/base/chunked"
	"github.com/gomr-project/gomr/writable"
)

// A MapFile is a folder of two SequenceFiles: the records, in the order of
// their keys, and an index from some of the keys to offsets among the records.
const (
	MapData  = "data"
	MapIndex = "index"
)

// A MapWriter writes a MapFile.
type MapWriter[K, V any] struct {
	data     *Writer[K, V]
	index    *Writer[K, int64]
	interval int
	since    int   // records since the last index entry
	indexed  int64 // that entry's offset
	last     K
	wire     []byte
	arena    chunked.Arena
}

// NewMapWriter starts a MapFile's two files. It indexes one key in interval; 0
// means 128, as for io.map.index.interval.
func NewMapWriter[K, V any](data, index io.Writer, o Options, interval int) (_ *MapWriter[K, V], err error) {
	m := &MapWriter[K, V]{interval: cmp.Or(interval, 128)}
	if m.data, err = NewWriter[K, V](data, o); err != nil {
		return nil, err
	}
	if m.data.key.Order() == writable.Unordered {
		return nil, unordered(m.data.key.Class())
	}
	m.index, err = NewWriter[K, int64](index, Options{Header: Header{KeyClass: m.data.key.Class(), Blocks: true}})
	return m, err
}

func unordered(class string) error {
	return fmt.Errorf("a MapFile's keys need an order, and %s has none", class)
}

// Write adds a record, whose key must not be less than the one before.
func (m *MapWriter[K, V]) Write(key K, value V) (err error) {
	keys := m.data.key
	if m.wire, err = keys.Append(m.wire[:0], key); err != nil {
		return err
	}
	if m.indexed > 0 && keys.Compare(m.last, key) > 0 {
		return fmt.Errorf("MapFile key out of order: %s after %s", keys.AppendText(nil, key), keys.AppendText(nil, m.last))
	}
	offset := m.data.Offset()
	if err := m.data.Write(key, value); err != nil {
		return err
	}
	if m.indexed == 0 || m.since >= m.interval && offset > m.indexed {
		if err := m.index.Write(key, offset); err != nil {
			return err
		}
		m.since, m.indexed = 0, offset
	}
	m.since++
	// The caller may change what key refers to, so keep a copy.
	m.last, err = keys.Decode(alias.String(m.arena.Keep(append(m.arena.Free(), m.wire...))))
	return err
}

// Close ends both files. It leaves the underlying writers open.
func (m *MapWriter[K, V]) Close() error { return errors.Join(m.data.Close(), m.index.Close()) }

// A MapReader looks up keys in a MapFile, and reads on from them. It holds the
// index in memory.
type MapReader[K, V any] struct {
	file    io.ReadSeeker
	data    *Reader[K, V]
	first   int64
	keys    []K
	offsets []int64

	// SeekKey leaves the record that it found here. Only smaller keys than sought
	// come before it, so a search for a larger key can go on from there.
	held   bool
	sought K
	key    K
	value  V
}

// NewMapReader reads all of index, and the header of data.
func NewMapReader[K, V any](data io.ReadSeeker, index io.Reader) (*MapReader[K, V], error) {
	records, err := NewReader[K, V](data)
	if err != nil {
		return nil, fmt.Errorf("MapFile data: %w", err)
	}
	if records.key.Order() == writable.Unordered {
		return nil, unordered(records.key.Class())
	}
	m := &MapReader[K, V]{file: data, data: records, first: records.in.Offset()}
	if err := m.readIndex(index); err != nil {
		return nil, fmt.Errorf("MapFile index: %w", err)
	}
	return m, nil
}

func (m *MapReader[K, V]) readIndex(index io.Reader) error {
	entries, err := NewReader[K, int64](index)
	if err != nil {
		return err
	}
	if class := entries.header.KeyClass; class != m.data.header.KeyClass {
		return fmt.Errorf("its keys are %s, unlike the data's", class)
	}
	for {
		key, offset, err := entries.Read()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if n := len(m.keys); offset < m.first ||
			n > 0 && (offset < m.offsets[n-1] || m.data.key.Compare(m.keys[n-1], key) > 0) {
			return fmt.Errorf("entry %d is out of order", n)
		}
		m.keys, m.offsets = append(m.keys, key), append(m.offsets, offset)
	}
}

// Header returns the header of the data.
func (m *MapReader[K, V]) Header() Header { return m.data.header }

// SeekKey makes Read go on from the first record whose key is not less than key.
func (m *MapReader[K, V]) SeekKey(key K) error {
	keys, offset := m.data.key, m.first
	i, _ := slices.BinarySearchFunc(m.keys, key, keys.Compare)
	if i > 0 {
		offset = m.offsets[i-1]
	}
	if !m.held || keys.Compare(key, m.sought) < 0 || m.data.at < offset {
		m.held = false
		if err := m.data.seek(m.file, offset, 0); err != nil {
			return err
		}
	}
	wire, err := keys.Append(nil, key)
	if err != nil {
		return err
	}
	if m.sought, err = keys.Decode(alias.String(wire)); err != nil {
		return err
	}
	for !m.held || keys.Compare(m.key, key) < 0 {
		m.key, m.value, err = m.data.Read()
		m.held = err == nil
		if err == io.EOF {
			return m.checkEnd()
		} else if err != nil {
			return err
		}
	}
	return nil
}

// checkEnd catches data that ends before the last record of the index.
func (m *MapReader[K, V]) checkEnd() error {
	if n := len(m.offsets); n > 0 && m.data.in.Offset() <= m.offsets[n-1] {
		return fmt.Errorf("MapFile data ends before byte %d, which its index names: %w", m.offsets[n-1], io.ErrUnexpectedEOF)
	}
	return nil
}

// Read returns the next record, or io.EOF after the last.
func (m *MapReader[K, V]) Read() (K, V, error) {
	if m.held {
		m.held = false
		return m.key, m.value, nil
	}
	key, value, err := m.data.Read()
	if err == io.EOF {
		err = cmp.Or(m.checkEnd(), err)
	}
	return key, value, err
}

// Get returns the first value of key. Rising keys are the quickest to get.
func (m *MapReader[K, V]) Get(key K) (value V, ok bool, err error) {
	if err := m.SeekKey(key); err != nil || !m.held || m.data.key.Compare(m.key, key) != 0 {
		return value, false, err
	}
	return m.value, true, nil
}
