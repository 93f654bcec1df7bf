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
	return value{typ: named("void")}
}

func (b *body) noteOnly(u *use, _ string) value {
	if u.name != "define" {
		b.planned()
	}
	if strings.HasSuffix(u.name, "NamedOutput") {
		name, _ := u.args[1].konst.(string)
		b.outputNames[b.at] = name
	}
	if last := u.args[len(u.args)-1]; u.class.name[:5] == "Chain" && last.node.Is("identifier") &&
		strings.Contains(b.method.node.Text, last.node.Text+".set") && !strings.Contains(b.method.node.Text, "nstance("+last.node.Text) {
		b.fail("a configuration for one step of a chain has no translation; set the properties on the job")
	}
	return value{typ: named("void")}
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
	return value{typ: named("void")}
}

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
	b.traced = append(b.traced, at.Enclosing("expression_statement", "local_variable_declaration", "return_statement", "if_statement"))
	b.emit(b.file, b.method.node.Start-1, fmt.Sprintf("var %s = gomr.Define(%q, func(c *conf.Config, p gomr.Paths) (*gomr.Job, error) {\n%s%d\n%s\n})",
		name, strings.TrimSuffix(name, "Job"), statementMark, len(b.traced)-1, code))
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
				tests = append(tests, "hadoop.Reducers(c) "+map[bool]string{true: "==", false: "!="}[s[role] != nil]+" 0")
			case isInput:
				tests = append(tests, fmt.Sprintf("hadoop.Inputs(c, %q) %s nil", in, map[bool]string{true: "!=", false: "=="}[s[role] != nil]))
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
			if t.now().class.mixed || t.now().form().goType == "any" && b.pass > 3 {
				b.fail("the mapper's output is a %s; declare the one class that it has", t)
			}
			b.writable(t, false)
		}
		steps := b.capture(func() { b.shuffle(s, out, old) })
		units = append(units, b.unit("reduce"))
		if s.list("reduceChain") != nil {
			b.fail("a mapper after ChainReducer has no translation; see gomr.Pipe")
		}
		varies := s["grouping"] != nil || s["order"] != nil || out[0].now().class.isOwn()
		reducer := b.task(s.class("reducer"), taskKind{reduce: true, old: old, keyVaries: varies && !old}, out)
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
		t := b.task(c.(*class), taskKind{old: s["old"] != nil}, out)
		if t.suffix != "" && b.pass > 4 {
			b.fail("%s keeps state, so it cannot follow another mapper in a chain; see gomr.Chain", c.(*class).name)
		}
		code, out = "gomr.Chain("+code+", "+t.code+")", t.out
	}
	return code, out
}

// stockFormat returns the nearest library class that c extends and gomr has a format for.
func stockFormat(c *class) *class {
	for _, s := range c.typ().ancestors() {
		if s.class.has("format") {
			return s.class
		}
	}
	return nil
}

func (b *body) input(s settings, in input, shuffled record) (code string, types record) {
	c := cmp.Or(in.format, lib("TextInputFormat"))
	b.requireKnown(c.typ())
	stock, base := stockFormat(c), c.typ().as(lib("FileInputFormat"))
	if base == nil || stock == nil && c.inLibrary() {
		b.fail("the input format %s has no translation; see format.Input", c.name)
	}
	types = record{base.args[0], base.args[1]}
	if stock != nil {
		code = stock.flags["format"] + "{}"
	}
	if stock != nil && stock.name == "SequenceFileInputFormat" {
		b.needsClassNames = true
		if types = shuffled; in.mapper == lib("InverseMapper") {
			types = record{shuffled[1], shuffled[0]}
		} else if task := taskType(in.mapper); task != nil && in.mapper.isOwn() {
			types = record{task.args[0].bare(), task.args[1].bare()}
		}
		b.writable(types[0], false)
		b.writable(types[1], false)
		code = "format.SequenceFile[" + b.typeList(types) + "]{}"
	}
	if stock != nil && stock.has("combined") {
		code = "format.Combined[int64, string]{Input: " + code + "}"
	}
	var fields []string
	if c.isOwn() {
		fields = b.ownInput(c, &types)
	}
	if filter := s.class("filter"); filter != nil {
		fields = append(fields, "Filter: "+b.convert(b.instance(filter, "filter"), named("PathFilter")).code)
	}
	if fields == nil {
		return code, types
	}
	if !strings.HasPrefix(fields[0], "NewReader") {
		fields = append(fields, "Format: "+code)
	}
	return "hadoop.Input[" + b.typeList(types) + "]{\n" + strings.Join(fields, ",\n") + ",\n}", types
}

// ownInput returns the fields of the hadoop.Input for one of the program's formats.
func (b *body) ownInput(c *class, types *record) (fields []string) {
	for _, name := range []string{"getSplits", "listStatus", "getRecordReader"} {
		if c.findMethod(name, func(*method) bool { return true }) != nil {
			b.fail("%s.%s has no translation; see format.Input", c.name, name)
		}
	}
	format := b.instance(c, "input")
	if m := c.override("createRecordReader", 2); m != nil {
		reader := m.result.as(lib("RecordReader"))
		if reader == nil {
			b.requireKnown(m.result)
		}
		*types = record{reader.args[0], reader.args[1]}
		fields = append(fields, "NewReader: "+b.function([]*typ{named("InputSplit"), named("JobContext")}, reader.bare(), func(args []value) value {
			return b.send(format, m.name, args...)
		}))
	}
	if m := c.override("isSplitable", 2); m != nil {
		fields = append(fields, "Splittable: "+b.function([]*typ{named("JobContext"), named("Path")}, named("boolean"), func(args []value) value {
			if m.params[0].typ.is("FileSystem") {
				args[0] = value{code: "hadoop.FileSystemOf(" + args[0].code + ".Conf())", typ: named("FileSystem")}
			}
			return b.send(format, m.name, args...)
		}))
	}
	return fields
}

// instance makes an object of c for the job's definition to use, as Hadoop does.
func (b *body) instance(c *class, name string) value {
	if b.requireKnown(c.typ()); !c.isOwn() {
		b.fail("%s has no translation", c.full)
	}
	v := b.construct(b.constructorOf(c), nil)
	v = b.spill(v, name)
	configure := b.capture(func() {
		if v.typ.extends("Configurable") {
			b.discard(b.send(v, "setConf", value{code: "c", typ: named("Configuration")}))
		} else if m := c.override("configure", 1); m != nil && len(m.node.Get("body").Kids) > 0 {
			b.discard(b.send(v, "configure", value{code: "c", typ: named("JobConf")}))
		}
	})
	b.lines = append(b.lines, configure.lines...)
	return v
}

func (b *body) constructorOf(c *class) *method {
	m := c.defaultConstructor()
	if m == nil || c.isInner() {
		b.fail("Hadoop cannot make a %s: it needs a constructor with no parameters, and must be static if it is nested", c.name)
	}
	return m
}

func (b *body) output(s settings, types record) string {
	c := cmp.Or(s.class("lazy"), s.class("output"), lib("TextOutputFormat"))
	b.requireKnown(c.typ())
	for i, t := range types {
		b.note(t.cell, tested) // a null is left out of a line
		if declared := s.class([]string{"key", "value"}[i]); declared != nil && t.now().is("Object") && t.cell != nil && !t.cell.mixed {
			b.offer(t, declared.typ())
		}
		b.writable(t, !c.typ().extends("SequenceFileOutputFormat", "NullOutputFormat", "MapFileOutputFormat") && c.override("getRecordWriter", -1) == nil)
	}
	var code string
	switch stock := stockFormat(c); {
	case c.isOwn() && c.override("getRecordWriter", 1) != nil:
		format, writer := b.instance(c, "output"), named("RecordWriter", types[0], types[1])
		code = "hadoop.Output[" + b.typeList(types) + "](" + b.function([]*typ{named("JobContext")}, writer, func(args []value) value {
			return b.send(format, "getRecordWriter", args...)
		}) + ")"
	case c.isOwn() && c.typ().extends("MultipleTextOutputFormat"):
		code = b.keyedOutput(c, types)
	case stock == nil || slices.ContainsFunc(c.load().methods, func(m *method) bool { return !m.isConstructor() }):
		b.fail("the output format %s has no translation; see format.Output", c.name)
	case stock.name == "TextOutputFormat" && s["lazy"] == nil:
		return "nil"
	default:
		b.needsClassNames = b.needsClassNames || stock.name != "TextOutputFormat"
		code = stock.flags["format"] + "[" + b.typeList(types) + "]{}"
	}
	if s["lazy"] != nil {
		return "format.Lazy(" + code + ")"
	}
	return code
}

func (b *body) keyedOutput(c *class, types record) string {
	format := b.instance(c, "output")
	args := []value{{code: "key", typ: types[0].now(), pointer: types[0].isPointer()}, {code: "value", typ: types[1].now(), pointer: types[1].isPointer()}}
	results := slices.Clone(args)
	p := b.capture(func() {
		name := b.send(format, "generateLeafFileName", value{code: "name", typ: named("String")})
		name = b.convert(b.send(format, "generateFileNameForKeyValue", args[0], args[1], name), named("String"))
		for i, method := range []string{"generateActualKey", "generateActualValue"} {
			if c.override(method, 2) != nil {
				results[i] = b.send(format, method, args...)
				b.note(results[i].typ.cell, tested)
			}
		}
		b.linef("return %s, %s, %s", name.code, results[0].code, results[1].code)
	})
	actual := b.typeList(record{results[0].typ, results[1].typ})
	return fmt.Sprintf("hadoop.KeyedOutput[%s, %s](func(key %s, value %s, name string) (string, %[2]s) %[5]s)",
		b.typeList(types), actual, b.goType(types[0]), b.goType(types[1]), p.braces())
}

// sidesOf lists the sides that a job's tasks write to, and settles their formats.
func (b *body) sidesOf(s settings, units []*method) string {
	var names []string
	reached := b.reachable(append(b.callsBefore, b.calls...), units...)
	for _, side := range b.sidesBefore {
		if !slices.ContainsFunc(side.users, func(m *method) bool { return reached[m] }) {
			continue
		}
		formats := []any{cmp.Or(s.class("lazy"), s.class("output"), lib("TextOutputFormat"))}
		if c := s.class("named/" + side.name); side.name != "" && c != nil {
			formats = []any{c}
		} else if side.name != "" {
			formats = s.list("named")
		}
		for _, c := range formats {
			format := c.(*class).flags["format"]
			if old := b.sideFormats[side.goName]; format == "" || old != "" && old != format {
				b.fail("a further output in the format %s has no translation here; see gomr.Named", c.(*class).name)
			}
			b.sideFormats[side.goName] = format
		}
		names = append(names, side.goName)
	}
	return strings.Join(names, ", ")
}

// shuffle writes the statements that say how records are combined, partitioned and ordered.
func (b *body) shuffle(s settings, types record, old bool) {
	key := types[0].now()
	if c := s.class("combiner"); c != nil {
		t := b.task(c, taskKind{reduce: true, combine: true, old: old, keyVaries: !old && key.class.isOwn()}, types)
		for i := range types {
			b.unify(t.out[i], types[i])
			if distance(t.out[i].now(), types[i].now()) < 0 {
				b.fail("the combiner's %s cannot become the mapper's %s", t.out[i], types[i])
			}
		}
		if t.fold != "" {
			b.linef("reduce.Fold = func(a, b %s) %[1]s { return %s }", b.goType(types[1]), t.fold)
		} else {
			b.linef("reduce.Combine%s = %s", t.suffix, t.code)
		}
	}
	b.partition(s.class("partitioner"), types)
	order := s.class("order")
	if key.class.isOwn() {
		order = cmp.Or(order, b.definedComparator(key.class))
		if m := key.class.override("hashCode", 0); m != nil {
			b.reach(m, b.method, b.at)
		}
		if m := key.class.override("compareTo", 1); m != nil && b.methodName(m) == "Compare" && m.class == key.class {
			b.operation("cmp", key)
		} else if order == nil {
			b.line("reduce.Compare = " + b.operation("cmp", key))
		}
	}
	desc := map[string]string{"Text": "TextDesc", "IntWritable": "Int32Desc", "LongWritable": "Int64Desc", "DoubleWritable": "Float64Desc", "FloatWritable": "Float32Desc"}
	switch {
	case order == nil:
	case order == lib("KeyFieldBasedComparator"):
		b.line(`reduce.SortKey = java.Must(gomr.KeyFieldOrder(c.Get("mapreduce.partition.keycomparator.options", ""), ` + fieldSeparator + "))")
	case isReversal(order) && desc[key.class.name] != "":
		b.line("reduce.SortKey = (*writable.Key)." + desc[key.class.name])
	default:
		b.line("reduce.Compare = " + b.comparator(order, key, true))
	}
	if c := s.class("grouping"); c != nil {
		compare := b.temporary("compareGroups")
		b.linef("%s := %s", compare, b.comparator(c, key, !old))
		b.linef("reduce.SameGroup = func(x, y %s) bool { return %s(x, y) == 0 }", b.goType(key), compare)
	}
}

const fieldSeparator = `c.Get("mapreduce.map.output.key.field.separator", "\t")`

func (b *body) partition(c *class, types record) {
	switch {
	case c == nil || c == lib("HashPartitioner"):
	case c == lib("KeyFieldBasedPartitioner"):
		b.linef(`reduce.Partition = java.Must(gomr.KeyFieldPartitioner[%s](c.Get("mapreduce.partition.keypartitioner.options", ""), %s))`,
			b.goType(types[1]), fieldSeparator)
	default:
		partitioner := b.instance(c, "partitioner")
		if m := c.override("getPartition", 3); m != nil && m.mutates && strings.Contains(m.node.Text, "++") {
			b.fail("%s counts its calls, and a worker's partitioner serves many tasks", c.name)
		}
		b.line("reduce.Partition = " + b.function([]*typ{types[0], types[1], named("idx")}, named("idx"), func(args []value) value {
			return b.send(partitioner, "getPartition", args...)
		}))
	}
}

// definedComparator returns the class that a key registers with WritableComparator.define.
func (b *body) definedComparator(key *class) *class {
	call := key.node.Find(func(n *node) bool {
		return n.Calls("define") && n.Enclosing("static_initializer").Enclosing("class_declaration") == key.node
	})
	if call == nil {
		return nil
	}
	return scope{file: key.file, class: key}.head(call.Args()[1].Get("type")).class
}

// isReversal reports whether all that a comparator does is to reverse the natural order.
func isReversal(c *class) bool {
	methods := slices.DeleteFunc(slices.Clone(c.load().methods), (*method).isConstructor)
	return c.has("descending") || len(methods) > 0 && c.parent() == nil && slices.ContainsFunc(methods, func(m *method) bool { return len(m.resolve().params) == 6 }) &&
		!slices.ContainsFunc(methods, func(m *method) bool {
			names := strings.Join(apply(m.resolve().params, func(p *variable) string { return p.name }), ",")
			return compact(m.node.Get("body").Source()) != "{return-super.compare("+names+");}" || !c.base().class.has("orders")
		})
}

// comparator returns a comparator class as a function. If raw is set, Hadoop calls
// the method that sees bytes.
func (b *body) comparator(c *class, key *typ, raw bool) string {
	b.requireKnown(c.typ())
	_, stock := c.typ().ancestors()[slices.IndexFunc(c.typ().ancestors(), func(s *typ) bool { return s.class.inLibrary() })].class.flags["orders"]
	if m := c.override("compare", 6); m != nil && raw {
		v, bytes := b.instance(c, "comparator"), named("Array", named("octet"))
		b.reach(m, b.method, b.at)
		b.unify(m.params[0].typ.args[0], bytes.args[0])
		return "hadoop.RawOrder[" + b.goType(key) + "](" + v.code + "." + b.methodName(m) + ")"
	}
	m := c.findMethod("compare", func(m *method) bool {
		return len(m.params) == 2 && m.fulfils != nil && (!raw || !m.params[0].typ.is("Object") || !c.typ().extends("WritableComparator"))
	})
	if m == nil || stock && raw {
		return b.operation("cmp", key)
	}
	v := b.instance(c, "comparator")
	return b.function([]*typ{key, key}, named("idx"), func(args []value) value { return b.invoke(candidate{method: m}, &v, args, nil) })
}
