package emit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// stockFormat returns the nearest library class that c extends and gomr has a format for.
func stockFormat(c *types.Class) *types.Class {
	for _, s := range c.Type().Ancestors() {
		if s.Class.Has("format") {
			return s.Class
		}
	}
	return nil
}

// input returns the format of one of a job's inputs, and the types of its records.
func (b jobWriter) input(s analyze.Settings, in analyze.Input, shuffled recordTypes) (code string, kv recordTypes) {
	c := cmp.Or(in.Format, types.Library("TextInputFormat"))
	b.requireKnown(c.Type())
	if c.Type().Is("DBInputFormat") {
		return b.databaseInput(s)
	}
	stock, base := stockFormat(c), c.Type().As(types.Library("FileInputFormat"))
	if base == nil || stock == nil && c.InLibrary() {
		b.fail("the input format %s has no translation; see format.Input", c.Name)
	}
	kv = recordTypes{base.Args[0], base.Args[1]}
	if stock != nil {
		code = stock.Flags["format"] + "{}"
	}
	if stock != nil && stock.Flags["format"] == "format.SequenceFile" {
		b.needsClassNames = true
		kv = shuffled
		if in.Mapper == types.Library("InverseMapper") {
			kv = recordTypes{shuffled[1], shuffled[0]}
		} else if task := taskType(in.Mapper); task != nil && in.Mapper.IsOwn() {
			kv = recordTypes{task.Args[0].Bare(), task.Args[1].Bare()}
		}
		b.writable(kv[0], false)
		b.writable(kv[1], false)
		code = "format.SequenceFile[" + b.typeList(kv) + "]{}"
	}
	var fields []string
	if c.IsOwn() {
		fields = b.ownInput(c, &kv)
	} else if c.Type().Extends("CombineFileInputFormat") {
		fields = []string{"Combining: new(hadoop.Combining)"}
	}
	if filter := s.Class("filter"); filter != nil {
		fields = append(fields, "Filter: "+b.convert(b.instance(filter, "filter"), types.Named("PathFilter")).code)
	}
	if fields == nil {
		return code, kv
	}
	if strings.Contains(strings.Join(fields, ""), "GetSplits: ") && (s.List("input") != nil || s.Class("filter") != nil) {
		b.fail("%s.getSplits has no translation with MultipleInputs or a path filter; see format.Input", c.Name)
	}
	if !strings.HasPrefix(fields[0], "NewReader") && !strings.HasPrefix(fields[0], "OldReader") {
		fields = append(fields, "Format: "+code)
	}
	return "hadoop.Input[" + b.typeList(kv) + "]{\n" + strings.Join(fields, ",\n") + ",\n}", kv
}

// inputFormatMethods are those that decide what a format reads.
var inputFormatMethods = []string{
	"listStatus", "getSplits", "getRecordReader", "createRecordReader", "isSplitable", "computeSplitSize",
	"getFormatMinSplitSize",
}

// ownInput returns the fields of the hadoop.Input for one of the program's formats.
func (b jobWriter) ownInput(c *types.Class, kv *recordTypes) (fields []string) {
	for _, name := range inputFormatMethods {
		if c.FindMethod(name, func(m *types.Method) bool { return m.Fulfils == nil || name == "listStatus" }) != nil {
			b.fail("%s.%s has no translation; see format.Input", c.Name, name)
		}
	}
	format := b.instance(c, "input")
	if m := c.Override("getRecordReader", 3); m != nil {
		fields = append(fields, "OldReader: "+b.oldReader(format, *kv))
	}
	if m := c.Override("createRecordReader", 2); m != nil {
		reader := m.Result.As(types.Library("RecordReader"))
		if reader == nil {
			b.requireKnown(m.Result)
		}
		*kv = recordTypes{reader.Args[0], reader.Args[1]}
		fields = append(fields,
			"NewReader: "+b.function([]*types.Type{types.Named("InputSplit"),
				types.Named("JobContext")}, reader.Bare(), func(args []value) value {
				return b.send(format, m.Name, args...)
			}))
	}
	if m := c.Override("getSplits", 1); m != nil {
		fields = append(fields,
			"GetSplits: "+b.function([]*types.Type{types.Named("JobContext")}, types.Named("List",
				types.Named("InputSplit")), func(args []value) value {
				return b.send(format, m.Name, args...)
			}))
	}
	if m := c.Override("isSplitable", 2); m != nil {
		fields = append(fields,
			"Splittable: "+b.function([]*types.Type{types.Named("JobContext"),
				types.Named("Path")}, types.Named("boolean"), func(args []value) value {
				if m.Params[0].Type.Is("FileSystem") {
					args = []value{{code: "hadoop.FileSystemOf(" + args[0].code + ".Conf())", typ: types.Named("FileSystem")}, args[1]}
				}
				return b.send(format, m.Name, args...)
			}))
	}
	if c.Type().Extends("CombineFileInputFormat") {
		if c.Override("getSplits", 1) != nil || c.Override("getRecordReader", 3) != nil {
			b.fail("%s has a translation only in the new API, and with Hadoop's own getSplits; see format.Combined", c.Name)
		}
		fields = append(fields, "Combining: "+b.convert(format, types.Named("CombineFileInputFormat", kv[0], kv[1])).code)
	}
	return fields
}

// callCombineReader translates new CombineFileRecordReader, which makes a reader of the given class for each piece.
func callCombineReader(b *body, u *use, _ string) value {
	c := b.ClassLiterals[u.args[2].node]
	if c == nil || !c.IsOwn() || !c.Type().Extends("RecordReader") {
		b.fail("the class of the readers must be the program's, and written as X.class")
	}
	reader := c.Type().As(types.Library("RecordReader")).Bare()
	params := []*types.Type{types.Named("CombineFileSplit"), types.Named("JobContext"), types.Named("Integer")}
	create := b.function(params, reader, func(args []value) value {
		return b.construct(b.selectConstructor(c.Type(), args).Method, args)
	})
	u.bound["K"], u.bound["V"] = reader.Args[0], reader.Args[1]
	u.args[2] = value{code: create, typ: types.Named("Object")}
	return b.templates.expand(u, "hadoop.CombineReader[$K, $V]($1, $2, $3)")
}

// oldOutput translates a subclass of the old API's FileOutputFormat.
func (b jobWriter) oldOutput(c *types.Class, kv recordTypes) string {
	format, writer := b.instance(c, "output"), types.Named("OldRecordWriter", kv[0], kv[1])
	params := []*types.Type{types.Named("JobConf"), types.Named("String"), types.Named("Reporter")}
	return "hadoop.OldOutput[" + b.typeList(kv) + "](" + b.function(params, writer, func(args []value) value {
		fs := value{code: "hadoop.FileSystemOf(" + args[0].code + ")", typ: types.Named("FileSystem")}
		return b.send(format, "getRecordWriter", fs, args[0], args[1], args[2])
	}) + ")"
}

// oldReader returns a function that opens the old API's record reader, which fills in
// one key and one value.
func (b jobWriter) oldReader(format value, kv recordTypes) string {
	p := b.capture(func() {
		reader := b.spill(b.send(format, "getRecordReader", value{code: "s", typ: types.Named("OldInputSplit")},
			value{code: "env.Conf()", typ: types.Named("JobConf")}, value{code: "reporter", typ: types.Named("Reporter")}),
			"reader")
		var objects [2]value
		for i, name := range []string{"Key", "Value"} {
			made := b.send(reader, "create"+name)
			t := &types.Type{Class: made.typ.Class, Args: made.typ.Args, Cell: b.cellAt(format.typ.Class.Node, name)}
			b.Note(t.Cell, analyze.Boxed)
			objects[i] = b.spill(b.convert(made, t), strings.ToLower(name))
			objects[i].place, objects[i].notNull = true, true
		}
		next := b.capture(func() {
			more := b.spill(b.send(reader, "next", objects[:]...), "more")
			b.linef("return %s, %s, %s",
				b.convert(objects[0], kv[0].Bare()).code, b.convert(objects[1], kv[1].Bare()).code, more.code)
		})
		b.linef("return func() (%s, bool) %s, func() %s", b.typeList(kv), next.braces(), b.capture(func() {
			b.discard(b.send(reader, "close"))
		}).braces())
	})
	return fmt.Sprintf("func(s split.Split, env *task.Env, reporter hadoop.Reporter) (func() (%s, bool), func()) %s",
		b.typeList(kv), p.braces())
}

// callSuperSplits translates FileInputFormat.getSplits.
func callSuperSplits(b *body, u *use, code string) value {
	if b.Class.Override("isSplitable", 2) != nil || stockFormat(b.Class) != nil {
		b.fail("super.getSplits has a translation only where every file may be cut; see split.Files")
	}
	return b.templates.expand(u, code)
}

// output returns a job's output format, or "nil" for plain text.
func (b jobWriter) output(s analyze.Settings, kv recordTypes) string {
	c := cmp.Or(s.Class("lazy"), s.Class("output"), types.Library("TextOutputFormat"))
	b.requireKnown(c.Type())
	if c.Has("binary") && s["lazy"] == nil {
		return b.binaryOutput(c, kv)
	}
	for i, t := range kv {
		b.Note(t.Cell, analyze.Tested) // a null is left out of a line
		if declared := s.Class([]string{"key", "value"}[i]); declared != nil && t.Actual().Is("Object") && t.Cell != nil &&
			!t.Cell.Mixed {
			b.Offer(t, declared.Type())
		}
		b.writable(t,
			!c.Type().Extends("SequenceFileOutputFormat", "NullOutputFormat", "MapFileOutputFormat") &&
				c.Override("getRecordWriter", -1) == nil)
	}
	var code string
	switch stock := stockFormat(c); {
	case c.IsOwn() && c.Override("getRecordWriter", 1) != nil:
		format, writer := b.instance(c, "output"), types.Named("RecordWriter", kv[0], kv[1])
		code = "hadoop.Output[" + b.typeList(kv) + "](" +
			b.function([]*types.Type{types.Named("JobContext")}, writer, func(args []value) value {
				return b.send(format, "getRecordWriter", args...)
			}) + ")"
	case c.IsOwn() && c.Override("getRecordWriter", 4) != nil:
		code = b.oldOutput(c, kv)
	case c.IsOwn() && c.Type().Extends("MultipleTextOutputFormat"):
		code = b.keyedOutput(c, kv)
	case stock == nil || slices.ContainsFunc(c.Load().Methods, func(m *types.Method) bool { return !m.IsConstructor() }):
		b.fail("the output format %s has no translation; see format.Output", c.Name)
	case stock.Name == "TextOutputFormat" && s["lazy"] == nil:
		return "nil"
	default:
		b.needsClassNames = b.needsClassNames || stock.Name != "TextOutputFormat"
		code = stock.Flags["format"] + "[" + b.typeList(kv) + "]{}"
	}
	if s["lazy"] != nil {
		return "format.Lazy(" + code + ")"
	}
	return code
}

// keyedOutput translates a subclass of MultipleTextOutputFormat.
func (b jobWriter) keyedOutput(c *types.Class, kv recordTypes) string {
	format := b.instance(c, "output")
	args := []value{
		{code: "key", typ: kv[0].Actual(), pointer: kv[0].IsPointer()},
		{code: "value", typ: kv[1].Actual(), pointer: kv[1].IsPointer()},
	}
	results := slices.Clone(args)
	p := b.capture(func() {
		name := b.send(format, "generateLeafFileName", value{code: "name", typ: types.Named("String")})
		name = b.convert(b.send(format, "generateFileNameForKeyValue", args[0], args[1], name), types.Named("String"))
		for i, method := range []string{"generateActualKey", "generateActualValue"} {
			if c.Override(method, 2) != nil {
				results[i] = b.send(format, method, args...)
				b.Note(results[i].typ.Cell, analyze.Tested)
			}
		}
		b.linef("return %s, %s, %s", name.code, results[0].code, results[1].code)
	})
	actual := b.typeList(recordTypes{results[0].typ, results[1].typ})
	return fmt.Sprintf("hadoop.KeyedOutput[%s, %s](func(key %s, value %s, name string) (string, %[2]s) %[5]s)",
		b.typeList(kv), actual, b.goType(kv[0]), b.goType(kv[1]), p.braces())
}
