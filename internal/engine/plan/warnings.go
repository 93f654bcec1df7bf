package plan

import (
	"fmt"
	"io/fs"
	"os"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
)

// Warnings returns a line for each setting in c that is not honoured, or is
// probably a mistake.
func Warnings(c *conf.Config) []string {
	warnings, _ := settings.Check(c) // ReadSettings returns the error
	for _, class := range settings.Codecs.Get(c) {
		if _, err := codec.ForClass(class); err != nil {
			warnings = append(warnings, fmt.Sprintf(
				"%s names %s, which gomr lacks: files with its suffix are not decompressed", settings.Codecs.Key, class))
		}
	}
	if dir := os.Getenv("HADOOP_CONF_DIR"); dir != "" && !settings.DefaultFS.IsSet(c) {
		if sites, _ := fs.Glob(os.DirFS(dir), "*-site.xml"); len(sites) == 0 {
			warnings = append(warnings,
				fmt.Sprintf("HADOOP_CONF_DIR is %s, which has no core-site.xml, so no cluster is in use", dir))
		}
	}
	return warnings
}
