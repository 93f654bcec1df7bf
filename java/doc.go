// Package java keeps Java's rules where Go's differ, so that a job ported from
// Java writes the same bytes: how numbers are parsed and printed, how strings
// are measured, split, hashed and ordered, and the order of hash tables.
//
// It is the run-time library of the code that "gomr migrate" generates, and is shaped for that: it has what the
// translator writes, in the form that suits it. A port made by hand may call it too. What a released translator can
// write stays in every later release.
//
// The reference is OpenJDK 17 with UTF-8 and the en_US locale.
//
// # Conventions
//
//   - Strings are Go strings; positions and lengths count UTF-16 units. [Decode] makes
//     one from a record's bytes.
//   - A char is a uint16, and a List is a slice.
//   - A result that may be null is a pointer. See [Or] and [Ptr].
//   - A function named Parse returns an error. All others "throw": they panic with an
//     [Exception], which [Try] catches. [Must] turns the one into the other.
//   - Only a [Pattern] and a [BigDecimal] are safe for concurrent use.
//
// # Where to look
//
//	String, StringTokenizer    Split, Substring, Trim, Compare, HashCode, Tokens
//	java.util.regex            Compile, Matches, ReplaceAll
//	numbers as text            ParseInt, ParseDouble, FormatDouble, Format, DecimalFormat
//	casts and Math             Int, Long, Round, FloorMod, BigDecimal, Random
//	dates                      DateFormat, Calendar
//	collections                Map, Set, PriorityQueue, Sort, Stream
//	java.io                    Open, Create, Reader, Writer
package java
