package dump

import (
	"io"
	"strings"

	"github.com/gomr-project/gomr/internal/files/anyrows"
	"github.com/gomr-project/gomr/internal/files/avrofile"
	"github.com/gomr-project/gomr/internal/files/row"
)

func (f *file) kindOf(rows row.File) string {
	return f.format.Name + " of " + strings.Join(rows.Root().Type.Names(), ", ")
}

// rowRecords yields each row as JSON, which is the same whichever format, encodings,
// units and layouts of lists its writer chose.
func rowRecords(f *file, yield func(Record) bool) error {
	rows, err := anyrows.Open(f.File, f.size, f.format)
	if err != nil {
		return err
	}
	kind := f.kindOf(rows)
	return anyrows.Each(rows, f.size, row.Shown, func(json []byte) bool {
		text := string(json)
		return yield(Record{Text: text, Value: text, Kind: kind})
	})
}

// avroRecords yields each record as Hadoop prints it.
func avroRecords(f *file, yield func(Record) bool) error {
	if _, err := f.Seek(0, io.SeekStart); err != nil {
		return err
	}
	r, err := avrofile.Open(f.File)
	if err != nil {
		return err
	}
	kind := f.kindOf(r)
	for json := []byte(nil); ; {
		json, err = r.AppendText(json[:0])
		if err == io.EOF {
			return nil
		}
		if text := string(json); err != nil || !yield(Record{Text: text, Value: text, Kind: kind}) {
			return err
		}
	}
}
