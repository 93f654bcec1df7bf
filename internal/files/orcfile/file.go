// Package orcfile turns an ORC file into vectors, and vectors into one.
//
//	file    "ORC", stripe..., statistics of stripes, footer, postscript, its length in a byte
//	stripe  index streams, data streams, the stripe's footer
//
// Columns are numbered in the order of a walk down the schema. Each has a few streams
// in a stripe: PRESENT has a bit for each entry, and the others have only the values
// that are not null, just as a vector has. All but the postscript may be compressed.
package orcfile

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/internal/base/chunked"
	"github.com/gomr-project/gomr/internal/files/ranges"
	"github.com/gomr-project/gomr/internal/files/row"
)

const (
	magic     = "ORC"
	maxFooter = 256 << 20 // bytes, of any footer
)

// A File is an ORC file whose footer has been read.
type File struct {
	data     io.ReaderAt
	codec    *Codec
	inflater inflater
	root     *node
	stripes  []stripe
	rows     int64
	counts   []int64 // of each column's values, if known

	statistics    ranges.Range // of the stripes
	writerVersion int64
	isJava        bool
	oldCalendar   bool
}

type stripe struct {
	index                 int
	offset, footerAt, end int64
	rows                  int64
}

// Open reads the footer of a file.
func Open(data io.ReaderAt, size int64) (*File, error) {
	head := make([]byte, min(size, 16))
	if err := ranges.ReadFull(data, head, 0); err != nil {
		return nil, err
	}
	if !strings.HasPrefix(string(head), magic) {
		return nil, errors.New("not an ORC file: " + chunked.Describe(string(head)))
	}
	f := &File{data: data}
	script, footer, err := f.readTail(size)
	if err != nil {
		return nil, fmt.Errorf("the ORC footer that ends at byte %d is damaged or cut off: %w", size, err)
	}
	version := script.numbers(scriptVersion)
	switch {
	case len(version) > 0 && version[0] > 0:
		return nil, fmt.Errorf("the file is in ORC's version %v, and gomr reads 0.11 and 0.12", version)
	case footer.has(footerEncryption):
		return nil, errors.New("encrypted ORC files are not supported")
	}
	f.writerVersion, f.isJava = script.size(scriptWriterVersion), footer.size(footerWriter) == javaWriter
	calendar := footer.size(footerCalendar)
	f.oldCalendar = calendar == julianCalendar || calendar != prolepticCalendar && f.isJava
	return f, nil
}

func (f *File) readTail(size int64) (script, footer message, err error) {
	tail := make([]byte, min(size, 256))
	if err := ranges.ReadFull(f.data, tail, size-int64(len(tail))); err != nil {
		return nil, nil, err
	}
	length := int(tail[len(tail)-1])
	if length == 0 || length+len(magic) >= int(min(size, 1<<20)) {
		return nil, nil, errors.New("it has no postscript")
	}
	if script, err = parseMessage(tail[len(tail)-1-length : len(tail)-1]); err != nil {
		return nil, nil, err
	}
	if !script.has(scriptFooterLength) || script.has(scriptMagic) && script.text(scriptMagic) != magic {
		return nil, nil, errors.New("it has no postscript")
	}
	if script.size(scriptCodec) >= int64(len(codecs)) {
		return nil, nil, fmt.Errorf("its codec has the unknown number %d", script.size(scriptCodec))
	}
	f.codec = codecs[script.size(scriptCodec)]
	f.inflater = inflater{codec: f.codec, blockSize: defaultBlockSize}
	if script.has(scriptBlockSize) {
		f.inflater.blockSize = int(min(script.size(scriptBlockSize), maxBlockSize))
	}
	footerAt := size - 1 - int64(length) - script.size(scriptFooterLength)
	f.statistics.Length = script.size(scriptMetadataLength)
	f.statistics.Start = footerAt - f.statistics.Length
	if f.statistics.Start < 0 {
		return nil, nil, errors.New("it claims more bytes than the file has")
	}
	if footer, err = f.readMessage(footerAt, script.size(scriptFooterLength)); err != nil {
		return nil, nil, err
	}
	if f.root, err = parseTypes(footer.all(footerTypes)); err != nil {
		return nil, nil, err
	}
	for _, data := range footer.all(footerStatistics) {
		statistics, _ := parseMessage(data) // They are only a hint.
		f.counts = append(f.counts, statistics.size(statsValues))
	}
	return script, footer, f.parseStripes(footer)
}

func (f *File) readMessage(start, length int64) (message, error) {
	if length > maxFooter {
		return nil, fmt.Errorf("it claims %d bytes, and the limit is %d MiB", length, maxFooter>>20)
	}
	s := stream{inflater: &f.inflater, stored: ranges.Range{Start: start, Length: length}}
	fetcher := ranges.Fetcher{File: f.data}
	if err := fetcher.Fetch([]*ranges.Range{&s.stored}); err != nil {
		return nil, err
	}
	switch err := s.fill(maxFooter + 1); {
	case err != nil:
		return nil, err
	case len(s.data) > maxFooter:
		return nil, fmt.Errorf("it expands to more than the limit of %d MiB", maxFooter>>20)
	}
	return parseMessage(s.data)
}

func (f *File) parseStripes(footer message) error {
	for i, data := range footer.all(footerStripes) {
		m, err := parseMessage(data)
		if err != nil {
			return err
		}
		s := stripe{index: i, offset: m.size(stripeOffset), rows: m.size(stripeRows)}
		s.footerAt = s.offset + m.size(stripeIndexLength) + m.size(stripeDataLength)
		s.end = s.footerAt + m.size(stripeFooterLength)
		if s.end > f.statistics.Start || i > 0 && s.offset < f.stripes[i-1].end {
			return fmt.Errorf("it puts stripe %d outside the file, or in another", i)
		}
		f.stripes, f.rows = append(f.stripes, s), f.rows+s.rows
	}
	if footer.has(footerRows) && f.rows != footer.size(footerRows) {
		return fmt.Errorf("it counts %d rows, and its stripes %d", footer.size(footerRows), f.rows)
	}
	return nil
}

// Root implements [row.File].
func (f *File) Root() row.Field { return row.Field{Type: f.root.Type} }

// Positional matches the names that old versions of Hive give columns, which only the table knows better.
var Positional = regexp.MustCompile(`^_col\d+$`)

// IsPositional reports whether all of the file's columns have such names.
func (f *File) IsPositional() bool {
	named := func(name string) bool { return !Positional.MatchString(name) }
	return f.root.Type.Kind == row.Struct && len(f.root.children) > 0 && !slices.ContainsFunc(f.root.Type.Names(), named)
}

// IsTransactional reports whether the rows are Hive's records of changes to a table.
func (f *File) IsTransactional() bool {
	const events = "operation,originalTransaction,bucket,rowId,currentTransaction,row"
	return strings.EqualFold(strings.Join(f.root.Type.Names(), ","), events)
}

// Rename gives the first columns other names.
func (f *File) Rename(names []string) {
	for i := range min(len(names), len(f.root.children)) {
		f.root.Type.Fields[i].Name, f.root.children[i].name = names[i], names[i]
	}
}
