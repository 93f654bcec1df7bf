package gocode

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Quote returns s as a Go literal, raw if that saves escapes.
func Quote(s string) string {
	if strings.ContainsAny(s, `\"`) && strconv.CanBackquote(s) && !strings.ContainsAny(s, "\t"+NameMark) {
		return "`" + s + "`"
	}
	return strings.ReplaceAll(strconv.Quote(s), NameMark, `\u01c2`)
}

// The translator builds Go as text, with parentheses wherever they could be
// needed; tidy removes the spare ones. These functions inspect such text.

var (
	namePattern  = regexp.MustCompile(`^[\pL_][\pL\pN_]*(\.[\pL_][\pL\pN_]*)*$`)
	cheapPattern = regexp.MustCompile(`^(len\(|int32\(|int\(|[\pL\pN_.*&()\[\]])*$`)
	callPattern  = regexp.MustCompile(`[\pL\pN_\]]\(`)
)

// IsNamePart reports whether r may be in a name.
func IsNamePart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) }

// isAtom reports whether code is a name or a number.
func isAtom(code string) bool {
	return code != "" && !strings.ContainsFunc(code, func(r rune) bool { return r != '.' && !IsNamePart(r) })
}

func IsName(code string) bool { return namePattern.MatchString(code) }

// IsFunctionName reports whether code names a function that can be passed around.
func IsFunctionName(code string) bool {
	return IsName(code) && types.Universe.Lookup(code) == nil && !strings.HasPrefix(code, "fmt.") &&
		!strings.Contains(code, NameMark) && !looselyTyped[code]
}

// looselyTyped are the functions whose Go type is wider than their Java method's.
var looselyTyped = map[string]bool{
	"java.Abs": true, "java.Compile": true, "java.Concat": true, "java.FromChars": true,
	"java.HashIdentity": true, "java.Int": true, "java.Long": true, "java.ValueOf": true,
}

// IsCheap reports whether code only reads variables, and so may be repeated or dropped.
func IsCheap(code string) bool {
	return isAtom(code) || !strings.ContainsAny(code, "[ ") && cheapPattern.MatchString(code) &&
		!callPattern.MatchString(cheapCalls.Replace(code))
}

var cheapCalls = strings.NewReplacer("len(", "(", "int32(", "(", "int(", "(")

// ParseExpr returns the expression that code spells.
func ParseExpr(code string) ast.Expr {
	e, _ := parser.ParseExprFrom(token.NewFileSet(), "", code, parser.SkipObjectResolution)
	return e
}

// Paren returns code in a form that can be any operator's operand.
func Paren(code string) string {
	if isAtom(code) {
		return code
	}
	switch ParseExpr(code).(type) {
	case *ast.CallExpr, *ast.IndexExpr, *ast.SelectorExpr, *ast.ParenExpr, *ast.BasicLit:
		return code
	}
	return "(" + code + ")"
}

// source returns the text of e, a part of the expression code.
func source(code string, e ast.Node) string { return code[e.Pos()-1 : e.End()-1] }

// callParts returns the function and the arguments of e, a part of code, or "" if it is no call.
func callParts(code string, e ast.Expr) (function string, args []ast.Expr) {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		return source(code, call.Fun), call.Args
	}
	return "", nil
}

// Unwrap returns x if code is function(x).
func Unwrap(code, function string) (string, bool) {
	if !strings.HasPrefix(strings.TrimLeft(code, "("), function+"(") {
		return "", false
	}
	call, ok := ast.Unparen(ParseExpr(code)).(*ast.CallExpr)
	if !ok || source(code, call.Fun) != function {
		return "", false
	}
	return code[call.Lparen : call.Rparen-1], true
}

// IsStatementCall reports whether code is a call that Go allows as a statement.
func IsStatementCall(code string) bool {
	call, ok := ParseExpr(code).(*ast.CallExpr)
	return ok &&
		(types.Universe.Lookup(source(code, call.Fun)) == nil || strings.HasPrefix(code, "delete(") ||
			strings.HasPrefix(code, "clear("))
}

// Negate returns the opposite of a condition.
func Negate(code string) string {
	switch e := ast.Unparen(ParseExpr(code)).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return source(code, e.X)
		}
	case *ast.BinaryExpr:
		op := map[token.Token]string{token.EQL: "!=", token.NEQ: "=="}[e.Op]
		if strings.HasPrefix(source(code, e.X), "len(") { // with NaN, < is not the opposite of >=
			op = map[token.Token]string{
				token.EQL: "!=",
				token.NEQ: "==",
				token.GTR: "<=",
				token.GEQ: "<",
				token.LSS: ">=",
				token.LEQ: ">",
			}[e.Op]
		}
		if op != "" {
			return source(code, e.X) + " " + op + " " + source(code, e.Y)
		}
	}
	return "!" + Paren(code)
}

// Identifier returns a Java name as Go allows it.
func Identifier(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) && r != 'ǂ' || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, name)
}

func UpperFirst(s string) string {
	r, n := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(r)) + s[n:]
}

// LowerFirst turns a class's name into a function's: URLMapper becomes urlMapper.
func LowerFirst(s string) string {
	n := len(s) - len(strings.TrimLeftFunc(s, unicode.IsUpper))
	if n > 1 && n < len(s) && s[n-1] < utf8.RuneSelf && unicode.IsLower(rune(s[n])) {
		n--
	}
	return strings.ToLower(s[:n]) + s[n:]
}

const modulePath = "github.com/gomr-project/gomr"

// packages are those that translated code may use, by name.
var packages = func() map[string]string {
	all := map[string]string{"gomr": modulePath}
	for _, path := range strings.Fields(`bytes cmp compress/gzip crypto/md5 crypto/sha1 crypto/sha256 crypto/sha512
		embed encoding/base64 encoding/hex fmt hash hash/crc32 io log/slog maps math math/big math/bits math/rand/v2
		net/url os path/filepath reflect slices strconv strings time unicode`) {
		all[packageName(path)] = path
	}
	for _, path := range strings.Fields("codec conf format fsys java java/chrono java/cli java/commons java/hadoop " +
		"java/json java/args4j java/jopt java/orgjson java/avro java/parquet java/jdbc split task writable") {
		all[packageName(path)] = modulePath + "/" + path
	}
	return all
}()

func packageName(path string) string {
	path = strings.TrimSuffix(path, "/v2")
	return path[strings.LastIndexByte(path, '/')+1:]
}

// IsReserved reports whether a package-level declaration may not have a name.
func IsReserved(name string) bool {
	return token.IsKeyword(name) || types.Universe.Lookup(name) != nil || packages[name] != "" ||
		strings.Contains(" _ main init todo todoValue resetStatics reduce c p t ", " "+name+" ")
}

// isConversion reports whether a call is a conversion or a built-in, which Go does not order as it does other calls.
func isConversion(call *ast.CallExpr) bool {
	id, isName := call.Fun.(*ast.Ident)
	_, isSlice := call.Fun.(*ast.ArrayType)
	return isSlice || isName && types.Universe.Lookup(id.Name) != nil
}

// Calls reports whether code calls a function.
func Calls(code string) bool {
	return findExpr(code, func(n ast.Node) (found, inside bool) {
		call, ok := n.(*ast.CallExpr)
		return ok && !isConversion(call), true
	})
}

// PanicsLate reports whether code has an operation that may panic and is not the argument of a call. Go may put off
// such an operation until after the calls to its right: in f(a[i], g()), g runs before a is indexed.
func PanicsLate(code string) bool {
	return findExpr(code, func(n ast.Node) (found, inside bool) {
		switch n := n.(type) {
		case *ast.CallExpr:
			return false, isConversion(n)
		case *ast.BinaryExpr:
			_, literal := n.Y.(*ast.BasicLit)
			return !literal && (n.Op == token.QUO || n.Op == token.REM), true
		case *ast.IndexExpr, *ast.SliceExpr, *ast.StarExpr, *ast.TypeAssertExpr:
			return true, false
		}
		return false, true
	})
}

// findExpr reports whether visit finds what it seeks in an expression, outside function literals.
func findExpr(code string, visit func(ast.Node) (found, inside bool)) (found bool) {
	e := ParseExpr(code)
	if e == nil {
		return false
	}
	ast.Inspect(e, func(n ast.Node) bool {
		if _, literal := n.(*ast.FuncLit); literal || found {
			return false
		}
		var inside bool
		found, inside = visit(n)
		return inside
	})
	return found
}

// IsPackage reports whether translated code may import a package of that name.
func IsPackage(name string) bool { return packages[name] != "" }
