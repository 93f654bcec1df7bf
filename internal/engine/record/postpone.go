package record

import (
	"cmp"
	"encoding/binary"
	"reflect"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/engine/sorter"
	"github.com/gomr-project/gomr/task"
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
	conf      *conf.Config                    // the task's settings when the latest was postponed
}

// An encodedWriter is a format.Writer that takes its records as they were sorted.
type encodedWriter struct {
	write func(record string) error
	close func() error
}

func newPostponed(sorting *sorter.Config, fail func(error)) *postponed {
	return &postponed{sorting: sorting, collector: sorter.NewCollector(sorting, sorter.Options{Parts: 1, Fail: fail})}
}

// settings returns a copy of c, since the task may change it before the file is made.
// Files share a copy for as long as it is right.
func (p *postponed) settings(c *conf.Config) *conf.Config {
	if now := c.Clone(); !reflect.DeepEqual(now, p.conf) {
		p.conf = now
	}
	return p.conf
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
	exact
	key   K // each record is copied here, to have an address
	value V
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
			var key K
			var value V
			rest := k.read(record, reflect.ValueOf(&key).Elem())
			k.read(rest, reflect.ValueOf(&value).Elem())
			return w.Write(key, value)
		}
		return encodedWriter{write, w.Close}, nil
	})
	return laterWriter[K, V]{k, p.collector, string(number)}
}

func (w laterWriter[K, V]) Write(key K, value V) error {
	w.key, w.value, w.buf = key, value, w.buf[:0]
	w.write(reflect.ValueOf(&w.key).Elem(), 0)
	w.write(reflect.ValueOf(&w.value).Elem(), 0)
	if w.err == nil {
		w.collector.Add(0, w.number, alias.String(w.buf))
	}
	return w.err
}

func (laterWriter[K, V]) Close() error { return nil }
