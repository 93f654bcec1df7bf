package cli

import (
	"slices"
	"strings"

	"github.com/gomr-project/gomr/java"
)

// A CommandLine is what a [Parser] found.
type CommandLine struct {
	Args  []string // those that belong to no option
	given []*given
}

// A given is one use of an option.
type given struct {
	*Option
	values []string
}

func (g *given) accepts() bool {
	return g != nil && (g.args == Unlimited || len(g.values) < int(g.args))
}

// first returns the first use of an option, by either of its names, or nil.
func (c *CommandLine) first(name string) *given {
	name = stripHyphens(name)
	i := slices.IndexFunc(c.given, func(g *given) bool { return name != "" && (g.name == name || g.long == name) })
	if i < 0 {
		return nil
	}
	return c.given[i]
}

// Has reports whether an option was given.
func (c *CommandLine) Has(name string) bool { return c.first(name) != nil }

// Values returns the arguments of every use of an option, or nil.
func (c *CommandLine) Values(name string) (values []string) {
	first := c.first(name)
	for _, g := range c.given {
		if first != nil && g.Option == first.Option {
			values = append(values, g.values...)
		}
	}
	return values
}

// Value returns an option's first argument, or nil.
func (c *CommandLine) Value(name string) *string { return java.Peek(c.Values(name), 0) }

func (c *CommandLine) add(o *Option, values ...string) *given {
	g := &given{o, values}
	c.given = append(c.given, g)
	return g
}

// checkRequired throws if an option that must be given was not.
func (c *CommandLine) checkRequired(options *Options) *CommandLine {
	missing := slices.Clone(options.required)
	for _, g := range c.given {
		missing = without(missing, g.Name())
	}
	switch len(missing) {
	case 0:
		return c
	case 1:
		panic(failure("MissingOption", "Missing required option: %s", missing[0]))
	default:
		panic(failure("MissingOption", "Missing required options: %s", strings.Join(missing, ", ")))
	}
}

func unrecognized(token string) *java.Exception {
	return failure("UnrecognizedOption", "Unrecognized option: %s", token)
}

func missingArgument(g *given) *java.Exception {
	return failure("MissingArgument", "Missing argument for option: %s", g.Name())
}

func isFlag(token string) bool { return len(token) > 1 && token[0] == '-' }

// unquoted takes off a pair of double quotes, unless there are more.
func unquoted(token string) string {
	if strings.Count(token, `"`) == 2 && token[0] == '"' && token[len(token)-1] == '"' {
		return token[1 : len(token)-1]
	}
	return token
}
