package keyfield

import (
	"cmp"
	"strings"

	"github.com/gomr-project/gomr/internal/base/javalang"
	"github.com/gomr-project/gomr/writable"
)

// Compare orders two keys by their parts. A missing part comes first. Keys
// whose parts are all equal compare as equal.
//
// Hadoop's comparator is not an order everywhere: it puts each of two keys that
// both lack a part before the other, and contradicts itself on some text that
// is no number. Compare agrees with it wherever it is consistent.
func (s *Spec) Compare(a, b string) int {
	if len(s.parts) == 0 {
		return strings.Compare(a, b)
	}
	for i := range s.parts {
		p := &s.parts[i]
		x, hasX := s.cut(a, p)
		y, hasY := s.cut(b, p)
		var c int
		switch {
		case hasX && !hasY:
			c = 1
		case hasY && !hasX:
			c = -1
		case p.numeric:
			c = parseNumber(x).compare(parseNumber(y))
		default:
			c = strings.Compare(x, y)
		}
		if c != 0 && p.reverse {
			return -c
		} else if c != 0 {
			return c
		}
	}
	return 0
}

// SortKey adds to k bytes that sort as Compare does.
func (s *Spec) SortKey(k *writable.Key, key string) {
	if len(s.parts) == 0 {
		k.Text(key)
	}
	for i := range s.parts {
		p := &s.parts[i]
		text, ok := s.cut(key, p)
		k.Bool(ok != p.reverse)
		switch {
		case !ok:
		case p.numeric:
			parseNumber(text).sortKey(k, p.reverse)
		case p.reverse:
			k.TextDesc(text)
		default:
			k.Text(text)
		}
	}
}

// A number is the decimal of any length at the start of a part.
type number struct {
	sign     int
	whole    string // without leading zeros
	fraction string // without trailing zeros
	padded   bool   // a positive integer with leading zeros, which Hadoop puts before its equal
	letter   byte   // the first byte of text that is no number at all
}

func digits(s string) (prefix, rest string) {
	i := 0
	for i < len(s) && '0' <= s[i] && s[i] <= '9' {
		i++
	}
	return s[:i], s[i:]
}

func parseNumber(s string) (n number) {
	s, negative := strings.CutPrefix(s, "-")
	whole, rest := digits(s)
	if after, ok := strings.CutPrefix(rest, "."); ok {
		n.fraction, _ = digits(after)
	} else if whole == "" && rest != "" && !negative {
		n.letter = rest[0]
	}
	n.whole, n.fraction = strings.TrimLeft(whole, "0"), strings.TrimRight(n.fraction, "0")
	if n.whole != "" || n.fraction != "" {
		n.sign = 1
		if negative {
			n.sign = -1
		}
		n.padded = !negative && rest == "" && whole != n.whole
	}
	return n
}

// rank places text among the zeros. Hadoop compares its first byte, signed,
// with the digit 0.
func (n number) rank() int32 {
	if n.letter == 0 {
		return '0'
	}
	return int32(int8(n.letter))
}

func (n number) compare(m number) int {
	if n.sign != m.sign || n.sign == 0 {
		return cmp.Or(cmp.Compare(n.sign, m.sign), cmp.Compare(n.rank(), m.rank()))
	}
	return n.sign * cmp.Or(cmp.Compare(len(n.whole), len(m.whole)), strings.Compare(n.whole, m.whole),
		strings.Compare(n.fraction, m.fraction), javalang.CompareBool(m.padded, n.padded))
}

func (n number) sortKey(k *writable.Key, reverse bool) {
	// One integer holds the sign and the length, or the rank of a zero.
	head := n.rank()
	if n.sign != 0 {
		head = int32(n.sign * (256 + len(n.whole)))
	}
	if reverse {
		head = -head
	}
	k.Int32(head)
	if n.sign != 0 && (n.sign < 0) != reverse {
		k.TextDesc(n.whole)
		k.TextDesc(n.fraction)
		k.Bool(n.padded)
	} else if n.sign != 0 {
		k.Text(n.whole)
		k.Text(n.fraction)
		k.BoolDesc(n.padded)
	}
}
