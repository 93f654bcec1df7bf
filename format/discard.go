package format

import "github.com/gomr-project/gomr/task"

// Discard is NullOutputFormat: it writes nothing.
type Discard[K, V any] struct{}

// Create implements [Output].
func (Discard[K, V]) Create(*task.Env, string) (Writer[K, V], error) { return discard[K, V]{}, nil }

type discard[K, V any] struct{}

func (discard[K, V]) Write(K, V) error { return nil }
func (discard[K, V]) Close() error     { return nil }
