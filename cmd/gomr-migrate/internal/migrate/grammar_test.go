//go:build cgo

package migrate

import (
	"cmp"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/java"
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

// A generator writes one class.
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

var wordPattern = regexp.MustCompile(`\w+`)

// class returns the source that a seed makes of a symbol, as a class with the given name.
func (g grammar) class(symbol string, seed int, name string) string {
	writer := &generator{grammar: g, random: rand.New(rand.NewPCG(uint64(seed), 0))}
	source := writer.expand(symbol, 0)
	words := wordPattern.FindAllString(source, -1)
	// Each variable that the statements use is declared before them, and shown after them.
	var declarations, results string
	for _, variable := range g["variables"] {
		name := strings.Fields(variable)[1]
		if slices.Contains(words, name) {
			declaration, result, _ := strings.Cut(variable, " // ")
			declarations += declaration + "\n"
			results += `log.append(" ` + name + `=" + ` + cmp.Or(result, name) + ");\n"
		}
	}
	return strings.NewReplacer("DECLARATIONS", declarations, "RESULTS", results, "NAME", name).Replace(source)
}
