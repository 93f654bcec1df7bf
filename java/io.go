package java

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"iter"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/gomr-project/gomr/internal/base/javalang"
)

// A Reader stands for Java's input streams and readers alike, so that wrapping
// one in another changes nothing. Text is UTF-8. Its methods throw IOException,
// but for Read, which makes it an [io.Reader].
type Reader struct {
	source io.Reader
	buf    *bufio.Reader
}

// NewReader returns a buffered reader of r. Closing it closes r, if r can be.
func NewReader(r io.Reader) *Reader { return &Reader{r, bufio.NewReaderSize(r, 64<<10)} }

// Read implements [io.Reader].
func (r *Reader) Read(p []byte) (int, error) { return r.buf.Read(p) }

// Ready reports whether there is more to read.
func (r *Reader) Ready() bool {
	_, err := r.buf.Peek(1)
	if !errors.Is(err, io.EOF) {
		Check(err)
	}
	return err == nil
}

// Byte is InputStream.read(): the next byte, or -1 at the end.
func (r *Reader) Byte() int32 {
	if !r.Ready() {
		return -1
	}
	return int32(Must(r.buf.ReadByte()))
}

// ReadSome is InputStream.read(p): how many bytes it read, or -1 at the end.
func (r *Reader) ReadSome(p []byte) int {
	if len(p) > 0 && !r.Ready() {
		return -1
	}
	n, err := io.ReadFull(r.buf, p)
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		Check(err)
	}
	return n
}

// ReadFully is readFully.
func (r *Reader) ReadFully(p []byte) { Must(io.ReadFull(r.buf, p)) }

// SeekTo moves to an offset from the start. The source must be an [io.Seeker].
func (r *Reader) SeekTo(offset int64) {
	Must(r.source.(io.Seeker).Seek(offset, io.SeekStart))
	r.buf.Reset(r.source)
}

// Pos returns the offset from the start. The source must be an [io.Seeker].
func (r *Reader) Pos() int64 {
	return Must(r.source.(io.Seeker).Seek(0, io.SeekCurrent)) - int64(r.buf.Buffered())
}

// RawLine is Hadoop's LineReader.readLine. It sets *line to the bytes up to the next
// LF, CR or CRLF, and returns how many it consumed, which is 0 at the end.
func (r *Reader) RawLine(line *string) (n int) {
	*line, n = r.rawLine()
	return n
}

func (r *Reader) rawLine() (string, int) {
	var line []byte
	for r.Ready() {
		chunk := Must(r.buf.Peek(r.buf.Buffered()))
		i := 0
		for i < len(chunk) && chunk[i] != '\n' && chunk[i] != '\r' {
			i++
		}
		line = append(line, chunk[:i]...)
		Must(r.buf.Discard(i))
		if i == len(chunk) {
			continue
		}
		if r.Byte() == '\r' && r.Ready() && Must(r.buf.Peek(1))[0] == '\n' {
			r.Byte()
			return string(line), len(line) + 2
		}
		return string(line), len(line) + 1
	}
	return string(line), len(line)
}

// Line is BufferedReader.readLine: the next line, or nil at the end.
func (r *Reader) Line() *string {
	line, n := r.rawLine()
	return Ptr(Decode(line), n > 0)
}

// Lines yields the remaining lines.
func (r *Reader) Lines() iter.Seq[string] {
	return NewIterator(r.Ready, func() string { return *r.Line() }).All()
}

// Latin1Line is DataInput.readLine, which takes each byte for a character.
func (r *Reader) Latin1Line() *string {
	line, n := r.rawLine()
	return Ptr(DecodeLatin1([]byte(line)), n > 0)
}

// nextToken returns the next run of characters that are not white space, and how
// far it is to its end. It looks no further than 64 KiB.
func (r *Reader) nextToken() (token string, end int) {
	for n := 64; ; n *= 2 {
		ahead, err := r.buf.Peek(n)
		rest := bytes.TrimLeftFunc(ahead, IsWhitespace)
		size := bytes.IndexFunc(rest, IsWhitespace)
		if size < 0 && errors.Is(err, io.EOF) {
			size = len(rest)
		}
		if size >= 0 {
			return Decode(string(rest[:size])), len(ahead) - len(rest) + size
		}
		Check(err)
	}
}

// PeekToken returns what [Reader.Token] would, or nil at the end.
func (r *Reader) PeekToken() *string {
	token, _ := r.nextToken()
	return Ptr(token, token != "")
}

// Token is Scanner.next.
func (r *Reader) Token() string {
	token, end := r.nextToken()
	Must(r.buf.Discard(end))
	return Element(Ptr(token, token != ""))
}

// Scan is Scanner.nextInt and its kin, given the function that parses a token.
func Scan[T any](r *Reader, parse func(string) (T, error)) T {
	token, end := r.nextToken()
	if groupedNumber.MatchString(Element(Ptr(token, token != ""))) {
		token = strings.ReplaceAll(token, ",", "")
	}
	v, err := parse(token)
	if err != nil || strings.ContainsAny(token[len(token)-1:], "dDfF") {
		for IsWhitespace(rune(Must(r.buf.Peek(1))[0])) { // the token stays, but not what comes before it
			r.Byte()
		}
		panic(NewException("InputMismatchException", ""))
	}
	Must(r.buf.Discard(end))
	return v
}

var groupedNumber = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(,\d{3})+(\.|[eE]|$)[^,]*$`)

// Close closes the source.
func (r *Reader) Close() {
	if c, ok := r.source.(io.Closer); ok {
		r.source = nil
		Check(c.Close())
	}
}

// A Writer stands for Java's output streams and writers alike. Text is UTF-8.
// Its methods throw IOException, but for Write, which makes it an [io.Writer].
type Writer struct {
	sink io.Writer
	buf  *bufio.Writer // nil for the standard streams
}

// Stdout and Stderr are System.out and System.err.
var (
	Stdout = &Writer{sink: os.Stdout}
	Stderr = &Writer{sink: os.Stderr}
)

// NewWriter returns a buffered writer to w. Closing it closes w, if w can be.
func NewWriter(w io.Writer) *Writer { return &Writer{w, bufio.NewWriterSize(w, 64<<10)} }

// Bytes is toByteArray, for a writer to a [bytes.Buffer].
func (w *Writer) Bytes() []byte {
	w.Flush()
	return append([]byte{}, w.sink.(*bytes.Buffer).Bytes()...)
}

// Create creates a local file, or with appending set, adds to one.
func Create(name string, appending bool) *Writer {
	mode := os.O_TRUNC
	if appending {
		mode = os.O_APPEND
	}
	return NewWriter(Must(os.OpenFile(name, os.O_WRONLY|os.O_CREATE|mode, 0o666)))
}

// Write implements [io.Writer].
func (w *Writer) Write(p []byte) (int, error) {
	if w.buf == nil {
		return w.sink.Write(p)
	}
	return w.buf.Write(p)
}

// Put writes bytes.
func (w *Writer) Put(p ...byte) { Must(w.Write(p)) }

// Print writes text.
func (w *Writer) Print(s string) { w.Put([]byte(Encode(s))...) }

// Append is Print, but returns w.
func (w *Writer) Append(s string) *Writer {
	w.Print(s)
	return w
}

// Println writes text and a line feed.
func (w *Writer) Println(s string) { w.Print(s + "\n") }

// PutUTF is DataOutput.writeUTF.
func (w *Writer) PutUTF(s string) {
	b := []byte{0, 0}
	for c := range javalang.Units(s) {
		if c == 0 {
			b = append(b, 0xC0, 0x80)
		} else {
			b = append(b, FromChars(c)...)
		}
	}
	if len(b)-2 > 0xFFFF {
		panic(NewException("IOException", "encoded string too long"))
	}
	binary.BigEndian.PutUint16(b, uint16(len(b)-2))
	w.Put(b...)
}

// UTF is DataInput.readUTF.
func (r *Reader) UTF() string {
	var size [2]byte
	r.ReadFully(size[:])
	b := make([]byte, binary.BigEndian.Uint16(size[:]))
	r.ReadFully(b)
	return FromChars(Chars(strings.ReplaceAll(string(b), "\xC0\x80", "\x00"))...)
}

// Flush passes on what has been written.
func (w *Writer) Flush() {
	if w.buf != nil {
		Check(w.buf.Flush())
	}
}

// Close flushes w and closes its sink.
func (w *Writer) Close() {
	w.Flush()
	if c, ok := w.sink.(io.Closer); ok && w.buf != nil {
		w.sink = nil
		Check(c.Close())
	}
}

// LowBytes returns the low byte of each unit of s, as DataOutput.writeBytes
// writes them.
func LowBytes(s string) []byte { return Apply(Chars(s), func(c uint16) byte { return byte(c) }) }

// DecodeLatin1 returns the string that b spells in ISO-8859-1.
func DecodeLatin1(b []byte) string {
	s := make([]byte, 0, len(b))
	for _, c := range b {
		s = utf8.AppendRune(s, rune(c))
	}
	return string(s)
}
