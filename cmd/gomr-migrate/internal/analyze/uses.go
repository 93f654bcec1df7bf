package analyze

import (
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
)

// OnlyBecomesText reports whether a declarator's variable is used for nothing but Texts.
func OnlyBecomesText(declarator *syntax.Node) bool {
	return !slices.ContainsFunc(syntax.Uses(declarator.Parent.Parent, declarator.Name()), func(use *syntax.Node) bool {
		call := use.Parent.Parent
		return use.Parent != declarator &&
			(!use.Parent.Is("argument_list") || !call.Calls("set") && call.Get("type").Source() != "Text")
	})
}

// IsShown reports whether an expression is only for people to read.
func IsShown(n *syntax.Node) bool {
	s := n
	if !s.Is("expression_statement", "throw_statement", "local_variable_declaration") {
		s = n.Enclosing("expression_statement", "throw_statement", "local_variable_declaration")
	}
	if d := s.Get("declarator"); d != nil {
		return !slices.ContainsFunc(syntax.Uses(s.Parent, d.Name()), func(use *syntax.Node) bool {
			return use.Start > s.End() && !IsShown(use)
		})
	}
	return s.Is("throw_statement") || strings.HasPrefix(s.Kid(0).Source(), "System.") ||
		s.Kid(0).Calls("trace", "debug", "fine", "info", "warn", "warning", "error", "severe", "fatal", "log", "setStatus")
}
