package format

import (
	"errors"
	"fmt"
	"io"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/sequencefile"
	"github.com/gomr-project/gomr/task"
)

// MapFileOutput is MapFileOutputFormat: each part is a folder that
// [OpenMapFile] can search. Keys must be written in order, as a reducer gets
// them. One key in io.map.index.interval, or 128, is indexed.
type MapFileOutput[K, V any] SequenceFileOutput[K, V]

func (m MapFileOutput[K, V]) newWriter(env *task.Env, data, index io.Writer) (Writer[K, V], error) {
	o, err := SequenceFileOutput[K, V](m).options(env)
	if err != nil {
		return nil, err
	}
	interval, err := env.Conf().Int("io.map.index.interval", 0)
	if err != nil {
		return nil, err
	}
	return sequencefile.NewMapWriter[K, V](data, index, o, interval)
}

// Check implements [Checker].
func (m MapFileOutput[K, V]) Check(env *task.Env, dir string) error {
	if err := NeedFolder(dir); err != nil {
		return err
	}
	_, err := m.newWriter(env, io.Discard, io.Discard)
	return err
}

// Create implements [Output].
func (m MapFileOutput[K, V]) Create(env *task.Env, path string) (Writer[K, V], error) {
	data, err := env.FS().Create(env.Context(), fsys.Join(path, sequencefile.MapData))
	if err != nil {
		return nil, err
	}
	index, err := env.FS().Create(env.Context(), fsys.Join(path, sequencefile.MapIndex))
	if err != nil {
		return nil, errors.Join(err, data.Close())
	}
	w, err := m.newWriter(env, data, index)
	return owning(w, err, data, index)
}

// A MapFile is open for look-ups.
type MapFile[K, V any] struct {
	*sequencefile.MapReader[K, V]
	data io.Closer
}

// OpenMapFile opens the MapFile in a folder, such as out/part-r-00000.
func OpenMapFile[K, V any](env *task.Env, dir string) (*MapFile[K, V], error) {
	index, err := env.FS().Open(env.Context(), fsys.Join(dir, sequencefile.MapIndex))
	if err != nil {
		return nil, err
	}
	defer index.Close()
	data, err := env.FS().Open(env.Context(), fsys.Join(dir, sequencefile.MapData))
	if err != nil {
		return nil, err
	}
	r, err := sequencefile.NewMapReader[K, V](data, index)
	if err != nil {
		data.Close()
		return nil, fmt.Errorf("open %s: %w", dir, err)
	}
	return &MapFile[K, V]{r, data}, nil
}

// Close closes the file.
func (m *MapFile[K, V]) Close() error { return m.data.Close() }
