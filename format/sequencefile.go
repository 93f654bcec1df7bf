package format

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/sequencefile"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// SequenceFile is SequenceFileInputFormat. It also reads MapFiles. K and V must
// match each file's classes, or be any or writable.Raw.
type SequenceFile[K, V any] struct{}

// Splits implements [Input].
func (SequenceFile[K, V]) Splits(env *task.Env, paths []string) ([]split.Split, error) {
	if err := settings.Refuse(env.Conf(), settings.SequenceFileFilter); err != nil {
		return nil, err
	}
	files := split.Files{MinSize: 102_400, FolderFile: sequencefile.MapData}
	list, err := files.List(env, paths)
	if err != nil {
		return nil, err
	}
	return files.Cut(env.Conf(), withoutIndexes(list))
}

// withoutIndexes drops each MapFile index that lies beside its data, as happens
// when the MapFile itself is the input path. Hadoop would read it as records.
func withoutIndexes(files []fsys.Info) []fsys.Info {
	var kept []fsys.Info
	for i, f := range files {
		if f.Name() != sequencefile.MapIndex || i == 0 ||
			files[i-1].Path != fsys.Join(fsys.Dir(f.Path), sequencefile.MapData) {
			kept = append(kept, f)
		}
	}
	return kept
}

// Open implements [Input].
func (SequenceFile[K, V]) Open(env *task.Env, s split.Split) (Reader[K, V], error) {
	f, err := openSplit(env, s)
	if err != nil {
		return nil, err
	}
	r, err := sequencefile.NewSplitReader[K, V](f, s.Start, s.Start+s.Length)
	if err != nil {
		f.Close()
		return nil, fmt.Errorf("read %s: %w", s.Path, err)
	}
	return &sequenceReader[K, V]{f, r}, nil
}

type sequenceReader[K, V any] struct {
	*inFile
	records *sequencefile.Reader[K, V]
}

func (r *sequenceReader[K, V]) Read() (K, V, error) {
	key, value, err := r.records.Read()
	if err != nil && err != io.EOF {
		err = fmt.Errorf("read %s: %w", r.split.Path, err)
	}
	return key, value, err
}

func (r *sequenceReader[K, V]) Location() (string, int64) { return r.split.Path, r.records.Offset() }

// SequenceFileOutput is SequenceFileOutputFormat.
type SequenceFileOutput[K, V any] struct {
	// KeyClass and ValueClass default to those of K and V. For any and
	// writable.Raw they default to mapreduce.job.output.key.class and
	// .value.class.
	KeyClass, ValueClass string
	// Codec compresses values. The default follows
	// mapreduce.output.fileoutputformat.compress and .compress.codec.
	Codec *codec.Codec
	// Blocks compresses many records at once, which is smaller and faster.
	// The default follows mapreduce.output.fileoutputformat.compress.type.
	Blocks bool
	// Metadata goes into each file's header.
	Metadata map[string]string
}

func (s SequenceFileOutput[K, V]) options(env *task.Env) (o sequencefile.Options, err error) {
	c := env.Conf()
	o.Metadata, o.Blocks = s.Metadata, s.Blocks
	o.KeyClass = cmp.Or(s.KeyClass, configuredClass[K](env, "mapreduce.job.output.key.class"))
	o.ValueClass = cmp.Or(s.ValueClass, configuredClass[V](env, "mapreduce.job.output.value.class"))
	if o.Codec, err = outputCodec(env, s.Codec); err != nil {
		return o, err
	}
	if o.Codec != nil && !s.Blocks {
		switch kind := c.Get(compressKey+".type", "RECORD"); strings.ToUpper(strings.TrimSpace(kind)) {
		case "NONE":
			o.Codec = s.Codec
		case "RECORD":
		case "BLOCK":
			o.Blocks = true
		default:
			return o, fmt.Errorf("%s.type is %q: use NONE, RECORD or BLOCK", compressKey, kind)
		}
	}
	o.BlockSize, err = c.Int("io.seqfile.compress.blocksize", 0)
	return o, err
}

func configuredClass[T any](env *task.Env, key string) string {
	switch any(new(T)).(type) {
	case *any, *writable.Raw:
		return strings.TrimSpace(env.Conf().Get(key, ""))
	}
	return ""
}

// Check implements [Checker].
func (s SequenceFileOutput[K, V]) Check(env *task.Env, dir string) error {
	if err := NeedFolder(dir); err != nil {
		return err
	}
	o, err := s.options(env)
	if err == nil {
		_, err = sequencefile.NewWriter[K, V](io.Discard, o)
	}
	return err
}

// Create implements [Output].
func (s SequenceFileOutput[K, V]) Create(env *task.Env, path string) (Writer[K, V], error) {
	o, err := s.options(env)
	if err != nil {
		return nil, err
	}
	f, err := env.FS().Create(env.Context(), path)
	if err != nil {
		return nil, err
	}
	w, err := sequencefile.NewWriter[K, V](f, o)
	return owning(w, err, f)
}
