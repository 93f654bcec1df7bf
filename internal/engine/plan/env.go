package plan

import (
	"os"
	"regexp"
	"strings"

	"github.com/gomr-project/gomr/conf"
)

// A comma starts a new variable only if NAME= follows it.
var assignment = regexp.MustCompile(`(?:^|,)\s*([A-Za-z_][A-Za-z0-9_]*)=`)

// SetEnv sets this process's environment from Hadoop's properties for that.
// Each key holds "A=x,B=$PATH:y", and key.NAME holds one variable.
func SetEnv(c *conf.Config, keys ...string) {
	set := func(name, value string) {
		os.Setenv(name, os.ExpandEnv(strings.NewReplacer("{{", "${", "}}", "}").Replace(value)))
	}
	for _, key := range keys {
		list := c.Get(key, "")
		values := assignment.Split(list, -1)
		for i, m := range assignment.FindAllStringSubmatch(list, -1) {
			set(m[1], values[i+1])
		}
		for other, value := range c.All() {
			if name, ok := strings.CutPrefix(other, key+"."); ok {
				set(name, value)
			}
		}
	}
}
