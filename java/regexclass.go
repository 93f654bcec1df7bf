package java

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// In and and or, a nil test is absent.

func and(a, b func(rune) bool) func(rune) bool {
	if a == nil || b == nil {
		return or(a, b)
	}
	return func(r rune) bool { return a(r) && b(r) }
}

func or(a, b func(rune) bool) func(rune) bool {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return func(r rune) bool { return a(r) || b(r) }
}

func not(test func(rune) bool) func(rune) bool {
	return func(r rune) bool { return !test(r) }
}

func in(tables ...*unicode.RangeTable) func(rune) bool {
	return func(r rune) bool { return unicode.In(r, tables...) }
}

func isVertical(r rune) bool { return '\n' <= r && r <= '\r' || r == 0x85 || r|1 == 0x2029 }

// IsAlphabetic is Character.isAlphabetic.
func IsAlphabetic(r rune) bool { return unicode.In(r, unicode.L, unicode.Nl, unicode.Other_Alphabetic) }

// IsLower is Character.isLowerCase, which takes in more than [unicode.IsLower].
func IsLower(r rune) bool { return unicode.IsLower(r) || unicode.Is(unicode.Other_Lowercase, r) }

// IsUpper is Character.isUpperCase, which takes in more than [unicode.IsUpper].
func IsUpper(r rune) bool { return unicode.IsUpper(r) || unicode.Is(unicode.Other_Uppercase, r) }

// IsLetterOrDigit is Character.isLetterOrDigit.
func IsLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// posixClasses match only ASCII unless UnicodeClasses is set.
var posixClasses = map[string]func(rune) bool{
	"Lower":  IsLower,
	"Upper":  IsUpper,
	"Alpha":  IsAlphabetic,
	"Digit":  unicode.IsDigit,
	"Alnum":  or(IsAlphabetic, unicode.IsDigit),
	"Punct":  unicode.IsPunct,
	"Graph":  and(unicode.IsGraphic, not(unicode.IsSpace)),
	"Print":  unicode.IsGraphic,
	"Blank":  func(r rune) bool { return r == '\t' || unicode.Is(unicode.Zs, r) },
	"Cntrl":  unicode.IsControl,
	"XDigit": in(unicode.Nd, unicode.Hex_Digit),
	"Space":  unicode.IsSpace,
	"Word":   or(IsAlphabetic, in(unicode.M, unicode.Nd, unicode.Pc, unicode.Join_Control)),
}

// namedClasses are by lower-case name, without Is or java before it.
var namedClasses = map[string]func(rune) bool{
	"ascii":         func(r rune) bool { return r < utf8.RuneSelf },
	"alphabetic":    IsAlphabetic,
	"letter":        unicode.IsLetter,
	"letterordigit": IsLetterOrDigit,
	"digit":         unicode.IsDigit,
	"lowercase":     IsLower,
	"uppercase":     IsUpper,
	"punctuation":   unicode.IsPunct,
	"control":       unicode.IsControl,
	"ideographic":   in(unicode.Ideographic),
	"white_space":   unicode.IsSpace,
	"whitespace":    unicode.IsSpace,
}

// namedClass returns the class of \d, \s, \w, \h, \v or \p.
func (p *regexParser) namedClass(letter rune) func(rune) bool {
	switch letter {
	case 'h':
		return func(r rune) bool { return r == '\t' || r == 0x180E || unicode.Is(unicode.Zs, r) }
	case 'v':
		return isVertical
	case 'p':
		if p.eat("{") {
			return p.property(p.until("}"))
		}
		return p.property(string(p.next()))
	}
	return p.property(map[rune]string{'d': "Digit", 's': "Space", 'w': "Word"}[letter])
}

func (p *regexParser) property(name string) func(rune) bool {
	if p.flags&CaseInsensitive != 0 {
		switch name {
		case "Lower", "Upper":
			name = "Alpha"
		case "Ll", "Lu", "Lt":
			return in(unicode.Ll, unicode.Lu, unicode.Lt)
		}
	}
	if test := posixClasses[name]; test != nil {
		if p.flags&UnicodeClasses != 0 {
			p.pattern.byPoints = true
			return test
		}
		if name == "Punct" {
			test = or(test, unicode.IsSymbol)
		}
		return and(namedClasses["ascii"], test)
	}
	p.pattern.byPoints = true
	if name == "javaWhitespace" {
		return IsWhitespace
	}
	short := name
	for _, prefix := range []string{"Is", "java", "gc=", "general_category=", "sc=", "script="} {
		short = strings.TrimPrefix(short, prefix)
	}
	if table := unicode.Categories[short]; table != nil {
		return in(table)
	}
	if test := namedClasses[strings.ToLower(short)]; test != nil {
		return test
	}
	for script, table := range unicode.Scripts {
		if short != name && strings.EqualFold(script, short) {
			return in(table)
		}
	}
	p.unsupported(`\p{` + name + `}`)
	return unicode.IsLetter
}
