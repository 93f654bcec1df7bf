package java

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/internal/base/scan"
)

// usualParts is the room that a split starts with. The functions that make it are
// small enough to be inlined, so it lies on the caller's stack unless the parts are kept.
const usualParts = 16

// Split is String.split: expr is a regular expression, and empty strings at the
// end are dropped.
func Split(s, expr string) []string { return split(make([]string, 0, usualParts), s, expr, 0) }

// SplitN is String.split with a limit: at most that many strings if it is
// positive, and all of them, even empty ones at the end, if it is negative.
func SplitN(s, expr string, limit int) []string {
	return split(make([]string, 0, usualParts), s, expr, limit)
}

// Split is Pattern.split. See [SplitN].
func (p *Pattern) Split(s string, limit int) []string {
	return p.split(make([]string, 0, usualParts), s, limit)
}

var isSpecial = [256]bool{
	'.':  true,
	'$':  true,
	'|':  true,
	'(':  true,
	')':  true,
	'[':  true,
	'{':  true,
	'^':  true,
	'?':  true,
	'*':  true,
	'+':  true,
	'\\': true,
}

func split(parts []string, s, expr string, limit int) []string {
	switch {
	case len(expr) == 1 && !isSpecial[expr[0]]:
		return splitLiteral(parts, s, expr, limit)
	case len(expr) == 2 && expr[0] == '\\' && isSpecial[expr[1]]:
		return splitLiteral(parts, s, expr[1:], limit)
	}
	return Compile(expr).split(parts, s, limit)
}

// splitByte reads the parts off a mask of 128 bits, in which most lines fit. So its loop
// turns as often for each line of a table, which the processor can predict.
func splitByte(parts []string, s string, sep byte, limit int) []string {
	from := 0
	for base := 0; base < len(s); base += 128 {
		for low, high := scan.Marks(s[base:], sep); low|high != 0; {
			less, borrow := bits.Sub64(low, 1, 0)
			i := base + bits.TrailingZeros64(low) + bits.TrailingZeros64(high)&-int(borrow)
			parts, from = append(parts, s[from:i]), i+1
			low, high = low&less, high&(high-borrow)
		}
	}
	return lastPart(parts, s[from:], limit)
}

func splitLiteral(parts []string, s, sep string, limit int) []string {
	if len(sep) == 1 && limit <= 0 {
		return splitByte(parts, s, sep[0], limit)
	}
	for limit <= 0 || len(parts) < limit-1 {
		i := strings.Index(s, sep)
		if i < 0 {
			break
		}
		parts, s = append(parts, s[:i]), s[i+len(sep):]
	}
	return lastPart(parts, s, limit)
}

func (p *Pattern) split(parts []string, s string, limit int) []string {
	if p.literal != "" {
		return splitLiteral(parts, s, p.literal, limit)
	}
	m, from := p.borrow(s), 0
	defer m.release()
	for (limit <= 0 || len(parts) < limit-1) && m.Find() {
		if m.spans[1] > 0 {
			parts, from = append(parts, m.slice(from, m.spans[0])), m.spans[1]
		}
	}
	return lastPart(parts, m.slice(from, len(s)), limit)
}

// lastPart adds what follows the last separator, and applies a limit of 0.
func lastPart(parts []string, rest string, limit int) []string {
	if parts = append(parts, rest); limit == 0 && len(parts) > 1 {
		for len(parts) > 0 && parts[len(parts)-1] == "" {
			parts = parts[:len(parts)-1]
		}
	}
	return slices.Clip(parts)
}
