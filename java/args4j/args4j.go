// Package args4j parses a command line as the library of that name does, for the code that "gomr migrate" generates.
// Where Java throws, it panics with a [java.Exception].
package args4j

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/java"
)

// A Parser is a CmdLineParser.
type Parser struct{ options, arguments []*Option }

// An Option is what @Option or @Argument declares.
type Option struct {
	names                                 []string // none for an argument
	index                                 int
	meta, usage                           string
	required, help, multiValued, isChoice bool
	flag                                  func(bool)
	set                                   func(string) bool // reports whether the value is valid
}

// Option declares an option.
func (p *Parser) Option(names ...string) *Option {
	o := &Option{names: names}
	p.options = append(p.options, o)
	return o
}

// Argument declares the argument at a position.
func (p *Parser) Argument(index int) *Option {
	o := &Option{index: index}
	p.arguments = append(p.arguments, o)
	slices.SortStableFunc(p.arguments, func(a, b *Option) int { return a.index - b.index })
	return o
}

// Describe gives o a name for its value and a line of help, and returns o.
func (o *Option) Describe(meta, usage string) *Option {
	o.meta, o.usage = meta, usage
	return o
}

// Required says whether o must be given, and returns o.
func (o *Option) Required(required bool) *Option {
	o.required = required
	return o
}

// Help says whether o makes the required options needless, and returns o.
func (o *Option) Help(help bool) *Option {
	o.help = help
	return o
}

// MultiValued lets an argument take all that are left, and returns o.
func (o *Option) MultiValued() *Option {
	o.multiValued = true
	return o
}

// Flag has o take no value.
func (o *Option) Flag(set func(bool)) { o.flag = set }

// Text has o take any value.
func (o *Option) Text(set func(string)) {
	Parsed(o, func(s string) (string, error) { return s, nil }, set)
}

// Parsed has o take a value that parse accepts.
func Parsed[T any](o *Option, parse func(string) (T, error), set func(T)) {
	o.set = func(s string) bool {
		v, err := parse(s)
		if err == nil {
			set(v)
		}
		return err == nil
	}
}

// Choice has o take the name of an enum's constant, in any case.
func (o *Option) Choice(names []string, set func(string)) {
	o.isChoice = true
	o.set = func(s string) bool {
		i := slices.IndexFunc(names, func(name string) bool { return java.EqualFold(name, s) })
		if i >= 0 {
			set(names[i])
		}
		return i >= 0
	}
}

func (o *Option) String() string {
	switch {
	case len(o.names) > 1:
		return o.names[0] + " (" + strings.Join(o.names[1:], ", ") + ")"
	case len(o.names) == 1:
		return o.names[0]
	case o.meta != "":
		return o.meta
	}
	return "ARG"
}

// A refusal ties an exception to its parser.
type refusal struct{ parser *Parser }

func (refusal) Error() string { return "bad command line" }

func (p *Parser) require(ok bool, format string, args ...any) {
	if !ok {
		const class = "org.kohsuke.args4j.CmdLineException"
		panic(&java.Exception{Class: class, Message: fmt.Sprintf(format, args...), Cause: refusal{p}})
	}
}

// ParserOf is CmdLineException.getParser.
func ParserOf(e *java.Exception) *Parser {
	r, _ := e.Cause.(refusal) //nolint:errorlint // Only the exception's own cause counts.
	return r.parser
}

// expand replaces each @file with the lines of the file.
func (p *Parser) expand(args []string) (expanded []string) {
	for _, arg := range args {
		if name, ok := strings.CutPrefix(arg, "@"); ok {
			p.require(java.Stat(name) != nil, "No such file: %s", name)
			expanded = append(expanded, java.ReadLines(name)...)
		} else {
			expanded = append(expanded, arg)
		}
	}
	return expanded
}

// option finds the option in args[at], and returns where its value would be. It may cut the value from the name.
func (p *Parser) option(args []string, at int) (*Option, int) {
	name, _, spaced := strings.Cut(args[at], " ")
	if !spaced {
		name, _, _ = strings.Cut(name, "=")
	}
	i := slices.IndexFunc(p.options, func(o *Option) bool { return slices.Contains(o.names, name) })
	p.require(i >= 0, `"%s" is not a valid option`, args[at])
	if _, value, ok := strings.Cut(args[at], "="); ok {
		args[at] = value
	} else if !spaced {
		at++
	}
	return p.options[i], at
}

// Parse is parseArgument.
func (p *Parser) Parse(args []string) {
	var given []*Option
	args = p.expand(args)
	for at, position := 0, 0; at < len(args); {
		var o *Option
		if strings.HasPrefix(args[at], "-") {
			o, at = p.option(args, at)
		} else {
			p.require(len(p.arguments) > 0, "No argument is allowed: %s", args[at])
			p.require(position < len(p.arguments), "Too many arguments: %s", args[at])
			if o = p.arguments[position]; !o.multiValued {
				position++
			}
		}
		given = append(given, o)
		if o.flag != nil {
			o.flag(true)
			continue
		}
		p.take(o, args, at)
		at++
	}
	if slices.ContainsFunc(given, func(o *Option) bool { return o.help }) {
		return
	}
	for _, o := range p.sorted() {
		p.require(!o.required || slices.Contains(given, o), `Option "%s" is required`, o)
	}
	for _, o := range p.arguments {
		p.require(!o.required || slices.Contains(given, o), `Argument "%s" is required`, o)
	}
}

// take gives o the value in args[at]. Its messages are Java's, which blame whatever argument comes before.
func (p *Parser) take(o *Option, args []string, at int) {
	p.require(at < len(args), `Option "%s" takes an operand`, o)
	value := args[at]
	if o.isChoice {
		value = strings.ReplaceAll(value, "-", "_")
	}
	if !o.set(value) {
		p.require(at > 0, `Option "%s" takes an operand`, o)
		p.require(false, `"%s" is not a valid value for "%s"`, value, args[at-1])
	}
}

func (p *Parser) sorted() []*Option {
	return slices.SortedFunc(slices.Values(p.options), func(a, b *Option) int {
		return java.Compare(a.String(), b.String())
	})
}

// Example is printExample for all the options that have help.
func (p *Parser) Example() (text string) {
	for _, o := range p.sorted() {
		if o.usage != "" {
			text += strings.TrimSuffix(" "+o.String()+" "+o.meta, " ")
		}
	}
	return text
}

// PrintUsage lists the arguments and options that have help. Unlike Java, it neither aligns nor wraps them.
func (p *Parser) PrintUsage(w *java.Writer) {
	for _, o := range slices.Concat(p.arguments, p.sorted()) {
		if o.usage != "" && o.names == nil {
			w.Println(" " + o.String() + " : " + o.usage)
		} else if o.usage != "" {
			w.Println(strings.TrimSuffix(" "+o.String()+" "+o.meta, " ") + " : " + o.usage)
		}
	}
	w.Flush()
}
