package fsshell

import (
	"cmp"
	"errors"
	"io"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr/internal/volume"
	"github.com/gomr-project/gomr/hdfs"
)

// remoteDestination takes the last argument, or else the working folder.
func (sh *shell) remoteDestination() (*item, error) {
	name := "."
	if len(sh.args) > 1 {
		name = sh.pop()
	}
	matches, err := sh.glob(name)
	if err != nil {
		return nil, err
	} else if len(matches) > 1 {
		return nil, pathError{name, "Too many matches"}
	}
	return matches[0], matches[0].changeable()
}

// localSources looks up the arguments as local files, which are no patterns.
// Hadoop reads them as URIs, so scripts write a space as %20.
func (sh *shell) localSources() (items []*item) {
	for _, name := range sh.args {
		it, err := sh.item(sh.local, name)
		if decoded, bad := url.PathUnescape(name); err == nil && !it.exists() && bad == nil {
			it, err = sh.item(sh.local, decoded)
		}
		sh.report(err)
		if err == nil {
			items = append(items, it)
		}
	}
	return items
}

// checkDestination sees that dst can take a number of sources.
func (sh *shell) checkDestination(dst *item, sources int) error {
	switch {
	case sources > 1 && !dst.exists():
		return dst.has(notFound)
	case sources > 1 && !dst.isDir():
		return dst.has(isNotDir)
	case !dst.exists():
		return sh.parentExists(dst)
	case !dst.isDir() && !sh.has("f"):
		return dst.has(exists)
	}
	return nil
}

// eachSource calls f for each source and the target that it has at dst.
func (sh *shell) eachSource(sources []*item, dst *item, f func(src, target *item) error) error {
	if err := sh.checkDestination(dst, len(sources)); err != nil {
		return err
	}
	return sh.forAll(sources, func(src *item) error {
		if !src.exists() {
			return src.has(notFound)
		}
		target := dst
		if dst.isDir() {
			target = dst.child(src.base(), nil)
			if err := sh.refresh(target); err != nil {
				return err
			}
		}
		if src.isDir() && volume.Same(src.volume, target.volume) {
			if src.path == target.path {
				return pathError{src.name + "' to `" + target.uri, "are identical"}
			} else if strings.HasPrefix(target.path, strings.TrimSuffix(src.path, "/")+"/") {
				return pathError{src.name + "' to `" + target.name, "is a subdirectory of itself"}
			}
		}
		return f(src, target)
	})
}

func put(sh *shell) error { return sh.upload(false) }

func moveFromLocal(sh *shell) error { return sh.upload(true) }

func (sh *shell) upload(move bool) error {
	dst, err := sh.remoteDestination()
	if err != nil {
		return err
	}
	c, err := sh.newCopier()
	if err != nil {
		return err
	}
	defer c.finish()
	if !slices.Equal(sh.args, []string{"-"}) {
		c.move = move
		return sh.eachSource(sh.localSources(), dst, c.copy)
	}
	if dst.isDir() {
		dst = dst.child("-", nil)
		if err := sh.refresh(dst); err != nil {
			return err
		}
	}
	return c.store(dst, nil, func(w io.Writer) error { return sh.pump(w, sh.stdin(), &c.bytes) })
}

func get(sh *shell) error {
	sh.applyIgnoreCRC()
	name := "."
	if len(sh.args) > 1 {
		name = sh.pop()
	}
	dst, err := sh.item(sh.local, name)
	if err != nil {
		return err
	}
	return sh.copyTo(dst)
}

func cp(sh *shell) error {
	dst, err := sh.remoteDestination()
	if err != nil {
		return err
	}
	return sh.copyTo(dst)
}

func (sh *shell) copyTo(dst *item) error {
	c, err := sh.newCopier()
	if err != nil {
		return err
	}
	defer c.finish()
	return sh.eachSource(sh.expand(), dst, c.copy)
}

func getmerge(sh *shell) error {
	dst, err := sh.item(sh.local, sh.pop())
	if err != nil {
		return err
	} else if dst.isDir() {
		return dst.has(isDir)
	} else if dst.exists() && dst.Linked && !dst.isDevice() { // as in Hadoop, the file behind the link gets the data
		behind, err := filepath.EvalSymlinks(volume.Native(dst.path))
		if err != nil {
			return err
		}
		if dst, err = sh.item(sh.local, behind); err != nil {
			return err
		}
	}
	var sources []*item
	err = sh.each(func(it *item) error {
		if !it.isDir() {
			sources = append(sources, it)
			return nil
		}
		children, err := sh.sortedChildren(it)
		sources = append(sources, slices.DeleteFunc(children, (*item).isDir)...)
		return err
	})
	if err != nil || sh.code != 0 {
		return err
	}
	sh.flags["f"] = ""
	c, err := sh.newCopier()
	if err := cmp.Or(err, dst.volume.MkdirAll(sh.ctx, path.Dir(dst.path), 0o777)); err != nil {
		return err
	}
	defer c.finish()
	return c.store(dst, nil, func(w io.Writer) error {
		for _, src := range sources {
			err := sh.read(src, func(r io.ReadSeeker) error { return sh.pump(w, r, &c.bytes) })
			if err == nil && sh.has("nl") && (src.Size > 0 || !sh.has("skip-empty-file")) {
				_, err = io.WriteString(w, "\n")
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func appendToFile(sh *shell) error {
	dst, err := sh.remoteDestination()
	if err != nil {
		return err
	}
	var sources []*item
	if !slices.Contains(sh.args, "-") {
		sources = sh.localSources()
	} else if len(sh.args) > 1 {
		return errors.New("stdin (-) must be the sole input argument when present")
	}
	// All are checked first, since half an append cannot be repeated.
	for _, src := range sources {
		if !src.exists() {
			return src.has(notFound)
		} else if src.isDir() {
			return src.has(isDir)
		} else if sameFile(src, dst) {
			return pathError{src.name + "' to `" + dst.name, "are identical"}
		}
	}
	if sh.code != 0 {
		return nil
	}
	if dst.inBucket() && !dst.exists() {
		c := &copier{shell: sh}
		return c.storeObject(dst, func(w io.Writer) error { return sh.sendAll(w, sources) })
	}
	var w io.WriteCloser
	if dst.exists() {
		w, err = dst.volume.Append(sh.ctx, dst.path)
	} else {
		w, err = dst.volume.Create(sh.ctx, dst.path, hdfs.CreateOptions{})
	}
	if err != nil {
		return err
	}
	err = sh.sendAll(w, sources)
	return cmp.Or(err, w.Close())
}

// sendAll copies the sources to w, or the standard input if there are none.
func (sh *shell) sendAll(w io.Writer, sources []*item) error {
	if sources == nil {
		return sh.pump(w, sh.stdin(), nil)
	}
	for _, src := range sources {
		if err := sh.send(w, src); err != nil {
			return err
		}
	}
	return nil
}
