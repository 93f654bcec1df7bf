package conf

import (
	"fmt"
	"os"
	"os/user"
	"runtime"
	"strings"
	"sync"
)

// maxSubstitutions is Hadoop's limit for one value: a total, not a depth.
const maxSubstitutions = 20

// expand replaces the variables in raw, the value of key, from left to right.
// As in Hadoop, it stops at the first unknown name, and gives up altogether on
// a variable whose value mentions itself.
func (c *Config) expand(key, raw string) (string, error) {
	done, s := "", raw // nothing in done is expanded again
	for range maxSubstitutions {
		start, end := findVariable(s)
		if start < 0 {
			return done + s, nil
		}
		p := c.variable(s[start+2 : end-1])
		switch {
		case !p.Present:
			return done + s, nil
		case p.Literal && strings.Contains(p.Value, "${"):
			done, s = done+s[:start]+p.Value, s[end:]
		case strings.Contains(p.Value, s[start:end]):
			return raw, nil
		default:
			s = s[:start] + p.Value + s[end:]
		}
	}
	return raw, fmt.Errorf("%s: value %s needs %d or more substitutions; look for variables that refer to each other",
		key, c.quote(key, raw), maxSubstitutions)
}

// findVariable returns the bounds of the first ${name} in s whose name is not
// empty and holds no space or dollar, or -1, -1.
func findVariable(s string) (start, end int) {
	for from := 0; ; from = start + 2 {
		i := strings.Index(s[from:], "${")
		if i < 0 {
			return -1, -1
		}
		start = from + i
		if n := strings.IndexAny(s[start+2:], "} $"); n > 0 && s[start+2+n] == '}' {
			return start, start + n + 3
		}
	}
}

func (c *Config) variable(name string) property {
	lookup := systemProperty
	if len(name) > len("env.") && strings.HasPrefix(name, "env.") {
		lookup = environment
	}
	if v, ok := lookup(name); ok {
		return property{Value: v, Present: true}
	}
	return c.property(name)
}

// environment evaluates env.NAME, env.NAME-default or env.NAME:-default.
func environment(expr string) (string, bool) {
	name, def, hasDefault := strings.Cut(expr[len("env."):], "-")
	if !hasDefault {
		return os.LookupEnv(name)
	}
	name, orEmpty := strings.CutSuffix(name, ":")
	if v, ok := os.LookupEnv(name); ok && (v != "" || !orEmpty) {
		return v, true
	}
	return def, true
}

// systemProperty stands in for the JVM's system properties that site files use.
func systemProperty(name string) (string, bool) {
	var v string
	switch name {
	case "user.name":
		v = userName()
	case "user.home":
		v, _ = os.UserHomeDir()
	case "user.dir":
		v, _ = os.Getwd()
	case "java.io.tmpdir":
		v = "/tmp"
		if runtime.GOOS != "linux" {
			v = os.TempDir()
		}
	case "file.separator":
		v = string(os.PathSeparator)
	case "path.separator":
		v = string(os.PathListSeparator)
	case "line.separator":
		v = "\n"
	case "hadoop.home.dir":
		v = os.Getenv("HADOOP_HOME")
	}
	return v, v != ""
}

var userName = sync.OnceValue(func() string {
	u, err := user.Current()
	if err != nil {
		return os.Getenv("USER")
	}
	return u.Username
})
