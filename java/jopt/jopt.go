// Package jopt parses a command line as jopt-simple does, for the code that "gomr migrate" generates. Where Java
// throws, it panics with a [java.Exception].
package jopt

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/gomr-project/gomr/java"
)

// A Parser is an OptionParser.
type Parser struct {
	// Lenient takes what it does not know for arguments that are no options.
	Lenient bool

	specs map[string]*Spec
}

// A Spec is an OptionSpec.
type Spec struct {
	names                       []string
	description, separators     string
	takes, needs                bool // an argument
	required, help, takesNumber bool
	convert                     func(string) (any, error)
	defaults                    []any
}

func require(ok bool, message string) {
	if !ok {
		panic(java.NewException("joptsimple.OptionException", message))
	}
}

// Accepts declares an option that has one or more names.
func (p *Parser) Accepts(description string, names ...string) *Spec {
	if len(names) == 0 {
		panic(java.NewException("IllegalArgumentException", "need at least one option"))
	}
	if p.specs == nil {
		p.specs = map[string]*Spec{}
	}
	s := &Spec{names: slices.Clone(names), description: description}
	for _, name := range names {
		require(!strings.HasPrefix(name, "-") && !strings.ContainsFunc(name, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("?._-", r)
		}), name+" is not a legal option character")
		p.specs[name] = s
	}
	return s
}

// WithArgument has s take an argument, which may be required. It returns s, as the other setters do.
func (s *Spec) WithArgument(required bool) *Spec {
	s.takes, s.needs = true, required
	return s
}

// Required has s be an option that must be given.
func (s *Spec) Required() *Spec {
	s.required = true
	return s
}

// ForHelp has s make the required options needless.
func (s *Spec) ForHelp() *Spec {
	s.help = true
	return s
}

// SeparatedBy has each of some characters cut an argument of s into several.
func (s *Spec) SeparatedBy(separators string) *Spec {
	s.separators = separators
	return s
}

// OfNumbers has the arguments of s be numbers.
func OfNumbers[T any](s *Spec, parse func(string) (T, error)) *Spec {
	s.takesNumber, s.convert = true, func(text string) (any, error) { return parse(text) }
	return s
}

// OfBooleans has the arguments of s be true or false.
func (s *Spec) OfBooleans() *Spec {
	s.convert = func(text string) (any, error) { return java.EqualFold(text, "true"), nil }
	return s
}

// DefaultsTo gives s values for when it has none.
func DefaultsTo[T any](s *Spec, values ...T) *Spec {
	for _, v := range values {
		s.defaults = append(s.defaults, v)
	}
	return s
}

// find returns the option that has a name, or the only one whose name starts so.
func (p *Parser) find(name string) (found *Spec) {
	if s := p.specs[name]; s != nil || name == "" {
		return s
	}
	for other, s := range p.specs {
		switch {
		case !strings.HasPrefix(other, name):
		case found != nil:
			return nil
		default:
			found = s
		}
	}
	return found
}

// PrintHelp lists the options. Unlike Java, it neither aligns nor wraps them.
func (p *Parser) PrintHelp(w *java.Writer) {
	for _, name := range slices.Sorted(maps.Keys(p.specs)) {
		if s := p.specs[name]; s.names[0] == name {
			w.Println("--" + strings.Join(s.names, ", --") + "  " + s.description)
		}
	}
	w.Flush()
}
