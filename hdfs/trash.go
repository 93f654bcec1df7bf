package hdfs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gomr-project/gomr/internal/base/paths"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

// Trash moves a file or folder to the user's trash, as "hadoop fs -rm" does, and
// returns its new path. If the cluster keeps no trash (fs.trash.interval), or
// name is in the trash already, it does nothing and returns "".
func (c *Client) Trash(ctx context.Context, name string) (string, error) {
	root, err := c.trashRoot(ctx, name)
	from := c.abs(name)
	if err != nil || root == "" || paths.Within(from, root) {
		return "", pathError("trash", name, err)
	}
	if paths.Within(root, from) {
		return "", pathError("trash", name, fmt.Errorf("it contains the trash, %s", root))
	}

	// A name that is taken, by an earlier deletion, gains the time.
	stamp := func() string { return strconv.FormatInt(time.Now().UnixMilli(), 10) }
	dir := path.Join(root, "Current")
	if err := c.MkdirAll(ctx, path.Join(dir, path.Dir(from)), 0o700); err == nil {
		dir = path.Join(dir, path.Dir(from))
	} else if !errors.Is(err, fs.ErrExist) && !errors.Is(err, syscall.ENOTDIR) {
		return "", err
	} else {
		for elem := range strings.SplitSeq(path.Dir(from), "/") {
			if info, err := c.Stat(ctx, path.Join(dir, elem)); err == nil && !info.IsDir() {
				elem += stamp()
			}
			dir = path.Join(dir, elem)
		}
		if err := c.MkdirAll(ctx, dir, 0o700); err != nil {
			return "", err
		}
	}
	for to := path.Join(dir, path.Base(from)); ; to = path.Join(dir, path.Base(from)+stamp()) {
		if _, err := c.Stat(ctx, to); err == nil {
			continue
		}
		switch err := c.rename(ctx, from, to, &pb.RenameRequest{Overwrite: new(false), ToTrash: true}); {
		case err == nil:
			return to, nil
		case !errors.Is(err, fs.ErrExist):
			return "", err
		}
	}
}

// trashRoot returns the trash that would take name, or "" if there is none.
func (c *Client) trashRoot(ctx context.Context, name string) (string, error) {
	info, err := c.Stat(ctx, name)
	if err != nil {
		return "", err
	}
	d, err := c.serverDefaults(ctx)
	if err != nil {
		return "", err
	}
	if interval, err := settings.TrashInterval.Read(c.conf); err != nil || interval <= 0 && d.GetTrashInterval() == 0 {
		return "", err
	}
	if info.Encrypted() { // nothing can be moved out of a zone
		var reply pb.ZoneReply
		if err := c.call(ctx, "getEZForPath", &pb.PathRequest{Path: path.Dir(info.path)}, &reply); err != nil {
			return "", err
		}
		if zone := reply.GetZone(); zone != nil {
			return path.Join(zone.GetPath(), ".Trash", c.id.User), nil
		}
	}
	return path.Join(c.home, ".Trash"), nil
}
