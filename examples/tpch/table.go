package tpch

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/format/jsonl"
	"github.com/gomr-project/gomr/format/orc"
	"github.com/gomr-project/gomr/format/parquet"
	"github.com/gomr-project/gomr/format/where"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// A table is an input whose path lacks the suffix. It reads whichever of NAME.parquet,
// NAME.orc and NAME.jsonl it finds first, each a file or a folder.
type table[T any] struct{ where where.All }

var suffixes = []string{".parquet", ".orc", ".jsonl"}

func (t table[T]) input(suffix string) format.Input[writable.Null, T] {
	switch suffix {
	case ".orc":
		return orc.Input[T]{Where: t.where}
	case ".jsonl":
		return jsonl.Input[T]{Where: t.where}
	}
	return parquet.Input[T]{Where: t.where}
}

func (t table[T]) Splits(env *task.Env, paths []string) ([]split.Split, error) {
	for i, suffix := range suffixes {
		if _, err := env.FS().Stat(env.Context(), paths[0]+suffix); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		splits, err := t.input(suffix).Splits(env, []string{paths[0] + suffix})
		for j := range splits {
			splits[j].Data = append([]byte{byte(i)}, splits[j].Data...)
		}
		return splits, err
	}
	return nil, fmt.Errorf("there is no %s.parquet: make it with \"tpchgen-cli parquet --output-dir %s\"",
		paths[0], fsys.Dir(paths[0]))
}

func (t table[T]) Open(env *task.Env, s split.Split) (format.Reader[writable.Null, T], error) {
	suffix := suffixes[s.Data[0]]
	s.Data = s.Data[1:]
	return t.input(suffix).Open(env, s)
}
