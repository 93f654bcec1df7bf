//go:build !linux && !darwin

package volume

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/gomr-project/gomr/hdfs"
)

func addSystemInfo(*Info, string) {}

func (Local) Chown(context.Context, string, string, string) error { return errors.ErrUnsupported }

func (Local) Access(_ context.Context, name string, mode fs.FileMode) error {
	fi, err := os.Stat(Native(name))
	if err == nil && fi.Mode()>>6&mode != mode {
		return fs.ErrPermission
	}
	return err
}

func (Local) Capacity(context.Context) (hdfs.Capacity, error) {
	return hdfs.Capacity{}, errors.ErrUnsupported
}
