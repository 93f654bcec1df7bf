package java

import (
	"slices"
	"strings"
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

func split(parts []string, s, expr string, limit int) []string {
	const special = `.$|()[{^?*+\`
	switch {
	case len(expr) == 1 && strings.IndexByte(special, expr[0]) < 0:
		return splitLiteral(parts, s, expr, limit)
	case len(expr) == 2 && expr[0] == '\\' && strings.IndexByte(special, expr[1]) >= 0:
		return splitLiteral(parts, s, expr[1:], limit)
	}
	return Compile(expr).split(parts, s, limit)
}

func splitLiteral(parts []string, s, sep string, limit int) []string {
	for limit <= 0 || len(parts) < limit-1 {
		i := strings.IndexByte(s, sep[0])
		if len(sep) > 1 {
			i = strings.Index(s, sep)
		}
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
			parts, from = append(parts, m.text[from:m.spans[0]]), m.spans[1]
		}
	}
	return lastPart(parts, m.text[from:], limit)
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
