package table

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/writable"
)

// A reader adds a partition's values to the rows of one of its files.
type reader[T any] struct {
	format.Reader[writable.Null, T]
	path    string
	fillers []func() error // of slot
	slot    T
}

func (r *reader[T]) bind(cs columns, p piece) error {
	slot, model := unsafe.Pointer(&r.slot), unsafe.Pointer(new(T))
	for i, c := range cs {
		if c.field == nil {
			continue
		}
		if err := c.set(p.Values[i], model); err != nil {
			return err
		}
		to := reflect.NewAt(c.field.Type, unsafe.Add(slot, c.field.Offset)).Elem()
		from := reflect.NewAt(c.field.Type, unsafe.Add(model, c.field.Offset)).Elem()
		fill := func() error {
			to.Set(from)
			return nil
		}
		if c.field.Nilable() { // rows must not share what their owners may change
			fill = func() error { return c.set(p.Values[i], slot) }
		}
		r.fillers = append(r.fillers, fill)
	}
	return nil
}

func (r *reader[T]) Read() (key writable.Null, _ T, err error) {
	if _, r.slot, err = r.Reader.Read(); err != nil {
		return key, r.slot, err
	}
	for _, fill := range r.fillers {
		if err := fill(); err != nil {
			return key, r.slot, fmt.Errorf("read %s: %w", r.path, err)
		}
	}
	return key, r.slot, nil
}

// Location implements [format.Locator].
func (r *reader[T]) Location() (string, int64) {
	if l, ok := r.Reader.(format.Locator); ok {
		return l.Location()
	}
	return r.path, 0
}
