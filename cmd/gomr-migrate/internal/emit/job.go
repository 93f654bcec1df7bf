package emit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// A jobWriter writes the definition of a job, from the settings that the driver gives it.
type jobWriter struct{ *body }

// rolePrefix starts the properties that tell a job which of several classes it has.
const rolePrefix = "gomr.migrated."

// planned fails if the interpreter could not follow the present call.
func (b jobWriter) planned() {
	switch plan := b.facts.Plan; {
	case plan.Problems[b.at] != "":
		b.fail("%s", plan.Problems[b.at])
	case plan.Lost != nil:
		b.fail("the driver sets up its jobs in too many ways (line %d); split it into several programs", plan.Lost.Line)
	case !b.strict || plan.Visited[b.at]:
	case b.at.Enclosing("lambda_expression", "class_body").Is("lambda_expression"):
		b.fail("a job cannot be set up in a lambda; use a loop")
	default:
		b.fail("cannot follow the driver from main to this job")
	}
}

func (b jobWriter) configurationOf(u *use) string {
	job := u.receiver
	if job == nil {
		job = &u.args[0]
	}
	if job.typ.Is("Job") {
		return gocode.Paren(job.code) + ".Conf"
	}
	return job.code
}

// callSetClass translates a setter of a job's class. It leaves no trace, unless the
// job's definition has to choose among several.
func callSetClass(b *body, u *use, role string) value {
	b.jobs.planned()
	class := u.args[len(u.args)-1]
	if b.varying[role] {
		b.linef("%s.Set(%q, %s)", b.jobs.configurationOf(u), rolePrefix+role, b.convert(class, types.Named("Class")).code)
	}
	return void()
}

// callNoteOnly translates a call that leaves no code, for all that it says goes into the
// job's definition.
func callNoteOnly(b *body, u *use, _ string) value {
	if u.Name != "define" {
		b.jobs.planned()
	}
	if strings.HasSuffix(u.Name, "NamedOutput") {
		name, _ := u.args[1].constant.(string)
		b.OutputNames[b.at] = name
	}
	if last := u.args[len(u.args)-1]; strings.HasPrefix(u.Class.Name, "Chain") && last.node.Is("identifier") &&
		strings.Contains(b.Method.Node.Text, last.node.Text+".set") &&
		!strings.Contains(b.Method.Node.Text, "nstance("+last.node.Text) {
		b.fail("a configuration for one step of a chain has no translation; set the properties on the job")
	}
	return void()
}

func callAddInput(b *body, u *use, _ string) value {
	b.jobs.planned()
	job, name := u.args[0].code, ""
	if !u.args[0].typ.Is("Job") {
		job = "hadoop.JobOf(" + job + ")"
	}
	if in, ok := b.facts.Plan.Inputs[b.at]; ok {
		name = in.String()
	}
	if slices.ContainsFunc(u.args[2:], func(v value) bool { return v.constant == nil }) {
		b.fail("the classes of an input must be written as X.class")
	}
	again := b.Method.Node.Find(func(n *syntax.Node) bool {
		return n.Start > b.at.Start && n.Calls("addInputPath") && n.Enclosing("block") == b.at.Enclosing("block") &&
			len(n.Args()) > 2 && n.Args()[0].Text == b.at.Args()[0].Text && n.Args()[1].Text == b.at.Args()[1].Text
	})
	if again != nil && u.args[1].node.Find(func(n *syntax.Node) bool { return syntax.Target(n) != nil }) == nil &&
		!u.args[1].node.Is("identifier") {
		b.fail("this path is given again on line %d, and only the last mapper reads it; remove this call", again.Line)
	}
	b.linef("%s.AddInputTo(%q, %s)", job, name, b.templates.argument(u, 1).code)
	return void()
}

// callSubmit translates a call that starts a job. DEF in its template stands for the gomr.Def.
func callSubmit(b *body, u *use, code string) value {
	b.jobs.planned()
	variants := b.facts.Plan.Submits[b.at]
	if u.Name == "new" && u.Params[0].Name == "Configuration" && strings.Contains(b.Method.Node.Text, ".setJob(") {
		return b.templates.expand(u, strings.Replace(code, "DEF", "nil", 1)) // setJob says which
	}
	if variants == nil && b.strict {
		b.fail("cannot follow the driver from main to this job")
	}
	name := "nil"
	if variants != nil {
		name = b.jobs.define(b.at, variants)
	}
	return b.templates.expand(u, strings.Replace(code, "DEF", name, 1))
}

// define writes the gomr.Def for one place that submits jobs, and returns its name.
func (b jobWriter) define(at *syntax.Node, variants []analyze.Settings) string {
	stem := b.Class.Name
	if mapper := variants[0].Class("mapper"); len(b.facts.Plan.Submits) > 1 && mapper != nil && len(variants) == 1 {
		stem = cmp.Or(strings.TrimSuffix(mapper.Name, "Mapper"), stem)
	}
	name := b.global(at, gocode.LowerFirst(strings.TrimSuffix(strings.TrimSuffix(stem, "Driver"), "Job"))+"Job", "")
	d := b.newBody(&types.Method{Name: name, Class: b.Class, Node: at, Static: true})
	d.at = at
	var bodies []string
	for _, s := range variants {
		var p piece
		known := len(b.obstacles)
		o := d.attempt(func() { p = d.capture(func() { d.jobs.build(s) }) })
		switch {
		case o != nil && len(variants) > 1 && strings.Contains(o.Hint, "cannot become"): // Java would fail too
			b.obstacles = b.obstacles[:known]
			p.lines = []string{`return nil, java.NewException("ClassCastException", ` + gocode.Quote(o.Hint) + ")"}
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
	b.emit(b.File, b.Method.Node.Start-1,
		fmt.Sprintf("var %s = gomr.Define(%q, func(c *conf.Config, p gomr.Paths) (*gomr.Job, error) {\n%s\n%s\n})",
			name, strings.TrimSuffix(name, "Job"), mark, code))
	return name
}

// chooseVariant returns a switch among the ways in which a job may have been set up.
func (b jobWriter) chooseVariant(variants []analyze.Settings, bodies []string) string {
	roles := map[string]bool{}
	for _, s := range variants {
		for role := range s {
			roles[role] = slices.ContainsFunc(variants, func(other analyze.Settings) bool { return other[role] != s[role] })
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
				tests = append(tests,
					fmt.Sprintf("c.Get(%q, \"\") == %q", rolePrefix+role, cmp.Or(s.Class(role), new(types.Class)).BinaryName()))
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
