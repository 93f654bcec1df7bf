package table

import (
	"bytes"
	"encoding/gob"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/internal/files/rowio"
	"github.com/gomr-project/gomr/task"
)

// spillSize is about how many bytes of rows a spill holds in memory.
var spillSize = 32 << 20

// A spill keeps rows by partition: as columns in memory, and when those grow large, in
// a local file. Columns keep all that a format would write of a row, nulls included.
type spill[T any] struct {
	root     *row.Type
	gatherer *row.Gatherer
	plan     *row.Plan

	held   map[string]*row.Vector
	stored map[string][]extent
	file   *os.File
	size   int64 // of the file
}

type extent struct{ start, length int64 }

func newSpill[T any](env *task.Env, format *row.Format) (*spill[T], error) {
	shape, root, err := rowio.Columns[T](env, format)
	if err != nil {
		return nil, err
	}
	s := &spill[T]{root: root.Type, held: map[string]*row.Vector{}, stored: map[string][]extent{}}
	if s.gatherer, err = row.NewGatherer(root, shape); err != nil {
		return nil, err
	}
	if s.plan, err = row.Bind(root, shape); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *spill[T]) add(partition string, value *T) error {
	const vectorSize = 256 // of an empty one
	v := s.held[partition]
	if v == nil {
		v = new(row.Vector)
		s.held[partition] = v
		s.gatherer.Size += vectorSize * len(s.root.Fields)
	}
	if err := row.Add(s.gatherer, v, value); err != nil {
		return err
	}
	s.gatherer.Size += len(s.root.Fields) // nulls take room too
	if s.gatherer.Size < spillSize {
		return nil
	}
	return s.flush()
}

func (s *spill[T]) flush() (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "gomr-rows-"); err != nil {
			return err
		}
		_ = os.Remove(s.file.Name()) // so that a kill leaves nothing; Windows must wait for close
	}
	var data bytes.Buffer
	for partition, v := range s.held {
		data.Reset()
		if err := gob.NewEncoder(&data).Encode(pack(s.root, v)); err != nil {
			return err
		}
		if _, err := s.file.Write(data.Bytes()); err != nil {
			return err
		}
		s.stored[partition] = append(s.stored[partition], extent{s.size, int64(data.Len())})
		s.size += int64(data.Len())
	}
	clear(s.held)
	s.gatherer.Size = 0
	return nil
}

func (s *spill[T]) partitions() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(s.held)), maps.Keys(s.stored))
	slices.Sort(names)
	return slices.Compact(names)
}

// each yields a partition's rows in the order in which they were added, once.
func (s *spill[T]) each(partition string, yield func(T) error) error {
	for _, e := range s.stored[partition] {
		var p packed
		if err := gob.NewDecoder(io.NewSectionReader(s.file, e.start, e.length)).Decode(&p); err != nil {
			return err
		}
		var v row.Vector
		p.unpack(&v)
		if err := s.eachOf(&v, yield); err != nil {
			return err
		}
	}
	v := s.held[partition]
	if v == nil {
		return nil
	}
	delete(s.held, partition)
	return s.eachOf(v, yield)
}

func (s *spill[T]) eachOf(v *row.Vector, yield func(T) error) error {
	rows := make([]T, v.Len)
	if err := row.Fill(s.plan, v, rows); err != nil {
		return err
	}
	for _, value := range rows {
		if err := yield(value); err != nil {
			return err
		}
	}
	return nil
}

func (s *spill[T]) close() {
	if s.file != nil {
		s.file.Close()
		os.Remove(s.file.Name())
	}
}

// packed is a vector that shows gob its children.
type packed struct {
	Values   row.Vector
	Children []packed
}

func pack(t *row.Type, v *row.Vector) packed {
	p := packed{Values: *v}
	if v.Len > 0 { // which ends a type that holds itself
		for i, f := range t.Fields {
			p.Children = append(p.Children, pack(f.Type, v.Child(i)))
		}
	}
	return p
}

func (p packed) unpack(v *row.Vector) {
	own := p.Values
	v.Len, v.Null, v.Ints, v.Extra, v.Floats, v.Strings = own.Len, own.Null, own.Ints, own.Extra, own.Floats, own.Strings
	for i, child := range p.Children {
		child.unpack(v.Child(i))
	}
}
