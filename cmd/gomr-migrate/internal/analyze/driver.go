package analyze

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// A Java driver builds a job by calling setters, in any order and from any method,
// whereas a gomr job is one typed expression. So the driver is run here in the
// abstract, along every path, keeping track only of jobs and classes. That gives the
// classes that a job can have at each place where one is submitted.

// An outcome is a world after an expression, and the expression's value.
type outcome struct {
	world
	value any
}

// These bound the interpreter's work.
const (
	maxWorlds = 512
	maxTurns  = 16 // of a loop
	maxStack  = 40 // calls
)

// A plan is what the interpreter found.
type plan struct {
	Submits  map[*syntax.Node][]Settings
	Samples  map[*syntax.Node][]Settings // at each call of InputSampler
	Visited  map[*syntax.Node]bool
	Problems map[*syntax.Node]string
	Inputs   map[*syntax.Node]Input // of each call of MultipleInputs
	Lost     *syntax.Node           // where there were too many worlds to follow, or nil
}

// An interpreter runs a driver in the abstract.
type interpreter struct {
	*Usage
	plan
	stack    []*syntax.Node          // the calls in progress
	relevant map[*types.Method]bool  // the methods that touch a job, or call one that does
	returned []outcome               // from the present call
	jumped   map[*syntax.Node]*jumps // by the statement that they end or continue
	seen     []world                 // since the innermost try began, for an exception may leave it in any of them
}

// followDriver finds the classes that a job can have at each place where one is submitted.
func (u *Usage) followDriver(main *types.Method) plan {
	in := &interpreter{
		Usage: u,
		plan: plan{
			Submits:  map[*syntax.Node][]Settings{},
			Samples:  map[*syntax.Node][]Settings{},
			Visited:  map[*syntax.Node]bool{},
			Problems: map[*syntax.Node]string{},
			Inputs:   map[*syntax.Node]Input{},
		},
		relevant: map[*types.Method]bool{},
		jumped:   map[*syntax.Node]*jumps{},
	}
	for _, m := range u.Methods {
		in.relevant[m] = m.Node.Find(func(n *syntax.Node) bool {
			return isJobCall(u.Entries[n]) || u.ClassLiterals[n] != nil
		}) != nil ||
			m.Result != nil && m.Result.Is("Job", "JobConf", "Configuration") ||
			slices.ContainsFunc(m.Params, func(p *types.Variable) bool { return p.Type.Is("Job", "JobConf", "Class") })
	}
	for again := true; again; {
		again = false
		for _, c := range u.Calls {
			if in.relevant[c.Callee] && !in.relevant[c.Caller] {
				in.relevant[c.Caller], again = true, true
			}
		}
	}
	in.exec(main.Node.Get("body"), []world{{}})
	return in.plan
}

// jobVerbs are the handlers of the calls that make, set up or submit a job.
var jobVerbs = []string{
	"@job", "@set", "@submit", "@inputs", "@chain", "@namedOutput", "@reducers", "@launch", "@partitions",
	"@keyFields", "@database",
}

// KeyFieldClass returns the class that works by the fields of a key in a role: order or partitioner.
func KeyFieldClass(role string) *types.Class {
	if role == "order" {
		return types.Library("KeyFieldBasedComparator")
	}
	return types.Library("KeyFieldBasedPartitioner")
}

func isJobCall(e *types.Entry) bool {
	if e == nil {
		return false
	}
	verb, _, _ := strings.Cut(e.Template, " ")
	return slices.Contains(jobVerbs, verb)
}

// union returns the distinct worlds of some sets.
func (in *interpreter) union(at *syntax.Node, sets ...[]world) (all []world) {
	for _, w := range slices.Concat(sets...) {
		if !slices.ContainsFunc(all, func(other world) bool { return maps.Equal(w, other) }) {
			all = append(all, w)
		}
		if len(all) > maxWorlds {
			in.Lost = at
			break
		}
	}
	return all
}

// eval returns what an expression may come to.
func (in *interpreter) eval(n *syntax.Node, w world) (results []outcome) {
	switch {
	case n == nil || n.Is("lambda_expression", "class_body"):
		return []outcome{{w, nil}}
	case n.Is("null_literal"):
		return []outcome{{w, false}}
	case in.ClassLiterals[n] != nil:
		return []outcome{{w, in.ClassLiterals[n]}}
	case n.Is("identifier", "field_access"):
		return in.load(in.Variables[n], w)
	case n.Is("ternary_expression"):
		for _, o := range in.eval(n.Get("condition"), w) {
			results = slices.Concat(results, in.eval(n.Get("consequence"), o.world), in.eval(n.Get("alternative"), o.world))
		}
		return results
	case syntax.Operator(n) == "&&" || syntax.Operator(n) == "||":
		left := in.exec(n.Get("left"), []world{w})
		return lists.Map(in.union(n, left, in.exec(n.Get("right"), left)), func(w world) outcome { return outcome{w, nil} })
	case n.Is("switch_expression"): // its value is not followed
		return lists.Map(in.exec(n, []world{w}), func(w world) outcome { return outcome{w, nil} })
	case n.Is("cast_expression"):
		return in.eval(n.Get("value"), w)
	case n.Is("variable_declarator", "assignment_expression") && len(n.Kids) > 1:
		v := in.Variables[n]
		if v == nil {
			v = in.Variables[n.Kid(0)]
		}
		for _, o := range in.eval(n.Kid(-1), w) {
			if v != nil {
				o.world = o.with(slot{variable: v}, in.stored(v, o))
			}
			results = append(results, o)
		}
		return results
	}
	parts := n.Kids
	if n.Get("arguments") != nil {
		parts = append([]*syntax.Node{n.Get("object")}, n.Args()...)
	}
	in.each(parts, w, nil, func(w world, values []any) { results = append(results, in.apply(n, w, values)...) })
	return results
}

// stored returns what a variable holds after it is given a value. A world has one slot for a field of all objects, so
// once two of them may differ, the field's value is unknown.
func (in *interpreter) stored(v *types.Variable, o outcome) any {
	old := o.world[slot{variable: v}]
	if v.Class == nil || v.Static || old == nil || old == false || old == o.value || v.Class.Type().Extends("Tool") {
		return o.value
	}
	return several{}
}

// several stands for the different values that a field has in different objects.
type several struct{}

// load reads a variable. A field's initializer runs when it is first read.
func (in *interpreter) load(v *types.Variable, w world) (results []outcome) {
	if v == nil || v.Class == nil || w[slot{variable: v}] != nil || v.Node.Get("value") == nil ||
		slices.Contains(in.stack, v.Node) {
		return []outcome{{w, w[slot{variable: v}]}}
	}
	in.stack = append(in.stack, v.Node)
	for _, o := range in.eval(v.Node.Get("value"), w) {
		results = append(results, outcome{o.with(slot{variable: v}, o.value), o.value})
	}
	in.stack = in.stack[:len(in.stack)-1]
	return results
}

// each evaluates parts in order, and calls then for each way that they may come out.
func (in *interpreter) each(parts []*syntax.Node, w world, values []any, then func(world, []any)) {
	if len(parts) == 0 {
		then(w, values)
		return
	}
	for _, o := range in.eval(parts[0], w) {
		in.each(parts[1:], o.world, append(slices.Clip(values), o.value), then)
	}
}

// apply makes the call n, whose receiver and arguments have the given values.
func (in *interpreter) apply(n *syntax.Node, w world, values []any) (results []outcome) {
	e := in.Entries[n]
	switch {
	case n.Calls("exit"):
		return nil
	case e != nil && (isJobCall(e) || strings.HasPrefix(e.Template, "@same")):
		in.Visited[n] = true
		if values[0] == false || e.Static && len(values) > 1 && values[1] == false {
			return nil // the job is null on this path, so the driver must have left it
		}
		return []outcome{in.jobCall(n, e, w, values)}
	case n.Calls("getConf", "setConf"):
		return []outcome{{w, nil}}
	case len(values) > 0 && e != nil && e.Class.Name == "ToolRunner" && e.Name == "run":
		values = make([]any, 2) // the tool's run method does not take these arguments
	}
	for _, c := range in.CallsAt[n] {
		if in.relevant[c] && !slices.Contains(in.stack, n) && len(in.stack) < maxStack && !c.IsAbstract() {
			results = append(results, in.call(n, c, w, values[min(1, len(values)):])...)
		}
	}
	if results == nil && !slices.ContainsFunc(in.CallsAt[n], func(c *types.Method) bool {
		return in.relevant[c] && !c.IsAbstract()
	}) {
		return []outcome{{w, nil}}
	}
	return results
}

func (in *interpreter) call(n *syntax.Node, m *types.Method, w world, args []any) (results []outcome) {
	for i, p := range m.Params[:min(len(m.Params), len(args))] {
		w = w.with(slot{variable: p}, args[i])
	}
	returned := in.returned
	in.stack, in.returned = append(in.stack, n), nil
	for _, end := range in.exec(m.Node.Get("body"), []world{w}) {
		in.returned = append(in.returned, outcome{end, nil})
	}
	for _, o := range in.returned {
		o.world = maps.Clone(o.world)
		maps.DeleteFunc(o.world, func(s slot, _ any) bool { return s.variable != nil && m.Node.Contains(s.variable.Node) })
		in.forgetJobs(o)
		if !slices.ContainsFunc(results, func(r outcome) bool { return r.value == o.value && maps.Equal(r.world, o.world) }) {
			results = append(results, o)
		}
	}
	in.stack, in.returned = in.stack[:len(in.stack)-1], returned
	return results
}

// forgetJobs drops the jobs that the present call has made and that nothing refers to once it returns. Otherwise a
// driver of many steps would have a world for each combination of their settings.
func (in *interpreter) forgetJobs(o outcome) {
	madeHere := strings.TrimSuffix(string(callPath(in.stack)), "]") + " "
	kept := map[any]bool{o.value: true}
	for s, v := range o.world {
		kept[v] = true
		kept[s.job] = kept[s.job] || s.role == "taken"
	}
	maps.DeleteFunc(o.world, func(s slot, _ any) bool {
		return strings.HasPrefix(string(s.job), madeHere) && !kept[s.job]
	})
}

func callPath(calls []*syntax.Node) jobID {
	return jobID(fmt.Sprint(lists.Map(calls, func(n *syntax.Node) string { return fmt.Sprintf("%p", n) })))
}

// jobCall does what a call of the library does to a job.
func (in *interpreter) jobCall(n *syntax.Node, e *types.Entry, w world, values []any) outcome {
	verb, role, _ := strings.Cut(e.Template, " ")
	var job jobID
	var classes []*types.Class
	for _, v := range values {
		if id, ok := v.(jobID); ok && job == "" {
			job = id
		} else if c, ok := v.(*types.Class); ok {
			classes = append(classes, c)
		}
	}
	if e.Name == "setJob" {
		job, _ = values[1].(jobID)
	}
	set := func(role string, v any) outcome { return outcome{w.with(slot{job: job, role: role}, v), nil} }
	switch {
	case verb == "@launch":
		for s, at := range w {
			if s.role == "taken" {
				in.submitted(at.(*syntax.Node), w.settings(s.job))
			}
		}
		return outcome{w, nil}
	case verb == "@job":
		return in.newJob(n, e.Class, w, job)
	case verb == "@same":
		return outcome{w, values[0]}
	case job == "" && (e.Name != "new" || verb != "@submit"):
		in.Problems[n] = "cannot tell which job this is; keep each job in a variable, and not in an array or collection"
		return outcome{w, nil}
	case verb == "@partitions":
		in.Samples[n] = withSettings(in.Samples[n], w.settings(job))
		return outcome{w, nil}
	case verb == "@submit":
		if e.Class.Name == "ControlledJob" && e.Params[0].Name == "Job" { // it may still change
			return set("taken", n)
		}
		in.submitted(n, w.settings(cmp.Or(job, "none")))
		return outcome{w, nil}
	case verb == "@database" && e.Name == "setOutput":
		return set("output", e.Class)
	case verb == "@database" && len(classes) > 0:
		w = w.with(slot{job: job, role: "record"}, classes[0])
		return set("input", e.Class)
	case verb == "@keyFields":
		return set(role, KeyFieldClass(role))
	case verb == "@reducers" && n.Args()[0].Text == "0":
		return set("mapOnly", true)
	case verb == "@reducers":
		return set("mapOnly", nil)
	case len(classes) == 0 || verb == "@inputs" && len(classes) < len(e.Params)-2:
		if !slices.Contains([]string{"key", "value", "mapKey", "mapValue"}, role) {
			in.Problems[n] = "cannot tell which class this is; name it as X.class"
		}
		return outcome{w, nil}
	case verb == "@inputs":
		one := Input{Format: classes[0], Mapper: append(classes, nil)[1]}
		in.Inputs[n] = one
		return set("input/"+one.String(), one)
	case verb == "@namedOutput":
		return set("named/"+in.OutputNames[n], classes[0])
	case verb == "@chain" && role != "reducer":
		role += "/" + fmt.Sprintf("%03d", len(w.settings(job).List(role)))
	case role == "output":
		w = w.with(slot{job: job, role: "lazy"}, nil)
	}
	return set(role, classes[0])
}

// newJob makes a job or configuration of class c, with the settings of another unless from is "".
func (in *interpreter) newJob(n *syntax.Node, c *types.Class, w world, from jobID) outcome {
	made := callPath(append(in.stack, n))
	inherited := w.settings(from)
	w = maps.Clone(w)
	maps.DeleteFunc(w, func(s slot, _ any) bool { return s.job == made })
	for role, v := range inherited {
		if from != "" && role != "taken" {
			w[slot{job: made, role: role}] = v
		}
	}
	switch c.Name {
	case "JobConf":
		w[slot{job: made, role: "old"}] = true
	case "Job":
		delete(w, slot{job: made, role: "old"})
	}
	return outcome{w, made}
}

func (in *interpreter) submitted(at *syntax.Node, s Settings) {
	delete(s, "taken")
	in.Submits[at] = withSettings(in.Submits[at], s)
}

// withSettings adds s to a list that lacks it.
func withSettings(list []Settings, s Settings) []Settings {
	if slices.ContainsFunc(list, func(other Settings) bool { return maps.Equal(s, other) }) {
		return list
	}
	return append(list, s)
}

func (p plan) equal(other plan) bool {
	return p.Lost == other.Lost && maps.Equal(p.Visited, other.Visited) &&
		maps.Equal(p.Problems, other.Problems) && maps.Equal(p.Inputs, other.Inputs) &&
		maps.EqualFunc(p.Submits, other.Submits, func(a, b []Settings) bool { return len(a) == len(b) })
}
