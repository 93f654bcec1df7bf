package chunked

import (
	"fmt"
	"strings"
)

var kinds = []struct{ magic, name string }{
	{"\x1f\x8b", "gzip"},
	{"BZh", "bzip2"},
	{"\x28\xb5\x2f\xfd", "Zstandard"},
	{"\x89LZO\x00", "lzop"},
	{"\xff\x06\x00\x00sNaPpY", "standard framed Snappy"},
	{"\x82SNAPPY\x00", "snappy-java stream"},
	{"\x04\x22\x4d\x18", "standard LZ4 frame"},
	{"\x02\x21\x4c\x18", "legacy LZ4 frame"},
	{"LZ4Block", "lz4-java block"},
	{"\xfd7zXZ\x00", "xz"},
	{"PK\x03\x04", "zip"},
	{"PAR1", "Parquet"},
	{"Obj\x01", "Avro"},
	{"SEQ\x06", "SequenceFile"},
	{"RCF\x01", "RCFile"},
	{"ORC", "ORC"},
}

// Kind names the format of a file that starts with head, or returns "".
func Kind(head string) string {
	for _, k := range kinds {
		if strings.HasPrefix(head, k.magic) {
			return k.name
		}
	}
	return ""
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
