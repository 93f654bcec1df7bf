package java

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/gomr-project/gomr/internal/base/javalang"
	"github.com/gomr-project/gomr/internal/base/scan"
)

// Blanks are a StringTokenizer's default delimiters. [strings.Fields] also
// splits at the vertical tab and at Unicode's other spaces.
const Blanks = " \t\n\r\f"

// A Tokenizer is a java.util.StringTokenizer.
type Tokenizer struct {
	rest, delimiters string
	ascii            [2]uint64 // the delimiters below 128, as bits
	limit            byte      // all the delimiters are below this, unless it is 0
	keep             bool
	null             bool // the delimiters are null
}

// NewTokenizer returns a tokenizer that splits s at runs of any of the
// characters in delimiters.
func NewTokenizer(s, delimiters string) *Tokenizer {
	return (&Tokenizer{rest: s}).SetDelimiters(delimiters)
}

// TokenizerOrNull is [NewTokenizer] for delimiters that may be null. Java throws for those only once they are needed.
func TokenizerOrNull(s string, delimiters *string) *Tokenizer {
	t := NewTokenizer(s, OrZero(delimiters))
	t.null = delimiters == nil
	return t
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
	t.null = false
	if delimiters == Blanks {
		t.delimiters, t.ascii, t.limit = Blanks, [2]uint64{1<<' ' | 1<<'\t' | 1<<'\n' | 1<<'\r' | 1<<'\f'}, ' '+1
		return t
	}
	t.delimiters, t.ascii, t.limit = delimiters, [2]uint64{}, 0
	for _, c := range []byte(delimiters) {
		if c < utf8.RuneSelf {
			t.ascii[c>>6] |= 1 << (c & 63)
			t.limit = max(t.limit, c+1)
		}
	}
	if !scan.IsASCII(delimiters) {
		t.limit = 0
	}
	return t
}

// KeepDelimiters says whether each delimiter is a token too, and returns t.
func (t *Tokenizer) KeepDelimiters(keep bool) *Tokenizer {
	t.keep = keep
	return t
}

// at reports whether the character at i is a delimiter, and returns its size.
func (t *Tokenizer) at(i int) (bool, int) {
	if c := t.rest[i]; c < utf8.RuneSelf {
		return t.has(c), 1
	}
	_, n := javalang.DecodeUnit(t.rest[i:])
	return strings.Contains(t.delimiters, t.rest[i:i+n]), n
}

func (t *Tokenizer) has(c byte) bool { return t.ascii[c>>6&1]>>(c&63)&1 != 0 }

// start returns where the next token starts.
func (t *Tokenizer) start() (i int) {
	if t.null {
		panic(NewException("NullPointerException", ""))
	}
	for !t.keep && i < len(t.rest) {
		c := t.rest[i]
		is, n := t.has(c), 1 // at is too big to be inlined, and a call for each byte shows
		if c >= utf8.RuneSelf {
			is, n = t.at(i)
		}
		if !is {
			break
		}
		i += n
	}
	return i
}

// end returns where the first delimiter from i is.
func (t *Tokenizer) end(i int) int {
	if t.limit > 0 {
		for ; ; i++ {
			i += scan.IndexBelow(t.rest[i:], t.limit)
			if i == len(t.rest) || t.has(t.rest[i]) {
				return i
			}
		}
	}
	for i < len(t.rest) {
		is, n := t.at(i)
		if is {
			break
		}
		i += n
	}
	return i
}

// More is hasMoreTokens.
func (t *Tokenizer) More() bool {
	return len(t.rest) > 1 && t.rest[1] >= t.limit && t.limit > 0 || t.start() < len(t.rest)
}

// Next is nextToken. At the end it throws NoSuchElementException.
func (t *Tokenizer) Next() string {
	start := t.start()
	if start == len(t.rest) {
		panic(NewException("NoSuchElementException", ""))
	}
	end := t.end(start)
	if end == start {
		_, end = t.at(0)
	}
	token := t.rest[start:end]
	t.rest = t.rest[end:]
	return token
}

// Count is countTokens: the number that are left.
func (t *Tokenizer) Count() int {
	n := 0
	for rest := *t; rest.rest != "" && rest.More(); rest.Next() {
		n++
	}
	return n
}
