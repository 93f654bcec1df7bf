package fsshell

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gomr-project/gomr/cmd/gomr/internal/volume"
)

const (
	defaultThreads = 16
	eraseLine      = "\r\x1b[K"
)

func newGroup(limit int) *errgroup.Group {
	group := new(errgroup.Group)
	group.SetLimit(limit)
	return group
}

// A copier walks the sources in one goroutine, and copies their files in many.
type copier struct {
	*shell
	preserve string // of t(imes), o(wner), p(ermissions) and a(CL)
	move     bool

	group   *errgroup.Group
	claimed map[string]bool // the targets so far, since two sources may have one name
	folders [][2]*item      // each source and its target, children first

	files, bytes atomic.Int64
	stopProgress func()
}

func (sh *shell) newCopier() (*copier, error) {
	c := &copier{shell: sh, claimed: map[string]bool{}, stopProgress: func() {}}
	if sh.has("p") {
		if c.preserve = strings.ToLower(cmp.Or(sh.flags["p"], "top")); strings.Trim(c.preserve, "topa") != "" {
			return nil,
				usageError("-p can keep times (t), owners (o), permissions (p) and ACLs (a), but not " + strings.Trim(c.preserve,
					"topa"))
		}
	}
	threads, err := strconv.Atoi(cmp.Or(sh.flags["t"], strconv.Itoa(defaultThreads)))
	if err != nil {
		return nil, usageError("-t needs a number")
	}
	c.group = newGroup(max(threads, 1))
	if sh.Terminal {
		ctx, cancel := context.WithCancel(sh.ctx)
		var wg sync.WaitGroup
		wg.Go(func() { c.showProgress(ctx) })
		c.stopProgress = func() { cancel(); wg.Wait() }
	}
	return c, nil
}

func (c *copier) showProgress(ctx context.Context) {
	start, ticker := time.Now(), time.NewTicker(250*time.Millisecond)
	defer ticker.Stop()
	for ctx.Err() == nil {
		var line string
		select {
		case <-ticker.C:
			megabytes := float64(c.bytes.Load()) / 1e6
			line = fmt.Sprintf("%d files, %.1f MB, %.1f MB/s", c.files.Load(), megabytes, megabytes/time.Since(start).Seconds())
		case <-ctx.Done():
		}
		c.mu.Lock()
		fmt.Fprint(c.Err, eraseLine, line)
		c.mu.Unlock()
	}
}

// finish waits for the files, and then sees to their folders.
func (c *copier) finish() {
	c.report(c.group.Wait())
	c.stopProgress()
	for _, f := range c.folders {
		src, target := f[0], f[1]
		if c.ctx.Err() == nil {
			c.report(c.settle(src, target))
		}
	}
}

// settle gives a finished copy its source's attributes, and for a move removes the source.
func (c *copier) settle(src, target *item) error {
	if err := c.keepAttributes(src, target); err != nil || !c.move {
		return err
	}
	return src.volume.Remove(c.ctx, src.path)
}

func (c *copier) copy(src, target *item) error {
	const raw = "/.reserved/raw/"
	if strings.HasPrefix(src.path+"/", raw) || strings.HasPrefix(target.path+"/", raw) {
		return src.has("Cannot copy under /.reserved/raw, which needs extended attributes")
	}
	if c.claimed[target.uri] { // let the first copy land, as it would have without threads
		c.report(c.group.Wait())
		if err := c.refresh(target); err != nil {
			return err
		}
	}
	c.claimed[target.uri] = true
	if src.isDir() {
		return c.copyFolder(src, target)
	}
	if src.Dangling() {
		return src.has("Is a link whose target is missing")
	}
	if (c.move || c.has("d")) && sameFile(src, target) {
		return pathError{src.name + "' to `" + target.name, "are identical"}
	}
	if err := c.checkTarget(target); err != nil { // here, so that such errors come in order
		return err
	}
	c.group.Go(func() error {
		err := c.read(src, func(r io.ReadSeeker) error {
			return c.store(target, src, func(w io.Writer) error { return c.pump(w, r, &c.bytes) })
		})
		if err == nil {
			err = c.settle(src, target)
		}
		c.report(err)
		return nil
	})
	return nil
}

func (c *copier) copyFolder(src, target *item) error {
	present := map[string]*volume.Info{} // one listing, in place of a look at each file
	switch {
	case c.move && (target.exists() || src.Linked):
		if src.Linked { // its files are not the link's to remove
			return src.has("Is a link to a directory")
		}
		return target.has(exists)
	case target.isDir():
		for child, err := range c.children(target) {
			if err != nil {
				return err
			}
			present[child.base()] = child.Info
		}
	case target.exists():
		return target.has(isNotDir)
	default:
		if err := target.volume.MkdirAll(c.ctx, target.path, 0o777); err != nil {
			return err
		}
	}
	src, err := c.forWalk(src)
	if err != nil {
		return err
	}
	for child, err := range c.children(src) {
		if err := cmp.Or(err, c.ctx.Err()); err != nil {
			return err
		}
		c.report(c.copy(child, target.child(child.base(), present[child.base()])))
	}
	c.folders = append(c.folders, [2]*item{src, target})
	return nil
}

func (c *copier) checkTarget(target *item) error {
	if target.isDir() || target.exists() && !c.has("f") {
		return target.has(exists)
	}
	return nil
}

func (c *copier) keepAttributes(src, target *item) error {
	if target.inBucket() { // it has none of them
		return nil
	}
	var errs []error
	keeps := func(letters string) bool { return strings.ContainsAny(c.preserve, letters) }
	if keeps("t") {
		errs = append(errs, target.volume.Chtimes(c.ctx, target.path, src.Accessed, src.Modified))
	}
	if keeps("pa") {
		errs = append(errs, target.volume.Chmod(c.ctx, target.path, src.Mode&(fs.ModePerm|fs.ModeSticky)))
	}
	if keeps("a") && src.ACL {
		to, err := target.onHDFS("ACLs")
		if err != nil {
			return err
		}
		entries, err := src.volume.(volume.HDFS).ACL(c.ctx, src.path)
		if err != nil {
			return err
		}
		errs = append(errs, to.SetACL(c.ctx, target.path, entries))
	}
	if keeps("o") && src.Owner != "" {
		errs = append(errs, target.volume.Chown(c.ctx, target.path, src.Owner, src.Group))
	}
	return cmp.Or(errs...)
}

var buffers = sync.Pool{New: func() any { return new([1 << 20]byte) }}

// pump is io.Copy with a large buffer, which stops when the command is interrupted.
func (sh *shell) pump(w io.Writer, r io.Reader, copied *atomic.Int64) error {
	buf := buffers.Get().(*[1 << 20]byte)
	defer buffers.Put(buf)
	for sh.ctx.Err() == nil {
		n, err := r.Read(buf[:])
		if _, err := w.Write(buf[:n]); err != nil {
			return err
		}
		if copied != nil {
			copied.Add(int64(n))
		}
		if err == io.EOF { //nolint:errorlint // only the true end
			return nil
		} else if err != nil {
			return err
		}
	}
	return sh.ctx.Err()
}
