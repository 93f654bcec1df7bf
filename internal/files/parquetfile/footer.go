// Package parquetfile turns a Parquet file into vectors, and vectors into one.
//
//	file    "PAR1", chunk..., footer, the footer's length, "PAR1"
//	chunk   (header, page)...
//	page    repetition levels, definition levels, values
//
// A row group has a chunk for each leaf column, which may begin with a page that is
// its dictionary. Footers and headers are Thrift. No length or count in a file is
// trusted before the bytes that it stands for have been seen.
package parquetfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/gomr-project/gomr/internal/base/chunked"
	"github.com/gomr-project/gomr/internal/files/ranges"
	"github.com/gomr-project/gomr/internal/files/row"
)

const magic = "PAR1"

const (
	maxFooter = 256 << 20
	maxDepth  = 255 // of a schema, and of Thrift's structures
)

var errEncrypted = errors.New("encrypted Parquet files are not supported")

// A File is a Parquet file whose footer has been read.
type File struct {
	data   io.ReaderAt
	size   int64
	groups []group // but for empty ones, whose offsets mean nothing
	root   *node
}

// Open reads the footer of a file.
func Open(data io.ReaderAt, size int64) (*File, error) {
	head := make([]byte, min(size, 16))
	if err := ranges.ReadFull(data, head, 0); err != nil {
		return nil, err
	}
	switch {
	case strings.HasPrefix(string(head), "PARE"):
		return nil, errEncrypted
	case !strings.HasPrefix(string(head), magic):
		return nil, errors.New("not a Parquet file: " + chunked.Describe(string(head)))
	}
	f := &File{data: data, size: size}
	footer, err := f.readFooter()
	switch {
	case err != nil:
		return nil, fmt.Errorf("the Parquet footer that ends at byte %d is damaged or cut off: %w", size, err)
	case footer.Encryption != nil:
		return nil, errEncrypted
	}
	return f, f.noteCalendar(footer)
}

// Root implements [row.File].
func (f *File) Root() row.Field { return f.root.Field }

func (f *File) readFooter() (*footer, error) {
	var tail [8]byte
	if err := ranges.ReadFull(f.data, tail[:], max(f.size-8, 0)); err != nil {
		return nil, err
	}
	length := int64(binary.LittleEndian.Uint32(tail[:]))
	switch {
	case string(tail[4:]) != magic:
		return nil, errors.New("the file does not end in " + magic)
	case length > min(f.size-12, maxFooter):
		return nil, fmt.Errorf("it claims %d bytes, and the limit is the file's size or %d MiB", length, maxFooter>>20)
	}
	data := make([]byte, length)
	if err := ranges.ReadFull(f.data, data, f.size-8-length); err != nil {
		return nil, err
	}
	footer := new(footer)
	_, err := unmarshal(data, footer)
	if err != nil || footer.Encryption != nil {
		return footer, err
	}
	if f.root, err = parseSchema(footer.Schema); err != nil {
		return nil, err
	}
	f.groups = slices.DeleteFunc(footer.Groups, func(g group) bool { return g.Rows == 0 })
	return footer, f.checkGroups(footer.Rows)
}

func (f *File) checkGroups(claimed int64) error {
	leaves := f.root.leaves(nil)
	var rows int64
	for i, g := range f.groups {
		rows += g.Rows
		if g.Rows < 0 || len(g.Chunks) == 0 || len(g.Chunks) != len(leaves) {
			return fmt.Errorf("row group %d has %d rows in %d of %d columns", i, g.Rows, len(g.Chunks), len(leaves))
		}
		for j, c := range g.Chunks {
			start, length := c.Meta.start(), c.Meta.StoredSize
			if c.FilePath != "" || start < 0 || length < 0 || start > f.size-length {
				return fmt.Errorf("it puts row group %d outside the file", i)
			}
			if c.Meta.Values < g.Rows || c.Meta.Type != leaves[j].physical {
				return fmt.Errorf("row group %d has %d rows, and %d values of %v in column %s",
					i, g.Rows, c.Meta.Values, c.Meta.Type, leaves[j].path)
			}
		}
	}
	if rows != claimed && claimed != 0 { // Some writers leave the total out.
		return fmt.Errorf("it counts %d rows, and its row groups %d", claimed, rows)
	}
	return nil
}

// start returns the offset of a chunk's first page.
func (m *chunkMeta) start() int64 {
	if 0 < m.DictionaryOffset && (m.DictionaryOffset < m.DataOffset || m.DataOffset == 0) {
		return m.DictionaryOffset
	}
	return m.DataOffset
}

// noteCalendar marks the columns that Spark or Hive wrote in Java's old calendar.
func (f *File) noteCalendar(footer *footer) error {
	metadata := map[string]string{}
	for _, kv := range footer.Metadata {
		metadata[kv.Key] = kv.Value
	}
	isJava := strings.HasPrefix(footer.CreatedBy, "parquet-mr")
	if _, ok := metadata["org.apache.spark.sql.parquet.row.metadata"]; ok && isJava && metadata[row.SparkVersion] == "" {
		metadata[row.SparkVersion] = "2" // Spark has named its version since 2.4.6.
	}
	oldTimes, oldInt96 := row.SparkCalendar(metadata)
	isHive, proleptic := isJava && f.root.Name == "hive_schema", metadata["writer.date.proleptic"]
	oldDates := oldTimes || proleptic == "false" || isHive && proleptic == ""
	oldInt96 = oldInt96 || isHive

	for _, leaf := range f.root.leaves(nil) {
		t := leaf.Type
		switch isInt96 := t.Kind == row.Timestamp && t.Unit == time.Second; {
		case t.Kind == row.Date && oldDates:
			leaf.oldZone = time.UTC
		case isInt96 && oldInt96, !isInt96 && t.Kind == row.Timestamp && !t.Local && oldTimes:
			var err error
			if leaf.oldZone, err = row.Zone(metadata[row.SparkZone]); err != nil {
				return err
			}
		}
	}
	return nil
}
