package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"sync"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/base/gotype"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/failure"
	"github.com/gomr-project/gomr/task"
)

// A Side is a named output.
type Side[K, V any] struct {
	name    string
	out     format.Output[K, V]
	mayWait bool // its records can be kept, for a file that is postponed
}

// NewSide returns a Side.
func NewSide[K, V any](name string, out format.Output[K, V]) *Side[K, V] {
	mayWait := gotype.CopiesWhole(reflect.TypeFor[K]()) && gotype.CopiesWhole(reflect.TypeFor[V]())
	return &Side[K, V]{name, out, mayWait}
}

// Name returns the Side's name.
func (s *Side[K, V]) Name() string { return s.name }

// Output describes the Side, whose files go in the job's folder of that index.
func (s *Side[K, V]) Output(folder int) commit.Output { return commit.NewOutput(s.name, folder, s.out) }

var sideName = regexp.MustCompile(`^[a-zA-Z0-9]+$`)

// CheckSides refuses names that files could not be told apart by.
func CheckSides(sides []commit.Output) error {
	seen := map[string]bool{"part": true}
	for _, s := range sides {
		if !sideName.MatchString(s.Name) || seen[s.Name] {
			return fmt.Errorf(`output name %q: use ASCII letters and digits, each name once, and not "part"`, s.Name)
		}
		seen[s.Name] = true
	}
	return nil
}

type sidesKey struct{}

// sideFiles is the Sides' files, for one split or reducer.
type sideFiles struct {
	parts   Parts           // nil if the mapper is only being sampled
	outputs []commit.Output // the job's; the first is its main one
	counted bool

	mu     sync.Mutex
	open   map[sideFile]io.Closer
	owners map[string]int // of each file's name so far, as an index into outputs
	ended  bool

	inUse   int // of the open files, those that are not postponed
	later   *postponed
	keepers map[any]any // a *keeper for each *Side that has postponed files
}

type sideFile struct{ side, base string }

// WithSides runs f with an Env that the job's Sides can be written through.
func WithSides(a Parts, env *task.Env, outputs []commit.Output, writesMain bool, f func(*task.Env) error) error {
	files := &sideFiles{
		parts:   a,
		outputs: outputs,
		counted: settings.CountNamedOutputs.Get(env.Conf()),
		open:    map[sideFile]io.Closer{},
		owners:  map[string]int{},
		keepers: map[any]any{},
	}
	if writesMain && !outputs[0].Enlists {
		files.owners[a.PartName(env, "")] = 0
	}
	err := failure.Guard(func() error {
		return f(env.WithContext(context.WithValue(env.Context(), sidesKey{}, files)))
	})
	env.Fail(err) // so that Close can tell
	closeErr := files.closeAll(env)
	return cmp.Or(err, closeErr)
}

// WithoutSides returns an Env through which what is written to Sides is dropped.
func WithoutSides(env *task.Env) *task.Env {
	return env.WithContext(context.WithValue(env.Context(), sidesKey{}, new(sideFiles)))
}

func (files *sideFiles) closeAll(env *task.Env) error {
	files.mu.Lock()
	defer files.mu.Unlock()
	var first error
	for _, w := range files.open {
		err := w.Close()
		first = cmp.Or(first, err)
	}
	files.open, files.ended = nil, true
	if files.later == nil {
		return first
	}
	defer files.later.collector.Release()
	if first != nil || env.Err() != nil {
		return first
	}
	return files.later.writeAll(env)
}

// files returns the files that env's Sides write, locked, or nil.
func (s *Side[K, V]) files(env *task.Env) *sideFiles {
	files, ok := env.Context().Value(sidesKey{}).(*sideFiles)
	if !ok {
		s.fail(env, errors.New("only mappers and reducers can write to it"))
	}
	if !ok || files.parts == nil {
		return nil
	}
	files.mu.Lock()
	return files
}

func (s *Side[K, V]) fail(env *task.Env, err error) {
	if err != nil {
		env.Fail(fmt.Errorf("output %s: %w", s.name, err))
	}
}

// EmitTo writes a record to the file of that base name.
func (s *Side[K, V]) EmitTo(env *task.Env, base string, key K, value V) {
	files := s.files(env)
	if files == nil {
		return
	}
	defer files.mu.Unlock()
	w, err := s.writer(files, env, base)
	if err == nil {
		err = w.Write(key, value)
	}
	s.fail(env, err)
	if err == nil && files.counted {
		env.Counter("org.apache.hadoop.mapreduce.lib.output.MultipleOutputs", base).Add(1)
	}
}

// Close closes the file of that base name, if it is open.
func (s *Side[K, V]) Close(env *task.Env, base string) {
	files := s.files(env)
	if files == nil {
		return
	}
	defer files.mu.Unlock()
	if w, ok := files.open[sideFile{s.name, base}]; ok {
		delete(files.open, sideFile{s.name, base})
		if _, postponed := w.(laterWriter[K, V]); !postponed {
			files.inUse--
		}
		s.fail(env, w.Close())
	}
}

func (s *Side[K, V]) writer(files *sideFiles, env *task.Env, base string) (format.Writer[K, V], error) {
	if open, ok := files.open[sideFile{s.name, base}]; ok {
		if w, ok := open.(format.Writer[K, V]); ok {
			return w, nil
		}
		return nil, errors.New("another output, of other types, has that name")
	}
	index := slices.IndexFunc(files.outputs, func(out commit.Output) bool { return out.Name == s.name })
	if files.ended || index < 1 {
		return nil, errors.New("it is not among the Sides of a running job")
	}
	name := files.parts.PartName(env, base)
	if err := files.reserve(index, base, name); err != nil {
		return nil, err
	}
	w, err := s.create(files, env, index, name)
	if err != nil {
		return nil, err
	}
	files.open[sideFile{s.name, base}] = w
	return w, nil
}

// create starts a file, or postpones it if too many are open.
func (s *Side[K, V]) create(files *sideFiles, env *task.Env, index int, name string) (format.Writer[K, V], error) {
	if files.inUse < maxOpenSides || !s.mayWait {
		files.inUse++
		return Create(files.parts, env, index, s.out, name)
	}
	if files.later == nil {
		const shareOfSortMemory = 4
		files.later = newPostponed(files.parts.Sorting(nil, shareOfSortMemory), env.Fail)
	}
	k, ok := files.keepers[s].(*keeper[K, V])
	if !ok {
		k = &keeper[K, V]{exact: exact{zoneIDs: map[zone]int{}}}
		files.keepers[s] = k
	}
	env = env.WithConf(files.later.settings(env.Conf()))
	return k.postpone(files.later, func() (format.Writer[K, V], error) {
		return Create(files.parts, env, index, s.out, name)
	}), nil
}

// reserve keeps two outputs, or two spellings of one name, from overwriting each other.
func (files *sideFiles) reserve(index int, base, name string) error {
	owner, taken := files.owners[name]
	switch {
	case base == "":
		return errors.New(`the name "" stands for a file that the task already writes`)
	case files.outputs[index].Enlists: // it does not write there
		return nil
	case taken && owner > 0 && owner != index:
		return fmt.Errorf("the name %q stands for a file that the task already writes, for output %s: "+
			"give each output names of its own", base, files.outputs[owner].Name)
	case taken:
		return fmt.Errorf("the name %q stands for a file that the task already writes, or has closed", base)
	}
	files.owners[name] = index
	return nil
}
