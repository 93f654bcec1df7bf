package table

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/internal/files/anyrows"
	"github.com/gomr-project/gomr/internal/files/hive"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/internal/files/rowio"
	"github.com/gomr-project/gomr/task"
)

// fitFiles refuses a struct that would give a column another type than it has in the
// first file of the table's folder, unless the job is sure to replace that file. Spark
// and Hive fail on such a table. Columns may come and go.
func (p *plan[T]) fitFiles(env *task.Env) error {
	s := &source{env: env, root: p.Root}
	name, err := s.firstFile(p.Root)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if p.replaces(s.nameOf(name)) {
		return nil
	}
	old, err := typeOfFile(env, name)
	if old == nil {
		return err
	}
	shape, own, err := rowio.Columns[T](p.within(env), formatOfOutput(p.files))
	if err != nil {
		return nil // only the format's own Schema says what it writes
	}
	if err := compareTypes(old, own.Type, 0); err != nil {
		return fmt.Errorf("%v does not fit %s: %w; `gomr schema` prints a struct that does", shape.Type, name, err)
	}
	return nil
}

// replaces reports whether a file of the table goes, whatever rows arrive.
func (p *plan[T]) replaces(file string) bool {
	if p.mode != Replace || len(p.Keys) == 0 {
		return p.mode == Replace
	}
	_, values := hive.Parse(file)
	if len(p.where) == 0 || len(values) < len(p.Keys) {
		return false
	}
	stated, _ := selector(p.columns.admit).all(values[:len(p.Keys)]) // the manifest reports a bad value
	return stated
}

// typeOfFile returns nil for a file whose columns have no types, or that another job has just replaced.
func typeOfFile(env *task.Env, name string) (*row.Type, error) {
	file, err := env.FS().Open(env.Context(), name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	f, size, err := anyrows.Detect(file)
	if f == nil || err != nil {
		return nil, err
	}
	rows, err := anyrows.Open(file, size, f)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", name, err)
	}
	return rows.Root().Type, nil
}

// universal has the kinds that every format stores as they are.
var universal = []row.Kind{
	row.Bool, row.Int, row.Float, row.Decimal, row.String, row.Date, row.Timestamp, row.List, row.Map, row.Struct,
}

func compareTypes(old, own *row.Type, depth int) error {
	const deepest = 8 // a type may hold itself
	if depth > deepest || !slices.Contains(universal, old.Kind) || !slices.Contains(universal, own.Kind) || own.Unsigned {
		return nil
	}
	sameWidth := max(old.Bits, 32) == max(own.Bits, 32) // Avro has nothing narrower
	sameDigits := old.Precision == own.Precision && old.Scale == own.Scale
	isNumber := own.Kind == row.Int || own.Kind == row.Float
	if old.Kind != own.Kind || isNumber && !sameWidth || own.Kind == row.Decimal && !sameDigits {
		return fmt.Errorf("it is %v there, and would be written as %v", old, own)
	}
	for i, f := range own.Fields {
		at := i
		if own.Kind == row.Struct {
			at = slices.IndexFunc(old.Fields, func(other row.Field) bool { return strings.EqualFold(other.Name, f.Name) })
		}
		if at < 0 {
			continue
		}
		if err := compareTypes(old.Fields[at].Type, f.Type, depth+1); err != nil {
			return fmt.Errorf("column %s: %w", f.Name, err)
		}
	}
	return nil
}
