package emit

import (
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
)

// These functions rewrite Go that tasks often run for each record into Go that gives
// the same, and is faster.

// concatenated turns a + b into java.Concat(a, b), for a string that becomes bytes.
func concatenated(v value) value {
	if v.constant != nil {
		return v
	}
	if parts := gocode.Addends(v.code, gocode.ParseExpr(v.code)); len(parts) > 1 {
		v.code = "java.Concat(" + strings.Join(parts, ", ") + ")"
	}
	return v
}
