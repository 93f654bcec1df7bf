package rowio

import (
	"bufio"
	"errors"
	"io"

	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// An Encoder writes batches of rows in a file format.
type Encoder interface {
	// Write takes a batch, and must not keep the vector.
	Write(v *row.Vector) error
	// Close ends the file's content.
	Close() error
}

// Columns returns the shape of T, and the column that a T is written as.
func Columns[T any](env *task.Env, format *row.Format) (*row.Shape, row.Field, error) {
	shape, err := ShapeOf[T](env, format)
	if err != nil {
		return nil, row.Field{}, err
	}
	root, err := row.Derive(shape)
	root.Nullable = false
	return shape, root, err
}

// An Output is all that is needed to write one file, and can be checked before there is one.
type Output struct {
	gatherer *row.Gatherer
	maxSize  int // of a batch
	start    func(io.Writer) Encoder
}

// NewOutput plans to write a Go type as rows of a file, in batches that are no
// larger than about maxSize bytes.
func NewOutput(root row.Field, s *row.Shape, maxSize int64, start func(io.Writer) Encoder) (*Output, error) {
	g, err := row.NewGatherer(root, s)
	return &Output{g, int(min(maxSize, 256<<10)), start}, err
}

// A Writer gathers rows into batches for an Encoder. It is a format.Writer.
type Writer[T any] struct {
	*Output
	encoder Encoder
	buffer  *bufio.Writer
	file    io.Closer

	vector row.Vector
	slot   T // keeps the argument of Write from escaping
	err    error
}

// NewWriter returns a Writer that owns a file. T is the Go type that was planned for.
func NewWriter[T any](file io.WriteCloser, out *Output) *Writer[T] {
	buffer := bufio.NewWriterSize(file, 128<<10)
	return &Writer[T]{Output: out, encoder: out.start(buffer), buffer: buffer, file: file}
}

// Write adds a row. A failure sticks, as it leaves half a row behind.
func (w *Writer[T]) Write(_ writable.Null, value T) error {
	if w.err != nil {
		return w.err
	}
	w.slot = value
	w.err = row.Add(w.gatherer, &w.vector, &w.slot)
	if w.vector.Len == row.BatchSize || w.gatherer.Size >= w.maxSize {
		w.flush()
	}
	return w.err
}

func (w *Writer[T]) flush() {
	if w.err == nil && w.vector.Len > 0 {
		w.err = w.encoder.Write(&w.vector)
	}
	w.vector.Reset()
	w.gatherer.Size = 0
}

// Close ends the file.
func (w *Writer[T]) Close() error {
	w.flush()
	if w.err == nil {
		w.err = w.encoder.Close()
	}
	if w.err == nil {
		w.err = w.buffer.Flush()
	}
	return errors.Join(w.err, w.file.Close())
}
