package fakehadoop

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

// A NameNode holds a tree of files, all of which belong to [User] until they are
// given away. It has one DataNode, and checks no permissions or leases.
type NameNode struct {
	*Server
	data   *dataNode
	inodes map[string]*pb.FileStatus // by path; a file's Locations are its blocks
	lastID int64
}

// NewNameNode starts a NameNode, which lasts as long as the test.
func NewNameNode(t testing.TB) *NameNode {
	n := &NameNode{Server: newServer(t), data: newDataNode(t), inodes: map[string]*pb.FileStatus{}}
	n.add("/", pb.FileStatus_DIRECTORY, &pb.Permission{Bits: new(uint32(0o755))})
	s := n.Server
	handle(s, "getServerDefaults", func(*pb.Empty) (proto.Message, error) {
		return &pb.DefaultsReply{Defaults: new(pb.ServerDefaults)}, nil
	})
	handle(s, "renewLease", func(*pb.Empty) (proto.Message, error) { return nil, nil })
	handle(s, "getFileInfo", func(r *pb.PathRequest) (proto.Message, error) {
		return &pb.StatusReply{Status: n.inodes[r.GetPath()]}, nil
	})
	handle(s, "mkdirs", func(r *pb.MkdirRequest) (proto.Message, error) {
		return &pb.DoneReply{Done: true}, n.mkdirs(r.GetPath(), r.GetMasked(), r.GetCreateParent())
	})
	handle(s, "setPermission", func(r *pb.ChmodRequest) (proto.Message, error) {
		return n.change(r.GetPath(), func(f *pb.FileStatus) { f.Permission = r.GetPermission() })
	})
	handle(s, "setOwner", func(r *pb.ChownRequest) (proto.Message, error) {
		return n.change(r.GetPath(), func(f *pb.FileStatus) { f.Owner = r.GetOwner() })
	})
	handle(s, "setReplication", func(r *pb.ReplicationRequest) (proto.Message, error) {
		return n.change(r.GetPath(), func(f *pb.FileStatus) { f.Replication = r.GetReplication() })
	})
	handle(s, "complete", func(r *pb.CompleteRequest) (proto.Message, error) {
		return n.change(r.GetPath(), func(f *pb.FileStatus) { finishBlock(f, r.GetLast()) })
	})
	handle(s, "create", n.create)
	handle(s, "addBlock", n.addBlock)
	handle(s, "getBlockLocations", n.locate)
	handle(s, "getListing", n.list)
	handle(s, "rename2", n.rename)
	handle(s, "delete", n.remove)
	return n
}

func (n *NameNode) add(name string, kind pb.FileStatus_Type, mode *pb.Permission) *pb.FileStatus {
	n.lastID++
	f := &pb.FileStatus{Type: kind, Permission: mode, Owner: User, Id: uint64(n.lastID), Modified: time.Now().UnixMilli()}
	n.inodes[name] = f
	return f
}

func notFound(name string) error {
	return Exception("FileNotFoundException", "File does not exist: "+name)
}

func exists(name string) error {
	return Exception("FileAlreadyExistsException", name+" already exists")
}

func (n *NameNode) isDir(name string) bool {
	return n.inodes[name].GetType() == pb.FileStatus_DIRECTORY
}

// below returns the paths of a file or folder and of all that it holds, in order.
func (n *NameNode) below(name string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(n.inodes)), func(other string) bool {
		return other != name && !strings.HasPrefix(other, strings.TrimSuffix(name, "/")+"/")
	})
}

func (n *NameNode) change(name string, edit func(*pb.FileStatus)) (proto.Message, error) {
	if n.inodes[name] == nil {
		return nil, notFound(name)
	}
	edit(n.inodes[name])
	return &pb.DoneReply{Done: true}, nil
}

func (n *NameNode) mkdirs(name string, mode *pb.Permission, parents bool) error {
	switch {
	case n.isDir(name):
		return nil
	case n.inodes[name] != nil:
		return exists(name)
	}
	if err := n.makeParent(name, parents); err != nil {
		return err
	}
	n.add(name, pb.FileStatus_DIRECTORY, mode)
	return nil
}

func (n *NameNode) makeParent(name string, allowed bool) error {
	if !allowed && n.inodes[path.Dir(name)] == nil {
		return notFound(path.Dir(name))
	}
	return n.mkdirs(path.Dir(name), n.inodes["/"].GetPermission(), true)
}

func (n *NameNode) create(r *pb.CreateRequest) (proto.Message, error) {
	const overwrite = 2
	name := r.GetPath()
	if n.isDir(name) || n.inodes[name] != nil && r.GetFlags()&overwrite == 0 {
		return nil, exists(name)
	}
	if err := n.makeParent(name, r.GetCreateParent()); err != nil {
		return nil, err
	}
	f := n.add(name, pb.FileStatus_FILE, r.GetMasked())
	f.Replication, f.BlockSize = r.GetReplication(), r.GetBlockSize()
	f.Locations = &pb.LocatedBlocks{LastComplete: true}
	return &pb.StatusReply{Status: f}, nil
}

func (n *NameNode) addBlock(r *pb.AddBlockRequest) (proto.Message, error) {
	f := n.inodes[r.GetPath()]
	if f == nil {
		return nil, notFound(r.GetPath())
	}
	finishBlock(f, r.GetPrevious())
	n.lastID++
	return &pb.BlockReply{
		Block: n.data.locate(&pb.Block{Pool: "fake", Id: new(n.lastID), Generation: new(uint64(1))}),
	}, nil
}

// finishBlock adds a block to a file. Readers do not see one that is being written.
func finishBlock(f *pb.FileStatus, b *pb.Block) {
	if b != nil {
		f.Locations.Blocks = append(f.Locations.Blocks, &pb.LocatedBlock{Block: b, Offset: new(f.GetLength())})
		f.Length += b.GetLength()
		f.Locations.FileLength = f.GetLength()
	}
}

func (n *NameNode) locate(r *pb.LocationsRequest) (proto.Message, error) {
	f := n.inodes[r.GetPath()]
	if f.GetType() != pb.FileStatus_FILE {
		return nil, notFound(r.GetPath())
	}
	located := proto.CloneOf(f.GetLocations())
	for i, b := range located.GetBlocks() {
		located.Blocks[i] = n.data.locate(b.GetBlock())
		located.Blocks[i].Offset = b.Offset
	}
	return &pb.LocationsReply{Locations: located}, nil
}

func (n *NameNode) list(r *pb.ListRequest) (proto.Message, error) {
	dir := r.GetPath()
	if n.inodes[dir] == nil {
		return new(pb.ListReply), nil
	}
	page := new(pb.ListReply_Page)
	if !n.isDir(dir) {
		page.Entries = append(page.Entries, n.inodes[dir])
	}
	for _, name := range n.below(dir)[1:] {
		if path.Dir(name) == dir {
			entry := proto.CloneOf(n.inodes[name])
			entry.Name = []byte(path.Base(name))
			page.Entries = append(page.Entries, entry)
		}
	}
	return &pb.ListReply{Page: page}, nil
}

func (n *NameNode) rename(r *pb.RenameRequest) (proto.Message, error) {
	from, to := r.GetFrom(), r.GetTo()
	switch {
	case n.inodes[from] == nil:
		return nil, notFound(from)
	case !n.isDir(path.Dir(to)):
		return nil, notFound(path.Dir(to))
	case n.inodes[to] != nil && (!r.GetOverwrite() || len(n.below(to)) > 1):
		return nil, exists(to)
	}
	for _, name := range n.below(from) {
		n.inodes[to+name[len(from):]] = n.inodes[name]
		delete(n.inodes, name)
	}
	return nil, nil
}

func (n *NameNode) remove(r *pb.DeleteRequest) (proto.Message, error) {
	names := n.below(r.GetPath())
	if len(names) > 1 && !r.GetRecursive() {
		return nil, Exception("PathIsNotEmptyDirectoryException", r.GetPath()+" is non empty")
	}
	for _, name := range names {
		delete(n.inodes, name)
	}
	return &pb.DoneReply{Done: len(names) > 0}, nil
}
