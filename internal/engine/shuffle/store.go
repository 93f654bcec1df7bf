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
// service passes on unread, and its length. Hadoop keeps the uncompressed length
// in the middle one. We keep the size of the largest block in its low 32 bits, and
// above them a checksum of the row, so that a reader needs only its own rows.
//
// Reducers on the same node read these files; others fetch their segment over
// HTTP, from the NodeManager or from a worker that speaks the same protocol.
package shuffle

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/sorter"
)

const (
	dataName  = "file.out"
	indexName = "file.out.index"
	indexRow  = 24
)

// fileID names one file that an attempt wrote to an edge, uniquely in the cluster.
func fileID(job string, a plan.Attempt, edge, i int) string {
	return fmt.Sprintf("%s_%d-%d", a.ID(job), edge, i)
}

// blockMask keeps a segment's Block from the middle number of its row.
const blockMask = 1<<32 - 1

func appendRow(index []byte, part int, s sorter.Segment) []byte {
	var fields [32]byte
	for i, n := range [...]int64{int64(part), s.Offset, s.Block, s.Length} {
		binary.BigEndian.PutUint64(fields[8*i:], uint64(n))
	}
	sum := int64(crc32.ChecksumIEEE(fields[:]) >> 1) // the service wants no negative number
	for _, n := range [...]int64{s.Offset, sum<<32 | s.Block, s.Length} {
		index = binary.BigEndian.AppendUint64(index, uint64(n))
	}
	return index
}

// Publish moves an attempt's files of one edge into place, each within the local dir that holds it.
// The NodeManager reads them as a member of the group that they inherit.
func Publish(dirs []string, job string, a plan.Attempt, edge int, files []sorter.File) error {
	for i, f := range files {
		var index []byte
		for part, s := range f.Segments {
			index = appendRow(index, part, s)
		}
		index = binary.BigEndian.AppendUint64(index, uint64(crc32.ChecksumIEEE(index)))
		folder := filepath.Join(holder(dirs, f.Name), "output", fileID(job, a, edge, i))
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

func holder(dirs []string, name string) string {
	for _, dir := range dirs {
		if strings.HasPrefix(name, filepath.Clean(dir)+string(filepath.Separator)) {
			return dir
		}
	}
	return dirs[0]
}

// find looks some partitions of a published file up in this node's local dirs.
func find(dirs []string, id string, parts plan.Range) (sorter.File, error) {
	err := fs.ErrNotExist
	for _, dir := range dirs {
		folder := filepath.Join(dir, "output", id)
		var segments []sorter.Segment
		if segments, err = readIndex(filepath.Join(folder, indexName), parts); !errors.Is(err, fs.ErrNotExist) {
			return sorter.File{Name: filepath.Join(folder, dataName), Segments: segments}, err
		}
	}
	return sorter.File{}, err
}

func readIndex(name string, parts plan.Range) ([]sorter.Segment, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return readRows(f, parts)
}

func readRows(index *os.File, parts plan.Range) ([]sorter.Segment, error) {
	rows := make([]byte, parts.Len()*indexRow)
	if _, err := index.ReadAt(rows, int64(parts.Start)*indexRow); err != nil {
		return nil, fmt.Errorf("read partition %d in %s: %w", parts.Start, index.Name(), err)
	}
	var segments []sorter.Segment
	for row := range slices.Chunk(rows, indexRow) {
		field := func(i int) int64 { return int64(binary.BigEndian.Uint64(row[8*i:])) }
		s, part := sorter.Segment{Offset: field(0), Block: field(1) & blockMask, Length: field(2)}, parts.Start+len(segments)
		if !bytes.Equal(row, appendRow(nil, part, s)) {
			return nil, fmt.Errorf("partition %d in %s is corrupt", part, index.Name())
		}
		segments = append(segments, s)
	}
	return segments, nil
}
