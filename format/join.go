package format

import (
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"

	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// Join is CompositeInputFormat: it joins inputs by key as it reads them, with no
// shuffle. Each path is one input. All must be partitioned alike and be sorted by
// key, as the outputs of jobs with the same number of reducers are. A file that
// is out of order is an error.
//
// Parts are paired by the numbers in their names, so a part that [Lazy] left out
// counts as empty, as long as the keys show that one number of reducers with the
// default partitioner made them all. Files with other names are paired in order.
//
// A key gives a record for each way to pick one of its values from each input,
// so its values must fit in memory. For inputs with different types of value,
// let V be any.
type Join[K, V any] struct {
	Input Input[K, V]
	// Outer also gives the keys that some inputs lack.
	Outer bool
	// Compare is the order of the inputs. The default is the order of K.
	Compare func(a, b K) int
}

// Splits implements [Input]. A split has one file of each input.
func (j Join[K, V]) Splits(env *task.Env, paths []string) ([]split.Split, error) {
	if len(paths) == 0 {
		return nil, errors.New("no input paths were given")
	}
	if err := settings.Refuse(env.Conf(), settings.JoinExpression, settings.JoinComparator); err != nil {
		return nil, err
	}
	env = withOwnSettings(env)
	settings.SplitMinSize.Set(env.Conf(), math.MaxInt64)
	inputs := make([]joinInput, len(paths))
	for i, path := range paths {
		files, err := j.Input.Splits(env, []string{path})
		if err != nil {
			return nil, err
		}
		inputs[i] = joinInput{path, files, partNumbers(files)}
	}
	rows, err := pairFiles(inputs)
	if err != nil {
		return nil, err
	}
	if hasGaps(rows, inputs) {
		if err := checkHashed(env, j.Input, inputs); err != nil {
			return nil, err
		}
	}
	splits := make([]split.Split, len(rows))
	for n, row := range rows {
		var err error
		if splits[n], err = bundle(row); err != nil {
			return nil, err
		}
	}
	return splits, nil
}

// Open implements [Input].
func (j Join[K, V]) Open(env *task.Env, s split.Split) (Reader[K, writable.Tuple[V]], error) {
	m, err := openMerge(env, j.Input, s, j.Compare)
	if err != nil {
		return nil, err
	}
	return &joinReader[K, V]{merge: m, outer: j.Outer}, nil
}

// Override is like [Join], but a key has only the values of the last input that
// holds it.
type Override[K, V any] struct {
	Input   Input[K, V]
	Compare func(a, b K) int
}

// Splits implements [Input].
func (o Override[K, V]) Splits(env *task.Env, paths []string) ([]split.Split, error) {
	return Join[K, V]{Input: o.Input}.Splits(env, paths)
}

// Open implements [Input].
func (o Override[K, V]) Open(env *task.Env, s split.Split) (Reader[K, V], error) {
	m, err := openMerge(env, o.Input, s, o.Compare)
	if err != nil {
		return nil, err
	}
	return &overrideReader[K, V]{merge: m}, nil
}

// A merge steps through the keys of sorted inputs.
type merge[K, V any] struct {
	env     *task.Env
	sides   []*side[K, V]
	compare func(a, b K) int
	key     K
}

type side[K, V any] struct {
	Reader[K, V]
	split  split.Split
	more   bool // key and value are a record that has been read ahead
	key    K
	value  V
	values []V // of the merge's key
	blank  V   // the zero value, even inside an interface
}

type noRecords[K, V any] struct{}

func (noRecords[K, V]) Read() (key K, value V, err error) { return key, value, io.EOF }
func (noRecords[K, V]) Progress() float64                 { return 1 }
func (noRecords[K, V]) Close() error                      { return nil }

func (s *side[K, V]) next() (err error) {
	s.key, s.value, err = s.Read()
	s.more = err == nil
	if err == io.EOF {
		return nil
	}
	return err
}

func openMerge[K, V any](
	env *task.Env, input Input[K, V], s split.Split, compare func(a, b K) int,
) (*merge[K, V], error) {
	files, err := unbundle(s)
	if err != nil {
		return nil, err
	}
	m := &merge[K, V]{env: env, compare: compare}
	for _, file := range files {
		if err := m.add(input, file); err != nil {
			return nil, errors.Join(err, m.Close())
		}
	}
	return m, nil
}

func (m *merge[K, V]) add(input Input[K, V], file split.Split) error {
	if file.Path == "" { // this input has no such part
		m.sides = append(m.sides, &side[K, V]{Reader: noRecords[K, V]{}})
		return nil
	}
	r, err := input.Open(m.env, file)
	if err != nil {
		return err
	}
	s := &side[K, V]{Reader: r, split: file}
	m.sides = append(m.sides, s)
	if err := s.next(); err != nil || !s.more {
		return err
	}
	if t := reflect.TypeOf(s.value); t != nil {
		s.blank, _ = reflect.Zero(t).Interface().(V)
	}
	for _, other := range m.sides {
		if other.more && reflect.TypeOf(other.key) != reflect.TypeOf(s.key) {
			return fmt.Errorf("cannot join %s, whose keys are %s, to %s, whose keys are %s",
				other.split.Path, writable.ClassOf(other.key), file.Path, writable.ClassOf(s.key))
		}
	}
	if m.compare == nil {
		keys, err := writable.Match[K](writable.ClassOf(s.key))
		if err != nil || keys.Order() == writable.Unordered {
			return fmt.Errorf("keys of type %T have no order to join by: set Compare", s.key)
		}
		m.compare = keys.Compare
	}
	return nil
}

// advance gathers the values of the next key.
func (m *merge[K, V]) advance() error {
	found := false
	for _, s := range m.sides {
		if s.more && (!found || m.compare(s.key, m.key) < 0) {
			m.key, found = s.key, true
		}
	}
	if !found {
		return io.EOF
	}
	for _, s := range m.sides {
		for s.values = s.values[:0]; s.more; {
			if c := m.compare(s.key, m.key); c > 0 {
				break
			} else if c < 0 {
				path, offset := locate(s.Reader, s.split)
				return fmt.Errorf("cannot join %s, which is not sorted: at byte %d, %q follows %q",
					path, offset, writable.AppendText(nil, s.key), writable.AppendText(nil, m.key))
			}
			s.values = append(s.values, s.value)
			if err := s.next(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *merge[K, V]) Progress() float64 {
	var sum float64
	for _, s := range m.sides {
		sum += s.Progress()
	}
	return sum / float64(len(m.sides))
}

func (m *merge[K, V]) Close() error { return closeAll(m.sides) }

type joinReader[K, V any] struct {
	*merge[K, V]
	outer bool
	picks []int // which value of each side is next; empty between keys
}

func (r *joinReader[K, V]) Read() (key K, t writable.Tuple[V], err error) {
	for len(r.picks) == 0 {
		if err := r.advance(); err != nil {
			return key, t, err
		}
		if r.outer || !slices.ContainsFunc(r.sides, func(s *side[K, V]) bool { return len(s.values) == 0 }) {
			r.picks = append(r.picks, make([]int, len(r.sides))...)
		} else {
			r.env.Progress()
		}
	}
	t.Values, t.Has = make([]V, len(r.sides)), make([]bool, len(r.sides))
	for i, s := range r.sides {
		t.Values[i], t.Has[i] = s.blank, len(s.values) > 0
		if t.Has[i] {
			t.Values[i] = s.values[r.picks[i]]
		}
	}
	for i, s := range slices.Backward(r.sides) { // Count as an odometer does.
		r.picks[i]++
		if r.picks[i] < len(s.values) {
			return r.key, t, nil
		}
		r.picks[i] = 0
	}
	r.picks = r.picks[:0]
	return r.key, t, nil
}

type overrideReader[K, V any] struct {
	*merge[K, V]
	values []V
}

func (r *overrideReader[K, V]) Read() (key K, value V, err error) {
	if len(r.values) == 0 {
		if err := r.advance(); err != nil {
			return key, value, err
		}
		for _, s := range r.sides {
			if len(s.values) > 0 {
				r.values = s.values
			}
		}
	}
	value, r.values = r.values[0], r.values[1:]
	return r.key, value, nil
}
