package hdfs

import (
	"context"
	"fmt"
	"io/fs"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

// Usage sums up a file, or a folder and all beneath it.
type Usage struct {
	Counts
	InSnapshots Counts // the part of Counts that only snapshots hold
	Quota       Quota
}

// Counts are amounts of names and bytes.
type Counts struct {
	Files, Folders int64
	Size           int64 // the files' lengths
	Space          int64 // with replicas and parity
}

// A Quota limits a folder. NoQuota stands for no limit.
type Quota struct {
	Names int64 // files and folders
	Space int64
}

// NoQuota is the absence of a limit.
const NoQuota = -1

// Usage sums up a file or folder.
func (c *Client) Usage(ctx context.Context, name string) (Usage, error) {
	var reply pb.SummaryReply
	err := c.do(ctx, "usage", name, "getContentSummary", &pb.PathRequest{Path: c.abs(name)}, &reply)
	s := reply.GetSummary()
	return Usage{
		Counts{s.GetFiles(), s.GetDirectories(), s.GetLength(), s.GetSpace()},
		Counts{s.GetSnapshotFiles(), s.GetSnapshotDirectories(), s.GetSnapshotLength(), s.GetSnapshotSpace()},
		Quota{s.GetNameQuota(), s.GetSpaceQuota()},
	}, err
}

// SetQuota sets both of a folder's limits. It takes a superuser.
func (c *Client) SetQuota(ctx context.Context, name string, q Quota) error {
	if q.Names == 0 { // The NameNode would take it, and refuse every new name.
		return pathError("setquota", name, fmt.Errorf("a quota of 0 names; for no limit, use NoQuota: %w", fs.ErrInvalid))
	}
	return c.do(ctx, "setquota", name, "setQuota", &pb.QuotaRequest{Path: c.abs(name), Names: &q.Names, Space: &q.Space},
		nil)
}

// Capacity is the disk space of all DataNodes, in bytes.
type Capacity struct{ Total, Used, Free int64 }

// Capacity returns the file system's disk space.
func (c *Client) Capacity(ctx context.Context) (Capacity, error) {
	var reply pb.CapacityReply
	err := c.call(ctx, "getFsStats", nil, &reply)
	return Capacity{reply.GetCapacity(), reply.GetUsed(), reply.GetRemaining()}, err
}
