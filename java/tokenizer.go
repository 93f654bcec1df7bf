package java

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// Blanks are a StringTokenizer's default delimiters. [strings.Fields] also
// splits at the vertical tab and at Unicode's other spaces.
const Blanks = " \t\n\r\f"

// A Tokenizer is a java.util.StringTokenizer.
type Tokenizer struct {
	rest, delimiters string
	ascii            [2]uint64 // the delimiters below 128, as bits
	keep             bool
}

// NewTokenizer returns a tokenizer that splits s at runs of any of the
// characters in delimiters.
func NewTokenizer(s, delimiters string) *Tokenizer {
	return (&Tokenizer{rest: s}).SetDelimiters(delimiters)
}

// Tokens yields the tokens of s, as a [Tokenizer] finds them.
func Tokens(s, delimiters string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for t := NewTokenizer(s, delimiters); t.More() && yield(t.Next()); {
			continue
		}
	}
}

// SetDelimiters changes the delimiters for the rest of the text, and returns t.
func (t *Tokenizer) SetDelimiters(delimiters string) *Tokenizer {
	t.delimiters, t.ascii = delimiters, [2]uint64{}
	for _, c := range []byte(delimiters) {
		if c < utf8.RuneSelf {
			t.ascii[c>>6] |= 1 << (c & 63)
		}
	}
	return t
}

// KeepDelimiters says whether each delimiter is a token too, and returns t.
func (t *Tokenizer) KeepDelimiters(keep bool) *Tokenizer {
	t.keep = keep
	return t
}

// skip returns the end of the run from i of delimiters, or of other characters.
func (t *Tokenizer) skip(i int, delimiters bool) int {
	for i < len(t.rest) {
		c, n := t.rest[i], 1
		is := t.ascii[c>>6&1]>>(c&63)&1 != 0
		if c >= utf8.RuneSelf {
			_, n = decodeUnit(t.rest[i:])
			is = strings.Contains(t.delimiters, t.rest[i:i+n])
		}
		if is != delimiters {
			break
		}
		i += n
	}
	return i
}

func (t *Tokenizer) start() int {
	if t.keep {
		return 0
	}
	return t.skip(0, true)
}

// More is hasMoreTokens.
func (t *Tokenizer) More() bool { return t.start() < len(t.rest) }

// Next is nextToken. At the end it throws NoSuchElementException.
func (t *Tokenizer) Next() string {
	start := t.start()
	if start == len(t.rest) {
		panic(NewException("NoSuchElementException", ""))
	}
	end := t.skip(start, false)
	if end == start {
		_, end = decodeUnit(t.rest)
	}
	token := t.rest[start:end]
	t.rest = t.rest[end:]
	return token
}

// Count is countTokens: the number that are left.
func (t *Tokenizer) Count() int {
	n := 0
	for rest := *t; rest.More(); rest.Next() {
		n++
	}
	return n
}
