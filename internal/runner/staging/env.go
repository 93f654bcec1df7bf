package staging

import (
	"regexp"
	"strings"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/plan"
)

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// A NodeManager writes a value between double quotes, into a script. Variables
// in it are meant to expand, but nothing else.
var quoted = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "`", "\\`", "$(", `\$(`)

// Env returns the environment of a container, from Hadoop's properties for one.
func Env(c *conf.Config, keys ...string) map[string]string { return env(c, "", keys) }

// RuntimeEnv is like Env, but has only the variables that choose the container's
// runtime, such as a Docker image. A process can set the rest for itself, which
// keeps them out of the script that YARN copies to the logs.
func RuntimeEnv(c *conf.Config, keys ...string) map[string]string {
	return env(c, "YARN_CONTAINER_RUNTIME_", keys)
}

func env(c *conf.Config, prefix string, keys []string) map[string]string {
	all := map[string]string{"TMPDIR": "$PWD/tmp"}
	for name, value := range plan.Variables(c, keys...) {
		if !strings.HasPrefix(name, prefix) || !variableName.MatchString(name) {
			continue
		}
		value = quoted.Replace(value)
		if earlier, ok := all[name]; ok {
			value = regexp.MustCompile(`\$`+name+`\b|\$\{`+name+`\}`).ReplaceAllLiteralString(value, earlier)
		}
		all[name] = value
	}
	return all
}

// TaskRuntimeEnv returns the RuntimeEnv of a kind of task.
func TaskRuntimeEnv(c *conf.Config, kind plan.Kind) map[string]string {
	return RuntimeEnv(c, settings.AdminEnv.Key, settings.ChildEnv.Key, settings.TaskEnv[kind].Key)
}
