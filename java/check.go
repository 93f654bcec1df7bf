package java

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// These functions check an argument as the JDK does, where Go would take it, or fail in another way.

func throwUnless(ok bool, class, message string) {
	if !ok {
		panic(NewException(class, message))
	}
}

// Capacity returns the size that a new collection is to have room for, which must not be negative.
func Capacity(n int) int {
	throwUnless(n >= 0, "IllegalArgumentException", "Illegal Capacity: "+strconv.Itoa(n))
	return n
}

// ArrayLength returns the length of a new array, which must not be negative.
func ArrayLength(n int) int {
	throwUnless(n >= 0, "NegativeArraySizeException", strconv.Itoa(n))
	return n
}

// Subsequence is [Substring] for the methods that throw IndexOutOfBoundsException itself.
func Subsequence(s string, start, end int) string {
	if length := Length(s); start < 0 || start > end || end > length {
		panic(NewException("IndexOutOfBoundsException", fmt.Sprintf("start %d, end %d, length %d", start, end, length)))
	}
	return Substring(s, start, end)
}

// checkIndex returns i if a list of the given length has such an element, and otherwise
// throws IndexOutOfBoundsException.
func checkIndex(i, length int) int {
	if i < 0 || i >= length {
		panic(NewException("IndexOutOfBoundsException", outOfBounds(i, length)))
	}
	return i
}

// Span returns n elements from an offset, or throws an exception of the given class.
func Span[T any](list []T, offset, n int, class string) []T {
	throwUnless(offset >= 0 && n >= 0 && offset+n <= len(list), class, "range outside the array")
	return Slice(list, offset, offset+n)
}

// Between returns the part of an array that Arrays.sort and Arrays.fill are given.
func Between[T any](list []T, from, to int) []T {
	throwUnless(from <= to, "IllegalArgumentException", "range ends before it starts")
	return Slice(list, from, to)
}

// Radix returns the radix in which Integer.toString writes: 10 in place of one that is out of range.
func Radix(radix int) int {
	if radix < 2 || radix > 36 {
		return 10
	}
	return radix
}

// ForDigit is Character.forDigit.
func ForDigit(digit int32, radix int) uint16 {
	if Radix(radix) != radix || digit < 0 || int(digit) >= radix {
		return 0
	}
	return uint16(strconv.FormatInt(int64(digit), radix)[0])
}

// FromCodePoint is Character.toString for a code point, which may be half a pair.
func FromCodePoint(r rune) string {
	throwUnless(0 <= r && r <= unicode.MaxRune, "IllegalArgumentException", "Not a valid Unicode code point")
	if r <= 0xFFFF {
		return FromChars(uint16(r))
	}
	return string(r)
}

// Divisor returns a BigInteger that is not zero, or for a modulus, one that is positive.
func Divisor(n *big.Int, modulus bool) *big.Int {
	throwUnless(n.Sign() > 0 || !modulus, "ArithmeticException", "BigInteger: modulus not positive")
	throwUnless(n.Sign() != 0, "ArithmeticException", "BigInteger divide by zero")
	return n
}

// Power is BigInteger.pow.
func Power(n *big.Int, exponent int) *big.Int {
	throwUnless(exponent >= 0, "ArithmeticException", "Negative exponent")
	return new(big.Int).Exp(n, big.NewInt(int64(exponent)), nil)
}

// ConvertTime is TimeUnit.convert, between units that are given in milliseconds. It saturates.
func ConvertTime(n, from, to int64) int64 {
	if from < to {
		return n / (to / from)
	}
	switch factor := from / to; {
	case n > math.MaxInt64/factor:
		return math.MaxInt64
	case n < -(math.MaxInt64 / factor):
		return math.MinInt64
	default:
		return n * factor
	}
}

// JoinFile is new File(parent, child), which resolves no dots.
func JoinFile(parent, child string) string {
	if child != "" || parent == "" {
		parent += "/" + child
	}
	return ReplaceAll(parent, `(?<=/)/|(?<=[^/])/+$`, "")
}

// NumericValue is Character.getNumericValue. A numeral such as Ⅷ or ② has the value of the number that it is a form
// of. Go has no table of the others, so for those it fails in a way that no catch hides.
func NumericValue(r rune) int {
	if !unicode.In(r, unicode.Nl, unicode.No) {
		return Digit(r, 36)
	}
	plain := norm.NFKC.String(string(r))
	if n, err := strconv.Atoi(strings.Trim(plain, "().")); err == nil {
		return n
	}
	if strings.Contains(plain, "⁄") && !strings.HasSuffix(plain, "⁄") && r != '↉' {
		return -2 // a fraction
	}
	if 'Ⅰ' <= r && r <= 'ⅿ' {
		return [...]int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 50, 100, 500, 1000}[(r-'Ⅰ')%16]
	}
	panic("java: Character.getNumericValue is not supported for " + strconv.QuoteRune(r))
}
