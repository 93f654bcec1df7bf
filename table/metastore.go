package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/files/hive"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/internal/files/rowio"
	"github.com/gomr-project/gomr/internal/files/tablecommit"
	"github.com/gomr-project/gomr/internal/hadoop/metastore"
	"github.com/gomr-project/gomr/task"
)

// fitMetastore refuses a struct that does not have just the table's columns. For a
// table that is missing, it takes the columns from the struct.
func (p *plan[T]) fitMetastore(env *task.Env) error {
	f := formatOfOutput(p.files)
	if p.Missing && hive.Classes[kindOf(f)].SerDe == "" {
		return fmt.Errorf("gomr creates tables of Parquet, ORC and Avro, and none of %s: have Hive or Spark create it",
			f.Name)
	}
	shape, root, err := rowio.Columns[T](p.within(env), f)
	if err != nil {
		return err
	}
	var own []metastore.Column
	for _, field := range root.Type.Fields {
		name, err := hive.TypeName(field.Type)
		if err = cmp.Or(hive.CheckColumn(field.Name), err); err != nil {
			return fmt.Errorf("column %s: %w", field.Name, err)
		}
		own = append(own, metastore.Column{Name: strings.ToLower(field.Name), Type: name})
	}
	if p.Missing {
		p.Kind, p.Columns = kindOf(f), own
		return p.deriveKeys()
	}
	for _, c := range p.columns {
		if err := c.fitType(); err != nil {
			return err
		}
	}
	return p.fitColumns(own, shape)
}

var bounded = regexp.MustCompile(`\b(var)?char\(\d+\)`)

func (p *plan[T]) fitColumns(own []metastore.Column, shape *row.Shape) error {
	for _, c := range own {
		if indexFold(namesOf(p.Columns), c.Name) < 0 {
			return fmt.Errorf("%v does not fit: the table has no column %s, only %s",
				shape.Type, c.Name, strings.Join(namesOf(p.Columns), ", "))
		}
	}
	for _, c := range p.Columns {
		i := indexFold(namesOf(own), c.Name)
		if i < 0 {
			return fmt.Errorf("%v does not fit: it has no field for the column %s; `gomr schema %s` prints one that does",
				shape.Type, c.Name, p.Name)
		}
		want := strings.ToLower(strings.NewReplacer(" ", "", "`", "").Replace(c.Type))
		if p.Kind != hive.Parquet && p.Kind != hive.Avro { // whose writers do not check the lengths
			want = bounded.ReplaceAllString(want, "string")
		}
		if bounded.MatchString(want) {
			return fmt.Errorf("column %s is %s, and gomr writes no char or varchar in %s", c.Name, c.Type, p.Kind)
		}
		if own[i].Type != want {
			return fmt.Errorf("%v does not fit: column %s is %s, and its field would be written as %s; "+
				"`gomr schema %s` prints a struct that fits", shape.Type, c.Name, c.Type, own[i].Type, p.Name)
		}
	}
	return nil
}

// fitType refuses a field that can spell no value of the column.
func (c column) fitType() error {
	declared, err := hive.ParseType(c.Type)
	if err != nil {
		return err
	}
	class, known := map[row.Kind]row.Class{
		row.String: c.field.Target().Class, row.Bool: row.GoBool, row.Int: row.GoInt, row.Date: row.GoDate,
	}[declared.Kind]
	if !known || c.field.Target().Class != class && c.field.Target().Class != row.GoString {
		return fmt.Errorf("the partition column %s is %s, which gomr cannot write from a %v", c.Name, c.Type, c.field.Type)
	}
	return nil
}

func (p *plan[T]) deriveKeys() error {
	for i, c := range p.columns {
		field, err := row.Derive(c.field.Shape)
		if err != nil {
			return err
		}
		name, err := hive.TypeName(field.Type)
		if err != nil {
			return fmt.Errorf("column %s: %w", c.Name, err)
		}
		p.Keys[i] = metastore.Column{Name: strings.ToLower(c.Name), Type: name}
	}
	return nil
}

// open returns the table as it is now, and refuses one that is no longer the target.
func (p *plan[T]) open(env *task.Env) (*source, error) {
	folder := &source{env: env, root: p.Root, keys: p.Keys}
	if p.Name == "" {
		return folder, nil
	}
	s, err := openNamed(env, p.Name)
	if errors.Is(err, metastore.ErrMissing) && p.Missing {
		return folder, nil
	}
	if err != nil {
		return nil, err
	}
	now, err := storedTarget(s)
	same := now.Root == p.Root && now.Kind == p.Kind && slices.Equal(now.Keys, p.Keys) &&
		slices.Equal(now.Columns, p.Columns) && reflect.DeepEqual(now.Text, p.Text)
	if err == nil && !same {
		err = errors.New("its location, format or columns changed while the job ran: run the job again")
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// create adds a missing table to the metastore. Another job may have been quicker.
func (p *plan[T]) create(env *task.Env) error {
	client, err := metastore.New(env.Conf())
	if err != nil {
		return err
	}
	defer client.Close()
	t := &metastore.Table{PartitionKeys: p.Keys, Storage: hive.Classes[p.Kind]}
	t.DB, t.Name, _ = strings.Cut(p.Name, ".")
	t.Columns, t.Location = p.Columns, p.Root
	if err := client.Create(env.Context(), t); err != nil {
		return err
	}
	s, err := p.open(env)
	if err == nil {
		s.close()
	}
	return err
}

// register tells the metastore of the partitions that a commit has put in place.
func register(env *task.Env, m *tablecommit.Manifest) error {
	s, err := openNamed(env, m.Table)
	if errors.Is(err, metastore.ErrMissing) { // it has been dropped since
		return nil
	}
	if err != nil {
		return err
	}
	defer s.close()
	if len(s.keys) > 0 {
		changes := slices.DeleteFunc(slices.Clone(m.Changes), tablecommit.Change.IsHidden)
		if err := s.registerPartitions(env.Context(), changes); err != nil {
			return err
		}
	}
	return s.client.RenewTable(env.Context(), s.table)
}

func (s *source) registerPartitions(ctx context.Context, changes []tablecommit.Change) error {
	var names []string
	for _, c := range changes {
		_, values := hive.Parse(c.Partition)
		if len(values) != len(s.keys) {
			return fmt.Errorf("it no longer has the columns of the partition %s", c.Partition)
		}
		names = append(names, hive.Name(namesOf(s.keys), values))
	}
	old, err := s.client.Partitions(ctx, s.table, names)
	if err != nil {
		return err
	}
	known := map[string]bool{}
	for _, p := range old {
		known[hive.Name(namesOf(s.keys), p.Values)] = true
	}
	var fresh []metastore.Partition
	for i, c := range changes {
		if !known[names[i]] && len(c.Files) > 0 {
			var p metastore.Partition
			_, p.Values = hive.Parse(c.Partition)
			p.Location = fsys.Join(s.root, c.Partition)
			fresh = append(fresh, p)
		}
	}
	if err := s.client.RenewPartitions(ctx, s.table, old); err != nil {
		return err
	}
	return s.client.AddPartitions(ctx, s.table, fresh)
}
