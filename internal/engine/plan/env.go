package plan

import (
	"iter"
	"os"
	"regexp"
	"strings"

	"github.com/gomr-project/gomr/conf"
)

// A comma starts a new variable only if NAME= follows it.
var assignment = regexp.MustCompile(`(?:^|,)\s*([A-Za-z_][A-Za-z0-9_]*)=`)

// Variables yields the variables in Hadoop's properties for an environment, in
// order and unexpanded. Each key holds "A=x,B=$PATH:y", and key.NAME holds one variable.
func Variables(c *conf.Config, keys ...string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for _, key := range keys {
			list := c.Get(key, "")
			values := assignment.Split(list, -1)
			for i, m := range assignment.FindAllStringSubmatch(list, -1) {
				if !yield(m[1], values[i+1]) {
					return
				}
			}
			for other, value := range c.All() {
				if name, ok := strings.CutPrefix(other, key+"."); ok && !yield(name, value) {
					return
				}
			}
		}
	}
}

// SetEnv gives this process the [Variables], expanded.
func SetEnv(c *conf.Config, keys ...string) {
	for name, value := range Variables(c, keys...) {
		os.Setenv(name, os.ExpandEnv(strings.NewReplacer("{{", "${", "}}", "}").Replace(value)))
	}
}
