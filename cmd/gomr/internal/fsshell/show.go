package fsshell

import (
	"cmp"
	"errors"
	"io"
	"strconv"
	"time"

	"github.com/gomr-project/gomr/cmd/gomr/internal/volume"
	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/hdfs"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/files/dump"
)

const glimpse = 1024 // what -head and -tail show

func (sh *shell) applyIgnoreCRC() {
	if sh.has("ignoreCrc") {
		settings.VerifyChecksums.Set(sh.conf, false)
	}
}

// read calls f with an item's contents.
func (sh *shell) read(it *item, f func(io.ReadSeeker) error) error {
	r, err := it.volume.Open(sh.ctx, it.path)
	if err != nil {
		return err
	}
	defer r.Close()
	return f(r)
}

// send copies an item's contents to w.
func (sh *shell) send(w io.Writer, it *item) error {
	return sh.read(it, func(r io.ReadSeeker) error { return sh.pump(w, r, nil) })
}

func cat(sh *shell) error {
	sh.applyIgnoreCRC()
	return sh.eachFile(func(it *item) error { return sh.send(sh.out, it) })
}

func text(sh *shell) error {
	sh.applyIgnoreCRC()
	// This hides the buffer's ReadFrom, which would keep one file's error and fail every later write with it.
	out := struct{ io.Writer }{sh.out}
	return sh.eachFile(func(it *item) error {
		err := dump.Text(sh.ctx, out, sh.names, it.uri)
		if errors.Is(err, codec.ErrPadding) { // Hadoop's -text accepts that, though its jobs do not
			return nil
		}
		return err
	})
}

// onlyFile returns the file that the one argument names. It is no pattern.
func (sh *shell) onlyFile() (*item, error) {
	it, err := sh.item(sh.names, sh.args[0])
	switch {
	case err != nil:
		return nil, err
	case !it.exists():
		return nil, it.has(notFound)
	case it.isDir():
		return nil, it.has(isDir)
	}
	return it, nil
}

func head(sh *shell) error {
	it, err := sh.onlyFile()
	if err != nil {
		return err
	}
	return sh.read(it, func(r io.ReadSeeker) error { return sh.pump(sh.out, io.LimitReader(r, glimpse), nil) })
}

func tail(sh *shell) error {
	interval, err := strconv.Atoi(cmp.Or(sh.flags["s"], "5000"))
	if err != nil || interval <= 0 {
		return usageError("-s needs a number of milliseconds")
	}
	it, err := sh.onlyFile()
	if err != nil {
		return err
	}
	for offset := int64(-1); ; {
		err := sh.read(it, func(r io.ReadSeeker) error {
			size, err := r.Seek(0, io.SeekEnd)
			if err != nil {
				return err
			}
			if offset < 0 {
				offset = max(size-glimpse, 0)
			}
			start, err := r.Seek(min(offset, size), io.SeekStart)
			offset = size
			return cmp.Or(err, sh.pump(sh.out, io.LimitReader(r, size-start), nil), sh.out.Flush())
		})
		if err != nil || !sh.has("f") || !sh.sleep(time.Duration(interval)*time.Millisecond) {
			return err
		}
	}
}

// sleep reports whether it slept without interruption.
func (sh *shell) sleep(d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-sh.ctx.Done():
		return false
	}
}

func checksum(sh *shell) error {
	return sh.eachFile(func(it *item) error {
		var sum hdfs.Checksum
		if v, ok := it.volume.(volume.HDFS); ok {
			var err error
			if sum, err = v.Checksum(sh.ctx, it.path); err != nil {
				return err
			}
		}
		if sum.Sum == nil {
			sh.printf("%s\tNONE", it.name)
		} else {
			sh.printf("%s\t%s\t%x", it.name, sum.Algorithm, sum.Sum)
		}
		if sh.has("v") {
			sh.printf("\tBlockSize=%d", it.BlockSize)
		}
		sh.printf("\n")
		return nil
	})
}
