package jopt

import (
	"slices"
	"strings"

	"github.com/gomr-project/gomr/java"
)

// A Set is an OptionSet: what a command line gave.
type Set struct {
	Others []string // the arguments that are no options

	parser *Parser
	given  map[*Spec][]string
	left   []string
}

// Parse reads a command line.
func (p *Parser) Parse(args []string) *Set {
	set := &Set{parser: p, given: map[*Spec][]string{}, left: args}
	for len(set.left) > 0 {
		arg := set.next()
		switch {
		case arg == "--":
			set.Others, set.left = append(set.Others, set.left...), nil
		case !isOption(arg):
			set.Others = append(set.Others, arg)
		case !set.option(arg):
			require(p.Lenient, arg+" is not a recognized option")
			set.Others = append(set.Others, arg)
		}
	}
	for s := range set.given {
		if s.help {
			return set
		}
	}
	for name, s := range p.specs {
		require(!s.required || set.Has(s), "Missing required option(s) ["+name+"]")
	}
	return set
}

func isOption(arg string) bool { return strings.HasPrefix(arg, "-") && arg != "-" && arg != "--" }

func (set *Set) next() string {
	arg := set.left[0]
	set.left = set.left[1:]
	return arg
}

// option reads one argument that starts with a hyphen. It may be several options of one letter.
// It reports whether the parser knows them.
func (set *Set) option(arg string) bool {
	word, long := strings.CutPrefix(arg[1:], "-")
	name, value, hasValue := strings.Cut(word, "=")
	if s := set.parser.find(name); s != nil {
		set.add(s, java.Ptr(value, hasValue))
		return true
	}
	var flags []*Spec
	var rest *string
	for i, letter := range word {
		s := set.parser.find(string(letter))
		if s == nil || long {
			return false
		}
		flags = append(flags, s)
		if s.takes {
			after := word[i+len(string(letter)):]
			rest = java.Ptr(after, after != "")
			break
		}
	}
	for _, s := range flags {
		set.add(s, rest)
	}
	return true
}

// add notes that an option was given. Value is nil if its own argument held none.
func (set *Set) add(s *Spec, value *string) {
	switch {
	case !s.takes:
		value = nil
	case value != nil:
	case s.needs:
		require(len(set.left) > 0, "Option "+s.names[0]+" requires an argument")
		value = new(set.next())
	case len(set.left) > 0 && (!isOption(set.left[0]) || s.takesNumber) && s.converts(set.left[0]):
		value = new(set.next())
	}
	values := set.given[s]
	if value != nil {
		parts := slices.Collect(java.Tokens(*value, s.separators+"\x00"))
		if parts == nil {
			parts = []string{*value}
		}
		values = append(values, parts...)
	}
	set.given[s] = values
}

func (s *Spec) converts(text string) bool {
	parts := slices.Collect(java.Tokens(text, s.separators))
	return s.convert == nil || !slices.ContainsFunc(parts, func(part string) bool {
		_, err := s.convert(part)
		return err != nil
	})
}

// Spec returns the option that has a name, or nil.
func (set *Set) Spec(name string) *Spec { return set.parser.specs[name] }

// Has reports whether an option was given.
func (set *Set) Has(s *Spec) bool {
	_, ok := set.given[s]
	return ok
}

// HasArgument reports whether an option was given with an argument.
func (set *Set) HasArgument(s *Spec) bool { return len(set.given[s]) > 0 }

// HasOptions reports whether any option was given.
func (set *Set) HasOptions() bool { return len(set.given) > 0 }

// Values is valuesOf: an option's arguments, or else its defaults.
func Values[T any](set *Set, s *Spec) []T {
	if s != nil && !set.HasArgument(s) {
		return java.Apply(s.defaults, java.Cast[T])
	}
	return java.Apply(set.given[s], func(text string) T {
		if s.convert == nil {
			return any(text).(T)
		}
		v, err := s.convert(text)
		require(err == nil, "Cannot parse argument '"+text+"' of option "+s.names[0])
		return v.(T)
	})
}

// Value is valueOf: an option's one value, or nil.
func Value[T any](set *Set, s *Spec) *T {
	values := Values[T](set, s)
	if len(values) == 0 {
		return nil
	}
	require(len(values) == 1, "Found multiple arguments for option "+s.names[0]+", but you asked for only one")
	return &values[0]
}

// Named is valueOf for a name. Of several defaults it takes the first.
func (set *Set) Named(name string) any {
	if s := set.Spec(name); s != nil && !set.Has(s) && len(s.defaults) > 0 {
		return s.defaults[0]
	}
	return java.OrZero(Value[any](set, set.Spec(name)))
}
