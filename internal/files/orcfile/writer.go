package orcfile

import (
	"io"
	"slices"

	"github.com/gomr-project/gomr/internal/files/row"
)

// Options says how to write a file.
type Options struct {
	Codec      *Codec
	StripeSize int64
	// Old asks for version 0.11 in place of 0.12.
	Old bool
}

// A Writer writes a file. It holds a stripe in memory, compressed. It writes
// statistics for each stripe, and no index within one.
type Writer struct {
	Options
	out     io.Writer
	offset  int64
	err     error
	columns []*columnWriter

	rows, allRows       int64
	stripes, statistics builder
}

// NewWriter starts a file.
func NewWriter(out io.Writer, l *Layout, o Options) *Writer {
	w := &Writer{Options: o, out: out}
	for _, n := range l.columns {
		c := &columnWriter{node: n, ints: secondInts}
		if o.Old {
			c.ints = firstInts
		}
		c.reset(o.Codec)
		w.columns = append(w.columns, c)
	}
	w.write([]byte(magic))
	return w
}

func (w *Writer) write(data []byte) {
	if w.err == nil {
		_, w.err = w.out.Write(data)
	}
	w.offset += int64(len(data))
}

// writeSink writes a whole stream, and returns its length.
func (w *Writer) writeSink(s *sink) int64 {
	s.settle(true)
	if w.err == nil {
		w.err = s.err
	}
	w.write(s.stored)
	return int64(len(s.stored))
}

func (w *Writer) writeMessage(m builder) int64 { return w.writeSink(&sink{codec: w.Codec, pending: m}) }

// Write adds a batch of rows.
func (w *Writer) Write(v *row.Vector) error {
	if err := w.add(w.columns[0], v); err != nil {
		return err
	}
	w.rows += int64(v.Len)
	var size int64
	for _, c := range w.columns {
		size += c.memory()
	}
	if size >= w.StripeSize {
		w.endStripe()
	}
	return w.err
}

func (w *Writer) add(c *columnWriter, v *row.Vector) error {
	if err := c.add(v); err != nil {
		return err
	}
	for i, child := range c.children {
		if err := w.add(w.columns[child.id], v.Child(i)); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) endStripe() {
	start := w.offset
	var tail, encodings, statistics builder
	for _, c := range w.columns {
		encodings = encodings.bytes(tailEncodings, c.finish())
		for _, kind := range c.streamKinds() {
			stream := builder{}.number(streamKind, int64(kind)).number(streamColumn, int64(c.id))
			tail = tail.bytes(tailStreams, stream.number(streamLength, w.writeSink(&c.sinks[kind])))
		}
		statistics = statistics.bytes(stripeColumns, c.stripe.message(c.node))
		c.file.Merge(c.Type, &c.stripe.Statistics)
		c.file.sum += c.stripe.sum
		c.reset(w.Codec)
	}
	stripe := builder{}.number(stripeOffset, start).number(stripeIndexLength, 0).number(stripeDataLength, w.offset-start)
	length := w.writeMessage(append(tail, encodings...).bytes(tailZone, []byte("UTC")))
	w.stripes = w.stripes.bytes(footerStripes, stripe.number(stripeFooterLength, length).number(stripeRows, w.rows))
	w.statistics = w.statistics.bytes(metadataStripes, statistics)
	w.rows, w.allRows = 0, w.allRows+w.rows
}

// Close writes the last stripe and the footer.
func (w *Writer) Close() error {
	const (
		writerID      = 1 << 16 // far from those that ORC has given out
		writerVersion = 6       // the first for writers other than Java's
	)
	if w.rows > 0 {
		w.endStripe()
	}
	footer := builder{}.number(footerHeaderLength, int64(len(magic))).number(footerContentLength, w.offset)
	footer = append(footer, w.stripes...)
	for _, c := range w.columns {
		footer = footer.bytes(footerTypes, c.message())
	}
	footer = footer.number(footerRows, w.allRows)
	for _, c := range w.columns {
		footer = footer.bytes(footerStatistics, c.file.message(c.node))
	}
	footer = footer.number(footerIndexStride, 0).number(footerWriter, writerID)
	footer = footer.number(footerCalendar, prolepticCalendar).bytes(footerSoftware, []byte("gomr"))
	metadataLength := w.writeMessage(w.statistics)
	footerLength := w.writeMessage(footer)

	version := []byte{0, 12}
	if w.Old {
		version[1] = 11
	}
	script := builder{}.number(scriptFooterLength, footerLength).number(scriptCodec, int64(slices.Index(codecs, w.Codec)))
	script = script.number(scriptBlockSize, defaultBlockSize).bytes(scriptVersion, version)
	script = script.number(scriptMetadataLength, metadataLength).number(scriptWriterVersion, writerVersion)
	script = script.bytes(scriptMagic, []byte(magic))
	w.write(append(script, byte(len(script))))
	return w.err
}
