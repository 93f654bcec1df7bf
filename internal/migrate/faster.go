package migrate

import (
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"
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
		return use.Parent != declarator && (!use.Parent.Is("argument_list") || !call.Calls("set") && call.Get("type").Source() != "Text")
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
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		if f := source(code, call.Fun); f == "strconv.Itoa" || f == "strconv.FormatInt" && source(code, call.Args[1]) == "10" {
			return []string{"java.FormatInt(" + source(code, call.Args[0]) + ")"}
		}
	}
	return []string{source(code, e)}
}

var afterMark = regexp.MustCompile(`^java\.SubstringFrom\(([^,]+), \(*java\.(Last)?IndexOf\(([^,]+), ("(?:[ -~]|\\[tn"\\])")\)+ \+ 1\)+$`)

// slicedAfter turns s.substring(s.indexOf(c) + 1), for an ASCII character, into a slice
// of bytes, which counts no UTF-16 units.
func slicedAfter(code string) string {
	m := afterMark.FindStringSubmatch(code)
	if m == nil || m[1] != m[3] {
		return code
	}
	search := "strings.Index"
	if m[2] != "" {
		search = "strings.LastIndex"
	}
	return fmt.Sprintf("%s[%s(%[1]s, %[3]s)+1:]", m[1], search, m[4])
}
