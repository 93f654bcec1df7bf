//go:build cgo

package types

import (
	"strings"
	"testing"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
)

// declare returns the first class of some source.
func declare(t *testing.T, source string) *Class {
	t.Helper()
	root, err := syntax.Parse("M.java", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return NewProgram([]*syntax.Node{root}).Files[0].Classes[0]
}

func TestNamesResolve(t *testing.T) {
	c := declare(t, `package p; import java.util.*; import q.Stranger;
		class M { static class Box<T> { T item; } class List {}
		Map<String, int[]> a; java.util.List<Long> b; List c; Stranger d; Box<String> e; long f[][]; }`)
	for field, want := range map[string]string{
		"a": "java.util.Map Map<String, int[]>",
		"b": "java.util.List List<Long>",
		"c": "p.M$List List",
		"d": "q.Stranger Stranger",
		"e": "p.M$Box Box<String>",
		"f": "java.lang.Array long[][]",
	} {
		if typ := c.Field(field).Type; typ.Class.Full+" "+typ.String() != want {
			t.Errorf("%s is a %s %s, want %s", field, typ.Class.Full, typ, want)
		}
	}
	if item := c.Field("e").Type.Class.Field("item").Type; !item.Is("String") {
		t.Errorf("the item of a Box<String> is a %s", item)
	}
}

// The expected choices are those of the Java Language Specification, 15.12.2.
func TestOverloads(t *testing.T) {
	c := declare(t, `class M { void f(long x) {} void f(Integer x) {} void f(Object x) {} void f(CharSequence x) {}
		void f(double x, double y) {} void f(int... x) {} }`)
	for args, want := range map[string]string{
		"int": "long", "char": "long", "Integer": "Integer", "Long": "Object", "double": "Object",
		"String": "CharSequence", "int int": "double double", "int int int": "int[]", "": "int[]", "String int": "none",
	} {
		operands := lists.Map(strings.Fields(args), func(name string) Operand { return Operand{Type: Named(name)} })
		got := "none"
		if chosen, ok := Select(c.Type(), Candidates(c.Type(), "f"), operands, nil); ok {
			got = strings.Join(lists.Map(chosen.Method.Params, func(p *Variable) string { return p.Type.String() }), " ")
		}
		if got != want {
			t.Errorf("f(%s) selects f(%s), want f(%s)", args, got, want)
		}
	}
}

func TestOverriding(t *testing.T) {
	c := declare(t, `import org.apache.hadoop.io.*; import org.apache.hadoop.mapreduce.*;
		class M extends Mapper<LongWritable, Text, Text, Text> {
		void setup(Context c) {} void map(Text key, Text value, Context c) {} }`)
	if c.Override("setup", 1) == nil {
		t.Error("setup does not override Mapper's")
	}
	if c.Override("map", 3) != nil {
		t.Error("a map with another type of key overrides Mapper's")
	}
}
