// Package shuffle moves map output to reducers.
//
// A map leaves each of its sorted files where a NodeManager's stock
// mapreduce_shuffle service looks for it:
//
//	<local dir>/output/<id>/file.out
//	<local dir>/output/<id>/file.out.index
//
// The index is three big-endian int64s for each partition, and then their
// CRC-32 as one more. The three are the segment's offset, a number that the
// service passes on unread, and its length. Hadoop keeps the uncompressed
// length in the middle one; we keep the size of the largest block.
//
// Reducers on the same node read these files; others fetch their segment over
// HTTP, from the NodeManager or from a worker that speaks the same protocol.
package shuffle

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/sorter"
)

const (
	dataName  = "file.out"
	indexName = "file.out.index"
	indexRow  = 24
)

// fileID names one file of a map attempt, uniquely in the cluster.
func fileID(job string, a plan.Attempt, i int) string { return fmt.Sprintf("%s_%d", a.ID(job), i) }

// Publish moves an attempt's files into place, within one local dir. The
// NodeManager reads them as a member of the group that they inherit.
func Publish(dir, job string, a plan.Attempt, files []sorter.File) error {
	for i, f := range files {
		var index []byte
		for _, s := range f.Segments {
			for _, n := range [...]int64{s.Offset, s.Block, s.Length} {
				index = binary.BigEndian.AppendUint64(index, uint64(n))
			}
		}
		index = binary.BigEndian.AppendUint64(index, uint64(crc32.ChecksumIEEE(index)))
		folder := filepath.Join(dir, "output", fileID(job, a, i))
		if err := os.MkdirAll(folder, 0o750); err != nil {
			return err
		}
		if err := errors.Join(
			os.Chmod(f.Name, 0o640),
			os.Rename(f.Name, filepath.Join(folder, dataName)),
			os.WriteFile(filepath.Join(folder, indexName), index, 0o640),
		); err != nil {
			return err
		}
	}
	return nil
}

// Remove removes what was published in dir, as far as it can. It uses every
// core: freeing a gigabyte of cached pages takes one a quarter of a second.
func Remove(dir string) {
	folders, _ := os.ReadDir(filepath.Join(dir, "output"))
	var g errgroup.Group
	g.SetLimit(runtime.GOMAXPROCS(0))
	for _, f := range folders {
		g.Go(func() error { return os.RemoveAll(filepath.Join(dir, "output", f.Name())) })
	}
	_ = g.Wait()
}

// find looks a published file's segment up in this node's local dirs.
func find(dirs []string, id string, part int) (name string, s sorter.Segment, err error) {
	for _, dir := range dirs {
		folder := filepath.Join(dir, "output", id)
		var index []byte
		if index, err = os.ReadFile(filepath.Join(folder, indexName)); errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			break
		}
		rows := len(index) - 8
		if part < 0 || part >= rows/indexRow ||
			binary.BigEndian.Uint64(index[rows:]) != uint64(crc32.ChecksumIEEE(index[:rows])) {
			return "", s, fmt.Errorf("the index in %s is corrupt, or lacks partition %d", folder, part)
		}
		field := func(i int) int64 { return int64(binary.BigEndian.Uint64(index[part*indexRow+8*i:])) }
		return filepath.Join(folder, dataName), sorter.Segment{Offset: field(0), Block: field(1), Length: field(2)}, nil
	}
	return "", s, err
}
