package emit

import (
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// goType returns the Go type of a place.
func (t *Translator) goType(x *types.Type) string {
	if x = x.Actual(); x.IsPointer() {
		return "*" + t.valueType(x)
	}
	return t.valueType(x)
}

// valueType is goType without the pointer that a place may add.
func (t *Translator) valueType(x *types.Type) string {
	c := x.Class
	switch {
	case c.Unknown:
		return "any"
	case x.Is("void"):
		return ""
	case !c.InLibrary():
		return t.declaredType(c)
	}
	form := x.As(c.Form())
	code := form.Class.GoType
	if x.IsPlain() {
		code = form.Class.PlainType
	}
	for i, name := range form.Class.Params {
		if strings.Contains(code, "$"+name) {
			code = strings.ReplaceAll(code, "$"+name, t.goType(form.Args[i]))
		}
	}
	return code
}

// declaredType returns the Go type for one of the program's own classes.
func (t *Translator) declaredType(c *types.Class) string {
	if c.IsThrowable() {
		return "*java.Exception"
	}
	t.mention(c)
	switch {
	case c.IsEnum() || c.IsInterface():
		return t.className(c)
	case c.Mixed:
		return t.interfaceName(c)
	}
	return "*" + t.className(c)
}

// zero returns what Go holds for Java's default value or null.
func (t *Translator) zero(x *types.Type) string {
	x = x.Actual()
	switch code := t.goType(x); {
	case !x.Class.IsValue() && !x.IsPrimitive() || x.IsPointer() || strings.HasPrefix(code, "[]"):
		return "nil"
	case x.Is("String") && x.Cell != nil && x.Cell.PrintsNull:
		return `"null"`
	case code == "string":
		return `""`
	case code == "bool":
		return "false"
	case x.Class.Has("struct"):
		return code + "{}"
	}
	return "0"
}
