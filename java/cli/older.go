package cli

import (
	"strings"

	"github.com/gomr-project/gomr/java"
)

// A Parser reads a command line. It throws a subclass of ParseException for a bad one.
type Parser func(options *Options, args []string) *CommandLine

// Basic is BasicParser: each option and each argument is a word of its own. The other two older
// parsers rewrite a command line into that form.
func Basic(options *Options, args []string) *CommandLine {
	line := &CommandLine{Args: []string{}}
	for len(args) > 0 {
		token := args[0]
		args = args[1:]
		switch {
		case token == "--":
			line.Args = append(line.Args, java.Filter(args, func(arg string) bool { return arg != "--" })...)
			args = nil
		case !isFlag(token):
			line.Args = append(line.Args, token)
		case options.find(token) == nil:
			panic(unrecognized(token))
		default:
			g := line.add(options.find(token))
			for len(args) > 0 && g.accepts() && (!isFlag(args[0]) || options.find(args[0]) == nil) {
				g.values = append(g.values, unquoted(args[0]))
				args = args[1:]
			}
			if g.hasArg() && g.values == nil && !g.optional {
				panic(missingArgument(g))
			}
		}
	}
	return line.checkRequired(options)
}

// Gnu is GnuParser, which also takes -name=value and -nvalue.
func Gnu(options *Options, args []string) *CommandLine {
	var words []string
	for i, token := range args {
		name, value, hasValue := strings.Cut(token, "=")
		switch {
		case token == "--":
			return Basic(options, append(words, args[i:]...))
		case !isFlag(token) || options.find(stripHyphens(token)) != nil:
			words = append(words, token)
		case hasValue && options.find(stripHyphens(name)) != nil:
			words = append(words, name, value)
		case options.find(java.Substring(token, 0, 2)) != nil:
			words = append(words, java.Substring(token, 0, 2), java.SubstringFrom(token, 2))
		default:
			words = append(words, token)
		}
	}
	return Basic(options, words)
}

// Posix is PosixParser, which also takes --name=value, the start of a long name, and -abc for -a -b -c.
func Posix(options *Options, args []string) *CommandLine {
	var words []string
	for _, token := range args {
		name, value, hasValue := strings.Cut(token, "=")
		long := strings.HasPrefix(token, "--")
		switch {
		case !isFlag(token) || token == "--" || long && options.abbreviated(name) == nil:
			words = append(words, token)
		case long && hasValue:
			words = append(words, "--"+options.abbreviated(name).long, value)
		case long:
			words = append(words, "--"+options.abbreviated(name).long)
		case java.Length(token) == 2 || options.find(token) != nil:
			words = append(words, token)
		case options.abbreviated(token) != nil:
			words = append(words, "-"+options.abbreviated(token).long)
		default:
			words = append(words, burst(options, token)...)
		}
	}
	return Basic(options, words)
}

// burst parts -abc into options of one letter. The first that takes an argument gets the rest.
func burst(options *Options, token string) (words []string) {
	for i, letter := range token[1:] {
		o := options.find(string(letter))
		if o == nil {
			return append(words, token)
		}
		words = append(words, "-"+string(letter))
		if rest := token[1+i+len(string(letter)):]; o.hasArg() && rest != "" {
			return append(words, rest)
		}
	}
	return words
}
