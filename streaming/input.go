package streaming

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/base/chunked"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

func (p *plan) input() (format.Input[any, any], error) {
	switch name := simpleName(p.InputFormat); {
	case p.textInput:
		return format.Untyped(format.Text{}), nil
	case p.rowFormat() != nil:
		return p.rowInput()
	case name == "AutoInputFormat":
		return autoInput{}, nil
	case name == "StreamInputFormat" || p.InputReader != "":
		return p.recordReader()
	}
	return format.InputForClass(p.InputFormat)
}

// inputClasses returns the classes of the input's records, and whether the format
// fixes them.
func (p *plan) inputClasses() (classes, bool) {
	switch name := simpleName(p.InputFormat); {
	case p.InputReader != "" || name == "StreamInputFormat" || name == "KeyValueTextInputFormat" ||
		name == "SequenceFileAsTextInputFormat":
		return textClasses, true
	case p.rowFormat() != nil:
		return rowClasses, true
	case name == "FixedLengthInputFormat":
		return classes{writable.LongClass, writable.BytesClass}, true
	case name == "SequenceFileAsBinaryInputFormat":
		return classes{writable.BytesClass, writable.BytesClass}, true
	default:
		return classes{writable.LongClass, writable.TextClass}, name != "AutoInputFormat" &&
			!strings.Contains(name, "SequenceFile")
	}
}

// recordReader returns the format that -inputreader describes.
func (p *plan) recordReader() (format.Input[any, any], error) {
	prefix := settings.RecordReader
	words := strings.Split(p.InputReader, ",")
	if p.InputReader != "" {
		p.conf.Set(prefix+"class", words[0])
		for _, word := range words[1:] {
			key, value, _ := strings.Cut(word, "=")
			p.conf.Set(prefix+key, value)
		}
	}
	in := markedInput{p.conf.Get(prefix+"begin", ""), p.conf.Get(prefix+"end", "")}
	switch class := p.conf.Get(prefix+"class", ""); {
	case class == "" || strings.Contains(class, "LineRecordReader"):
		return format.Untyped(format.KeyValueText{}), nil
	case simpleName(class) != "StreamXmlRecordReader" && class != "StreamXmlRecord":
		return nil, fmt.Errorf("unknown record reader %q: gomr has StreamXmlRecordReader", class)
	case in.begin == "" || in.end == "":
		return nil, errors.New("StreamXmlRecordReader needs begin=TEXT and end=TEXT")
	case p.conf.Bool(prefix+"slowmatch", false):
		return nil, errors.New("StreamXmlRecordReader's slowmatch is not supported: give begin and end as plain text")
	}
	return in, nil
}

// autoInput is AutoInputFormat: each file is a SequenceFile if it starts like
// one, and else text.
type autoInput struct{ format.Text }

func (autoInput) Open(env *task.Env, s split.Split) (format.Reader[any, any], error) {
	f, err := split.Open(env, s)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if chunked.Identify(chunked.NewReader(f, 0, 0)) == "SequenceFile" {
		return format.SequenceFile[any, any]{}.Open(env, s)
	}
	return format.Untyped(format.Text{}).Open(env, s)
}

// markedInput is StreamXmlRecordReader: a key is the text from one mark through
// another, and belongs to the split in which it starts. Values are empty.
type markedInput struct{ begin, end string }

func (markedInput) Splits(env *task.Env, paths []string) ([]split.Split, error) {
	return split.Files{Whole: func(path string) bool { return codec.ForPath(path) != nil }}.Splits(env, paths)
}

func (m markedInput) Open(env *task.Env, s split.Split) (format.Reader[any, any], error) {
	f, err := split.Open(env, s)
	if err != nil {
		return nil, err
	}
	r := &markedReader{markedInput: m, Closer: f, split: s}
	if c := codec.ForPath(s.Path); c != nil {
		r.in, r.limit = chunked.NewReader(c.NewReader(f), 0, -1), math.MaxInt64
	} else {
		r.in, r.limit = chunked.NewReader(f, s.Start, s.Length), s.Start+s.Length
		_, err = f.Seek(s.Start, io.SeekStart)
	}
	if err == nil && s.Start == 0 && !settings.RawText.Get(env.Conf()) {
		err = refuseOtherThanText(r.in, s.Path)
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return r, nil
}

// refuseOtherThanText fails for a file in which no mark could be found, and which would so pass for empty.
func refuseOtherThanText(in *chunked.Reader, path string) error {
	kind := chunked.Identify(in)
	if head, _ := in.Peek(2); kind == "" && (head == "\xff\xfe" || head == "\xfe\xff") {
		kind = "UTF-16"
	}
	if kind == "" {
		return nil
	}
	return fmt.Errorf("%s is in the %s format, which StreamXmlRecordReader cannot search: convert it to text in UTF-8",
		path, kind)
}

type markedReader struct {
	markedInput
	io.Closer
	in        *chunked.Reader
	split     split.Split
	limit, at int64
}

func (r *markedReader) Read() (key, value any, err error) {
	found, err := r.in.SkipTo(r.begin, r.limit)
	r.at = r.in.Offset()
	if err == nil && !found {
		return nil, nil, io.EOF
	}
	for from := len(r.begin); err == nil; err = r.in.More() {
		window := r.in.Window()
		if i := strings.Index(window[from:], r.end); i >= 0 {
			record, err := r.in.Take(from + i + len(r.end))
			return record, "", err
		}
		from = max(from, len(window)-len(r.end))
	}
	if err == io.EOF {
		err = fmt.Errorf("a record has no %s", r.end)
	}
	return nil, nil, fmt.Errorf("read %s at byte %d: %w", r.split.Path, r.at, err)
}

func (r *markedReader) Progress() float64 {
	return min(max(float64(r.at-r.split.Start)/float64(max(r.split.Length, 1)), 0), 1)
}

func (r *markedReader) Location() (string, int64) { return r.split.Path, r.at }
