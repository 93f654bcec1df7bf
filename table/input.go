package table

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/format/where"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/errkind"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/files/hive"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/internal/files/rowio"
	"github.com/gomr-project/gomr/internal/files/s3"
	"github.com/gomr-project/gomr/internal/files/tablecommit"
	"github.com/gomr-project/gomr/internal/hadoop/metastore"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// Input reads each row of some tables as a value of the struct type T. Each of a
// mapper's paths is DB.TABLE, or a table's folder.
type Input[T any] struct {
	// Where, if set, says which rows to read. T need have no field for a partition
	// column that it names. Partitions that it rules out are not even listed.
	Where where.All
	// Format reads the files of a table that is given by its folder. It is an Input of
	// the packages parquet, orc, avro or jsonl, or a [format.CSVOf]. The default is to
	// tell from the first file, which cannot be done for CSV.
	Format format.Input[writable.Null, T]
	// AllowEmpty lets the job run if no partition meets the conditions. By default that
	// is an error, since it usually means that the data is late.
	AllowEmpty bool
	// MaxBad is the share of the job's records that may be bad, such as 0.001, where they
	// are JSON, CSV or delimited text. See [jsonl.Input].
	MaxBad float64
}

// A piece is the Data of a split.
type piece struct {
	Keys   []metastore.Column
	Values []string
	Layout hive.Layout // with only a Kind, or not even that, for a table that is a folder
	Data   []byte      // the format's own
}

// Splits implements [format.Input].
func (in Input[T]) Splits(env *task.Env, tables []string) ([]split.Split, error) {
	if len(tables) == 0 {
		return nil, errors.New("no table was given: name one as the mapper's path")
	}
	if err := rowio.CheckShare(in.MaxBad); err != nil {
		return nil, err
	}
	c := env.Conf().Clone()
	settings.Recursive.Set(c, true) // Hive puts the parts of a UNION in folders
	env = env.WithConf(c).WithContext(tablecommit.Checked(env.Context()))

	var all []split.Split
	for _, name := range tables {
		splits, err := in.steadySplits(env, name)
		if errors.Is(err, fs.ErrNotExist) && !errors.Is(err, errNoPartition) && hive.IsName("db."+name) {
			err = fmt.Errorf("%w; for a table of the metastore, write DB.%s", err, name)
		}
		if err != nil {
			return nil, named(name, err)
		}
		all = append(all, splits...)
	}
	return all, nil
}

var errChanged = errors.New("its files kept changing while they were listed: wait for the jobs that write it")

// steadySplits gives a commit that is under way a moment to end.
func (in Input[T]) steadySplits(env *task.Env, name string) ([]split.Split, error) {
	for wait := 50 * time.Millisecond; ; wait *= 2 {
		splits, err := in.splits(env, name)
		busy := errors.Is(err, errChanged) || errors.As(err, new(*tablecommit.PendingError))
		if !busy || wait > time.Second {
			return splits, err
		}
		select {
		case <-time.After(wait):
		case <-env.Context().Done():
			return nil, err
		}
	}
}

// A listing is the partitions that a job wants, and their files.
type listing struct {
	*source
	partitions []partition
	files      map[string][]fsys.Info // by the partition's folder
	format     *row.Format
}

// splits lists the table before and after it cuts the files. If no commit is pending
// between two listings that are the same, then none was half made in either.
func (in Input[T]) splits(env *task.Env, name string) ([]split.Split, error) {
	first, err := in.list(env, name)
	if first == nil {
		return nil, err
	}
	var splits []split.Split
	if err == nil {
		splits, err = in.cut(first)
	}
	written, statErr := claim.Exists(env.Context(), env.FS(), fsys.Join(first.root, tablecommit.Folder))
	bucket, _, _ := s3.Of(env.Context(), env.FS(), first.root) // there that folder goes with its last job
	if !written && bucket == nil {                             // gomr has never written it
		return splits, cmp.Or(err, statErr)
	}
	if pending := tablecommit.Pending(env.Context(), env.FS(), first.root, in.wants(first)); pending != nil {
		return nil, pending
	}
	second, again := in.list(env, name)
	switch {
	case again != nil:
		return nil, again
	case !maps.EqualFunc(first.files, second.files, sameFiles):
		return nil, errChanged
	}
	return splits, err
}

func sameFiles(a, b []fsys.Info) bool {
	return slices.EqualFunc(a, b, func(a, b fsys.Info) bool { return a.Path == b.Path })
}

// wants returns whether the job might read a partition, which may be missing now.
func (in Input[T]) wants(l *listing) func(string) bool {
	return func(name string) bool {
		names, values := hive.Parse(name)
		keys := untyped(names)
		if len(l.keys) == len(keys) {
			keys = l.keys
		}
		if len(values) >= len(l.within) && !slices.Equal(values[:len(l.within)], l.within) {
			return false
		}
		cs, _, err := in.columns(keys, l.format)
		if err != nil {
			return true
		}
		ok, err := selector(cs.admit).all(values)
		return ok || err != nil
	}
}

func (in Input[T]) columns(keys []metastore.Column, f *row.Format) (columns, where.All, error) {
	if f == nil {
		return nil, nil, errors.New("the format is unknown")
	}
	shape, err := shapeOf[T](f)
	if err != nil {
		return nil, nil, err
	}
	return newColumns(keys, shape, in.Where)
}

// list returns what it has found even with an error, once it knows the table's folder.
func (in Input[T]) list(env *task.Env, name string) (_ *listing, err error) {
	open := openFolder
	if hive.IsName(name) {
		open = openNamed
	}
	l := &listing{files: map[string][]fsys.Info{}}
	env = env.WithContext(s3.WithSnapshots(env.Context()))
	if l.source, err = open(env, name); err != nil {
		return nil, err
	}
	defer l.close()
	if l.format, err = in.formatOf(l.source); err != nil {
		return l, err
	}
	cs, rest, err := in.columns(l.keys, l.format)
	if err != nil {
		return l, err
	}
	if err := in.checkStruct(l, rest); err != nil {
		return l, err
	}
	if len(in.Where) == 0 && l.table == nil {
		if err := l.listAhead([]partition{l.top()}); err != nil {
			return l, err
		}
	}
	if l.partitions, err = l.source.partitions(cs.admit, in.textConditions(cs)); err != nil {
		return l, err
	}
	if len(l.partitions) == 0 && !in.AllowEmpty {
		return l, errNoPartition
	}
	for _, p := range l.partitions {
		var probe T
		for i, c := range cs {
			if err := c.set(p.values[i], unsafe.Pointer(&probe)); err != nil {
				return l, err
			}
		}
	}
	if err := l.listFiles(); err != nil {
		return l, err
	}
	// An empty folder does not show that it is to have partitions.
	if l.table == nil && len(l.keys) == 0 && len(l.files) == 0 && len(in.Where) > 0 && !in.AllowEmpty {
		return l, errNoPartition
	}
	return l, nil
}

var errNoPartition = errkind.Errorf(fs.ErrNotExist,
	"no partition meets the conditions; if that may be so, set the input's AllowEmpty")

// textConditions returns the conditions that compare partition values as text.
func (in Input[T]) textConditions(cs columns) where.All {
	return slices.DeleteFunc(slices.Clone(in.Where), func(condition where.Condition) bool {
		return !slices.ContainsFunc(cs, func(c column) bool {
			return c.isCalled(condition.Column) && c.goType(condition).Kind() == reflect.String
		})
	})
}

var wildcard = regexp.MustCompile(`[\\*?\[\]{}]`)

// patterns returns patterns that match just the given folders.
func patterns(dirs map[string]bool) (all []string) {
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		_, _, name := fsys.Split(dir)
		all = append(all, strings.TrimSuffix(dir, name)+wildcard.ReplaceAllString(name, `\$0`))
	}
	return all
}

func dirsOf(partitions []partition) map[string]bool {
	dirs := map[string]bool{}
	for _, p := range partitions {
		dirs[p.dir] = true
	}
	return dirs
}

// holder returns the nearest of dirs above a file.
func holder(dirs map[string]bool, file string) string {
	for !dirs[file] && fsys.Dir(file) != file {
		file = fsys.Dir(file)
	}
	return file
}

func (l *listing) listFiles() error {
	dirs := dirsOf(l.partitions)
	if len(dirs) == 0 {
		return nil
	}
	if err := l.listAhead(l.partitions); err != nil {
		return err
	}
	files, err := rowio.List(l.env, patterns(dirs), nil)
	for _, f := range files {
		dir := holder(dirs, f.Path)
		if l.table == nil && strings.Contains(path.Dir(strings.TrimPrefix(f.Path, dir)), "=") {
			return fmt.Errorf("%s has more partition columns than %q: move one of them", f.Path, namesOf(l.keys))
		}
		l.files[dir] = append(l.files[dir], f)
	}
	return err
}

// checkStruct refuses a field or a condition whose column the metastore does not know.
func (in Input[T]) checkStruct(l *listing, rest where.All) error {
	shape, err := shapeOf[T](l.format)
	if err != nil || l.table == nil {
		return err
	}
	names := namesOf(slices.Concat(l.table.Columns, l.keys))
	if shape.Class == row.GoLine {
		_, err := lineTests(l.table.Columns, rest)
		return err
	}
	matches, err := shape.Match(names)
	if err != nil {
		return err
	}
	for i, m := range shape.Fields {
		if matches[i] < 0 && !m.Tag.Optional {
			return row.NoColumn(m.Name, names)
		}
	}
	_, err = row.NewFilter(shape, rest)
	return err
}

// cut has each format cut the files of all the partitions that are stored in it.
func (in Input[T]) cut(l *listing) ([]split.Split, error) {
	groups, err := l.byLayout()
	if err != nil {
		return nil, err
	}
	var all []split.Split
	for _, g := range groups {
		whole := piece{Keys: l.keys, Layout: g.layout}
		files, env, err := in.files(l.env, whole)
		if err != nil {
			return nil, err
		}
		dirs := dirsOf(g.partitions)
		splits, err := files.Splits(env, patterns(dirs))
		if err != nil {
			return nil, err
		}
		byDir := map[string][]split.Split{}
		for _, s := range splits {
			dir := holder(dirs, s.Path)
			byDir[dir] = append(byDir[dir], s)
		}
		for _, p := range g.partitions {
			for _, s := range byDir[p.dir] {
				whole.Values, whole.Data = p.values, s.Data
				if s.Data, err = json.Marshal(whole); err != nil {
					return nil, err
				}
				all = append(all, s)
			}
		}
	}
	return all, nil
}

// files returns the format that reads a piece, and the Env in which it leaves out
// the partition columns.
func (in Input[T]) files(env *task.Env, p piece) (format.Input[writable.Null, T], *task.Env, error) {
	files := in.Format
	if files == nil {
		files = inputFor[T](p.Layout)
	}
	if in.MaxBad > 0 {
		files = allowingBad(files, in.MaxBad)
	}
	cs, rest, err := in.columns(p.Keys, formatOfInput(files))
	scope := rowio.Scope{Partitions: cs.names(), Declared: p.Layout.Columns != nil, Where: rest}
	if reflect.TypeFor[T]() == reflect.TypeFor[row.Line]() {
		scope.Where = nil // see lineReader
	}
	return files, rowio.Within(env, scope), err
}

// Open implements [format.Input].
func (in Input[T]) Open(env *task.Env, s split.Split) (format.Reader[writable.Null, T], error) {
	var p piece
	if err := json.Unmarshal(s.Data, &p); err != nil {
		return nil, fmt.Errorf("%s is not the split of a table: %w", s, err)
	}
	files, env, err := in.files(env, p)
	if err != nil {
		return nil, err
	}
	cs, rest, err := in.columns(p.Keys, formatOfInput(files))
	if err != nil {
		return nil, err
	}
	s.Data = p.Data
	rows, err := files.Open(env, s)
	if err != nil {
		return nil, err
	}
	var whole any
	if lines, ok := rows.(format.Reader[writable.Null, row.Line]); ok {
		r := &lineReader{Reader: lines, piece: p}
		whole, err = r, r.bind(rest)
	} else {
		r := &reader[T]{Reader: rows, path: s.Path}
		whole, err = r, r.bind(cs, p)
	}
	if err != nil {
		return nil, errors.Join(err, rows.Close())
	}
	return whole.(format.Reader[writable.Null, T]), nil
}
