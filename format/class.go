package format

import (
	"fmt"
	"strings"

	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// Convert returns a format with the splits of input, whose records have passed
// through convert. An error from convert fails the task.
func Convert[A, B, K, V any](input Input[A, B], convert func(A, B) (K, V, error)) Input[K, V] {
	return converted[A, B, K, V]{input, convert}
}

type converted[A, B, K, V any] struct {
	Input[A, B]
	convert func(A, B) (K, V, error)
}

func (c converted[A, B, K, V]) Open(env *task.Env, s split.Split) (Reader[K, V], error) {
	r, err := c.Input.Open(env, s)
	if err != nil {
		return nil, err
	}
	return &convertedReader[A, B, K, V]{r, s, c.convert}, nil
}

type convertedReader[A, B, K, V any] struct {
	Reader[A, B]
	split   split.Split
	convert func(A, B) (K, V, error)
}

func (r *convertedReader[A, B, K, V]) Read() (key K, value V, err error) {
	a, b, err := r.Reader.Read()
	if err != nil {
		return key, value, err
	}
	if key, value, err = r.convert(a, b); err != nil {
		path, offset := r.Location()
		err = fmt.Errorf("read %s at byte %d: %w", path, offset, err)
	}
	return key, value, err
}

func (r *convertedReader[A, B, K, V]) Location() (string, int64) { return locate(r.Reader, r.split) }

// Untyped returns input with keys and values of type any.
func Untyped[K, V any](input Input[K, V]) Input[any, any] {
	return Convert(input, func(k K, v V) (any, any, error) { return k, v, nil })
}

// Discard is NullOutputFormat: it writes nothing.
type Discard[K, V any] struct{}

// Create implements [Output].
func (Discard[K, V]) Create(*task.Env, string) (Writer[K, V], error) { return discard[K, V]{}, nil }

type discard[K, V any] struct{}

func (discard[K, V]) Write(K, V) error { return nil }
func (discard[K, V]) Close() error     { return nil }

// simpleName drops the package from the name of one of Hadoop's formats.
func simpleName(class string) string {
	class = strings.TrimSpace(class)
	for _, pkg := range []string{"mapreduce.lib.input.", "mapreduce.lib.output.", "mapred.lib.", "mapred."} {
		if name, ok := strings.CutPrefix(class, "org.apache.hadoop."+pkg); ok {
			return name
		}
	}
	return class
}

// InputForClass returns the format that stands for one of Hadoop's, in either
// API. The class's package may be left out.
func InputForClass(class string) (Input[any, any], error) {
	switch simpleName(class) {
	case "TextInputFormat":
		return Untyped(Text{}), nil
	case "KeyValueTextInputFormat":
		return Untyped(KeyValueText{}), nil
	case "NLineInputFormat":
		return Untyped(NLine{}), nil
	case "FixedLengthInputFormat":
		return Untyped(FixedLength[[]byte]{}), nil
	case "CombineTextInputFormat":
		return Untyped(Combined[int64, string]{Input: Text{}}), nil
	case "SequenceFileInputFormat":
		return SequenceFile[any, any]{}, nil
	case "CombineSequenceFileInputFormat":
		return Combined[any, any]{Input: SequenceFile[any, any]{}}, nil
	case "SequenceFileAsTextInputFormat":
		return Convert(SequenceFile[any, any]{}, func(k, v any) (any, any, error) {
			return string(writable.AppendText(nil, k)), string(writable.AppendText(nil, v)), nil
		}), nil
	case "SequenceFileAsBinaryInputFormat":
		return Convert(SequenceFile[writable.Raw, writable.Raw]{}, func(k, v writable.Raw) (any, any, error) {
			return []byte(k), []byte(v), nil
		}), nil
	}
	return nil, fmt.Errorf("unknown input format %q: gomr has TextInputFormat, KeyValueTextInputFormat, NLineInputFormat, FixedLengthInputFormat, "+
		"SequenceFileInputFormat, SequenceFileAsTextInputFormat, SequenceFileAsBinaryInputFormat, CombineTextInputFormat and CombineSequenceFileInputFormat", class)
}

// OutputForClass is like [InputForClass]. A format that records the classes of
// its keys and values uses those given.
func OutputForClass(class, keyClass, valueClass string) (Output[any, any], error) {
	switch simpleName(class) {
	case "TextOutputFormat":
		return TextOutput[any, any]{}, nil
	case "SequenceFileOutputFormat":
		return SequenceFileOutput[any, any]{KeyClass: keyClass, ValueClass: valueClass}, nil
	case "MapFileOutputFormat":
		return MapFileOutput[any, any]{KeyClass: keyClass, ValueClass: valueClass}, nil
	case "NullOutputFormat":
		return Discard[any, any]{}, nil
	}
	return nil, fmt.Errorf("unknown output format %q: gomr has TextOutputFormat, SequenceFileOutputFormat, MapFileOutputFormat and NullOutputFormat", class)
}
