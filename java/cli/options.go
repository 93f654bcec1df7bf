// Package cli parses a command line as Apache Commons CLI 1.9 does, for the code that
// "gomr migrate" generates. Where Java throws, it panics with a [java.Exception].
package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/java"
)

// Unlimited is the number of arguments of an option that takes any.
const Unlimited = -2

// An Option describes one option. It is its own builder too.
type Option struct {
	name, long           string
	argName, description string
	args                 int32
	required, optional   bool
}

// NewOption returns an option. Either name may be empty.
func NewOption(name, long string, hasArg bool, description string) *Option {
	return (&Option{name: name, long: long, description: description}).HasArg(hasArg)
}

// draft is the state of Java's OptionBuilder, all of whose methods are static.
var draft Option

// Draft returns the option that OptionBuilder is building.
func Draft() *Option { return &draft }

// Create is OptionBuilder.create: it returns a named copy of o, and resets o.
func (o *Option) Create(name string) *Option {
	made := *o
	made.name = name
	*o = Option{}
	return &made
}

// Build returns a copy of o.
func (o *Option) Build() *Option { return new(*o) }

// Long sets the long name.
func (o *Option) Long(name string) *Option {
	o.long = name
	return o
}

// Describe sets the description.
func (o *Option) Describe(text string) *Option {
	o.description = text
	return o
}

// ArgName sets what the help calls the argument.
func (o *Option) ArgName(name string) *Option {
	o.argName = name
	return o
}

// HasArg says whether the option takes one argument, or none.
func (o *Option) HasArg(has bool) *Option {
	if has {
		return o.Args(1)
	}
	return o.Args(0)
}

// Args sets the number of arguments, which may be [Unlimited].
func (o *Option) Args(n int32) *Option {
	o.args = n
	return o
}

// Optional lets the option do without its arguments.
func (o *Option) Optional() *Option {
	o.optional = true
	return o
}

// Required says whether the option must be given.
func (o *Option) Required(required bool) *Option {
	o.required = required
	return o
}

// Name returns the short name, or else the long one.
func (o *Option) Name() string { return cmp.Or(o.name, o.long) }

func (o *Option) hasArg() bool { return o.args > 0 || o.args == Unlimited }

// Options are those that a program takes. The zero value has none.
type Options struct {
	all      []*Option
	required []string // as they were when they were added
}

// Add adds an option, which hides any earlier one of its name.
func (s *Options) Add(o *Option) *Options {
	s.all = append(s.all, o)
	if o.required {
		s.required = append(without(s.required, o.Name()), o.Name())
	}
	return s
}

func without(names []string, name string) []string {
	return slices.DeleteFunc(names, func(other string) bool { return other == name })
}

func stripHyphens(token string) string {
	return strings.TrimPrefix(strings.TrimPrefix(token, "-"), "-")
}

func (s *Options) lookup(token string, nameOf func(*Option) string) *Option {
	name := stripHyphens(token)
	for _, o := range slices.Backward(s.all) {
		if name != "" && nameOf(o) == name {
			return o
		}
	}
	return nil
}

func (s *Options) short(token string) *Option { return s.lookup(token, (*Option).Name) }

func (s *Options) long(token string) *Option {
	return s.lookup(token, func(o *Option) string { return o.long })
}

func (s *Options) find(token string) *Option {
	if o := s.short(token); o != nil {
		return o
	}
	return s.long(token)
}

// matching returns the long names that a token is the start of, or the one that it is.
func (s *Options) matching(token string) (names []string) {
	if o := s.long(token); o != nil {
		return []string{o.long}
	}
	for _, o := range s.all {
		if o.long != "" && strings.HasPrefix(o.long, stripHyphens(token)) && !slices.Contains(names, o.long) {
			names = append(names, o.long)
		}
	}
	return names
}

// abbreviated returns the option whose long name starts with a token, or nil. It throws if several do.
func (s *Options) abbreviated(token string) *Option {
	switch names := s.matching(token); len(names) {
	case 0:
		return nil
	case 1:
		return s.find(names[0])
	default:
		panic(failure("AmbiguousOption", "Ambiguous option: '%s'  (could be: '%s')", token, strings.Join(names, "', '")))
	}
}

func failure(class, format string, args ...any) *java.Exception {
	return java.NewException("org.apache.commons.cli."+class+"Exception", fmt.Sprintf(format, args...))
}

// PrintHelp is HelpFormatter.printHelp. It does not wrap lines.
func (s *Options) PrintHelp(syntax, header, footer string) {
	sorted := slices.Clone(s.all)
	java.Sort(sorted, java.Comparing((*Option).Name, java.CompareFold))
	width := 0
	for _, o := range sorted {
		width = max(width, len(o.usage()))
	}
	lines := []string{"usage: " + syntax, header}
	for _, o := range sorted {
		lines = append(lines, strings.TrimRight(fmt.Sprintf(" %-*s   %s", width, o.usage(), o.description), " "))
	}
	fmt.Println(strings.Join(without(append(lines, footer), ""), "\n"))
}

func (o *Option) usage() string {
	text := "-" + o.name
	switch {
	case o.name == "":
		text = "   --" + o.long
	case o.long != "":
		text += ",--" + o.long
	}
	if o.hasArg() {
		text += " <" + cmp.Or(o.argName, "arg") + ">"
	}
	return text
}
