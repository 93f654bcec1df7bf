package split

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/errkind"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/files/fileops"
	"github.com/gomr-project/gomr/internal/files/tablecommit"
	"github.com/gomr-project/gomr/task"
)

const (
	listers   = 8
	maxDepth  = 1000
	maxSplits = 10_000_000
)

// Files is the part of an input format that lists and cuts files. A format of
// your own can embed it for its Splits method, and read with [Open].
// The zero value takes every file that is not hidden, and cuts anywhere.
type Files struct {
	// Filter, if set, says which files and folders to take, by full URI.
	// Names that begin with _ or . are never taken.
	Filter func(path string) bool
	// Whole, if set, says which files must not be cut.
	Whole func(path string) bool
	// MinSize is the format's own floor under the split size.
	MinSize int64
	// FolderFile, if set, is the file that stands for a sub-folder, as "data"
	// does for a MapFile.
	FolderFile string
}

// Paths cuts a list of paths at the commas outside braces, as
// FileInputFormat.setInputPaths does with a string.
func Paths(list string) []string {
	var paths []string
	depth, start := 0, 0
	for i, c := range list {
		switch {
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case c == ',' && depth == 0:
			paths, start = append(paths, list[start:i]), i+1
		}
	}
	return append(paths, list[start:])
}

// List returns the files that the paths name. A path is a file, a folder or a
// pattern, and one given twice counts twice. A folder inside a folder is an
// error, unless mapreduce.input.fileinputformat.input.dir.recursive or
// input.dir.nonrecursive.ignore.subdirs is set.
func (f Files) List(env *task.Env, paths []string) ([]fsys.Info, error) {
	if len(paths) == 0 {
		return nil, errors.New("no input paths were given")
	}
	if err := settings.Refuse(env.Conf(), settings.PathFilter); err != nil {
		return nil, err
	}
	matches, err := gather(paths, func(path string) ([]fsys.Info, error) { return f.match(env, path) })
	if err != nil {
		return nil, err
	}
	files, err := gather(matches, func(m fsys.Info) ([]fsys.Info, error) {
		if !m.IsDir {
			return []fsys.Info{m}, nil
		}
		return f.listTree(env, m.Path)
	})
	for _, file := range files {
		switch {
		case file.Dangling:
			return nil, fmt.Errorf("input %s is a symbolic link whose target is missing: restore that, or remove the link",
				file.Path)
		case isStream(file):
			return nil, fmt.Errorf("input %s is a pipe or a device, which cannot be split or read again: "+
				"save it to a file first", file.Path)
		}
	}
	return files, err
}

// isStream reports whether a local file only seems to be empty. A mapper would get
// its first line alone, or wait for ever.
func isStream(file fsys.Info) bool {
	if file.Size > 0 {
		return false
	}
	scheme, _, path := fsys.Split(file.Path)
	if scheme != "file" || path == os.DevNull {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

// gather joins the results of list for all items, in order, and its errors.
func gather[T any](items []T, list func(T) ([]fsys.Info, error)) ([]fsys.Info, error) {
	found, errs := make([][]fsys.Info, len(items)), make([]error, len(items))
	var group errgroup.Group
	group.SetLimit(listers)
	for i, item := range items {
		group.Go(func() error {
			found[i], errs[i] = list(item)
			return errs[i]
		})
	}
	if group.Wait() != nil {
		errs = slices.DeleteFunc(errs, func(err error) bool { return err == nil })
		errs = slices.CompactFunc(errs, func(a, b error) bool { return a.Error() == b.Error() })
		if n := len(errs) - 5; n > 0 {
			errs = append(errs[:5], fmt.Errorf("and %d more", n))
		}
		return nil, errors.Join(errs...)
	}
	return slices.Concat(found...), nil
}

func (f Files) match(env *task.Env, pattern string) ([]fsys.Info, error) {
	if pattern == "" {
		return nil, errors.New("an input path is empty")
	}
	uri, err := env.FS().Abs(env.Context(), pattern)
	if err != nil {
		return nil, err
	}
	matches, err := env.FS().Glob(env.Context(), pattern)
	if err := tablecommit.PendingAt(env.Context(), env.FS(), uri); err != nil {
		return nil, err
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errkind.Errorf(fs.ErrNotExist, "input path does not exist: %s%s", uri, clusterHint(env.Conf(), pattern))
	} else if err != nil {
		return nil, err
	}
	if err := refuseUnfinished(env, uri, matches); err != nil {
		return nil, err
	}
	if len(matches) == 0 {
		return nil, errkind.Errorf(fs.ErrNotExist,
			"input pattern %s matches 0 files%s", uri, clusterHint(env.Conf(), pattern))
	}
	if matches = slices.DeleteFunc(matches, f.skips); len(matches) == 0 {
		return nil, errkind.Errorf(fs.ErrNotExist,
			"input %s matches only hidden or filtered files: names that begin with _ or . are never read", uri)
	}
	return matches, nil
}

// clusterHint explains a missing absolute path that may have been meant for HDFS.
func clusterHint(c *conf.Config, path string) string {
	if !strings.HasPrefix(path, "/") || settings.DefaultFS.IsSet(c) {
		return ""
	}
	return "; for a path on HDFS, set HADOOP_CONF_DIR to the cluster's client configuration"
}

// refuseUnfinished keeps a pattern such as out/part-* from matching some of the
// files of a job that is committing, or died doing so.
func refuseUnfinished(env *task.Env, pattern string, matches []fsys.Info) error {
	const special = "*?[{"
	dirs := map[string]bool{}
	if strings.ContainsAny(path.Base(pattern), special) {
		for _, m := range matches {
			dirs[fsys.Dir(m.Path)] = true
		}
		if dir := fsys.Dir(pattern); !strings.ContainsAny(dir, special) {
			dirs[dir] = true
		}
	}
	_, err := gather(slices.Sorted(maps.Keys(dirs)), func(dir string) ([]fsys.Info, error) {
		return nil, claim.RefuseUnfinished(env.Context(), env.FS(), dir)
	})
	return err
}

func (f Files) skips(info fsys.Info) bool {
	name := info.Name()
	return strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".") || f.Filter != nil && !f.Filter(info.Path)
}

// listTree lists a folder, and if it is read recursively then in a bucket all of it at once.
func (f Files) listTree(env *task.Env, path string) (_ []fsys.Info, err error) {
	list := fileops.Lister(env.FS().List)
	if settings.Recursive.Get(env.Conf()) {
		if list, err = fileops.TreeLister(env.Context(), env.FS(), path); err != nil {
			return nil, err
		}
	}
	return f.listFolder(env, list, path, 0)
}

func (f Files) listFolder(env *task.Env, list fileops.Lister, path string, depth int) ([]fsys.Info, error) {
	if depth > maxDepth {
		return nil, fmt.Errorf("input folder %s is more than %d deep: is there a loop of links?", path, maxDepth)
	}
	entries, err := list(env.Context(), path)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(entries, func(e fsys.Info) bool { return e.Name() == claim.Temporary }) {
		if entries, err = claim.ListFinished(env.Context(), env.FS(), path); err != nil {
			return nil, err
		}
		list = env.FS().List
	}
	if slices.ContainsFunc(entries, func(e fsys.Info) bool { return e.Name() == tablecommit.Folder }) {
		if err := tablecommit.Pending(env.Context(), env.FS(), path, func(string) bool { return true }); err != nil {
			return nil, err
		}
	}
	var files []fsys.Info
	for _, e := range slices.DeleteFunc(entries, f.skips) {
		inner := []fsys.Info{e}
		switch {
		case !e.IsDir:
		case settings.Recursive.Get(env.Conf()):
			inner, err = f.listFolder(env, list, e.Path, depth+1)
		case f.FolderFile != "":
			inner, err = env.FS().List(env.Context(), fsys.Join(e.Path, f.FolderFile))
			if !errors.Is(err, fs.ErrNotExist) {
				break
			}
			fallthrough
		default:
			inner, err = nil, nil
			if !settings.IgnoreSubdirs.Get(env.Conf()) {
				err = fmt.Errorf("not a file: %s; to read folders within folders, set %s=true",
					e.Path, settings.Recursive.Key)
			}
		}
		if err != nil {
			return nil, err
		}
		files = append(files, inner...)
	}
	return files, nil
}

// Splits lists the paths and cuts the files.
func (f Files) Splits(env *task.Env, paths []string) ([]Split, error) {
	files, err := f.List(env, paths)
	if err != nil {
		return nil, err
	}
	return f.Cut(env.Conf(), files)
}

// Cut cuts files into splits of
//
//	max(minsize, min(maxsize, the file's block size))
//
// bytes, where the sizes are mapreduce.input.fileinputformat.split.minsize and
// .maxsize. The last split of a file may be a tenth larger, and an empty file
// gives an empty split. If mapred.mapper.new-api is false, the input's size
// over mapreduce.job.maps takes the place of maxsize.
func (f Files) Cut(c *conf.Config, files []fsys.Info) ([]Split, error) {
	least, err := settings.SplitMinSize.Read(c)
	if err != nil {
		return nil, err
	}
	oldAPI := !settings.NewMapperAPI.Get(c)
	most, hosts := int64(0), hostsAtStart
	if oldAPI {
		most, err = goalSize(c, files)
		hosts = hostsByBytes
	} else {
		most, err = settings.SplitMaxSize.Read(c)
	}
	if err != nil {
		return nil, err
	}
	splits := make([]Split, 0, len(files))
	for _, file := range files {
		size := max(least, f.MinSize, 1, min(most, cmp.Or(file.BlockSize, math.MaxInt64)))
		whole := f.Whole != nil && f.Whole(file.Path)
		if whole {
			size = math.MaxInt64
		}
		if int64(len(splits))+file.Size/size > maxSplits {
			return nil, fmt.Errorf("the input gives more than %d splits of %d bytes: raise %s",
				maxSplits, size, settings.SplitMinSize.Key)
		}
		version := VersionOf(file)
		piece := func(start, length int64) Split {
			near := hosts(file.Blocks, start, length)
			return Split{Path: file.Path, Start: start, Length: length, Hosts: near, Version: version, Divisible: !whole}
		}
		var start int64
		for ; float64(file.Size-start)/float64(size) > 1.1; start += size {
			splits = append(splits, piece(start, size))
		}
		splits = append(splits, piece(start, file.Size-start))
	}
	return splits, nil
}

func goalSize(c *conf.Config, files []fsys.Info) (int64, error) {
	var total int64
	for _, file := range files {
		total += file.Size
	}
	if settings.Framework.Get(c) == "local" {
		return total, nil // Hadoop's local runner overrides the setting with 1.
	}
	n, err := settings.Maps.Read(c)
	return total / int64(max(n, 1)), err
}

// blocksFrom returns the blocks that end after offset.
func blocksFrom(blocks []fsys.Block, offset int64) []fsys.Block {
	i, _ := slices.BinarySearchFunc(blocks, offset+1, func(b fsys.Block, end int64) int {
		return cmp.Compare(b.Offset+b.Length, end)
	})
	return blocks[i:]
}

func hostsAtStart(blocks []fsys.Block, start, _ int64) []string {
	if blocks = blocksFrom(blocks, start); len(blocks) > 0 {
		return blocks[0].Hosts
	}
	return nil
}

// hostsByBytes returns the hosts that hold most of a range, as many as a block has.
func hostsByBytes(blocks []fsys.Block, start, length int64) []string {
	blocks = blocksFrom(blocks, start)
	if len(blocks) == 0 || start+length <= blocks[0].Offset+blocks[0].Length {
		return hostsAtStart(blocks, start, length)
	}
	held := make(map[string]int64)
	for _, b := range blocks {
		if b.Offset >= start+length {
			break
		}
		for _, host := range b.Hosts {
			held[host] += min(b.Offset+b.Length, start+length) - max(b.Offset, start)
		}
	}
	hosts := slices.SortedFunc(maps.Keys(held), func(a, b string) int {
		return cmp.Or(cmp.Compare(held[b], held[a]), cmp.Compare(a, b))
	})
	return hosts[:min(len(hosts), len(blocks[0].Hosts))]
}
