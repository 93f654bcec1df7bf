package dump

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	meta "github.com/parquet-go/parquet-go/format"
)

const (
	secondsPerDay   = 24 * 60 * 60
	julianDayOf1970 = 2440588
	maxDecimal      = 1000 // digits or bytes; a longer number is shown as it is stored
)

// appendValue appends a leaf as JSON. Values that differ never look alike.
func appendValue(dst []byte, v parquet.Value, logical meta.LogicalTypeValue) []byte {
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(dst, v.Boolean())
	case parquet.Int32:
		return appendInteger(dst, int64(v.Int32()), uint64(v.Uint32()), logical)
	case parquet.Int64:
		return appendInteger(dst, v.Int64(), v.Uint64(), logical)
	case parquet.Int96: // a time of Hive or Spark: nanoseconds, then the day
		bits := v.Int96()
		return appendTime(dst, time.Unix((int64(bits[2])-julianDayOf1970)*secondsPerDay, bits.Int64()), time.RFC3339Nano)
	case parquet.Float:
		return appendFloat(dst, float64(v.Float()), 32)
	case parquet.Double:
		return appendFloat(dst, v.Double(), 64)
	}
	b := v.ByteArray()
	switch t := logical.(type) {
	case *meta.DecimalType:
		if len(b) > 0 && len(b) <= maxDecimal {
			n := new(big.Int).SetBytes(b)
			if b[0] >= 0x80 { // two's complement
				n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
			}
			return appendDecimal(dst, n, int(t.Scale))
		}
	case *meta.UUIDType:
		if len(b) == 16 {
			return fmt.Appendf(dst, `"%x-%x-%x-%x-%x"`, b[:4], b[4:6], b[6:8], b[8:10], b[10:])
		}
	}
	return appendString(dst, string(b))
}

func appendInteger(dst []byte, n int64, unsigned uint64, logical meta.LogicalTypeValue) []byte {
	switch t := logical.(type) {
	case *meta.IntType:
		if !t.IsSigned {
			return strconv.AppendUint(dst, unsigned, 10)
		}
	case *meta.DecimalType:
		return appendDecimal(dst, big.NewInt(n), int(t.Scale))
	case *meta.DateType:
		return appendTime(dst, time.Unix(n*secondsPerDay, 0), time.DateOnly)
	case *meta.TimeType:
		if at := since1970(n, t.Unit); n >= 0 && at.Unix() < secondsPerDay {
			return appendTime(dst, at, "15:04:05.999999999")
		}
	case *meta.TimestampType:
		if t.IsAdjustedToUTC {
			return appendTime(dst, since1970(n, t.Unit), time.RFC3339Nano)
		}
		return appendTime(dst, since1970(n, t.Unit), "2006-01-02T15:04:05.999999999")
	}
	return strconv.AppendInt(dst, n, 10)
}

func since1970(n int64, unit meta.TimeUnit) time.Time {
	switch unit.Value.(type) {
	case *meta.MilliSeconds:
		return time.UnixMilli(n)
	case *meta.MicroSeconds:
		return time.UnixMicro(n)
	}
	return time.Unix(0, n)
}

func appendTime(dst []byte, t time.Time, layout string) []byte {
	return append(t.UTC().AppendFormat(append(dst, '"'), layout), '"')
}

func appendDecimal(dst []byte, n *big.Int, scale int) []byte {
	if scale <= 0 || scale > maxDecimal {
		return n.Append(dst, 10)
	}
	if n.Sign() < 0 {
		dst = append(dst, '-')
	}
	digits := n.Abs(n).String()
	digits = strings.Repeat("0", max(scale+1-len(digits), 0)) + digits
	return append(dst, digits[:len(digits)-scale]+"."+digits[len(digits)-scale:]...)
}

func appendFloat(dst []byte, f float64, bits int) []byte {
	switch size := math.Abs(f); {
	case math.IsNaN(f) || math.IsInf(f, 0): // JSON has no such numbers
		return strconv.AppendQuote(dst, strconv.FormatFloat(f, 'g', -1, bits))
	case size != 0 && (size < 1e-6 || size >= 1e21):
		return strconv.AppendFloat(dst, f, 'e', -1, bits)
	}
	return strconv.AppendFloat(dst, f, 'f', -1, bits)
}

// appendString appends a JSON string. Package json would turn each byte that is not
// UTF-8 into U+FFFD; here it is \udc80 to \udcff, as by Python's surrogateescape.
func appendString(dst []byte, s string) []byte {
	dst = append(dst, '"')
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch i := strings.IndexRune("\"\\\n\r\t", r); {
		case r == utf8.RuneError && size == 1:
			dst = fmt.Appendf(dst, `\udc%02x`, s[0])
		case i >= 0:
			dst = append(dst, '\\', `"\nrt`[i])
		case r < ' ':
			dst = fmt.Appendf(dst, `\u%04x`, r)
		default:
			dst = append(dst, s[:size]...)
		}
		s = s[size:]
	}
	return append(dst, '"')
}
