package fsshell

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/gomr-project/gomr/hdfs"
	"github.com/gomr-project/gomr/internal/base/crcfile"
)

// store has fill write the target, from src if there is one source.
//
// It writes under a name that no other copy has and that jobs do not read, and then renames. So the target is always
// one whole file, the old or the new, whatever fails and whoever else is copying to it. Only a device is written in
// place, and with -d a target that does not exist yet.
func (c *copier) store(target, src *item, fill func(io.Writer) error) error {
	if err := c.checkTarget(target); err != nil {
		return err
	}
	defer c.files.Add(1)
	if target.isDevice() {
		w, err := target.volume.create(c.ctx, target.path, hdfs.CreateOptions{})
		if err != nil {
			return err
		}
		err = fill(w)
		return cmp.Or(err, w.Close())
	}
	name := path.Join(path.Dir(target.path), "."+rand.Text()+"._COPYING_")
	if c.has("d") && !target.exists() {
		name = target.path
	}
	ctx, cancel := context.WithCancel(c.ctx)
	defer cancel()
	w, err := target.volume.create(ctx, name, c.createOptions(target, src))
	if err != nil {
		return renamed(err, name, target.path)
	}
	err = fill(w)
	if err != nil {
		cancel()
	} else if f, local := w.(localFile); local && target.exists() {
		err = f.Sync() // or a crash could leave neither file
	}
	closeErr := w.Close()
	err = cmp.Or(err, closeErr)
	if err == nil && name != target.path {
		err = c.putInPlace(name, target)
	}
	if err != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		defer cancel()
		_ = target.volume.Remove(ctx, name) // the first error says more
		return renamed(err, name, target.path)
	}
	if c.has("crc") {
		return crcfile.Write(native(target.path))
	}
	return nil
}

// renamed has an error name the target, and not its temporary file.
func renamed(err error, temporary, target string) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok && e.Path == temporary {
		e.Path = target
	}
	return err
}

func (c *copier) createOptions(target, src *item) hdfs.CreateOptions {
	o := hdfs.CreateOptions{Exclusive: true}
	if c.has("l") {
		o.Replication = 1
	}
	// A file that is to get another's permissions is private until then.
	if target.exists() && !target.dangling() || src != nil && strings.ContainsAny(c.preserve, "pa") {
		o.Perm = 0o600
	}
	return o
}

func (c *copier) putInPlace(name string, target *item) error {
	if !c.has("f") {
		return target.volume.Rename(c.ctx, name, target.path)
	}
	if target.exists() && !target.dangling() {
		if err := c.inheritAccess(name, target); err != nil {
			return err
		}
	}
	return target.volume.Replace(c.ctx, name, target.path)
}

// inheritAccess gives a new file the owner, group, permissions and ACL of the one that it is to replace, so that nobody
// gains access to it.
func (c *copier) inheritAccess(name string, old *item) error {
	v := old.volume
	now, err := v.stat(c.ctx, name)
	if err != nil {
		return err
	}
	if h, ok := v.(hdfsVolume); ok && (old.acl || now.acl) { // the new file's comes from its folder
		if err := copyACL(c.ctx, h, old, name); err != nil {
			return err
		}
	}
	mode := old.mode.Perm()
	if now.group != old.group && v.Chown(c.ctx, name, "", old.group) != nil {
		// People now move between the group and the others, so both get only what both had.
		shared := mode & (mode >> 3) & 0o007
		mode = mode&0o700 | shared<<3 | shared
	}
	// A disk without permissions, such as FAT, refuses this, and gives all of its files the same.
	if err := v.Chmod(c.ctx, name, mode); err != nil && now.mode != old.mode {
		return err
	}
	if now.owner != old.owner {
		_ = v.Chown(c.ctx, name, old.owner, "") // only a superuser may
	}
	return nil
}

func copyACL(ctx context.Context, v hdfsVolume, from *item, to string) error {
	if !from.acl {
		return v.RemoveACL(ctx, to)
	}
	entries, err := v.ACL(ctx, from.path)
	if err != nil {
		return err
	}
	return v.SetACL(ctx, to, entries)
}

// A localFile is an *os.File, or wraps one.
type localFile interface {
	Fd() uintptr
	Sync() error
}
