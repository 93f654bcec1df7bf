package commons

import (
	"encoding/base64"
	"encoding/binary"
	"regexp"
	"strings"

	"github.com/gomr-project/gomr/java"
)

var notBase64 = regexp.MustCompile(`[^A-Za-z0-9+/]`)

// DecodeBase64 is Base64.decodeBase64 of Commons Codec. It takes both alphabets, passes over other characters, and
// stops at the first padding.
func DecodeBase64(s string) []byte {
	s, _, _ = strings.Cut(s, "=")
	s = notBase64.ReplaceAllString(strings.NewReplacer("-", "+", "_", "/").Replace(s), "")
	if len(s)%4 == 1 { // six bits make no byte
		s = s[:len(s)-1]
	}
	return java.Must(base64.RawStdEncoding.DecodeString(s))
}

// DecodeHex is Hex.decodeHex.
func DecodeHex(units []uint16) []byte {
	data := make([]byte, len(units)/2)
	for i, c := range units {
		digit := java.Digit(rune(c), 16)
		if digit < 0 || len(units)%2 != 0 {
			panic(java.NewException("org.apache.commons.codec.DecoderException", "not hexadecimal: "+java.FromChars(units...)))
		}
		data[i/2] = data[i/2]<<4 | byte(digit)
	}
	return data
}

// ToBytes is Ints.toByteArray and Longs.toByteArray.
func ToBytes[T int32 | int64](n T) []byte { return java.Must(binary.Append(nil, binary.BigEndian, n)) }

// FromBytes is Ints.fromByteArray and Longs.fromByteArray.
func FromBytes[T int32 | int64](data []byte) (n T) {
	_, err := binary.Decode(data, binary.BigEndian, &n)
	require(err == nil, "array too small")
	return n
}

// TryParse is Ints.tryParse and Longs.tryParse, which take only ASCII digits and a minus.
func TryParse[T int32 | int64](s string) *T {
	n, err := java.ParseRadix[T](s, 10)
	return java.Ptr(n, err == nil && strings.Trim(s, "-0123456789") == "")
}
