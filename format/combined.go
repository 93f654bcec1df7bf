package format

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// Combined is CombineFileInputFormat: it joins the splits of another format, by
// host where it can, so that one run of a mapper reads many small files and
// writes one part. Small splits share a task even without it.
//
// The setting mapreduce.map.input.file follows the file being read.
type Combined[K, V any] struct {
	Input Input[K, V]
	// MaxSize is the size at which a split is full. The default is
	// mapreduce.input.fileinputformat.split.maxsize, or no limit.
	MaxSize int64
}

// withOwnSettings returns env with a copy of its settings, to be changed.
func withOwnSettings(env *task.Env) *task.Env {
	return env.WithConf(env.Conf().Clone())
}

// Splits implements [Input].
func (c Combined[K, V]) Splits(env *task.Env, paths []string) ([]split.Split, error) {
	size, err := settings.SplitMaxSize.Read(env.Conf())
	if err != nil {
		return nil, err
	}
	size = cmp.Or(c.MaxSize, size)
	if size <= 0 {
		size = math.MaxInt64
	}
	env = withOwnSettings(env)
	settings.SplitMaxSize.Set(env.Conf(), size)
	settings.NewMapperAPI.Set(env.Conf(), true)
	pieces, err := c.Input.Splits(env, paths)
	if err != nil {
		return nil, err
	}
	var splits []split.Split
	for _, group := range groupByHost(pieces, size) {
		s, err := bundle(group)
		if err != nil {
			return nil, err
		}
		splits = append(splits, s)
	}
	return splits, nil
}

// groupByHost fills groups from each host's pieces in turn, while they last for
// a full group, and then from whatever is left.
func groupByHost(pieces []split.Split, size int64) (groups [][]split.Split) {
	taken := make([]bool, len(pieces))
	// fill makes one group, and returns the candidates that it did not look at.
	fill := func(candidates []int, partial bool) []int {
		var chosen []int
		var total int64
		for ; len(candidates) > 0 && total < size; candidates = candidates[1:] {
			if i := candidates[0]; !taken[i] {
				chosen, total = append(chosen, i), total+pieces[i].Length
			}
		}
		if total >= size || partial && len(chosen) > 0 {
			group := make([]split.Split, len(chosen))
			for n, i := range chosen {
				group[n], taken[i] = pieces[i], true
			}
			groups = append(groups, group)
		}
		return candidates
	}
	all, byHost := make([]int, len(pieces)), make(map[string][]int)
	for i, p := range pieces {
		all[i] = i
		for _, host := range p.Hosts {
			byHost[host] = append(byHost[host], i)
		}
	}
	for len(byHost) > 0 {
		for _, host := range slices.Sorted(maps.Keys(byHost)) {
			if byHost[host] = fill(byHost[host], false); len(byHost[host]) == 0 {
				delete(byHost, host)
			}
		}
	}
	for len(all) > 0 {
		all = fill(all, true)
	}
	return groups
}

// bundle returns a split that stands for several. Its hosts are the three that
// hold most of it.
func bundle(pieces []split.Split) (split.Split, error) {
	var s split.Split
	held := make(map[string]int64)
	for i, p := range pieces {
		s.Path = cmp.Or(s.Path, p.Path)
		for _, host := range p.Hosts {
			held[host] += p.Length
		}
		s.Length += p.Length
		pieces[i].Hosts = nil
	}
	s.Hosts = slices.SortedFunc(maps.Keys(held), func(a, b string) int {
		return cmp.Or(cmp.Compare(held[b], held[a]), cmp.Compare(a, b))
	})
	s.Hosts = s.Hosts[:min(len(s.Hosts), 3)]
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(pieces)
	s.Data = data.Bytes()
	return s, err
}

func unbundle(s split.Split) (pieces []split.Split, err error) {
	if err := gob.NewDecoder(bytes.NewReader(s.Data)).Decode(&pieces); err != nil {
		return nil, fmt.Errorf("split %v is not of this input format: %w", s, err)
	}
	return pieces, nil
}

// Open implements [Input].
func (c Combined[K, V]) Open(env *task.Env, s split.Split) (Reader[K, V], error) {
	pieces, err := unbundle(s)
	if err != nil {
		return nil, err
	}
	return &combinedReader[K, V]{env: env, input: c.Input, pieces: pieces, total: s.Length}, nil
}

type combinedReader[K, V any] struct {
	env         *task.Env
	input       Input[K, V]
	pieces      []split.Split // those not yet opened
	piece       split.Split
	current     Reader[K, V] // of piece, or nil
	done, total int64
}

func (r *combinedReader[K, V]) Read() (key K, value V, err error) {
	for {
		if r.current != nil {
			if key, value, err = r.current.Read(); err != io.EOF {
				return key, value, err
			}
			r.done += r.piece.Length
			if err := r.Close(); err != nil {
				return key, value, err
			}
		}
		if len(r.pieces) == 0 {
			return key, value, io.EOF
		}
		r.piece, r.pieces = r.pieces[0], r.pieces[1:]
		c := r.env.Conf()
		settings.InputFile.Set(c, r.piece.Path)
		settings.InputStart.Set(c, r.piece.Start)
		settings.InputLength.Set(c, r.piece.Length)
		r.env.Progress()
		next, err := r.input.Open(r.env, r.piece)
		if err != nil {
			return key, value, err
		}
		r.current = next
	}
}

func (r *combinedReader[K, V]) Progress() float64 {
	done := float64(r.done)
	if r.current != nil {
		done += r.current.Progress() * float64(r.piece.Length)
	}
	return done / float64(max(r.total, 1))
}

func (r *combinedReader[K, V]) Location() (string, int64) { return locate(r.current, r.piece) }

// locate returns where a reader of s is, as well as it can tell.
func locate(reader any, s split.Split) (string, int64) {
	if l, ok := reader.(Locator); ok {
		return l.Location()
	}
	return s.Path, s.Start
}

func (r *combinedReader[K, V]) Close() error {
	current := r.current
	r.current = nil
	if current == nil {
		return nil
	}
	return current.Close()
}
