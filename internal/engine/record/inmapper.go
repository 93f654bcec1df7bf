package record

import (
	"cmp"

	"github.com/gomr-project/gomr/writable"
)

// inMapperBytes is how much InMapper holds before it emits. Go values take a few
// times their encoded size, so this leaves room in the smallest container.
const inMapperBytes = 32 << 20

// InMapper returns a Mapper that combines m's records in memory, as gomr.InMapper does.
func InMapper[K, V any](m *Mapper[K, V], fold func(V, V) V) *Mapper[K, V] {
	return Wrap(m, false, func(t *Task[K, V], run func(*Task[K, V]) error) error {
		keys, keyErr := writable.For[K]()
		values, valueErr := writable.For[V]()
		if err := cmp.Or(keyErr, valueErr); err != nil {
			return err
		}
		c := &inMapper[K, V]{
			out:        t,
			fold:       fold,
			keyCodec:   keys,
			valueCodec: values,
			flat:       isFlat[V](),
			index:      map[string]int{},
		}
		if err := run(NewTask(t.Env, t.split, func(k K, v V) { t.Fail(c.add(k, v)) })); err != nil {
			return err
		}
		return c.flush()
	})
}

type inMapper[K, V any] struct {
	out        *Task[K, V]
	fold       func(V, V) V
	keyCodec   *writable.Codec[K]
	valueCodec *writable.Codec[V]
	flat       bool

	index  map[string]int // by encoded key
	keys   []string
	values []V
	size   int
	buf    []byte
}

func (c *inMapper[K, V]) add(key K, value V) (err error) {
	if !c.flat { // copy it, as Emit promises, and assume that all of it is kept
		if c.buf, err = c.valueCodec.Append(c.buf[:0], value); err != nil {
			return err
		}
		if value, err = c.valueCodec.Decode(string(c.buf)); err != nil {
			return err
		}
		c.size += len(c.buf)
	}
	if c.buf, err = c.keyCodec.Append(c.buf[:0], key); err != nil {
		return err
	}
	if i, ok := c.index[string(c.buf)]; ok {
		c.values[i] = c.fold(c.values[i], value)
	} else {
		const overhead = 64
		encoded := string(c.buf)
		c.index[encoded] = len(c.keys)
		c.keys, c.values = append(c.keys, encoded), append(c.values, value)
		c.size += len(encoded) + sizeOf[V]() + overhead
	}
	if c.size >= inMapperBytes {
		return c.flush()
	}
	return nil
}

func (c *inMapper[K, V]) flush() error {
	for i, encoded := range c.keys {
		key, err := c.keyCodec.Decode(encoded)
		if err != nil {
			return err
		}
		c.out.Emit(key, c.values[i])
	}
	clear(c.index)
	c.keys, c.values, c.size = nil, nil, 0
	return nil
}
