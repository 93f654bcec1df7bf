package migrate

import (
	"fmt"
	"slices"
	"strings"
)

// A handler translates a use of the library that a template cannot describe. Rest
// is what follows its name in the library.
type handler func(b *body, u *use, rest string) value

var handlers map[string]handler

func init() { // a plain initializer would refer to itself
	handlers = map[string]handler{
		"unsupported": func(b *body, _ *use, what string) value { b.fail("%s has no translation", what); return value{} },
		"unordered": func(b *body, u *use, _ string) value {
			b.fail("the order of a %s is not kept; use a HashMap, a HashSet or a sorted one", u.class.javaName())
			return value{}
		},
		"first":      func(_ *body, u *use, _ string) value { return u.args[0] },
		"text":       func(b *body, u *use, _ string) value { return b.text(u.args[0]) },
		"nullTest":   func(b *body, u *use, op string) value { return b.nullTest(u.args[0], op) },
		"compareTo":  func(b *body, u *use, _ string) value { return b.send(u.args[0], "compareTo", u.args[1]) },
		"cleansUp":   func(b *body, u *use, code string) value { b.cleansUp = true; return b.expand(u, code) },
		"zone":       func(b *body, u *use, code string) value { b.needsZones = true; return b.expand(u, code) },
		"classNames": func(b *body, u *use, code string) value { b.needsClassNames = true; return b.expand(u, code) },
		"removes":    func(b *body, u *use, code string) value { b.removes = true; return b.expand(u, code) },

		"addAll":           (*body).addAll,
		"advance":          (*body).advance,
		"arrayString":      (*body).arrayString,
		"arrayWritable":    (*body).arrayWritable,
		"asList":           (*body).asList,
		"backing":          (*body).backing,
		"boxAll":           (*body).boxAll,
		"bytes":            (*body).bytes,
		"chain":            (*body).noteOnly,
		"check":            (*body).precondition,
		"className":        (*body).classNameOf,
		"clone":            (*body).clone,
		"compareRaw":       (*body).compareRaw,
		"compute":          (*body).compute,
		"console":          (*body).console,
		"copy":             (*body).copy,
		"counter":          (*body).counter,
		"current":          (*body).current,
		"cut":              (*body).cut,
		"define":           (*body).noteOnly,
		"equals":           (*body).equals,
		"equalsIgnoreCase": (*body).equalsIgnoreCase,
		"exit":             (*body).exit,
		"extreme":          (*body).extreme,
		"fileName":         (*body).fileName,
		"format":           (*body).format,
		"getClass":         (*body).getClass,
		"group":            (*body).group,
		"hashAll":          (*body).hashAll,
		"identity":         (*body).identity,
		"inexact":          (*body).inexact,
		"inputs":           (*body).addInput,
		"iterator":         (*body).iterator,
		"job":              (*body).expand,
		"launch":           (*body).expand,
		"listGet":          (*body).listGet,
		"log":              (*body).log,
		"lostCount":        (*body).lostCount,
		"mapGet":           (*body).mapGet,
		"message":          (*body).message,
		"namedOutput":      (*body).noteOnly,
		"narrow":           (*body).narrow,
		"nextRecord":       (*body).nextRecord,
		"noNulls":          (*body).noNulls,
		"notNull":          (*body).requireNotNull,
		"objectHash":       (*body).objectHash,
		"objectString":     (*body).objectString,
		"objectsEqual":     (*body).objectsEqual,
		"orEmpty":          (*body).orEmpty,
		"padded":           (*body).padded,
		"path":             (*body).path,
		"property":         (*body).property,
		"readEnum":         (*body).readEnum,
		"reducers":         (*body).expand,
		"require":          (*body).require,
		"resource":         (*body).resource,
		"same":             (*body).expand,
		"set":              (*body).setClass,
		"side":             (*body).writeSide,
		"sort":             (*body).sort,
		"square":           (*body).square,
		"submit":           (*body).submit,
		"superRun":         (*body).superRun,
		"superSplits":      (*body).superSplits,
		"view":             (*body).view,
		"withText":         (*body).withText,
	}
}

// with returns u for another version of its entry.
func (u *use) with(change func(*entry)) *use {
	changed := *u
	changed.entry = new(*u.entry)
	change(changed.entry)
	return &changed
}

// idiom translates the calls that are understood as a whole, and reports whether n is one.
func (b *body) idiom(n *node) (value, bool) {
	object := n.Get("object")
	switch {
	case n.Calls("set") && n == b.unwanted && nameOf(object) != "":
		return void(), b.setScratch(n)
	case n.Calls("exit") && object.Source() == "System" && n.Args()[0].Is("ternary_expression"):
		b.choose(n.Args()[0], nil, func(*typ) {}, func(status value) { b.useEntry(lib("System").entries["exit"][0], nil, []value{status}, nil) })
		return void(), true
	case n.Calls("append") && object.Calls("append") && n == b.unwanted:
		return void(), b.appendChain(n)
	case n.Calls("forEach") && n.Get("arguments").Kid(0).Is("lambda_expression") && object != nil:
		b.forEachCall(b.expr(object, nil), n.Args()[0])
		return void(), true
	case n.Calls("collect") && object.Calls("getCollector") && len(object.Args()) == 2:
		v := b.operands(object.Args()[0], object.Args()[1], n.Args()[0], n.Args()[1])
		return b.side("hadoop.EnvOf("+v[1].code+")", &v[0], v[2], v[3], nil), true
	case n.Calls("collect") && len(n.Args()) == 1 && n.Args()[0].Is("method_invocation"):
		v := b.operands(append([]*node{object}, n.Args()[0].Args()...)...)
		return b.send(v[0], "collect_"+n.Args()[0].Name(), v[1:]...), true
	case n.Calls("values", "valueOf"):
		return b.enumMethod(n)
	}
	return value{}, false
}

// enumMethod translates the values and valueOf that every enum has, and reports whether n is one.
func (b *body) enumMethod(n *node) (value, bool) {
	c := b.class
	if object := n.Get("object"); object != nil {
		t := b.typeNamed(object)
		if t == nil {
			return value{}, false
		}
		c = t.class
	}
	switch args := n.Args(); {
	case !c.isEnum():
	case n.Calls("values") && len(args) == 0:
		constants := apply(c.constants(), func(f *variable) string { b.reachField(f); return b.fieldName(f) })
		return value{code: "[]" + b.goType(c.typ()) + "{" + strings.Join(constants, ", ") + "}", typ: named("Array", c.typ())}, true
	case n.Calls("valueOf") && len(args) == 1 && !args[0].Is("decimal_integer_literal"):
		if name := b.expr(args[0], nil); name.typ.is("String") {
			return b.enumNamed(c, b.convert(name, named("String")).code), true
		}
		b.fail("an enum's own valueOf is not supported; rename it")
	}
	return value{}, false
}

// enumNamed returns the constant of the enum c whose name is the Go expression given.
func (b *body) enumNamed(c *class, name string) value {
	canonical := quote(strings.ReplaceAll(c.full, "$", "."))
	return value{code: fmt.Sprintf("%s(java.Ordinal(%s, %s, %s))", b.goType(c.typ()), canonical, b.enumNames(c), name), typ: c.typ()}
}

// setScratch declares a local in place of a field that only carries a value to Emit.
func (b *body) setScratch(n *node) bool {
	object := n.Get("object")
	for c := b.class; c != nil; c = c.outer {
		f := c.field(nameOf(object))
		if f == nil || !f.scratch || b.scratchLocal(f) != nil {
			continue
		}
		b.reachField(f)
		f.access.reads[b.method] = n
		args := b.operands(n.Args()...)
		x := b.useEntry(b.selectConstructor(f.typ, args).entry, nil, args, nil)
		if b.declarations[n] == nil {
			b.declarations[n] = &variable{name: f.name, node: n, typ: f.typ}
		}
		b.modifies(f.typ.cell, n)
		b.declare(b.declarations[n])
		b.initialize(b.declarations[n], x)
		return true
	}
	return false
}

// appendChain translates s.append(a).append(b) as a statement for each part.
func (b *body) appendChain(n *node) bool {
	var calls []*node
	for ; n.Calls("append") && n.Get("object") != nil; n = n.Get("object") {
		calls = append(calls, n)
	}
	if nameOf(n) == "" || !b.expr(n, nil).typ.is("StringBuilder") {
		return false
	}
	for _, call := range slices.Backward(calls) {
		b.known[call.Get("object")] = b.expr(n, nil)
		one := *call
		one.Kids = slices.Clone(call.Kids)
		one.Kids[0] = new(*n)
		one.Kids[0].Field = "object"
		b.effect(&one)
	}
	return true
}
