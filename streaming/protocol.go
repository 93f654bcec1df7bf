package streaming

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/chunked"
	"github.com/gomr-project/gomr/writable"
)

// The names of the protocols.
const (
	text        = "text"        // key, separator, value, LF
	keyOnlyText = "keyonlytext" // key, LF
	rawBytes    = "rawbytes"    // each of key and value after its int32 length
	typed       = "typedbytes"  // see typedBytes
)

// A protocol is the form of the records on one pipe.
type protocol struct {
	name      string
	separator string
	keyFields int  // of a line that is read
	omitKey   bool // from a line that is written
}

// readProtocol reads the settings of a pipe, such as "map.output".
func readProtocol(c *conf.Config, pipe string) (p protocol, err error) {
	key := "stream." + pipe
	p.name, p.separator = strings.ToLower(strings.TrimSpace(c.Get(key, text))), c.Get(key+".field.separator", "\t")
	if p.name != text && p.name != keyOnlyText && p.name != rawBytes && p.name != typed {
		return p, fmt.Errorf("-io or %s is %q: use text, keyonlytext, rawbytes or typedbytes", key, p.name)
	}
	p.keyFields, err = c.Int("stream.num."+pipe+".key.fields", 1)
	return p, err
}

// classes returns the classes of the records that are read by p.
func (p protocol) classes() classes {
	switch p.name {
	case keyOnlyText:
		return classes{writable.TextClass, writable.NullClass}
	case rawBytes:
		return classes{writable.BytesClass, writable.BytesClass}
	case typed:
		return classes{typedBytesClass, typedBytesClass}
	}
	return textClasses
}

type (
	writeFunc[K, V any] func(dst []byte, key K, value V) ([]byte, error)
	readFunc[T any]     func(in *chunked.Lines) (key, value T, err error)
)

// content returns the bytes of a Text or a BytesWritable, and else v's text.
func content[T any](v T) string {
	switch v := any(v).(type) {
	case string:
		return v
	case []byte:
		return string(v)
	case typedBytes:
		return string(v)
	}
	return toString(v)
}

func writer[T any](p protocol) writeFunc[T, T] {
	both := func(write func([]byte, any) ([]byte, error)) writeFunc[T, T] {
		return func(dst []byte, key, value T) ([]byte, error) {
			dst, err := write(dst, key)
			if err != nil {
				return dst, err
			}
			return write(dst, value)
		}
	}
	switch p.name {
	case rawBytes:
		return both(appendRaw)
	case typed:
		return both(appendTyped)
	case keyOnlyText:
		return func(dst []byte, key, _ T) ([]byte, error) { return append(append(dst, content(key)...), '\n'), nil }
	}
	if write, ok := any(writeFunc[string, string](p.appendLine)).(writeFunc[T, T]); ok {
		return write
	}
	return func(dst []byte, key, value T) ([]byte, error) { return p.appendLine(dst, content(key), content(value)) }
}

func (p *protocol) appendLine(dst []byte, key, value string) ([]byte, error) {
	if !p.omitKey {
		dst = append(append(dst, key...), p.separator...)
	}
	return append(append(dst, value...), '\n'), nil
}

// appendRaw appends the content of a BytesWritable, or the wire form of another
// Writable, after its length.
func appendRaw(dst []byte, v any) ([]byte, error) {
	var e writable.Encoder
	e.Reset(dst)
	switch v := v.(type) {
	case []byte:
		e.Blob(v)
	case typedBytes:
		e.String32(string(v))
	default:
		return appendSized(dst, func(e *writable.Encoder) { e.Value(v) })
	}
	return e.Bytes(), e.Err()
}

// appendSized appends what write does, after its int32 length.
func appendSized(dst []byte, write func(*writable.Encoder)) ([]byte, error) {
	var e writable.Encoder
	e.Reset(append(dst, 0, 0, 0, 0))
	write(&e)
	binary.BigEndian.PutUint32(e.Bytes()[len(dst):], uint32(len(e.Bytes())-len(dst)-4))
	return e.Bytes(), e.Err()
}

// reader returns the reader of p. T may be string only if p is text.
func reader[T any](p protocol) readFunc[T] {
	both := func(read func(*chunked.Reader) (any, error)) readFunc[T] {
		return func(in *chunked.Lines) (key, value T, err error) {
			if _, err := in.Peek(1); err != nil {
				return key, value, err
			}
			k, err := read(in.Reader)
			if err != nil {
				return key, value, fmt.Errorf("%s key: %w", p.name, err)
			}
			v, err := read(in.Reader)
			if err != nil {
				return key, value, fmt.Errorf("%s value: %w", p.name, err)
			}
			return k.(T), v.(T), nil
		}
	}
	switch p.name {
	case rawBytes:
		return both(readRaw)
	case typed:
		return both(readTyped)
	case keyOnlyText:
		return func(in *chunked.Lines) (key, value T, err error) {
			line, err := in.Next()
			return any(line).(T), any(writable.Null{}).(T), err
		}
	}
	if read, ok := any(readFunc[string](p.readLine)).(readFunc[T]); ok {
		return read
	}
	return func(in *chunked.Lines) (_, _ T, err error) {
		key, value, err := p.readLine(in)
		return any(key).(T), any(value).(T), err
	}
}

// readLine cuts a line after its key's fields. A line with too few is all key.
func (p *protocol) readLine(in *chunked.Lines) (key, value string, err error) {
	line, err := in.Next()
	for at, n := 0, p.keyFields; ; n-- {
		i := strings.Index(line[at:], p.separator)
		if i < 0 {
			return line, "", err
		}
		at += i + len(p.separator)
		if n <= 1 {
			return line[:at-len(p.separator)], line[at:], err
		}
	}
}

func readRaw(in *chunked.Reader) (any, error) {
	n, err := in.Int32()
	if err != nil {
		return nil, err
	}
	s, err := in.Take(int(n))
	return []byte(s), err
}

func readTyped(in *chunked.Reader) (any, error) {
	var d writable.Decoder
	for {
		window := in.Window()
		d.Reset(window)
		skipTyped(&d, d.Int8(), 0)
		if !errors.Is(d.Err(), io.ErrUnexpectedEOF) {
			s, _ := in.Take(len(window) - d.Len())
			return typedBytes(s), d.Err()
		}
		// A large value is tried again only when there is much more of it.
		more, _ := in.Peek(min(len(window)+len(window)/2+1, chunked.MaxRecord))
		if len(more) <= len(window) {
			return nil, fmt.Errorf("a value is cut short, or is over %d bytes: %w", chunked.MaxRecord, io.ErrUnexpectedEOF)
		}
	}
}
