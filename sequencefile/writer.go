package sequencefile

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/internal/base/chunked"
	"github.com/gomr-project/gomr/internal/files/layout"
	"github.com/gomr-project/gomr/writable"
)

const flushSize = 128 << 10

// Options says how to write a file. The zero value compresses nothing.
type Options struct {
	// Header's classes default to those of the Go types, and are needed for
	// the types any and writable.Raw. Blocks without a Codec use Deflate.
	Header
	// BlockSize is how many bytes of keys and values end a block. The default
	// is 1,000,000, as for io.seqfile.compress.blocksize.
	BlockSize int
	// SyncInterval is the least distance between sync marks in a file without
	// blocks. The default is 102,400.
	SyncInterval int
}

// A Writer writes a file. It buffers.
type Writer[K, V any] struct {
	options  Options
	sync     string
	key      *writable.Codec[K]
	value    *writable.Codec[V]
	w        io.Writer
	buf      []byte
	flushed  int64
	lastSync int64 // offset of the end of the last mark
	err      error

	count                    int // records in the block
	keyLengths, valueLengths []byte
	keys, values, packed     []byte
}

// NewWriter starts a file in w.
func NewWriter[K, V any](w io.Writer, o Options) (_ *Writer[K, V], err error) {
	random := make([]byte, 16)
	rand.Read(random)
	s := &Writer[K, V]{w: w, sync: syncEscape + string(random)}
	if s.key, err = codecFor[K](o.KeyClass); err != nil {
		return nil, fmt.Errorf("SequenceFile keys: %w", err)
	}
	if s.value, err = codecFor[V](o.ValueClass); err != nil {
		return nil, fmt.Errorf("SequenceFile values: %w", err)
	}
	o.KeyClass, o.ValueClass = s.key.Class(), s.value.Class()
	o.Metadata = layout.Describe(o.Metadata, reflect.TypeFor[K](), reflect.TypeFor[V]())
	o.BlockSize, o.SyncInterval = min(cmp.Or(o.BlockSize, 1_000_000), chunked.MaxRecord/2), cmp.Or(o.SyncInterval, 102_400)
	if o.Blocks && o.Codec == nil {
		o.Codec = codec.Deflate
	}
	if o.Codec != nil && !o.Codec.Writes() {
		_, err := o.Codec.NewWriter(w)
		return nil, err
	}
	s.options = o
	s.buf, err = o.append(nil, s.sync)
	return s, err
}

func codecFor[T any](class string) (*writable.Codec[T], error) {
	if class != "" {
		return writable.Match[T](class)
	}
	switch any(new(T)).(type) {
	case *any, *writable.Raw:
		return nil, errors.New("their Go type names no class, so the header must")
	}
	return writable.For[T]()
}

// Offset returns how long the file is, not counting an unfinished block.
func (w *Writer[K, V]) Offset() int64 { return w.flushed + int64(len(w.buf)) }

// Write adds a record.
func (w *Writer[K, V]) Write(key K, value V) (err error) {
	if w.err != nil {
		return w.err
	}
	keys, err := w.key.Append(w.keys, key)
	if err != nil {
		return err
	}
	values, err := w.value.Append(w.values, value)
	if err != nil {
		return err
	}
	keyLength, valueLength := len(keys)-len(w.keys), len(values)-len(w.values)
	if n := keyLength + valueLength; n > chunked.MaxRecord/2 {
		return fmt.Errorf("a record of %d bytes is over the limit of %d", n, chunked.MaxRecord/2)
	}
	w.keys, w.values = keys, values
	if w.options.Blocks {
		w.keyLengths = writable.AppendVLong(w.keyLengths, int64(keyLength))
		w.valueLengths = writable.AppendVLong(w.valueLengths, int64(valueLength))
		w.count++
		if max(len(keys)+len(values), w.count/16) >= w.options.BlockSize { // Records may be empty.
			w.endBlock()
		}
	} else {
		w.endRecord()
	}
	if len(w.buf) >= flushSize {
		w.flush()
	}
	return w.err
}

func (w *Writer[K, V]) endRecord() {
	value := w.values
	if w.options.Codec != nil {
		value = w.compress(value)
	}
	if w.Offset() >= w.lastSync+int64(w.options.SyncInterval) {
		w.buf = append(w.buf, w.sync...)
		w.lastSync = w.Offset()
	}
	buf := binary.BigEndian.AppendUint32(w.buf, uint32(len(w.keys)+len(value)))
	buf = binary.BigEndian.AppendUint32(buf, uint32(len(w.keys)))
	w.buf = append(append(buf, w.keys...), value...)
	w.keys, w.values = w.keys[:0], w.values[:0]
}

func (w *Writer[K, V]) endBlock() {
	w.buf = writable.AppendVLong(append(w.buf, w.sync...), int64(w.count))
	for _, b := range []*[]byte{&w.keyLengths, &w.keys, &w.valueLengths, &w.values} {
		packed := w.compress(*b)
		w.buf = append(writable.AppendVLong(w.buf, int64(len(packed))), packed...)
		*b = (*b)[:0]
	}
	w.count = 0
}

func (w *Writer[K, V]) compress(b []byte) []byte {
	if w.err == nil {
		w.packed, w.err = w.options.Codec.Compress(w.packed[:0], b)
	}
	return w.packed
}

func (w *Writer[K, V]) flush() {
	if w.err == nil && len(w.buf) > 0 {
		_, w.err = w.w.Write(w.buf)
	}
	w.flushed, w.buf = w.Offset(), w.buf[:0]
}

// Close ends the file. It leaves the underlying writer open.
func (w *Writer[K, V]) Close() error {
	if w.count > 0 {
		w.endBlock()
	}
	w.flush()
	err := w.err
	w.err = errors.New("the SequenceFile is closed")
	return err
}
