package format

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/internal/files/rowio"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// CSVOutputOf writes each value of the struct type T as a row that [CSVOf] reads
// back, in files that end in ".csv" and the codec's suffix.
type CSVOutputOf[T any] struct {
	// Separator defaults to a comma.
	Separator rune
	// Dialect defaults to RFC 4180.
	Dialect Dialect
	// NoHeader leaves out the row of names that starts each file.
	NoHeader bool
	// Codec is as in [TextOutput].
	Codec *codec.Codec
}

func (c CSVOutputOf[T]) plan(env *task.Env) (*rowio.Output, error) {
	shape, root, err := rowio.Columns[T](env, row.CSV)
	if err != nil {
		return nil, err
	}
	if err := checkFlat(shape); err != nil {
		return nil, err
	}
	e := &csvEncoder{row: root.Type, dialect: c.Dialect}
	if e.separator, err = csvSeparator(c.Separator); err != nil {
		return nil, err
	}
	e.hiveEscaper = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, e.separator, `\`+e.separator)
	for i := 0; !c.NoHeader && i < len(root.Type.Fields); i++ {
		if err := e.addField(root.Type.Fields[i].Name); err != nil {
			return nil, err
		}
		e.endField(i)
	}
	return rowio.NewOutput(root, shape, flushSize, func(w io.Writer) rowio.Encoder {
		e.out = w
		return e
	})
}

// Check implements [Checker].
func (c CSVOutputOf[T]) Check(env *task.Env, dir string) error {
	if _, err := c.plan(env); err != nil {
		return err
	}
	return CSVOutput{Codec: c.Codec}.Check(env, dir)
}

// Create implements [Output].
func (c CSVOutputOf[T]) Create(env *task.Env, path string) (Writer[writable.Null, T], error) {
	plan, err := c.plan(env)
	if err != nil {
		return nil, err
	}
	file, err := create(env, path+".csv", c.Codec)
	if err != nil {
		return nil, err
	}
	return rowio.NewWriter[T](file, plan), nil
}

type csvEncoder struct {
	out         io.Writer
	row         *row.Type
	dialect     Dialect
	separator   string
	hiveEscaper *strings.Replacer
	text, value []byte
}

func (e *csvEncoder) Write(v *row.Vector) error {
	for range v.Len {
		for i := range e.row.Fields {
			f := &e.row.Fields[i]
			if err := e.addValue(f.Type, v.Child(i)); err != nil {
				return fmt.Errorf("column %s: %w", f.Name, err)
			}
			e.endField(i)
		}
	}
	return e.Close()
}

// Close writes what is waiting, which in a file with no rows is the header.
func (e *csvEncoder) Close() error {
	_, err := e.out.Write(e.text)
	e.text = e.text[:0]
	return err
}

func (e *csvEncoder) endField(i int) {
	if i == len(e.row.Fields)-1 {
		e.text = append(e.text, '\n')
	} else {
		e.text = append(e.text, e.separator...)
	}
}

func (e *csvEncoder) addValue(t *row.Type, v *row.Vector) error {
	i, present := v.Next()
	switch {
	case !present && e.dialect.quotes():
		return nil
	case !present:
		e.text = append(e.text, hiveNull...)
		return nil
	case t.Kind == row.Float && math.IsInf(v.Floats[i], 0):
		return e.addField(row.Special(v.Floats[i]))
	}
	e.value = row.AppendText(e.value[:0], t, v, i)
	if t.Kind == row.Timestamp && !e.dialect.quotes() { // Hive knows only SQL's form.
		e.value = bytes.TrimSuffix(e.value, []byte("Z"))
		e.value[bytes.IndexByte(e.value, 'T')] = ' '
	}
	return e.addField(alias.String(e.value))
}

func (e *csvEncoder) addField(s string) error {
	breaks := strings.ContainsAny(s, "\r\n") || strings.Contains(s, e.separator) || s == hiveNull
	switch {
	case e.dialect == HiveEscaped:
		s = e.hiveEscaper.Replace(s)
	case e.dialect == Hive && breaks:
		return fmt.Errorf("the plain text of Hive cannot hold %.50q: use the Dialect format.HiveEscaped",
			s)
	case e.dialect == Hive, !breaks && s != "" && !strings.Contains(s, `"`) && !strings.HasPrefix(s, bom):
	case e.dialect == Spark:
		s = `"` + sparkEscaper.Replace(s) + `"`
	default:
		s = `"` + strings.ReplaceAll(s, `"`, `""`) + `"`
	}
	e.text = append(e.text, s...)
	return nil
}
