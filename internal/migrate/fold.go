package migrate

import (
	"regexp"
	"strings"
)

var (
	markedName  = regexp.MustCompile(nameMark + `[0-9]+`)
	lineComment = regexp.MustCompile(` //.*`)
	foldPattern = regexp.MustCompile(`^(?:var (\w+) int(?:32|64)|(\w+) := int(?:32|64)\(math\.M(in|ax)Int(?:32|64)\))
for (\w+) := range \((\w+)\.All\(\)\) \{
(.*)
\}
(?:(\w+) := (\w+)
)?\w+\.Emit\((\w+), (\w+)\)
return nil$`)
)

func stripNames(code string) string { return markedName.ReplaceAllString(code, "") }

// foldOf returns a + b, max(a, b) or min(a, b) if a reducer's Go code emits its key
// and that of all its values, which are integers. Otherwise it returns "".
func foldOf(m *method, p piece) string {
	code := stripNames(strings.Join(piece{lines: strings.Split(p.String(), "\n")}.code(), "\n"))
	g := foldPattern.FindStringSubmatch(lineComment.ReplaceAllString(code, ""))
	if g == nil || g[5] != m.params[1].name || g[9] != m.params[0].name {
		return ""
	}
	total := g[1] + g[2]
	if g[7] == "" && g[10] != total || g[7] != "" && (g[8] != total || g[10] != g[7]) {
		return ""
	}
	function := map[string]string{"in": "max", "ax": "min"}[g[3]]
	switch g[6] {
	case total + " += " + g[4]:
		return map[bool]string{true: "a + b"}[function == ""]
	case total + " = " + function + "(" + total + ", " + g[4] + ")", total + " = " + function + "(" + g[4] + ", " + total + ")":
		return function + "(a, b)"
	}
	return ""
}
