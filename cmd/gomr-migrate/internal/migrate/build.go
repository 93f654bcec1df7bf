package migrate

import (
	"cmp"
	"fmt"
	"strings"
)

// A record is the types of a key and a value.
type record [2]*typ

func (b *body) typeList(r record) string { return b.goType(r[0]) + ", " + b.goType(r[1]) }

func (s settings) record(key, value string, def record) record {
	for i, role := range []string{key, value} {
		if c := s.class(role); c != nil {
			def[i] = c.typ()
		}
	}
	return def
}

// unit returns a stand-in for all that runs in one kind of task, and makes it the
// caller of what is translated next.
func (b *body) unit(name string) *method {
	b.method = &method{name: name, class: b.class, node: b.at, static: true}
	b.units = append(b.units, b.method)
	return b.method
}

// build writes the statements that make one job.
func (b *body) build(s settings) {
	old := s["old"] != nil
	declared := s.record("key", "value", record{named("LongWritable"), named("Text")})
	shuffled := s.record("mapKey", "mapValue", declared)
	units := []*method{b.unit("map")}
	mapper, out := b.mappers(s, shuffled)
	var job string
	if s["mapOnly"] != nil {
		job = "gomr.NewMapJob(" + mapper + ", " + b.output(s, out) + ", p.Out)"
	} else {
		for i, t := range out {
			b.offer(t, shuffled[i])
			b.note(t.cell, pinned)
			if t.now().class.mixed || t.now().isAny() && b.pass > 3 {
				b.fail("the mapper's output is a %s; declare the one class that it has", t)
			}
			b.writable(t, false)
		}
		steps := b.capture(func() { b.shuffle(s, out, old) })
		units = append(units, b.unit("reduce"))
		varies := s["grouping"] != nil || s["order"] != nil || out[0].now().class.isOwn()
		reducer := b.task(s.class("reducer"), taskKind{reduce: true, old: old, keyVaries: varies && !old}, out)
		for _, c := range s.list("reduceChain") {
			reducer = b.pipe(reducer, b.chained(c.(*class), old, reducer.out), out)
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
func (b *body) mappers(s settings, shuffled record) (code string, out record) {
	chain := s.list("mapChain")
	first := s.class("mapper")
	if chain != nil {
		first, chain = chain[0].(*class), chain[1:]
	}
	inputs := s.list("input")
	if inputs == nil {
		inputs = []any{input{s.class("input"), first}}
	}
	var list []string
	for _, one := range inputs {
		in, paths := one.(input), "p.In..."
		if s.list("input") != nil {
			paths = fmt.Sprintf("hadoop.Inputs(c, %q)...", in)
		}
		in.mapper = cmp.Or(in.mapper, first)
		format, types := b.input(s, in, shuffled)
		t := b.task(in.mapper, taskKind{old: s["old"] != nil, ownReader: strings.Contains(format, "NewReader")}, types)
		for i := range out {
			if out[i] != nil {
				b.unify(out[i], t.out[i])
			}
		}
		list, out = append(list, "gomr.Map"+t.suffix+"("+format+", "+t.code+", "+paths+")"), t.out
	}
	code = list[0]
	if len(list) > 1 {
		code = "gomr.Union(\n" + strings.Join(list, ",\n") + ",\n)"
	}
	for _, c := range chain {
		t := b.chained(c.(*class), s["old"] != nil, out)
		code, out = "gomr.Chain("+code+", "+t.code+")", t.out
	}
	return code, out
}

// chained returns a mapper that follows another task in a chain.
func (b *body) chained(c *class, old bool, in record) taskFunc {
	t := b.task(c, taskKind{old: old}, in)
	if t.suffix != "" && b.pass > 4 {
		b.fail("%s keeps state, so it cannot follow another task in a chain; see gomr.Chain and gomr.Pipe", c.name)
	}
	return t
}

// pipe returns a reducer whose output goes through a mapper.
func (b *body) pipe(reducer, mapper taskFunc, in record) taskFunc {
	params, args := "key "+b.goType(in[0])+", values *gomr.Values["+b.typeList(in)+"]", "key, values"
	if reducer.suffix != "" {
		params, args = "groups *gomr.Groups["+b.typeList(in)+"]", "groups"
	}
	code := fmt.Sprintf("func(t *gomr.Task[%s], %s) error {\nreturn %s(gomr.Pipe(t, %s), %s)\n}",
		b.typeList(mapper.out), params, reducer.code, mapper.code, args)
	return taskFunc{code: code, suffix: reducer.suffix, out: mapper.out}
}
