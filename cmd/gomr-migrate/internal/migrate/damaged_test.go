//go:build cgo

package migrate

import (
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/java"
)

// TestDamagedJobs swaps and drops words in the test jobs. Whatever comes of that, the translator must return, and
// its Go must compile.
func TestDamagedJobs(t *testing.T) {
	t.Parallel()
	jobs, token := java.Must(filepath.Glob("testdata/jobs/*/src")), regexp.MustCompile(`\w+|[^\w\s]`)
	for seed := *firstSeed; seed < *firstSeed+*seedCount/2; seed++ {
		random, dir := rand.New(rand.NewPCG(uint64(seed), 0)), t.TempDir()
		files := readTree(jobs[seed%len(jobs)])
		for _, name := range slices.Sorted(maps.Keys(files)) {
			for range 1 + random.IntN(3) {
				text := files[name]
				tokens := token.FindAllStringIndex(text, -1)
				at, other := tokens[random.IntN(len(tokens))], tokens[random.IntN(len(tokens))]
				files[name] = text[:at[0]] + strings.Repeat(text[other[0]:other[1]], min(1, random.IntN(4))) + text[at[1]:]
			}
		}
		writeTree(dir, files)
		tree := java.Must(Load(dir))
		tree.Tools()
		for _, main := range tree.Mains() {
			sources := map[string]string{}
			for name, text := range tree.Translate(main).Files {
				if filepath.Ext(name) == ".go" {
					sources[name] = string(text)
				}
			}
			if complaints := gocode.Check(sources); complaints != nil {
				t.Errorf("seed %d: %v", seed, complaints)
			}
		}
	}
}
