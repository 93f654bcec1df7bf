package java

import (
	"strings"

	"github.com/gomr-project/gomr/internal/base/javalang"
)

// A StringBuilder is a java.lang.StringBuilder, for code that edits its text in
// place. Code that only appends is better served by a [strings.Builder].
type StringBuilder struct {
	chars []uint16
}

// Append adds s at the end, and returns b.
func (b *StringBuilder) Append(s string) *StringBuilder {
	for c := range javalang.Units(s) {
		b.chars = append(b.chars, c)
	}
	return b
}

// Len returns the length in UTF-16 units.
func (b *StringBuilder) Len() int { return len(b.chars) }

// String returns the text.
func (b *StringBuilder) String() string { return FromChars(b.chars...) }

func (b *StringBuilder) check(ok bool) {
	if !ok {
		panic(NewException("StringIndexOutOfBoundsException", "index out of range"))
	}
}

// CharAt returns the unit at i.
func (b *StringBuilder) CharAt(i int) uint16 {
	b.check(0 <= i && i < len(b.chars))
	return b.chars[i]
}

// SetCharAt replaces the unit at i.
func (b *StringBuilder) SetCharAt(i int, c uint16) {
	b.CharAt(i)
	b.chars[i] = c
}

// DeleteCharAt removes the unit at i, and returns b.
func (b *StringBuilder) DeleteCharAt(i int) *StringBuilder {
	b.CharAt(i)
	return b.Replace(i, i+1, "")
}

// Replace puts s in place of the units from start to end, or to the end of the
// text if that comes first. It returns b.
func (b *StringBuilder) Replace(start, end int, s string) *StringBuilder {
	end = min(end, len(b.chars))
	b.check(0 <= start && start <= end)
	b.chars = append(b.chars[:start], append(Chars(s), b.chars[end:]...)...)
	return b
}

// Insert adds s before the unit at i, and returns b.
func (b *StringBuilder) Insert(i int, s string) *StringBuilder { return b.Replace(i, i, s) }

// SetLength cuts the text to n units, or pads it with NULs.
func (b *StringBuilder) SetLength(n int) {
	b.check(n >= 0)
	b.chars = append(b.chars, make([]uint16, max(0, n-len(b.chars)))...)[:n]
}

// Reverse reverses the text, and returns b.
func (b *StringBuilder) Reverse() *StringBuilder {
	b.chars = Chars(Reverse(b.String()))
	return b
}

// NewBuilder returns a [strings.Builder] that holds s.
func NewBuilder(s string) *strings.Builder {
	var b strings.Builder
	b.WriteString(s)
	return &b
}

// A Joiner is a java.util.StringJoiner.
type Joiner struct {
	Separator, Prefix, Suffix string
	parts                     []string
}

// Add adds a part, and returns j.
func (j *Joiner) Add(s string) *Joiner {
	j.parts = append(j.parts, s)
	return j
}

// String returns the parts, joined.
func (j *Joiner) String() string {
	return Rejoin(j.Prefix + strings.Join(j.parts, j.Separator) + j.Suffix)
}
