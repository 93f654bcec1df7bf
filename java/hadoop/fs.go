package hadoop

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"reflect"
	"slices"
	"sync"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/java"
)

// A FileSystem is org.apache.hadoop.fs.FileSystem. It takes the URIs of other file
// systems too.
type FileSystem struct {
	conf *conf.Config
	ns   *fsys.Namespace
}

// fileSystems are kept by their root, as Hadoop keeps them.
var fileSystems sync.Map

// FileSystemOf returns c's default file system.
func FileSystemOf(c *conf.Config) *FileSystem { return FileSystemAt("", c) }

// FileSystemAt returns the file system that holds a path or URI.
func FileSystemAt(name string, c *conf.Config) *FileSystem {
	root, _ := cut(name)
	home, _ := cut(c.Get("fs.defaultFS", "file:///"))
	if scheme, authority, _ := fsys.Split(name); root == "" ||
		authority == "" && len(home) > len(scheme) && home[:len(root)] == root {
		root = home
	}
	key := root + " " + c.Get("mapreduce.job.working.dir", "")
	f, ok := fileSystems.Load(key)
	if !ok {
		own := c.Clone()
		if root != home {
			own.Set("fs.defaultFS", root+"/")
			own.Unset("mapreduce.job.working.dir")
		}
		f, _ = fileSystems.LoadOrStore(key, &FileSystem{c, fsys.New(own)})
	}
	return f.(*FileSystem)
}

// Conf returns the configuration that f was made from.
func (f *FileSystem) Conf() *conf.Config { return f.conf }

// Local returns the local file system.
func (f *FileSystem) Local() *FileSystem { return FileSystemAt("file:///", f.conf) }

// Qualify returns a path's full URI.
func (f *FileSystem) Qualify(name string) string {
	return java.Must(f.ns.Abs(driver.ctx, Path(cmp.Or(name, "."))))
}

// URI is getUri.
func (f *FileSystem) URI() string {
	scheme, authority, _ := fsys.Split(f.Qualify("/"))
	return scheme + "://" + cmp.Or(authority, "/")
}

// Status describes a file or folder, or throws FileNotFoundException.
func (f *FileSystem) Status(name string) fsys.Info { return java.Must(f.ns.Stat(driver.ctx, name)) }

// Exists reports whether there is such a file or folder.
func (f *FileSystem) Exists(name string) bool {
	_, err := f.ns.Stat(driver.ctx, name)
	if !errors.Is(err, fs.ErrNotExist) {
		java.Check(err)
	}
	return err == nil
}

// Delete removes a file or folder, and reports whether there was one. It throws
// for a folder that is not empty, unless recursive is set.
func (f *FileSystem) Delete(name string, recursive bool) bool {
	if !f.Exists(name) {
		return false
	}
	if !recursive && f.Status(name).IsDir && len(f.List(name, nil)) > 0 {
		panic(java.NewException("IOException", "Directory "+name+" is not empty"))
	}
	java.Check(f.ns.RemoveAll(driver.ctx, name))
	return true
}

// DeleteOnExit has [Exit] remove what is now at name, and reports whether anything is.
func (f *FileSystem) DeleteOnExit(name string) bool {
	if !f.Exists(name) {
		return false
	}
	atExit(func() { f.Delete(name, true) })
	return true
}

// Mkdirs makes a folder and its missing parents.
func (f *FileSystem) Mkdirs(name string) bool {
	java.Check(f.ns.MkdirAll(driver.ctx, name))
	return true
}

// Rename moves a file or folder to a new name or into a folder, and reports whether
// it could. As in Hadoop, the local file system is the more lenient: it makes
// missing parents, and replaces a file or an empty folder.
func (f *FileSystem) Rename(from, to string) bool {
	if !f.Exists(from) {
		return false
	}
	scheme, _, _ := fsys.Split(f.Qualify(from))
	local, folder := scheme == "file", f.Status(from).IsDir
	if f.Exists(to) && f.Status(to).IsDir && (!local || !folder || len(f.List(to, nil)) > 0) {
		to = Child(to, Name(f.Qualify(from)))
	}
	if local && f.Qualify(from) != f.Qualify(to) {
		f.Mkdirs(*Parent(f.Qualify(to)))
		if f.Exists(to) && f.Status(to).IsDir == folder && (!folder || len(f.List(to, nil)) == 0) {
			f.Delete(to, true)
		}
	}
	err := f.ns.Rename(driver.ctx, from, to)
	if !errors.Is(err, fs.ErrExist) && !errors.Is(err, fs.ErrNotExist) {
		java.Check(err)
	}
	return err == nil
}

// Open opens a file for reading.
func (f *FileSystem) Open(name string) *java.Reader {
	return java.NewReader(java.Must(f.ns.Open(driver.ctx, name)))
}

// Create makes a file and its missing parents.
func (f *FileSystem) Create(name string, overwrite bool) *java.Writer {
	if !overwrite && f.Exists(name) {
		panic(java.NewException("IOException", "File already exists: "+name))
	}
	w := java.NewWriter(java.Must(f.ns.Create(driver.ctx, name)))
	atExit(w.Close)
	return w
}

// CreateNew makes an empty file, and reports whether there was none.
func (f *FileSystem) CreateNew(name string) bool {
	if f.Exists(name) {
		return false
	}
	f.Create(name, false).Close()
	return true
}

// visible leaves out what a filter refuses, and the checksums that Hadoop keeps
// beside local files.
func visible(files []fsys.Info, filter func(string) bool) []fsys.Info {
	return slices.DeleteFunc(append([]fsys.Info{}, files...), func(file fsys.Info) bool {
		return java.Matches(file.Path, `file:.*/\.[^/]*\.crc`) || filter != nil && !filter(file.Path)
	})
}

// List describes a folder's entries that pass a filter, which may be nil.
func (f *FileSystem) List(name string, filter func(string) bool) []fsys.Info {
	return visible(java.Must(f.ns.List(driver.ctx, name)), filter)
}

// Glob describes what matches a pattern. It returns nil for a plain name that does not exist.
func (f *FileSystem) Glob(pattern string, filter func(string) bool) []fsys.Info {
	files, err := f.ns.Glob(driver.ctx, pattern)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return visible(java.Must(files, err), filter)
}

// Files describes the files in a folder, and if recursive is set, below it.
func (f *FileSystem) Files(name string, recursive bool) (files []fsys.Info) {
	for _, file := range f.List(name, nil) {
		if !file.IsDir {
			files = append(files, file)
		} else if recursive {
			files = append(files, f.Files(file.Path, true)...)
		}
	}
	return files
}

// Copy copies a file or folder of another file system to a new name or into a folder.
func (f *FileSystem) Copy(source *FileSystem, from, to string) {
	if f.Exists(to) && f.Status(to).IsDir {
		to = Child(to, Name(source.Qualify(from)))
	}
	if !source.Status(from).IsDir {
		CopyBytes(source.Open(from), f.Create(to, true), true)
		return
	}
	entries := source.List(from, nil)
	f.Mkdirs(to)
	for _, entry := range entries {
		f.Copy(source, entry.Path, to)
	}
}

// Move is like Copy, and then deletes the original.
func (f *FileSystem) Move(source *FileSystem, from, to string) {
	f.Copy(source, from, to)
	source.Delete(from, true)
}

// Merge is FileUtil.copyMerge: it joins the files of a folder into one.
func (f *FileSystem) Merge(source *FileSystem, dir, to string, remove bool) bool {
	if !source.Status(dir).IsDir {
		return false
	}
	files := source.Files(dir, false)
	w := f.Create(to, false)
	for _, file := range files {
		r := source.Open(file.Path)
		CopyBytes(r, w, false)
		r.Close()
	}
	w.Close()
	return !remove || source.Delete(dir, true)
}

// CopyBytes is IOUtils.copyBytes.
func CopyBytes(r *java.Reader, w *java.Writer, closing bool) {
	java.Must(io.Copy(w, r))
	if closing {
		w.Close()
		r.Close()
	}
}

// CloseQuietly is IOUtils.closeStream: it allows nil, and ignores a failure.
func CloseQuietly(stream interface{ Close() }) {
	if !reflect.ValueOf(stream).IsNil() {
		_ = java.Try(stream.Close, "IOException")
	}
}
