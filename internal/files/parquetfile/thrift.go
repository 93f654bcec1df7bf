package parquetfile

import (
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// These are the structures of a footer, cut to the fields in use. The library's own
// take several times the memory, and demand fields that writers may leave out.
type (
	footer struct {
		Version    int32                  `thrift:"1,required"`
		Schema     []format.SchemaElement `thrift:"2,required"`
		Rows       int64                  `thrift:"3,required"`
		Groups     []group                `thrift:"4,required"`
		Metadata   []keyValue             `thrift:"5,optional"`
		CreatedBy  string                 `thrift:"6,optional"`
		Orders     []format.ColumnOrder   `thrift:"7,optional"`
		Encryption *struct{}              `thrift:"8,optional"`
	}
	keyValue struct {
		Key   string `thrift:"1,required"`
		Value string `thrift:"2,optional"`
	}
	group struct {
		Chunks []chunk `thrift:"1,required"`
		Size   int64   `thrift:"2,required"`
		Rows   int64   `thrift:"3,required"`
	}
	chunk struct {
		FilePath string    `thrift:"1,optional"`
		Offset   int64     `thrift:"2,required"`
		Meta     chunkMeta `thrift:"3,optional"`
	}
	chunkMeta struct {
		Type             format.Type             `thrift:"1,required"`
		Encodings        []format.Encoding       `thrift:"2,required"`
		Path             []string                `thrift:"3,required"`
		Codec            format.CompressionCodec `thrift:"4,required"`
		Values           int64                   `thrift:"5,required"`
		Size             int64                   `thrift:"6,required"`
		StoredSize       int64                   `thrift:"7,required"`
		DataOffset       int64                   `thrift:"9,required"`
		DictionaryOffset int64                   `thrift:"11,optional"`
		Statistics       statistics              `thrift:"12,optional"`
	}
	statistics struct {
		SignedMax []byte             `thrift:"1,optional"`
		SignedMin []byte             `thrift:"2,optional"`
		Nulls     thrift.Null[int64] `thrift:"3,optional"`
		Max       []byte             `thrift:"5,optional"`
		Min       []byte             `thrift:"6,optional"`
	}
)

func marshal(v any) ([]byte, error) { return thrift.Marshal(new(thrift.CompactProtocol), v) }

// unmarshal decodes the Thrift structure that starts data, and returns its
// length. The library allocates a list as long as it claims to be, so a first
// pass makes sure that the elements are there.
func unmarshal(data []byte, v any) (int, error) {
	protocol := new(thrift.CompactProtocol)
	r := protocol.NewReaderFromBytes(data)
	err := skip(r, thrift.STRUCT, 0)
	if err == io.EOF {
		return 0, io.ErrUnexpectedEOF
	}
	if err != nil {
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
