package java

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash"
	"math/big"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// Digest is MessageDigest.digest: it adds last, returns the hash, and resets h.
func Digest(h hash.Hash, last []byte) []byte {
	defer h.Reset()
	h.Write(last)
	return h.Sum(nil)
}

// DecodeBase64 is Base64.Decoder.decode, for which padding is optional.
func DecodeBase64(e *base64.Encoding, s string) []byte {
	if !strings.HasSuffix(s, "=") {
		e = e.WithPadding(base64.NoPadding)
	}
	b, err := e.DecodeString(s)
	if err != nil || strings.ContainsAny(s, "\r\n") {
		panic(NewException("IllegalArgumentException", "Illegal base64 text"))
	}
	return b
}

// DecodeURL is URLDecoder.decode.
func DecodeURL(s string) string {
	return asciiRun.ReplaceAllStringFunc(s, func(run string) string {
		run, err := url.QueryUnescape(run)
		if err != nil {
			panic(NewException("IllegalArgumentException", "URLDecoder: "+err.Error()))
		}
		return Decode(run)
	})
}

var asciiRun = regexp.MustCompile(`[[:ascii:]]+`)

// ParseBigInteger is new BigInteger(s, radix).
func ParseBigInteger(s string, radix int) (*big.Int, error) {
	if radix >= 2 && radix <= 36 {
		if n, ok := new(big.Int).SetString(s, radix); ok {
			return n, nil
		}
	}
	return nil, numberError(s)
}

// RandomUUID is UUID.randomUUID, as text.
func RandomUUID() string {
	var b [16]byte
	Must(rand.Read(b[:]))
	b[6], b[8] = b[6]&0x0F|0x40, b[8]&0x3F|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

// ReadNumber is DataInput.readInt and its kin.
func ReadNumber[T Number](r *Reader) (n T) {
	Check(binary.Read(r, binary.BigEndian, &n))
	return n
}

// WriteNumber is DataOutput.writeInt and its kin, for a number or a slice of them.
func WriteNumber(w *Writer, n any) { Check(binary.Write(w, binary.BigEndian, n)) }

// LoadProperties is Properties.load. Java reads a stream of bytes as ISO-8859-1.
func LoadProperties(into *Map[string, string], r *Reader, latin1 bool) {
	read := r.Line
	if latin1 {
		read = r.Latin1Line
	}
	const blanks = " \t\f"
	for next := read(); next != nil; next = read() {
		line := strings.TrimLeft(*next, blanks)
		for line == `\` { // nothing is continued, so the next line may still be blank or a comment
			if next = read(); next == nil {
				break
			}
			line = strings.TrimLeft(*next, blanks)
		}
		if line == "" || line[0] == '#' || line[0] == '!' {
			continue
		}
		for (len(line)-len(strings.TrimRight(line, `\`)))%2 == 1 {
			line = line[:len(line)-1] + strings.TrimLeft(OrZero(read()), blanks)
		}
		m := Compile(`(?s)((?:\\.|[^=: \t\f])*)[ \t\f]*[=:]?[ \t\f]*(.*)`).Matcher(line)
		m.Matches()
		into.Put(unescapeProperty(m.Group(1)), unescapeProperty(m.Group(2)))
	}
}

func unescapeProperty(s string) string {
	var b StringBuilder
	m := Compile(`(?s)\\(?:u(\p{XDigit}{4})|(.))`).Matcher(s)
	for m.Find() {
		b.Append(m.Replacement(""))
		if unit, err := strconv.ParseUint(m.Group(1), 16, 16); err == nil {
			b.Append(FromChars(uint16(unit)))
		} else if m.Group(2) == "u" {
			panic(NewException("IllegalArgumentException", `Malformed \uxxxx encoding.`))
		} else {
			b.Append(strings.NewReplacer("t", "\t", "n", "\n", "r", "\r", "f", "\f").Replace(m.Group(2)))
		}
	}
	return b.Append(m.Tail()).String()
}
