package emit

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// This file has the handlers for Avro, Parquet and databases.

// callOneSchema translates Schema.Parser.parse. A parser that is kept lets one schema name the types of another.
func callOneSchema(b *body, u *use, code string) value {
	parser := b.at.Get("object")
	v := b.Variables[parser]
	usedOnce := v != nil && v.Class == nil && len(syntax.Uses(v.Type.Cell.Scope, v.Name)) == 1 &&
		parser.Enclosing("block") == v.Type.Cell.Scope
	if !parser.Is("object_creation_expression") && !usedOnce {
		b.fail("a Schema.Parser has a translation only for one schema; write new Schema.Parser().parse")
	}
	return b.templates.expand(u, code)
}

// callDatum translates a call that gives an AvroKey its datum.
func callDatum(b *body, u *use, code string) value {
	if t := u.args[0].typ; !t.IsPrimitive() && !t.Class.Has("box") && !t.Is("String", "GenericRecord", "null") &&
		(b.strict || !t.IsAny()) {
		b.requireKnown(t)
		b.fail("a %s as an Avro datum has no translation; use a GenericRecord, or see package format/avro", t)
	}
	return b.templates.expand(u, code)
}

var (
	stringAnnotation = regexp.MustCompile(`(?i)(binary\s+[^\s(]+)\s*\(\s*(UTF8|STRING)\s*\)`)
	beyondPlainTypes = regexp.MustCompile(`(?i)[(=,]|\bint96\b`)
)

// callParquetSchema translates parseMessageType.
func callParquetSchema(b *body, u *use, code string) value {
	text, known := u.args[0].constant.(string)
	if !known || beyondPlainTypes.MatchString(stringAnnotation.ReplaceAllString(text, "$1")) {
		b.fail("a Parquet schema must be a constant, with no int96 and no annotation but UTF8; see package format/parquet")
	}
	return b.templates.expand(u, code)
}

// callDatabase translates setInput and setOutput, which choose the job's format too.
func callDatabase(b *body, u *use, code string) value {
	b.jobs.planned()
	role := strings.ToLower(strings.TrimPrefix(u.Name, "set"))
	if b.varying[role] {
		b.linef("%s.Set(%q, %q)", b.jobs.configurationOf(u), rolePrefix+role, u.Class.BinaryName())
	}
	if role == "input" && b.varying["record"] {
		b.linef("%s.Set(%q, %s)", b.jobs.configurationOf(u), rolePrefix+"record", u.args[1].code)
	}
	return b.templates.expand(u, code)
}

// databaseInput is input for DBInputFormat.
func (b jobWriter) databaseInput(s analyze.Settings) (code string, kv recordTypes) {
	c := s.Class("record")
	if c == nil || !c.IsOwn() {
		b.fail("DBInputFormat has a translation only where setInput names a class of the program's")
	}
	b.implement(c, types.Named("DBWritable"))
	kv = recordTypes{types.Named("LongWritable"), c.Type()}
	create := b.function(nil, c.Type(), func([]value) value { return b.construct(b.constructorOf(c), nil) })
	if c.Type().Extends("Configurable") {
		b.fail("%s is Configurable, which has no translation for a DBWritable", c.Name)
	}
	return "hadoop.Input[" + b.typeList(kv) + "]{\nGetSplits: jdbc.Splits,\nNewReader: jdbc.Reader(" + create + "),\n}", kv
}

// binaryOutput is output for a format whose records are no Writables.
func (b jobWriter) binaryOutput(c *types.Class, kv recordTypes) string {
	if key := kv[0].Actual(); c.Name == "DBOutputFormat" && key.Class.IsOwn() {
		b.implement(key.Class, types.Named("DBWritable"))
	}
	return c.Flags["format"] + "[" + b.typeList(kv) + "]{}"
}

// requireShuffled fails for records that only a library's own serialization could send to a reducer.
func (b jobWriter) requireShuffled(kv recordTypes) {
	if i := slices.IndexFunc(kv[:], func(t *types.Type) bool { return t.Actual().Class.Has("unshuffled") }); i >= 0 {
		b.fail("a %s has no translation between the mappers and the reducers; send Writables", kv[i])
	}
}
