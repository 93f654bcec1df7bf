package format

import (
	"fmt"
	"io"
	"math"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/internal/base/chunked"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/task"
)

// examine looks at the first bytes of a file that is to be read as text, and refuses one in a binary format. For the
// file's first split, start reads the file's content and has not been taken from; for a later one it is nil.
//
// It returns nil, unless the text is in UTF-16. Such a file cannot be cut at bytes, so the split is then to read all
// of the result: for the first split that is the whole file as UTF-8, and for a later one it is empty.
func (f *inFile) examine(env *task.Env, start *chunked.Reader) (*chunked.Reader, error) {
	if settings.RawText.Get(env.Conf()) {
		return nil, nil
	}
	if start == nil {
		return f.examineLater()
	}
	if err := f.refuseBinary(env, start); err != nil {
		return nil, err
	}
	head, _ := start.Peek(2) // A failure comes up again.
	if !isUTF16(head) {
		return nil, nil
	}
	if _, err := f.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	var content io.Reader = f
	if c := codec.ForPath(f.split.Path); c != nil {
		var err error
		if content, err = f.decompress(c); err != nil {
			return nil, err
		}
	}
	decoded := unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM).NewDecoder().Reader(content)
	return chunked.NewReader(decoded, 0, -1), nil
}

// examineLater learns only whether the file is in UTF-16. To refuse it is the first split's task.
func (f *inFile) examineLater() (*chunked.Reader, error) {
	var content io.Reader = io.NewSectionReader(f.File, 0, math.MaxInt64)
	if c := codec.ForPath(f.split.Path); c != nil {
		z := c.NewReader(content)
		defer z.Close()
		content = z
	}
	head, err := io.ReadAll(io.LimitReader(content, 2))
	if err != nil || !isUTF16(string(head)) {
		return nil, err
	}
	return chunked.NewReader(strings.NewReader(""), 0, 0), nil
}

func isUTF16(head string) bool { return head == "\xff\xfe" || head == "\xfe\xff" }

// remedies says how to read each format that has a way other than unpacking it by hand.
var remedies = map[string]string{
	"Parquet":           "read it with parquet.Input, or print it with gomr fs -text",
	"Avro":              "read it with avro.Input, or print it with gomr fs -text",
	"ORC":               "read it with orc.Input, or print it with gomr fs -text",
	"SequenceFile":      "read it with format.SequenceFile, or -inputformat SequenceFileAsTextInputFormat",
	"gzip":              "end its name in .gz",
	"bzip2":             "end its name in .bz2",
	"Zstandard":         "end its name in .zst",
	"lzop":              "end its name in .lzo",
	"zlib":              "end its name in .deflate",
	"UTF-32":            "save it as UTF-8",
	"RCFile":            "convert it to Parquet",
	"encrypted Parquet": "decrypt it first",
}

func (f *inFile) refuseBinary(env *task.Env, start *chunked.Reader) error {
	kind := chunked.Identify(start)
	if strings.HasPrefix(start.Window(), "ORC") {
		info, err := env.FS().Stat(env.Context(), f.split.Path)
		if err != nil {
			return err
		}
		isORC, err := chunked.EndsLikeORC(f, info.Size)
		if err != nil {
			return err
		}
		if isORC {
			kind = "ORC"
		}
	}
	if kind == "" {
		return nil
	}
	remedy, known := remedies[kind]
	if !known || compressed(f.split.Path) { // a suffix undoes one layer only
		remedy = "decompress it first"
	}
	return fmt.Errorf("the content is in the %s format, and is not lines of text: %s; to take its bytes as lines, "+
		"set %s=true",
		kind, remedy, settings.RawText.Key)
}
