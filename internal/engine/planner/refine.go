package planner

import (
	"reflect"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/release"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/plan"
)

// The smallest pieces. A task costs a millisecond on this machine, and on a cluster
// a call to the NameNode and perhaps a container.
const (
	minLocalPiece   = 4 << 10
	minClusterPiece = 64 << 10
	// A combiner sees a small split's values together, as in Hadoop, so one that is
	// not exact still gives Hadoop's answer on test data.
	minInexactPiece = 1 << 20
)

// piecesPerSlot gives each task a few pieces, so that tasks can be made equal.
const piecesPerSlot = 8

// minPiece returns the size below which a source is not cut, or false if anything
// could tell that it had been.
func (s Source) minPiece(c *conf.Config, how plan.Settings, local bool) (size int64, ok bool) {
	switch {
	case !s.Shuffled, how.Reduces == 0, how.Phases[plan.MapTask].FailedPercent > 0,
		settings.KeepSplits.Get(c), settings.SplitMaxSize.IsSet(c), settings.SplitMinSize.IsSet(c),
		!settings.NewMapperAPI.Get(c), slices.ContainsFunc(s.Inputs, Input.seesSplits):
		return 0, false
	case s.Inexact:
		return minInexactPiece, true
	case local:
		return minLocalPiece, true
	}
	return minClusterPiece, true
}

// refine cuts splits finer than Hadoop would, if they would leave slots idle. It
// adds at most spare splits.
func refine(splits []plan.Split, least int64, slots, spare int) []plan.Split {
	total := plan.Task{Splits: splits}.Length()
	wanted := min(piecesPerSlot*slots, spare)
	if slots == 1 || wanted == 0 {
		return splits
	}
	size := max(total/int64(wanted)+1, least)
	var pieces []plan.Split
	for _, s := range splits {
		n := int64(1)
		if s.Divisible {
			n = max((s.Length+size/2)/size, 1)
		}
		if n > 1 {
			s.UncutStart, s.UncutLength = s.Start, s.Length
		}
		end := s.Start + s.Length
		for ; n > 0; n-- {
			s.Length = (end - s.Start) / n
			pieces = append(pieces, s)
			s.Start += s.Length
		}
	}
	return pieces
}

// exactFormats say truly which of their splits are Divisible. They are known by name,
// since a user's format may pass on the splits of one, while its own reader has never
// been tried on a cut file.
var exactFormats = []string{
	"format.Text", "format.KeyValueText", "format.FixedLength", "format.SequenceFile", "table.Input",
	"format/avro.Input", "format/jsonl.Input", "format/orc.Input", "format/parquet.Input",
}

func (in Input) seesSplits() bool {
	t := reflect.TypeOf(in.Format)
	name, _, _ := strings.Cut(t.Name(), "[")
	return !in.ByRecord || !slices.Contains(exactFormats, strings.TrimPrefix(t.PkgPath(), release.Module+"/")+"."+name)
}
