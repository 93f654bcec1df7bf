package migrate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// rolePrefix starts the properties that tell a job which of several classes it has.
const rolePrefix = "gomr.migrated."

// planned fails if the interpreter could not follow the present call.
func (b *body) planned() {
	if why := b.plan.problems[b.at]; why != "" {
		b.fail("%s", why)
	}
	if b.pass > 3 && !b.plan.visited[b.at] && b.at.Enclosing("lambda_expression", "class_body").Is("lambda_expression") {
		b.fail("a job cannot be set up in a lambda; use a loop")
	}
}

func (b *body) configurationOf(u *use) string {
	job := u.receiver
	if job == nil {
		job = &u.args[0]
	}
	if job.typ.is("Job") {
		return paren(job.code) + ".Conf"
	}
	return job.code
}

// setClass translates a setter of a job's class. It leaves no trace, unless the
// job's definition has to choose among several.
func (b *body) setClass(u *use, role string) value {
	b.planned()
	if class := u.args[len(u.args)-1]; b.varying[role] {
		b.linef("%s.Set(%q, %s)", b.configurationOf(u), rolePrefix+role, b.convert(class, named("Class")).code)
	}
	return void()
}

// noteOnly translates a call that leaves no code, for all that it says goes into the
// job's definition.
func (b *body) noteOnly(u *use, _ string) value {
	if u.name != "define" {
		b.planned()
	}
	if strings.HasSuffix(u.name, "NamedOutput") {
		name, _ := u.args[1].konst.(string)
		b.outputNames[b.at] = name
	}
	if last := u.args[len(u.args)-1]; strings.HasPrefix(u.class.name, "Chain") && last.node.Is("identifier") &&
		strings.Contains(b.method.node.Text, last.node.Text+".set") && !strings.Contains(b.method.node.Text, "nstance("+last.node.Text) {
		b.fail("a configuration for one step of a chain has no translation; set the properties on the job")
	}
	return void()
}

func (b *body) addInput(u *use, _ string) value {
	b.planned()
	job, name := u.args[0].code, ""
	if !u.args[0].typ.is("Job") {
		job = "hadoop.JobOf(" + job + ")"
	}
	if in, ok := b.inputs[b.at]; ok {
		name = in.String()
	}
	if slices.ContainsFunc(u.args[2:], func(v value) bool { return v.konst == nil }) {
		b.fail("the classes of an input must be written as X.class")
	}
	b.linef("%s.AddInputTo(%q, %s)", job, name, b.argument(u, 1).code)
	return void()
}

// submit translates a call that starts a job. DEF in its template stands for the gomr.Def.
func (b *body) submit(u *use, code string) value {
	b.planned()
	variants := b.plan.submits[b.at]
	if u.name == "new" && u.params[0].name == "Configuration" && strings.Contains(b.method.node.Text, ".setJob(") {
		return b.expand(u, strings.Replace(code, "DEF", "nil", 1)) // setJob says which
	}
	if variants == nil && b.pass > 2 {
		b.fail("cannot follow the driver from main to this job")
	}
	name := "nil"
	if variants != nil {
		name = b.define(b.at, variants)
	}
	return b.expand(u, strings.Replace(code, "DEF", name, 1))
}

// define writes the gomr.Def for one place that submits jobs, and returns its name.
func (b *body) define(at *node, variants []settings) string {
	stem := b.class.name
	if mapper := variants[0].class("mapper"); len(b.plan.submits) > 1 && mapper != nil && len(variants) == 1 {
		stem = cmp.Or(strings.TrimSuffix(mapper.name, "Mapper"), stem)
	}
	name := b.global(at, lowerFirst(strings.TrimSuffix(strings.TrimSuffix(stem, "Driver"), "Job"))+"Job", "")
	d := b.newBody(&method{name: name, class: b.class, node: at, static: true})
	d.at = at
	var bodies []string
	for _, s := range variants {
		var p piece
		known := len(b.obstacles)
		o := d.attempt(func() { p = d.capture(func() { d.build(s) }) })
		switch {
		case o != nil && len(variants) > 1 && strings.Contains(o.hint, "cannot become"): // Java would fail too
			b.obstacles = b.obstacles[:known]
			p.lines = []string{`return nil, java.NewException("ClassCastException", ` + quote(o.hint) + ")"}
		case o != nil:
			p = d.capture(func() { d.linef("todo(%s)\nreturn nil, nil", d.mark(o, nil)) })
		}
		bodies = append(bodies, p.String())
	}
	code := bodies[0]
	if slices.ContainsFunc(bodies, func(other string) bool { return stripNames(other) != stripNames(code) }) {
		code = b.chooseVariant(variants, bodies)
	}
	mark := b.trace(at.Enclosing("expression_statement", "local_variable_declaration", "return_statement", "if_statement"))
	b.emit(b.file, b.method.node.Start-1, fmt.Sprintf("var %s = gomr.Define(%q, func(c *conf.Config, p gomr.Paths) (*gomr.Job, error) {\n%s\n%s\n})",
		name, strings.TrimSuffix(name, "Job"), mark, code))
	return name
}

// chooseVariant returns a switch among the ways in which a job may have been set up.
func (b *body) chooseVariant(variants []settings, bodies []string) string {
	roles := map[string]bool{}
	for _, s := range variants {
		for role := range s {
			roles[role] = slices.ContainsFunc(variants, func(other settings) bool { return other[role] != s[role] })
		}
	}
	code := "switch {\n"
	for i, s := range variants {
		var tests []string
		for _, role := range slices.Sorted(maps.Keys(roles)) {
			switch in, isInput := strings.CutPrefix(role, "input/"); {
			case !roles[role] || strings.HasPrefix(role, "named/"):
			case role == "mapOnly":
				tests = append(tests, "hadoop.Reducers(c) "+equalIf(s[role] != nil)+" 0")
			case isInput:
				tests = append(tests, fmt.Sprintf("hadoop.Inputs(c, %q) %s nil", in, equalIf(s[role] == nil)))
			case strings.Contains(role, "/") || role == "old":
				b.fail("this job is set up with different chains or APIs; submit each kind in a place of its own")
			default:
				b.varying[role] = true
				tests = append(tests, fmt.Sprintf("c.Get(%q, \"\") == %q", rolePrefix+role, cmp.Or(s.class(role), new(class)).full))
			}
		}
		code += "case " + strings.Join(tests, " && ") + ":\n" + bodies[i] + "\n"
	}
	return code + "}\nreturn nil, java.NewException(\"IllegalStateException\", \"the driver chose classes that the job does not have\")"
}

func equalIf(equal bool) string {
	if equal {
		return "=="
	}
	return "!="
}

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
	if code = list[0]; len(list) > 1 {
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
