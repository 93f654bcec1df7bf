package sorter

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"sync"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/meter"
	"github.com/gomr-project/gomr/internal/base/settings"
)

// A Disk holds Files.
type Disk interface {
	Create() (name string, w io.WriteCloser, err error)
	Open(name string) (ReadAtCloser, error)
	Remove(name string) error
}

// A ReadAtCloser is an open File.
type ReadAtCloser interface {
	io.ReaderAt
	io.Closer
}

// Limits bound what one task puts on a node's disks. A negative one is none.
type Limits struct {
	OneDisk int64 // at any moment
	Written int64 // in all
}

// ReadLimits returns the site's limits.
func ReadLimits(c *conf.Config) Limits {
	l := Limits{OneDisk: -1, Written: settings.MaxWrittenBytes.Get(c)}
	if most := settings.MaxDiskBytes.Get(c); most > 0 && settings.KillOverDiskLimit.Get(c) {
		l.OneDisk = most
	}
	return l
}

// Disks is a Disk over a node's local dirs. As Hadoop's LocalDirAllocator does, it
// chooses one for each file, by its free space. Its reads and writes count as the
// task's progress, and fail once its context ends. It is safe for concurrent use.
type Disks struct {
	ctx    context.Context
	meter  *meter.Meter
	task   string
	limits Limits
	free   func(dir string) int64

	mu      sync.Mutex
	disks   []*disk
	files   map[string]*diskFile // those that it created
	written int64
}

// A disk is one local dir.
type disk struct {
	dir     string
	scratch string // the task's folder there, once it has one
	held    int64
}

// NewDisks returns a task's Disks. It makes a private folder in each dir that it uses.
func NewDisks(ctx context.Context, dirs []string, task string, l Limits) *Disks {
	d := &Disks{ctx: ctx, meter: meter.From(ctx), task: task, limits: l, free: freeSpace, files: map[string]*diskFile{}}
	for _, dir := range dirs {
		d.disks = append(d.disks, &disk{dir: dir})
	}
	return d
}

// Dir returns a Disk that creates private files in one folder, without limits.
func Dir(ctx context.Context, path string) Disk {
	d := NewDisks(ctx, []string{path}, "", Limits{-1, -1})
	d.disks[0].scratch = path
	return d
}

// Close removes the task's folders, as far as it can.
func (d *Disks) Close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, k := range d.disks {
		if k.scratch != "" {
			os.RemoveAll(k.scratch)
		}
	}
}

// Create implements Disk. It passes over a disk that fails.
func (d *Disks) Create() (string, io.WriteCloser, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	var failure error
	for left := slices.Clone(d.disks); len(left) > 0; {
		i := d.choose(left)
		f, err := left[i].create(d.task)
		if err == nil {
			file := &diskFile{Disks: d, f: f, disk: left[i]}
			d.files[f.Name()] = file
			return f.Name(), file, nil
		}
		failure = err
		left = slices.Delete(left, i, i+1)
	}
	return "", nil, fmt.Errorf("local disk: %w", failure)
}

// choose draws a disk with a chance that follows its free space. A file's size is
// not known ahead, so disks with under an eighth of the roomiest one's are left out.
func (d *Disks) choose(disks []*disk) int {
	if len(disks) == 1 {
		return 0
	}
	free := make([]int64, len(disks))
	for i, k := range disks {
		free[i] = d.free(k.dir)
		if d.limits.OneDisk >= 0 {
			free[i] = min(free[i], max(d.limits.OneDisk-k.held, 0))
		}
	}
	least, chosen, total := max(slices.Max(free)/8, 1), 0, int64(0)
	for i, n := range free {
		if n < least {
			continue
		}
		total += n
		if rand.Int64N(total) < n {
			chosen = i
		}
	}
	return chosen
}

func (k *disk) create(task string) (f *os.File, err error) {
	if k.scratch == "" {
		if k.scratch, err = os.MkdirTemp(k.dir, task+"."); err != nil {
			return nil, err
		}
	}
	return os.CreateTemp(k.scratch, "spill")
}

// Open implements Disk.
func (d *Disks) Open(name string) (ReadAtCloser, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	return &diskFile{Disks: d, f: f}, nil
}

// Remove implements Disk.
func (d *Disks) Remove(name string) error {
	d.mu.Lock()
	if f := d.files[name]; f != nil {
		f.disk.held -= f.size
		delete(d.files, name)
	}
	d.mu.Unlock()
	return os.Remove(name)
}

type diskFile struct {
	*Disks
	f    *os.File
	disk *disk // nil if it is open for reading
	size int64
}

// charge counts bytes that are about to be written against the limits.
func (f *diskFile) charge(n int64) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.size += n
	f.disk.held += n
	f.written += n
	const advice = "use more tasks, or set mapreduce.map.output.compress=true"
	switch l := f.limits; {
	case l.OneDisk >= 0 && f.disk.held > l.OneDisk:
		return fmt.Errorf("the task holds more than %d bytes in %s, which is all that %s allows: %s",
			l.OneDisk, f.disk.dir, settings.MaxDiskBytes.Key, advice)
	case l.Written >= 0 && f.written > l.Written:
		return fmt.Errorf("the task wrote more than %d bytes to local disks, which is all that %s allows: %s",
			l.Written, settings.MaxWrittenBytes.Key, advice)
	}
	return nil
}

func (f *diskFile) Write(p []byte) (int, error) {
	if err := f.ctx.Err(); err != nil {
		return 0, err
	}
	if err := f.charge(int64(len(p))); err != nil {
		return 0, err
	}
	f.meter.Tick()
	return f.f.Write(p)
}

func (f *diskFile) ReadAt(p []byte, off int64) (int, error) {
	if err := f.ctx.Err(); err != nil {
		return 0, err
	}
	f.meter.Tick()
	return f.f.ReadAt(p, off)
}

func (f *diskFile) Close() error { return f.f.Close() }
