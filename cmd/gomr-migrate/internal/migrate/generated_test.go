//go:build cgo

package migrate

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/java"
)

var (
	firstSeed = flag.Int("seed", 0, "the seed of the first generated job")
	jobCount  = flag.Int("jobs", 100, "how many jobs to generate")
	keepIn    = flag.String("keep", "", "a folder for the source of generated programs that differ")
)

// A grammar has the alternatives for each symbol. testdata/jobs.grammar gives the notation.
type grammar map[string][]string

func readGrammar(name string) grammar {
	g, symbol := grammar{}, ""
	for line := range strings.Lines(string(java.Must(os.ReadFile(name)))) {
		switch text := strings.TrimSpace(line); {
		case text == "" || text[0] == '#':
		case strings.HasPrefix(line, "\t\t"):
			g[symbol][len(g[symbol])-1] += "\n" + text
		case line[0] == '\t':
			g[symbol] = append(g[symbol], text)
		default:
			symbol = strings.TrimSuffix(text, ":")
		}
	}
	return g
}

// A generator writes one job.
type generator struct {
	grammar
	random *rand.Rand
	names  int
}

var symbolPattern = regexp.MustCompile(`\$(\w+)`)

func (g *generator) expand(symbol string, depth int) string {
	options := g.grammar[symbol]
	if g.random.IntN(8) < depth-2 { // the deeper, the more likely to end
		least := slices.MinFunc(options, func(a, b string) int { return strings.Count(a, "$") - strings.Count(b, "$") })
		options = java.Filter(options, func(o string) bool { return strings.Count(o, "$") == strings.Count(least, "$") })
	}
	g.names++
	text := strings.ReplaceAll(options[g.random.IntN(len(options))], "#", strconv.Itoa(g.names))
	return symbolPattern.ReplaceAllStringFunc(text, func(s string) string { return g.expand(s[1:], depth+1) })
}

// job returns the source of the job that a seed stands for.
func (g grammar) job(seed int) string {
	writer := &generator{grammar: g, random: rand.New(rand.NewPCG(uint64(seed), 0))}
	source := writer.expand("job", 0)
	// Each variable that the statements use is declared before them, and shown after them.
	var declarations, results string
	for _, variable := range g["variables"] {
		name := strings.Fields(variable)[1]
		if regexp.MustCompile(`\b` + name + `\b`).MatchString(source) {
			declaration, result, _ := strings.Cut(variable, " // ")
			declarations += declaration + "\n"
			results += `log.append(" ` + name + `=" + ` + cmp.Or(result, name) + ");\n"
		}
	}
	return strings.NewReplacer("DECLARATIONS", declarations, "RESULTS", results, "NAME", jobName(seed)).Replace(source)
}

func jobName(seed int) string { return fmt.Sprint("Job", seed) }

// TestGeneratedJobs combines Java's idioms at random into jobs. Each must give Hadoop's output, or be marked.
func TestGeneratedJobs(t *testing.T) {
	testenv.Java(t)
	testenv.Need(t, "go")
	t.Parallel()
	g, dir := readGrammar("testdata/jobs.grammar"), t.TempDir()
	programs, sources, marks := batch{}, map[string]string{}, map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+*jobCount; seed++ {
		name, source := jobName(seed), g.job(seed)
		r := translateSource(name, source)
		for _, o := range r.Obstacles {
			marks[o.Hint]++
			if strings.Contains(o.Hint, "translator") || strings.Contains(o.Hint, "that compiles") {
				t.Errorf("%v", o)
				keep(name, source)
			}
		}
		if r.Obstacles == nil {
			programs[name], sources[name+".java"] = r.Files, source
		}
	}
	for hint, n := range marks {
		t.Logf("%d times: %s", n, hint)
	}
	t.Logf("%d of %d jobs are whole", len(programs), *jobCount)
	if len(programs) < *jobCount*8/10 {
		t.Error("too many jobs are marked")
	}

	names := slices.Sorted(maps.Keys(programs))
	java.Check(os.CopyFS(dir, os.DirFS("testdata/generated")))
	writeTree(dir, sources)
	classes := compileJava(t, dir) + string(os.PathListSeparator) + dir
	runCommand(t, dir, append(hadoopCommand(t, classes, "RunAll"), names...)...)
	program := programs.build(t)
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if t.Failed() {
					keep(name, sources[name+".java"])
				}
			}()
			runCommand(t, dir, program, name, "in", "go/"+name)
			compareTrees(t, readTree(filepath.Join(dir, "go", name)), readTree(filepath.Join(dir, "java", name)))
		})
	}
}

func keep(name, source string) {
	if *keepIn != "" {
		writeTree(*keepIn, map[string]string{name + ".java": source})
	}
}
