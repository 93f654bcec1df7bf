package emit

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// A taskKind is the part that a class plays in a job.
type taskKind struct {
	reduce, combine bool
	old             bool // of the mapred API
	keyVaries       bool // the keys of one group may differ
	oldReader       bool // the program's reader fills in one key and one value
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
	out    recordTypes
	fold   string // a + b, or the like, if that is all that it does
}

// taskType returns c as a Mapper or Reducer of either API, or nil.
func taskType(c *types.Class) *types.Type {
	if c == nil {
		return nil
	}
	for _, s := range c.Type().Ancestors() {
		if s.Is("Mapper", "Reducer", "OldMapper", "OldReducer") {
			return s
		}
	}
	return nil
}

// stockTask returns one of Hadoop's own mappers or reducers. Nil stands for the identity.
func (b jobWriter) stockTask(c *types.Class, kind taskKind, in recordTypes) taskFunc {
	both, key := "["+b.typeList(in)+"]", "["+b.goType(in[0])
	switch {
	case c == nil || c.Type().Is("Mapper", "Reducer", "IdentityMapper"):
		return taskFunc{code: kind.words().identity + both, out: in}
	case c.Type().Is("InverseMapper"):
		return taskFunc{code: "hadoop.InverseMapper" + both, out: recordTypes{in[1], in[0]}}
	case c.Type().Is("TokenCounterMapper"):
		return taskFunc{
			code: "hadoop.TokenMapper" + key + ", int32]",
			out:  recordTypes{types.Named("Text"), types.Named("IntWritable")},
		}
	case c.Type().Is("TokenCountMapper"):
		return taskFunc{
			code: "hadoop.TokenMapper" + key + ", int64]",
			out:  recordTypes{types.Named("Text"), types.Named("LongWritable")},
		}
	case c.Type().Is("RegexMapper"):
		return taskFunc{
			code:   "hadoop.RegexMapper" + key + "]",
			suffix: "Task",
			out:    recordTypes{types.Named("Text"), types.Named("LongWritable")},
		}
	case c.Type().Is("IntSumReducer", "LongSumReducer"):
		return taskFunc{code: "hadoop.SumReducer" + both, out: in, fold: "a + b"}
	}
	b.requireKnown(c.Type())
	b.fail("%s has no translation as a task", c.Name)
	return taskFunc{}
}

// A taskBuilder writes the function by which gomr runs one of the program's tasks.
type taskBuilder struct {
	*body
	taskKind
	task    *types.Class
	step    *types.Method // map or reduce, or nil if the class has none of its own
	in      recordTypes   // as gomr gives them
	given   recordTypes   // as the class gets them
	context value

	object value     // the mapper or reducer
	args   [2]value  // the key and the value, for its map or reduce method
	refill [2]string // formats of the statements that fill those, where they are reused
}

// task returns class c as a task that takes records of the types in.
func (b jobWriter) task(c *types.Class, kind taskKind, in recordTypes) taskFunc {
	if c == nil || !c.IsOwn() {
		return b.stockTask(c, kind, in)
	}
	b.requireKnown(c.Type())
	base, step := taskType(c), kind.words().step
	if base == nil {
		b.fail("%s has no translation as a task: it extends a library class; see gomr.MapTask", c.Name)
	}
	if both := c.Type().As(types.Library("OldReducer")); kind.reduce && both != nil { // it may be a mapper too
		base = both
	} else if both := c.Type().As(types.Library("OldMapper")); both != nil {
		base = both
	}
	out := recordTypes{base.Args[2], base.Args[3]}
	if c.Override(step, -1) == nil && c.Override("setup", 1) == nil && c.Override("cleanup", 1) == nil &&
		ownRun(c) == nil {
		return b.stockTask(nil, kind, in)
	}
	key := fmt.Sprintf("%p %s %v %s", c, step, kind.combine && b.facts.ResetsStatics(), in)
	if b.runners[key] == nil {
		b.runners[key] = &types.Method{Name: "run", Class: c, Node: c.Node, Static: true}
	}
	runner := b.runners[key]
	b.Calls = append(b.Calls, analyze.Call{At: b.at, Caller: b.Method, Callee: runner})
	t := taskBuilder{body: b.newBody(runner), taskKind: kind, task: c, step: c.Override(step, -1), in: in}
	t.at, t.errors, c.IsTask = c.Node, true, true
	t.context = value{code: "t", typ: types.Named("Context", out[0], out[1]), notNull: true}
	if kind.old {
		t.context.typ.Class = types.Library("OutputCollector")
	}
	for i, x := range in {
		t.given[i] = x
		if !kind.ownReader {
			t.given[i] = &types.Type{Class: x.Actual().Class, Args: x.Actual().Args, Cell: b.cellAt(c.Node, key+strconv.Itoa(i))}
			t.given[i].Cell.Reused = true
			cell := t.given[i].Cell
			if x.Actual().Class.IsMutable() && !x.Actual().Is("NullWritable") {
				b.Changes = append(b.Changes, analyze.Change{Cell: cell})
			}
		}
	}
	t.checkReuse()
	if m := t.step; m != nil && t.isFunction() {
		b.functions[m] = true
		t.capture(func() { t.passArguments(m, t.arguments(t.plain("key", 0), t.plain("value", 1))) })
		b.reach(m, b.Method, b.at)
		return taskFunc{code: b.methodName(m), out: out, fold: b.folds[m]}
	}
	if b.strict && b.last.functions[t.step] { // another job's use must follow suit
		b.methodOnly[t.step], b.unsettled = true, true
	}
	name := b.global(key, "run"+gocode.UpperFirst(c.Name), "")
	input := fmt.Sprintf("%s *%s[%s]", kind.words().input, kind.words().inputType, b.typeList(in))
	p := t.capture(func() { t.run(b.Method) })
	if !b.written[key] {
		b.written[key] = true
		const format = "// %s runs one task of %s.\nfunc %[1]s(t %[3]s, %s) error %s"
		b.emit(c.File, c.Node.End(), fmt.Sprintf(format, name, c.Name, b.goType(t.context.typ), input, p.braces()))
	}
	return taskFunc{code: name, suffix: "Task", out: out}
}

// plain returns key or value i as gomr gives it.
func (t *taskBuilder) plain(name string, i int) value {
	x := t.given[i].Actual()
	if t.reduce && i == 1 {
		return value{code: "values", typ: types.Named("Values", t.in[0], x), notNull: true}
	}
	return value{code: name, typ: x, pointer: t.in[i].IsPointer(), notNull: true}
}

func (t *taskBuilder) arguments(key, val value) []value {
	if t.old {
		return []value{key, val, t.context, {code: "t", typ: types.Named("Reporter"), notNull: true}}
	}
	return []value{key, val, t.context}
}

// hook returns the class's setup or cleanup method, unless it does nothing.
func (t *taskBuilder) hook(name, oldName string) *types.Method {
	if t.old {
		name = oldName
	}
	m := t.task.Override(name, -1)
	if m != nil && m.Overrides == nil && !slices.ContainsFunc(m.Node.Get("body").Kids, func(s *syntax.Node) bool {
		return !s.Kid(0).Get("object").Is("super")
	}) {
		return nil
	}
	return m
}

// refills reports whether the program could notice that Hadoop reuses one object
// for key or value i.
func (t *taskBuilder) refills(i int) bool {
	x := t.given[i].Actual()
	switch {
	case t.ownReader || ownRun(t.task) == nil && (t.step == nil || t.step.Params[i].Unused):
		return false
	case i == 0 && t.rereadsKey() && !t.loopsAdvanceKey():
		return true
	case x.Class.IsOwn():
		return !t.oldReader && (x.Cell.Aliased || !analyze.ResetsAll(x.Class))
	}
	return x.Class.IsValue() && x.IsPointer()
}

// rereadsKey reports whether it can show that the new API reads a reducer's key again with each further value.
func (t *taskBuilder) rereadsKey() bool {
	return t.reduce && !t.old && t.step != nil && (t.keyVaries || t.facts.EditsKey(t.step))
}

// loopsAdvanceKey reports whether it is enough for each loop over the values to assign the key's variable.
func (t *taskBuilder) loopsAdvanceKey() bool {
	m := t.step
	if t.facts.IsEmpty() {
		return true // nothing is known against it yet
	}
	outsideLoop := func(n *syntax.Node) bool { return !n.Parent.Is("enhanced_for_statement") }
	return !t.refills(1) && !t.refilled[m] && t.facts.OnlyLooksAt(m, m.Params[0]) &&
		!slices.ContainsFunc(syntax.Uses(m.Node.Get("body"), m.Params[1].Name), outsideLoop)
}

// checkReuse fails where a program can see more of how Hadoop reuses objects than a runner reproduces. The verdict is
// kept, for a task that is marked is not walked, which hides its reason.
func (t *taskBuilder) checkReuse() {
	n := t.task.Node
	if t.strict && t.step != nil && !t.ownReader && t.broken[n] == "" {
		t.broken[n] = t.unfaithfulReuse()
	}
	if t.broken[n] != "" {
		t.fail("%s %s", t.task.Name, t.broken[n])
	}
}

func (t *taskBuilder) unfaithfulReuse() string {
	cleanup := t.hook("cleanup", "close")
	if ownRun(t.task) != nil {
		cleanup = t.Method // any part of it may come after the end
	}
	switch {
	case t.reduce && t.old && t.facts.EditsKey(t.step):
		return "changes its key, by which the old API tells where the group ends; change a copy"
	case t.reduce && t.old && len(t.facts.Keepers(t.given[0].Cell)) > 0:
		return "keeps its key, which the old API refills ahead of time; keep a copy"
	case !t.reduce && cleanup != nil && t.facts.ReadsKept(cleanup, t.given[0].Cell, t.given[1].Cell):
		return "reads a key or value that it has kept, after the end of the input has changed it; keep a copy"
	}
	return ""
}

// isFunction reports whether the class is no more than its map or reduce method.
func (t *taskBuilder) isFunction() bool {
	m, c := t.step, t.task
	if t.keyVaries && !t.facts.IsEmpty() && !t.refills(0) {
		t.advancing[m] = true
	}
	switch {
	case t.facts.IsEmpty(): // how the method is used is not known yet
	case t.methodOnly[m] || m.IsCalled && t.facts.Called[m] || t.last.usesSelf[m] || c.Parent() != nil:
		// it needs its object
	case ownRun(c) != nil || t.hook("setup", "configure") != nil || t.hook("cleanup", "close") != nil:
	case len(t.constructorOf(c).Node.Get("body").Children()) > 0:
	case t.refills(0) || t.refills(1) || t.refilled[m] || t.resets(m):
	default:
		key, val := t.goType(t.in[0]), t.valueParameter()
		return t.goType(m.Params[0].Type) == key && t.goType(m.Params[1].Type) == val
	}
	return false
}

// valueParameter returns the Go type in which gomr gives a mapper its value, or a reducer its values.
func (t *taskBuilder) valueParameter() string {
	if t.reduce {
		return "*gomr.Values[" + t.jobs.typeList(t.in) + "]"
	}
	return t.goType(t.in[1])
}

// resets reports whether code that starts at m uses statics that a task may change.
func (t *taskBuilder) resets(m *types.Method) bool {
	return !t.combine && t.facts.TouchesResettable(analyze.Reachable(t.facts.Calls, m))
}
