package parquet

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// Output writes each value of the struct type T as a row, in files that end in
// ".parquet". It holds a row group in memory.
type Output[T any] struct {
	// Codec is uncompressed, snappy, gzip, zstd or lz4_raw. The default is
	// parquet.compression, or snappy.
	Codec string
	// GroupSize is the size in bytes at which a row group ends. The default is
	// parquet.block.size, or 64 MiB.
	GroupSize int64
}

var codecs = map[string]compress.Codec{
	"uncompressed": &parquet.Uncompressed, "none": &parquet.Uncompressed,
	"snappy": &parquet.Snappy, "gzip": &parquet.Gzip, "zstd": &parquet.Zstd, "lz4_raw": &parquet.Lz4Raw,
}

func (out Output[T]) settings(env *task.Env) (compress.Codec, int64, error) {
	schema, err := schemaOf[T]()
	if err != nil {
		return nil, 0, err
	}
	for _, path := range schema.Columns() {
		// The library wraps a far time around in nanoseconds, which Spark cannot read anyway.
		if leaf, _ := schema.Lookup(path...); holdsTime(reflect.TypeFor[T](), schema, path) &&
			unitOf(leaf.Node) < time.Microsecond {
			return nil, 0,
				fmt.Errorf("the time.Time for Parquet column %s needs the tag option timestamp(millisecond) or "+
					"timestamp(microsecond); "+
					"for a date, use an int32 of days with the option date", strings.Join(path, "."))
		}
	}
	name := cmp.Or(out.Codec, env.Conf().Get("parquet.compression", "snappy"))
	codec := codecs[strings.ToLower(strings.TrimSpace(name))]
	if codec == nil {
		return nil, 0, fmt.Errorf("the Parquet codec %q is not supported: use uncompressed, snappy, gzip, zstd or lz4_raw",
			name)
	}
	size, err := env.Conf().Bytes("parquet.block.size", 64<<20)
	return codec, cmp.Or(out.GroupSize, size), err
}

// Check implements [format.Checker].
func (out Output[T]) Check(env *task.Env, dir string) error {
	if err := format.NeedFolder(dir); err != nil {
		return err
	}
	_, _, err := out.settings(env)
	return err
}

// Create implements [format.Output].
func (out Output[T]) Create(env *task.Env, path string) (format.Writer[writable.Null, T], error) {
	codec, size, err := out.settings(env)
	if err != nil {
		return nil, err
	}
	file, err := env.FS().Create(env.Context(), path+".parquet")
	if err != nil {
		return nil, err
	}
	w := &writer[T]{file: file, groupSize: size, batch: make([]T, 0, 1)}
	if immutable(reflect.TypeFor[T]()) {
		w.batch = make([]T, 0, 64)
	}
	// The first version of pages, with plain strings, is what every reader knows.
	w.rows = parquet.NewGenericWriter[T](file, parquet.Compression(codec), parquet.WriteBufferSize(128<<10),
		parquet.DataPageVersion(1), parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain))
	return w, nil
}

// immutable reports whether a copy of a t is safe from later changes, and so
// may wait for a batch.
func immutable(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Struct:
		for f := range t.Fields() {
			if t != timeType && !immutable(f.Type) {
				return false
			}
		}
		return true
	case reflect.Array:
		return immutable(t.Elem())
	case reflect.Slice, reflect.Map, reflect.Pointer, reflect.Interface:
		return false
	default:
		return true
	}
}

type writer[T any] struct {
	file                  io.Closer
	rows                  *parquet.GenericWriter[T]
	batch                 []T
	unweighed             int // rows since the group's size was checked
	groupStart, groupSize int64
}

func (w *writer[T]) Write(_ writable.Null, row T) error {
	if w.batch = append(w.batch, row); len(w.batch) < cap(w.batch) {
		return nil
	}
	return w.flush()
}

func (w *writer[T]) flush() (err error) {
	defer rescue(&err)
	_, err = w.rows.Write(w.batch)
	w.unweighed, w.batch = w.unweighed+len(w.batch), w.batch[:0]
	if err != nil || w.unweighed < 16 {
		return err
	}
	w.unweighed = 0
	if w.rows.Size()-w.groupStart >= w.groupSize {
		err = w.rows.Flush()
		w.groupStart = w.rows.Size()
	}
	return err
}

func (w *writer[T]) Close() error { return errors.Join(w.flush(), w.rows.Close(), w.file.Close()) }
