package fsshell

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gomr-project/gomr/cmd/gomr/internal/volume"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/hdfs"
	"github.com/gomr-project/gomr/internal/base/settings"
)

func mkdir(sh *shell) error {
	return sh.forAll(sh.expand(), func(it *item) error {
		switch {
		case it.exists() && !it.isDir():
			return it.has(isNotDir)
		case it.exists() && sh.has("p"):
			return nil
		case it.exists():
			return it.has(exists)
		case it.volume == nil:
			return it.changeable()
		case !sh.has("p"):
			if _, err := it.volume.Stat(sh.ctx, path.Dir(it.path)); errors.Is(err, fs.ErrNotExist) {
				return pathError{fsys.Dir(it.uri), notFound}
			}
		}
		return it.volume.MkdirAll(sh.ctx, it.path, 0o777)
	})
}

func (sh *shell) makeEmpty(it *item) error {
	if !it.exists() {
		if err := sh.parentExists(it); err != nil {
			return err
		}
	}
	w, err := it.volume.Create(sh.ctx, it.path, hdfs.CreateOptions{})
	if err != nil {
		return err
	}
	return w.Close()
}

func touchz(sh *shell) error {
	return sh.forAll(sh.expand(), func(it *item) error {
		if it.isDir() {
			return it.has(isDir)
		} else if it.exists() && it.Size != 0 {
			return it.has("Not a zero-length file")
		}
		return sh.makeEmpty(it)
	})
}

func touch(sh *shell) error {
	when := time.Now()
	if sh.has("t") {
		var err error
		if when, err = time.ParseInLocation("20060102:150405", sh.flags["t"], time.Local); err != nil {
			return usageError("Unable to parse the specified timestamp " + sh.flags["t"] +
				". The expected format is yyyyMMdd:HHmmss")
		}
	}
	accessed, modified := when, when
	if sh.has("m") && !sh.has("a") {
		accessed = time.Time{}
	} else if sh.has("a") && !sh.has("m") {
		modified = time.Time{}
	}
	return sh.forAll(sh.expand(), func(it *item) error {
		if err := it.changeable(); err != nil {
			return err
		}
		if !it.exists() && sh.has("c") {
			return sh.parentExists(it)
		} else if !it.exists() {
			if err := sh.makeEmpty(it); err != nil || !sh.has("t") {
				return err
			}
		}
		return it.volume.Chtimes(sh.ctx, it.path, accessed, modified)
	})
}

func rm(sh *shell) error {
	var items []*item
	for _, arg := range sh.args {
		matches, err := sh.glob(arg)
		if err == nil {
			items = append(items, matches...)
		} else if !sh.has("f") || !errors.Is(err, pathError{arg, notFound}) {
			sh.report(err)
		}
	}
	return sh.forAll(items, func(it *item) error {
		switch {
		case !it.exists() && sh.has("f"):
			return nil
		case !it.exists():
			return it.has(notFound)
		case it.isDir() && !sh.has("r") && !sh.has("R"):
			return it.has(isDir)
		}
		return sh.remove(it)
	})
}

func (sh *shell) remove(it *item) error {
	if err := sh.movable(it); err != nil {
		return err
	}
	if !sh.has("skipTrash") {
		moved, err := it.volume.Trash(sh.ctx, it.path)
		if err != nil {
			//nolint:staticcheck // Hadoop's words
			return fmt.Errorf("Failed to move to trash: %s: %s. Consider using -skipTrash option",
				it.uri, message(err))
		} else if moved != "" {
			fmt.Fprintf(sh.Err, "Moved: '%s' to trash at: %s\n",
				printable(it.uri), printable(fsys.Join(it.volume.URI()+"/", moved)))
			return nil
		}
	}
	if sh.has("safely") {
		if ok, err := sh.confirmRemoval(it); !ok {
			return err
		}
	}
	if err := it.volume.RemoveAll(sh.ctx, it.path); err != nil {
		return err
	}
	sh.printf("Deleted %s\n", it.name)
	return nil
}

// movable refuses a ViewFs table's folders and mount points.
func (sh *shell) movable(it *item) error {
	if err := it.changeable(); err != nil || !strings.HasPrefix(it.uri, "viewfs:") {
		return err
	}
	parent, err := sh.locate(sh.names, fsys.Dir(it.uri))
	if err == nil && (parent.volume != it.volume || parent.path != path.Dir(it.path)) {
		return it.has("Is a mount point of the ViewFs table")
	}
	return err
}

func (sh *shell) confirmRemoval(it *item) (bool, error) {
	limit, err := settings.SafeDeleteLimit.Read(sh.conf)
	if err != nil || limit <= 0 {
		return err == nil, err
	}
	u, err := sh.usage(it)
	if err != nil || u.Files <= limit {
		return err == nil, err
	}
	fmt.Fprintf(sh.Err, "Proceed deleting %d files? (Y or N) ", u.Files)
	answer, _ := bufio.NewReader(sh.stdin()).ReadString('\n') // no answer is a no
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer == "y" || answer == "yes" {
		return true, nil
	}
	fmt.Fprintln(sh.Err, "Delete aborted at user request.")
	return false, nil
}

func rmdir(sh *shell) error {
	return sh.change(false, func(it *item) error {
		if !it.isDir() {
			return it.has(isNotDir)
		}
		for _, err := range sh.children(it) {
			if err != nil || sh.has("-ignore-fail-on-non-empty") {
				return err
			}
			return it.has("Directory is not empty")
		}
		if err := sh.movable(it); err != nil {
			return err
		}
		return it.volume.Remove(sh.ctx, it.path)
	})
}

func mv(sh *shell) error {
	dst, err := sh.remoteDestination()
	if err != nil {
		return err
	}
	return sh.eachSource(sh.expand(), dst, func(src, target *item) error {
		if !volume.Same(src.volume, target.volume) {
			return src.has("Does not match target filesystem")
		} else if target.exists() {
			return target.has(exists)
		} else if err := sh.movable(src); err != nil {
			return err
		}
		return src.volume.Rename(sh.ctx, src.path, target.path)
	})
}

func truncate(sh *shell) error {
	size, err := strconv.ParseInt(sh.shift(), 10, 64)
	if err != nil || size < 0 {
		return usageError("length must be a non-negative integer")
	}
	var misuse error
	err = sh.eachFile(func(it *item) error {
		if misuse == nil && it.Size < size {
			misuse = usageError(fmt.Sprintf("Cannot truncate to a larger file size. Current size: %d, truncate size: %d.",
				it.Size, size))
		}
		if misuse != nil {
			return nil
		}
		err := it.volume.Truncate(sh.ctx, it.path, size)
		if err == nil {
			sh.printf("Truncated %s to length: %d\n", it.name, size)
		}
		return err
	})
	return cmp.Or(misuse, err)
}

func setrep(sh *shell) error {
	copies, err := strconv.ParseInt(sh.shift(), 10, 16)
	if err != nil {
		return usageError("Illegal replication, a positive integer expected")
	} else if copies < 1 {
		return usageError("replication must be >= 1")
	}
	var changed []*item
	err = sh.each(sh.tree(true, func(it *item) error {
		if it.isDir() {
			return nil
		} else if it.Erasure != "" {
			sh.printf("Did not set replication for: %s, because it's an erasure coded file.\n", it.name)
			return nil
		}
		if v, ok := it.volume.(volume.HDFS); ok {
			if err := v.SetReplication(sh.ctx, it.path, int(copies)); err != nil {
				return err
			}
			changed = append(changed, it)
		}
		sh.printf("Replication %d set: %s\n", copies, it.name)
		return nil
	}))
	if !sh.has("w") {
		return err
	}
	return sh.forAll(changed, func(it *item) error {
		sh.printf("Waiting for %s ...", it.name)
		for {
			blocks, err := it.volume.(volume.HDFS).Blocks(sh.ctx, it.path)
			if err := cmp.Or(err, sh.out.Flush()); err != nil {
				return err
			}
			if !slices.ContainsFunc(blocks, func(b hdfs.Block) bool { return len(b.Hosts) != int(copies) }) {
				sh.printf(" done\n")
				return nil
			}
			sh.sleep(time.Second)
		}
	})
}
