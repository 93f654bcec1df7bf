package avrofile

import (
	"cmp"
	"io"
	"strings"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/files/row"
)

// This file is for a caller that decodes and encodes records itself.

// SchemaText returns the writer's schema as JSON.
func (r *Reader) SchemaText() string { return r.metadata["avro.schema"] }

// Restrict has r read the blocks of one split.
func (r *Reader) Restrict(start, end int64) error {
	_, err := r.Scan(start, end, row.Everything, nil)
	return err
}

// Datum has read decode the next record. It returns io.EOF after the last.
func (r *Reader) Datum(read func(Datum)) error {
	return r.each(1, func(in *input) {
		defer func() {
			if in.err != nil {
				_ = recover() // bad data has stopped read, and in.err says how
			}
		}()
		read(Datum{in})
	})
}

// A Datum gives the parts of a record in turn. At bad data its methods do not return.
type Datum struct{ in *input }

func checked[T any](d Datum, v T) T {
	if d.in.err != nil {
		panic(io.ErrUnexpectedEOF)
	}
	return v
}

// Long reads an int or a long.
func (d Datum) Long() int64 { return checked(d, d.in.long()) }

// Fixed reads so many bytes.
func (d Datum) Fixed(n int) []byte { return []byte(checked(d, d.in.take(int64(n)))) }

// Bytes reads a string, or bytes.
func (d Datum) Bytes() []byte { return []byte(checked(d, d.in.string())) }

// Index reads which of n branches or symbols follows.
func (d Datum) Index(n int) int {
	i, _ := d.in.choice(n)
	return checked(d, i)
}

// Count reads the length of the next run of an array's or a map's elements. The last is 0.
func (d Datum) Count() int {
	n := d.Long()
	if n < 0 {
		n = max(-n, -(n + 1))
		d.Long() // the size in bytes
	}
	d.in.spend(n)
	return checked(d, int(n))
}

// Enter starts a record of so many fields, and Leave must end it.
func (d Datum) Enter(fields int) { checked(d, d.in.enter(fields)) }

// Leave ends a record.
func (d Datum) Leave() { d.in.leave() }

// Append adds one encoded record.
func (w *Writer) Append(record []byte) error {
	w.block = append(w.block, record...)
	w.records++
	if len(w.block) < blockSize {
		return nil
	}
	return w.endBlock()
}

// CodecName returns the codec that a job's settings choose for its output.
func CodecName(c *conf.Config) string {
	if !settings.Compress.Get(c) {
		return "null"
	}
	name := "deflate"
	for _, like := range []string{"snappy", "zstandard", "bzip2"} {
		if strings.Contains(strings.ToLower(settings.OutputCodec.Get(c)), like) {
			name = like
		}
	}
	return cmp.Or(settings.AvroCodec.Get(c), name)
}
