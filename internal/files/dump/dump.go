// Package dump reads a file of any kind that gomr knows, by its content and its
// suffix, for commands that show or compare files.
package dump

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/chunked"
	"github.com/gomr-project/gomr/internal/files/anyrows"
	"github.com/gomr-project/gomr/internal/files/layout"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/sequencefile"
	"github.com/gomr-project/gomr/writable"
)

// A Record is a line of a text file, or a record of a binary one.
type Record struct {
	// Text is what "fs -text" prints, without the line end. A value of an
	// unknown class is shown in hex.
	Text string
	// Key and Value are the record's exact bytes. A line, with its terminator,
	// is all Value, and so is a row's Text.
	Key, Value string
	// Kind is "text", or else says what the file is and which classes it holds.
	Kind string
}

// A file is open, and its kind is known.
type file struct {
	fsys.File
	in      *bufio.Reader
	codec   *codec.Codec
	format  *row.Format // if it has typed rows
	size    int64
	records func(*file, func(Record) bool) error // nil for text
	strict  bool                                 // an unknown class is an error
}

func open(ctx context.Context, ns *fsys.Namespace, path string) (*file, error) {
	raw, err := ns.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	f := &file{File: raw, in: bufio.NewReader(raw), codec: codec.ForPath(path)}
	head, err := f.in.Peek(4)
	if err == nil {
		f.format, f.size, err = anyrows.Detect(raw)
	}
	switch s := string(head); {
	case err != nil && err != io.EOF:
		raw.Close()
		return nil, named(path, err)
	case chunked.Kind(s) == "gzip":
		f.codec = codec.Gzip
	case len(s) >= 4 && strings.HasPrefix(s, "SEQ") && s[3] < '\t':
		f.records = sequenceRecords
	case f.format == row.Avro:
		f.records = avroRecords
	case f.format != nil:
		f.records = rowRecords
	case len(s) == 0: // As in Hadoop, even an empty .gz prints as nothing.
		f.codec = nil
	}
	return f, nil
}

func named(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("read %s: %w", path, err)
}

func (f *file) text() io.ReadCloser {
	if f.codec != nil {
		return f.codec.NewReader(f.in)
	}
	return io.NopCloser(f.in)
}

// Text writes a file to w as "hadoop fs -text" does.
func Text(ctx context.Context, w io.Writer, ns *fsys.Namespace, path string) error {
	f, err := open(ctx, ns, path)
	if err != nil {
		return err
	}
	defer f.Close()
	if f.records == nil {
		text := f.text()
		defer text.Close()
		_, err := io.Copy(w, text)
		return named(path, err)
	}
	f.strict = true
	out := bufio.NewWriterSize(w, 64<<10)
	err = f.records(f, func(r Record) bool {
		_, _ = out.WriteString(r.Text) // The failure sticks.
		return out.WriteByte('\n') == nil && ctx.Err() == nil
	})
	return errors.Join(named(path, err), out.Flush(), ctx.Err())
}

// Records ranges over a file's records. An error is the last item.
func Records(ctx context.Context, ns *fsys.Namespace, path string) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		f, err := open(ctx, ns, path)
		if err != nil {
			yield(Record{}, err)
			return
		}
		defer f.Close()
		if f.records == nil {
			f.records = lineRecords
		}
		if err := f.records(f, func(r Record) bool { return yield(r, nil) }); err != nil {
			yield(Record{}, named(path, err))
		}
	}
}

func lineRecords(f *file, yield func(Record) bool) error {
	text := f.text()
	defer text.Close()
	for in := bufio.NewReaderSize(text, 64<<10); ; {
		line, err := in.ReadString('\n')
		if err != nil && err != io.EOF {
			return err
		}
		if line == "" || !yield(Record{Text: strings.TrimSuffix(line, "\n"), Value: line, Kind: "text"}) {
			return nil
		}
	}
}

func sequenceRecords(f *file, yield func(Record) bool) error {
	r, err := sequencefile.NewReader[writable.Raw, writable.Raw](f.in)
	if err != nil {
		return err
	}
	h := r.Header()
	keys, values := printerOf(h.KeyClass, h.Metadata[layout.OfKeys]), printerOf(h.ValueClass, h.Metadata[layout.OfValues])
	if f.strict && (keys == nil || values == nil) {
		return fmt.Errorf("its records are %s and %s, and only Hadoop's own classes can be shown, and Go types "+
			"that the header describes: read it with a job", h.KeyClass, h.ValueClass)
	}
	kind := "SequenceFile of " + h.KeyClass + " and " + h.ValueClass
	for text := []byte(nil); ; {
		key, value, err := r.Read()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if text, err = appendText(text[:0], keys, key); err == nil {
			text, err = appendText(append(text, '\t'), values, value)
		}
		if err != nil {
			return fmt.Errorf("SequenceFile record at byte %d: %w", r.Offset(), err)
		}
		if !yield(Record{Text: string(text), Key: string(key), Value: string(value), Kind: kind}) {
			return nil
		}
	}
}

// A printer appends the text of a key or a value.
type printer func(dst []byte, raw string) ([]byte, error)

// printerOf returns nil for a class that is unknown and not described.
func printerOf(class, description string) printer {
	if c, err := writable.ForClass(class); err == nil {
		return func(dst []byte, raw string) ([]byte, error) {
			v, err := c.Decode(raw)
			if err != nil {
				return dst, err
			}
			return c.AppendText(dst, v), nil
		}
	}
	if t := layout.Parse(description); t != nil {
		return func(dst []byte, raw string) ([]byte, error) { return layout.AppendText(dst, t, raw) }
	}
	return nil
}

func appendText(dst []byte, p printer, raw writable.Raw) ([]byte, error) {
	if p == nil {
		return fmt.Appendf(dst, "% x", raw), nil
	}
	return p(dst, string(raw))
}
