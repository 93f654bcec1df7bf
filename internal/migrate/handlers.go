package migrate

import (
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
		"superRun":   (*body).superRun, "nextRecord": (*body).nextRecord, "current": (*body).current, "lostCount": (*body).lostCount, "superSplits": (*body).superSplits,
		"fileName": (*body).fileName, "arrayString": (*body).arrayString, "padded": (*body).padded, "asList": (*body).asList, "noNulls": (*body).noNulls, "message": (*body).message,
		"boxAll":       (*body).boxAll,
		"objectString": (*body).objectString, "objectHash": (*body).objectHash, "equals": (*body).equals,
		"objectsEqual": (*body).objectsEqual, "hashAll": (*body).hashAll, "getClass": (*body).getClass,
		"className": (*body).classNameOf, "format": (*body).format, "bytes": (*body).bytes, "cut": (*body).cut,
		"equalsIgnoreCase": (*body).equalsIgnoreCase, "withText": (*body).withText, "extreme": (*body).extreme,
		"square": (*body).square, "inexact": (*body).inexact, "exit": (*body).exit, "console": (*body).console,
		"log": (*body).log, "narrow": (*body).narrow, "require": (*body).require, "check": (*body).precondition,
		"orEmpty": (*body).orEmpty, "notNull": (*body).requireNotNull, "group": (*body).group,

		"listGet": (*body).listGet, "mapGet": (*body).mapGet, "view": (*body).view, "iterator": (*body).iterator,
		"sort": (*body).sort, "addAll": (*body).addAll, "compute": (*body).compute,

		"job": (*body).expand, "same": (*body).expand, "launch": (*body).expand, "reducers": (*body).expand,
		"set": (*body).setClass, "submit": (*body).submit, "inputs": (*body).addInput, "chain": (*body).noteOnly,
		"namedOutput": (*body).noteOnly, "define": (*body).noteOnly, "side": (*body).writeSide, "counter": (*body).counter,
		"advance": (*body).advance, "identity": (*body).identity, "property": (*body).property, "resource": (*body).resource,
		"path": (*body).path, "clone": (*body).clone, "copy": (*body).copy, "backing": (*body).backing,
		"compareRaw": (*body).compareRaw, "arrayWritable": (*body).arrayWritable, "readEnum": (*body).readEnum,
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
	object, void := n.Get("object"), value{typ: named("void")}
	switch {
	case n.Calls("set") && n == b.unwanted && nameOf(object) != "":
		return void, b.setScratch(n)
	case n.Calls("exit") && object.Source() == "System" && n.Args()[0].Is("ternary_expression"):
		b.choose(n.Args()[0], nil, func(*typ) {}, func(status value) { b.useEntry(lib("System").entries["exit"][0], nil, []value{status}, nil) })
		return void, true
	case n.Calls("append") && object.Calls("append") && n == b.unwanted:
		return void, b.appendChain(n)
	case n.Calls("forEach") && n.Get("arguments").Kid(0).Is("lambda_expression") && object != nil:
		b.forEachCall(b.expr(object, nil), n.Args()[0])
		return void, true
	case n.Calls("collect") && object.Calls("getCollector") && len(object.Args()) == 2:
		v := b.operands(object.Args()[0], object.Args()[1], n.Args()[0], n.Args()[1])
		return b.side("hadoop.EnvOf("+v[1].code+")", &v[0], v[2], v[3], nil), true
	case n.Calls("collect") && len(n.Args()) == 1 && n.Args()[0].Is("method_invocation"):
		v := b.operands(append([]*node{object}, n.Args()[0].Args()...)...)
		return b.send(v[0], "collect_"+n.Args()[0].Name(), v[1:]...), true
	case n.Calls("values", "valueOf"):
		c := b.class
		if object != nil {
			if t := b.typeNamed(object); t == nil {
				break
			} else {
				c = t.class
			}
		}
		if c.isEnum() && n.Calls("values") && len(n.Args()) == 0 {
			constants := apply(c.constants(), func(f *variable) string { b.reachField(f); return b.fieldName(f) })
			return value{code: "[]" + b.goType(c.typ()) + "{" + strings.Join(constants, ", ") + "}", typ: named("Array", c.typ())}, true
		} else if c.isEnum() && n.Calls("valueOf") && len(n.Args()) == 1 && n.Args()[0].Kind != "decimal_integer_literal" {
			if name := b.expr(n.Args()[0], nil); name.typ.is("String") {
				return b.enumNamed(c, b.convert(name, named("String")).code), true
			}
			b.fail("an enum's own valueOf is not supported; rename it")
		}
	}
	return value{}, false
}

func (b *body) enumNamed(c *class, name string) value {
	return value{code: b.goType(c.typ()) + "(java.Ordinal(" + quote(strings.ReplaceAll(c.full, "$", ".")) + ", " + b.enumNames(c) + ", " + name + "))", typ: c.typ()}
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
		x := b.useEntry(b.selectMethod(f.typ, "new", candidates(f.typ, "new"), args, nil).entry, nil, args, nil)
		if b.declarations[n] == nil {
			b.declarations[n] = &variable{name: f.name, node: n, typ: f.typ}
		}
		b.graph.changes = append(b.graph.changes, change{f.typ.cell, n, b.method})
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
