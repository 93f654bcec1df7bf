//go:build cgo

package migrate

import (
	"cmp"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/library"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/java"
)

// A sample is the Java type that stands for one of the library's, and some values of it. testdata/samples.txt has them.
type sample struct {
	javaType string
	values   []string
	show     string // a format that makes text of a value
}

func readSamples() map[string]sample {
	samples := map[string]sample{}
	for head, values := range readGrammar("testdata/samples.txt") {
		parts := append(strings.Split(head, " | "), `"" + %s`)
		for name := range strings.FieldsSeq(parts[0]) {
			samples[name] = sample{parts[1], values, parts[2]}
		}
	}
	return samples
}

// specName spells a type of the tables as testdata/samples.txt does, where every type variable is a String.
func specName(s *library.Spec) string {
	switch {
	case s.IsVariable():
		return "String"
	case s.Name == "Array":
		return specName(s.Args[0]) + "[]"
	}
	return s.Name
}

// sampleName returns the name of the sample that suits a parameter.
func sampleName(c *library.Class, m *library.Member, param *library.Spec) string {
	switch name := specName(param); {
	case name == "int" && m.Name == "new" && c.Params != nil:
		return "capacity"
	case name == "idx" && m.Name == "compile":
		return "flags"
	case name == "long" && c.Name == "DateFormat":
		return "int" // a time within the years that jobs meet
	case (name == "chars" || name == "String") && m.Name == "parse":
		return "date"
	default:
		return name
	}
}

// A probe writes the Java that calls one member of the library with each combination of some samples.
type probe struct {
	loops, locals, label string
	nulls                bool // null is among the arguments
}

// choose declares a variable that has each of a sample's values in turn.
func (p *probe) choose(name string, s sample) string {
	values := s.values
	if p.nulls && name != "r" && unicode.IsUpper(rune(s.javaType[0])) || p.nulls && strings.HasSuffix(s.javaType, "]") {
		values = []string{values[len(values)/2], "null"}
	}
	p.loops += fmt.Sprintf("for (int %si = 0; %[1]si < %d; %[1]si++) ", name, len(values))
	p.label += fmt.Sprintf(` + " " + %si`, name)
	p.locals += fmt.Sprintf("%s %s = %s; ", s.javaType, name, values[0])
	for i, v := range values[1:] {
		p.locals += fmt.Sprintf("if (%si == %d) %[1]s = %[3]s; ", name, i+1, v)
	}
	return name
}

// statement returns the probe of a member of class c, or "" if the samples cannot make a call of it.
func (p *probe) statement(samples map[string]sample, c *library.Class, m *library.Member, isField bool) string {
	own, hasOwn := samples[c.Name]
	var args []string
	after := ""
	for i, param := range m.Params {
		s, ok := samples[sampleName(c, m, param)]
		if !ok {
			return ""
		}
		args = append(args, p.choose(fmt.Sprint("a", i), s))
		if i == 0 && m.Static && m.Changes {
			after = fmt.Sprintf(s.show, "a0")
		}
	}
	call := "." + m.Name + "(" + strings.Join(args, ", ") + ")"
	if isField {
		call = "." + m.Name
	}
	result, hasResult := own, hasOwn
	path := strings.Replace(c.Paths[0], "commons.lang.", "commons.lang3.", 1)
	switch {
	case m.Name == "new" && len(c.Params) > 0:
		call = fmt.Sprintf("new %s<%s>%s", path, strings.Repeat(",String", len(c.Params))[1:], call[len(".new"):])
	case m.Name == "new":
		call = "new " + path + call[len(".new"):]
	case m.Static:
		call = path + call
	case !hasOwn:
		return ""
	default:
		call, after = p.choose("r", own)+call, fmt.Sprintf(own.show, "r")
	}
	if m.Name != "new" {
		result, hasResult = samples[specName(m.Result)]
	}
	switch {
	case m.Result != nil && (m.Result.Name == "void" || strings.HasSuffix(m.Template, ";;")):
		call += `; text = "done";`
	case !hasResult:
		return ""
	default:
		call = "text = " + fmt.Sprintf(result.show, call) + ";"
	}
	const format = `%s{ String text; %s try { %s } ` +
		`catch (IllegalFormatException e) { text = "format"; } ` +
		`catch (Exception e) { text = e.getClass().getSimpleName(); } ` +
		`System.out.println("@"%s + ": " + (text + " " + %s).replace("\n", "\\n") + " " + text.hashCode()); }`
	return fmt.Sprintf(format, p.loops, p.locals, call, p.label, cmp.Or(after, `""`))
}

// unprobed matches the members that give another result in each run, that the JDK does not have under that name and
// with those types, or that can end the program, as compareBytes can crash the JVM.
var unprobed = regexp.MustCompile(`^(System|Thread|CurrentThread|Logger|UUID|Object|Enum|Class|File|Files|FileUtils|` +
	`NioPath|Paths|Locale|TimeZone|Charset|Charsets|StandardCharsets|Preconditions|WritableComparator)\.|` +
	`\.(to|range|rangeChecked|random|shuffle|sleep|collect_\w+|clone|spliterator)$`)

// probes returns the probes of a class, each of which is one line.
func probes(samples map[string]sample, c *library.Class) (lines []string) {
	for _, key := range slices.Sorted(maps.Keys(c.Members)) {
		for _, m := range c.Members[key] {
			if unprobed.MatchString(c.Name+"."+m.Name) || strings.HasPrefix(m.Template, "@inexact") {
				continue
			}
			var statements []string
			for _, nulls := range []bool{false, true} {
				statements = append(statements, (&probe{nulls: nulls}).statement(samples, c, m, key[0] == '.'))
			}
			name := c.Name + "." + m.Name + "(" + strings.Join(lists.Map(m.Params, specName), ",") + ")"
			for i, s := range slices.Compact(statements) {
				if s != "" {
					lines = append(lines, strings.Replace(s, `"@"`, fmt.Sprintf(`"%s%s"`, name, strings.Repeat("?", i)), 1))
				}
			}
		}
	}
	return lines
}

// probeProgram returns a program whose line n+2 is probe n.
func probeProgram(name string, lines []string) string {
	source, calls := "import java.util.*; import java.util.function.*; import java.util.stream.*; import java.math.*; "+
		"import java.text.*; import java.time.*; import java.time.format.*; "+
		"import java.util.regex.*; import org.apache.hadoop.io.*; public class "+name+" {\n", ""
	for i, line := range lines {
		source += fmt.Sprintf("static void probe%d() throws Exception { %s }\n", i, line)
		calls += fmt.Sprintf("probe%d(); ", i)
	}
	return source + "public static void main(String[] args) throws Exception { " + calls + "} }\n"
}

// dropInvalid empties the probes that javac refuses. The tables merge the methods of related classes, so some of their
// members do not exist on the class that a sample has.
func dropInvalid(t *testing.T, dir string, all map[string][]string) {
	for range 3 { // javac reports some kinds of error only once others are gone
		args := []string{"-nowarn", "-proc:none", "-Xmaxerrs", "9999", "-cp", classPath(t), "-d", "."}
		for name, lines := range all {
			writeTree(dir, map[string]string{name + ".java": probeProgram(name, lines)})
			args = append(args, name+".java")
		}
		cmd := exec.Command("javac", append([]string{"-J-XX:TieredStopAtLevel=1", "RunProbes.java"}, args...)...)
		cmd.Dir, cmd.Env = dir, testEnvironment()
		out, err := cmd.CombinedOutput()
		if err == nil {
			return
		}
		for _, m := range regexp.MustCompile(`(?m)^(\w+)\.java:(\d+): error`).FindAllStringSubmatch(string(out), -1) {
			all[m[1]][java.Must(strconv.Atoi(m[2]))-2] = ""
		}
	}
	t.Fatal("the probes do not compile")
}

// TestLibraryAgainstTheJDK calls the members of the tables with null, empty, negative and extreme arguments. Each
// call must give what it gives in Java, down to the class of its exception, or be marked.
func TestLibraryAgainstTheJDK(t *testing.T) {
	testenv.Java(t)
	testenv.Need(t, "go")
	t.Parallel()
	samples, all, dir := readSamples(), map[string][]string{}, t.TempDir()
	for _, c := range library.Classes() {
		lines := probes(samples, c)
		path := c.Paths[0]
		ofHadoop := strings.HasPrefix(path, "org.apache.hadoop.") && !strings.HasPrefix(path, "org.apache.hadoop.io.")
		if lines != nil && chosen(c.Name) && !ofHadoop && !strings.HasPrefix(path, "java.io.") {
			all["Probe"+c.Name] = lines
		}
	}
	writeTree(dir, map[string]string{"RunProbes.java": `class RunProbes {
		public static void main(String[] names) throws Exception {
			for (String name : names) Class.forName(name).getMethod("main", String[].class).invoke(null, (Object) names);
		} }`})
	dropInvalid(t, dir, all)
	names := slices.Sorted(maps.Keys(all))
	want := results(t, dir, append(hadoopCommand(t, dir, "RunProbes"), names...)...)
	if t.Failed() {
		return
	}

	programs, tested := batch{}, map[string]bool{}
	for name, lines := range all {
		r := translateSource(name, probeProgram(name, lines))
		for round := 0; r.Obstacles != nil && round < 3; round++ {
			for _, o := range r.Obstacles {
				if o.Line-2 >= len(lines) || o.Line < 2 {
					t.Fatal(o)
				}
				if m := regexp.MustCompile(`println\("(.*?)"`).FindStringSubmatch(lines[o.Line-2]); m != nil {
					t.Logf("%s is marked: %s", m[1], o.Hint)
				}
				lines[o.Line-2] = ""
			}
			r = translateSource(name, probeProgram(name, lines))
		}
		programs[name] = r.Files
		maps.Copy(tested, r.members)
		keep(name, probeProgram(name, lines))
	}
	program, differing := programs.build(t), map[string]int{}
	for _, name := range names {
		got := results(t, dir, program, name)
		for _, call := range slices.Sorted(maps.Keys(got)) {
			member, _, _ := strings.Cut(call, " ")
			if got[call] != want[call] && differing[member] < 2 {
				differing[member]++
				t.Errorf("%s gives %.100q, want %.100q", call, got[call], want[call])
			}
		}
	}
	if *onlyCases == "" {
		checkAllAreTested(t, tested)
	}
}

// checkAllAreTested fails for a line of the tables that no probe has used, nor any program whose result is Java's.
func checkAllAreTested(t *testing.T, tested map[string]bool) {
	for _, dir := range append(java.Must(filepath.Glob("testdata/jobs/*/src")), "testdata/cases", "testdata/database") {
		tree := java.Must(Load(dir))
		for _, main := range tree.Mains() {
			if r := tree.Translate(main); r.Obstacles == nil {
				maps.Copy(tested, r.members)
			}
		}
	}
	t.Logf("%d lines of the tables are tested", len(tested))
	for _, c := range library.Classes() {
		for _, m := range slices.Concat(slices.Collect(maps.Values(c.Members))...) {
			isSignature := m.Template == "" && (m.Name == "new" || c.Name == "AutoCloseable" || c.Name == "OldReducer")
			if !tested[m.Line] && !isSignature && !strings.HasPrefix(m.Template, "@unsupported") {
				t.Errorf("%s has no test: give it samples or a case, or take it out", m.Line)
			}
		}
	}
}

// results runs probes, and returns what each call gave.
func results(t *testing.T, dir string, command ...string) map[string]string {
	cmd := exec.Command(command[0], command[1:]...)
	var stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.Stderr = dir, testEnvironment(), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Errorf("%s: %v after %q\n%.1500s", command[1], err, out[max(0, len(out)-100):], stderr.String())
	}
	byCall := map[string]string{}
	for line := range strings.Lines(string(out)) {
		call, result, _ := strings.Cut(line, ": ")
		byCall[call] = result
	}
	return byCall
}
