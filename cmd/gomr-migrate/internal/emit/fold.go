package emit

import (
	"regexp"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// A combiner that only adds up integers, or keeps the least or the greatest, becomes the
// job's Fold, which spares buffering each record.

var (
	lineComment = regexp.MustCompile(` //.*`)
	foldPattern = regexp.MustCompile(`^(?:var (?P<sum>\w+) int(?:32|64)|` +
		`(?P<best>\w+) := int(?:32|64)\(math\.(?P<start>Min|Max)Int(?:32|64)\))
for (?P<each>\w+) := range \((?P<values>\w+)\.All\(\)\) \{
(?P<step>.*)
\}
(?:(?P<copy>\w+) := (?P<copied>\w+)
)?\w+\.Emit\((?P<key>\w+), (?P<emitted>\w+)\)
return nil$`)
)

// foldOf returns a + b, max(a, b) or min(a, b) if a reducer's Go code emits its key
// and that of all its values, which are integers. Otherwise it returns "".
func foldOf(m *types.Method, p piece) string {
	code := stripNames(strings.Join(piece{lines: strings.Split(p.String(), "\n")}.code(), "\n"))
	match := foldPattern.FindStringSubmatch(lineComment.ReplaceAllString(code, ""))
	part := func(name string) string { return match[foldPattern.SubexpIndex(name)] }
	if match == nil || part("values") != m.Params[1].Name || part("key") != m.Params[0].Name {
		return ""
	}
	total, each := part("sum")+part("best"), part("each")
	emitted := total
	if part("copy") != "" && part("copied") == total {
		emitted = part("copy")
	} else if part("copy") != "" {
		return ""
	}
	if part("emitted") != emitted {
		return ""
	}
	function := map[string]string{"Min": "max", "Max": "min"}[part("start")]
	switch step := part("step"); {
	case function == "" && step == total+" += "+each:
		return "a + b"
	case function != "" &&
		(step == total+" = "+function+"("+total+", "+each+")" || step == total+" = "+function+"("+each+", "+total+")"):
		return function + "(a, b)"
	}
	return ""
}
