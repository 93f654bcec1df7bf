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

	"github.com/gomr-project/gomr/cmd/gomr/internal/volume"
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
		w, err := target.volume.Create(c.ctx, target.path, hdfs.CreateOptions{})
		if err != nil {
			return err
		}
		err = fill(w)
		return cmp.Or(err, w.Close())
	}
	if target.inBucket() {
		return c.storeObject(target, fill)
	}
	name := path.Join(path.Dir(target.path), "."+rand.Text()+"._COPYING_")
	if c.has("d") && !target.exists() {
		name = target.path
	}
	ctx, cancel := context.WithCancel(c.ctx)
	defer cancel()
	w, err := target.volume.Create(ctx, name, c.createOptions(target, src))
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
		return crcfile.Write(volume.Native(target.path))
	}
	return nil
}

// storeObject needs no other name, since an object appears whole or not at all.
func (c *copier) storeObject(target *item, fill func(io.Writer) error) error {
	ctx, cancel := context.WithCancel(c.ctx)
	defer cancel()
	w, err := target.volume.Create(ctx, target.path, hdfs.CreateOptions{Exclusive: !c.has("f")})
	if err != nil {
		return err
	}
	if err = fill(w); err != nil {
		cancel()
	}
	closeErr := w.Close()
	return cmp.Or(err, closeErr)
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
	if target.exists() && !target.Dangling() || src != nil && strings.ContainsAny(c.preserve, "pa") {
		o.Perm = 0o600
	}
	return o
}

func (c *copier) putInPlace(name string, target *item) error {
	if !c.has("f") {
		return target.volume.Rename(c.ctx, name, target.path)
	}
	if target.exists() && !target.Dangling() {
		if err := volume.InheritAccess(c.ctx, target.volume, name, target.path, target.Info); err != nil {
			return err
		}
	}
	return target.volume.Replace(c.ctx, name, target.path)
}

// A localFile is an *os.File, or wraps one.
type localFile interface {
	Fd() uintptr
	Sync() error
}
