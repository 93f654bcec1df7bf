package migrate

import (
	"embed"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// The files in library/ describe the JDK's and Hadoop's classes, and what each
// member becomes in Go. library/README.md gives their notation.
//
//go:embed library/*.txt
var libraryFiles embed.FS

// A spec is a type as the library writes it.
type spec struct {
	name     string // a class, a type variable, a pseudo-type or a literal
	args     []*spec
	nullable bool // T?
	copied   bool // =T: the callee does not keep the argument
	variadic bool // T...
}

func (s *spec) isVariable() bool { return len(s.name) == 1 && 'A' <= s.name[0] && s.name[0] <= 'Z' }

// An entry is a method, constructor or field of a library class.
type entry struct {
	class   *class
	name    string // "new" for a constructor
	static  bool
	changes bool // it has an effect beyond its result
	result  *spec
	params  []*spec
	code    string
	plain   string // the code for a receiver in its class's plain form
}

// goName returns the name that an overriding method must have, or "".
func (e *entry) goName() string {
	if name, ok := strings.CutPrefix(e.code, "~"); ok {
		return name
	}
	return ""
}

// gives returns the type of e's result, which for a constructor is its class.
func (e *entry) gives() *spec {
	if e.name == "new" {
		return &spec{name: e.class.name, args: parseSpecs(strings.Join(e.class.params, ","))}
	}
	return e.result
}

type library struct {
	byName map[string]*class // by the name in the files
	byPath map[string]*class // by Java's canonical name
}

var loadLibrary = sync.OnceValue(func() *library {
	l := &library{map[string]*class{}, map[string]*class{}}
	files, _ := libraryFiles.ReadDir("library")
	for _, file := range files {
		text, _ := libraryFiles.ReadFile("library/" + file.Name())
		l.read(file.Name(), string(text))
	}
	return l
})

// lib returns the library class with the given name.
func lib(name string) *class {
	c := loadLibrary().byName[name]
	if c == nil {
		panic("migrate: the library has no class " + name)
	}
	return c
}

var (
	classLine  = regexp.MustCompile(`^class (\S+)(?: as ([^:=|]+?))?(?: : ([^=|]+?))?(?: = ([^|]+?))?(?: \| (.+))?$`)
	memberLine = regexp.MustCompile(`^\t(static )?(?:(\S+) )?([\w|!]+)(\(.*?\))? =(?: (.*))?$`)
)

func (l *library) read(file, text string) {
	var packages []string
	var c *class
	for i, line := range strings.Split(text, "\n") {
		if trimmed := strings.TrimSpace(line); trimmed == "" || trimmed[0] == '#' {
			continue
		}
		if names, ok := strings.CutPrefix(line, "package "); ok {
			packages = strings.Fields(names)
		} else if m := classLine.FindStringSubmatch(line); m != nil {
			c = l.addClass(packages, m)
		} else if m := memberLine.FindStringSubmatch(line); m != nil {
			c.addEntries(m)
		} else {
			panic(fmt.Sprintf("migrate: library/%s:%d: bad line", file, i+1))
		}
	}
}

func (l *library) addClass(packages, m []string) *class {
	head := parseSpecs(m[1])[0]
	c := &class{name: head.name, superSpecs: parseSpecs(m[3]), entries: map[string][]*entry{}, flags: map[string]string{}}
	if l.byName[c.name] != nil {
		panic("migrate: the library has two classes " + c.name)
	}
	l.byName[c.name] = c
	c.goType, c.plainType = twoForms(m[4])
	for _, p := range head.args {
		c.params = append(c.params, p.name)
	}
	for _, flag := range strings.Fields(m[5]) {
		name, value, _ := strings.Cut(flag, "=")
		c.flags[name] = value
	}
	names := strings.Fields(m[2])
	if len(names) == 0 {
		names = []string{c.name}
	}
	c.full = packages[0] + "." + names[0]
	for _, p := range packages {
		for _, name := range names {
			l.byPath[p+"."+name] = c
		}
	}
	return c
}

// twoForms splits "plain ~~ general".
func twoForms(s string) (general, plain string) {
	if plain, general, ok := strings.Cut(s, " ~~ "); ok {
		return general, plain
	}
	return s, ""
}

func (c *class) addEntries(m []string) {
	for name := range strings.SplitSeq(m[3], "|") {
		e := &entry{class: c, static: m[1] != "", params: parseSpecs(strings.Trim(m[4], "()"))}
		e.name, e.changes = strings.CutSuffix(name, "!")
		e.code, e.plain = twoForms(m[5])
		if m[2] != "" {
			e.result = parseSpecs(m[2])[0]
			e.changes = e.changes || m[2] == "void"
		}
		key := e.name
		if m[4] == "" {
			key = "." + key // fields have their own names
		}
		c.entries[key] = append(c.entries[key], e)
	}
}

// parseSpecs reads a list of types, such as "Map<K,V[]>, =T?, str...".
func parseSpecs(s string) []*spec {
	s = strings.ReplaceAll(s, " ", "")
	eat := func(prefix string) (ok bool) {
		s, ok = strings.CutPrefix(s, prefix)
		return ok
	}
	var list func() []*spec
	list = func() (specs []*spec) {
		for more := s != ""; more; more = eat(",") {
			t := &spec{copied: eat("=")}
			n := strings.IndexAny(s+",", "<>[?.,")
			t.name, s = s[:n], s[n:]
			if eat("<") {
				t.args = list()
				eat(">")
			}
			for eat("[]") {
				t = &spec{name: "Array", args: []*spec{t}}
			}
			t.nullable, t.variadic = eat("?"), eat("...")
			specs = append(specs, t)
		}
		return specs
	}
	return list()
}

// instantiate returns the type that s stands for, given its type variables.
func (s *spec) instantiate(bound map[string]*typ) *typ {
	if s.isVariable() {
		if t := bound[s.name]; t != nil {
			return t.now()
		}
		return named("Object")
	}
	t := named(s.name)
	for _, arg := range s.args {
		t.args = append(t.args, arg.instantiate(bound))
	}
	for len(t.args) < len(t.class.params) {
		t.args = append(t.args, named("Object"))
	}
	if t.is("Array") && t.args[0].is("byte") {
		t.args[0] = named("octet")
	}
	return t
}
