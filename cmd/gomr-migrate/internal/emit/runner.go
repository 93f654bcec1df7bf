package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/library"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// A task that is more than one function gets a runner: a function that makes its object
// and does what Hadoop's run method does, or the class's own.

// ownRun returns c's run method, unless all that it does is to call Hadoop's.
func ownRun(c *types.Class) *types.Method {
	m := c.FindMethod("run", func(m *types.Method) bool { return m.Fulfils != nil && m.Fulfils.Class.Has("task") })
	if m != nil && m.Overrides == nil &&
		syntax.Compact(strings.Join(lists.Map(m.Node.Get("body").Kids, (*syntax.Node).Source),
			"")) == "super.run("+m.Params[0].Name+");" {
		return nil
	}
	return m
}

// run writes the runner's statements. Unit stands for the whole task that it is a part of.
func (t *taskBuilder) run(unit *types.Method) {
	if t.facts.ResetsStatics() && !t.combine && (t.resets(t.Method) || t.resets(unit)) {
		t.line("resetStatics()")
	}
	made := t.construct(t.constructorOf(t.task), nil)
	t.object = made
	t.object.code, t.object.acts = t.temporary(t.words().object), false
	rest := t.capture(t.runObject)
	if mentionsPlace(rest.String(), t.object.code) {
		t.linef("%s := %s", t.object.code, made.code)
	} else if !strings.HasPrefix(made.code, "new(") {
		t.line(made.code)
	}
	t.lines = append(t.lines, rest.lines...)
}

func (t *taskBuilder) runObject() {
	if t.object.typ.Extends("Configurable") {
		t.discard(t.send(t.object, "setConf", taskSettings()))
	}
	t.args = [2]value{t.plain("key", 0), t.plain("value", 1)}
	for i, name := range []string{"Key", "Value"} {
		if t.refills(i) {
			t.args[i], t.refill[i] = t.reused(i, "reused"+name)
		}
	}
	if m := ownRun(t.task); m != nil {
		t.inline(m)
	} else {
		t.standardRun()
	}
	t.stmts.finish()
}

func taskSettings() value { return value{code: "t.Conf()", typ: types.Named("JobConf"), notNull: true} }

// standardRun writes what Hadoop's run method does.
func (t *taskBuilder) standardRun() {
	hook := func(m *types.Method) {
		if m != nil {
			args := []value{t.context}
			if t.old {
				args[0] = taskSettings()
			}
			t.discard(t.invoke(types.Candidate{Method: m}, &t.object, args[:len(m.Params)], nil))
		}
	}
	hook(t.hook("setup", "configure"))
	inside := t.capture(func() {
		t.refillRecord()
		key, val := t.args[0], t.currentValue()
		if t.step != nil {
			t.discard(t.invoke(types.Candidate{Method: t.step}, &t.object, t.arguments(key, val), nil))
		} else {
			callIdentity(t.body, &use{
				Entry: &types.Entry{Member: library.Member{Name: t.words().step}},
				args:  []value{key, val, t.context},
			}, "")
		}
		if val.typ.Is("Refilled") && !t.old {
			t.line("for range refilled.All() { // Hadoop reads the values that are left\n}")
		}
	})
	t.linef("for key, %s := range %s.All() %s", t.words().value, t.words().input, inside.braces())
	hook(t.hook("cleanup", "close"))
}

// refillRecord puts a new record in the objects that are reused.
func (t *taskBuilder) refillRecord() {
	if t.refill[0] != "" {
		t.linef(t.refill[0], "key")
	}
	if t.refill[1] != "" && !t.reduce {
		t.linef(t.refill[1], "value")
	}
}

// currentValue returns a mapper's value, or a reducer's values.
func (t *taskBuilder) currentValue() value {
	if t.reduce && (t.refill[0]+t.refill[1] != "" || t.refilled[t.step]) {
		if t.strict && t.step != nil {
			t.refilled[t.step] = true // for its other uses too
		}
		return t.refilledValues(t.args[1], t.refill)
	}
	return t.args[1]
}

// inline translates the class's own run method in the runner, where the input is at hand.
func (t *taskBuilder) inline(m *types.Method) {
	if m.Overrides != nil {
		t.fail("%s overrides a run method of the program's, which is not supported; merge the two", t.task.Name)
	}
	t.Class, t.File, t.self, t.running = m.Class, m.Class.File, t.object.code, t
	t.comments(m.Node.Before)
	context := t.convert(t.context, m.Params[0].Type)
	t.declare(m.Params[0])
	t.initialize(m.Params[0], context)
	names := t.recordNames()
	if names[0] != "_" {
		t.linef("var key %s", t.goType(t.in[0]))
	}
	if names[1] != "_" {
		t.linef("var %s %s", names[1], t.valueParameter())
	}
	t.stmts.block(m.Node.Get("body"))
}

// recordNames returns the variables that the class's own run method reads records into.
func (t *taskBuilder) recordNames() [2]string {
	names, run := [2]string{"_", "_"}, ownRun(t.task).Node
	calls := func(methods ...string) bool {
		return run.Find(func(n *syntax.Node) bool { return n.Calls(methods...) }) != nil
	}
	if calls("getCurrentKey") || calls("nextKey", "nextKeyValue") && t.refill[0] != "" {
		names[0] = "key"
	}
	if calls("getValues", "getCurrentValue") || calls("nextKeyValue") && t.refill[1] != "" {
		names[1] = t.plain("value", 1).code
	}
	return names
}

// runningTask returns the task whose run method is being translated.
func (b *body) runningTask(u *use) *taskBuilder {
	t := b.running
	if t == nil || t.reduce && (u.Name == "nextKeyValue" || u.Name == "getCurrentValue") {
		b.fail("%s has no translation here; see gomr.Records and gomr.Groups", u.Name)
	}
	return t
}

func callSuperRun(b *body, u *use, _ string) value {
	t := b.runningTask(u)
	if slices.ContainsFunc(b.frames, func(f *frame) bool { return f.closure != nil && f.closure.catches != nil }) {
		b.fail("catching a failure of super.run is not supported; catch it in map or reduce")
	}
	t.standardRun()
	return void()
}

func callNextRecord(b *body, u *use, _ string) value {
	t, more := b.runningTask(u), b.temporary("more")
	names := t.recordNames()
	refill := b.capture(t.refillRecord)
	if u.wanted || len(refill.lines) > 0 {
		b.linef("var %s bool", more)
	} else {
		more = "_"
	}
	b.linef("%s, %s, %s = %s.Next()", names[0], names[1], more, t.words().input)
	if len(refill.lines) > 0 {
		b.linef("if %s %s", more, refill.braces())
	}
	for _, x := range t.given {
		if x.Cell != nil && x.Cell.Reused {
			b.modifies(x.Cell, b.at)
		}
	}
	b.readsRecord()
	b.effects++
	return value{code: more, typ: types.Named("boolean")}
}

func callCurrent(b *body, u *use, part string) value {
	t := b.runningTask(u)
	if part == "key" {
		return t.args[0]
	}
	if t.reduce && t.keyVaries && !b.at.Parent.Parent.Calls("reduce") {
		b.fail("the key changes with each of these values, which is supported only in the reduce method; call that")
	}
	return t.currentValue()
}

// reused declares the one object that holds each key or value in turn. It returns
// that, and a format for the statement that fills it.
func (t *taskBuilder) reused(i int, name string) (value, string) {
	x := t.given[i].Actual()
	if x.Class.IsOwn() {
		t.linef("%s := %s", name, t.construct(t.constructorOf(x.Class), nil).code)
		return value{code: name, typ: x, notNull: true}, "hadoop.Refill(" + name + ", %s)"
	}
	t.Note(x.Cell, analyze.Boxed)
	t.linef("%s := new(%s)", name, t.valueType(x))
	return value{code: name, typ: x, pointer: true, notNull: true}, "*" + name + " = %s"
}

// refilledValues returns an iterator that gives a reducer's values in one object, as Hadoop's does.
func (t *taskBuilder) refilledValues(val value, refill [2]string) value {
	x := t.given[1].Actual()
	read := t.capture(func() {
		if refill[1] == "" {
			t.line("return value")
			return
		}
		t.linef(refill[1], "value")
		t.line("return " + val.code)
	})
	readValue := fmt.Sprintf("func(value %s) %s %s", t.goType(t.in[1]), t.goType(x), read.braces())
	switch {
	case t.old:
		t.linef("refilled := hadoop.OldRefilled(values, %s)", readValue)
	case refill[0] == "":
		t.linef("refilled := hadoop.Refilled(values, nil, %s)", readValue)
	default:
		readKey := fmt.Sprintf("func(key %s) { "+refill[0]+" }", t.goType(t.in[0]), "key")
		t.linef("refilled := hadoop.Refilled(values, %s, %s)", readKey, readValue)
	}
	return value{code: "refilled", typ: types.Named("Refilled", x), notNull: true}
}
