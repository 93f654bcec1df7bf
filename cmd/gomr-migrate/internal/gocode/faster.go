package gocode

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"unicode/utf8"
)

// Addends returns the strings that e, a part of code, joins.
func Addends(code string, e ast.Expr) []string {
	if e == nil {
		return nil
	}
	if sum, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && sum.Op == token.ADD {
		return slices.Concat(Addends(code, sum.X), Addends(code, sum.Y))
	}
	if f, args := callParts(code, e); f == "strconv.Itoa" || f == "strconv.FormatInt" && source(code, args[1]) == "10" {
		return []string{"java.FormatInt(" + source(code, args[0]) + ")"}
	}
	return []string{source(code, e)}
}

// SlicedAfter turns s.substring(s.indexOf(c) + 1), for an ASCII character, into a slice
// of bytes, which counts no UTF-16 units.
func SlicedAfter(code string) string {
	function, args := callParts(code, ParseExpr(code))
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
	return fmt.Sprintf("%s[%s(%s, %s)+1:]", Paren(s), search, s, sought)
}
