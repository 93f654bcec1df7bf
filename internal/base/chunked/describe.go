package chunked

import (
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"
)

// A signature is how the files of a format begin. Text may begin with a magic number that is all letters, or letters
// and Hive's field separator \x01, so such a format also has a test of what follows.
type signature struct {
	magic, name string
	confirm     func(rest string) bool
}

var signatures = []signature{
	{"\x1f\x8b", "gzip", func(rest string) bool { return strings.HasPrefix(rest, "\x08") }},
	{"BZh", "bzip2", followsBZip2},
	{"\x28\xb5\x2f\xfd", "Zstandard", nil},
	{"\x89LZO\x00", "lzop", nil},
	{"\xff\x06\x00\x00sNaPpY", "standard framed Snappy", nil},
	{"\x82SNAPPY\x00", "snappy-java stream", nil},
	{"\x04\x22\x4d\x18", "standard LZ4 frame", nil},
	{"\x02\x21\x4c\x18", "legacy LZ4 frame", nil},
	{"LZ4Block", "lz4-java block", func(rest string) bool { return hasZeroAt(rest, 4) }}, // a length's top byte
	{"\xfd7zXZ\x00", "xz", nil},
	{"7z\xbc\xaf\x27\x1c", "7z", nil},
	{"PK\x03\x04", "zip", nil},
	{"PAR1", "Parquet", followsParquet},
	{"PARE", "encrypted Parquet", followsParquet},
	{"Obj\x01", "Avro", func(rest string) bool { return strings.Contains(rest, "\x16avro.schema") }},
	{"SEQ\x06", "SequenceFile", followsSequenceFile},
	{"SEQ\x05", "SequenceFile", followsSequenceFile},
	{"SEQ\x04", "SequenceFile", followsSequenceFile},
	{
		"RCF\x01",
		"RCFile",
		func(rest string) bool { return hasZeroAt(rest, 0) || strings.Contains(rest, "hive.io.rcfile") },
	},
	{"ORC", "ORC", func(string) bool { return false }}, // only its end can show it: see EndsLikeORC
	{"\xff\xfe\x00\x00", "UTF-32", nil},
	{"\x00\x00\xfe\xff", "UTF-32", nil},
}

func hasZeroAt(s string, i int) bool { return len(s) > i && s[i] == 0 }

// followsBZip2 looks for the block size, and the mark of a block or of the stream's end.
func followsBZip2(rest string) bool {
	return len(rest) >= 7 && '1' <= rest[0] && rest[0] <= '9' && (rest[1:7] == "1AY&SY" || rest[1:7] == "\x17rE8P\x90")
}

// followsParquet looks for the Thrift field that begins a page or a footer, or the length of an encrypted one.
func followsParquet(rest string) bool { return strings.HasPrefix(rest, "\x15") || hasZeroAt(rest, 3) }

var className = regexp.MustCompile(`^[\pL\pN_$.]+$`)

// followsSequenceFile looks for the length and the name of the keys' class.
func followsSequenceFile(rest string) bool {
	rest = strings.TrimPrefix(rest, "\x8f") // a length over 127 takes two bytes
	return rest != "" && len(rest) > int(rest[0]) && className.MatchString(rest[1:1+int(rest[0])])
}

// Kind names the format whose magic number head starts with, or returns "". It is for a file that is known to be
// no text, or to be damaged.
func Kind(head string) string {
	for _, s := range signatures {
		if strings.HasPrefix(head, s.magic) {
			return s.name
		}
	}
	return ""
}

// Identify names the binary format that r's next bytes are certainly in, or returns "". It takes none of them, and
// leaves a failure to read them for the next call on r.
func Identify(r *Reader) string {
	head, _ := r.Peek(16)
	if isZlibHeader(head) && inflates(r) {
		return "zlib"
	}
	for _, s := range signatures {
		if !strings.HasPrefix(head, s.magic) {
			continue
		}
		long, _ := r.Peek(64 << 10) // Avro's schema may follow other metadata.
		if s.confirm == nil || s.confirm(long[len(s.magic):]) {
			return s.name
		}
	}
	return ""
}

func isZlibHeader(head string) bool {
	return len(head) >= 2 && head[0] == 0x78 && strings.IndexByte("\x01\x5e\x9c\xda", head[1]) >= 0
}

// inflates reports whether r's next bytes are a zlib stream, or the start of a long one. Its header of two bytes
// proves nothing: one of them is "x^".
func inflates(r *Reader) bool {
	head, peekErr := r.Peek(minChunk)
	z, err := zlib.NewReader(strings.NewReader(head))
	if err == nil {
		_, err = io.Copy(io.Discard, z)
	}
	return err == nil || errors.Is(err, io.ErrUnexpectedEOF) && peekErr == nil && !utf8.ValidString(head)
}

// EndsLikeORC reports whether a file of the given size ends as ORC does: in a field that holds its name, and the
// length of the postscript.
func EndsLikeORC(file io.ReaderAt, size int64) (bool, error) {
	const name = "\x03ORC"
	tail := make([]byte, len(name)+1)
	if size < 16 {
		return false, nil
	}
	if _, err := file.ReadAt(tail, size-int64(len(tail))); err != nil && err != io.EOF {
		return false, err
	}
	return strings.HasPrefix(string(tail), name), nil
}

// Describe says what a file that starts with head is, for an error message.
func Describe(head string) string {
	if head == "" {
		return "it is empty"
	}
	if kind := Kind(head); kind != "" {
		return "it is in the " + kind + " format"
	}
	return fmt.Sprintf("it starts with %q", head[:min(len(head), 16)])
}
