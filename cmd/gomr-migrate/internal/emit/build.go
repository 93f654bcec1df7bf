package emit

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// A recordTypes is the types of a key and a value.
type recordTypes [2]*types.Type

func (b jobWriter) typeList(r recordTypes) string { return b.goType(r[0]) + ", " + b.goType(r[1]) }

// recordOf returns the classes that a job has in two roles, or else those of def.
func recordOf(s analyze.Settings, key, value string, def recordTypes) recordTypes {
	for i, role := range []string{key, value} {
		if c := s.Class(role); c != nil {
			def[i] = c.Type()
		}
	}
	return def
}

// unit returns a stand-in for all that runs in one kind of task, and makes it the
// caller of what is translated next.
func (b jobWriter) unit(name string) *types.Method {
	b.Method = &types.Method{Name: name, Class: b.Class, Node: b.at, Static: true}
	b.Units = append(b.Units, b.Method)
	return b.Method
}

// build writes the statements that make one job.
func (b jobWriter) build(s analyze.Settings) {
	old := s["old"] != nil
	declared := recordOf(s, "key", "value", recordTypes{types.Named("LongWritable"), types.Named("Text")})
	shuffled := recordOf(s, "mapKey", "mapValue", declared)
	units := []*types.Method{b.unit("map")}
	mapper, out := b.mappers(s, shuffled)
	var job string
	if s["mapOnly"] != nil {
		job = "gomr.NewMapJob(" + mapper + ", " + b.output(s, out) + ", p.Out)"
	} else {
		for i, t := range out {
			b.Offer(t, shuffled[i])
			b.Note(t.Cell, analyze.Pinned)
			if t.Actual().Class.Mixed || t.Actual().IsAny() && b.strict {
				b.fail("the mapper's output is a %s; declare the one class that it has", t)
			}
			b.writable(t, false)
		}
		steps := b.capture(func() { b.shuffle(s, out, old) })
		units = append(units, b.unit("reduce"))
		varies := s["grouping"] != nil || s["order"] != nil || out[0].Actual().Class.IsOwn()
		reducer := b.task(s.Class("reducer"), taskKind{reduce: true, old: old, keyVaries: varies && !old}, out)
		b.noteOrder(s)
		for _, c := range s.List("reduceChain") {
			reducer = b.pipe(reducer, b.chained(c.(*types.Class), old, reducer.out), out)
		}
		b.linef("reduce := gomr.Reduce%s(%s, %s)", reducer.suffix, reducer.code, b.output(s, reducer.out))
		b.lines = append(b.lines, steps.lines...)
		job = "gomr.NewJob(" + mapper + ", reduce, p.Out)"
	}
	sides := b.sidesOf(s, units)
	if !old && sides == "" {
		b.line("return " + job + ", nil")
		return
	}
	b.line("job := " + job)
	if old {
		b.line("job.OldAPI = true")
	}
	if sides != "" {
		b.line("job.Sides = []gomr.AnySide{" + sides + "}")
	}
	b.line("return job, nil")
}

// mappers returns the map side of a job, with all its inputs, and the types that it emits.
func (b jobWriter) mappers(s analyze.Settings, shuffled recordTypes) (code string, out recordTypes) {
	chain := s.List("mapChain")
	first := s.Class("mapper")
	if chain != nil {
		first, chain = chain[0].(*types.Class), chain[1:]
	}
	inputs := s.List("input")
	if inputs == nil {
		inputs = []any{analyze.Input{Format: s.Class("input"), Mapper: first}}
	}
	var list []string
	for _, one := range inputs {
		in, paths := one.(analyze.Input), "p.In..."
		if s.List("input") != nil {
			paths = fmt.Sprintf("hadoop.Inputs(c, %q)...", in)
		}
		in.Mapper = cmp.Or(in.Mapper, first)
		format, kv := b.input(s, in, shuffled)
		t := b.task(in.Mapper, taskKind{
			old:       s["old"] != nil,
			oldReader: strings.Contains(format, "OldReader"),
			ownReader: strings.Contains(format, "NewReader"),
		}, kv)
		for i := range out {
			if out[i] != nil {
				b.Unify(out[i], t.out[i])
			}
		}
		list, out = append(list, "gomr.Map"+t.suffix+"("+format+", "+t.code+", "+paths+")"), t.out
	}
	code = list[0]
	if len(list) > 1 {
		code = "gomr.Union(\n" + strings.Join(list, ",\n") + ",\n)"
	}
	for _, c := range chain {
		t := b.chained(c.(*types.Class), s["old"] != nil, out)
		code, out = "gomr.Chain("+code+", "+t.code+")", t.out
	}
	return code, out
}

// chained returns a mapper that follows another task in a chain.
func (b jobWriter) chained(c *types.Class, old bool, in recordTypes) taskFunc {
	t := b.task(c, taskKind{old: old}, in)
	if t.suffix != "" && b.strict {
		b.fail("%s keeps state, so it cannot follow another task in a chain; see gomr.Chain and gomr.Pipe", c.Name)
	}
	return t
}

// pipe returns a reducer whose output goes through a mapper.
func (b jobWriter) pipe(reducer, mapper taskFunc, in recordTypes) taskFunc {
	params, args := "key "+b.goType(in[0])+", values *gomr.Values["+b.typeList(in)+"]", "key, values"
	if reducer.suffix != "" {
		params, args = "groups *gomr.Groups["+b.typeList(in)+"]", "groups"
	}
	code := fmt.Sprintf("func(t *gomr.Task[%s], %s) error {\nreturn %s(gomr.Pipe(t, %s), %s)\n}",
		b.typeList(mapper.out), params, reducer.code, mapper.code, args)
	return taskFunc{code: code, suffix: reducer.suffix, out: mapper.out}
}

// noteOrder tells the user of a job whose output may depend on the order of a key's values.
func (b jobWriter) noteOrder(s analyze.Settings) {
	c, at := s.Class("reducer"), b.at
	switch {
	case s["grouping"] != nil: // the job sorts them itself
		return
	case c != nil && c.IsOwn() && c.Override("reduce", -1) != nil:
		m := c.Override("reduce", -1)
		if b.facts.IgnoresOrder(m) {
			return
		}
		at = m.Node
	case c != nil && c.Type().Is("IntSumReducer", "LongSumReducer"):
		return
	}
	const hint = "the output may depend on the order of a key's values, which Hadoop leaves undefined and gomr takes " +
		"from the input; --prove tells that from a real difference"
	b.notes = append(b.notes, syntax.Obstacle{Node: at, Hint: hint})
}
