package emit

import (
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// function returns a Go function with the given signature, whose body returns what
// f makes of its parameters.
func (b *body) function(params []*types.Type, result *types.Type, f func([]value) value) string {
	names := []string{"v"}
	if len(params) > 1 {
		names = []string{"a", "b", "c"}
	}
	args := make([]value, len(params))
	for i, p := range params {
		args[i] = value{code: b.temporary(names[i] + "_"), typ: p.Actual(), pointer: p.IsPointer()}
	}
	effects := b.effects
	p := b.capture(func() {
		v := f(args)
		if result.Is("void") {
			b.discard(v)
		} else {
			b.line("return " + b.convert(v, result).code)
		}
	})
	b.effects = effects
	return b.functionLiteral(lists.Map(args, func(v value) string { return v.code }), params, result, p)
}

// functionLiteral spells a function, by its name if it only calls another.
func (b *body) functionLiteral(names []string, params []*types.Type, result *types.Type, p piece) string {
	code := p.code()
	if len(code) == 1 {
		callee, ok := strings.CutSuffix(strings.TrimPrefix(code[0], "return "), "("+strings.Join(names, ", ")+")")
		if ok && gocode.IsFunctionName(callee) && !slices.ContainsFunc(names, func(name string) bool {
			return strings.Contains(callee, name)
		}) {
			if genericHelpers[callee] {
				return callee + "[" + b.valueType(params[0].Actual()) + "]"
			}
			return callee
		}
		if len(names) == 2 && code[0] == "return "+names[0]+" == "+names[1] {
			return "java.Same[" + b.goType(params[0]) + "]"
		}
	}
	head := "func(" + gocode.ParameterList(names, lists.Map(params, b.goType)) + ") " + b.goType(result)
	if len(p.lines) == 1 && !strings.Contains(p.lines[0], "\n") && !strings.Contains(p.lines[0], "//") {
		return head + " { " + p.lines[0] + " }"
	}
	return head + " " + p.braces()
}

// genericHelpers are the functions of one type parameter that templates call.
var genericHelpers = map[string]bool{
	"cmp.Compare":       true,
	"java.CompareFloat": true,
	"java.HashInt":      true,
	"java.Equal":        true,
}
