package record

import (
	"cmp"
	"encoding/binary"
	"reflect"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/base/gotype"
	"github.com/gomr-project/gomr/internal/engine/sorter"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// maxOpenSides is how many files of Sides a task keeps open. Each takes a descriptor or
// a pipeline of DataNodes, and the buffers of its format and its codec.
const maxOpenSides = 128

// postponed is the files beyond those. Their records are sorted by file, and at the end
// each file is written in turn, with its records in the order in which they came.
type postponed struct {
	sorting   *sorter.Config
	collector *sorter.Collector
	files     []func() (encodedWriter, error) // by number
}

// An encodedWriter is a format.Writer that takes its records as they were sorted.
type encodedWriter struct {
	write func(record string) error
	close func() error
}

func newPostponed(sorting *sorter.Config, fail func(error)) *postponed {
	return &postponed{sorting: sorting, collector: sorter.NewCollector(sorting, sorter.Options{Parts: 1, Fail: fail})}
}

// writeAll creates, writes and closes each file.
func (p *postponed) writeAll(env *task.Env) error {
	spills, err := p.collector.Finish()
	if err != nil {
		return err
	}
	m, err := sorter.Merge(p.sorting, spills, 0)
	if err != nil {
		return err
	}
	defer m.Close()
	key, pack, more := m.Next()
	for more && env.Err() == nil {
		w, err := p.files[binary.BigEndian.Uint32([]byte(key))]()
		if err != nil {
			return err
		}
		for file := key; more && key == file && err == nil; key, pack, more = m.Next() {
			record, _ := sorter.CutValue(pack)
			err = w.write(record)
		}
		closeErr := w.close()
		if err := cmp.Or(err, closeErr); err != nil {
			return err
		}
	}
	return m.Err()
}

// A keeper encodes the records of one Side's postponed files.
type keeper[K, V any] struct {
	keys   exact[K]
	values exact[V]
	buf    []byte
}

// A laterWriter is the writer of a postponed file.
type laterWriter[K, V any] struct {
	*keeper[K, V]
	collector *sorter.Collector
	number    string
}

// postpone returns a writer for a file that create will make at the end.
func (k *keeper[K, V]) postpone(p *postponed, create func() (format.Writer[K, V], error)) format.Writer[K, V] {
	number := binary.BigEndian.AppendUint32(nil, uint32(len(p.files)))
	p.files = append(p.files, func() (encodedWriter, error) {
		w, err := create()
		if err != nil {
			return encodedWriter{}, err
		}
		write := func(record string) error {
			key, rest := k.keys.cut(record)
			value, _ := k.values.cut(rest)
			return w.Write(key, value)
		}
		return encodedWriter{write, w.Close}, nil
	})
	return laterWriter[K, V]{k, p.collector, string(number)}
}

func (w laterWriter[K, V]) Write(key K, value V) error {
	w.buf = w.values.append(w.keys.append(w.buf[:0], key), value)
	w.collector.Add(0, w.number, alias.String(w.buf))
	return nil
}

func (laterWriter[K, V]) Close() error { return nil }

// exact encodes values so that they come back the same. An output may take values that
// are no Writables, or print what a Writable drops, such as a time's zone. Those stay in
// memory. The bytes are uvarint(2*len) and the Writable, or uvarint(2*index+1).
type exact[T any] struct {
	codec *writable.Codec[T] // nil if T is no Writable
	copy  func(T) T
	held  []T
	buf   []byte
}

func newExact[T any]() exact[T] {
	codec, _ := writable.For[T]()
	return exact[T]{codec: codec, copy: gotype.Copier[T]()}
}

func (e *exact[T]) append(dst []byte, v T) []byte {
	if e.encodes(v) {
		return append(binary.AppendUvarint(dst, 2*uint64(len(e.buf))), e.buf...)
	}
	e.held = append(e.held, e.copy(v))
	return binary.AppendUvarint(dst, 2*uint64(len(e.held))-1)
}

// encodes leaves v's bytes in buf, and reports whether they are enough to restore it.
func (e *exact[T]) encodes(v T) bool {
	if e.codec == nil {
		return false
	}
	var err error
	if e.buf, err = e.codec.Append(e.buf[:0], v); err != nil {
		return false
	}
	if t := reflect.TypeFor[T](); t.PkgPath() == "" && (t.Kind() <= reflect.Float64 || t.Kind() == reflect.String) {
		return true
	}
	back, err := e.codec.Decode(alias.String(e.buf))
	return err == nil && reflect.DeepEqual(back, v)
}

// cut returns the value at the start of s, and the rest.
func (e *exact[T]) cut(s string) (v T, rest string) {
	n, size := binary.Uvarint([]byte(s[:min(len(s), binary.MaxVarintLen64)]))
	s = s[size:]
	if n%2 == 1 {
		return e.held[n/2], s
	}
	v, _ = e.codec.Decode(s[:n/2]) // it was decoded once already, or cannot fail
	return v, s[n/2:]
}
