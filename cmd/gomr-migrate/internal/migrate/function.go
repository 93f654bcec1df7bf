package migrate

import (
	"slices"
	"strings"
)

// function returns a Go function with the given signature, whose body returns what
// f makes of its parameters.
func (b *body) function(params []*typ, result *typ, f func([]value) value) string {
	names := []string{"v"}
	if len(params) > 1 {
		names = []string{"a", "b", "c"}
	}
	args := make([]value, len(params))
	for i, p := range params {
		args[i] = value{code: b.temporary(names[i] + "_"), typ: p.now(), pointer: p.isPointer()}
	}
	effects := b.effects
	p := b.capture(func() {
		v := f(args)
		if result.is("void") {
			b.discard(v)
		} else {
			b.line("return " + b.convert(v, result).code)
		}
	})
	b.effects = effects
	return b.functionLiteral(apply(args, func(v value) string { return v.code }), params, result, p)
}

// functionLiteral spells a function, by its name if it only calls another.
func (b *body) functionLiteral(names []string, params []*typ, result *typ, p piece) string {
	code := p.code()
	if len(code) == 1 {
		callee, ok := strings.CutSuffix(strings.TrimPrefix(code[0], "return "), "("+strings.Join(names, ", ")+")")
		if ok && isFunctionName(callee) && !slices.ContainsFunc(names, func(name string) bool {
			return strings.Contains(callee, name)
		}) {
			if genericHelpers[callee] {
				return callee + "[" + b.valueType(params[0].now()) + "]"
			}
			return callee
		}
		if len(names) == 2 && code[0] == "return "+names[0]+" == "+names[1] {
			return "java.Same[" + b.goType(params[0]) + "]"
		}
	}
	head := "func(" + parameterList(names, apply(params, b.goType)) + ") " + b.goType(result)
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

// parameterList spells parameters, naming a type once for a run of them.
func parameterList(names, types []string) string {
	var list []string
	for i, name := range names {
		if i+1 == len(names) || types[i+1] != types[i] {
			name += " " + types[i]
		}
		list = append(list, name)
	}
	return strings.Join(list, ", ")
}
