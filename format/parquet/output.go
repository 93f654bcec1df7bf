package parquet

import (
	"cmp"
	"io"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/files/parquetfile"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/internal/files/rowio"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// Output writes each value of the struct type T as a row, in files that end in
// ".parquet". It holds a row group in memory.
type Output[T any] struct {
	// Codec is uncompressed, snappy, gzip, zstd or lz4_raw. The default is
	// parquet.compression, or snappy.
	Codec string
	// GroupSize is the size in bytes at which a row group ends. The default is
	// parquet.block.size, or 64 MiB.
	GroupSize int64
}

func (out Output[T]) plan(env *task.Env) (*rowio.Output, error) {
	shape, root, err := rowio.Columns[T](env, row.Parquet)
	if err != nil {
		return nil, err
	}
	layout, err := parquetfile.NewLayout(root.Type)
	if err != nil {
		return nil, err
	}
	codec, err := parquetfile.Codec(cmp.Or(out.Codec, settings.ParquetCodec.Get(env.Conf())))
	if err != nil {
		return nil, err
	}
	size, err := settings.ParquetBlockSize.Read(env.Conf())
	if err != nil {
		return nil, err
	}
	size = cmp.Or(out.GroupSize, size)
	return rowio.NewOutput(layout.Root(), shape, size, func(w io.Writer) rowio.Encoder {
		return parquetfile.NewWriter(w, layout, codec, size)
	})
}

// Check implements [format.Checker].
func (out Output[T]) Check(env *task.Env, dir string) error {
	if err := format.NeedFolder(dir); err != nil {
		return err
	}
	if err := settings.Refuse(env.Conf(), settings.ParquetCrypto); err != nil {
		return err
	}
	_, err := out.plan(env)
	return err
}

// Create implements [format.Output].
func (out Output[T]) Create(env *task.Env, path string) (format.Writer[writable.Null, T], error) {
	plan, err := out.plan(env)
	if err != nil {
		return nil, err
	}
	file, err := env.FS().Create(env.Context(), path+".parquet")
	if err != nil {
		return nil, err
	}
	return rowio.NewWriter[T](file, plan), nil
}
