package migrate

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// These functions rewrite Go that tasks often run for each record into Go that gives
// the same, and is faster.

// concatenated turns a + b into java.Concat(a, b), for a string that becomes bytes.
func concatenated(v value) value {
	if v.konst != nil {
		return v
	}
	if parts := addends(v.code, parseExpr(v.code)); len(parts) > 1 {
		v.code = "java.Concat(" + strings.Join(parts, ", ") + ")"
	}
	return v
}

// onlyBecomesText reports whether a declarator's variable is used for nothing but Texts.
func onlyBecomesText(declarator *node) bool {
	return !slices.ContainsFunc(uses(declarator.Parent.Parent, declarator.Name()), func(use *node) bool {
		call := use.Parent.Parent
		return use.Parent != declarator &&
			(!use.Parent.Is("argument_list") || !call.Calls("set") && call.Get("type").Source() != "Text")
	})
}

// addends returns the strings that e, a part of code, joins.
func addends(code string, e ast.Expr) []string {
	if e == nil {
		return nil
	}
	if sum, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && sum.Op == token.ADD {
		return slices.Concat(addends(code, sum.X), addends(code, sum.Y))
	}
	if f, args := callParts(code, e); f == "strconv.Itoa" || f == "strconv.FormatInt" && source(code, args[1]) == "10" {
		return []string{"java.FormatInt(" + source(code, args[0]) + ")"}
	}
	return []string{source(code, e)}
}

// slicedAfter turns s.substring(s.indexOf(c) + 1), for an ASCII character, into a slice
// of bytes, which counts no UTF-16 units.
func slicedAfter(code string) string {
	function, args := callParts(code, parseExpr(code))
	if function != "java.SubstringFrom" {
		return code
	}
	sum, ok := ast.Unparen(args[1]).(*ast.BinaryExpr)
	if !ok || sum.Op != token.ADD || source(code, sum.Y) != "1" {
		return code
	}
	s := source(code, args[0])
	function, args = callParts(code, sum.X)
	search := map[string]string{"java.IndexOf": "strings.Index", "java.LastIndexOf": "strings.LastIndex"}[function]
	if search == "" || source(code, args[0]) != s {
		return code
	}
	sought := source(code, args[1])
	if c, err := strconv.Unquote(sought); err != nil || len(c) != 1 || c[0] >= utf8.RuneSelf {
		return code
	}
	return fmt.Sprintf("%s[%s(%s, %s)+1:]", paren(s), search, s, sought)
}
