package format

import "github.com/gomr-project/gomr/task"

// Lazy is LazyOutputFormat: it creates a part of out only when a record is
// written to it.
func Lazy[K, V any](out Output[K, V]) Output[K, V] { return lazy[K, V]{out} }

type lazy[K, V any] struct{ out Output[K, V] }

func (l lazy[K, V]) Check(env *task.Env, dir string) error {
	if checker, ok := l.out.(Checker); ok {
		return checker.Check(env, dir)
	}
	return nil
}

func (l lazy[K, V]) Create(env *task.Env, path string) (Writer[K, V], error) {
	return &lazyWriter[K, V]{create: func() (Writer[K, V], error) { return l.out.Create(env, path) }}, nil
}

type lazyWriter[K, V any] struct {
	create func() (Writer[K, V], error)
	w      Writer[K, V]
}

func (l *lazyWriter[K, V]) Write(key K, value V) error {
	if l.w == nil {
		w, err := l.create()
		if err != nil {
			return err
		}
		l.w = w
	}
	return l.w.Write(key, value)
}

func (l *lazyWriter[K, V]) Close() error {
	if l.w == nil {
		return nil
	}
	return l.w.Close()
}
