package table

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/format/avro"
	"github.com/gomr-project/gomr/format/jsonl"
	"github.com/gomr-project/gomr/format/orc"
	"github.com/gomr-project/gomr/format/parquet"
	"github.com/gomr-project/gomr/format/where"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/files/hive"
	"github.com/gomr-project/gomr/internal/files/roster"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/internal/files/rowio"
	"github.com/gomr-project/gomr/internal/files/tablecommit"
	"github.com/gomr-project/gomr/internal/hadoop/metastore"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// A Mode says what becomes of the rows that a partition already has.
type Mode int

// The modes.
const (
	FailIfPresent Mode = iota // the job fails, and changes nothing
	Append                    // they stay
	Replace                   // they go to the trash
)

// Output writes each value of the struct type T to the partition that its fields name.
// It needs no output folder. Nothing changes until the job commits.
type Output[T any] struct {
	// Table is DB.TABLE, or a table's folder. One that is missing is created.
	Table string
	// By names the partition columns, in the order of their folders. A table that the
	// metastore has needs none.
	By []string
	// Mode applies to each partition that gets a row, and to each that Where selects.
	Mode Mode
	// Where, if set, states the job's partitions, by conditions on partition columns.
	// A row for any other fails the job. Replace empties those for which no row arrives.
	Where where.All
	// Format writes the files. It is an Output of the packages parquet, orc, avro or
	// jsonl, or a [format.CSVOutputOf]; by name it is one of the first three. The default is
	// the format of a table that exists, which may also be Hive's text or JSON, or else Parquet.
	Format format.Output[writable.Null, T]
	// Location is the folder for a table that is created in the metastore. The default
	// is in its database's.
	Location string
}

// A target is what the client has found out about an Output's table. It travels in
// the job's settings, so that workers never call the metastore.
type target struct {
	Root    string
	Name    string // in the metastore
	Missing bool   // from the metastore
	Keys    []metastore.Column

	hive.Layout // with only a Kind, or not even that, for a table that is a folder
}

func (out Output[T]) key() string {
	return fmt.Sprintf("%s%.8x", settings.TableTargets, sha256.Sum256([]byte(out.Table)))
}

// A plan is an Output, made ready for its target.
type plan[T any] struct {
	target
	mode    Mode
	where   where.All
	files   format.Output[writable.Null, T]
	columns columns
}

func (out Output[T]) plan(t target) (*plan[T], error) {
	files, err := out.filesFor(t)
	if err != nil {
		return nil, err
	}
	p := &plan[T]{target: t, mode: out.Mode, where: out.Where, files: files}
	f := formatOfOutput(p.files)
	if f == nil {
		return nil, errFormat(p.files)
	}
	shape, err := shapeOf[T](f)
	if err != nil {
		return nil, err
	}
	var rest where.All
	if p.columns, rest, err = newColumns(t.Keys, shape, out.Where); err != nil {
		return nil, err
	}
	if len(rest) > 0 {
		return nil, fmt.Errorf("the output's Where names %s, which is none of the partition columns %q",
			rest[0].Column, p.columns.names())
	}
	for _, c := range p.columns {
		if err := c.checkWritable(); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// within returns the Env in which the format leaves out the partition columns.
func (p *plan[T]) within(env *task.Env) *task.Env {
	return rowio.Within(env, rowio.Scope{Partitions: p.columns.names()})
}

// Check implements [format.Checker]. It first finishes any commit to the table that a
// dead job left unfinished.
func (out Output[T]) Check(env *task.Env, _ string) error { return named(out.Table, out.check(env)) }

func (out Output[T]) check(env *task.Env) error {
	if out.Mode < FailIfPresent || out.Mode > Replace {
		return fmt.Errorf("%d is no Mode", out.Mode)
	}
	t, err := out.locate(env)
	if err != nil {
		return err
	}
	if err := newJob(env, t.Root).Recover(env.Context()); err != nil {
		return err
	}
	if err := out.describe(env, &t); err != nil {
		return err
	}
	p, err := out.plan(t)
	if err != nil {
		return err
	}
	if t.Name != "" {
		if err := p.fitMetastore(env); err != nil {
			return err
		}
		if p, err = out.plan(p.target); err != nil { // a missing table has its columns only now
			return err
		}
		settings.MetastoreNeeded.Set(env.Conf(), true)
	}
	if err := p.files.(format.Checker).Check(p.within(env), t.Root); err != nil {
		return err
	}
	if t.Name == "" || t.Missing {
		if err := p.fitFiles(env); err != nil {
			return err
		}
	}
	if _, err := p.manifest(env, nil); err != nil { // which refuses stated partitions that are present
		return err
	}
	data, err := json.Marshal(p.target)
	env.Conf().SetLiteral(out.key(), string(data))
	return err
}

// locate finds the table's folder, and what the metastore knows.
func (out Output[T]) locate(env *task.Env) (t target, err error) {
	dir := out.Table
	if hive.IsName(out.Table) {
		t.Name = strings.ToLower(out.Table)
		s, err := openNamed(env, t.Name)
		if err == nil {
			s.close()
			return storedTarget(s)
		}
		if !errors.Is(err, metastore.ErrMissing) {
			return t, err
		}
		t.Missing = true
		if dir, err = out.newLocation(env, t.Name); err != nil {
			return t, err
		}
	}
	if dir == "" {
		return t, errors.New("the output's Table is empty: put the table's folder or its name there")
	}
	t.Root, err = env.FS().Abs(env.Context(), dir)
	return t, err
}

func storedTarget(s *source) (target, error) {
	if err := hive.CheckWritable(s.table); err != nil {
		return target{}, err
	}
	layout, err := s.layout(s.table.Storage, map[string]string{})
	return target{Root: s.root, Name: s.table.String(), Keys: s.keys, Layout: layout}, err
}

func (out Output[T]) newLocation(env *task.Env, name string) (string, error) {
	client, err := metastore.New(env.Conf())
	if err != nil {
		return "", err
	}
	defer client.Close()
	db, table, _ := strings.Cut(name, ".")
	dir, err := client.DatabaseLocation(env.Context(), db)
	if out.Location != "" {
		return out.Location, err
	}
	return fsys.Join(dir, table), err
}

// describe learns the format and the columns from the table's folder, unless the
// metastore has told them, and refuses an Output that names others.
func (out Output[T]) describe(env *task.Env, t *target) error {
	if t.Name == "" || t.Missing {
		if err := out.describeFolder(env, t); err != nil {
			return err
		}
	}
	if out.By != nil && !slices.EqualFunc(out.By, namesOf(t.Keys), strings.EqualFold) {
		return fmt.Errorf("it is partitioned by %q, and the output's By is %q", namesOf(t.Keys), out.By)
	}
	if given := formatOfOutput(out.Format); given != nil && t.Kind != "" && kindOf(given) != t.Kind {
		return fmt.Errorf("it is stored as %s, and the output's Format is %s", t.Kind, given.Name)
	}
	return nil
}

func (out Output[T]) describeFolder(env *task.Env, t *target) error {
	s, err := openFolder(env, t.Root)
	if err != nil {
		return err
	}
	if s.root != t.Root {
		return fmt.Errorf("it is a partition: name the table's folder %s, and state the partition in Where", s.root)
	}
	if info, err := env.FS().Stat(env.Context(), t.Root); err == nil && !info.IsDir {
		return fmt.Errorf("%s is a file: name a folder", t.Root)
	}
	file, err := s.firstFile(s.root)
	if errors.Is(err, fs.ErrNotExist) {
		t.Keys = untyped(out.By)
		if len(s.keys) > len(out.By) {
			t.Keys = s.keys
		}
		return nil
	}
	if err != nil {
		return err
	}
	if _, err := rowio.List(env, patterns(map[string]bool{file: true}), nil); err != nil { // it may be transactional
		return err
	}
	t.Keys = s.keys
	f, err := s.detect()
	if formatOfOutput(out.Format) == row.CSV && kindOf(f) == "" {
		return nil
	}
	if err != nil {
		return fmt.Errorf("its files, such as %s, are not in the output's format: name another folder", file)
	}
	t.Kind = kindOf(f)
	return nil
}

// Enlist implements [format.Enlister].
func (out Output[T]) Enlist(env *task.Env) error {
	_, err := out.enlist(env)
	return err
}

func (out Output[T]) enlist(env *task.Env) (*committer[T], error) {
	data, checked := env.Conf().Lookup(out.key())
	if !checked {
		return nil, named(out.Table, errors.New("its output was never checked: make it the output of a job, "+
			"or keep it in a field of the output that wraps it"))
	}
	var t target
	if err := json.Unmarshal([]byte(data), &t); err != nil {
		return nil, err
	}
	p, err := out.plan(t)
	if err != nil {
		return nil, named(out.Table, err)
	}
	output := roster.Output(env.Context())
	c, err := format.Enlist(env, "table "+out.Table, &committer[T]{plan: p, table: out.Table, output: output})
	if err == nil && c.output != output {
		return nil, named(out.Table, tablecommit.ErrTwice)
	}
	return c, named(out.Table, err)
}

// Create implements [format.Output].
func (out Output[T]) Create(env *task.Env, path string) (format.Writer[writable.Null, T], error) {
	c, err := out.enlist(env)
	if err != nil {
		return nil, err
	}
	return newWriter(env, c, path)
}

// filesFor returns the format of the files. By name it has the table's own types, in their order.
func (out Output[T]) filesFor(t target) (files format.Output[writable.Null, T], err error) {
	files = out.Format
	if files == nil {
		files = defaultOutput[T](t.Kind)
	}
	if t.Columns == nil {
		return files, nil
	}
	if t.Kind == hive.JSON || t.Kind == hive.Delimited {
		if out.Format != nil {
			return nil, errors.New("the metastore says how it is stored: leave out the output's Format")
		}
		return lineOutput[T]{t.Layout}, nil
	}
	switch f := files.(type) {
	case orc.Output[T]:
		f.Schema = t.ORCSchema()
		return f, nil
	case avro.Output[T]:
		f.Schema, err = t.AvroSchema()
		return f, err
	}
	return files, nil
}

func defaultOutput[T any](kind hive.Kind) format.Output[writable.Null, T] {
	switch kind {
	case hive.ORC:
		return orc.Output[T]{}
	case hive.Avro:
		return avro.Output[T]{}
	case hive.JSON:
		return jsonl.Output[T]{}
	}
	return parquet.Output[T]{}
}
