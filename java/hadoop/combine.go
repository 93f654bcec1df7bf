package hadoop

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"math"
	"slices"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// Combining is the state of a CombineFileInputFormat, for a program's subclass to embed.
type Combining struct {
	MaxSize int64 // of a split. The default is mapreduce.input.fileinputformat.split.maxsize, or no limit
}

// combinedSplits cuts the files as CombineFileInputFormat does, and joins the pieces.
func (in Input[K, V]) combinedSplits(env *task.Env, paths []string) ([]split.Split, error) {
	files, err := split.Files{Filter: in.Filter}.List(env, paths)
	if err != nil {
		return nil, err
	}
	size, err := settings.SplitMaxSize.Read(env.Conf())
	if err != nil {
		return nil, err
	}
	if size = cmp.Or(in.Combining.MaxSize, size); size <= 0 {
		size = math.MaxInt64
	}
	var pieces listed[K, V]
	for _, file := range files {
		c := codec.ForPath(file.Path)
		splittable := c == nil || c == codec.BZip2
		if in.Splittable != nil {
			splittable = in.Splittable(env, file.Path)
		}
		pieces.splits = append(pieces.splits, piecesOf(file, splittable, size)...)
	}
	splits, err := format.Combined[K, V]{Input: pieces, MaxSize: size}.Splits(env, paths)
	for i, s := range splits {
		splits[i].Hosts = slices.DeleteFunc(s.Hosts, func(host string) bool { return host == nowhere })
	}
	return splits, err
}

// nowhere is the host of data that has no location. As in Hadoop, such pieces are joined before empty files are.
const nowhere = "(no host)"

// listed is a format whose splits are known.
type listed[K, V any] struct {
	format.Input[K, V]
	splits []split.Split
}

func (l listed[K, V]) Splits(*task.Env, []string) ([]split.Split, error) { return l.splits, nil }

// piecesOf cuts each block of a file into pieces of a size. The last two share what is left.
func piecesOf(file fsys.Info, splittable bool, size int64) (pieces []split.Split) {
	blocks := file.Blocks
	if len(blocks) == 0 {
		blocks = []fsys.Block{{Length: file.Size, Hosts: []string{nowhere}}}
	}
	if file.Size == 0 {
		return []split.Split{{Path: file.Path}}
	}
	if !splittable {
		return []split.Split{{Path: file.Path, Length: file.Size, Hosts: blocks[0].Hosts}}
	}
	for _, block := range blocks {
		for at, left := block.Offset, block.Length; left > 0; {
			length := min(left, size)
			if left > size && left/2 < size {
				length = left / 2
			}
			pieces = append(pieces, split.Split{Path: file.Path, Start: at, Length: length, Hosts: slices.Clone(block.Hosts)})
			at, left = at+length, left-length
		}
	}
	return pieces
}

// Pieces returns the parts of a CombineFileSplit, as [format.Combined] has packed them.
func Pieces(s split.Split) (pieces []split.Split) {
	if gob.NewDecoder(bytes.NewReader(s.Data)).Decode(&pieces) != nil {
		panic(java.NewException("ClassCastException", "the split "+s.String()+" is not a CombineFileSplit"))
	}
	return pieces
}

// CombineReader is CombineFileRecordReader: it reads each piece of a split with a reader that create makes.
func CombineReader[K, V any, R RecordReader[K, V]](
	s split.Split, env *task.Env, create func(split.Split, *task.Env, int32) R,
) RecordReader[K, V] {
	r := &combineReader[K, V]{split: s, pieces: Pieces(s), env: env}
	r.create = func(piece int32) RecordReader[K, V] { return create(s, env, piece) }
	r.advance()
	return r
}

type combineReader[K, V any] struct {
	RecordReader[K, V] // of the present piece, or nil

	split  split.Split
	pieces []split.Split
	next   int
	env    *task.Env
	create func(piece int32) RecordReader[K, V]
}

// advance goes on to the next piece, and reports whether there is one.
func (r *combineReader[K, V]) advance() bool {
	r.Close()
	if r.next == len(r.pieces) {
		return false
	}
	piece, c := r.pieces[r.next], r.env.Conf()
	settings.InputFile.Set(c, piece.Path)
	settings.InputStart.Set(c, piece.Start)
	settings.InputLength.Set(c, piece.Length)
	r.env.Progress()
	r.RecordReader = r.create(int32(r.next))
	if r.next > 0 { // the first waits for the task to initialize it
		r.Initialize(r.split, r.env)
	}
	r.next++
	return true
}

func (r *combineReader[K, V]) NextKeyValue() bool {
	for r.RecordReader == nil || !r.RecordReader.NextKeyValue() {
		if !r.advance() {
			return false
		}
	}
	return true
}

func (r *combineReader[K, V]) Progress() float32 {
	return float32(max(r.next-1, 0)) / float32(max(len(r.pieces), 1))
}

func (r *combineReader[K, V]) Close() {
	if r.RecordReader != nil {
		r.RecordReader.Close()
		r.RecordReader = nil
	}
}

// PieceLines is a CombineFileRecordReaderWrapper of TextInputFormat, for a program's subclass to embed.
type PieceLines struct {
	LineRecordReader
	Piece split.Split
}

// Initialize opens the piece.
func (r *PieceLines) Initialize(_ split.Split, env *task.Env) {
	r.LineRecordReader.Initialize(r.Piece, env)
}
