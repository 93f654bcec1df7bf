// Package rowio makes a job's input and output of a file format that speaks in
// vectors. It holds the rules that span files, which are the same for every format.
package rowio

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/gomr-project/gomr/format/where"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/meter"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// The counters of rows, in the group [meter.Group].
const (
	EmptyFiles  = "EMPTY_INPUT_FILES"
	RowsSkipped = "ROWS_SKIPPED_BY_STATISTICS"
)

// An Input reads the rows of typed files as values of T.
type Input[T any] struct {
	Format *row.Format
	// OpenFile reads the header or footer of a file that is not empty.
	OpenFile func(file fsys.File, size int64, s *row.Shape) (row.File, error)
	Where    where.All
	// Takes, if set, says which files to read.
	Takes func(path string) bool
}

// Describe returns the shape of T, and the filter for some conditions on it.
func Describe[T any](env *task.Env, format *row.Format, conditions where.All) (*row.Shape, *row.Filter, error) {
	shape, err := ShapeOf[T](env, format)
	if err != nil {
		return nil, nil, err
	}
	filter, err := row.NewFilter(shape, slices.Concat(conditions, scopeOf(env).Where))
	return shape, filter, err
}

// Splits cuts the files, and refuses a T that does not fit them. Each split's Data
// says what the numbers that are read raw must count.
func (in Input[T]) Splits(env *task.Env, paths []string) ([]split.Split, error) {
	shape, _, err := Describe[T](env, in.Format, in.Where)
	if err != nil {
		return nil, err
	}
	files, err := List(env, paths, in.Takes)
	if err != nil {
		return nil, err
	}
	raw, err := in.survey(env, shape, files)
	if err != nil {
		return nil, err
	}
	splits, err := split.Files{}.Cut(env.Conf(), files)
	if err != nil || len(raw) == 0 {
		return splits, err
	}
	data, err := json.Marshal(raw)
	for i := range splits {
		splits[i].Data = data
	}
	return splits, err
}

// transactional matches the folders in which Hive keeps a table's changes, and dated
// those that only look like them.
var (
	transactional = regexp.MustCompile(`/(base_\d+|(delete_)?delta_\d+_\d+(_\d+)?)(_v\d+)?(/|$)`)
	dated         = regexp.MustCompile(`^[a-z_/]+(19|20)\d\d(\d\d){0,2}(\D|$)`)
)

// List lists a job's input files, unless they are part of a transactional table.
func List(env *task.Env, paths []string, takes func(path string) bool) ([]fsys.Info, error) {
	var refusal error
	check := func(path string) {
		if folder := transactional.FindString(path); folder != "" && !dated.MatchString(folder) {
			refusal = fmt.Errorf("%s is part of a transactional Hive table, whose files hold rows that have been deleted: "+
				"have Hive copy it to a table that is not transactional", path)
		}
	}
	files, err := split.Files{Filter: func(path string) bool {
		check(path)
		return takes == nil || takes(path)
	}}.List(env, paths)
	for _, f := range files {
		check(f.Path)
	}
	if refusal != nil {
		return nil, refusal
	}
	return files, err
}

// A sighting is the first file that was seen to have a column, and what it counts there.
type sighting struct{ Meaning, Path string }

// Likeliest returns the files that are not empty, in the order in which to look for
// a column: the first, and then from the last, which is often the newest.
func Likeliest(files []fsys.Info) []fsys.Info {
	files = slices.DeleteFunc(slices.Clone(files), func(f fsys.Info) bool { return f.Size == 0 })
	if len(files) > 1 {
		slices.Reverse(files[1:])
	}
	return files
}

// survey plans for the first file, and for as many more as it takes to find each
// column that the first lacks.
func (in Input[T]) survey(env *task.Env, shape *row.Shape, files []fsys.Info) (map[string]sighting, error) {
	raw, unseen := map[string]sighting{}, map[string]bool{}
	var missing map[string]error
	files = Likeliest(files)
	for i, info := range files {
		plan, err := in.planFor(env, shape, info)
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", info.Path, err)
		}
		if i == 0 {
			missing = plan.Missing
		}
		maps.DeleteFunc(missing, func(column string, _ error) bool { return plan.Missing[column] == nil })
		for column, meaning := range plan.Raw {
			switch _, seen := raw[column]; {
			case seen:
			case meaning == "":
				unseen[column] = true
			default:
				raw[column] = sighting{meaning, info.Path}
				delete(unseen, column)
			}
		}
		if len(missing)+len(unseen) == 0 {
			break
		}
	}
	if len(missing) > 0 {
		return nil, Missing(files[0].Path, missing)
	}
	return raw, nil
}

// Missing returns the error for some columns that neither the first file has nor any other.
func Missing(first string, columns map[string]error) error {
	return fmt.Errorf("in %s and every other input file, %w",
		first, columns[slices.Min(slices.Collect(maps.Keys(columns)))])
}

func (in Input[T]) planFor(env *task.Env, shape *row.Shape, info fsys.Info) (*row.Plan, error) {
	file, err := env.FS().Open(env.Context(), info.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rows, err := in.OpenFile(file, info.Size, shape)
	if err != nil {
		return nil, err
	}
	return row.Bind(rows.Root(), shape)
}

// Open returns the reader of a split.
func (in Input[T]) Open(env *task.Env, s split.Split) (*Reader[T], error) {
	file, err := split.Open(env, s)
	if err != nil {
		return nil, err
	}
	r := &Reader[T]{env: env, file: file, path: s.Path}
	if err := in.start(r, s); err != nil {
		return nil, errors.Join(fmt.Errorf("read %s: %w", s.Path, err), file.Close())
	}
	return r, nil
}

func (in Input[T]) start(r *Reader[T], s split.Split) error {
	shape, filter, err := Describe[T](r.env, in.Format, in.Where)
	if err != nil {
		return err
	}
	info, err := r.env.FS().Stat(r.env.Context(), s.Path)
	if err != nil {
		return err
	}
	if info.Size == 0 && s.Length == 0 { // Hive leaves such parts for reducers that had no rows.
		r.env.Counter(meter.Group, EmptyFiles).Add(1)
		return nil
	}
	rows, err := in.OpenFile(r.file, info.Size, shape)
	if err != nil {
		return err
	}
	if r.plan, err = row.Bind(rows.Root(), shape); err != nil {
		return err
	}
	if err := checkRaw(r.plan, s.Data); err != nil {
		return err
	}
	r.filter = filter
	r.scanner, err = rows.Scan(s.Start, s.Start+s.Length, r.plan.Select, filter)
	return err
}

func checkRaw(plan *row.Plan, data []byte) error {
	if len(data) == 0 {
		return nil
	}
	var raw map[string]sighting
	if err := json.Unmarshal(data, &raw); err != nil {
		return err
	}
	for _, column := range slices.Sorted(maps.Keys(raw)) {
		if here, first := plan.Raw[column], raw[column]; here != "" && here != first.Meaning {
			return fmt.Errorf("column %s is %s here and %s in %s, so its raw numbers cannot be mixed: use a decimal.Decimal "+
				"or a time.Time, or name a scale or unit in the tag, as in decimal(18,4) or timestamp(microsecond)",
				column, here, first.Meaning, first.Path)
		}
	}
	return nil
}
