package gomr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sync"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/task"
)

// writeTo runs f with a Task that emits to the job's main output.
func writeTo[K, V any](
	a *attempt.Attempt, env *task.Env, out format.Output[K, V], count *int64, f func(*Task[K, V]) error,
) error {
	w, err := create(a, env, out, "")
	if err != nil {
		return err
	}
	t := &Task[K, V]{Env: env, emit: func(key K, value V) {
		*count++
		if err := w.Write(key, value); err != nil {
			env.Fail(err)
		}
	}}
	err = attempt.Guard(func() error { return f(t) })
	t.end()
	env.Fail(err) // so that Close can tell
	return cmp.Or(err, w.Close())
}

// end makes a later Emit an error, where it would be lost.
func (t *Task[K, V]) end() {
	t.emit = func(K, V) { t.Fail(errors.New("a record was emitted after the task's function had returned")) }
}

func create[K, V any](
	a *attempt.Attempt, env *task.Env, out format.Output[K, V], base string,
) (format.Writer[K, V], error) {
	path, err := a.PartPath(env, base)
	if err != nil {
		return nil, err
	}
	return out.Create(env, path)
}

// A boxedOutput gives an output of any types those of a mapper.
type boxedOutput[K, V any] struct{ format.Output[any, any] }

type boxedWriter[K, V any] struct{ format.Writer[any, any] }

func (o boxedOutput[K, V]) Create(env *task.Env, path string) (format.Writer[K, V], error) {
	w, err := o.Output.Create(env, path)
	return boxedWriter[K, V]{w}, err
}

func (w boxedWriter[K, V]) Write(key K, value V) error { return w.Writer.Write(key, value) }

// A Side is a further output of a job, as in Hadoop's MultipleOutputs. Mappers
// and reducers may write to it once it is among the job's Sides. Its records
// pass by the shuffle, and its files commit with the job.
type Side[K, V any] struct {
	name string
	out  format.Output[K, V]
}

// AnySide is a [Side] of any types.
type AnySide interface {
	side() (name string, out any)
}

// Named returns a Side whose files are called name-r-00000 and so on. The name
// is ASCII letters and digits. A nil out is [format.TextOutput].
func Named[K, V any](name string, out format.Output[K, V]) *Side[K, V] {
	if out == nil {
		out = format.TextOutput[K, V]{}
	}
	return &Side[K, V]{name, out}
}

func (s *Side[K, V]) side() (string, any) { return s.name, s.out }

// Emit writes a record. If that fails, so does the attempt. Any goroutine may
// call it, until the mapper or reducer that env belongs to returns.
func (s *Side[K, V]) Emit(env *task.Env, key K, value V) { s.EmitTo(env, s.name, key, value) }

// EmitTo is Emit to the file base-r-00000, where base may hold slashes. Each
// file is made on first use and stays open until the split or reducer ends.
func (s *Side[K, V]) EmitTo(env *task.Env, base string, key K, value V) {
	files, ok := env.Context().Value(sideKey{}).(*sideFiles)
	if !ok {
		env.Fail(fmt.Errorf("output %s: only mappers and reducers can write to it", s.name))
		return
	}
	if files.attempt == nil { // the mapper is only being sampled
		return
	}
	files.mu.Lock()
	defer files.mu.Unlock()
	w, err := s.writer(files, env, base)
	if err == nil {
		err = w.Write(key, value)
	}
	if err != nil {
		env.Fail(fmt.Errorf("output %s: %w", s.name, err))
	} else if files.counted {
		env.Counter("org.apache.hadoop.mapreduce.lib.output.MultipleOutputs", base).Add(1)
	}
}

func (s *Side[K, V]) writer(files *sideFiles, env *task.Env, base string) (format.Writer[K, V], error) {
	if open, ok := files.open[base]; ok {
		if w, ok := open.(format.Writer[K, V]); ok {
			return w, nil
		}
		return nil, fmt.Errorf("another output, of other types, already writes %q", base)
	}
	if files.closed || !slices.ContainsFunc(files.job.Sides, func(d AnySide) bool {
		name, _ := d.side()
		return name == s.name
	}) {
		return nil, errors.New("it is not among the Sides of a running job")
	}
	// Two spellings of one name would overwrite each other, or the main output.
	path, err := files.attempt.PartPath(env, base)
	if main, _ := files.attempt.PartPath(env, ""); err == nil &&
		(files.paths[path] || base == "" || path == main && files.hasMain) {
		err = fmt.Errorf("the name %q stands for a file that the task already writes", base)
	}
	if err != nil {
		return nil, err
	}
	w, err := s.out.Create(env, path)
	if err != nil {
		return nil, err
	}
	files.open[base], files.paths[path] = w, true
	files.attempt.Uses(s.name, s.out)
	return w, nil
}

type sideKey struct{}

// sideFiles is the Sides' open files, for one split or reducer.
type sideFiles struct {
	job     *Job
	attempt *attempt.Attempt
	hasMain bool
	counted bool

	mu     sync.Mutex
	open   map[string]io.Closer
	paths  map[string]bool
	closed bool
}

// withSides runs f with an Env that the job's Sides can be written through.
func (j *Job) withSides(a *attempt.Attempt, env *task.Env, hasMain bool, f func(*task.Env) error) error {
	files := &sideFiles{
		job: j, attempt: a, hasMain: hasMain, open: map[string]io.Closer{}, paths: map[string]bool{},
		counted: env.Conf().Bool("mapreduce.multipleoutputs.counters", false),
	}
	err := attempt.Guard(func() error {
		return f(task.With(context.WithValue(env.Context(), sideKey{}, files), env, env.Conf()))
	})
	env.Fail(err) // so that Close can tell
	files.mu.Lock()
	defer files.mu.Unlock()
	for _, w := range files.open {
		err = cmp.Or(err, w.Close())
	}
	files.open, files.closed = nil, true
	return err
}

var sideName = regexp.MustCompile(`^[a-zA-Z0-9]+$`)

func checkSides(sides []AnySide) error {
	seen := map[string]bool{"part": true}
	for _, s := range sides {
		name, _ := s.side()
		if !sideName.MatchString(name) || seen[name] {
			return fmt.Errorf(`output name %q: use ASCII letters and digits, each name once, and not "part"`, name)
		}
		seen[name] = true
	}
	return nil
}
