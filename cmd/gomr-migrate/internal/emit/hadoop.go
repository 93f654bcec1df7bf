package emit

import (
	"regexp"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/library"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// This file has the handlers for Hadoop's API, but for those in job.go.

// callCounter translates a use of a counter that an enum names, as one by group and name.
func callCounter(b *body, u *use, code string) value {
	arg := u.args[0]
	var group, name value
	switch full, _ := arg.constant.(string); {
	case arg.typ.Is("HadoopCounter") && full != "":
		g, n, _ := strings.Cut(full, "/")
		group, name = stringConstant(g), stringConstant(n)
	case arg.typ.Class.IsEnum():
		group = stringConstant(arg.typ.Class.Full)
		if b.enumConstants[arg.node] != nil {
			name = stringConstant(b.enumConstants[arg.node].Name)
		} else {
			name = b.send(arg, "name")
		}
	default:
		b.requireKnown(arg.typ)
		b.fail("a counter named by a %s has no translation", arg.typ)
	}
	u = u.with(func(e *types.Entry) { e.Params = append(library.ParseSpecs("String,String"), e.Params[1:]...) })
	u.args = append([]value{group, name}, u.args[1:]...)
	return b.templates.expand(u, code)
}

// callLostCount translates a driver's change to a counter, which goes to a copy that only
// a variable could keep.
func callLostCount(b *body, u *use, _ string) value {
	if !b.at.Get("object").Get("object").Calls("getCounters") {
		b.fail("%s on a finished job's counter has no translation; use a variable", u.Name)
	}
	return void()
}

// callAdvance notes that Hadoop refills the object that holds a reducer's value.
func callAdvance(b *body, u *use, code string) value {
	if c := u.bound["V"].Cell; c != nil {
		b.Note(c, 0)
		b.modifies(c, b.at)
	}
	b.readsRecord()
	return b.templates.expand(u, code)
}

// callIdentity translates super.map and super.reduce.
func callIdentity(b *body, u *use, _ string) value {
	if u.Name == "map" {
		return b.send(u.args[2], "write", u.args[0], u.args[1])
	}
	code, indexed, t := b.stmts.elements(u.args[1])
	b.stmts.rangeLoop(&frame{node: b.at, loop: true}, code, indexed, u.args[1], func(name string) string {
		b.known[b.at] = value{code: name, typ: t, pointer: t.IsPointer()}
		return name
	}, func() { b.send(u.args[2], "write", u.args[0], b.known[b.at]) })
	delete(b.known, b.at)
	return void()
}

var classProperty = regexp.MustCompile(`^mapred(uce)?\..*(\.class|\.groupfn)$`)

func callProperty(b *body, u *use, code string) value {
	if u.args[0].constant == "parquet.read.schema" {
		b.fail("a choice of Parquet columns has no translation; leave it out, or see package format/parquet")
	}
	if key, _ := u.args[0].constant.(string); classProperty.MatchString(key) {
		b.fail("%s names a Java class; call the job's method that sets it", key)
	}
	return b.templates.expand(u, code)
}

var siteFile = regexp.MustCompile(`\b(core|hdfs|yarn|mapred)-(site|default)\.xml$`)

func callResource(b *body, u *use, _ string) value {
	name, _ := u.args[0].constant.(string)
	if !siteFile.MatchString(name) {
		return b.addResource(u)
	}
	return void() // the site files have been read
}

// callPath translates new Path(s). One that goes straight to a job or a file system
// needs no tidying.
func callPath(b *body, u *use, _ string) value {
	if s, ok := u.args[0].constant.(string); ok && s != "" && !strings.Contains(s, "//") && !strings.HasSuffix(s, "/") &&
		!strings.Contains(s, "./") && !strings.Contains(s, "/.") ||
		b.at.Parent.Parent.Calls("addInputPath", "setInputPaths", "setOutputPath", "exists", "open", "create") {
		return b.templates.expand(u, "$1")
	}
	return b.templates.expand(u, "hadoop.Path($1)")
}

func callClone(b *body, u *use, _ string) value {
	v := b.deref(u.args[0])
	if v.typ.Class.IsOwn() && !v.typ.Class.Mixed {
		b.serialize(v.typ.Class)
		v.code = "hadoop.Clone(" + v.code + ")"
	} else if !v.typ.Class.Has("scalar") {
		b.fail("a clone of a %s has no translation", v.typ)
	}
	return value{code: v.code, typ: v.typ.Bare(), notNull: true}
}

func callCopy(b *body, u *use, _ string) value {
	if !u.args[2].typ.Class.IsOwn() {
		b.discard(b.send(u.args[2], "set", u.args[1]))
	} else {
		b.linef("hadoop.Refill(%s, %s)", b.refer(u.args[2]), u.args[1].code)
	}
	if !u.wanted {
		return void()
	}
	if !u.args[2].place {
		b.fail("the result of copy has a translation only where its target is a variable")
	}
	return u.args[2]
}

// callBacking translates getBytes, whose array may run on past the value.
func callBacking(b *body, u *use, code string) value {
	if !strings.Contains(b.at.Enclosing("method_declaration").Source(), "getLength()") {
		b.fail("getBytes without getLength sees what earlier records left in the array; use copyBytes")
	}
	return b.templates.expand(u, code)
}

// callCompareRaw translates the compare that a comparator inherits, which sees bytes.
func callCompareRaw(b *body, u *use, _ string) value {
	v := *u.receiver
	key, stock := b.comparedClass(v.typ.Class)
	decoded := func(i int) value {
		t := key.Type()
		return value{
			code: "hadoop.DecodeAt[" + b.goType(t) + "](" + u.args[i].code + ", " + b.number(u.args[i+1],
				types.Named("idx")).code + ")",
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
func (b *body) comparedClass(c *types.Class) (key *types.Class, stock bool) {
	for _, s := range c.Type().Ancestors() {
		if name := s.Class.Flags["orders"]; name != "" {
			return types.Library(name), true
		}
		if call := s.Class.Node.First("explicit_constructor_invocation"); call.Get("arguments").Kid(0).Is("class_literal") {
			return types.Scope{File: s.Class.File, Class: s.Class}.Head(call.Args()[0].Kid(0)).Class, false
		}
	}
	b.fail("%s does not say which class it compares", c.Name)
	return nil, false
}

func callArrayWritable(b *body, u *use, kind string) value {
	array := u.args[len(u.args)-1]
	b.needsClassNames = true
	if !array.typ.Is("Array") {
		b.fail("a %s cannot become the elements of an ArrayWritable", array.typ)
	}
	u.args[len(u.args)-1].code = b.eraseAll(array)
	if kind == "set" {
		return b.templates.expand(u, "$0.Values = $1")
	}
	return b.templates.expand(u, "(&hadoop.ArrayWritable{Class: $1, Values: $2})")
}

func callReadEnum(b *body, u *use, _ string) value {
	return b.enumNamed(b.ClassLiterals[u.args[1].node], u.args[0].code+".Text()")
}

// writable readies a type for gomr to encode, and for text output to print.
func (b *body) writable(t *types.Type, printed bool) {
	switch t = t.Actual(); {
	case t.Class.IsOwn():
		b.requireKnown(t)
		if t.Extends("Writable") {
			b.serialize(t.Class)
		}
		if printed {
			b.expose(t.Class)
			if t.Class.Override("toString", 0) == nil && t.Class.Override("hashCode", 0) != nil &&
				!t.Extends("ArrayWritable", "MapWritable") {
				b.fail("%s has no toString, so Java writes its name and hash; give it one", t.Class.Name)
			}
		}
	case t.Class.Unknown:
		b.requireKnown(t)
	case printed && !t.Extends("Writable", "Number") && !t.Is("String", "Boolean") && !t.IsAny():
		b.fail("a %s as a key or value has no translation; make it a Text", t)
	}
}

// callKeepAll translates a call that collects a reducer's values, which are all the one object that Hadoop refills.
func callKeepAll(b *body, u *use, code string) value {
	if t := u.bound["V"].Actual(); t.Class.IsMutable() && b.strict { // earlier, a variable may lack its class
		b.Note(t.Cell, analyze.Boxed)
	}
	return callAdvance(b, u, code)
}

// callStreamValues translates a stream of a reducer's values. It may keep them, unless it maps them first.
func callStreamValues(b *body, u *use, code string) value {
	step := b.at.Parent.Parent.Parent // the call on the result of StreamSupport.stream
	for step.Calls("filter", "limit", "skip") {
		step = step.Parent
	}
	if step.Calls("map", "mapToInt", "mapToLong", "mapToDouble", "count", "anyMatch", "allMatch", "noneMatch") {
		return callAdvance(b, u, code)
	}
	return callKeepAll(b, u, code)
}

// readsRecord notes that Hadoop calls readFields here, which changes the objects in a key's or a value's fields.
func (b *body) readsRecord() {
	for _, c := range b.created {
		if m := c.Override("readFields", 1); m != nil && c.Serialized {
			b.Calls = append(b.Calls, analyze.Call{At: b.at, Caller: b.Method, Callee: m})
		}
	}
}

// callKeyFields translates setKeyFieldComparatorOptions and its like, which choose a class for a role too.
func callKeyFields(b *body, u *use, role string) value {
	b.jobs.planned()
	kind := map[string]string{"order": "comparator", "partitioner": "partitioner"}[role]
	if b.varying[role] {
		b.linef("%s.Set(%q, %q)", b.jobs.configurationOf(u), rolePrefix+role, analyze.KeyFieldClass(role).BinaryName())
	}
	return b.templates.expand(u, `$0.Set("mapreduce.partition.key`+kind+`.options", $1)`)
}

var (
	ownPrefix   = regexp.MustCompile(`^\^?([a-zA-Z]{2,})(\\?\.[a-zA-Z]+)+`)
	hadoopsWord = regexp.MustCompile(`^(hadoop|mapred|mapreduce|yarn|dfs|fs|io|ipc|net|ha|file|ftp|tfile|map|gomr)$`)
)

// callOwnSettings translates a search among the settings. gomr lacks Hadoop's defaults, so it must not be for those.
func callOwnSettings(b *body, u *use, code string) value {
	start := u.args[0].node
	for syntax.Operator(start) == "+" {
		start = start.Get("left")
	}
	pattern, known := u.args[0].constant.(string)
	if !known && start != u.args[0].node {
		b.capture(func() { pattern, _ = b.expr(start, nil).constant.(string) })
	}
	m := ownPrefix.FindStringSubmatch(pattern)
	if m == nil || hadoopsWord.MatchString(m[1]) || strings.Contains(pattern, "|") {
		b.fail("gomr cannot list Hadoop's default settings; start the pattern with two words of your own, as in myjob.rule")
	}
	return b.templates.expand(u, code)
}
