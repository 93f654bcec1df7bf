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
	class := u.args[len(u.args)-1]
	if b.varying[role] {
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
		strings.Contains(b.method.node.Text, last.node.Text+".set") &&
		!strings.Contains(b.method.node.Text, "nstance("+last.node.Text) {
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
	b.emit(b.file, b.method.node.Start-1,
		fmt.Sprintf("var %s = gomr.Define(%q, func(c *conf.Config, p gomr.Paths) (*gomr.Job, error) {\n%s\n%s\n})",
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
	return code + "}\nreturn nil, java.NewException(\"IllegalStateException\", " +
		"\"the driver chose classes that the job does not have\")"
}

func equalIf(equal bool) string {
	if equal {
		return "=="
	}
	return "!="
}
