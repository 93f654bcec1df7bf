package hdfs

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gomr-project/gomr/hdfs/internal/erasure"
	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

// A FileInfo describes a file or folder. It implements [fs.FileInfo].
type FileInfo struct {
	path   string
	status *pb.FileStatus
}

// Path returns the absolute path.
func (i *FileInfo) Path() string { return i.path }

// Name returns the path's last element.
func (i *FileInfo) Name() string { return path.Base(i.path) }

// Size returns a file's length. While it is being written, that may leave out the last block.
func (i *FileInfo) Size() int64 { return i.status.GetLength() }

// IsDir reports whether this is a folder.
func (i *FileInfo) IsDir() bool { return i.status.GetType() == pb.FileStatus_DIRECTORY }

// ModTime returns when the contents last changed, to the millisecond.
func (i *FileInfo) ModTime() time.Time { return time.UnixMilli(i.status.GetModified()) }

// AccessTime returns when a file was last read, by default to the hour.
func (i *FileInfo) AccessTime() time.Time { return time.UnixMilli(i.status.GetAccessed()) }

// ID returns the number that the file keeps when it is renamed or appended to, and that no other file ever has.
func (i *FileInfo) ID() uint64 { return i.status.GetId() }

// Sys returns i.
func (i *FileInfo) Sys() any { return i }

// Owner returns the name of the owning user.
func (i *FileInfo) Owner() string { return i.status.GetOwner() }

// Group returns the name of the owning group.
func (i *FileInfo) Group() string { return i.status.GetGroup() }

// Replication returns how many copies a file should have.
func (i *FileInfo) Replication() int { return int(i.status.GetReplication()) }

// BlockSize returns the size of a file's full blocks.
func (i *FileInfo) BlockSize() int64 { return i.status.GetBlockSize() }

// ErasurePolicy returns the name of the erasure coding policy in force, or "".
func (i *FileInfo) ErasurePolicy() string { return erasure.Name(i.status.GetErasure()) }

// Hadoop 2 has no flags, and keeps these two above the permissions.
const (
	flagACL, oldFlagACL             = 1, 1 << 12
	flagEncrypted, oldFlagEncrypted = 2, 1 << 13
	stickyBit                       = 1 << 9
)

// HasACL reports whether there is more to the permissions than Mode.
func (i *FileInfo) HasACL() bool {
	return i.status.GetFlags()&flagACL != 0 || i.status.GetPermission().GetBits()&oldFlagACL != 0
}

// Encrypted reports whether this is in an encryption zone.
func (i *FileInfo) Encrypted() bool {
	return i.status.GetFlags()&flagEncrypted != 0 || i.status.GetPermission().GetBits()&oldFlagEncrypted != 0
}

// Mode returns the type, the permissions and the sticky bit.
func (i *FileInfo) Mode() fs.FileMode {
	bits := i.status.GetPermission().GetBits()
	mode := fs.FileMode(bits) & fs.ModePerm
	if bits&stickyBit != 0 {
		mode |= fs.ModeSticky
	}
	if i.IsDir() {
		mode |= fs.ModeDir
	} else if i.status.GetType() == pb.FileStatus_SYMLINK {
		mode |= fs.ModeSymlink
	}
	return mode
}

func permission(mode fs.FileMode) *pb.Permission {
	bits := uint32(mode.Perm())
	if mode&(fs.ModeSticky|stickyBit) != 0 { // 0o1777 means what it says
		bits |= stickyBit
	}
	return &pb.Permission{Bits: &bits}
}

// Blocks returns where a file's data is, if i came from [Client.ListBlocks].
func (i *FileInfo) Blocks() []Block { return blocksOf(i.status.GetLocations().GetBlocks()) }

// A Block is a range of a file and where it is stored. In an erasure-coded file
// it is a block group, of which each host has a part.
type Block struct {
	Offset, Length int64
	Hosts          []string // nearest first
	Racks          []string // of each host
}

func blocksOf(located []*pb.LocatedBlock) []Block {
	var blocks []Block
	for _, l := range located {
		b := Block{Offset: l.GetOffset(), Length: l.GetBlock().GetLength()}
		for _, node := range l.GetNodes() {
			b.Hosts, b.Racks = append(b.Hosts, node.GetId().GetHost()), append(b.Racks, node.GetRack())
		}
		blocks = append(blocks, b)
	}
	return blocks
}

// Blocks returns where a file's data is.
func (c *Client) Blocks(ctx context.Context, name string) ([]Block, error) {
	located, err := c.locate(ctx, name, 0, wholeFile)
	return blocksOf(located.GetBlocks()), pathError("locate", name, err)
}

// Stat describes a file or folder.
func (c *Client) Stat(ctx context.Context, name string) (*FileInfo, error) {
	var reply pb.StatusReply
	err := c.do(ctx, "stat", name, "getFileInfo", &pb.PathRequest{Path: c.abs(name)}, &reply)
	if err == nil && reply.GetStatus() == nil {
		err = fs.ErrNotExist
	}
	if err != nil {
		return nil, pathError("stat", name, belowFile(err))
	}
	return &FileInfo{c.abs(name), reply.GetStatus()}, nil
}

// List yields a folder's entries, or a file by itself. It fetches a page at a
// time, so a folder of any size takes little memory. An error ends it. The order
// is the NameNode's: by name, with bytes above 127 before the others.
func (c *Client) List(ctx context.Context, name string) iter.Seq2[*FileInfo, error] {
	return c.list(ctx, name, false)
}

// ListBlocks is like List, and also fetches each file's [FileInfo.Blocks].
func (c *Client) ListBlocks(ctx context.Context, name string) iter.Seq2[*FileInfo, error] {
	return c.list(ctx, name, true)
}

func (c *Client) list(ctx context.Context, name string, locations bool) iter.Seq2[*FileInfo, error] {
	return func(yield func(*FileInfo, error) bool) {
		req := &pb.ListRequest{Path: c.abs(name), After: []byte{}, Locations: &locations}
		for {
			var reply pb.ListReply
			err := c.do(ctx, "list", name, "getListing", req, &reply)
			if err == nil && reply.GetPage() == nil {
				err = fs.ErrNotExist
			}
			if err != nil {
				yield(nil, pathError("list", name, belowFile(err)))
				return
			}
			entries := reply.GetPage().GetEntries()
			for _, e := range entries {
				if !yield(&FileInfo{path.Join(req.GetPath(), string(e.GetName())), e}, nil) {
					return
				}
			}
			if reply.GetPage().GetRemaining() == 0 || len(entries) == 0 {
				return
			}
			req.After = entries[len(entries)-1].GetName()
		}
	}
}

// ReadDir returns a folder's entries in name order.
func (c *Client) ReadDir(ctx context.Context, name string) ([]*FileInfo, error) {
	var entries []*FileInfo
	for info, err := range c.List(ctx, name) {
		if err != nil {
			return nil, err
		}
		if info.path == c.abs(name) {
			return nil, pathError("list", name, syscall.ENOTDIR)
		}
		entries = append(entries, info)
	}
	slices.SortFunc(entries, func(a, b *FileInfo) int { return strings.Compare(a.path, b.path) })
	return entries, nil
}

// Walk calls fn for root and all beneath it, as [fs.WalkDir] does, with one
// call to the NameNode for each page of each folder. The paths are absolute,
// and come in the order of List.
func (c *Client) Walk(ctx context.Context, root string, fn func(path string, info *FileInfo, err error) error) error {
	var walk func(*FileInfo) error
	walk = func(info *FileInfo) error {
		err := fn(info.path, info, nil)
		if !info.IsDir() {
			return err
		}
		if err == nil {
			for child, listErr := range c.List(ctx, info.path) {
				if listErr != nil {
					err = fn(info.path, info, listErr)
				} else if err = walk(child); err != nil {
					break
				}
			}
		}
		if errors.Is(err, fs.SkipDir) {
			return nil
		}
		return err
	}
	info, err := c.Stat(ctx, root)
	if err != nil {
		if checkName(root) == nil {
			root = c.abs(root)
		}
		err = fn(root, nil, err)
	} else {
		err = walk(info)
	}
	if errors.Is(err, fs.SkipDir) || errors.Is(err, fs.SkipAll) {
		return nil
	}
	return err
}
