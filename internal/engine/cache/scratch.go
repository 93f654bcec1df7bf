package cache

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
)

// Scratch makes a private folder for a job's files on this machine.
func Scratch(c *conf.Config) (string, error) {
	scratch, err := os.MkdirTemp(settings.LocalDir.Get(c), "gomr-")
	if err != nil {
		return "", fmt.Errorf("make a scratch folder (set %s to move it): %w", settings.LocalDir.Key, err)
	}
	return filepath.Abs(scratch)
}
