package migrate

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The translator builds Go as text, with parentheses wherever they could be
// needed; tidy removes the spare ones. These functions inspect such text.

var (
	namePattern  = regexp.MustCompile(`^[\pL_][\pL\pN_]*(\.[\pL_][\pL\pN_]*)*$`)
	atomPattern  = regexp.MustCompile(`^[\pL\pN_.]+$`)
	cheapPattern = regexp.MustCompile(`^(len\(|int32\(|int\(|[\pL\pN_.*&()\[\]])*$`)
	callPattern  = regexp.MustCompile(`[\pL\pN_\]]\(`)
)

func isName(code string) bool { return namePattern.MatchString(code) }

// isFunctionName reports whether code names a function that can be passed around.
func isFunctionName(code string) bool {
	return isName(code) && types.Universe.Lookup(code) == nil && !strings.HasPrefix(code, "fmt.") &&
		!strings.Contains(code, nameMark) && !looselyTyped[code]
}

// looselyTyped are the functions whose Go type is wider than their Java method's.
var looselyTyped = map[string]bool{
	"java.Abs": true, "java.Compile": true, "java.Concat": true, "java.FromChars": true,
	"java.HashIdentity": true, "java.Int": true, "java.Long": true, "java.ValueOf": true,
}

// isCheap reports whether code only reads variables, and so may be repeated or dropped.
func isCheap(code string) bool {
	return cheapPattern.MatchString(code) && !strings.Contains(code, "[") &&
		!callPattern.MatchString(strings.NewReplacer("len(", "(", "int32(", "(", "int(", "(").Replace(code))
}

func parseExpr(code string) ast.Expr {
	e, _ := parser.ParseExpr(code)
	return e
}

// paren returns code in a form that can be any operator's operand.
func paren(code string) string {
	if atomPattern.MatchString(code) {
		return code
	}
	switch parseExpr(code).(type) {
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

// unwrap returns x if code is function(x).
func unwrap(code, function string) (string, bool) {
	if !strings.HasPrefix(strings.TrimLeft(code, "("), function+"(") {
		return "", false
	}
	call, ok := ast.Unparen(parseExpr(code)).(*ast.CallExpr)
	if !ok || source(code, call.Fun) != function {
		return "", false
	}
	return code[call.Lparen : call.Rparen-1], true
}

// isStatementCall reports whether code is a call that Go allows as a statement.
func isStatementCall(code string) bool {
	call, ok := parseExpr(code).(*ast.CallExpr)
	return ok &&
		(types.Universe.Lookup(source(code, call.Fun)) == nil || strings.HasPrefix(code, "delete(") ||
			strings.HasPrefix(code, "clear("))
}

// negate returns the opposite of a condition.
func negate(code string) string {
	switch e := ast.Unparen(parseExpr(code)).(type) {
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
	return "!" + paren(code)
}

// identifier returns a Java name as Go allows it.
func identifier(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) && r != 'ǂ' || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, name)
}

func upperFirst(s string) string {
	r, n := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(r)) + s[n:]
}

// lowerFirst turns a class's name into a function's: URLMapper becomes urlMapper.
func lowerFirst(s string) string {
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
		encoding/base64 encoding/hex fmt hash hash/crc32 io log/slog maps math math/big math/bits math/rand/v2
		net/url os path/filepath reflect slices strconv strings time unicode`) {
		all[packageName(path)] = path
	}
	for _, path := range strings.Fields("codec conf format fsys java java/hadoop split task writable") {
		all[packageName(path)] = modulePath + "/" + path
	}
	return all
}()

func packageName(path string) string {
	path = strings.TrimSuffix(path, "/v2")
	return path[strings.LastIndexByte(path, '/')+1:]
}

// isReserved reports whether a package-level declaration may not have a name.
func isReserved(name string) bool {
	return token.IsKeyword(name) || types.Universe.Lookup(name) != nil || packages[name] != "" ||
		strings.Contains(" _ main init todo todoValue resetStatics reduce c p t ", " "+name+" ")
}
