package table

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/gomr-project/gomr/format/where"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/errkind"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/files/fileops"
	"github.com/gomr-project/gomr/internal/files/hive"
	"github.com/gomr-project/gomr/internal/files/s3"
	"github.com/gomr-project/gomr/internal/hadoop/metastore"
	"github.com/gomr-project/gomr/task"
)

// A source is a table as it is now: its folder, and what the metastore says of it.
type source struct {
	env  *task.Env
	root string
	keys []metastore.Column

	within []string // the values in a path that leads into the table, such as sales/dt=1

	listings sync.Map // of []fsys.Info, by folder

	client *metastore.Client // these are nil for a table that is only a folder
	table  *metastore.Table
}

// A partition is a folder of files. A table with no partition columns has one.
type partition struct {
	dir    string
	values []string
	stored *metastore.Partition // nil unless the metastore has it
}

// openNamed returns a table of the metastore, which must be closed.
func openNamed(env *task.Env, name string) (*source, error) {
	client, err := metastore.New(env.Conf())
	if err != nil {
		return nil, fmt.Errorf("%w; if the table is a folder, write ./%s", err, name)
	}
	s := &source{env: env, client: client}
	if err := s.load(name); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *source) load(name string) (err error) {
	if s.table, err = s.client.Table(s.env.Context(), name); err != nil {
		return err
	}
	if err := hive.CheckReadable(s.table); err != nil {
		return err
	}
	if s.table.Location == "" {
		return errors.New("the metastore has no location for it")
	}
	s.keys = s.table.PartitionKeys
	if s.root, err = s.env.FS().Abs(s.env.Context(), s.table.Location); err != nil {
		return err
	}
	return s.refuseLogged()
}

// openFolder learns a table's partition columns from its first folder at each depth.
func openFolder(env *task.Env, dir string) (*source, error) {
	if dir == "" {
		return nil, errors.New("its name is empty")
	}
	dir, err := env.FS().Abs(env.Context(), dir)
	if err != nil {
		return nil, err
	}
	s := &source{env: env, root: dir}
	for isPartition(path.Base(s.root)) {
		s.root = fsys.Dir(s.root)
	}
	if err := s.refuseLogged(); err != nil {
		return nil, err
	}
	_, s.within = hive.Parse(s.nameOf(dir))
	first, _, err := s.firstPartition(dir)
	names, _ := hive.Parse(s.nameOf(first))
	s.keys = untyped(names)
	return s, err
}

// firstPartition returns the folder of a partition at or below dir. It prefers one
// that has files, since a commit can leave a folder above its partition empty.
func (s *source) firstPartition(dir string) (first string, hasFiles bool, err error) {
	entries, err := s.visible(dir)
	first = dir
	for _, e := range entries {
		if !e.IsDir || !isPartition(e.Name()) {
			hasFiles = true
			continue
		}
		inner, found, err := s.firstPartition(e.Path)
		if found || err != nil {
			return inner, found, err
		}
		if strings.Count(inner, "/") > strings.Count(first, "/") {
			first = inner
		}
	}
	return first, hasFiles, err
}

func isPartition(name string) bool { return strings.Index(name, "=") > 0 }

func isHidden(e fsys.Info) bool {
	return strings.HasPrefix(e.Name(), "_") || strings.HasPrefix(e.Name(), ".")
}

// visible lists what readers see of a folder, which need not exist.
func visible(env *task.Env, dir string) ([]fsys.Info, error) {
	entries, err := fileops.List(env.Context(), env.FS(), dir)
	if slices.ContainsFunc(entries, func(e fsys.Info) bool { return e.Name() == claim.Temporary }) {
		err = claim.RefuseUnfinished(env.Context(), env.FS(), dir)
	}
	return slices.DeleteFunc(entries, isHidden), err
}

// visible lists each folder once, since a table's own may have 100,000 entries.
func (s *source) visible(dir string) ([]fsys.Info, error) {
	if entries, ok := s.listings.Load(dir); ok {
		return entries.([]fsys.Info), nil
	}
	entries, err := visible(s.env, dir)
	if err == nil {
		s.listings.Store(dir, entries)
	}
	return entries, err
}

// nameOf returns a folder's path within the table.
func (s *source) nameOf(dir string) string {
	return strings.TrimPrefix(strings.TrimPrefix(dir, s.root), "/")
}

func (s *source) close() {
	if s.client != nil {
		s.client.Close()
	}
}

// refuseLogged refuses a folder in which a log says which files count.
func (s *source) refuseLogged() error {
	for _, log := range [][2]string{
		{"_delta_log", "a Delta table"}, {".hoodie", "a Hudi table"}, {"_spark_metadata", "the output of a Spark stream"},
	} {
		found, err := claim.Exists(s.env.Context(), s.env.FS(), fsys.Join(s.root, log[0]))
		if err != nil && s.isFolder() {
			return err
		}
		if found {
			return fmt.Errorf("it is %s, %w", log[1], hive.ErrLogged)
		}
	}
	entries, _ := s.env.FS().List(s.env.Context(), fsys.Join(s.root, "metadata")) // a fault comes up again
	if slices.ContainsFunc(entries, func(e fsys.Info) bool { return strings.Contains(e.Name(), ".metadata.json") }) {
		return fmt.Errorf("it is an Iceberg table, %w", hive.ErrLogged)
	}
	return nil
}

// isFolder reports false only of a root that is seen to be a file.
func (s *source) isFolder() bool {
	info, err := s.env.FS().Stat(s.env.Context(), s.root)
	return err != nil || info.IsDir
}

// partitions returns those that are wanted, in the order of their names.
func (s *source) partitions(wanted selector, conditions where.All) ([]partition, error) {
	switch {
	case s.table == nil:
		return s.folders(wanted)
	case len(s.keys) == 0:
		return []partition{{dir: s.root}}, nil
	}
	return s.registered(wanted, conditions)
}

// top returns the folder that holds all the partitions in the table's path.
func (s *source) top() partition {
	return partition{dir: fsys.Join(s.root, hive.Name(namesOf(s.keys), s.within)), values: s.within}
}

// listAhead lists the trees below some folders by their prefixes, if they are in a bucket
// and the context keeps snapshots. Listing their parts then takes no more requests.
func (s *source) listAhead(dirs []partition) error {
	if !s3.KeepsSnapshots(s.env.Context()) {
		return nil
	}
	return fileops.Each(s.env.Context(), dirs, func(ctx context.Context, p partition) error {
		_, err := fileops.TreeLister(ctx, s.env.FS(), p.dir)
		return err
	})
}

// folders lists only those folders that may lead to a wanted partition.
func (s *source) folders(wanted selector) ([]partition, error) {
	const listers = 16
	if ok, err := wanted.all(s.within); !ok {
		return nil, err
	}
	level := []partition{s.top()}
	for depth := range s.keys[len(s.within):] {
		if depth == 1 {
			if err := s.listAhead(level); err != nil {
				return nil, err
			}
		}
		found := make([][]partition, len(level))
		var group errgroup.Group
		group.SetLimit(listers)
		for i, p := range level {
			group.Go(func() (err error) {
				found[i], err = s.children(p)
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
		level = nil
		for _, p := range slices.Concat(found...) {
			ok, err := wanted(len(p.values)-1, p.values[len(p.values)-1])
			if err != nil {
				return nil, err
			}
			if ok {
				level = append(level, p)
			}
		}
	}
	return level, nil
}

func (s *source) children(parent partition) (children []partition, err error) {
	entries, err := s.visible(parent.dir)
	key := s.keys[len(parent.values)].Name
	for _, e := range entries {
		names, values := hive.Parse(e.Name())
		switch {
		case !e.IsDir && e.Size == 0: // a marker, with no rows
		case !e.IsDir || names == nil || !strings.EqualFold(names[0], key):
			return nil, fmt.Errorf("%s is where only folders named %s=VALUE belong: move it, or begin its name with _",
				e.Path, key)
		default:
			children = append(children, partition{dir: e.Path, values: slices.Concat(parent.values, values)})
		}
	}
	return children, err
}

// registered prunes by name, so that only wanted partitions are fetched, and no text
// of the user's becomes part of a query.
func (s *source) registered(wanted selector, conditions where.All) ([]partition, error) {
	ctx := s.env.Context()
	all, err := s.client.PartitionNames(ctx, s.table, s.fixedValues(conditions))
	if err != nil {
		return nil, err
	}
	var names []string
	for _, name := range all {
		_, values := hive.Parse(name)
		if len(values) != len(s.keys) {
			return nil, fmt.Errorf("its partition %s does not have its %d columns", name, len(s.keys))
		}
		ok, err := wanted.all(values)
		if err != nil {
			return nil, err
		}
		if ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return s.fetch(ctx, names)
}

func (s *source) fetch(ctx context.Context, names []string) ([]partition, error) {
	stored, err := s.client.Partitions(ctx, s.table, names)
	if err != nil {
		return nil, err
	}
	var partitions []partition
	for _, p := range stored {
		if p.Location == "" {
			return nil, errkind.Errorf(fs.ErrNotExist, "the metastore has no location for the partition %q", p.Values)
		}
		dir, err := s.env.FS().Abs(ctx, p.Location)
		if err != nil {
			return nil, err
		}
		partitions = append(partitions, partition{dir, p.Values, &p})
	}
	slices.SortFunc(partitions, func(a, b partition) int { return slices.Compare(a.values, b.values) })
	return partitions, nil
}

// fixedValues returns for each column the one value that the conditions allow, or "".
// Only a string has one spelling.
func (s *source) fixedValues(conditions where.All) []string {
	values := make([]string, len(s.keys))
	for _, c := range conditions {
		i := slices.IndexFunc(s.keys, func(k metastore.Column) bool { return strings.EqualFold(k.Name, c.Column) })
		if i >= 0 && s.keys[i].Type == "string" && c.Op == where.IsEqual && len(c.Values) == 1 {
			values[i], _ = c.Values[0].(string)
		}
	}
	return values
}

// named puts a table's name before an error.
func named(table string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("table %s: %w", table, err)
}
