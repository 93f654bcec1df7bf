// Package anyrows reads the rows of a file in any format, for commands that have no
// Go type for them.
package anyrows

import (
	"bufio"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/chunked"
	"github.com/gomr-project/gomr/internal/files/avrofile"
	"github.com/gomr-project/gomr/internal/files/orcfile"
	"github.com/gomr-project/gomr/internal/files/parquetfile"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/task"
)

// Detect returns the format and the size of a file whose columns have types. For any
// other it returns nil. It does not move the file's offset.
func Detect(file fsys.File) (f *row.Format, size int64, err error) {
	head := make([]byte, 64)
	n, err := file.ReadAt(head, 0)
	if err != nil && err != io.EOF {
		return nil, 0, err
	}
	switch text := string(head[:n]); {
	case strings.HasPrefix(text, "PAR1\x15"), strings.HasPrefix(text, "PARE") && isBinary(text):
		f = row.Parquet
	case strings.HasPrefix(text, avrofile.Magic):
		f = row.Avro
	case strings.HasPrefix(text, "ORC"):
		f = row.ORC
	default:
		return nil, 0, nil
	}
	if size, err = sizeOf(file); err != nil || f != row.ORC {
		return f, size, err
	}
	isORC, err := chunked.EndsLikeORC(file, size)
	if !isORC && !isBinary(string(head[:n])) { // One that is cut off must not pass for text.
		return nil, 0, err
	}
	return f, size, err
}

// isBinary reports whether text has a control character that is neither space nor one of Hive's separators.
func isBinary(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool {
		return r < ' ' && !strings.ContainsRune("\x01\x02\x03\t\n\r", r)
	})
}

func sizeOf(file io.Seeker) (int64, error) {
	at, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return 0, err
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err == nil {
		_, err = file.Seek(at, io.SeekStart)
	}
	return size, err
}

// Open reads the header or footer of a file in a format that Detect gave.
func Open(file fsys.File, size int64, f *row.Format) (row.File, error) {
	switch f {
	case row.Parquet:
		return parquetfile.Open(file, size)
	case row.ORC:
		return orcfile.Open(file, size)
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	return avrofile.Open(file)
}

// Each calls yield with each row of a file as JSON, which is good until yield returns.
func Each(file row.File, size int64, style row.Style, yield func(json []byte) bool) error {
	scanner, err := file.Scan(0, size, row.Everything, nil)
	var v row.Vector
	var text []byte
	for err == nil {
		v.Reset()
		err = scanner.Next(&v)
		for i := 0; err == nil && i < v.Len; i++ {
			text = style.AppendJSON(text[:0], file.Root().Type, &v)
			if !yield(text) {
				return nil
			}
		}
	}
	if err == io.EOF {
		return nil
	}
	return err
}

// FormatOf returns the format of a file: by its content if its columns have types, CSV
// if its name says so, and JSON lines if it begins with a brace. Otherwise it is nil.
func FormatOf(env *task.Env, name string) (*row.Format, error) {
	file, err := env.FS().Open(env.Context(), name)
	if err != nil {
		return nil, err
	}
	f, size, err := Detect(file)
	if err := errors.Join(err, file.Close()); err != nil || size > 0 {
		return f, err
	}
	if Separator(name) != 0 {
		return row.CSV, nil
	}
	content, err := format.Open(env, name)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	head, _ := bufio.NewReader(content).Peek(1024) // A failure comes up again when it is read.
	if strings.HasPrefix(strings.TrimLeft(string(head), "\ufeff \t\r\n"), "{") {
		return row.JSONLines, nil
	}
	return nil, nil
}

// Plain returns a file's name without the suffix of its codec.
func Plain(name string) string {
	if c := codec.ForPath(name); c != nil {
		return name[:len(name)-len(c.Suffix())]
	}
	return name
}

// Separator returns the separator that the name of a CSV file stands for, or 0.
func Separator(name string) rune {
	return map[string]rune{".csv": ',', ".tsv": '\t'}[strings.ToLower(path.Ext(Plain(name)))]
}
