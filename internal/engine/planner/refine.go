package planner

import (
	"reflect"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/internal/base/release"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/task"
)

// minPiece keeps a small input from asking a shared cluster for many containers.
const minPiece = 1 << 20

// refine cuts a source finer than Hadoop would, if its splits would leave slots
// idle and nothing can tell the difference.
func (s Source) refine(env *task.Env, splits []plan.Split, slots int) ([]plan.Split, error) {
	c := env.Conf()
	if settings.KeepSplits.Get(c) || settings.SplitMaxSize.IsSet(c) || settings.SplitMinSize.IsSet(c) ||
		!settings.NewMapperAPI.Get(c) || slices.ContainsFunc(s.Inputs, Input.seesSplits) {
		return splits, nil
	}
	size, ok := pieceSize(splits, slots)
	if !ok {
		return splits, nil
	}
	finer := c.Clone()
	settings.SplitMaxSize.Set(finer, size)
	return s.splits(env.WithConf(finer))
}

// pieceSize returns a size that gives each slot a few pieces, unless the splits are
// about that small already.
func pieceSize(splits []plan.Split, slots int) (size int64, ok bool) {
	const piecesPerSlot = 4
	var total, largest int64
	for _, s := range splits {
		total += s.Length
		largest = max(largest, s.Length)
	}
	size = max(total/int64(piecesPerSlot*max(slots, 1))+1, minPiece)
	return size, slots > 1 && largest > size*3/2
}

// exactFormats give the same records however their files are cut. A user's format
// may never have been tried on a cut file.
var exactFormats = []string{
	"format.Text", "format.KeyValueText", "format.SequenceFile",
	"format/avro.Input", "format/jsonl.Input", "format/orc.Input", "format/parquet.Input",
}

func (in Input) seesSplits() bool {
	t := reflect.TypeOf(in.Format)
	name, _, _ := strings.Cut(t.Name(), "[")
	return !in.ByRecord || !slices.Contains(exactFormats, strings.TrimPrefix(t.PkgPath(), release.Module+"/")+"."+name)
}
