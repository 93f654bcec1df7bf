package migrate

import (
	"regexp"
	"strings"
)

// This file has the handlers for Hadoop's API, but for those in job.go.

// counter translates a use of a counter that an enum names, as one by group and name.
func (b *body) counter(u *use, code string) value {
	arg := u.args[0]
	var group, name value
	switch full, _ := arg.konst.(string); {
	case arg.typ.is("HadoopCounter") && full != "":
		g, n, _ := strings.Cut(full, "/")
		group, name = stringConstant(g), stringConstant(n)
	case arg.typ.class.isEnum():
		group = stringConstant(arg.typ.class.full)
		if b.enumConstants[arg.node] != nil {
			name = stringConstant(b.enumConstants[arg.node].name)
		} else {
			name = b.send(arg, "name")
		}
	default:
		b.requireKnown(arg.typ)
		b.fail("a counter named by a %s has no translation", arg.typ)
	}
	u = u.with(func(e *entry) { e.params = append(parseSpecs("String,String"), e.params[1:]...) })
	u.args = append([]value{group, name}, u.args[1:]...)
	return b.expand(u, code)
}

// lostCount translates a driver's change to a counter, which goes to a copy that only
// a variable could keep.
func (b *body) lostCount(u *use, _ string) value {
	if !b.at.Get("object").Get("object").Calls("getCounters") {
		b.fail("%s on a finished job's counter has no translation; use a variable", u.name)
	}
	return void()
}

// advance notes that Hadoop refills the object that holds a reducer's value.
func (b *body) advance(u *use, code string) value {
	if c := u.bound["V"].cell; c != nil {
		b.note(c, 0)
		b.modifies(c, b.at)
	}
	return b.expand(u, code)
}

// identity translates super.map and super.reduce.
func (b *body) identity(u *use, _ string) value {
	if u.name == "map" {
		return b.send(u.args[2], "write", u.args[0], u.args[1])
	}
	code, indexed, t := b.elements(u.args[1])
	b.rangeLoop(&frame{node: b.at, loop: true}, code, indexed, u.args[1], func(name string) string {
		b.known[b.at] = value{code: name, typ: t, pointer: t.isPointer()}
		return name
	}, func() { b.send(u.args[2], "write", u.args[0], b.known[b.at]) })
	delete(b.known, b.at)
	return void()
}

var classProperty = regexp.MustCompile(`^mapred(uce)?\..*(\.class|\.groupfn)$`)

func (b *body) property(u *use, code string) value {
	if key, _ := u.args[0].konst.(string); classProperty.MatchString(key) {
		b.fail("%s names a Java class; call the job's method that sets it", key)
	}
	return b.expand(u, code)
}

var siteFile = regexp.MustCompile(`\b(core|hdfs|yarn|mapred)-(site|default)\.xml$`)

func (b *body) resource(u *use, _ string) value {
	name, _ := u.args[0].konst.(string)
	if !siteFile.MatchString(name) {
		b.fail("a Go program has no class path to find this resource on; pass the file with -conf")
	}
	return void() // the site files have been read
}

// path translates new Path(s). One that goes straight to a job or a file system
// needs no tidying.
func (b *body) path(u *use, _ string) value {
	if s, ok := u.args[0].konst.(string); ok && s != "" && !strings.Contains(s, "//") && !strings.HasSuffix(s, "/") &&
		!strings.Contains(s, "./") ||
		b.at.Parent.Parent.Calls("addInputPath", "setInputPaths", "setOutputPath", "exists", "open", "create") {
		return b.expand(u, "$1")
	}
	return b.expand(u, "hadoop.Path($1)")
}

func (b *body) clone(u *use, _ string) value {
	v := b.deref(u.args[0])
	if v.typ.class.isOwn() && !v.typ.class.mixed {
		b.serialize(v.typ.class)
		v.code = "hadoop.Clone(" + v.code + ")"
	} else if !v.typ.class.has("scalar") {
		b.fail("a clone of a %s has no translation", v.typ)
	}
	return value{code: v.code, typ: v.typ.bare(), notNull: true}
}

func (b *body) copy(u *use, _ string) value {
	if !u.args[2].typ.class.isOwn() {
		return b.send(u.args[2], "set", u.args[1])
	}
	b.linef("hadoop.Refill(%s, %s)", b.refer(u.args[2]), u.args[1].code)
	return void()
}

// backing translates getBytes, whose array may run on past the value.
func (b *body) backing(u *use, code string) value {
	if !strings.Contains(b.at.Enclosing("method_declaration").Source(), "getLength()") {
		b.fail("getBytes without getLength sees what earlier records left in the array; use copyBytes")
	}
	return b.expand(u, code)
}

// compareRaw translates the compare that a comparator inherits, which sees bytes.
func (b *body) compareRaw(u *use, _ string) value {
	v := *u.receiver
	key, stock := b.comparedClass(v.typ.class)
	decoded := func(i int) value {
		t := key.typ()
		return value{
			code: "hadoop.DecodeAt[" + b.goType(t) + "](" + u.args[i].code + ", " + b.number(u.args[i+1],
				named("idx")).code + ")",
			typ: t,
		}
	}
	if stock {
		return b.send(decoded(0), "compareTo", decoded(3))
	}
	return b.send(v, "compare", decoded(0), decoded(3))
}

// comparedClass returns the class of the keys that a comparator is for, and whether
// it inherits Hadoop's own order of them.
func (b *body) comparedClass(c *class) (key *class, stock bool) {
	for _, s := range c.typ().ancestors() {
		if name := s.class.flags["orders"]; name != "" {
			return lib(name), true
		}
		if call := s.class.node.First("explicit_constructor_invocation"); call.Get("arguments").Kid(0).Is("class_literal") {
			return scope{file: s.class.file, class: s.class}.head(call.Args()[0].Kid(0)).class, false
		}
	}
	b.fail("%s does not say which class it compares", c.name)
	return nil, false
}

func (b *body) arrayWritable(u *use, kind string) value {
	array := u.args[len(u.args)-1]
	b.needsClassNames = true
	if !array.typ.is("Array") {
		b.fail("a %s cannot become the elements of an ArrayWritable", array.typ)
	}
	u.args[len(u.args)-1].code = b.eraseAll(array)
	if kind == "set" {
		return b.expand(u, "$0.Values = $1")
	}
	return b.expand(u, "(&hadoop.ArrayWritable{Class: $1, Values: $2})")
}

func (b *body) readEnum(u *use, _ string) value {
	return b.enumNamed(b.classes[u.args[1].node], u.args[0].code+".Text()")
}

// writable readies a type for gomr to encode, and for text output to print.
func (b *body) writable(t *typ, printed bool) {
	switch t = t.now(); {
	case t.class.isOwn():
		b.requireKnown(t)
		if t.extends("Writable") {
			b.serialize(t.class)
		}
		if printed {
			b.expose(t.class)
			if t.class.override("toString", 0) == nil && t.class.override("hashCode", 0) != nil &&
				!t.extends("ArrayWritable", "MapWritable") {
				b.fail("%s has no toString, so Java writes its name and hash; give it one", t.class.name)
			}
		}
	case t.class.unknown:
		b.requireKnown(t)
	case printed && !t.extends("Writable", "Number") && !t.is("String", "Boolean") && !t.isAny():
		b.fail("a %s as a key or value has no translation; make it a Text", t)
	}
}
