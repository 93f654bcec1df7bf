package java

import (
	"cmp"
	"encoding/binary"
	"math"
	"strconv"

	"github.com/gomr-project/gomr/internal/base/javalang"
	"github.com/gomr-project/gomr/internal/base/scan"
)

// Integer is the set of Java's byte, short, int and long, and Go's int.
type Integer interface {
	int8 | int16 | int32 | int64 | int
}

// FormatInt is toString for an integer of any size. Unlike [strconv.Itoa], it does not
// allocate if the result is only joined to other strings.
func FormatInt[T Integer](n T) string { return string(appendInt(make([]byte, 0, 20), int64(n))) }

func appendInt(b []byte, n int64) []byte {
	if uint64(n) >= 1e8 {
		return strconv.AppendInt(b, n, 10)
	}
	digits, size := scan.FormatWord(uint64(n))
	return binary.LittleEndian.AppendUint64(b, digits)[:len(b)+size]
}

// Int is Java's cast from floating point to int: it saturates, and NaN is 0.
func Int[F float32 | float64](f F) int32 {
	return int32(max(math.MinInt32, min(math.MaxInt32, Long(f))))
}

// Long is Java's cast from floating point to long: it saturates, and NaN is 0.
func Long[F float32 | float64](f F) int64 {
	switch {
	case f >= math.MaxInt64:
		return math.MaxInt64
	case f <= math.MinInt64:
		return math.MinInt64
	case math.IsNaN(float64(f)):
		return 0
	}
	return int64(f)
}

// Round is Math.round for a double: halves go up, so -2.5 becomes -2.
func Round(f float64) int64 {
	floor := math.Floor(f)
	if f-floor >= 0.5 {
		floor++
	}
	return Long(floor)
}

// RoundFloat is Math.round for a float.
func RoundFloat(f float32) int32 { return Int(float64(Round(float64(f)))) }

// Abs is Math.abs for an integer. The least value of a type stays negative.
func Abs[T Integer](n T) T { return max(n, -n) }

// FloorDiv is Math.floorDiv.
func FloorDiv[T Integer](a, b T) T {
	if a%b != 0 && (a < 0) != (b < 0) {
		return a/b - 1
	}
	return a / b
}

// FloorMod is Math.floorMod.
func FloorMod[T Integer](a, b T) T { return a - FloorDiv(a, b)*b }

// Signum is Math.signum.
func Signum[F float32 | float64](f F) F {
	if f == 0 || math.IsNaN(float64(f)) {
		return f
	}
	return F(math.Copysign(1, float64(f)))
}

// DoubleBits is Double.doubleToLongBits, for which all NaNs are one.
func DoubleBits(f float64) int64 {
	if math.IsNaN(f) {
		return 0x7ff8000000000000
	}
	return int64(math.Float64bits(f))
}

// FloatBits is Float.floatToIntBits, and so Float.hashCode.
func FloatBits(f float32) int32 {
	if math.IsNaN(float64(f)) {
		return 0x7fc00000
	}
	return int32(math.Float32bits(f))
}

// CompareFloat is Double.compare and Float.compare: -0.0 is less than 0.0, and
// NaN is the greatest value.
func CompareFloat[F float32 | float64](a, b F) int {
	switch {
	case a < b:
		return -1
	case a > b:
		return 1
	}
	return cmp.Compare(DoubleBits(float64(a)), DoubleBits(float64(b)))
}

// CompareBool is Boolean.compare.
func CompareBool(a, b bool) int { return javalang.CompareBool(a, b) }

// HashInt is hashCode for an Integer, Short, Byte or Character, and for a
// LongWritable, which takes the low half.
func HashInt[T Integer | uint16](n T) int32 { return int32(n) }

// HashLong is Long.hashCode.
func HashLong(n int64) int32 { return int32(n ^ n>>32) }

// HashDouble is Double.hashCode.
func HashDouble(f float64) int32 { return HashLong(DoubleBits(f)) }

// HashBool is Boolean.hashCode.
func HashBool(b bool) int32 {
	if b {
		return 1231
	}
	return 1237
}

// HashSlice is Arrays.hashCode, List.hashCode and Objects.hash.
func HashSlice[T any](s []T, hash func(T) int32) int32 {
	h := int32(1)
	for _, v := range s {
		h = 31*h + hash(v)
	}
	return h
}

// ToIntExact is Math.toIntExact: it throws ArithmeticException if n is no int.
func ToIntExact(n int64) int32 {
	if int64(int32(n)) != n {
		panic(NewException("ArithmeticException", "integer overflow"))
	}
	return int32(n)
}

// AddExact is Math.addExact.
func AddExact(a, b int64) int64 {
	if a+b < a != (b < 0) {
		panic(NewException("ArithmeticException", "long overflow"))
	}
	return a + b
}

// MultiplyExact is Math.multiplyExact.
func MultiplyExact(a, b int64) int64 {
	if b != 0 && (a*b/b != a || b == -1 && a == math.MinInt64) {
		panic(NewException("ArithmeticException", "long overflow"))
	}
	return a * b
}

// AddAndGet adds n to *p and returns the sum.
func AddAndGet[T Integer](p *T, n T) T {
	*p += n
	return *p
}
