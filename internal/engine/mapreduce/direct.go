package mapreduce

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/task"
)

// direct returns the job's output for a run with no reducers, where it gets the
// mappers' types.
func (j *Job[K, V]) direct() (format.Output[K, V], error) {
	main := j.outputs[0].Format
	switch out := main.(type) {
	case format.Output[K, V]:
		return out, nil
	case format.Output[any, any]:
		return boxedOutput[K, V]{out}, nil
	}
	if text, ok := convert[format.TextOutput[K, V]](main); ok {
		return text, nil
	}
	return nil, fmt.Errorf("mapreduce.job.reduces is 0, but the output %T cannot take the mapper's %s and %s",
		main, reflect.TypeFor[K](), reflect.TypeFor[V]())
}

// convert turns v into a T, if their types differ only in their type arguments.
func convert[T any](v any) (t T, ok bool) {
	generic := func(t reflect.Type) string {
		name, _, _ := strings.Cut(t.Name(), "[")
		return t.PkgPath() + name
	}
	from, to := reflect.ValueOf(v), reflect.TypeFor[T]()
	if generic(from.Type()) != generic(to) || !from.CanConvert(to) {
		return t, false
	}
	return from.Convert(to).Interface().(T), true
}

// A boxedOutput gives an output of any types those of a mapper.
type boxedOutput[K, V any] struct{ format.Output[any, any] }

type boxedWriter[K, V any] struct{ format.Writer[any, any] }

func (o boxedOutput[K, V]) Create(env *task.Env, path string) (format.Writer[K, V], error) {
	w, err := o.Output.Create(env, path)
	return boxedWriter[K, V]{w}, err
}

func (w boxedWriter[K, V]) Write(key K, value V) error { return w.Writer.Write(key, value) }
