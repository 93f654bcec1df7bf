package hadoop

import (
	"errors"
	"maps"
	"slices"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/task"
)

// A RecordWriter is Hadoop's class of that name.
type RecordWriter[K, V any] interface {
	Write(K, V)
	Close(*task.Env)
}

// An Output is a subclass of FileOutputFormat, as a [format.Output]: its
// getRecordWriter method.
type Output[K, V any] func(*task.Env) RecordWriter[K, V]

const workFileKey = "gomr.migrated.work.file"

// Create implements [format.Output].
func (out Output[K, V]) Create(env *task.Env, path string) (format.Writer[K, V], error) {
	env.Conf().Set(workFileKey, path)
	return writer[K, V]{out(env), env}, nil
}

// WorkFile is getDefaultWorkFile, for use inside an [Output].
func WorkFile(env *task.Env, suffix string) string { return env.Conf().Get(workFileKey, "") + suffix }

type writer[K, V any] struct {
	w   RecordWriter[K, V]
	env *task.Env
}

func (w writer[K, V]) Write(key K, value V) error {
	w.w.Write(key, value)
	return nil
}

func (w writer[K, V]) Close() error {
	w.w.Close(w.env)
	return nil
}

// A KeyedOutput is a subclass of MultipleTextOutputFormat, as a [format.Output].
// Given a record and a name such as part-00000, it returns the name of the
// record's file, and the record to write there.
type KeyedOutput[K, V, X, Y any] func(key K, value V, name string) (string, X, Y)

// Create implements [format.Output].
func (out KeyedOutput[K, V, X, Y]) Create(env *task.Env, path string) (format.Writer[K, V], error) {
	return &keyedWriter[K, V, X, Y]{out, env, path, map[string]format.Writer[X, Y]{}}, nil
}

type keyedWriter[K, V, X, Y any] struct {
	route KeyedOutput[K, V, X, Y]
	env   *task.Env
	path  string
	files map[string]format.Writer[X, Y]
}

func (w *keyedWriter[K, V, X, Y]) Write(key K, value V) error {
	name, k, v := w.route(key, value, Name(w.path))
	if w.files[name] == nil {
		file, err := format.TextOutput[X, Y]{}.Create(w.env, Child(fsys.Dir(w.path), name))
		if err != nil {
			return err
		}
		w.files[name] = file
	}
	return w.files[name].Write(k, v)
}

func (w *keyedWriter[K, V, X, Y]) Close() (err error) {
	for _, name := range slices.Sorted(maps.Keys(w.files)) {
		err = errors.Join(err, w.files[name].Close())
	}
	return err
}

// An OldRecordWriter is the old API's RecordWriter.
type OldRecordWriter[K, V any] interface {
	Write(K, V)
	Close(Reporter)
}

// An OldOutput is a subclass of the old API's FileOutputFormat, as a [format.Output]: its getRecordWriter method.
type OldOutput[K, V any] func(c *conf.Config, name string, reporter Reporter) OldRecordWriter[K, V]

// Create implements [format.Output].
func (out OldOutput[K, V]) Create(env *task.Env, path string) (format.Writer[K, V], error) {
	env.Conf().Set(workFileKey, path)
	reporter := splitReporter{Env: env}
	return oldWriter[K, V]{out(env.Conf(), Name(path), reporter), reporter}, nil
}

// TaskOutputPath is getTaskOutputPath, for use inside an [OldOutput].
func TaskOutputPath(c *conf.Config, name string) string {
	if path, ok := c.Lookup(workFileKey); ok {
		return Child(fsys.Dir(path), name)
	}
	return Child(c.Get("mapreduce.task.output.dir", ""), name)
}

type oldWriter[K, V any] struct {
	w        OldRecordWriter[K, V]
	reporter Reporter
}

func (w oldWriter[K, V]) Write(key K, value V) error {
	w.w.Write(key, value)
	return nil
}

func (w oldWriter[K, V]) Close() error {
	w.w.Close(w.reporter)
	return nil
}
