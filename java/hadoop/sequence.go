package hadoop

import (
	"errors"
	"io"
	"sync"

	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/sequencefile"
	"github.com/gomr-project/gomr/writable"
)

// A SequenceReader is SequenceFile.Reader.
type SequenceReader struct {
	file    *java.Reader
	records *sequencefile.Reader[writable.Raw, writable.Raw]
	value   string // of the latest record
}

// OpenSequence opens a SequenceFile.
func (f *FileSystem) OpenSequence(name string) *SequenceReader {
	file := f.Open(name)
	return &SequenceReader{file: file, records: java.Must(sequencefile.NewReader[writable.Raw, writable.Raw](file))}
}

// Next reads a record into the objects at two pointers, and reports whether there was one.
func (r *SequenceReader) Next(key, value any) bool {
	k, v, err := r.records.Read()
	if errors.Is(err, io.EOF) {
		return false
	}
	java.Check(err)
	decode(key, string(k))
	r.value = string(v)
	if value != nil {
		r.Value(value)
	}
	return true
}

// Close closes the file.
func (r *SequenceReader) Close() { r.file.Close() }

// A SequenceWriter is SequenceFile.Writer. It does not compress.
type SequenceWriter struct {
	records *sequencefile.Writer[writable.Raw, writable.Raw]
	close   func()
}

// CreateSequence makes a SequenceFile of the given classes.
func (f *FileSystem) CreateSequence(name, keyClass, valueClass string) *SequenceWriter {
	file := f.Create(name, true)
	options := sequencefile.Options{Header: sequencefile.Header{KeyClass: keyClass, ValueClass: valueClass}}
	records := java.Must(sequencefile.NewWriter[writable.Raw, writable.Raw](file, options))
	return &SequenceWriter{records, sync.OnceFunc(func() {
		java.Check(records.Close())
		file.Close()
	})}
}

// Append writes a record.
func (w *SequenceWriter) Append(key, value any) {
	java.Check(w.records.Write(writable.Raw(encode(key)), writable.Raw(encode(value))))
}

// Close finishes the file.
func (w *SequenceWriter) Close() { w.close() }

// Header returns what the file says of itself.
func (r *SequenceReader) Header() sequencefile.Header { return r.records.Header() }

// NextKey reads a record's key into the object at a pointer, and reports whether there was one.
func (r *SequenceReader) NextKey(key any) bool { return r.Next(key, nil) }

// Value reads the latest record's value into the object at a pointer.
func (r *SequenceReader) Value(value any) { decode(value, r.value) }
