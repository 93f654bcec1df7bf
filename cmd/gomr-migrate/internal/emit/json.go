package emit

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// A binder writes, as Java, the methods that read and write the JSON for a type. They do what Gson or Jackson does by
// reflection.
type binder struct {
	*body
	library string   // Gson or Jackson
	pending []string // the methods being written, for a class may hold itself
}

var plainValues = []string{"String", "Boolean", "Integer", "Long", "Double"}

var notInNames = regexp.MustCompile(`\W+`)

// method returns the name of the method for a type, which it writes if need be.
func (b *binder) method(verb string, t *types.Type, source func(name string) string) string {
	name := verb + notInNames.ReplaceAllString(strings.ReplaceAll(t.String(), "[]", "Array"), "") + "As" + b.library
	key := name + " " + javaType(t)
	name = b.global(key, name, "")
	delete(b.taken, name) // it is the method's to take
	if !slices.Contains(b.pending, key) {
		b.pending = append(b.pending, key)
		m := b.synthesize(b.main.Class, name, func() string { return "static " + source(name) })
		b.globals[m] = name
	}
	b.taken[name] = true
	return name
}

func (b *binder) call(name string, arg value) value {
	m := b.synthesize(b.main.Class, name, nil)
	return b.invoke(types.Candidate{Method: m}, nil, []value{arg}, nil)
}

func (b *binder) properties(c *types.Class) []*property {
	if b.library == "Gson" {
		return b.gsonProperties(c)
	}
	return b.jacksonProperties(c)
}

// read returns the Java for a value of type t that comes from the JsonSource called source.
func (b *binder) read(t *types.Type, source string) string {
	if t.Is(plainValues...) {
		return source + ".as" + t.Class.Name + "()"
	}
	return b.reader(t) + "(" + source + ")"
}

func (b *binder) reader(t *types.Type) string {
	return b.method("read", t, func(name string) string {
		const head = "%s %s(com.google.gson.JsonSource source) { if (source.isNull()) return null; %s }"
		return fmt.Sprintf(head, javaType(t), name, b.readBody(t))
	})
}

func (b *binder) readBody(t *types.Type) string {
	const loop = "%s v = new java.util.%s<>(); for (com.google.gson.JsonSource part : source.%s()) v.%s;"
	switch {
	case t.Is(plainValues...):
		return "return " + b.read(t, "source") + ";"
	case t.Is("List", "ArrayList", "Collection"):
		return fmt.Sprintf(loop, javaType(t), "ArrayList", "elements", "add("+b.read(t.Args[0], "part")+")") + " return v;"
	case t.Is("Array") && !t.Args[0].IsPrimitive() && len(t.Args[0].Args) == 0:
		list := b.reader(types.Named("List", t.Args[0]))
		return fmt.Sprintf("return %s(source).toArray(new %s[0]);", list, javaType(t.Args[0]))
	case t.Is("Map", "HashMap", "LinkedHashMap") && t.Args[0].Is("String"):
		class := "LinkedHashMap"
		if t.Is("HashMap") {
			class = "HashMap"
		}
		return fmt.Sprintf(loop, javaType(t), class, "entries", "put(part.name(), "+b.read(t.Args[1], "part")+")") +
			" return v;"
	case t.Class.IsOwn():
		return b.readObject(t.Class)
	}
	b.requireKnown(t)
	b.fail("reading JSON into a %s has no translation; declare a class or a list or map of one, or read a tree", t)
	return ""
}

func (b *binder) readObject(c *types.Class) string {
	takesOne := c.FindMethod("new", func(m *types.Method) bool { return m.Class == c && len(m.Params) == 1 }) != nil
	if c.DefaultConstructor() == nil || takesOne && b.library == "Jackson" {
		b.fail("reading JSON into %s needs a constructor with no parameters, and for Jackson none with one", c.Name)
	}
	cases := ""
	for _, p := range b.properties(c) {
		if p.ignored {
			cases += "case " + p.name + ": break; "
		} else if store := b.store(p); store != "" {
			cases += "case " + p.name + ": " + store + " break; "
		}
	}
	ignores := slices.ContainsFunc(c.Type().Ancestors(), func(s *types.Type) bool {
		return s.Class.Node.Annotation("JsonIgnoreProperties") != nil
	})
	if b.library == "Jackson" && !ignores {
		cases += "default: part.unknown(); "
	}
	const code = "%s v = new %[1]s(); for (com.google.gson.JsonSource part : source.members()) switch (part.name()) { %s}"
	return fmt.Sprintf(code, javaType(c.Type()), cases) + " return v;"
}

// store returns the Java that sets a property of v from part, or "" if it cannot be set.
func (b *binder) store(p *property) string {
	var t *types.Type
	var format string
	switch {
	case p.setter != nil:
		t, format = p.setter.Params[0].Type, "v."+p.setter.Name+"(%s);"
	case p.field != nil && !p.field.Final:
		t, format = p.field.Type, "v."+p.field.Name+" = %s;"
	case p.field != nil || p.getter.Result.Extends("Iterable", "Map"):
		b.fail("reading JSON into the property %s needs a setter, or a field that is not final", p.name)
	default:
		return ""
	}
	if !t.IsPrimitive() || !t.Boxed().Is(plainValues...) {
		return fmt.Sprintf(format, b.read(t, "part"))
	}
	ifNull := map[bool]string{true: "false", false: "0"}[t.Is("boolean")]
	if b.library == "Gson" {
		ifNull = "v." + p.field.Name
	}
	return fmt.Sprintf(format, "part.as"+t.Boxed().Class.Name+"("+ifNull+")")
}

// tree returns the Java for what stands for a value in a tree: a plain value as it is, or else a tree of its own.
func (b *binder) tree(t *types.Type, code string) string {
	if t = t.Actual(); t.Is("char") {
		return `"" + ` + code
	} else if t.IsPrimitive() || t.Class.Has("box") || t.Is("String", "Object") {
		return code
	}
	return b.writer(t) + "(" + code + ")"
}

// A treeAPI has the names that differ between the two libraries' trees.
type treeAPI struct{ node, object, array, newObject, newArray string }

var treeAPIs = map[string]treeAPI{
	"Gson": {
		"com.google.gson.JsonElement", "com.google.gson.JsonObject", "com.google.gson.JsonArray",
		"new com.google.gson.JsonObject()", "new com.google.gson.JsonArray()",
	},
	"Jackson": {
		jackson + "JsonNode", jackson + "node.ObjectNode", jackson + "node.ArrayNode",
		jackson + "node.JsonNodeFactory.instance.objectNode()", jackson + "node.JsonNodeFactory.instance.arrayNode()",
	},
}

const jackson = "com.fasterxml.jackson.databind."

func (b *binder) writer(t *types.Type) string {
	api := treeAPIs[b.library]
	return b.method("write", t, func(name string) string {
		start := fmt.Sprintf("%s %s(%s v) { if (v == null) return null; ", api.node, name, javaType(t))
		object := start + api.object + " tree = " + api.newObject + "; "
		switch m := t.As(types.Library("Map")); {
		case t.Class.IsOwn():
			return object + b.writeProperties(t.Class) + "return tree; }"
		case m != nil && m.Arg(0).Is("String", "Integer", "Long"):
			const loop = "for (java.util.Map.Entry<%s, %s> e : v.entrySet()) tree.put(e.getKey().toString(), %s); "
			return object + fmt.Sprintf(loop, javaType(m.Arg(0)), javaType(m.Arg(1)), b.tree(m.Arg(1), "e.getValue()")) +
				"return tree; }"
		case t.Is("Array") && !t.Arg(0).Is("octet", "char") || t.Extends("List", "Set") && len(t.Args) == 1:
			const loop = "%s tree = %s; for (%s e : v) tree.add(%s); return tree; }"
			return start + fmt.Sprintf(loop, api.array, api.newArray, javaType(t.Arg(0)), b.tree(t.Arg(0), "e"))
		}
		b.requireKnown(t)
		b.fail("writing a %s as JSON has no translation; build a tree", t)
		return ""
	})
}

func (b *binder) writeProperties(c *types.Class) (source string) {
	computed := 0
	for _, p := range b.properties(c) {
		if code, t := p.read(); t != nil && !p.ignored {
			source += "tree.put(" + p.name + ", " + b.tree(t, code) + "); "
			computed += countTrue(p.field == nil)
		}
	}
	if computed > 1 || source == "" && b.library == "Jackson" {
		b.fail("Jackson writes %s in no fixed order, or not at all; give each property a field of its name", c.Name)
	}
	return source
}

// callReadJSON translates fromJson and readValue. The type is a class literal, or the argument of a token's class.
func callReadJSON(b *body, u *use, library string) value {
	n := b.at.Args()[1]
	if n.Calls("getType") {
		n = n.Get("object")
	}
	var t *types.Type
	switch {
	case n.Is("class_literal"):
		t = b.typeAt(n.Kid(0))
	case n.Get("class_body") != nil && n.Get("type").Is("generic_type"):
		t = b.typeAt(n.Get("type").Kid(-1).Kid(0))
	default:
		b.fail("cannot tell which type this is; write X.class or the type's token in the call")
	}
	b.requireOneHandler(library)
	reader, text := &binder{body: b, library: library}, u.args[0]
	if library == "Gson" && (text.typ.Is("null") || b.mayBeNull(text)) { // null gives null
		text = b.textOrEmpty(b.stable(text))
	}
	source := gocode.Paren(u.receiver.code) + ".Read(" + b.deref(text).code + ")"
	b.cutsPairs = true
	return reader.call(reader.reader(t), value{code: source, typ: types.Named("JsonSource"), notNull: true})
}

// requireOneHandler fails if a catch could tell a value that does not fit from text that is not JSON. Java meets them
// in the order of the text, and the translation parses it all first.
func (b *body) requireOneHandler(library string) {
	classes := []string{"JsonParseException", "JsonMappingException"}
	if library == "Gson" {
		classes = []string{"JsonSyntaxException", "NumberFormatException"}
	}
	if !b.mayCatch(classes...) {
		return
	}
	for try := range b.facts.Catches {
		if !try.Contains(b.at) && try.Enclosing("method_declaration") == b.Method.Node {
			continue
		}
		handlers := [2]string{b.handlerOf(try, classes[0]), b.handlerOf(try, classes[1])}
		if handlers[0] != handlers[1] && (library == "Jackson" || handlers[0] != "" && handlers[1] != "") {
			b.fail("line %d tells a %s from a %s, which has no translation; catch both in one clause",
				try.Line, classes[0], classes[1])
		}
	}
}

// handlerOf returns the text of what a try does about an exception, or "".
func (b *body) handlerOf(try *syntax.Node, class string) string {
	for _, clause := range try.All("catch_clause") {
		for _, name := range clause.Get("catch_formal_parameter").Get("catch_type").Kids {
			if slices.ContainsFunc(types.Named(class).Ancestors(), func(s *types.Type) bool {
				return strings.HasSuffix("."+name.Text, "."+s.Class.JavaName())
			}) {
				return syntax.Compact(clause.Get("body").Text)
			}
		}
	}
	return ""
}

// callWriteJSON translates toJson and writeValueAsString for an object.
func callWriteJSON(b *body, u *use, library string) value {
	writer, v := &binder{body: b, library: library}, u.args[0]
	if v.typ.IsAny() && !b.strict { // its class is not known yet
		return stringConstant("")
	}
	if t := v.typ; t.IsPrimitive() || t.Class.Has("box") || t.Is("String", "null") {
		tree := map[string]string{"Gson": "*json.Element", "Jackson": "*json.Node"}[library]
		u.args[0] = value{code: "json.Of[" + tree + "](" + b.convert(v, types.Named("Object")).code + ")", typ: t}
	} else {
		u.args[0] = writer.call(writer.writer(t), v)
	}
	return b.templates.expand(u, "$0.WriteBound($1)")
}

// callPlainValue translates a call whose last argument goes into JSON or an Avro record. Of the classes that an
// Object may have, only those of plain values and of the library's own trees have a translation there.
func callPlainValue(b *body, u *use, code string) value {
	library := u.Class.Form().Flags["tree"]
	isPlain := func(t *types.Type) bool {
		return t.IsPrimitive() || t.Class.Has("box") || t.Is("String", "null") || t.Form().Flags["tree"] == library
	}
	t := u.args[len(u.args)-1].typ
	if last := u.Params[len(u.Params)-1]; last.Name != "Object" {
		t = u.bound["T"].Actual()
		b.Note(t.Cell, analyze.Tested)
		if t.IsPointer() || t.Cell != nil && t.Cell.Nullable {
			b.fail("these elements may be null, which has no translation in JSON; add them one by one")
		}
	}
	if !t.IsAny() && !isPlain(t) {
		b.fail("a %s has no translation as a value for %s; give a string, a number or one of its own", t, library)
	}
	if t.IsAny() && strings.ReplaceAll(b.foreignObjects, "<"+library+">", "") != "" {
		b.fail("this Object may be another library's, which has no translation as a value for %s; cast it", library)
	}
	for _, goType := range slices.Sorted(maps.Keys(b.last.erased)) {
		for c := range b.last.erased[goType] {
			if t.IsAny() && !isPlain(c.Type()) && goType != "any" {
				b.fail("this Object may be a %s, which has no translation as a value for %s; cast it", c.Name, library)
			}
		}
	}
	return b.templates.expand(u, code)
}

// callForeign translates a call that gives an Object whose class only the data decides.
func callForeign(b *body, u *use, code string) value {
	if library := "<" + u.Class.Form().Flags["tree"] + ">"; !strings.Contains(b.foreignObjects, library) {
		b.foreignObjects += library
	}
	b.cutsPairs = true
	return b.templates.expand(u, code)
}

// requireExactClass fails for a test of an Object's class that Go could not make of what a library has put there.
func (b *body) requireExactClass(to *types.Type) {
	isText := b.at.Is("cast_expression") && to.Is("CharSequence") && !b.mayCatch("ClassCastException")
	if b.foreignObjects != "" && !isText && (to.IsAny() || to.Extends("Iterable", "Map")) {
		b.fail("an Object that a library gives cannot be taken for a %s; name its exact class", to)
	}
}

// callPutValue translates ObjectNode.put, which for a tree returns what it replaces, and not its receiver.
func callPutValue(b *body, u *use, code string) value {
	if u.wanted && u.args[1].typ.Form().Has("tree") {
		b.fail("the result of put for a JsonNode has no translation; use set")
	}
	return callPlainValue(b, u, code)
}

// callBeforeUse translates a setting of an ObjectMapper that Jackson ignores for the classes it has already written.
func callBeforeUse(b *body, u *use, code string) value {
	around := b.at.Enclosing("method_declaration", "constructor_declaration", "static_initializer", "field_declaration")
	before := around.Text[:b.at.End()-around.Start]
	made := strings.LastIndex(before, "new ObjectMapper(")
	early := made >= 0 || !around.Is("method_declaration") || around.Name() == "setup" || around.Name() == "configure"
	if !early || strings.Contains(before[max(made, 0):], "writeValue") {
		b.fail("%s has a translation only before the mapper is used; call it where the mapper is made", u.Name)
	}
	return b.templates.expand(u, code)
}
