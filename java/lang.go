package java

import (
	"iter"

	"github.com/gomr-project/gomr/internal/base/javalang"
)

// Decode is Text.toString: it returns s with each malformed UTF-8 sequence replaced by U+FFFD.
func Decode(s string) string { return javalang.Decode(s) }

// Encode returns s as Java writes it in UTF-8. A string that was cut between the halves of a surrogate pair holds
// each half as three bytes: Encode joins halves that have met again, and writes a lone one as '?'.
func Encode(s string) string { return javalang.Encode(s) }

// CodePoints yields the code points of s.
func CodePoints(s string) iter.Seq[rune] { return javalang.CodePoints(s) }

// Length is String.length.
func Length(s string) int { return javalang.Length(s) }

// FromChars returns the string of the given UTF-16 units.
func FromChars(chars ...uint16) string { return javalang.FromChars(chars...) }

// Trim is String.trim: it removes spaces and control characters up to U+0020 from both ends.
func Trim(s string) string { return javalang.Trim(s) }

// HashCode is String.hashCode.
func HashCode(s string) int32 { return javalang.HashCode(s) }

// Compare is String.compareTo: the difference of the first UTF-16 units that differ, or else of the lengths.
func Compare(a, b string) int { return javalang.Compare(a, b) }

// FormatDouble is Double.toString: 1.0, 0.001, 1.0E-4, 1.0E7, NaN, Infinity.
//
// The digits are those of Java 8 to 18, the versions that Hadoop runs on. They always read back as f, but are not
// always the fewest that do: 2e23 is 1.9999999999999998E23.
func FormatDouble(f float64) string { return javalang.FormatDouble(f) }

// FormatFloat is Float.toString. See [FormatDouble].
func FormatFloat(f float32) string { return javalang.FormatFloat(f) }
