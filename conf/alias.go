package conf

import (
	_ "embed" // for the table of old names
	"slices"
	"strings"
	"sync"
)

// deprecated has a line for each name that Hadoop 3.4.2 deprecates: the old
// name, then the names that replace it.
//
//go:embed deprecated.txt
var deprecated string

type aliasTable struct {
	current map[string][]string // by old name
	old     map[string][]string // by current name
}

var aliases = sync.OnceValue(func() aliasTable {
	t := aliasTable{current: map[string][]string{}, old: map[string][]string{}}
	for line := range strings.Lines(deprecated) {
		names := strings.Fields(line)
		t.current[names[0]] = names[1:]
		for _, name := range names[1:] {
			t.old[name] = append(t.old[name], names[0])
		}
	}
	return t
})

// OldNames returns the deprecated names that stand for key, sorted.
func OldNames(key string) []string { return slices.Clone(aliases().old[key]) }
