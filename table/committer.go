package table

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/errkind"
	"github.com/gomr-project/gomr/internal/base/meter"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/files/fileops"
	"github.com/gomr-project/gomr/internal/files/hive"
	"github.com/gomr-project/gomr/internal/files/tablecommit"
	"github.com/gomr-project/gomr/task"
)

// written is files by the names of their partitions. It is a task's message.
type written map[string][]tablecommit.File

// A committer is the format.Stager of one Output, in an attempt or in a master.
type committer[T any] struct {
	*plan[T]
	table  string // as the user named it
	output int

	mu      sync.Mutex
	begun   int // files
	written written
}

func newJob(env *task.Env, root string) tablecommit.Job {
	return tablecommit.Job{
		FS:       env.FS(),
		Root:     root,
		ID:       env.Identity().Job,
		Master:   claim.Master(env.Context()),
		Register: func(ctx context.Context, m *tablecommit.Manifest) error { return register(env.WithContext(ctx), m) },
	}
}

// nextFile returns a number that no other file of the attempt has.
func (c *committer[T]) nextFile() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.begun++
	return c.begun
}

func (c *committer[T]) add(partition string, f tablecommit.File) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.written == nil {
		c.written = written{}
	}
	c.written[partition] = append(c.written[partition], f)
}

func (c *committer[T]) Claim(env *task.Env, owner claim.Owner) error {
	return named(c.table, newJob(env, c.Root).Claim(env.Context(), owner))
}

func (c *committer[T]) SetupJob(*task.Env) error   { return nil }
func (c *committer[T]) CommitTask(*task.Env) error { return nil }

func (c *committer[T]) TaskMessage(*task.Env) ([]byte, error) { return json.Marshal(c.written) }

func (c *committer[T]) AbortTask(env *task.Env) error {
	return env.FS().RemoveAll(env.Context(), newJob(env, c.Root).AttemptDir(env.AttemptID()))
}

func (c *committer[T]) PrepareJob(env *task.Env, messages [][]byte) error {
	return named(c.table, c.prepare(env, messages))
}

func (c *committer[T]) prepare(env *task.Env, messages [][]byte) error {
	job := newJob(env, c.Root)
	state, m, err := job.Take(env.Context())
	if err != nil || state == tablecommit.Decided || state == tablecommit.Done {
		return err
	}
	if state == tablecommit.Running { // or an earlier master has numbered the changes already
		all := written{}
		for _, message := range messages {
			var one written
			if err := json.Unmarshal(message, &one); err != nil {
				return err
			}
			for partition, files := range one {
				all[partition] = append(all[partition], files...)
			}
		}
		bad := tablecommit.Change{Partition: badFolder(env), Files: all[badFolder(env)]}
		delete(all, bad.Partition)
		if m, err = c.manifest(env, all); err != nil {
			return err
		}
		if len(bad.Files) > 0 {
			m.Changes = slices.Insert(m.Changes, 0, bad)
			if err := job.Share(env.Context(), meter.BadFolder); err != nil {
				return err
			}
		}
	}
	return job.Prepare(env.Context(), m)
}

func (c *committer[T]) CommitJob(env *task.Env) error {
	if c.Missing { // before the decision, since the metastore may refuse
		if err := c.create(env); err != nil {
			return named(c.table, err)
		}
	}
	return named(c.table, newJob(env, c.Root).Commit(env.Context()))
}

func (c *committer[T]) CleanUpJob(env *task.Env) error { return c.AbortJob(env) }

func (c *committer[T]) AbortJob(env *task.Env) error {
	return named(c.table, newJob(env, c.Root).Leave(env.Context()))
}

// manifest returns the changes that the job's mode makes of its files, or says why
// they cannot be made. Those with files come first, in an order that depends on
// nothing else, so each master stages a file in the same place.
func (p *plan[T]) manifest(env *task.Env, files written) (*tablecommit.Manifest, error) {
	s, err := p.open(env)
	if err != nil {
		return nil, err
	}
	defer s.close()
	m := &tablecommit.Manifest{Table: p.Name, Append: p.mode == Append}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		m.Changes = append(m.Changes, tablecommit.Change{Partition: name, Files: files[name]})
	}
	if len(p.Keys) == 0 {
		return m, p.changeWhole(env, m)
	}
	if len(files) == 0 && len(p.where) == 0 {
		return m, nil
	}
	met, err := p.existing(s, files)
	if err != nil {
		return nil, err
	}
	emptied := map[string]bool{}
	for _, old := range met {
		name := hive.Name(p.columns.names(), old.values)
		if err := p.checkInPlace(s, old, files[name] != nil); err != nil {
			return nil, err
		}
		if p.mode == Replace && files[name] == nil && !emptied[old.dir] {
			emptied[old.dir] = true
			m.Changes = append(m.Changes, tablecommit.Change{Partition: s.nameOf(old.dir)})
		}
	}
	if p.mode != FailIfPresent {
		return m, nil
	}
	return m, fileops.Each(env.Context(), met, func(_ context.Context, old partition) error {
		entries, err := visible(env, old.dir)
		if len(entries) > 0 {
			return errPresent(old.dir)
		}
		return err
	})
}

func errPresent(dir string) error {
	return errkind.Errorf(fs.ErrExist,
		"%s has rows; to write it all the same, set the output's Mode to Replace or Append", dir)
}

// changeWhole is for a table with no partition columns, which Replace empties even
// if no row arrives.
func (p *plan[T]) changeWhole(env *task.Env, m *tablecommit.Manifest) error {
	entries, err := visible(env, p.Root)
	switch {
	case err != nil || len(entries) == 0 || p.mode == Append:
		return err
	case p.mode == FailIfPresent:
		return errPresent(p.Root)
	case len(m.Changes) == 0:
		m.Changes = make([]tablecommit.Change, 1)
	}
	for _, e := range entries {
		if e.IsDir && p.Name == "" { // a variable left empty could name a whole warehouse
			return fmt.Errorf("it holds the folder %s, so it is no table without partitions: name another, or set By", e.Path)
		}
		m.Changes[0].Old = append(m.Changes[0].Old, e.Name())
	}
	return nil
}

// existing returns the partitions that the job writes or states, and that the table's
// folder or the metastore has already.
func (p *plan[T]) existing(s *source, files written) ([]partition, error) {
	wanted := selector(p.columns.admit)
	if len(p.where) == 0 {
		used := map[[2]string]bool{}
		for name := range files {
			_, values := hive.Parse(name)
			for i, v := range values {
				used[[2]string{p.Keys[i].Name, v}] = true
			}
		}
		wanted = func(level int, value string) (bool, error) {
			return used[[2]string{p.Keys[level].Name, p.columns[level].spelling(value)}], nil
		}
	}
	met, err := s.folders(wanted)
	if err == nil && s.table != nil {
		var stored []partition
		stored, err = s.registered(wanted, nil)
		met = append(met, stored...)
	}
	return slices.DeleteFunc(met, func(old partition) bool {
		return len(p.where) == 0 && files[p.nameOf(old.values)] == nil
	}), err
}

// nameOf returns the name that gomr gives the partition of some values.
func (p *plan[T]) nameOf(values []string) string {
	spelled := make([]string, len(values))
	for i, v := range values {
		spelled[i] = p.columns[i].spelling(v)
	}
	return hive.Name(p.columns.names(), spelled)
}

// checkInPlace refuses a partition whose old rows the commit would miss, or whose
// files it would mix with those of another format.
func (p *plan[T]) checkInPlace(s *source, old partition, isWritten bool) error {
	if dir := fsys.Join(p.Root, p.nameOf(old.values)); dir != old.dir {
		return fmt.Errorf("the partition %s is in %s, and gomr would write it to %s: move it there, "+
			"or make its fields strings that are spelled as in the folder's name", p.nameOf(old.values), old.dir, dir)
	}
	if old.stored == nil || !isWritten || p.mode != Append {
		return nil
	}
	layout, err := hive.LayoutOf(s.table, old.stored.Storage)
	switch {
	case err != nil:
		return err
	case layout.Kind != p.Kind:
		return fmt.Errorf("%s is stored as %s, and the table now as %s: replace the partition", old.dir, layout.Kind, p.Kind)
	case p.Kind == hive.Delimited && (!reflect.DeepEqual(layout.Text, p.Text) || layout.Stored != len(p.Columns)):
		return fmt.Errorf("%s has other separators or columns than the table now has: replace the partition", old.dir)
	}
	return nil
}
