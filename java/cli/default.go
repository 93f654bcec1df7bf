package cli

import (
	"strings"

	"github.com/gomr-project/gomr/java"
)

// Default is DefaultParser.
func Default(options *Options, args []string) *CommandLine {
	p := &parser{Options: options, line: &CommandLine{Args: []string{}}}
	for i, token := range args {
		if token == "--" {
			p.line.Args = append(p.line.Args, args[i+1:]...)
			break
		}
		p.read(token)
	}
	p.endOption()
	return p.line.checkRequired(options)
}

type parser struct {
	*Options
	line    *CommandLine
	current *given // the option that the next word may be an argument of
}

func (p *parser) read(token string) {
	switch {
	case p.current.accepts() && !p.isOption(token):
		p.current.values = append(p.current.values, unquoted(token))
	case strings.HasPrefix(token, "--"):
		p.readLong(token)
	case isFlag(token):
		p.readShort(token)
	default:
		p.line.Args = append(p.line.Args, token)
	}
}

func (p *parser) isOption(token string) bool {
	if _, err := java.ParseDouble(token); err == nil || !isFlag(token) {
		return false
	}
	name, _, _ := strings.Cut(token, "=")
	return p.matching(name) != nil || p.short(name[1:]) != nil || p.short(initial(name[1:])) != nil ||
		token[1] != '-' && p.longPrefix(token[1:]) != nil
}

func initial(name string) string { return java.Substring(name, 0, min(len(name), 1)) }

// longPrefix returns the option of a word such as Xmx512m, which is a long name and its argument.
func (p *parser) longPrefix(word string) *Option {
	for n := java.Length(word) - 2; n > 1; n-- {
		if o := p.long(java.Substring(word, 0, n)); o != nil {
			return o
		}
	}
	return nil
}

// property returns the option of a word such as Dkey, if that takes several arguments.
func (p *parser) property(word string) *Option {
	if o := p.find(initial(word)); o != nil && (o.args > 1 || o.args == Unlimited) {
		return o
	}
	return nil
}

func (p *parser) readLong(token string) {
	name, value, hasValue := strings.Cut(token, "=")
	if hasValue {
		p.takeWith(token, p.abbreviated(name), value)
	} else {
		p.take(token, p.abbreviated(name))
	}
}

func (p *parser) readShort(token string) {
	word := token[1:]
	name, value, hasValue := strings.Cut(word, "=")
	prefix := p.longPrefix(word)
	switch {
	case java.Length(word) == 1 || !hasValue && p.short(word) != nil:
		p.take(token, p.find(word))
	case hasValue && java.Length(name) == 1:
		p.takeWith(token, p.find(name), value)
	case hasValue && p.property(name) != nil:
		p.takeWith(token, p.property(name), java.SubstringFrom(name, 1), value)
	case hasValue || p.matching(word) != nil:
		p.readLong(token)
	case prefix != nil && prefix.hasArg():
		p.takeWith(token, prefix, word[len(prefix.long):])
	case p.property(word) != nil:
		p.takeWith(token, p.property(word), java.SubstringFrom(word, 1))
	default:
		p.readLetters(token)
	}
}

// readLetters reads -abc as options of one letter. The first that takes an argument gets the rest.
func (p *parser) readLetters(token string) {
	for i, letter := range token[1:] {
		p.take(token, p.find(string(letter)))
		if rest := token[1+i+len(string(letter)):]; p.current.accepts() && rest != "" {
			p.current.values = []string{rest}
			return
		}
	}
}

// take begins a use of the option that a token names, which is nil if there is none.
func (p *parser) take(token string, o *Option) {
	if o == nil {
		panic(unrecognized(token))
	}
	p.endOption()
	p.current = p.line.add(o)
}

// takeWith is take for a token that has all of the option's arguments in it.
func (p *parser) takeWith(token string, o *Option, values ...string) {
	if o == nil || !o.hasArg() {
		panic(unrecognized(token))
	}
	p.take(token, o)
	p.current.values = values
	p.current = nil
}

// endOption throws if the current option lacks an argument.
func (p *parser) endOption() {
	g := p.current
	switch {
	case !g.accepts() || g.optional:
	case g.args == Unlimited && g.values != nil:
	case len(g.values) == 1 && p.property(g.Name()) != nil:
	default:
		panic(missingArgument(g))
	}
}
