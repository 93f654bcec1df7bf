package gocode

import (
	"strings"
	"testing"
)

func TestNegate(t *testing.T) {
	for code, want := range map[string]string{
		"!ok": "ok", "a == b": "a != b", "len(s) < 2": "len(s) >= 2", "x < y": "!(x < y)", "f(a)": "!f(a)",
	} {
		if got := Negate(code); got != want {
			t.Errorf("the opposite of %s is %s, want %s", code, got, want)
		}
	}
}

func TestTidy(t *testing.T) {
	for code, want := range map[string]string{
		"((a) + (b * c))": "a + b*c", "a - (b - c)": "a - (b - c)", "(*p).x": "(*p).x", "(a == b) == c": "(a == b) == c",
	} {
		got := string(Tidy("package p\nvar v = " + code))
		if got != "package p\n\nvar v = "+want+"\n" {
			t.Errorf("%s became %s", code, got)
		}
	}
}

func TestCheckNamesTheStatement(t *testing.T) {
	source := WithImports("", "func main() {\n"+StatementMark+"4\nfmt.Println()\n"+StatementMark+"7\njava.Trim(1)\n}")
	found := Check(map[string]string{"a.go": source})
	if len(found) != 1 || found[0].Statement != 7 || !strings.Contains(found[0].Message, "java.Trim") {
		t.Errorf("got %+v", found)
	}
}

func TestDropGetters(t *testing.T) {
	const source = `package main
type T struct{ a, b int }
// getA returns a.
func (t *T) getA() int { return t.a }
func (t *T) getB() int { return t.b }
func (t *T) bump() int { t.b++; return 0 }
func use(int) int { return 0 }
func main() { t := new(T); println(t.bump(), t.getA()); println(t.getA() > 0 && t.bump() > 0)
println(use(t.getA()), t.bump())
 println(t.getB(), t.bump()) }`
	got := string(Simplify(map[string][]byte{"a.go": []byte(source)}, true)["a.go"])
	if strings.Contains(got, "getA") || !strings.Contains(got, "t.bump(), t.a)") || !strings.Contains(got, "(t.getB(), ") {
		t.Errorf("got\n%s", got)
	}
}

func TestDropConversions(t *testing.T) {
	for code, want := range map[string]string{
		"int(int32(len(s)))": "len(s)", "float64(int32(len(s) + 1))": "float64(len(s) + 1)", "2 * int32(n+1)": "2 * (n + 1)",
		"int64(int32(int8(n)))": "int64(int8(n))", "int32(uint16(n))": "int32(uint16(n))", "int32(int64(n))": "n",
		"int64(int32(1))": "int64(int32(1))",
	} {
		source := "package main\nvar s, n = \"\", int32(0)\nvar v = " + code + "\n"
		got := string(Simplify(map[string][]byte{"a.go": []byte(source)}, true)["a.go"])
		if !strings.HasSuffix(got, "v = "+want+"\n") {
			t.Errorf("%s became\n%s", code, got)
		}
	}
}
