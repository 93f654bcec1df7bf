package fsshell

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr/internal/volume"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/hdfs"
	"github.com/gomr-project/gomr/internal/hadoop/viewfs"
)

// An item is a path, which need not exist.
type item struct {
	name         string // as the user would write it
	uri          string
	volume       volume.Volume // nil for a folder of a ViewFs table
	path         string        // on the volume
	*volume.Info               // nil if it does not exist
}

func (it *item) exists() bool             { return it.Info != nil }
func (it *item) isDir() bool              { return it.exists() && it.Mode.IsDir() }
func (it *item) has(problem string) error { return pathError{it.name, problem} }

func (it *item) inBucket() bool {
	_, ok := it.volume.(volume.Bucket)
	return ok
}

// isDevice reports whether an item is to be written in place. /dev/stdout is one
// even when it leads to a plain file.
func (it *item) isDevice() bool {
	return it.exists() && !it.Dangling() &&
		(!it.Mode.IsRegular() || it.Linked && (strings.HasPrefix(it.path, "/dev/") || strings.HasPrefix(it.path, "/proc/")))
}

// sameFile reports whether two items are one file, perhaps through local links.
func sameFile(a, b *item) bool {
	if !volume.Same(a.volume, b.volume) || !a.exists() || !b.exists() {
		return false
	}
	return a.path == b.path || os.SameFile(a.Local, b.Local)
}

func (it *item) base() string {
	_, _, p := fsys.Split(it.uri)
	return strings.TrimPrefix(path.Base(p), "/")
}

// looksLikeDir reports whether the name can only be a folder's.
func (it *item) looksLikeDir() bool {
	last := it.name[strings.LastIndex(it.name, "/")+1:]
	return last == "" || last == "." || last == ".."
}

// child returns an entry of a folder, without looking for it.
func (it *item) child(base string, i *volume.Info) *item {
	name := strings.TrimSuffix(it.name, "/") + "/" + base
	if it.name == "." {
		name = base
	}
	return &item{name, fsys.Join(it.uri, base), it.volume, path.Join(it.path, base), i}
}

// item looks up a name that is no pattern.
func (sh *shell) item(ns *fsys.Namespace, name string) (*item, error) {
	it, err := sh.locate(ns, name)
	if err != nil {
		return nil, err
	}
	return it, sh.refresh(it)
}

func (sh *shell) locate(ns *fsys.Namespace, name string) (*item, error) {
	uri, err := ns.Abs(sh.ctx, name)
	if err != nil {
		return nil, err
	}
	it := &item{name: name, uri: uri}
	f, inner, err := ns.Resolve(sh.ctx, uri)
	if table, ok := f.(*viewfs.FS); ok && err == nil {
		if uri, ok = table.Target(inner); !ok {
			return it, nil
		}
	}
	scheme, authority, inner := fsys.Split(uri)
	root := scheme + "://" + authority
	it.path = path.Join("/", inner)
	if sh.volumes[root] == nil {
		v, err := volume.Open(sh.ctx, sh.conf, sh.names, uri)
		if err != nil {
			return nil, err
		}
		if v == nil {
			return nil, fmt.Errorf("No FileSystem for scheme %q", scheme) //nolint:staticcheck // Hadoop's words
		}
		sh.volumes[root] = v
	}
	it.volume = sh.volumes[root]
	return it, nil
}

// refresh looks at what is now at an item's path.
func (sh *shell) refresh(it *item) (err error) {
	if it.volume != nil {
		it.Info, err = it.volume.Stat(sh.ctx, it.path)
	} else if _, err = sh.names.Stat(sh.ctx, it.uri); err == nil {
		it.Info = &volume.Info{Mode: fs.ModeDir | 0o555}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// changeable refuses the folders of a ViewFs table.
func (it *item) changeable() error {
	if it.volume == nil {
		return it.has("Not below a mount point of the ViewFs table")
	}
	return nil
}

var (
	escape   = regexp.MustCompile(`(?s)\\(.)`)
	wildcard = regexp.MustCompile(`^(?s:[^\\]|\\.)*?[*?\[{]`)
)

// glob returns a pattern's matches, named in the way that the pattern is: as
// URIs, as absolute paths or as relative ones. A name without wildcards is
// returned even if it does not exist.
func (sh *shell) glob(pattern string) ([]*item, error) {
	if !wildcard.MatchString(pattern) {
		it, err := sh.item(sh.names, escape.ReplaceAllString(pattern, "$1"))
		if err == nil && it.exists() {
			it.name, err = sh.nameLike(pattern, it.uri)
		}
		return []*item{it}, err
	}
	matches, err := sh.names.Glob(sh.ctx, pattern)
	if err != nil {
		return nil, err
	}
	var items []*item
	dangling := map[*item]bool{} // these are kept, to be reported as missing
	for _, m := range matches {
		it, err := sh.locate(sh.names, m.Path)
		if err != nil {
			return nil, err
		}
		if it.name, err = sh.nameLike(pattern, it.uri); err != nil {
			return nil, err
		}
		items = append(items, it)
		dangling[it] = m.Dangling
	}
	if err := sh.refreshAll(items); err != nil {
		return nil, err
	}
	items = slices.DeleteFunc(items, func(it *item) bool { return !it.exists() && !dangling[it] })
	if len(items) == 0 {
		return nil, pathError{pattern, notFound}
	}
	sortByPath(items)
	return items, nil
}

func (sh *shell) refreshAll(items []*item) error {
	group := newGroup(defaultThreads)
	for _, it := range items {
		group.Go(func() error { return sh.refresh(it) })
	}
	return group.Wait()
}

func (sh *shell) nameLike(pattern, uri string) (string, error) {
	scheme, authority, given := fsys.Split(pattern)
	_, _, full := fsys.Split(uri)
	switch {
	case scheme != "" && authority == "":
		return scheme + "://" + full, nil
	case scheme != "":
		return uri, nil
	case path.IsAbs(given):
		return full, nil
	}
	wd, err := sh.names.Abs(sh.ctx, ".")
	_, _, dir := fsys.Split(wd)
	up := "."
	for ; dir != "/" && full != dir && !strings.HasPrefix(full, dir+"/"); dir = path.Dir(dir) {
		up += "/.."
	}
	return path.Join(up, strings.TrimPrefix(full, dir)), err
}

// uriForm percent-encodes what Java does before it compares paths.
var uriForm = func() *strings.Replacer {
	var pairs []string
	for _, c := range " \"#%<>?[\\]^`{|}" {
		pairs = append(pairs, string(c), fmt.Sprintf("%%%02X", c))
	}
	return strings.NewReplacer(pairs...)
}()

func sortByPath(items []*item) {
	slices.SortStableFunc(items, func(a, b *item) int {
		return cmp.Compare(uriForm.Replace(a.uri), uriForm.Replace(b.uri))
	})
}

// children yields a folder's entries. An error ends it.
func (sh *shell) children(dir *item) iter.Seq2[*item, error] {
	return func(yield func(*item, error) bool) {
		if dir.volume != nil {
			err := dir.volume.List(sh.ctx, dir.path, func(base string, i *volume.Info) bool {
				return yield(dir.child(base, i), nil)
			})
			if err != nil {
				yield(nil, err)
			}
			return
		}
		entries, err := sh.names.List(sh.ctx, dir.uri)
		for _, e := range entries {
			var child *item
			if child, err = sh.locate(sh.names, e.Path); err != nil {
				break
			}
			child.name = dir.child(e.Name(), nil).name
			if sh.refresh(child) != nil || !child.exists() {
				child.Info = &volume.Info{Mode: fs.ModeDir | 0o555} // a mount point is listed even when its target is away
			}
			if !yield(child, nil) {
				return
			}
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// forWalk returns a folder whose whole tree is about to be listed.
func (sh *shell) forWalk(dir *item) (_ *item, err error) {
	walked := *dir
	walked.volume, err = volume.ForWalk(sh.ctx, dir.volume, dir.path)
	return &walked, err
}

func (sh *shell) sortedChildren(dir *item) (items []*item, err error) {
	for child, err := range sh.children(dir) {
		if err != nil {
			return nil, err
		}
		items = append(items, child)
	}
	sortByPath(items)
	return items, nil
}

// expand globs the arguments, and reports those that fail.
func (sh *shell) expand() (items []*item) {
	for _, arg := range sh.args {
		matches, err := sh.glob(arg)
		sh.report(err)
		if err == nil {
			items = append(items, matches...)
		} else if errors.Is(err, hdfs.ErrUnreachable) {
			return nil // and do not wait as long again for each
		}
	}
	return items
}

// forAll calls f for each item, existing or not, and reports its errors.
func (sh *shell) forAll(items []*item, f func(*item) error) error {
	for _, it := range items {
		if sh.ctx.Err() == nil {
			sh.report(f(it))
		}
	}
	return nil
}

// each calls f for all that the arguments match, and reports its errors.
func (sh *shell) each(f func(*item) error) error {
	return sh.forAll(sh.expand(), func(it *item) error {
		if !it.exists() {
			return it.has(notFound)
		}
		return f(it)
	})
}

// eachFile is like each, and refuses folders.
func (sh *shell) eachFile(f func(*item) error) error {
	return sh.each(func(it *item) error {
		if it.isDir() {
			return it.has(isDir)
		}
		return f(it)
	})
}

// tree returns a function that calls f for an item, and if recursive then for all beneath it.
// As chmod -R does, it passes over the symbolic links beneath it, which may lead out of the tree.
func (sh *shell) tree(recursive bool, f func(*item) error) func(*item) error {
	var visit func(*item) error
	visit = func(it *item) error {
		if err := sh.ctx.Err(); err != nil {
			return err
		}
		if err := f(it); err != nil || !recursive || !it.isDir() {
			return err
		}
		it, err := sh.forWalk(it)
		if err != nil {
			return err
		}
		for child, err := range sh.children(it) {
			if err != nil {
				return err
			}
			if !child.Linked {
				sh.report(visit(child))
			}
		}
		return nil
	}
	return visit
}

// change is each and tree for an f that changes things.
func (sh *shell) change(recursive bool, f func(*item) error) error {
	return sh.each(sh.tree(recursive, func(it *item) error {
		if err := it.changeable(); err != nil {
			return err
		}
		return f(it)
	}))
}

// parentExists is for an item that is about to be made.
func (sh *shell) parentExists(it *item) error {
	if err := it.changeable(); err != nil {
		return err
	}
	dir := it.path
	if !it.looksLikeDir() {
		dir = path.Dir(dir)
	}
	parent, err := it.volume.Stat(sh.ctx, dir)
	if err == nil && it.inBucket() && !parent.Mode.IsDir() { // the store itself would not mind
		return it.has(isNotDir)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return it.has(notFound + ": `" + strings.Replace(it.uri, "file:/", "file:///", 1) + "'")
	}
	return err
}

// onHDFS returns the client behind an item, for what only HDFS can do.
func (it *item) onHDFS(feature string) (*hdfs.Client, error) {
	if v, ok := it.volume.(volume.HDFS); ok {
		return v.Client, nil
	}
	return nil, it.has("Only HDFS has " + feature)
}
