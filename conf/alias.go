package conf

import (
	_ "embed" // for the table of old names
	"strings"
	"sync"
)

// deprecated has a line for each name that Hadoop 3.4.2 deprecates: the old
// name, then the names that replace it.
//
//go:embed deprecated.txt
var deprecated string

// currentNames returns the replacements of each old name.
var currentNames = sync.OnceValue(func() map[string][]string {
	current := map[string][]string{}
	for line := range strings.Lines(deprecated) {
		names := strings.Fields(line)
		current[names[0]] = names[1:]
	}
	return current
})
