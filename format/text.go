package format

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/internal/base/chunked"
	"github.com/gomr-project/gomr/internal/base/javalang"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// Text is TextInputFormat: each line is a record, whose key is its offset.
// Lines end in LF, CRLF or CR, and a byte order mark is dropped. A file is
// decompressed if its suffix names a codec; of such files only bzip2's are split.
// Text that starts with UTF-16's byte order mark is decoded, and a file in a
// binary format is an error, unless gomr.input.raw is set.
//
// A line shares memory with its neighbours, 256 KiB in all. Use strings.Clone on
// a small part that you keep for long.
type Text struct {
	// Delimiter ends a record in place of a line end. The default is
	// textinputformat.record.delimiter.
	Delimiter string
	// SkipHeader is the number of records to drop at the start of each file.
	// The default is gomr.input.header.lines, or 0.
	SkipHeader int
}

func (t Text) options(env *task.Env) (lineOptions, error) {
	header, err := headerLines(env, t.SkipHeader)
	return lineOptions{
		delimiter: cmp.Or(t.Delimiter, settings.RecordDelimiter.Get(env.Conf())),
		header:    header,
	}, err
}

// Splits implements [Input].
func (t Text) Splits(env *task.Env, paths []string) ([]split.Split, error) {
	o, err := t.options(env)
	if err != nil {
		return nil, err
	}
	return lineSplits(env, paths, o)
}

// Open implements [Input].
func (t Text) Open(env *task.Env, s split.Split) (Reader[int64, string], error) {
	o, err := t.options(env)
	if err != nil {
		return nil, err
	}
	return asReader(openLines(env, s, o))
}

// lineSplits cuts files of lines. The offsets in a piece of bzip2 depend on where it
// begins, and a limit on lines on where it ends, so then the splits must stay as they are.
func lineSplits(env *task.Env, paths []string, o lineOptions) ([]split.Split, error) {
	splits, err := textFiles(o.whole).Splits(env, paths)
	limited := settings.MaxLineLength.IsSet(env.Conf())
	for i, s := range splits {
		splits[i].Divisible = !limited && !compressed(s.Path)
	}
	return splits, err
}

// textFiles leaves out the indexes that lie beside LZO files, which are not text.
func textFiles(whole func(path string) bool) split.Files {
	return split.Files{Whole: whole, Filter: func(path string) bool { return !strings.HasSuffix(path, ".lzo.index") }}
}

// asReader keeps a nil pointer out of the interface.
func asReader(r *lineReader, err error) (Reader[int64, string], error) {
	if err != nil {
		return nil, err
	}
	return r, nil
}

// KeyValueText is KeyValueTextInputFormat: each line is cut at its first
// separator. A line without one is a key with an empty value.
type KeyValueText struct {
	// Separator defaults to a tab, or to the first character, cut to a byte,
	// of mapreduce.input.keyvaluelinerecordreader.key.value.separator.
	Separator string
	// SkipHeader is as in [Text].
	SkipHeader int
}

// Splits implements [Input].
func (KeyValueText) Splits(env *task.Env, paths []string) ([]split.Split, error) {
	return lineSplits(env, paths, lineOptions{})
}

// Open implements [Input].
func (t KeyValueText) Open(env *task.Env, s split.Split) (Reader[string, string], error) {
	separator := t.Separator
	if separator == "" {
		set := settings.KeyValueSeparator.Get(env.Conf())
		if set == "" {
			return nil, errors.New(settings.KeyValueSeparator.Key + " is empty")
		}
		separator = string([]byte{byte(javalang.FirstUnit(set))})
	}
	header, err := headerLines(env, t.SkipHeader)
	if err != nil {
		return nil, err
	}
	r, err := openLines(env, s, lineOptions{header: header})
	if err != nil {
		return nil, err
	}
	return &keyValueReader{r, separator}, nil
}

type keyValueReader struct {
	*lineReader
	separator string
}

func (r *keyValueReader) Read() (key, value string, err error) {
	_, line, err := r.lineReader.Read()
	key, value, _ = strings.Cut(line, r.separator)
	return key, value, err
}

// NLine is NLineInputFormat: like [Text], but each split has the same number of
// lines. It suits small files that list work. A compressed file is one split,
// and so is one in UTF-16.
type NLine struct {
	// Lines defaults to mapreduce.input.lineinputformat.linespermap, or 1.
	Lines int
}

// Splits implements [Input]. It reads every file.
func (n NLine) Splits(env *task.Env, paths []string) ([]split.Split, error) {
	lines, err := settings.LinesPerMap.Read(env.Conf())
	if err != nil {
		return nil, err
	}
	lines = cmp.Or(n.Lines, lines)
	if lines < 1 {
		return nil, fmt.Errorf("a split cannot have %d lines: see %s", lines, settings.LinesPerMap.Key)
	}
	files, err := textFiles(nil).List(env, paths)
	if err != nil {
		return nil, err
	}
	var splits []split.Split
	for _, file := range files {
		whole := split.Split{Path: file.Path, Length: file.Size, Version: split.VersionOf(file)}
		if codec.ForPath(file.Path) != nil {
			splits = append(splits, whole)
		} else if splits, err = appendLineSplits(env, splits, whole, lines); err != nil {
			return nil, err
		}
	}
	return splits, nil
}

func appendLineSplits(env *task.Env, splits []split.Split, whole split.Split, n int) ([]split.Split, error) {
	f, err := openSplit(env, whole)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	lines := chunked.NewLines(chunked.NewReader(f, 0, whole.Length), "")
	decoded, err := f.examine(env, lines.Reader)
	if err != nil {
		return nil, f.fail(0, err)
	}
	if decoded != nil {
		return append(splits, whole), nil
	}
	for {
		begin := lines.Offset()
		if err := skipLines(lines, n); err != nil && err != io.EOF {
			return nil, f.fail(begin, err)
		}
		if lines.Offset() == begin {
			return splits, nil
		}
		// A split runs from the last byte before its lines to their last byte.
		s := split.Split{Path: whole.Path, Start: max(begin-1, 0), Version: whole.Version}
		s.Length = lines.Offset() - 1 - s.Start
		if begin == 1 {
			s.Data = []byte("after an empty first line")
		}
		splits = append(splits, s)
	}
}

// Open implements [Input].
func (NLine) Open(env *task.Env, s split.Split) (Reader[int64, string], error) {
	header, err := headerLines(env, 0)
	if err != nil {
		return nil, err
	}
	return asReader(openLines(env, s, lineOptions{header: header, midFile: len(s.Data) > 0}))
}
