package migrate

import (
	"fmt"
	"slices"
	"strconv"
)

// A taskKind is the part that a class plays in a job.
type taskKind struct {
	reduce, combine bool
	old             bool // of the mapred API
	keyVaries       bool // the keys of one group may differ
	ownReader       bool // the program's reader decides which objects are reused
}

// taskWords are the names that differ between a mapper's Go and a reducer's.
type taskWords struct{ step, object, input, inputType, value, identity string }

func (k taskKind) words() taskWords {
	if k.reduce {
		return taskWords{"reduce", "reducer", "groups", "gomr.Groups", "values", "gomr.Identity"}
	}
	return taskWords{"map", "mapper", "records", "gomr.Records", "value", "hadoop.IdentityMapper"}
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

// stockTask returns one of Hadoop's own mappers or reducers. Nil stands for the identity.
func (b *body) stockTask(c *class, kind taskKind, in record) taskFunc {
	both, key := "["+b.typeList(in)+"]", "["+b.goType(in[0])
	switch {
	case c == nil || c.typ().is("Mapper", "Reducer", "IdentityMapper"):
		return taskFunc{code: kind.words().identity + both, out: in}
	case c.typ().is("InverseMapper"):
		return taskFunc{code: "hadoop.InverseMapper" + both, out: record{in[1], in[0]}}
	case c.typ().is("TokenCounterMapper"):
		return taskFunc{code: "hadoop.TokenMapper" + key + ", int32]", out: record{named("Text"), named("IntWritable")}}
	case c.typ().is("TokenCountMapper"):
		return taskFunc{code: "hadoop.TokenMapper" + key + ", int64]", out: record{named("Text"), named("LongWritable")}}
	case c.typ().is("RegexMapper"):
		return taskFunc{
			code:   "hadoop.RegexMapper" + key + "]",
			suffix: "Task",
			out:    record{named("Text"), named("LongWritable")},
		}
	case c.typ().is("IntSumReducer", "LongSumReducer"):
		return taskFunc{code: "hadoop.SumReducer" + both, out: in, fold: "a + b"}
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

	object value     // the mapper or reducer
	args   [2]value  // the key and the value, for its map or reduce method
	refill [2]string // formats of the statements that fill those, where they are reused
}

// task returns class c as a task that takes records of the types in.
func (b *body) task(c *class, kind taskKind, in record) taskFunc {
	if c == nil || !c.isOwn() {
		return b.stockTask(c, kind, in)
	}
	b.requireKnown(c.typ())
	base, step := taskType(c), kind.words().step
	if base == nil {
		b.fail("%s has no translation as a task: it extends a library class; see gomr.MapTask", c.name)
	}
	out := record{base.args[2], base.args[3]}
	if c.override(step, -1) == nil && c.override("setup", 1) == nil && c.override("cleanup", 1) == nil &&
		ownRun(c) == nil {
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
	t.context = value{code: "t", typ: named("Context", out[0], out[1]), notNull: true}
	if kind.old {
		t.context.typ.class = lib("OutputCollector")
	}
	for i, x := range in {
		t.given[i] = x
		if !kind.ownReader {
			t.given[i] = &typ{x.now().class, x.now().args, b.cellAt(c.node, key+strconv.Itoa(i))}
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
	if b.pass > 4 && b.functionsBefore[t.step] { // another job's use must follow suit
		b.methodOnly[t.step], b.unsettled = true, true
	}
	name := b.global(key, "run"+upperFirst(c.name), "")
	input := fmt.Sprintf("%s *%s[%s]", kind.words().input, kind.words().inputType, b.typeList(in))
	p := t.capture(func() { t.run(b.method) })
	if !b.written[key] {
		b.written[key] = true
		const format = "// %s runs one task of %s.\nfunc %[1]s(t %[3]s, %s) error %s"
		b.emit(c.file, c.node.End(), fmt.Sprintf(format, name, c.name, b.goType(t.context.typ), input, p.braces()))
	}
	return taskFunc{code: name, suffix: "Task", out: out}
}

// plain returns key or value i as gomr gives it.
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
func (t *taskBuilder) hook(name, oldName string) *method {
	if t.old {
		name = oldName
	}
	m := t.task.override(name, -1)
	if m != nil && m.overrides == nil && !slices.ContainsFunc(m.node.Get("body").Kids, func(s *node) bool {
		return !s.Kid(0).Get("object").Is("super")
	}) {
		return nil
	}
	return m
}

// refills reports whether the program could notice that Hadoop reuses one object
// for key or value i.
func (t *taskBuilder) refills(i int) bool {
	x := t.given[i].now()
	switch {
	case t.ownReader || ownRun(t.task) == nil && (t.step == nil || t.step.params[i].unused):
		return false
	case x.class.isOwn():
		return x.cell.aliased || !t.resetsAll(x.class) || i == 0 && t.advancesElsewhere()
	}
	return x.class.isValue() && (x.isPointer() || i == 0 && t.advancesElsewhere())
}

// advancesElsewhere reports whether the key may change where no loop can assign it.
func (t *taskBuilder) advancesElsewhere() bool {
	return t.keyVaries && t.step != nil &&
		slices.ContainsFunc(uses(t.step.node.Get("body"), t.step.params[1].name), func(n *node) bool {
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
	switch {
	case t.pass < 2: // how the method is used is not known yet
	case t.methodOnly[m] || m.isCalled && t.calledBefore[m] || t.usedSelf[m] || c.parent() != nil: // it needs its object
	case ownRun(c) != nil || t.hook("setup", "configure") != nil || t.hook("cleanup", "close") != nil:
	case len(t.constructorOf(c).node.Get("body").Children()) > 0:
	case t.refills(0) || t.refills(1) || t.refilled[m] || t.resets(m):
	default:
		key, val := t.goType(t.in[0]), t.valueParameter()
		return t.goType(m.params[0].typ) == key && t.goType(m.params[1].typ) == val
	}
	return false
}

// valueParameter returns the Go type in which gomr gives a mapper its value, or a reducer its values.
func (t *taskBuilder) valueParameter() string {
	if t.reduce {
		return "*gomr.Values[" + t.typeList(t.in) + "]"
	}
	return t.goType(t.in[1])
}

// resets reports whether code that starts at m uses statics that a task may change.
func (t *taskBuilder) resets(m *method) bool {
	return !t.combine && t.touchesResettable(t.reachable(t.callsBefore, m))
}
