// Package parquetfile stands between a Parquet file and the library that decodes
// it, which trusts every length and count.
//
//	file    "PAR1", chunk..., footer, the footer's length, "PAR1"
//	chunk   (header, page)...
//
// A row group has a chunk for each column. Footers and headers are Thrift.
package parquetfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gomr-project/gomr/internal/base/chunked"
)

const magic = "PAR1"

const (
	maxFooter = 256 << 20
	maxDepth  = 255 // of a schema, and of Thrift's structures
)

var errEncrypted = errors.New("encrypted Parquet files are not supported")

// ReadFooter returns a footer whose chunks lie within the file. It leaves out
// empty row groups, whose offsets mean nothing.
func ReadFooter(file io.ReaderAt, size int64) (*format.FileMetaData, error) {
	head := make([]byte, min(size, 16))
	if _, err := io.ReadFull(io.NewSectionReader(file, 0, size), head); err != nil {
		return nil, err
	}
	if string(head[:min(len(head), 4)]) == "PARE" {
		return nil, errEncrypted
	} else if chunked.Kind(string(head)) != "Parquet" {
		return nil, errors.New("not a Parquet file: " + chunked.Describe(string(head)))
	}
	footer, err := decodeFooter(file, size)
	if err != nil {
		return nil, fmt.Errorf("the Parquet footer that ends at byte %d is damaged or cut off: %w", size, err)
	}
	if footer.EncryptionAlgorithm.Value != nil {
		return nil, errEncrypted
	}
	return footer, nil
}

func decodeFooter(file io.ReaderAt, size int64) (*format.FileMetaData, error) {
	var tail [8]byte
	if _, err := io.ReadFull(io.NewSectionReader(file, max(size-8, 0), 8), tail[:]); err != nil {
		return nil, err
	}
	length := int64(binary.LittleEndian.Uint32(tail[:]))
	if string(tail[4:]) != magic {
		return nil, errors.New("the file does not end in " + magic)
	} else if length > min(size-12, maxFooter) {
		return nil, fmt.Errorf("it claims %d bytes, and the limit is the file's size or %d MiB", length, maxFooter>>20)
	}
	data := make([]byte, length)
	if _, err := io.ReadFull(io.NewSectionReader(file, size-8-length, length), data); err != nil {
		return nil, err
	}
	footer := new(format.FileMetaData)
	if _, err := unmarshal(data, footer); err != nil {
		return nil, err
	}
	footer.RowGroups = slices.DeleteFunc(footer.RowGroups, func(g format.RowGroup) bool { return g.NumRows == 0 })
	return footer, errors.Join(checkDepth(footer.Schema), checkGroups(footer, size))
}

// checkDepth walks a schema, in which each element precedes its children.
func checkDepth(schema []format.SchemaElement) error {
	var owed []int32 // children, by each ancestor
	for _, e := range schema {
		if n := len(owed); n > 0 {
			owed[n-1]--
		}
		if owed = append(owed, e.NumChildren.V); len(owed) > maxDepth {
			return fmt.Errorf("its schema nests more than %d deep", maxDepth)
		} else if e.TypeLength.V > maxPage {
			return fmt.Errorf("column %s claims %d bytes for each value", e.Name, e.TypeLength.V)
		}
		for len(owed) > 0 && owed[len(owed)-1] <= 0 {
			owed = owed[:len(owed)-1]
		}
	}
	return nil
}

func checkGroups(footer *format.FileMetaData, size int64) error {
	var rows int64
	for i, g := range footer.RowGroups {
		rows += g.NumRows
		if g.NumRows < 0 || len(g.Columns) == 0 {
			return fmt.Errorf("row group %d has %d rows in %d columns", i, g.NumRows, len(g.Columns))
		}
		for _, c := range g.Columns {
			start, length := ChunkStart(&c.MetaData), c.MetaData.TotalCompressedSize
			if c.FilePath != "" || start < 0 || length < 0 || start > size-length {
				return fmt.Errorf("it puts row group %d outside the file", i)
			}
		}
	}
	if rows != footer.NumRows {
		return fmt.Errorf("it counts %d rows, and its row groups %d", footer.NumRows, rows)
	}
	return nil
}

// ChunkStart returns the offset of a chunk's first page.
func ChunkStart(m *format.ColumnMetaData) int64 {
	if 0 < m.DictionaryPageOffset && m.DictionaryPageOffset < m.DataPageOffset {
		return m.DictionaryPageOffset
	}
	return m.DataPageOffset
}

// unmarshal decodes the Thrift structure that starts data, and returns its
// length. The library allocates a list as long as it claims to be, so a first
// pass makes sure that the elements are there.
func unmarshal(data []byte, v any) (int, error) {
	protocol := new(thrift.CompactProtocol)
	r := protocol.NewReaderFromBytes(data)
	if err := skip(r, thrift.STRUCT, 0); err == io.EOF {
		return 0, io.ErrUnexpectedEOF
	} else if err != nil {
		return 0, err
	}
	return r.BytesRead(), thrift.NewDecoder(protocol.NewReaderFromBytes(data)).Decode(v)
}

func skip(r thrift.Reader, kind thrift.Type, depth int) (err error) {
	switch {
	case depth > maxDepth:
		return fmt.Errorf("it nests more than %d deep", maxDepth)
	case kind == thrift.TRUE || kind == thrift.FALSE || kind == thrift.I8:
		_, err = r.ReadInt8()
	case kind == thrift.I16 || kind == thrift.I32 || kind == thrift.I64:
		_, err = r.ReadInt64()
	case kind == thrift.DOUBLE:
		_, err = r.ReadFloat64()
	case kind == thrift.BINARY:
		_, err = r.ReadBytes() // a slice of the data
	case kind == thrift.LIST:
		var list thrift.List
		for list, err = r.ReadList(); list.Size > 0 && err == nil; list.Size-- {
			err = skip(r, list.Type, depth+1)
		}
	case kind == thrift.STRUCT:
		return skipFields(r, depth+1)
	default:
		return fmt.Errorf("it has a field of Thrift's type %d", kind)
	}
	return err
}

func skipFields(r thrift.Reader, depth int) error {
	for {
		field, err := r.ReadField()
		if err != nil || field.Type == thrift.STOP {
			return err
		}
		if field.Type == thrift.TRUE || field.Type == thrift.FALSE { // The type is the value.
			continue
		}
		if err := skip(r, field.Type, depth); err != nil {
			return err
		}
	}
}
