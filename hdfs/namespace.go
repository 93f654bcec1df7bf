package hdfs

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
	"github.com/gomr-project/gomr/internal/hadoop/rpc"
)

// belowFile corrects the error for a path that leads through a file, which the NameNode reports as a denial.
func belowFile(err error) error {
	if rpc.Threw(err, "AccessControlException") && strings.Contains(err.Error(), "(is not a directory)") {
		return notDirError{}
	}
	return err
}

type notDirError struct{}

func (notDirError) Error() string   { return syscall.ENOTDIR.Error() }
func (notDirError) Unwrap() []error { return []error{syscall.ENOTDIR, fs.ErrNotExist} }

// Mkdir makes a folder, with perm less fs.permissions.umask-mode. It fails if the folder exists.
func (c *Client) Mkdir(ctx context.Context, name string, perm fs.FileMode) error {
	if _, err := c.Stat(ctx, name); err == nil { // the NameNode would not say
		return pathError("mkdir", name, fs.ErrExist)
	}
	return c.mkdir(ctx, name, perm, false)
}

// MkdirAll is like Mkdir, but makes missing parents and accepts a folder that exists.
func (c *Client) MkdirAll(ctx context.Context, name string, perm fs.FileMode) error {
	return c.mkdir(ctx, name, perm, true)
}

func (c *Client) mkdir(ctx context.Context, name string, perm fs.FileMode, parents bool) error {
	req := &pb.MkdirRequest{
		Path:         c.abs(name),
		Masked:       permission(perm &^ c.umask),
		Unmasked:     permission(perm),
		CreateParent: &parents,
	}
	return c.do(ctx, "mkdir", name, "mkdirs", req, nil)
}

// Remove removes a file or an empty folder, bypassing the trash.
func (c *Client) Remove(ctx context.Context, name string) error {
	removed, err := c.remove(ctx, name, false)
	if err == nil && !removed {
		return pathError("remove", name, fs.ErrNotExist)
	}
	return err
}

// RemoveAll removes a file or a whole folder, bypassing the trash. A missing one is no error.
func (c *Client) RemoveAll(ctx context.Context, name string) error {
	if _, err := c.remove(ctx, name, true); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (c *Client) remove(ctx context.Context, name string, recursive bool) (bool, error) {
	if c.abs(name) == "/" {
		return false, pathError("remove", name, fs.ErrInvalid)
	}
	var reply pb.DoneReply
	err := c.do(ctx, "remove", name, "delete", &pb.DeleteRequest{Path: c.abs(name), Recursive: &recursive}, &reply)
	return reply.GetDone(), err
}

// Concat moves the blocks of the sources to the end of name, in order, and removes the
// sources. All must be in one folder, none empty, and none in an encryption zone.
func (c *Client) Concat(ctx context.Context, name string, sources ...string) error {
	request := &pb.ConcatRequest{Target: c.abs(name)}
	for _, source := range sources {
		request.Sources = append(request.Sources, c.abs(source))
	}
	return c.do(ctx, "concat", name, "concat", request, nil)
}

// Rename moves a file or folder in one step. It fails if to exists, or if its parent does not.
func (c *Client) Rename(ctx context.Context, from, to string) error {
	return c.rename(ctx, from, to, &pb.RenameRequest{Overwrite: new(false)})
}

// Replace is like Rename, but a file replaces a file, and a folder an empty folder, as with [os.Rename].
func (c *Client) Replace(ctx context.Context, from, to string) error {
	return c.rename(ctx, from, to, &pb.RenameRequest{Overwrite: new(true)})
}

func (c *Client) rename(ctx context.Context, from, to string, req *pb.RenameRequest) error {
	req.From, req.To = c.abs(from), c.abs(to)
	err := cmp.Or(checkName(from), checkName(to))
	if err == nil {
		err = c.call(ctx, "rename2", req, nil)
	}
	if err != nil {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
	return nil
}

// Truncate shortens a file, and waits until its last block has been cut.
func (c *Client) Truncate(ctx context.Context, name string, size int64) error {
	var reply pb.DoneReply
	err := c.do(ctx, "truncate", name, "truncate", &pb.TruncateRequest{
		Path:   c.abs(name),
		Length: &size,
		Client: c.dataNodes.Client,
	}, &reply)
	if err != nil || reply.GetDone() {
		return err
	}
	return pathError("truncate", name, c.awaitClosed(ctx, c.abs(name)))
}

// Chmod sets the permissions and the sticky bit.
func (c *Client) Chmod(ctx context.Context, name string, mode fs.FileMode) error {
	return c.do(ctx, "chmod", name, "setPermission", &pb.ChmodRequest{Path: c.abs(name), Permission: permission(mode)},
		nil)
}

// Chown sets the owner and the group. An empty one stays as it is.
func (c *Client) Chown(ctx context.Context, name, owner, group string) error {
	return c.do(ctx, "chown", name, "setOwner", &pb.ChownRequest{Path: c.abs(name), Owner: owner, Group: group}, nil)
}

// Chtimes sets the times of access and modification. A zero one stays as it is.
func (c *Client) Chtimes(ctx context.Context, name string, accessed, modified time.Time) error {
	millis := func(t time.Time) *int64 {
		if t.IsZero() {
			return new(int64(-1))
		}
		return new(t.UnixMilli())
	}
	return c.do(ctx, "chtimes", name, "setTimes", &pb.TimesRequest{
		Path:     c.abs(name),
		Accessed: millis(accessed),
		Modified: millis(modified),
	}, nil)
}

// SetReplication sets how many copies a file should have. HDFS makes or drops them later.
func (c *Client) SetReplication(ctx context.Context, name string, copies int) error {
	if copies < 1 || copies > maxReplication {
		return pathError("setrep", name, fs.ErrInvalid)
	}
	var reply pb.DoneReply
	err := c.do(ctx, "setrep", name, "setReplication",
		&pb.ReplicationRequest{Path: c.abs(name), Replication: new(uint32(copies))}, &reply)
	if err != nil || reply.GetDone() {
		return err
	}
	if _, err = c.Stat(ctx, name); err == nil {
		err = errors.New("not a replicated file")
	}
	return pathError("setrep", name, err)
}

// Access checks that the user may read (4), write (2) or enter (1) a file or folder.
func (c *Client) Access(ctx context.Context, name string, mode fs.FileMode) error {
	return c.do(ctx, "access", name, "checkAccess", &pb.AccessRequest{Path: c.abs(name), Mode: new(int32(mode & 7))}, nil)
}
