package fsys

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/hook"
	"github.com/gomr-project/gomr/internal/base/ledger"
	"github.com/gomr-project/gomr/internal/base/meter"
	"github.com/gomr-project/gomr/internal/base/settings"
)

// A Namespace is every file system that a configuration can reach. It connects
// to each on first use. Its methods are those of [FS], on URIs, and are safe
// for concurrent use.
type Namespace struct {
	conf *conf.Config
	inUse

	mu      sync.Mutex
	mounted map[uri]FS
}

// inUse gives the engine [Namespace.roots], to obtain their tokens.
type inUse = hook.Field[func() []string]

// New returns the Namespace of c. Names without a scheme are on fs.defaultFS,
// or local if that is unset.
func New(c *conf.Config) *Namespace {
	ns := &Namespace{conf: c, mounted: map[uri]FS{}}
	hook.Set(ns, ns.roots)
	return ns
}

// Close closes the file systems that were opened.
func (ns *Namespace) Close() error {
	ns.mu.Lock()
	defer ns.mu.Unlock()
	var errs []error
	for _, f := range ns.mounted {
		if c, ok := f.(io.Closer); ok {
			errs = append(errs, c.Close())
		}
	}
	clear(ns.mounted)
	return errors.Join(errs...)
}

// roots returns the root URIs of the file systems in use so far, sorted.
func (ns *Namespace) roots() []string {
	ns.mu.Lock()
	defer ns.mu.Unlock()
	var roots []string
	for u := range maps.Keys(ns.mounted) {
		roots = append(roots, u.String())
	}
	slices.Sort(roots)
	return roots
}

func (ns *Namespace) mount(ctx context.Context, root uri) (FS, error) {
	ns.mu.Lock()
	defer ns.mu.Unlock()
	if f, ok := ns.mounted[root]; ok {
		return f, nil
	}
	d, ok := driver(root.scheme)
	if !ok && slices.Contains([]string{"hdfs", "viewfs", "s3a", "s3"}, root.scheme) {
		return nil, fmt.Errorf(`%s:// needs the import _ "github.com/gomr-project/gomr": %w`,
			root.scheme, errors.ErrUnsupported)
	} else if !ok {
		return nil, fmt.Errorf("no file system for the scheme %s://: copy the data to HDFS, S3 or local files, "+
			"or add one with fsys.Register: %w",
			root.scheme, errors.ErrUnsupported)
	}
	f, err := d(ctx, ns.conf, root.authority)
	if err != nil {
		return nil, err
	}
	ns.mounted[root] = f
	return f, nil
}

func (ns *Namespace) resolve(ctx context.Context, name string) (FS, uri, error) {
	if name == "" {
		return nil, uri{}, errors.New("a path is empty")
	}
	if m := bucketWithKeys.FindStringSubmatch(name); m != nil {
		return nil, uri{}, fmt.Errorf("a path begins %s://KEY:SECRET@, which would show the secret in logs: "+
			"set fs.s3a.access.key and fs.s3a.secret.key instead", m[1])
	}
	u := parse(name)
	// A task runs in a folder of its own, but its relative names are the client's.
	if wd := settings.WorkingDir.Get(ns.conf); wd != "" && !path.IsAbs(u.path) {
		u = parse(Join(wd, u.path))
	}
	def := parse(settings.DefaultFS.Get(ns.conf))
	switch {
	case def.scheme != "":
	case def.path == "local" || def.path == "":
		def = uri{scheme: "file"}
	default: // the oldest form is a bare host:port
		def = uri{scheme: "hdfs", authority: strings.TrimSuffix(def.path, "/")}
	}
	if u.scheme == "" || u.scheme == def.scheme && u.authority == "" {
		u.scheme, u.authority = def.scheme, def.authority
	}
	f, err := ns.mount(ctx, u.at("/"))
	if err != nil {
		return nil, u, fmt.Errorf("%s: %w", name, err)
	}
	if !path.IsAbs(u.path) {
		u.path = f.WorkDir() + "/" + u.path
	}
	return f, u.at(path.Clean(u.path)), nil
}

// Resolve returns the file system that holds name, and name's path in it.
func (ns *Namespace) Resolve(ctx context.Context, name string) (FS, string, error) {
	f, u, err := ns.resolve(ctx, name)
	return f, u.path, err
}

// Abs returns name's full URI as Hadoop prints it: "file:/tmp/x" or
// "hdfs://nn:8020/user/me/x". The file need not exist.
func (ns *Namespace) Abs(ctx context.Context, name string) (string, error) {
	_, u, err := ns.resolve(ctx, name)
	return u.String(), err
}

// Open opens a file for reading. The context covers the File's whole life.
func (ns *Namespace) Open(ctx context.Context, name string) (File, error) {
	f, u, err := ns.resolve(ctx, name)
	if err != nil {
		return nil, err
	}
	r, err := f.Open(ctx, u.path)
	if err != nil {
		return nil, err
	}
	return meteredFile{r, meter.From(ctx).Traffic(u.scheme)}, nil
}

// Create makes or replaces a file, and makes its missing parents. Writes are
// not buffered. The data is stored once Close returns nil.
func (ns *Namespace) Create(ctx context.Context, name string) (io.WriteCloser, error) {
	f, u, err := ns.resolve(ctx, name)
	if err != nil {
		return nil, err
	}
	w, err := f.Create(ctx, u.path)
	if err != nil {
		return nil, err
	}
	w = ledger.From(ctx).Created(u.String(), w)
	return meteredWriter{w, meter.From(ctx).Traffic(u.scheme)}, nil
}

// ReadFile returns a file's contents.
func (ns *Namespace) ReadFile(ctx context.Context, name string) ([]byte, error) {
	f, err := ns.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(f)
}

// WriteFile makes or replaces a file that holds data.
func (ns *Namespace) WriteFile(ctx context.Context, name string, data []byte) error {
	w, err := ns.Create(ctx, name)
	if err != nil {
		return err
	}
	_, err = w.Write(data)
	return errors.Join(err, w.Close())
}

// Stat describes a file or folder.
func (ns *Namespace) Stat(ctx context.Context, name string) (Info, error) {
	f, u, err := ns.resolve(ctx, name)
	if err != nil {
		return Info{}, err
	}
	info, err := f.Stat(ctx, u.path)
	info.Path = u.String()
	return info, err
}

// List describes a folder's entries in name order, or a file by itself, with
// block locations where the file system has them.
func (ns *Namespace) List(ctx context.Context, name string) ([]Info, error) {
	f, u, err := ns.resolve(ctx, name)
	if err != nil {
		return nil, err
	}
	infos, err := f.List(ctx, u.path)
	for i := range infos {
		infos[i].Path = u.at(infos[i].Path).String()
	}
	return infos, err
}

// MkdirAll makes a folder and its missing parents.
func (ns *Namespace) MkdirAll(ctx context.Context, name string) error {
	f, u, err := ns.resolve(ctx, name)
	if err != nil {
		return err
	}
	return f.MkdirAll(ctx, u.path)
}

// Rename moves a file or folder within one file system. It fails if to exists,
// or if its parent does not.
func (ns *Namespace) Rename(ctx context.Context, from, to string) error {
	f, src, err := ns.resolve(ctx, from)
	if err != nil {
		return err
	}
	_, dst, err := ns.resolve(ctx, to)
	if err != nil {
		return err
	}
	if src.at("") != dst.at("") {
		return fmt.Errorf("rename %s to %s: they are on different file systems", src, dst)
	}
	if err := f.Rename(ctx, src.path, dst.path); err != nil {
		return err
	}
	ledger.From(ctx).Renamed(src.String(), dst.String())
	return nil
}

// RemoveAll removes a file or a whole folder, bypassing any trash. A missing
// one is no error. It refuses a file system's root.
func (ns *Namespace) RemoveAll(ctx context.Context, name string) error {
	f, u, err := ns.resolve(ctx, name)
	if err != nil {
		return err
	}
	if u.path == "/" {
		return fmt.Errorf("remove %s: it is the root of its file system", u)
	}
	ledger.From(ctx).Removed(u.String())
	return f.RemoveAll(ctx, u.path)
}
