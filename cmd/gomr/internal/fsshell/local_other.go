//go:build !linux && !darwin

package fsshell

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/gomr-project/gomr/hdfs"
)

func addSystemInfo(*info, string) {}

func (localVolume) Chown(context.Context, string, string, string) error { return errors.ErrUnsupported }

func (localVolume) Access(_ context.Context, name string, mode fs.FileMode) error {
	fi, err := os.Stat(native(name))
	if err == nil && fi.Mode()>>6&mode != mode {
		return fs.ErrPermission
	}
	return err
}

func (localVolume) Capacity(context.Context) (hdfs.Capacity, error) {
	return hdfs.Capacity{}, errors.ErrUnsupported
}
