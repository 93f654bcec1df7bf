package java

import (
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gomr-project/gomr/internal/base/javalang"
)

// Java's search moves on by UTF-16 units, so a match may start between the halves of a
// surrogate pair. A Matcher counts bytes, and the middle of the pair's four stands for
// that place:
//
//	F0 9F   98 80    U+1F600
//	D83D  | DE00
const midPair = 2

// pairAround returns the character whose middle is at i, or 0.
func (m *Matcher) pairAround(i int) rune {
	if i < midPair || m.text[i-midPair] < 0xF0 {
		return 0
	}
	if r, n := utf8.DecodeRuneInString(m.text[i-midPair:]); n == utf8.UTFMax {
		return r
	}
	return 0
}

// at returns the character at i and its size, which is 0 at the end.
func (m *Matcher) at(i int) (rune, int) {
	if i < len(m.text) && m.text[i] < utf8.RuneSelf {
		return rune(m.text[i]), 1
	}
	return m.wideAt(i)
}

func (m *Matcher) wideAt(i int) (rune, int) {
	if pair := m.pairAround(i); pair != 0 {
		_, low := utf16.EncodeRune(pair)
		return low, midPair
	}
	return javalang.DecodeUnit(m.text[i:])
}

// before returns the character that ends at i and its size.
func (m *Matcher) before(i int) (rune, int) {
	if pair := m.pairAround(i); pair != 0 {
		high, _ := utf16.EncodeRune(pair)
		return high, midPair
	}
	if i >= javalang.HalfLen && javalang.IsHalf(m.text[i-javalang.HalfLen:]) {
		return javalang.DecodeUnit(m.text[i-javalang.HalfLen:])
	}
	return utf8.DecodeLastRuneInString(m.text[:i])
}

// slice returns the text between two offsets.
func (m *Matcher) slice(start, end int) string {
	if start == end || m.pairAround(start) == 0 && m.pairAround(end) == 0 {
		return m.text[start:end]
	}
	m.cut = true
	if m.pairAround(start) != 0 {
		low, _ := m.at(start)
		return FromChars(uint16(low)) + m.slice(start+midPair, end)
	}
	high, _ := m.before(end)
	return m.text[start:end-midPair] + FromChars(uint16(high))
}

// position turns an offset, or -1, into UTF-16 units. It counts from the last one.
func (m *Matcher) position(i int) int {
	switch c := &m.counted; {
	case i < 0:
		return -1
	case m.pairAround(i) != 0:
		return m.position(i-midPair) + 1
	case i < c.bytes:
		c.bytes, c.units = i, c.units-Length(m.text[i:c.bytes])
	default:
		c.bytes, c.units = i, c.units+Length(m.text[c.bytes:i])
	}
	return m.counted.units
}

// offset undoes position.
func (m *Matcher) offset(position int) int {
	if head := Subsequence(m.text, 0, position); len(head) == position { // it throws if it is out of range
		return position
	}
	i := 0
	for range position {
		if _, n := m.at(i); n == utf8.UTFMax {
			i += midPair
		} else {
			i += n
		}
	}
	return i
}
