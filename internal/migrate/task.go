package migrate

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

type taskKind struct {
	reduce, combine bool
	old             bool
	keyVaries       bool // the keys of one group may differ
	ownReader       bool // the program's reader decides which objects are reused
}

// A taskFunc is a mapper or reducer as gomr takes it.
type taskFunc struct {
	code   string
	suffix string // "Task" if it is called once for all records
	out    record
	fold   string // a + b, or the like, if that is all that it does
}

// taskType returns c as a Mapper or Reducer of either API, or nil.
func taskType(c *class) *typ {
	if c == nil {
		return nil
	}
	for _, s := range c.typ().ancestors() {
		if s.is("Mapper", "Reducer", "OldMapper", "OldReducer") {
			return s
		}
	}
	return nil
}

func (b *body) stockTask(c *class, kind taskKind, in record) taskFunc {
	both, key := "["+b.typeList(in)+"]", "["+b.goType(in[0])
	switch {
	case c == nil || c.typ().is("Mapper", "Reducer", "IdentityMapper"):
		return taskFunc{code: map[bool]string{true: "gomr", false: "hadoop"}[kind.reduce] + ".Identity" + both, out: in}
	case c.typ().is("InverseMapper"):
		return taskFunc{code: "hadoop.Inverse" + both, out: record{in[1], in[0]}}
	case c.typ().is("TokenCounterMapper"):
		return taskFunc{code: "hadoop.CountTokens" + key + ", int32]", out: record{named("Text"), named("IntWritable")}}
	case c.typ().is("TokenCountMapper"):
		return taskFunc{code: "hadoop.CountTokens" + key + ", int64]", out: record{named("Text"), named("LongWritable")}}
	case c.typ().is("RegexMapper"):
		return taskFunc{code: "hadoop.CountMatches" + key + "]", suffix: "Task", out: record{named("Text"), named("LongWritable")}}
	case c.typ().is("IntSumReducer", "LongSumReducer"):
		return taskFunc{code: "hadoop.Sum" + both, out: in, fold: "a + b"}
	}
	b.requireKnown(c.typ())
	b.fail("%s has no translation as a task", c.name)
	return taskFunc{}
}

// A taskBuilder writes the function by which gomr runs one of the program's tasks.
type taskBuilder struct {
	*body
	taskKind
	task    *class
	step    *method // map or reduce, or nil if the class has none of its own
	in      record  // as gomr gives them
	given   record  // as the class gets them
	context value
}

func (b *body) task(c *class, kind taskKind, in record) taskFunc {
	if c == nil || !c.isOwn() {
		return b.stockTask(c, kind, in)
	}
	b.requireKnown(c.typ())
	base, step := taskType(c), map[bool]string{true: "reduce", false: "map"}[kind.reduce]
	if base == nil || c.override("run", 1) != nil {
		b.fail("%s has no translation as a task: it extends a library class, or has its own run method; see gomr.MapTask", c.name)
	}
	out := record{base.args[2], base.args[3]}
	if c.override(step, -1) == nil && c.override("setup", 1) == nil && c.override("cleanup", 1) == nil {
		return b.stockTask(nil, kind, in)
	}
	key := fmt.Sprintf("%p %v %s", c, kind.combine && b.resetBefore, in)
	if b.runners[key] == nil {
		b.runners[key] = &method{name: "run", class: c, node: c.node, static: true}
	}
	runner := b.runners[key]
	b.calls = append(b.calls, call{b.at, b.method, runner})
	t := taskBuilder{body: b.newBody(runner), taskKind: kind, task: c, step: c.override(step, -1), in: in}
	t.at, t.errors, c.isTask = c.node, true, true
	t.context = value{code: "t", typ: named(map[bool]string{true: "OutputCollector", false: "Context"}[kind.old], out[0], out[1]), notNull: true}
	for i, x := range in {
		if t.given[i] = x; !kind.ownReader {
			t.given[i] = &typ{x.now().class, x.now().args, b.cellAt(c.node, key+itoa(i))}
			t.given[i].cell.reused = true
			if cell := t.given[i].cell; x.now().class.isMutable() && !x.now().is("NullWritable") {
				b.graph.changes = append(b.graph.changes, change{cell: cell})
			}
		}
	}
	if m := t.step; m != nil && t.isFunction() {
		b.functions[m] = true
		t.capture(func() { t.passArguments(m, t.arguments(t.plain("key", 0), t.plain("value", 1))) })
		b.reach(m, b.method, b.at)
		return taskFunc{code: b.methodName(m), out: out, fold: b.folds[m]}
	}
	name := b.global(key, "run"+upperFirst(c.name), "")
	input := map[bool]string{true: "groups *gomr.Groups[", false: "records *gomr.Records["}[kind.reduce] + b.typeList(in) + "]"
	p := t.capture(func() { t.run(b.method) })
	if !b.written[key] {
		b.written[key] = true
		b.emit(c.file, c.node.End(), fmt.Sprintf("// %s runs one task of %s.\nfunc %[1]s(t %[3]s, %s) error %s", name, c.name, b.goType(t.context.typ), input, p.braces()))
	}
	return taskFunc{code: name, suffix: "Task", out: out}
}

func (t *taskBuilder) plain(name string, i int) value {
	x := t.given[i].now()
	if t.reduce && i == 1 {
		return value{code: "values", typ: named("Values", t.in[0], x), notNull: true}
	}
	return value{code: name, typ: x, pointer: t.in[i].isPointer(), notNull: true}
}

func (t *taskBuilder) arguments(key, val value) []value {
	if t.old {
		return []value{key, val, t.context, {code: "t", typ: named("Reporter"), notNull: true}}
	}
	return []value{key, val, t.context}
}

// hook returns the class's setup or cleanup method, unless it does nothing.
func (t *taskBuilder) hook(newName, oldName string) *method {
	m := t.task.override(map[bool]string{true: oldName, false: newName}[t.old], -1)
	if m != nil && m.overrides == nil && !slices.ContainsFunc(m.node.Get("body").Kids, func(s *node) bool { return !s.Kid(0).Get("object").Is("super") }) {
		return nil
	}
	return m
}

// refills reports whether the program could notice that Hadoop reuses one object
// for key or value i.
func (t *taskBuilder) refills(i int) bool {
	x := t.given[i].now()
	switch {
	case t.ownReader || t.step == nil || t.step.params[i].unused:
		return false
	case x.class.isOwn():
		return x.cell.aliased || !t.resetsAll(x.class) || i == 0 && t.advancesElsewhere()
	}
	return x.class.isValue() && (x.isPointer() || i == 0 && t.advancesElsewhere())
}

// advancesElsewhere reports whether the key may change where no loop can assign it.
func (t *taskBuilder) advancesElsewhere() bool {
	return t.keyVaries && slices.ContainsFunc(uses(t.step.node.Get("body"), t.step.params[1].name), func(n *node) bool {
		return !n.Parent.Is("enhanced_for_statement")
	})
}

// resetsAll reports whether readFields leaves nothing of the record before.
func (t *taskBuilder) resetsAll(c *class) bool {
	m := c.override("readFields", 1)
	if m == nil || c.parent() != nil {
		return m == nil
	}
	return !slices.ContainsFunc(c.load().fields, func(f *variable) bool {
		if f.static || f.before.reads == nil || f.constant != nil {
			return false
		}
		first := uses(m.node.Get("body"), f.name)
		if len(first) == 0 {
			return len(f.before.writes) > 0
		}
		p := first[0].Parent
		reset := operator(p) == "=" && target(p) == first[0] || p.Calls("clear", "set") ||
			p.Calls("readFields") && (!f.typ.class.isOwn() || f.typ.class != c && t.resetsAll(f.typ.class))
		return !reset || f.typ.cell != nil && f.typ.cell.aliased || p.Parent.Parent != m.node.Get("body")
	})
}

// isFunction reports whether the class is no more than its map or reduce method.
func (t *taskBuilder) isFunction() bool {
	m, c := t.step, t.task
	if t.keyVaries && !t.advancesElsewhere() && !t.refills(0) {
		t.advancing[m] = true
	}
	if t.pass < 2 || c.parent() != nil || m.isCalled && t.calledBefore[m] || t.usedSelf[m] || t.hook("setup", "configure") != nil || t.hook("cleanup", "close") != nil ||
		len(t.constructorOf(c).node.Get("body").Children()) > 0 || t.refills(0) || t.refills(1) || t.refilled[m] || t.resets(m) {
		return false
	}
	want := []string{t.goType(t.in[0]), t.goType(t.in[1])}
	if t.reduce {
		want[1] = "*gomr.Values[" + t.typeList(t.in) + "]"
	}
	return t.goType(m.params[0].typ) == want[0] && t.goType(m.params[1].typ) == want[1]
}

// resets reports whether code that starts at m uses statics that a task may change.
func (t *taskBuilder) resets(m *method) bool {
	return !t.combine && t.touchesResettable(t.reachable(t.callsBefore, m))
}

func (t *taskBuilder) run(unit *method) {
	if t.resetBefore && !t.combine && (t.resets(t.method) || t.resets(unit)) {
		t.line("resetStatics()")
	}
	self := t.spill(t.construct(t.constructorOf(t.task), nil), map[bool]string{true: "reducer", false: "mapper"}[t.reduce])
	settings := value{code: "t.Conf()", typ: named("JobConf"), notNull: true}
	if self.typ.extends("Configurable") {
		t.discard(t.send(self, "setConf", settings))
	}
	hook := func(m *method) {
		if m != nil {
			args := map[bool][]value{false: {t.context}, true: {settings}}[t.old]
			t.discard(t.invoke(candidate{method: m}, &self, args[:len(m.params)], nil))
		}
	}
	hook(t.hook("setup", "configure"))

	args := [2]value{t.plain("key", 0), t.plain("value", 1)}
	var refill [2]string
	for i, name := range []string{"Key", "Value"} {
		if t.refills(i) {
			args[i], refill[i] = t.reused(i, "reused"+name)
		}
	}
	inside := t.capture(func() {
		if refill[0] != "" {
			t.linef(refill[0], "key")
		}
		switch {
		case t.reduce && (refill[0]+refill[1] != "" || t.refilled[t.step]):
			t.refilled[t.step] = t.pass > 5 // for its other uses too
			args[1] = t.refilledValues(args[1], refill)
		case refill[1] != "":
			t.linef(refill[1], "value")
		}
		if t.step != nil {
			t.discard(t.invoke(candidate{method: t.step}, &self, t.arguments(args[0], args[1]), nil))
		} else {
			t.identity(&use{entry: &entry{name: map[bool]string{true: "reduce", false: "map"}[t.reduce]}, args: []value{args[0], args[1], t.context}}, "")
		}
	})
	t.line(map[bool]string{true: "for key, values := range groups.All() ", false: "for key, value := range records.All() "}[t.reduce] + inside.braces())
	hook(t.hook("cleanup", "close"))
	t.line("return nil")
}

// reused declares the one object that holds each key or value in turn. It returns
// that, and a format for the statement that fills it.
func (t *taskBuilder) reused(i int, name string) (value, string) {
	x := t.given[i].now()
	if x.class.isOwn() {
		t.linef("%s := %s", name, t.construct(t.constructorOf(x.class), nil).code)
		return value{code: name, typ: x, notNull: true}, "hadoop.Refill(" + name + ", %s)"
	}
	t.note(x.cell, boxed)
	t.linef("%s := new(%s)", name, t.valueType(x))
	return value{code: name, typ: x, pointer: true, notNull: true}, "*" + name + " = %s"
}

func (t *taskBuilder) refilledValues(val value, refill [2]string) value {
	x := t.given[1].now()
	p := t.capture(func() {
		t.line("value := hadoop.Next(values)")
		if refill[0] != "" && t.keyVaries {
			t.linef(refill[0], "values.Key()")
		}
		if refill[1] == "" {
			t.line("return value")
			return
		}
		t.linef(refill[1], "value")
		t.line("return " + val.code)
	})
	t.linef("refilled := java.NewIterator(values.More, func() %s %s)", t.goType(x), p.braces())
	return value{code: "refilled", typ: named("Refilled", x), notNull: true}
}

var (
	markedName  = regexp.MustCompile(nameMark + `[0-9]+`)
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
	g := foldPattern.FindStringSubmatch(regexp.MustCompile(` //.*`).ReplaceAllString(code, ""))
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
