package library

import (
	"embed"
	"fmt"
	"regexp"
	"strings"
)

// The files in tables/ describe the JDK's and Hadoop's classes, and what each
// member becomes in Go. tables/README.md gives their notation.
//
//go:embed tables/*.txt
var libraryFiles embed.FS

// A Spec is a type as the library writes it.
type Spec struct {
	Name     string // a class, a type variable, a pseudo-type or a literal
	Args     []*Spec
	Nullable bool // T?
	Copied   bool // =T: the callee does not keep the argument
	Variadic bool // T...
}

func (s *Spec) IsVariable() bool { return len(s.Name) == 1 && 'A' <= s.Name[0] && s.Name[0] <= 'Z' }

// A Member is a method, constructor or field of a library class.
type Member struct {
	Name          string // "new" for a constructor
	Line          string // the class and the line of the tables that declare it
	Static        bool
	Changes       bool // it has an effect beyond its result
	Result        *Spec
	Params        []*Spec
	Template      string
	PlainTemplate string // the code for a receiver in its class's plain form
}

// A Class is one class of the tables.
type Class struct {
	Name              string   // in the tables
	Paths             []string // Java's canonical names for it, the usual one first
	Params            []string
	Supers            []*Spec
	GoType, PlainType string
	Flags             map[string]string
	Members           map[string][]*Member // by name; a field's starts with a dot
}

// GoName returns the name that an overriding method must have, or "".
func (e *Member) GoName() string {
	if name, ok := strings.CutPrefix(e.Template, "~"); ok {
		return name
	}
	return ""
}

// Classes returns the classes of all the tables. It panics if a table is malformed, which the tests rule out.
func Classes() []*Class {
	var all []*Class
	files, _ := libraryFiles.ReadDir("tables") // an embedded folder cannot fail
	for _, file := range files {
		text, _ := libraryFiles.ReadFile("tables/" + file.Name())
		classes, err := parseTable(string(text))
		if err != nil {
			panic(fmt.Sprintf("library: %s: %v", file.Name(), err))
		}
		all = append(all, classes...)
	}
	return all
}

var (
	classLine  = regexp.MustCompile(`^class (\S+)(?: as ([^:=|]+?))?(?: : ([^=|]+?))?(?: = ([^|]+?))?(?: \| (.+))?$`)
	memberLine = regexp.MustCompile(`^\t(static )?(?:(\S+) )?([\w|!]+)(\(.*?\))? =(?: (.*))?$`)
)

// parseTable reads the classes of one table.
func parseTable(text string) ([]*Class, error) {
	var packages []string
	var classes []*Class
	for i, line := range strings.Split(text, "\n") {
		if trimmed := strings.TrimSpace(line); trimmed == "" || trimmed[0] == '#' {
			continue
		}
		if names, ok := strings.CutPrefix(line, "package "); ok {
			packages = strings.Fields(names)
		} else if m := classLine.FindStringSubmatch(line); m != nil && packages != nil {
			classes = append(classes, parseClass(packages, m))
		} else if m := memberLine.FindStringSubmatch(line); m != nil && classes != nil {
			classes[len(classes)-1].addMembers(m)
		} else {
			return nil, fmt.Errorf("line %d is malformed", i+1)
		}
	}
	return classes, nil
}

// parseClass makes a class from the groups of classLine.
func parseClass(packages, m []string) *Class {
	head := ParseSpecs(m[1])[0]
	c := &Class{Name: head.Name, Supers: ParseSpecs(m[3]), Members: map[string][]*Member{}, Flags: map[string]string{}}
	c.GoType, c.PlainType = twoForms(m[4])
	for _, p := range head.Args {
		c.Params = append(c.Params, p.Name)
	}
	for _, flag := range strings.Fields(m[5]) {
		name, value, _ := strings.Cut(flag, "=")
		c.Flags[name] = value
	}
	names := strings.Fields(m[2])
	if len(names) == 0 {
		names = []string{c.Name}
	}
	for _, p := range packages {
		for _, name := range names {
			c.Paths = append(c.Paths, p+"."+name)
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

// addMembers adds a member for each name in the groups of memberLine.
func (c *Class) addMembers(m []string) {
	for name := range strings.SplitSeq(m[3], "|") {
		e := &Member{Line: c.Name + ":" + m[0], Static: m[1] != "", Params: ParseSpecs(strings.Trim(m[4], "()"))}
		e.Name, e.Changes = strings.CutSuffix(name, "!")
		e.Template, e.PlainTemplate = twoForms(m[5])
		if m[2] != "" {
			e.Result = ParseSpecs(m[2])[0]
			e.Changes = e.Changes || m[2] == "void"
		}
		key := e.Name
		if m[4] == "" {
			key = "." + key // fields have their own names
		}
		c.Members[key] = append(c.Members[key], e)
	}
}

// ParseSpecs reads a list of types, such as "Map<K,V[]>, =T?, str...".
func ParseSpecs(s string) []*Spec {
	s = strings.ReplaceAll(s, " ", "")
	eat := func(prefix string) (ok bool) {
		s, ok = strings.CutPrefix(s, prefix)
		return ok
	}
	var list func() []*Spec
	list = func() (specs []*Spec) {
		for more := s != ""; more; more = eat(",") {
			t := &Spec{Copied: eat("=")}
			n := strings.IndexAny(s+",", "<>[?.,")
			if s[0] == '"' {
				n = strings.IndexByte(s[1:], '"') + 2
			}
			t.Name, s = s[:n], s[n:]
			if eat("<") {
				t.Args = list()
				eat(">")
			}
			for eat("[]") {
				t = &Spec{Name: "Array", Args: []*Spec{t}}
			}
			t.Nullable, t.Variadic = eat("?"), eat("...")
			specs = append(specs, t)
		}
		return specs
	}
	return list()
}

// PseudoTypes are the parameter types of the library that are not Java's, with
// the class that an argument must have. See library/README.md.
var PseudoTypes = map[string]string{
	"str": "", "chars": "", "temporal": "String", "capacity": "idx", "group": "String", "any": "", "cp": "int",
	"text": "String", "number": "String", "regex": "String", "dates": "String",
	"decimals": "String", "orEmpty": "", "region": "String",
}

// Literals returns the constants that a parameter stands for, or nil if it is a type.
func (s *Spec) Literals() []string {
	switch {
	case s.Name == "utf8":
		return []string{"UTF-8", "UTF8"}
	case s.Name == "latin1":
		return []string{"ISO-8859-1", "ISO8859-1", "ISO8859_1", "ISO_8859_1", "LATIN1"}
	case s.Name == "en":
		return []string{"EN"}
	case s.Name == "true" || s.Name == "false" || strings.ContainsAny(s.Name[:1], `"0123456789`):
		return []string{strings.ToUpper(strings.Trim(s.Name, `"`))}
	}
	return nil
}
