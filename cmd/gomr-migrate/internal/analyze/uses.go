package analyze

import (
	"regexp"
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

// KeepsPairs reports whether a position in the string that s names is sure not to lie inside a surrogate pair: whether
// it is an end of the string, or of a constant that a search has found in it.
func (u *Usage) KeepsPairs(position, s *syntax.Node) bool {
	offset := ""
	if syntax.Operator(position) == "+" {
		position, offset = position.Get("left"), position.Get("right").Text
	}
	if v := u.Variables[position]; v != nil && v.Class == nil && !v.Reassigned {
		position = v.Node.Get("value")
	}
	text := u.Variables[s]
	switch {
	case position.Source() == "0":
		return offset == ""
	case position.Get("object").Source() != s.Source() || text == nil || text.Reassigned:
		return false
	case position.Calls("indexOf", "lastIndexOf"):
		sought := position.Args()[0]
		return sought.Is("string_literal", "character_literal") && plainLiteral.MatchString(sought.Text) &&
			(offset == "" || offset == "1")
	}
	return position.Calls("length") && offset == ""
}

// plainLiteral matches a literal that starts with an ASCII character.
var plainLiteral = regexp.MustCompile(`^.(\\[^u]|[ !#-\[\]-~])`)
