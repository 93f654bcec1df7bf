package format

import (
	"encoding/csv"
	"errors"
	"io"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// CSVOutput writes each value as a row, with quotes where they are needed.
type CSVOutput struct {
	// Separator defaults to a comma.
	Separator rune
	// Header, if set, is the first row of each file.
	Header []string
	// Codec is as in [TextOutput].
	Codec *codec.Codec
}

// Check implements [Checker].
func (c CSVOutput) Check(env *task.Env, dir string) error {
	if err := NeedFolder(dir); err != nil {
		return err
	}
	_, badSeparator := csvSeparator(c.Separator)
	_, badCodec := outputCodec(env, c.Codec)
	return errors.Join(badSeparator, badCodec)
}

// Create implements [Output].
func (c CSVOutput) Create(env *task.Env, path string) (Writer[writable.Null, []string], error) {
	f, err := create(env, path, c.Codec)
	if err != nil {
		return nil, err
	}
	file := buffer(f)
	w := &csvWriter{csv.NewWriter(file.Writer), file} // The two share one buffer.
	if c.Separator != 0 {
		w.rows.Comma = c.Separator
	}
	if len(c.Header) > 0 {
		err = w.Write(writable.Null{}, c.Header)
	}
	return owning(w, err, file)
}

type csvWriter struct {
	rows *csv.Writer
	file io.Writer
}

func (w *csvWriter) Write(_ writable.Null, row []string) error {
	switch {
	case len(row) == 0:
		return errors.New("a CSV row needs a field")
	case len(row) == 1 && row[0] == "": // Readers skip an empty line.
		_, err := io.WriteString(w.file, "\"\"\n")
		return err
	}
	return w.rows.Write(row)
}

func (w *csvWriter) Close() error {
	w.rows.Flush()
	return w.rows.Error()
}
