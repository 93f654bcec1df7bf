package streaming

import (
	"fmt"
	"strings"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/files/anyrows"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/writable"
)

// rowFormats has the values of -inputformat that give the mapper each row as a line of JSON.
var rowFormats = map[string]*row.Format{
	"parquet": row.Parquet, "orc": row.ORC, "avro": row.Avro, "jsonl": row.JSONLines, "csv": row.CSV,
}

var rowClasses = classes{writable.NullClass, writable.TextClass}

// rowFormat returns nil if the input is not one of rows.
func (p *plan) rowFormat() *row.Format { return rowFormats[strings.ToLower(p.InputFormat)] }

func (p *plan) rowInput() (format.Input[any, any], error) {
	csv, err := anyrows.NewCSV(settings.CSVSeparator.Get(p.conf), settings.CSVDialect.Get(p.conf))
	if err != nil {
		return nil, fmt.Errorf("%s or %s: %w", settings.CSVSeparator.Key, settings.CSVDialect.Key, err)
	}
	asText := func(key writable.Null, line row.Line) (any, any, error) { return key, string(line), nil }
	return format.Convert(anyrows.Input(p.rowFormat(), csv), asText), nil
}
