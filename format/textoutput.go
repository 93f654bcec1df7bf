package format

import (
	"cmp"
	"errors"
	"io"
	"reflect"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// TextOutput is TextOutputFormat: each record is a line of the key's text, a
// separator and the value's text, with nothing escaped. A side that is
// writable.Null or nil is left out with the separator; if both are, so is the
// line. A type that is no Writable is printed by package fmt.
type TextOutput[K, V any] struct {
	// Separator defaults to mapreduce.output.textoutputformat.separator, or a tab.
	Separator string
	// Codec compresses the files. The default follows
	// mapreduce.output.fileoutputformat.compress and .compress.codec.
	Codec *codec.Codec
}

// Check implements [Checker].
func (t TextOutput[K, V]) Check(env *task.Env, dir string) error {
	if err := NeedFolder(dir); err != nil {
		return err
	}
	_, err := outputCodec(env, t.Codec)
	return err
}

// Create implements [Output].
func (t TextOutput[K, V]) Create(env *task.Env, path string) (Writer[K, V], error) {
	f, err := create(env, path, t.Codec)
	if err != nil {
		return nil, err
	}
	separator := cmp.Or(t.Separator, env.Conf().Get("mapreduce.output.textoutputformat.separator", "\t"))
	return &textWriter[K, V]{file: f, separator: separator, key: newPrinter[K](), value: newPrinter[V]()}, nil
}

// A printer writes one side of a line.
type printer[T any] struct {
	codec    *writable.Codec[T] // nil if T is no Writable
	null     bool               // every value is left out
	nullable bool               // some may be
}

func newPrinter[T any]() printer[T] {
	c, err := writable.For[T]()
	kind := reflect.TypeFor[T]().Kind()
	return printer[T]{
		c,
		err == nil && c.Class() == writable.NullClass,
		kind == reflect.Interface || kind == reflect.Pointer,
	}
}

func (p *printer[T]) omits(v T) bool { return p.null || p.nullable && isNull(v) }

func isNull(v any) bool {
	switch v.(type) {
	case nil, writable.Null, struct{}:
		return true
	}
	value := reflect.ValueOf(v)
	return value.Kind() == reflect.Pointer && value.IsNil()
}

func (p *printer[T]) append(dst []byte, v T) []byte {
	if p.codec != nil {
		return p.codec.AppendText(dst, v)
	}
	return writable.AppendText(dst, v)
}

type textWriter[K, V any] struct {
	file      io.WriteCloser
	separator string
	key       printer[K]
	value     printer[V]
	buf       []byte
	err       error
}

func (w *textWriter[K, V]) Write(k K, v V) error {
	buf := w.buf
	switch noKey, noValue := w.key.omits(k), w.value.omits(v); {
	case noKey && noValue:
		return w.err
	case noKey:
		buf = w.value.append(buf, v)
	case noValue:
		buf = w.key.append(buf, k)
	default:
		buf = w.value.append(append(w.key.append(buf, k), w.separator...), v)
	}
	if w.buf = append(buf, '\n'); len(w.buf) >= flushSize {
		w.flush()
	}
	return w.err
}

func (w *textWriter[K, V]) flush() {
	if w.err == nil && len(w.buf) > 0 {
		_, w.err = w.file.Write(w.buf)
	}
	w.buf = w.buf[:0]
}

func (w *textWriter[K, V]) Close() error {
	w.flush()
	return errors.Join(w.err, w.file.Close())
}
