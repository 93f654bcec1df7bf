package migrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// stockFormat returns the nearest library class that c extends and gomr has a format for.
func stockFormat(c *class) *class {
	for _, s := range c.typ().ancestors() {
		if s.class.has("format") {
			return s.class
		}
	}
	return nil
}

// input returns the format of one of a job's inputs, and the types of its records.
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
		types = shuffled
		if in.mapper == lib("InverseMapper") {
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
	if strings.Contains(strings.Join(fields, ""), "GetSplits: ") && (s.list("input") != nil || s.class("filter") != nil) {
		b.fail("%s.getSplits has no translation with MultipleInputs or a path filter; see format.Input", c.name)
	}
	if !strings.HasPrefix(fields[0], "NewReader") && !strings.HasPrefix(fields[0], "OldReader") {
		fields = append(fields, "Format: "+code)
	}
	return "hadoop.Input[" + b.typeList(types) + "]{\n" + strings.Join(fields, ",\n") + ",\n}", types
}

// inputFormatMethods are those that decide what a format reads.
var inputFormatMethods = []string{
	"listStatus", "getSplits", "getRecordReader", "createRecordReader", "isSplitable", "computeSplitSize",
	"getFormatMinSplitSize",
}

// ownInput returns the fields of the hadoop.Input for one of the program's formats.
func (b *body) ownInput(c *class, types *record) (fields []string) {
	for _, name := range inputFormatMethods {
		if c.findMethod(name, func(m *method) bool { return m.fulfils == nil || name == "listStatus" }) != nil {
			b.fail("%s.%s has no translation; see format.Input", c.name, name)
		}
	}
	format := b.instance(c, "input")
	if m := c.override("getRecordReader", 3); m != nil {
		fields = append(fields, "OldReader: "+b.oldReader(format, *types))
	}
	if m := c.override("createRecordReader", 2); m != nil {
		reader := m.result.as(lib("RecordReader"))
		if reader == nil {
			b.requireKnown(m.result)
		}
		*types = record{reader.args[0], reader.args[1]}
		fields = append(fields,
			"NewReader: "+b.function([]*typ{named("InputSplit"), named("JobContext")}, reader.bare(), func(args []value) value {
				return b.send(format, m.name, args...)
			}))
	}
	if m := c.override("getSplits", 1); m != nil {
		fields = append(fields,
			"GetSplits: "+b.function([]*typ{named("JobContext")}, named("List", named("InputSplit")), func(args []value) value {
				return b.send(format, m.name, args...)
			}))
	}
	if m := c.override("isSplitable", 2); m != nil {
		fields = append(fields,
			"Splittable: "+b.function([]*typ{named("JobContext"), named("Path")}, named("boolean"), func(args []value) value {
				if m.params[0].typ.is("FileSystem") {
					args = []value{{code: "hadoop.FileSystemOf(" + args[0].code + ".Conf())", typ: named("FileSystem")}, args[1]}
				}
				return b.send(format, m.name, args...)
			}))
	}
	return fields
}

// oldReader returns a function that opens the old API's record reader, which fills in
// one key and one value.
func (b *body) oldReader(format value, types record) string {
	p := b.capture(func() {
		reader := b.spill(b.send(format, "getRecordReader", value{code: "s", typ: named("OldInputSplit")},
			value{code: "env.Conf()", typ: named("JobConf")}, value{code: "reporter", typ: named("Reporter")}), "reader")
		var objects [2]value
		for i, name := range []string{"Key", "Value"} {
			made := b.send(reader, "create"+name)
			t := &typ{made.typ.class, made.typ.args, b.cellAt(format.typ.class.node, name)}
			b.note(t.cell, boxed)
			objects[i] = b.spill(b.convert(made, t), strings.ToLower(name))
			objects[i].place, objects[i].notNull = true, true
		}
		next := b.capture(func() {
			more := b.spill(b.send(reader, "next", objects[:]...), "more")
			b.linef("return %s, %s, %s",
				b.convert(objects[0], types[0].bare()).code, b.convert(objects[1], types[1].bare()).code, more.code)
		})
		b.linef("return func() (%s, bool) %s, func() %s", b.typeList(types), next.braces(), b.capture(func() {
			b.discard(b.send(reader, "close"))
		}).braces())
	})
	return fmt.Sprintf("func(s split.Split, env *task.Env, reporter hadoop.Reporter) (func() (%s, bool), func()) %s",
		b.typeList(types), p.braces())
}

// superSplits translates FileInputFormat.getSplits.
func (b *body) superSplits(u *use, code string) value {
	if b.class.override("isSplitable", 2) != nil || stockFormat(b.class) != nil {
		b.fail("super.getSplits has a translation only where every file may be cut; see split.Files")
	}
	return b.expand(u, code)
}

// output returns a job's output format, or "nil" for plain text.
func (b *body) output(s settings, types record) string {
	c := cmp.Or(s.class("lazy"), s.class("output"), lib("TextOutputFormat"))
	b.requireKnown(c.typ())
	for i, t := range types {
		b.note(t.cell, tested) // a null is left out of a line
		if declared := s.class([]string{"key", "value"}[i]); declared != nil && t.now().is("Object") && t.cell != nil &&
			!t.cell.mixed {
			b.offer(t, declared.typ())
		}
		b.writable(t,
			!c.typ().extends("SequenceFileOutputFormat", "NullOutputFormat", "MapFileOutputFormat") &&
				c.override("getRecordWriter", -1) == nil)
	}
	var code string
	switch stock := stockFormat(c); {
	case c.isOwn() && c.override("getRecordWriter", 1) != nil:
		format, writer := b.instance(c, "output"), named("RecordWriter", types[0], types[1])
		code = "hadoop.Output[" + b.typeList(types) + "](" +
			b.function([]*typ{named("JobContext")}, writer, func(args []value) value {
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

// keyedOutput translates a subclass of MultipleTextOutputFormat.
func (b *body) keyedOutput(c *class, types record) string {
	format := b.instance(c, "output")
	args := []value{
		{code: "key", typ: types[0].now(), pointer: types[0].isPointer()},
		{code: "value", typ: types[1].now(), pointer: types[1].isPointer()},
	}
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
