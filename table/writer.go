package table

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unsafe"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/ledger"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/files/fileops"
	"github.com/gomr-project/gomr/internal/files/hive"
	"github.com/gomr-project/gomr/internal/files/tablecommit"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

const (
	// maxOpen is how many partitions get their rows at once. Each holds a row group in memory.
	maxOpen = 4
	// sizeCheck is how many rows pass between two looks at a file's size.
	sizeCheck = 1024
)

// A writer sends the rows of its first few partitions straight to their files. It sets
// all others aside, and writes them one partition at a time when it is closed. So rows
// may come in any order, and each partition still gets few files.
type writer[T any] struct {
	env      *task.Env
	c        *committer[T]
	base     string // of the files' names
	fileSize int64

	known  map[string]bool // the partitions that have been checked
	open   []*file[T]
	aside  *spill[T]
	values []string // of the latest row, and its partition
	name   string
	slot   T
}

// A file is the one that a partition's rows are going to.
type file[T any] struct {
	partition string
	rows      format.Writer[writable.Null, T] // nil between two files
	ledger    *ledger.Ledger
	describe  func(name string, size int64) tablecommit.File
	count     int
}

func newWriter[T any](env *task.Env, c *committer[T], part string) (format.Writer[writable.Null, T], error) {
	size, err := settings.TableFileSize.Read(env.Conf())
	if err != nil {
		return nil, err
	}
	return &writer[T]{
		env:      c.within(env),
		c:        c,
		base:     path.Base(part) + "-" + strings.TrimPrefix(env.AttemptID(), "attempt_"),
		fileSize: size,
		known:    map[string]bool{},
		values:   make([]string, len(c.columns)),
	}, nil
}

func (w *writer[T]) Write(_ writable.Null, value T) error {
	w.slot = value
	return named(w.c.table, w.write())
}

func (w *writer[T]) write() (err error) {
	if err := w.findPartition(); err != nil {
		return err
	}
	if i := slices.IndexFunc(w.open, func(f *file[T]) bool { return f.partition == w.name }); i >= 0 {
		return w.put(w.open[i], w.slot)
	}
	if len(w.open) < maxOpen {
		f := &file[T]{partition: w.name}
		w.open = append(w.open, f)
		return w.put(f, w.slot)
	}
	if w.aside == nil {
		if w.aside, err = newSpill[T](w.env, formatOfOutput(w.c.files)); err != nil {
			return fmt.Errorf("a task has rows for more than %d partitions, and cannot set them aside: %w", maxOpen, err)
		}
	}
	return w.aside.add(w.name, &w.slot)
}

// findPartition sets name to the partition of the row in slot.
func (w *writer[T]) findPartition() error {
	for i, c := range w.c.columns {
		value, err := c.get(unsafe.Pointer(&w.slot))
		if err != nil {
			return err
		}
		if value != w.values[i] {
			w.values[i], w.name = strings.Clone(value), ""
		}
	}
	if w.name != "" || len(w.values) == 0 {
		return nil
	}
	name := hive.Name(w.c.columns.names(), w.values)
	if !w.known[name] {
		if err := w.check(name); err != nil {
			return err
		}
		w.known[name] = true
	}
	w.name = name
	return nil
}

func (w *writer[T]) check(name string) error {
	for i, c := range w.c.columns {
		if err := c.checkValue(w.values[i]); err != nil {
			return err
		}
	}
	stated, err := selector(w.c.columns.admit).all(w.values)
	if err == nil && !stated {
		return fmt.Errorf("a row is for the partition %s, which the output's Where rules out", name)
	}
	return err
}

func (w *writer[T]) put(f *file[T], value T) error {
	if f.rows == nil {
		if err := w.begin(f); err != nil {
			return err
		}
	}
	if err := f.rows.Write(writable.Null{}, value); err != nil {
		return err
	}
	f.count++
	if f.count%sizeCheck != 0 {
		return nil
	}
	w.env.Progress()
	for _, written := range f.ledger.Files() {
		if written.Size >= w.fileSize {
			return w.end(f)
		}
	}
	return nil
}

// begin gives each file a ledger, to learn its size and the suffix that its format adds.
func (w *writer[T]) begin(f *file[T]) (err error) {
	job := newJob(w.env, w.c.Root)
	dir := job.AttemptDir(w.env.AttemptID())
	ctx, describe := job.Stage(w.env.Context(), w.env.AttemptID(), f.partition)
	f.ledger, f.describe = ledger.New(dir), describe
	env := w.env.WithContext(ledger.With(ctx, f.ledger))
	f.rows, err = w.c.files.Create(env, fsys.Join(dir, fmt.Sprintf("%s-%05d", w.base, w.c.nextFile())))
	return err
}

func (w *writer[T]) end(f *file[T]) error {
	rows := f.rows
	if rows == nil {
		return nil
	}
	f.rows = nil
	if err := rows.Close(); err != nil {
		return err
	}
	w.env.Progress()
	files := f.ledger.Files()
	if len(files) == 0 {
		return fmt.Errorf("the file for the partition %s is not in the attempt's folder", f.partition)
	}
	for uri, written := range files {
		if err := fileops.Sync(w.env.Context(), w.env.FS(), uri); err != nil {
			return err
		}
		w.c.add(f.partition, f.describe(path.Base(uri), written.Size))
	}
	return nil
}

func (w *writer[T]) Close() (err error) {
	for _, f := range w.open {
		err = errors.Join(err, w.end(f))
	}
	w.open = nil
	if w.aside != nil {
		defer w.aside.close()
		if cmp.Or(err, w.env.Err()) == nil {
			err = w.writeAside()
		}
		w.aside = nil
	}
	return named(w.c.table, err)
}

func (w *writer[T]) writeAside() error {
	for _, partition := range w.aside.partitions() {
		f := &file[T]{partition: partition}
		err := w.aside.each(partition, func(value T) error { return w.put(f, value) })
		if err := errors.Join(err, w.end(f), w.env.Context().Err()); err != nil {
			return err
		}
	}
	return nil
}
